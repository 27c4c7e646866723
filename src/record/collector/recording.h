/* The collector's checked copy of one process's log. */
#ifndef REC_RECORDING_H
#define REC_RECORDING_H

#include "common/places.h"
#include "record/records.h"
#include "record/settings.h"

/* What the binaries say of a site. The strings last as long as the collector. */
struct rec_place {
	unsigned frame; /* that has the position */
	struct ez_position position;
	struct rec_symbol {
		const char *function; /* or null */
		uint64_t offset;
	} * symbols; /* for each frame */
};

struct rec_recording {
	struct rec_identity identity;
	bool finished, ended, openmp_spins;
	bool cut_short; /* the rest of the log is damaged, or cannot be mapped */
	uint32_t thread_count, programs_started;
	uint64_t unrecorded;

	struct rec_list {
		size_t count;
		struct rec_item {
			void *copy;
			const void *live;
		} * items;
	} lists[REC_TYPES];

	size_t binary_count, place_count;
	struct rec_known_binary **binaries; /* by module */
	struct rec_place *places;	    /* by site */

	struct rec_head *head; /* live */
	size_t chunk_count;
	struct rec_mapped_chunk {
		struct rec_chunk *chunk;
		uint64_t offset, size, read;
	} * chunks;
};

/* A record's copy. */
static inline const void *rec_at(const struct rec_recording *recording, enum rec_type type,
				 int64_t index)
{
	return recording->lists[type].items[index].copy;
}

static inline uint64_t rec_intervals(const struct rec_tally *tally)
{
	return tally->version & REC_INTERVALS;
}

static inline const struct rec_sums *rec_valid_sums(const struct rec_tally *tally, unsigned column)
{
	return &tally->columns[column].sums[tally->version & 1];
}

/* Maps the log that starts at offset. False if there is none. */
bool rec_open_recording(struct rec_recording *recording, int arena, uint64_t offset);

/* Copies the records that are new. */
void rec_read_records(struct rec_recording *recording, int arena);

/* Brings the copies up to date. Returns whether a count has changed. */
bool rec_refresh(struct rec_recording *recording);

/* Also gives the log's memory back, so the process must be gone. */
void rec_close_recording(struct rec_recording *recording, int arena);

#endif
