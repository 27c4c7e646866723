/* Writes rows as CSV or JSON, one by one: a job's rows as one document would take gigabytes. */
#ifndef EZ_REPORT_FIELDS_H
#define EZ_REPORT_FIELDS_H

#include "report/members.h"

struct ez_writer;

/*
 * names: the fields of each row, ended by null. head: null for CSV; or the JSON document, which is
 * released and printed with the rows as its last member, "rows".
 */
struct ez_writer *ez_start_rows(const char *const *names, json_t *head);

/* Each of these writes the next field. Null, NaN and !exists leave it empty. */
void ez_put_text(struct ez_writer *rows, const char *text);
void ez_put_whole(struct ez_writer *rows, bool exists, ez_wide whole);
void ez_put_real(struct ez_writer *rows, double real);
void ez_put_flags(struct ez_writer *rows, unsigned flags);

/* A list in JSON, and separated by blanks in CSV. */
void ez_put_reals(struct ez_writer *rows, const double *reals, size_t count);

void ez_finish_rows(struct ez_writer *rows);

#endif
