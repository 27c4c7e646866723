#include "lib/trial.h"

#include <errno.h>

#include "ezpm.h"
#include "lib/lock.h"
#include "lib/perf/arch/arch.h"
#include "lib/perf/demand.h"
#include "lib/set.h"

#define FEWEST_TURNS 16
#define MOST_TURNS 4096

/* Arithmetic of both precisions, loads that miss, stores, and branches that are hard to predict. */
static void provoke(unsigned turns)
{
	volatile double wide = 1;
	volatile float narrow = 1;
	uint32_t random = 1;

	for (unsigned i = 0; i < turns; i++) {
		ez_arch_flush(&wide);
		wide = wide * 0.5 + 1;
		random = random * 1664525 + 1013904223;
		if (random >> 31)
			narrow = narrow * 0.5F + 1;
	}
}

/* A virtual PMU may open an event, give it running time, and never count it. */
static int see_counting(const struct ez_event *event, struct ez_options options,
			struct ez_failure *failure)
{
	struct ez_set *set = NULL;
	unsigned long count = 0;
	int result = ez_set_open(&event, 1, options, &set, failure);

	if (result < 0)
		return result;
	for (unsigned turns = FEWEST_TURNS; result == 0 && count == 0 && turns <= MOST_TURNS;
	     turns *= 16) {
		result = ez_set_begin(set, failure);
		provoke(turns);
		if (result == 0)
			result = ez_set_end(set, &count, failure);
	}
	ez_set_close(set);
	if (result == EZPM_ERR_INCOMPLETE || (result == 0 && count > 0))
		return 0; /* the first: on a core type that lacks it, or not its turn yet */
	if (result == 0) {
		ez_fail(failure, EZPM_ERR_UNSUPPORTED,
			"this PMU opens the event but counted 0 for a test loop, as virtual and "
			"emulated PMUs do");
		ez_remedy(failure,
			  "Run on real hardware, or have the hypervisor pass the event through");
	}
	return ez_subject(failure, event->name);
}

static bool is_passing(int error)
{
	return error == -EMFILE || error == -ENFILE || error == -ENOSPC || error == -EBUSY;
}

enum ez_verdict ez_trial_event(const struct ez_event *event, struct ez_options options,
			       struct ez_failure *failure)
{
	if (event->family == EZ_FAMILY_ACCOUNT)
		return EZ_COUNTS;
	ez_lock();
	int result = EZ_ARCH_FLUSHES_LINES && event->must_count && !options.thread &&
				     !event->terms[0].native.exclude_user
			     ? see_counting(event, options, failure)
			     : ez_set_try(&event, 1, options, NULL, failure);
	if (result == EZPM_ERR_CONFLICT)
		ez_trial_explain_conflict(&event, 1, options, failure);
	ez_unlock();
	if (result == 0)
		return EZ_COUNTS;
	return is_passing(failure->error) ? EZ_UNDECIDED : EZ_REFUSED;
}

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
	else
		ez_cause(failure,
			 "it does not fit; only the first %u of the %u events do, since %s",
			 fitting, count, failure->cause);
	return ez_subject(failure, events[fitting]->name);
}
