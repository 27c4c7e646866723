#include "record/recorder/tally.h"

#include <string.h>

#include "record/recorder/log.h"

static int code_of(const struct rec_count *count)
{
	return count->failure ? count->failure->code : 0;
}

/* By codes, not messages: those may hold numbers, and there would be no end of tallies. */
static bool takes(const struct rec_tally *tally, int code, const struct rec_count *counts,
		  unsigned size)
{
	bool same = tally->code == code && tally->column_count == size;

	for (unsigned i = 0; same && i < size; i++)
		same = tally->columns[i].description == counts[i].event &&
		       tally->columns[i].quality == counts[i].quality &&
		       tally->columns[i].code == code_of(&counts[i]);
	return same;
}

/* False if memory has run out. */
static bool start_column(struct rec_column *column, const struct rec_count *count, int32_t cause)
{
	*column = (struct rec_column){
		.event = count->quality == REC_ABSENT ? REC_NONE : rec_event_index(count->event),
		.cause = count->failure
				 ? rec_text_index(REC_CAUSE, ez_sentence(count->failure).text)
				 : cause,
		.quality = count->quality,
		.code = code_of(count),
		.description = count->event,
		.minimum = UINT64_MAX};
	return (count->quality == REC_ABSENT || column->event != REC_NONE) &&
	       (count->quality != REC_FAILED || column->cause != REC_NONE);
}

__attribute__((noinline)) static struct rec_tally *new_tally(struct rec_node *node,
							     const struct rec_refusal *refusal,
							     const struct rec_count *counts,
							     unsigned size)
{
	const struct rec_tally model = {.entry.type = REC_TALLY,
					.subject = node->subject,
					.cause = refusal ? rec_text_index(REC_CAUSE, refusal->cause)
							 : REC_NONE,
					.code = refusal ? refusal->code : 0,
					.column_count = size,
					.next = node->tallies};

	if (refusal && model.cause == REC_NONE)
		return NULL;
	/* The collector ignores it until it has an interval. */
	struct rec_tally *tally = rec_log_add(&model.entry, NULL, size * sizeof(*model.columns));
	if (!tally)
		return NULL;
	for (unsigned i = 0; i < size; i++)
		if (!start_column(&tally->columns[i], &counts[i], model.cause))
			return NULL;
	tally->end_of_columns = tally->columns + size;
	return node->tallies = tally;
}

struct rec_tally *rec_tally_interval(struct rec_node *node, const struct rec_refusal *refusal,
				     const struct rec_count *counts, unsigned size)
{
	struct rec_tally *tally = node->tallies;
	bool may_carry = false;

	while (tally && !takes(tally, refusal ? refusal->code : 0, counts, size))
		tally = tally->next;
	if (!tally && !(tally = new_tally(node, refusal, counts, size))) {
		rec_log_count_unrecorded();
		return NULL;
	}
	const uint64_t version = rec_update_start(tally);
	for (unsigned i = 0; i < size; i++) {
		struct rec_column *column = &tally->columns[i];
		const struct rec_sums *old = &column->sums[version & 1];
		struct rec_sums *new = &column->sums[!(version & 1)];
		rec_add_count(column, version & 1, counts[i].total, counts[i].self);
		new->total_carries = old->total_carries + (new->total < old->total);
		new->self_carries = old->self_carries + (new->self < old->self);
		may_carry |= counts[i].event && counts[i].event->family == EZ_FAMILY_PLUGIN;
	}
	rec_update_end(tally, version);
	return may_carry ? NULL : tally;
}

/* A reader leaves the sums of a tally without intervals alone. */
void rec_tally_reset(struct rec_node *node)
{
	node->total_ns = 0;
	for (struct rec_tally *tally = node->tallies; tally; tally = tally->next) {
		atomic_store(&tally->version, (tally->version | REC_INTERVALS) + 1);
		atomic_thread_fence(memory_order_release);
		for (unsigned i = 0; i < tally->column_count; i++) {
			struct rec_column *column = &tally->columns[i];
			memset(column->sums, 0, sizeof(column->sums));
			column->minimum = UINT64_MAX;
			column->maximum = 0;
		}
	}
}
