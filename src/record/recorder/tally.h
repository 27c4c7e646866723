/* Adding an interval to a node's totals. Only the first of its kind locks or takes memory. */
#ifndef REC_TALLY_H
#define REC_TALLY_H

#include "record/recorder/counters.h"

/* Why the program's own call failed. Then every count has failed for that cause. */
struct rec_refusal {
	int code;
	const char *cause;
};

/* refusal may be null. Returns the tally, if more such intervals may be added to it as below. */
struct rec_tally *rec_tally_interval(struct rec_node *node, const struct rec_refusal *refusal,
				     const struct rec_count *counts, unsigned size);

/* Forgets the node's intervals. */
void rec_tally_reset(struct rec_node *node);

/*
 * An update is rec_update_start, rec_add_count for each column, and rec_update_end. These leave the
 * carries alone: only the sum of a plug-in's event can pass 64 bits.
 */

static inline uint64_t rec_update_start(const struct rec_tally *tally)
{
	uint64_t version = atomic_load_explicit(&tally->version, memory_order_relaxed);

	/* A reader that sees one of the stores to come must see the last interval's version too. */
	atomic_thread_fence(memory_order_release);
	return version;
}

static inline void rec_add_total(struct rec_column *column, unsigned valid, uint64_t total)
{
	const bool is_extreme = total < column->minimum || total > column->maximum;

	column->sums[!valid].total = column->sums[valid].total + total;
	if (__builtin_expect(is_extreme, false)) {
		if (total < column->minimum)
			column->minimum = total;
		if (total > column->maximum)
			column->maximum = total;
	}
}

static inline void rec_add_count(struct rec_column *column, unsigned valid, uint64_t total,
				 uint64_t self)
{
	rec_add_total(column, valid, total);
	column->sums[!valid].self = column->sums[valid].self + self;
}

static inline void rec_update_end(struct rec_tally *tally, uint64_t version)
{
	atomic_store_explicit(&tally->version, version + 1, memory_order_release);
}

#endif
