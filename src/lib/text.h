/* Text in ASCII, whatever the program's locale is. */
#ifndef EZ_TEXT_H
#define EZ_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline char ez_lower_character(char character)
{
	return (char)(character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character);
}

bool ez_is_blank(char character);

/* Returns where text starts without its surrounding blanks, and shortens *length to match. */
const char *ez_trim(const char *text, size_t *length);

/* Cuts them off in place. */
char *ez_trimmed(char *text);

/* Copies length bytes in lower case, and terminates them. */
void ez_lower(char *lowered, const char *text, size_t length);

/* Null if memory ran out. Released with free. */
char *ez_copy_text(const char *text);

/* What follows start, if the text begins with that in any case; otherwise null. */
const char *ez_after(const char *text, const char *start);

bool ez_starts_with(const char *text, const char *start);
bool ez_same_name(const char *first, const char *second); /* in any case */
uint64_t ez_hash(const char *text);			  /* the same for any case; never 0 */

/* Whether the word is in the list, which has one blank between words. */
bool ez_is_among(const char *word, const char *list);

/* Takes an unsigned number off the front of *text. Base 0 is decimal, or hexadecimal after 0x. */
bool ez_take_number(const char **text, int base, uint64_t *number);

/* The same for the first item of a list such as 0-3,8. */
bool ez_take_range(const char **text, uint64_t *first, uint64_t *last);

#endif
