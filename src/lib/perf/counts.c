/* From two readings to counts, with the proof that they cover the interval. */
#include "lib/perf/perf.h"

/* What one event's bundles add up to, on each core type. */
struct tally {
	uint64_t count;
	double estimate;
	uint32_t cores;
	uint64_t least_running[EZ_MAX_CORE_PMUS];
};

struct times {
	uint64_t enabled; /* of the innermost group, whose window lies within all others */
	uint64_t running; /* summed over the groups */
	uint64_t running_on[EZ_MAX_CORE_PMUS];
	uint32_t visited_cores;
};

static uint64_t time_enabled(const struct ez_group *group)
{
	return group->stop->enabled - group->start->enabled;
}

static uint64_t time_running(const struct ez_group *group)
{
	return group->stop->running - group->start->running;
}

static uint64_t difference(const struct ez_group *group, unsigned member)
{
	return group->stop->counters[member].value - group->start->counters[member].value;
}

int ez_perf_switched_off(struct ez_perf *perf, struct ez_failure *failure)
{
	perf->evicted = true;
	return ez_fail(failure, EZPM_ERR_INCOMPLETE,
		       "the counters were switched off or reset from outside libezpm, as "
		       "prctl(PR_TASK_PERF_EVENTS_DISABLE) does: remove that call. The next "
		       "interval switches them on again");
}

static int tampered(struct ez_perf *perf, double *coverage, struct ez_failure *failure)
{
	for (unsigned i = 0; i < perf->event_count; i++)
		coverage[i] = 0;
	return ez_perf_switched_off(perf, failure);
}

/* Why an event has no count. The message is about the first event with the gravest. */
enum gap {
	NO_GAP,
	NO_TURN,
	OFF_THE_PMU,
	STRAYED
};

static int incomplete(enum gap gap, const char *name, struct ez_failure *failure)
{
	static const char *const reasons[] = {
		[NO_TURN] = "it never had its turn on the counters: with EZPM_MULTIPLEX=1 an "
			    "interval must last some milliseconds for each group. Lengthen it, or "
			    "count fewer events",
		[OFF_THE_PMU] = "the counters were off the PMU for part of the interval. Stop "
				"other users of the PMU, or bind the thread to CPUs that have one",
		[STRAYED] = "the thread ran on a core type that lacks this event. Bind it to the "
			    "cores that have it (taskset), or choose events that every core has",
	};

	ez_fail(failure, EZPM_ERR_INCOMPLETE, "%s", reasons[gap]);
	return ez_subject(failure, name);
}

/* The usual case: one group ran all the time. Returns false if a counter went back. */
static bool collect_whole(const struct ez_perf *perf, const struct ez_group *group,
			  unsigned long *counts)
{
	const struct ez_link *end = perf->links + perf->link_count;

	for (const struct ez_link *link = perf->links; link < end; link++) {
		if (perf->groups[link->group] != group)
			continue;
		uint64_t count = perf->stayed_home ? perf->direct_counts[link->member]
						   : difference(group, link->member);

		if ((int64_t)count < 0)
			return false;
		counts[link->event] += (uint64_t)link->weight * count;
		if (link->ends_bundle && (long)counts[link->event] < 0)
			counts[link->event] = 0;
	}
	return true;
}

