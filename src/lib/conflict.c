/* Why a set does not fit, and what would cure that. */
#include "lib/lock.h"
#include "lib/perf/demand.h"
#include "lib/tool.h"

/* How many of the first events fit together, given that all of them do not. */
static unsigned count_fitting(const struct ez_event *const *events, unsigned count,
			      struct ez_options options)
{
	struct ez_failure ignored;
	unsigned fitting = 0;

	for (unsigned failing = count; failing - fitting > 1;) {
		unsigned half = (fitting + failing) / 2;

		if (ez_set_try(events, half, options, NULL, &ignored) == 0)
			fitting = half;
		else
			failing = half;
	}
	return fitting;
}

static bool could_take_turns(const struct ez_event *const *events, unsigned count,
			     struct ez_options options)
{
	struct ez_failure ignored;

	if (options.multiplex)
		return false;
	options.multiplex = true;
	return ez_set_try(events, count, options, NULL, &ignored) == 0;
}

static void advise(enum ez_relief relief, bool can_be_split, bool can_take_turns,
		   struct ez_failure *failure)
{
	static const char *const exact_cures[] = {
		[EZ_NO_RELIEF] = "",
		[EZ_STOP_WATCHDOG] = "Ask for 'sysctl kernel.nmi_watchdog=0'",
		[EZ_STOP_OTHER_USERS] = "Stop the other users of the PMU",
	};
	const char *split = "";

	failure->can_be_split = can_be_split;
	if (can_be_split)
		split = relief ? ", or count in several passes" : "Count in several passes";
	ez_remedy(failure, "%s%s", exact_cures[relief], split);
	if (can_take_turns && relief != EZ_STOP_WATCHDOG)
		ez_remedy(failure,
			  "%s%sOnly if every interval lasts some tens of milliseconds, "
			  "EZPM_MULTIPLEX=1 gives estimates",
			  failure->remedy, *failure->remedy ? ". " : "");
}

int ez_trial_explain_conflict(const struct ez_event *const *events, unsigned count,
			      struct ez_options options, struct ez_failure *failure)
{
	ez_lock();
	unsigned fitting = count_fitting(events, count, options);
	bool is_core = events[fitting]->family == EZ_FAMILY_CORE;
	enum ez_relief relief = is_core ? ez_explain_demand(events, count, failure) : EZ_NO_RELIEF;

	advise(relief, fitting > 0, is_core && could_take_turns(events, count, options), failure);
	ez_unlock();
	if (fitting == 0)
		ez_cause(failure, "it does not fit even alone, since %s", failure->cause);
	else if (fitting == 1)
		ez_cause(failure, "it does not fit beside %s, since %s", events[0]->name,
			 failure->cause);
	else
		ez_cause(failure,
			 "it does not fit; only the first %u of the %u events do, since %s",
			 fitting, count, failure->cause);
	return ez_subject(failure, events[fitting]->name);
}
