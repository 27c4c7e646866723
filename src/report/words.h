/* Names and numbers as people read them. Returned strings are released with free. */
#ifndef EZ_REPORT_WORDS_H
#define EZ_REPORT_WORDS_H

#include "report/report.h"

/* Returned by value, so that a call can stand among printf's arguments. */
struct ez_word {
	char text[80];
};

struct ez_word ez_word_of(const char *format, ...) EZ_PRINTF(1);
struct ez_word ez_digits(ez_wide number);
struct ez_word ez_date(double seconds);
struct ez_word ez_counted(uint64_t count, const char *noun);  /* "1 rank", "2 processes" */
struct ez_word ez_and_more(uint64_t count, const char *noun); /* " and 2 others", or "" for 0 */

/* Rounded, as in "1.23 ms" or "45.6 M"; "-" for NaN. */
struct ez_word ez_amount(double amount, const struct ez_measure *measure);

/* The same, but a plain count has all its digits, as in "11,000,000". */
struct ez_word ez_full_amount(double amount, const struct ez_measure *measure);

/* As in "45%", "4.5%" or "<0.1%"; "-" for NaN. */
struct ez_word ez_percent(double share);

/* As in "r3.t1", with only the parts that this job needs. */
struct ez_word ez_group_name(const struct ez_run *run, const struct ez_group *group);

/* Its title, cut down for a table if it has a long function name. */
char *ez_short_name(const struct ez_region *region);

/* The command, or else the program. Markdown gets pasted in public, so there it has no arguments.
 */
const char *ez_command_text(const struct ez_process *process);

char *ez_measure_title(const struct ez_measure *measure);
char *ez_report_title(const struct ez_report *report);

/* In UTF-8, and safe for a terminal. To be freed. */
char *ez_plain_text(const char *text);

#endif
