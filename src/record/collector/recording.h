/* What one process's file holds, made from its log. */
#ifndef REC_RECORDING_H
#define REC_RECORDING_H

#include "record/collector/locate.h"

struct rec_recording {
	int arena;
	uint64_t offset;
	const struct rec_head *head; /* live */
	struct rec_identity identity;
	struct rec_sites sites;
	struct ez_names region_names;
	uint32_t thread_count; /* the most that were seen */
	bool ended;

	/* From the latest update. */
	unsigned long checksum;
	json_t *state, *tables; /* the members before "threads", and those from there on */
	bool cut_short, has_open_region, has_reset, has_tallies;
	bool unsaved; /* each change sets it */
};

/* The entry that an index refers to. Null if there is none, as may be in a damaged log. */
static inline json_t *rec_entry(const json_t *tables, const char *table, const json_t *index)
{
	return json_is_integer(index) ? json_array_get(json_object_get(tables, table),
						       (size_t)json_integer_value(index))
				      : NULL;
}

/* For the log that starts at offset. False if there is none. */
bool rec_open_recording(struct rec_recording *recording, int arena, uint64_t offset,
			unsigned caller_depth);

void rec_update_recording(struct rec_recording *recording);

/* The process must be gone. */
void rec_close_recording(struct rec_recording *recording);

#endif
