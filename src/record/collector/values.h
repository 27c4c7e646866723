/* Values as a recording has them. Each function writes `before` ahead of its value. */
#ifndef REC_VALUES_H
#define REC_VALUES_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Null gives null. */
void rec_put_string(FILE *out, const char *before, const char *text);

/* An empty text gives null too. */
void rec_put_optional(FILE *out, const char *before, const char *text);

/* A negative number gives null. */
void rec_put_number(FILE *out, const char *before, int64_t number);

void rec_put_count(FILE *out, const char *before, unsigned __int128 count);
void rec_put_flag(FILE *out, const char *before, bool flag);

/* Starts the line of a list's element. */
void rec_put_separator(FILE *out, size_t index);

#endif
