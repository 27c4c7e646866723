/*
 * The fast path: a group's counters, read in user space.
 *
 * The kernel raises the lock of an event's mapped page whenever it moves, stops or reloads the
 * counter. While the lock still has its saved value, the event has counted all along in one place,
 * and its count is the difference of two raw readings.
 *
 * The writer is perf_event_update_userpage() in kernel/events/core.c, which raises the lock before
 * and after its stores, with only compiler barriers. It runs on the thread's own CPU, in an
 * interrupt or a context switch, so it falls wholly between two of our instructions. Program order
 * is thus all that a reader needs, and the barriers here and in each counter read keep that.
 */
#ifndef EZ_DIRECT_H
#define EZ_DIRECT_H

#include "lib/perf/arch/arch.h"
#include "lib/perf/layout.h"

struct ez_direct_counter {
	uint64_t start, stop; /* raw */
	const uint32_t *lock; /* not volatile, so that a load can be part of a subtraction */
	uint64_t number;      /* as wide as lock, so that arm64 loads both at once */
	uint32_t saved_lock;
	uint64_t mask;	 /* of the counter's width */
	uint64_t offset; /* from a raw value to the event's total, as of the saved lock */
};

struct ez_direct_term {
	const struct ez_direct_counter *counter;
	int64_t weight;
	unsigned char position; /* of its event in the set */
	bool ends_event;
};

struct ez_direct {
	struct ez_direct_counter *end;
	uint32_t saved_lock_sum; /* locks only rise, so their sum is the same only if each is */

	/*
	 * Not null on a hybrid CPU, where a counter of one core type may fault on another. Each
	 * check and its read are then a restartable sequence, which a move of the thread aborts.
	 */
	uint64_t *sequence_slot;

	struct ez_direct_term *terms, *terms_end; /* null if counter n is the set's event n */
	struct ez_direct_counter counters[];	  /* the leader first */
};

/* For one of the layout's groups, which has all its events and pages. Null if memory ran out. */
struct ez_direct *ez_direct_new(const struct ez_layout *layout, unsigned group);
void ez_direct_free(struct ez_direct *direct);

/* Fails if a counter is off the PMU, in a bad place, or hidden from user space. */
bool ez_direct_save_locks(struct ez_direct *direct, const struct ez_group *group,
			  struct ez_times *times);

/* A raw value as a total, on the scale of read(). */
uint64_t ez_direct_total(const struct ez_direct_counter *counter, uint64_t raw);

#define EZ_INLINE static inline __attribute__((always_inline))

EZ_INLINE void ez_compiler_barrier(void)
{
	__asm__ volatile("" ::: "memory");
}

EZ_INLINE bool ez_direct_holds(const struct ez_direct *direct)
{
	const struct ez_direct_counter *counter = direct->counters, *end = direct->end;
	uint32_t sum = direct->saved_lock_sum;

	ez_compiler_barrier();
	do
		sum -= *counter->lock;
	while (++counter != end);
	return sum == 0;
}

/* A counter that has left the PMU must not be read: the instruction may fault. */
EZ_INLINE bool ez_direct_may_read(const struct ez_direct *direct, bool restartable)
{
	ez_compiler_barrier();
	if (!restartable && *direct->counters->lock != direct->counters->saved_lock)
		return false;
	ez_arch_fence();
	return true;
}

EZ_INLINE bool ez_direct_read(const struct ez_direct *direct,
			      const struct ez_direct_counter *counter, bool restartable,
			      uint64_t *value)
{
	if (restartable)
		return ez_arch_read_if(direct->sequence_slot, counter->lock, counter->saved_lock,
				       (uint32_t)counter->number, value);
	*value = ez_arch_read(counter->number);
	return true;
}

/*
 * Both read in the same order, so that the counters' windows are of about one length.
 * restartable: whether there is a sequence_slot, which the fastest callers know without a test.
 */
EZ_INLINE bool ez_direct_start(struct ez_direct *direct, bool restartable)
{
	struct ez_direct_counter *counter = direct->counters, *end = direct->end;
	uint32_t sum = direct->saved_lock_sum;

	if (!ez_direct_may_read(direct, restartable))
		return false;
	do {
		const uint32_t *lock = counter->lock;

		if (!ez_direct_read(direct, counter, restartable, &counter->start))
			return false;
		sum -= *lock;
	} while (++counter != end);
	return sum == 0;
}

/* The readings mean nothing until ez_direct_counts has accepted them. */
EZ_INLINE bool ez_direct_stop(struct ez_direct *direct, bool restartable)
{
	struct ez_direct_counter *counter = direct->counters, *end = direct->end;

	if (!ez_direct_may_read(direct, restartable))
		return false;
	do
		if (!ez_direct_read(direct, counter, restartable, &counter->stop))
			return false;
	while (++counter != end);
	return true;
}

EZ_INLINE uint64_t ez_direct_difference(const struct ez_direct_counter *counter)
{
	return (counter->stop - counter->start) & counter->mask;
}

/* For a set whose events are the counters themselves. */
EZ_INLINE bool ez_direct_plain_counts(const struct ez_direct *direct, unsigned long *counts)
{
	const struct ez_direct_counter *counter = direct->counters, *end = direct->end;
	uint32_t sum = direct->saved_lock_sum;

	do {
		*counts++ = ez_direct_difference(counter);
		sum -= *counter->lock;
	} while (++counter != end);
	return sum == 0;
}

EZ_INLINE bool ez_direct_weighted_counts(const struct ez_direct *direct, unsigned long *counts)
{
	const struct ez_direct_term *term = direct->terms, *end = direct->terms_end;
	uint64_t sum = 0;

	do {
		sum += (uint64_t)term->weight * ez_direct_difference(term->counter);
		if (term->ends_event) {
			/* The terms are read one after the other, so a sum of 0 may be less. */
			counts[term->position] = (int64_t)sum < 0 ? 0 : sum;
			sum = 0;
		}
	} while (++term != end);
	return ez_direct_holds(direct);
}

/* Stores its events' counts by their positions in the set. False if a lock has changed. */
EZ_INLINE bool ez_direct_counts(const struct ez_direct *direct, unsigned long *counts)
{
	return direct->terms ? ez_direct_weighted_counts(direct, counts)
			     : ez_direct_plain_counts(direct, counts);
}

EZ_INLINE void ez_direct_begin_at_end(struct ez_direct *direct)
{
	struct ez_direct_counter *counter = direct->counters, *end = direct->end;

	do
		counter->start = counter->stop;
	while (++counter != end);
}

/* Stop, plain counts and begin_at_end in one, for a direct with no terms and no sequence_slot. */
EZ_INLINE bool ez_direct_end_and_begin(struct ez_direct *direct, unsigned long *counts)
{
	struct ez_direct_counter *counter = direct->counters, *end = direct->end;
	uint32_t sum = direct->saved_lock_sum;

	if (!ez_direct_may_read(direct, false))
		return false;
	do {
		counter->stop = ez_arch_read(counter->number);
		sum -= *counter->lock;
	} while (++counter != end);
	if (sum != 0)
		return false;
	counter = direct->counters;
	do {
		*counts++ = ez_direct_difference(counter);
		counter->start = counter->stop;
	} while (++counter != end);
	return true;
}

#endif
