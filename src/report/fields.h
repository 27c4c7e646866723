/* Writes rows as CSV or JSON, one by one: a job's rows as one document would take gigabytes. */
#ifndef EZ_REPORT_FIELDS_H
#define EZ_REPORT_FIELDS_H

#include "report/members.h"

struct ez_rows;

/*
 * names: the fields of each row, ended by null. head: null for CSV; or the JSON document, which is
 * released and printed with the rows as its last member, "rows".
 */
struct ez_rows *ez_start_rows(const char *const *names, json_t *head);

/* Each of these writes the next field. Null, NaN and !exists leave it empty. */
void ez_put_text(struct ez_rows *rows, const char *text);
void ez_put_whole(struct ez_rows *rows, bool exists, ez_wide whole);
void ez_put_real(struct ez_rows *rows, double real);
void ez_put_flags(struct ez_rows *rows, unsigned flags);

/* A list in JSON, and separated by blanks in CSV. */
void ez_put_reals(struct ez_rows *rows, const double *reals, size_t count);

void ez_finish_rows(struct ez_rows *rows);

#endif
