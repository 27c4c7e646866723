/* The collector's checked copy of one process's log. */
#ifndef REC_RECORDING_H
#define REC_RECORDING_H

#include "common/places.h"
#include "record/records.h"

struct rec_list {
	size_t count;
	struct rec_item {
		union rec_record *copy;
		const union rec_record *live;
	} * items;
};

/* What the binaries say of a site. The strings last as long as the collector. */
struct rec_place {
	unsigned frame; /* that has the position */
	struct ez_position position;
	struct ez_position *symbols; /* a function and an offset for each frame */
};

struct rec_recording {
	struct rec_identity identity;
	bool finished, ended;
	bool cut_short;	       /* the rest of the log is damaged, or cannot be mapped */
	bool unsaved;	       /* each change sets it */
	uint32_t thread_count; /* the most that were seen */
	uint64_t unrecorded;

	struct rec_list lists[REC_TYPES];
	struct rec_thread_lists {
		struct rec_list nodes, tallies, marks;
	} * by_thread; /* the same items again */

	size_t binary_count, place_count;
	struct ez_binary **binaries; /* by module */
	struct rec_place *places;    /* by site */

	int arena;
	struct rec_head *head; /* live */
	size_t chunk_count;
	struct rec_mapped_chunk *chunks;
};

/* A record's copy. */
static inline const union rec_record *rec_at(const struct rec_recording *recording,
					     enum rec_type type, int64_t index)
{
	return recording->lists[type].items[index].copy;
}

static inline const struct rec_node *rec_node_of(const struct rec_recording *recording,
						 const struct rec_tally *tally)
{
	return &rec_at(recording, REC_NODE, tally->node)->node;
}

static inline uint64_t rec_intervals(const struct rec_tally *tally)
{
	return tally->version & REC_INTERVALS;
}

static inline const struct rec_sums *rec_valid_sums(const struct rec_tally *tally, unsigned column)
{
	return &tally->columns[column].sums[tally->version & 1];
}

/* Maps the log that starts at offset, into a zeroed recording. False if there is none. */
bool rec_open_recording(struct rec_recording *recording, int arena, uint64_t offset);

/* Copies the records that are new. */
void rec_read_records(struct rec_recording *recording);

/* Brings the copies up to date. */
void rec_refresh(struct rec_recording *recording);

bool rec_has_open_region(const struct rec_recording *recording);

/* Also gives the log's memory back, so the process must be gone. */
void rec_close_recording(struct rec_recording *recording);

#endif