/* Moves *next past the event's links. Returns false if a counter went back. */
static bool add_up(const struct ez_perf *perf, const struct ez_link **next,
		   const struct times *times, struct tally *tally)
{
	const struct ez_link *link = *next;
	uint64_t bundle = 0;

	for (; link < perf->links + perf->link_count && link->event == (*next)->event; link++) {
		const struct ez_group *group = perf->groups[link->group];
		uint64_t running = time_running(group);
		uint64_t count = difference(group, link->member);

		if ((int64_t)count < 0)
			return false;
		bundle += (uint64_t)link->weight * count;
		if (!link->ends_bundle)
			continue;
		bundle = (int64_t)bundle < 0 ? 0 : bundle;
		tally->count += bundle;
		/* A core type's groups take turns, so their running times add up to its share. */
		if (perf->reader.multiplexed && running > 0)
			tally->estimate +=
				(double)bundle * (double)time_enabled(group) / (double)running *
				(double)times->running_on[group->core] / (double)times->running;
		if (!(tally->cores >> group->core & 1) ||
		    running < tally->least_running[group->core])
			tally->least_running[group->core] = running;
		tally->cores |= 1U << group->core;
		bundle = 0;
	}
	*next = link;
	return true;
}

static struct times measure_times(const struct ez_perf *perf)
{
	struct times times = {0};

	for (unsigned g = 0; g < perf->group_count; g++) {
		const struct ez_group *group = perf->groups[g];

		times.enabled = time_enabled(group);
		times.running += time_running(group);
		times.running_on[group->core] += time_running(group);
		times.visited_cores |= (uint32_t)(time_running(group) > 0) << group->core;
	}
	return times;
}

/* Time during which no group ran may have been on any core type, so it cannot be estimated. */
static enum gap unseen_time(const struct ez_perf *perf, const struct times *times)
{
	uint64_t slack = perf->reader.multiplexed ? times->enabled / 100 : 0;

	if (!ez_perf_is_hybrid(perf) || times->running + slack >= times->enabled)
		return NO_GAP;
	return perf->covered_cores == (1U << perf->machine->pmu_count) - 1 ? OFF_THE_PMU : STRAYED;
}

__attribute__((noinline)) static int collect_readings(struct ez_perf *perf, unsigned long *counts,
						      double *coverage, struct ez_failure *failure)
{
	const struct ez_link *link = perf->links;
	struct times times = measure_times(perf);
	unsigned culprit = 0;

	enum gap gravest = unseen_time(perf, &times);
	for (unsigned event = 0; event < perf->event_count; event++) {
		struct tally tally;
		uint64_t counted = 0;
		bool had_its_turn = times.running > 0;

		/* Clearing least_running for every event would slow ezpm_end; add_up sets it. */
		tally.count = tally.cores = 0;
		tally.estimate = 0;
		if (times.enabled == 0 || !add_up(perf, &link, &times, &tally))
			return tampered(perf, coverage, failure);
		for (unsigned core = 0; tally.cores >> core; core++)
			if ((tally.cores & times.visited_cores) >> core & 1) {
				counted += tally.least_running[core];
				had_its_turn &= tally.least_running[core] > 0;
			}
		bool lacked = times.visited_cores & ~tally.cores;

		counts[event] = tally.count;
		if (counted >= times.enabled && !lacked)
			continue;
		coverage[event] =
			(double)counted / (double)(lacked ? times.running : times.enabled);
		counts[event] = (unsigned long)(tally.estimate + 0.5);

		enum gap gap = had_its_turn ? NO_GAP : NO_TURN;
		if (lacked || !perf->reader.multiplexed)
			gap = lacked ? STRAYED : OFF_THE_PMU;
		if (gap > gravest) {
			gravest = gap;
			culprit = event;
		}
	}
	return gravest == NO_GAP ? 0 : incomplete(gravest, perf->names[culprit], failure);
}

int ez_perf_collect(struct ez_reader *reader, unsigned long *counts, double *coverage,
		    struct ez_failure *failure)
{
	struct ez_perf *perf = (struct ez_perf *)reader;
	const struct ez_group *group = perf->stayed_home ? perf->home : perf->groups[0];
	bool whole = perf->stayed_home || (perf->group_count == 1 && time_enabled(group) > 0 &&
					   time_running(group) >= time_enabled(group));

	if (!whole)
		return collect_readings(perf, counts, coverage, failure);
	return collect_whole(perf, group, counts) ? 0 : tampered(perf, coverage, failure);
}
