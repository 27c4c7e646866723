/* The records that all threads share. Each is made at its first use. */
#ifndef REC_CATALOG_H
#define REC_CATALOG_H

#include "lib/tool.h"
#include "record/records.h"

/* These take the log's lock. They return an index, or REC_NONE if memory has run out. */
int32_t rec_event_index(const struct ez_event *event);
int32_t rec_cause_index(const char *text);
int32_t rec_module_index(const char *path, const struct rec_binary *binary);
int32_t rec_site_index(const struct rec_frame *frames, unsigned count);

/* Null if memory has run out, or if there are REC_MAX_REGIONS already. */
const struct rec_region *rec_region_record(enum rec_kind kind, int32_t parent, const char *name,
					   size_t length);
bool rec_regions_are_full(void);

/* Only an event's first cause is kept. */
void rec_note_drop(const char *name, const char *cause);

/* For each event of a set that did not fit, if the program goes on without a set. */
void rec_note_refused(const struct ez_event *event);

/* The name in the file: an account has its long one. */
const char *rec_event_name(const struct ez_event *event);

#endif
