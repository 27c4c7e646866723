/* Numbers and units as people read them. Returned strings are released with free. */
#ifndef EZ_REPORT_WORDS_H
#define EZ_REPORT_WORDS_H

#include "report/measures.h"

/* Returned by value, so that a call can stand among printf's arguments. */
struct ez_word {
	char text[80];
};

struct ez_word ez_word_of(const char *format, ...) EZ_PRINTF(1);
struct ez_word ez_digits(ez_wide number);
struct ez_word ez_date(double seconds);
struct ez_word ez_counted(uint64_t count, const char *noun); /* "1 rank", "2 processes" */

/* As in " and 2 others"; or "" if all were named. */
struct ez_word ez_and_more(uint64_t count, uint64_t named, const char *noun);

/* Rounded, as in "1.23 ms" or "45.6 M"; "-" for NaN. */
struct ez_word ez_amount(double amount, const struct ez_measure *measure);

/* The same, but a plain count has all its digits, as in "11,000,000". */
struct ez_word ez_full_amount(double amount, const struct ez_measure *measure);

/* As in "45%", "4.5%" or "<0.1%"; "-" for NaN. */
struct ez_word ez_percent(double share);

char *ez_measure_title(const struct ez_measure *measure);

/* If the text is longer than longest, "..." replaces all but head and tail bytes. To be freed. */
char *ez_shorten(const char *text, size_t longest, size_t head, size_t tail);

/* In UTF-8, and safe for a terminal. To be freed. */
char *ez_plain_text(const char *text);

#endif
