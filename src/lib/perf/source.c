/*
 * The perf source: takes the two readings of an interval, by the cheapest way that is right.
 *
 *   Registers   While reader.direct is set, the set reads the counters without coming here.
 *   Pages       After a context switch, the pages' offsets turn raw values into totals.
 *   Kernel      read(), once for each group.
 *
 * All three are on one scale, so an interval may begin one way and end another.
 */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "lib/perf/counts.h"
#include "lib/perf/direct.h"
#include "lib/perf/errors.h"

struct perf {
	struct ez_reader reader;
	struct ez_layout layout;

	/* By core type; null where every reading goes through the kernel. */
	struct ez_direct *directs[EZ_MAX_CORE_PMUS];
	struct ez_group *direct_group; /* reader.direct's group */
	pthread_t opener;

	enum {
		ENDED_BY_PAGES,
		ENDED_BY_KERNEL
	} ended;
	enum ez_group_state state; /* at the last reading through the kernel */
	uint32_t leader_locks;	   /* their sum, as may_be_off last saw it */
};

static void close_perf(struct ez_reader *reader, bool inherited)
{
	struct perf *perf = (struct perf *)reader;

	for (unsigned core = 0; core < EZ_MAX_CORE_PMUS; core++)
		ez_direct_free(perf->directs[core]);
	ez_layout_close(&perf->layout, inherited);
}

static int prepare_directs(struct perf *perf, struct ez_failure *failure)
{
	const struct ez_layout *layout = &perf->layout;

	for (unsigned g = 0; layout->user_read && g < layout->group_count; g++) {
		const struct ez_group *group = layout->groups[g];

		if (!(layout->complete_cores >> group->core & 1) || group->lacks_a_page)
			continue;
		perf->directs[group->core] = ez_direct_new(layout, g);
		if (!perf->directs[group->core])
			return ez_fail_memory(failure);
	}
	return 0;
}

static int open_perf(const struct ez_request *request, struct ez_reader **reader,
		     struct ez_failure *failure)
{
	struct perf *perf = ez_sys_allocate(sizeof(*perf));

	if (!perf)
		return ez_fail_memory(failure);
	if (ez_layout_open(&perf->layout, request, failure) < 0 ||
	    prepare_directs(perf, failure) < 0) {
		close_perf(&perf->reader, false);
		free(perf);
		return failure->code;
	}
	perf->opener = pthread_self();
	perf->reader.multiplexed = perf->layout.multiplexed;
	*reader = &perf->reader;
	return 0;
}

/* The registers hold the counts of the thread that reads them, so others must ask the kernel. */
static bool may_read_registers(const struct perf *perf)
{
	return perf->layout.user_read &&
	       (!perf->layout.read_from_outside || pthread_equal(perf->opener, pthread_self()));
}

/* Without a restartable sequence, the thread may be on any core type by the time that it reads. */
static bool is_safe_to_read(const struct perf *perf, const struct ez_direct *direct)
{
	if (!ez_layout_is_hybrid(&perf->layout) || direct->sequence_slot)
		return true;
	for (const struct ez_direct_counter *each = direct->counters; each < direct->end; each++)
		if (!ez_arch_every_core_has((uint32_t)each->number))
			return false;
	return true;
}

/* On the group that is running here. */
static bool save_locks(struct perf *perf, struct ez_times *times)
{
	for (unsigned g = 0; g < perf->layout.group_count; g++) {
		struct ez_group *group = perf->layout.groups[g];
		struct ez_direct *direct = perf->directs[group->core];

		if (direct && ez_direct_save_locks(direct, group, times) &&
		    is_safe_to_read(perf, direct)) {
			perf->reader.direct = direct;
			perf->direct_group = group;
			return true;
		}
	}
	return false;
}

/*
 * Whether the groups may have been switched off since the last such call. It is seldom true, as
 * stopping a hardware counter changes its page. Other events' pages do not tell. The loads need no
 * order: a change between them shows in the locks by the next call, or costs a needless check.
 */
