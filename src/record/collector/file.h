/* What all files of a recording have in common. docs/formats.md describes them. */
#ifndef REC_FILE_H
#define REC_FILE_H

#include "common/json.h"
#include "record/records.h"

/* Values as a recording has them. These give null for null, for "", and for a negative number. */
json_t *rec_text_json(const char *text);
json_t *rec_optional_json(const char *text);
json_t *rec_number_json(int64_t number);
json_t *rec_count_json(unsigned __int128 count);

/* From a status as wait gives it to one as a shell does. */
json_t *rec_status_json(int status);

json_t *rec_event_json(const char *name, const struct rec_event *event);
json_t *rec_region_json(const char *name, int32_t parent, const char *kind);
json_t *rec_drop_json(const char *name, json_int_t cause, bool conflict);

/* "threads" and the members after it. */
json_t *rec_empty_tables(void);

/* Adds the entry, which it takes, to one of the object's lists or to a new one. Gives its index. */
json_int_t rec_append(json_t *object, const char *list, json_t *entry);

/* The members that come before the threads, as for a process that has only just started. */
json_t *rec_head_json(const struct rec_identity *identity, const struct rec_settings *settings,
		      json_t *members, bool uses_mpi);

/* To be freed. */
char *rec_file_path(const char *folder, const char *name, uint64_t id);

/* Replaces the file at the path in one step. Returns 0 or an errno. */
int rec_write_file(const char *path, const json_t *head, const json_t *tables);

#endif
