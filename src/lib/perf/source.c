/* The perf source: takes the two readings of an interval, by the cheapest way that is right. */
#include "lib/perf/perf.h"

#include <stdlib.h>

#define SWITCHED_OFF (EZ_EVICTED + 1)

static void close_perf(struct ez_reader *reader, bool inherited)
{
	struct ez_perf *perf = (struct ez_perf *)reader;

	ez_perf_close_groups(perf, inherited);
	free(perf->direct);
	free(perf);
}

static int open_perf(const struct ez_request *request, struct ez_reader **reader,
		     struct ez_failure *failure)
{
	unsigned terms = 0;
	int result = 0;

	for (unsigned i = 0; i < request->count; i++)
		terms += request->events[i]->term_count;
	struct ez_perf *perf = ez_sys_allocate(sizeof(*perf) + request->count * sizeof(char *) +
					       terms * (sizeof(void *) + sizeof(struct ez_link)));
	if (!perf)
		return ez_fail_memory(failure);
	perf->names = (const char **)(perf + 1);
	perf->groups = (struct ez_group **)(perf->names + request->count);
	perf->links = (struct ez_link *)(perf->groups + terms);
	perf->link_count = terms;
	perf->event_count = request->count;
	for (unsigned i = 0; i < request->count; i++)
		perf->names[i] = request->events[i]->name;

	if (request->events[0]->family == EZ_FAMILY_CORE)
		result = ez_machine_get(&perf->machine, failure);
	if (result == 0)
		result = ez_perf_lay_out(perf, request, failure);
	if (result == 0 && ez_perf_reads_directly(perf, request))
		result = ez_perf_prepare_direct(perf, failure);
	if (result < 0)
		close_perf(&perf->reader, false);
	else
		*reader = &perf->reader;
	return result;
}

/*
 * Groups that are switched off read as if they had run all the time, but their clock stands still.
 * Returns 0, EZ_EVICTED, SWITCHED_OFF or an error.
 */
static int read_again(const struct ez_group *group, uint64_t enabled, struct ez_reading *reading,
		      struct ez_failure *failure)
{
	int result = ez_group_read(group, reading, failure);

	return result == 0 && reading->enabled == enabled ? SWITCHED_OFF : result;
}

static inline int read_starts_once(struct ez_perf *perf, struct ez_failure *failure)
{
	bool doubtful = perf->machine && ez_perf_may_be_off(perf);
	struct ez_group **group = perf->groups, **last = group + perf->group_count - 1;
	int result;

	while ((result = ez_group_read(*group, (*group)->start, failure)) == 0 && group != last)
		group++;
	if (result == 0 && doubtful)
		return read_again(*last, (*last)->start->enabled, (*last)->start, failure);
	return result;
}

static int read_starts(struct ez_perf *perf, struct ez_failure *failure)
{
	int result = perf->evicted ? EZ_EVICTED : read_starts_once(perf, failure);

	if (result == 0)
		return 0;
	for (unsigned g = 0; result >= 0 && g < perf->group_count; g++)
		result = ez_group_revive(perf->groups[g], failure);
	if (result == 0)
		result = read_starts_once(perf, failure);
	perf->evicted = result != 0; /* for end to report */
	return result < 0 ? result : 0;
}

/*
 * On a hybrid CPU the anchor comes with a reading of every group. It stays good as their start
 * while the anchor holds, since the thread has then been on no other core.
 */
__attribute__((noinline)) static int begin_afresh(struct ez_perf *perf, struct ez_failure *failure)
{
	bool hybrid = ez_perf_is_hybrid(perf);
	bool anchored = !perf->evicted && ez_perf_anchor(perf);

	if (anchored && !hybrid && ez_direct_begin(perf->direct))
		return 0;
	int result = read_starts(perf, failure);
	if (result < 0 || perf->evicted || !anchored || !hybrid || !ez_direct_begin(perf->direct))
		ez_perf_drop_anchor(perf);
	return result;
}

static int begin_perf(struct ez_reader *reader, struct ez_failure *failure)
{
	struct ez_perf *perf = (struct ez_perf *)reader;

	if (!perf->direct)
		return read_starts(perf, failure);
	return ez_direct_begin(perf->direct) ? 0 : begin_afresh(perf, failure);
}

static int read_stops(struct ez_perf *perf, struct ez_failure *failure)
{
	const struct ez_group *last = perf->groups[0];
	int result = perf->evicted ? EZ_EVICTED : 0;

	for (unsigned g = perf->group_count; result == 0 && g-- > 0;)
		result = ez_group_read(perf->groups[g], perf->groups[g]->stop, failure);
	if (result == 0 && perf->machine && ez_perf_may_be_off(perf))
		result = read_again(last, last->stop->enabled, last->spare, failure);
	perf->evicted = result != 0;
	if (result <= 0)
		return result;
	if (result == SWITCHED_OFF)
		return ez_perf_switched_off(perf, failure);
	return ez_fail(failure, EZPM_ERR_INCOMPLETE,
		       "the counters were taken away for part of the interval, by pinned events "
		       "such as a system-wide perf, a monitoring agent or the NMI watchdog. Stop "
		       "that, or count fewer events; the next interval tries again");
}

static int end_perf(struct ez_reader *reader, struct ez_failure *failure)
{
	struct ez_perf *perf = (struct ez_perf *)reader;

	perf->stayed_home = perf->home && ez_direct_end(perf->direct) &&
			    ez_direct_counts(perf->direct, perf->direct_counts);
	if (perf->stayed_home || (perf->home && ez_perf_read_pages(perf)))
		return 0;
	return read_stops(perf, failure);
}

const struct ez_source ez_perf_source = {open_perf, begin_perf, end_perf, ez_perf_collect,
					 close_perf};
