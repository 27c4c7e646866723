/*
 * The fast path: a group's counters, read in user space.
 *
 * The kernel changes the lock of an event's mapped page whenever it moves, stops or reloads the
 * counter. While the lock still has the value that was saved as the anchor, the event has counted
 * all along in one place, and its count is the difference of two raw readings.
 */
#ifndef EZ_DIRECT_H
#define EZ_DIRECT_H

#include "lib/perf/arch/arch.h"

struct ez_direct_counter {
	uint64_t start, stop; /* raw */
	const volatile uint32_t *lock;
	uint32_t anchor;
	uint32_t number;
	uint64_t mask;	 /* of the counter's width */
	uint64_t offset; /* from a raw value to the event's total, as of the anchor */
};

struct ez_direct {
	struct ez_direct_counter *end;
	struct ez_direct_counter counters[]; /* the leader first */
};

static inline bool ez_direct_holds(const struct ez_direct_counter *counter)
{
	return *counter->lock == counter->anchor;
}

/* A counter that has left the PMU must not be read: the instruction may fault. */
static inline bool ez_direct_is_anchored(const struct ez_direct *direct)
{
	return ez_direct_holds(direct->counters);
}

/* begin and end read in the same order, so that every counter sees a window of one length. */
static inline bool ez_direct_begin(struct ez_direct *direct)
{
	struct ez_direct_counter *counter = direct->counters, *end = direct->end;

	if (!ez_direct_is_anchored(direct))
		return false;
	ez_arch_fence();
	do {
		const struct ez_direct_counter saved = *counter; /* loaded in pairs */

		counter++->start = ez_arch_read(saved.number);
		if (!ez_direct_holds(&saved))
			return false;
	} while (counter != end);
	return true;
}

/* The readings mean nothing until ez_direct_counts has accepted them. */
static inline bool ez_direct_end(struct ez_direct *direct)
{
	struct ez_direct_counter *counter = direct->counters, *end = direct->end;

	if (!ez_direct_is_anchored(direct))
		return false;
	ez_arch_fence();
	do
		counter->stop = ez_arch_read(counter->number);
	while (++counter != end);
	return true;
}

static inline bool ez_direct_counts(const struct ez_direct *direct, unsigned long *counts)
{
	const struct ez_direct_counter *counter = direct->counters, *end = direct->end;

	do {
		if (!ez_direct_holds(counter))
			return false;
		*counts++ = (counter->stop - counter->start) & counter->mask;
	} while (++counter != end);
	return true;
}

#endif
