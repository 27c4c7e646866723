#include "lib/perf/counts.h"

/*
 * A group's running time includes the interrupts that start and stop it, in which the program does
 * nothing. Only from about this long a turn on are they a small part of it.
 */
#define LEAST_NANOSECONDS_TO_SCALE 1000000

/* What one event's subtotals add up to. */
struct event_sum {
	uint64_t count;
	double estimate;
	bool was_off; /* one of its groups was off for a part of its own window */
	uint32_t cores;
	uint64_t least_running[EZ_MAX_CORE_PMUS]; /* of its groups, on each of those core types */
};

struct times {
	uint64_t enabled; /* of the innermost group, whose window lies within all others */
	uint64_t running; /* summed over the groups */
	uint64_t running_on[EZ_MAX_CORE_PMUS];
	uint32_t visited_cores;
};

/* Why an event has no count. The message is about the first event with the gravest. */
enum gap {
	NO_GAP,
	NO_TURN,
	OFF_THE_PMU,
	UNKNOWN_CORE,
	STRAYED
};

static uint64_t time_enabled(const struct ez_group *group)
{
	return group->stop->times.enabled - group->start->times.enabled;
}

static uint64_t time_running(const struct ez_group *group)
{
	return group->stop->times.running - group->start->times.running;
}

/* Sums the subtotal at *link, and moves past it. Returns false if a counter went back. */
static bool sum_subtotal(const struct ez_group *group, const struct ez_link **link, uint64_t *sum)
{
	*sum = 0;
	do {
		unsigned member = (*link)->member;
		uint64_t count =
			group->stop->counters[member].value - group->start->counters[member].value;

		if ((int64_t)count < 0)
			return false;
		*sum += (uint64_t)(*link)->weight * count;
	} while (!(*link)++->ends_subtotal);
	if ((int64_t)*sum < 0)
		*sum = 0;
	return true;
}

enum ez_counts ez_exact_counts(const struct ez_layout *layout, unsigned long *counts)
{
	const struct ez_link *link = layout->links, *end = link + layout->link_count;

	while (link < end) {
		unsigned position = link->position;
		uint64_t subtotal;

		for (counts[position] = 0; link < end && link->position == position;) {
			if (!sum_subtotal(layout->groups[0], &link, &subtotal))
				return EZ_COUNTS_TAMPERED;
			counts[position] += subtotal;
		}
	}
	return EZ_COUNTS_GOOD;
}

static struct times measure_times(const struct ez_layout *layout)
{
	struct times times = {0};

	for (unsigned g = 0; g < layout->group_count; g++) {
		const struct ez_group *group = layout->groups[g];

		times.enabled = time_enabled(group);
		times.running += time_running(group);
		times.running_on[group->core] += time_running(group);
		times.visited_cores |= (uint32_t)(time_running(group) > 0) << group->core;
	}
	return times;
}

/* Moves *link past the event's links. Returns false if a counter went back. */
static bool add_up(const struct ez_layout *layout, const struct ez_link **link,
		   const struct times *times, struct event_sum *sum)
{
	const struct ez_link *end = layout->links + layout->link_count;

	for (unsigned position = (*link)->position; *link < end && (*link)->position == position;) {
		const struct ez_group *group = layout->groups[(*link)->group];
		uint64_t running = time_running(group), subtotal;

		if (!sum_subtotal(group, link, &subtotal))
			return false;
		sum->count += subtotal;
		/* The running times of a core type's groups add up to its share. */
		if (layout->multiplexed && running > 0)
			sum->estimate += (double)subtotal * (double)time_enabled(group) /
					 (double)running * (double)times->running_on[group->core] /
					 (double)times->running;
		if (times->visited_cores >> group->core & 1)
			sum->was_off |= running < time_enabled(group);
		if (!(sum->cores >> group->core & 1) || running < sum->least_running[group->core])
			sum->least_running[group->core] = running;
		sum->cores |= 1U << group->core;
	}
	return true;
}

/* A brief visit to a core type may be scaled from any turn, as it has little weight. */
static bool can_be_scaled(const struct event_sum *sum, const struct times *times)
{
	for (unsigned core = 0; times->visited_cores >> core; core++) {
		bool is_brief = times->running_on[core] <= times->running / 100;

		if (times->visited_cores >> core & 1 &&
		    sum->least_running[core] < (is_brief ? 1 : LEAST_NANOSECONDS_TO_SCALE))
			return false;
	}
	return times->running > 0;
}

