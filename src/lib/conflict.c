/* Which event of a set does not fit, and what would cure that. */
#include "lib/lock.h"
#include "lib/perf/group.h"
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

static bool can_multiplex(const struct ez_event *const *events, unsigned count,
			  struct ez_options options)
{
	struct ez_failure ignored;

	if (options.multiplex)
		return false;
	options.multiplex = true;
	return ez_set_try(events, count, options, NULL, &ignored) == 0;
}

/* Short of counting the counters, only the cause tells who else holds some. */
static enum ez_counter_holder likely_holder(unsigned count, struct ez_failure *failure)
{
	/* An event that is alone gets a bad counter only while others have the good ones. */
	if (count == 1 && failure->error == EZ_ON_BAD_COUNTER)
		failure->error = EZ_COUNTERS_TAKEN;
	if (failure->error != EZ_COUNTERS_TAKEN)
		return EZ_NO_HOLDER;
	return ez_watchdog_is_on() ? EZ_WATCHDOG_OR_OTHERS : EZ_OTHER_USERS;
}

static void advise(enum ez_counter_holder holder, bool can_be_split, bool can_be_multiplexed,
		   struct ez_failure *failure)
{
	static const char *const cures[] = {
		[EZ_NO_HOLDER] = "",
		[EZ_WATCHDOG] = "Ask for 'sysctl kernel.nmi_watchdog=0'",
		[EZ_OTHER_USERS] = "Stop the other users of the PMU",
		[EZ_WATCHDOG_OR_OTHERS] =
			"Ask for 'sysctl kernel.nmi_watchdog=0' and stop other users of the PMU",
	};
	const char *split = "";

	if (can_be_split)
		split = holder == EZ_NO_HOLDER ? "Count in several passes"
					       : ", or count in several passes";
	ez_remedy(failure, "%s%s", cures[holder], split);
	if (can_be_multiplexed && holder != EZ_WATCHDOG && holder != EZ_WATCHDOG_OR_OTHERS)
		ez_remedy(failure,
			  "%s%sOnly if every interval lasts some tens of milliseconds, "
			  "EZPM_MULTIPLEX=1 gives estimates",
			  failure->remedy, *failure->remedy ? ". " : "");
}

static void refer_to_check(const struct ez_event *const *events, unsigned count,
			   struct ez_failure *failure)
{
	const char *names[EZPM_MAX_EVENTS] = {events[0]->name};

	for (unsigned i = 1; i < count; i++)
		names[i] = events[i]->name;
	ez_refer_to(failure, "check", names, count);
}

int ez_explain_conflict(const struct ez_event *const *events, unsigned count,
			struct ez_options options, ez_holder_finder *find_holder,
			struct ez_failure *failure)
{
	const unsigned fitting = count_fitting(events, count, options);
	const bool is_core = events[fitting]->family == EZ_FAMILY_CORE;
	enum ez_counter_holder holder = EZ_NO_HOLDER;

	if (is_core)
		holder = find_holder ? find_holder(events, count, failure)
				     : likely_holder(count, failure);
	advise(holder, fitting > 0, is_core && can_multiplex(events, count, options), failure);
	if (!find_holder)
		refer_to_check(events, count, failure);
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

int ez_try_group(const struct ez_core_pmu *pmu, const struct ez_term *const *terms, unsigned size,
		 struct ez_failure *failure)
{
	struct ez_group_request request = {.pmu = pmu, .size = size, .terms = terms};
	struct ez_group *group;

	ez_lock();
	const int result = ez_group_open(&request, &group, failure);
	if (result == 0)
		ez_group_close(group, false);
	ez_unlock();
	return result;
}
