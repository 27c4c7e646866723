/* Writes rows as CSV or JSON, one by one: a job's rows as one document would take gigabytes. */
#ifndef EZ_REPORT_FIELDS_H
#define EZ_REPORT_FIELDS_H

#include "common/json.h"
#include "report/members.h"

struct ez_writer {
	bool json;
	json_t *row;  /* has a member for each field, in their order */
	size_t count; /* of the rows so far */
};

/* These take a macro that lists a row's fields, each as FIELD(name, JSON value). */
#define EZ_FIELD_NAME(name, value) #name,
#define EZ_FIELD_VALUE(name, value) value,
#define EZ_START_ROWS(FIELDS, head)                                                                \
	ez_start_rows((const char *[]){FIELDS(EZ_FIELD_NAME) NULL}, head)
#define EZ_PUT_ROW(rows, FIELDS) ez_put_row(rows, (json_t *[]){FIELDS(EZ_FIELD_VALUE)})

/* Null ends names. head: null for CSV, or the JSON members ahead of "rows". These take all JSON. */
struct ez_writer ez_start_rows(const char *const *names, json_t *head);
void ez_put_row(struct ez_writer *rows, json_t *const *values);
void ez_finish_rows(struct ez_writer *rows);

/* NaN and !exists give null. */
json_t *ez_json_whole(bool exists, ez_wide whole);
json_t *ez_json_real(double real);
json_t *ez_json_flags(unsigned flags);

#endif
