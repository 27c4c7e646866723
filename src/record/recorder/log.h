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
 * Starts a record as a copy of model, with zeros for its tail. The log stays locked until the
 * record is published. Null if memory has run out.
 */
void *rec_log_start_record(enum rec_type type, const void *model, size_t tail_size);
void rec_log_publish(const struct rec_entry *entry);

/*
 * For the records that all threads share: finds or adds one like model, with this tail and a null
 * byte after it. Events and drops are told apart by their names alone, in any case. Null if memory
 * has run out, or if it would be one region too many.
 */
const union rec_record *rec_log_share(enum rec_type type, const void *model, const void *tail,
				      size_t tail_size);
bool rec_regions_are_full(void);

static inline int32_t rec_index_of(const union rec_record *record)
{
	return record ? record->entry.index : REC_NONE;
}

/* REC_NONE if memory has run out. */
int32_t rec_text_index(enum rec_type type, const char *text);

/* Keeps a module's record under a key from rec_mix. A recall gives null for any other key. */
void rec_log_remember(uint64_t key, const union rec_record *module);
const union rec_record *rec_log_recall(uint64_t key);

#endif