static bool may_be_off(struct perf *perf)
{
	uint32_t earlier = perf->leader_locks;
	bool running = false;

	if (!perf->layout.machine || perf->layout.read_from_outside)
		return false;
	perf->leader_locks = 0;
	for (unsigned g = 0; g < perf->layout.group_count; g++) {
		const volatile struct perf_event_mmap_page *page =
			perf->layout.groups[g]->members[0].page;

		if (!page)
			return true;
		perf->leader_locks += page->lock;
		running |= page->index != 0;
	}
	return !running && perf->leader_locks != earlier;
}

/*
 * A group that is switched off reads as if it ran, but its clock stands still between two readings.
 * The extra one comes first, so that the way back from the last is always equally long.
 */
static enum ez_group_state read_starts(struct perf *perf, struct ez_failure *failure)
{
	struct ez_group *const *group = perf->layout.groups;
	struct ez_group *innermost = group[perf->layout.group_count - 1];
	const bool reads_twice = may_be_off(perf);
	enum ez_group_state state = EZ_GROUP_RUNS;

	if (reads_twice)
		state = ez_group_read(innermost, innermost->spare, failure);
	for (; state == EZ_GROUP_RUNS && group < perf->layout.groups + perf->layout.group_count;
	     group++)
		state = ez_group_read(*group, (*group)->start, failure);
	if (state == EZ_GROUP_RUNS &&
	    innermost->start->times.enabled == innermost->spare->times.enabled && reads_twice)
		return EZ_GROUP_SWITCHED_OFF;
	return state;
}

static enum ez_group_state read_stops(struct perf *perf, struct ez_failure *failure)
{
	const struct ez_group *outermost = perf->layout.groups[0];
	enum ez_group_state state = EZ_GROUP_RUNS;

	for (unsigned g = perf->layout.group_count; state == EZ_GROUP_RUNS && g-- > 0;)
		state = ez_group_read(perf->layout.groups[g], perf->layout.groups[g]->stop,
				      failure);
	if (state != EZ_GROUP_RUNS || !may_be_off(perf))
		return state;
	state = ez_group_read(outermost, outermost->spare, failure);
	if (state == EZ_GROUP_RUNS &&
	    outermost->spare->times.enabled == outermost->stop->times.enabled)
		return EZ_GROUP_SWITCHED_OFF;
	return state;
}

/* The groups are revived at most once. A fault that remains is left for end to report. */
static int begin_by_kernel(struct perf *perf, struct ez_failure *failure)
{
	bool revived;

	do {
		revived = perf->state != EZ_GROUP_RUNS;
		for (unsigned g = 0; revived && g < perf->layout.group_count; g++)
			if (ez_group_revive(perf->layout.groups[g], failure) < 0)
				return failure->code;
		perf->state = read_starts(perf, failure);
		if (perf->state != EZ_GROUP_RUNS)
			perf->reader.direct = NULL;
	} while (perf->state != EZ_GROUP_RUNS && perf->state != EZ_GROUP_FAILED && !revived);
	return perf->state == EZ_GROUP_FAILED ? failure->code : 0;
}

/*
 * On a hybrid CPU every group is read when the locks are saved. That stays good as their start
 * while the locks are the same, since the thread has then been on no other core.
 */
static int begin_perf(struct ez_reader *reader, struct ez_failure *failure)
{
	struct perf *perf = (struct perf *)reader;
	struct ez_times times;

	reader->direct = NULL;
	if (may_read_registers(perf) && perf->state == EZ_GROUP_RUNS && save_locks(perf, &times) &&
	    !ez_layout_is_hybrid(&perf->layout)) {
		perf->direct_group->start->times = times;
		return 0;
	}
	return begin_by_kernel(perf, failure);
}

int ez_perf_begin_by_kernel(struct ez_reader *reader, struct ez_failure *failure)
{
	reader->direct = NULL;
	return begin_by_kernel((struct perf *)reader, failure);
}

/*
 * The pages' times date from the kernel's last update, so they are no measure of the interval.
 * But the time that a group has missed is current, and if that is unchanged it has missed none.
 */
static bool end_by_pages(struct perf *perf)
{
	struct ez_group *group = perf->layout.groups[0];
	struct ez_direct *direct = perf->directs[group->core];
	struct ez_times *start = &group->start->times, now;

	if (!may_read_registers(perf) || ez_layout_is_hybrid(&perf->layout) || !direct ||
	    !ez_direct_save_locks(direct, group, &now) || !ez_direct_stop(direct, false) ||
	    !ez_direct_holds(direct) ||
	    now.enabled - now.running != start->enabled - start->running)
		return false;
	for (unsigned i = 0; i < group->size; i++)
		group->stop->counters[i].value =
			ez_direct_total(&direct->counters[i], direct->counters[i].stop);
	*start = now;
	perf->reader.direct = direct;
	perf->direct_group = group;
	return true;
}

