/* This process's log. A forked child starts without one. */
#ifndef REC_LOG_H
#define REC_LOG_H

#include "record/records.h"

/* Once for each program. It keeps the model for the heads of its logs. */
bool rec_log_set_up(const struct rec_head *model);
void rec_log_forget_parent(void);

/* Starts the log if need be. False if the process cannot be recorded. */
bool rec_log_open(void);

/* Null until the log is open. */
struct rec_head *rec_log_head(void);

void rec_log_count_unrecorded(void);

/*
 * Adds a copy of the record that starts at model, with this tail and a null byte after it. A null
 * tail is all zeros. Null if memory has run out.
 */
void *rec_log_add(const struct rec_entry *model, const void *tail, size_t tail_size);

/*
 * For the records that all threads share: finds the one with the model's type and key, or else adds
 * it, unless the tail is null or it would be one region too many.
 */
const void *rec_log_share(const struct rec_entry *model, const void *tail, size_t tail_size);
bool rec_regions_are_full(void);

static inline int32_t rec_index_of(const struct rec_entry *record)
{
	return record ? record->index : REC_NONE;
}

/* REC_NONE if memory has run out. */
int32_t rec_text_index(enum rec_type type, const char *text);

#endif