/* A pinned group says when it is evicted, so time that it missed was spent on another core type. */
static enum gap missed_time(const struct ez_layout *layout)
{
	if (layout->machine && !ez_machine_has_pmu(layout->machine))
		return UNKNOWN_CORE;
	if (layout->machine && layout->covered_cores != (1U << layout->machine->pmu_count) - 1)
		return STRAYED;
	return OFF_THE_PMU;
}

static enum gap judge(const struct ez_layout *layout, const struct event_sum *sum,
		      const struct times *times, unsigned long *count, double *coverage)
{
	uint64_t counted = 0;

	for (unsigned core = 0; times->visited_cores >> core; core++)
		counted += sum->least_running[core];
	*count = sum->count;
	if (times->visited_cores & ~sum->cores) {
		*coverage = (double)counted / (double)times->running;
		return STRAYED;
	}
	if (layout->multiplexed ? counted > 0 && !sum->was_off : counted >= times->enabled)
		return NO_GAP;
	if (!layout->multiplexed) {
		*coverage = (double)counted / (double)times->enabled;
		return missed_time(layout);
	}
	/* The outermost window, since a group may have run outside the innermost. */
	*coverage = (double)counted / (double)time_enabled(layout->groups[0]);
	*count = (unsigned long)(sum->estimate + 0.5);
	return can_be_scaled(sum, times) ? NO_GAP : NO_TURN;
}

static void explain(enum gap gap, const char *name, struct ez_failure *failure)
{
	static const struct {
		const char *cause, *remedy;
	} texts[] = {
		[NO_TURN] = {"it never had its turn on the counters, or too short a turn to scale",
			     "With EZPM_MULTIPLEX=1 an interval must last some milliseconds for "
			     "each group. Lengthen it, or count fewer events"},
		[OFF_THE_PMU] =
			{"the counters were off the PMU for part of the interval",
			 "Stop other users of the PMU, or bind the thread to CPUs that have one"},
		[UNKNOWN_CORE] =
			{"the thread ran on another core type of a hybrid CPU, and libezpm "
			 "cannot see the core types without /sys",
			 "Mount /sys (in a chroot too) before the first lookup"},
		[STRAYED] = {"the thread ran on a core type that lacks this event",
			     "Bind it to the cores that have it (taskset), or choose events that "
			     "every core has"},
	};

	ez_fail(failure, EZPM_ERR_INCOMPLETE, "%s", texts[gap].cause);
	ez_remedy(failure, "%s", texts[gap].remedy);
	ez_subject(failure, name);
}

/* Time during which no group ran may have been on any core type, so it cannot be estimated. */
static bool has_unseen_time(const struct ez_layout *layout, const struct times *times)
{
	uint64_t slack = layout->multiplexed ? times->enabled / 100 : 0;

	return ez_layout_is_hybrid(layout) && times->running + slack < times->enabled;
}

enum ez_counts ez_timed_counts(const struct ez_layout *layout, unsigned long *counts,
			       double *coverage, struct ez_failure *failure)
{
	const struct ez_group *first = layout->groups[0];

	if (layout->group_count == 1 && time_enabled(first) > 0 &&
	    time_running(first) >= time_enabled(first))
		return ez_exact_counts(layout, counts);

	struct times times = measure_times(layout);
	enum gap gravest = has_unseen_time(layout, &times) ? missed_time(layout) : NO_GAP;
	const struct ez_link *link = layout->links, *culprit = link;

	while (link < layout->links + layout->link_count) {
		const struct ez_link *event = link;
		struct event_sum sum = {0};

		if ((times.enabled == 0 && !layout->read_from_outside) ||
		    !add_up(layout, &link, &times, &sum))
			return EZ_COUNTS_TAMPERED;
		enum gap gap = judge(layout, &sum, &times, &counts[event->position],
				     &coverage[event->position]);
		if (gap > gravest) {
			gravest = gap;
			culprit = event;
		}
	}
	if (gravest == NO_GAP)
		return EZ_COUNTS_GOOD;
	explain(gravest, culprit->name, failure);
	return EZ_COUNTS_INCOMPLETE;
}