static int switched_off(struct perf *perf, struct ez_failure *failure)
{
	perf->state = EZ_GROUP_SWITCHED_OFF;
	perf->reader.direct = NULL;
	ez_fail(failure, EZPM_ERR_INCOMPLETE,
		"the counters were switched off or reset from outside libezpm, as "
		"prctl(PR_TASK_PERF_EVENTS_DISABLE) does");
	return ez_remedy(failure, "Remove that call; the next interval switches them on again");
}

static int end_perf(struct ez_reader *reader, struct ez_failure *failure)
{
	struct perf *perf = (struct perf *)reader;
	const struct ez_direct *direct = reader->direct;

	for (unsigned i = 0; direct && i < perf->direct_group->size; i++)
		perf->direct_group->start->counters[i].value =
			ez_direct_total(&direct->counters[i], direct->counters[i].start);
	reader->direct = NULL;
	if (perf->state == EZ_GROUP_RUNS) {
		perf->ended = end_by_pages(perf) ? ENDED_BY_PAGES : ENDED_BY_KERNEL;
		if (perf->ended == ENDED_BY_KERNEL)
			perf->state = read_stops(perf, failure);
	}

	switch (perf->state) {
	case EZ_GROUP_RUNS:
		return 0;
	case EZ_GROUP_SWITCHED_OFF:
		return switched_off(perf, failure);
	case EZ_GROUP_MISPLACED:
		return ez_perf_misplaced(EZPM_ERR_INCOMPLETE, failure);
	case EZ_GROUP_EVICTED:
		ez_fail(failure, EZPM_ERR_INCOMPLETE,
			"the counters were taken away for part of the interval, by pinned events "
			"such as a system-wide perf, a monitoring agent or the NMI watchdog");
		return ez_remedy(failure,
				 "Stop that, or count fewer events; the next interval tries again");
	default:
		return failure->code;
	}
}

static int collect_perf(struct ez_reader *reader, unsigned long *counts, double *coverage,
			struct ez_failure *failure)
{
	struct perf *perf = (struct perf *)reader;
	enum ez_counts outcome =
		perf->ended == ENDED_BY_PAGES
			? ez_exact_counts(&perf->layout, counts)
			: ez_timed_counts(&perf->layout, counts, coverage, failure);

	if (outcome != EZ_COUNTS_TAMPERED)
		return outcome == EZ_COUNTS_GOOD ? 0 : failure->code;
	for (unsigned i = 0; i < perf->layout.link_count; i++)
		coverage[perf->layout.links[i].position] = 0;
	return switched_off(perf, failure);
}

/*
 * The windows of several groups must nest, so their times are read afresh. The counts go on from
 * the stops, or what a thread does while another reads it would be lost.
 */
static bool begin_at_end_from_outside(struct perf *perf)
{
	struct ez_failure failure; /* the begin that follows meets it again */

	if (read_starts(perf, &failure) != EZ_GROUP_RUNS)
		return false;
	for (unsigned g = 0; g < perf->layout.group_count; g++) {
		const struct ez_group *group = perf->layout.groups[g];

		memcpy(group->start->counters, group->stop->counters,
		       group->size * sizeof(*group->stop->counters));
	}
	return true;
}

static bool begin_at_end_perf(struct ez_reader *reader)
{
	struct perf *perf = (struct perf *)reader;
	const struct ez_layout *layout = &perf->layout;
	struct ez_group *group = layout->groups[0];
	struct ez_reading *stop = group->stop;

	if (layout->group_count > 1 || ez_layout_is_hybrid(layout))
		return layout->read_from_outside && !layout->multiplexed &&
		       !may_read_registers(perf) && begin_at_end_from_outside(perf);
	group->stop = group->start;
	group->start = stop;
	return true;
}

const struct ez_source ez_perf_source = {open_perf,    begin_perf,	  end_perf,
					 collect_perf, begin_at_end_perf, close_perf};
