#include "lib/text.h"

#include <string.h>

#include "lib/sys.h"

bool ez_is_blank(char character)
{
	return character == ' ' || (character >= '\t' && character <= '\r');
}

const char *ez_trim(const char *text, size_t *length)
{
	while (*length > 0 && ez_is_blank(text[*length - 1]))
		--*length;
	for (; *length > 0 && ez_is_blank(*text); text++)
		--*length;
	return text;
}

char *ez_trimmed(char *text)
{
	size_t length = strlen(text);

	text += ez_trim(text, &length) - text;
	text[length] = '\0';
	return text;
}

void ez_lower(char *lowered, const char *text, size_t length)
{
	for (size_t i = 0; i < length; i++)
		lowered[i] = ez_lower_character(text[i]);
	lowered[length] = '\0';
}

char *ez_copy_text(const char *text)
{
	size_t size = strlen(text) + 1;
	char *copy = ez_sys_allocate(size);

	return copy ? memcpy(copy, text, size) : NULL;
}

const char *ez_after(const char *text, const char *start)
{
	for (; *start; text++, start++)
		if (ez_lower_character(*text) != ez_lower_character(*start))
			return NULL;
	return text;
}

bool ez_starts_with(const char *text, const char *start)
{
	return strncmp(text, start, strlen(start)) == 0;
}

bool ez_same_name(const char *first, const char *second)
{
	for (; ez_lower_character(*first) == ez_lower_character(*second); first++, second++)
		if (!*first)
			return true;
	return false;
}

uint64_t ez_hash(const char *text)
{
	uint64_t hash = 0xcbf29ce484222325; /* FNV-1a */

	for (; *text; text++)
		hash = (hash ^ (unsigned char)ez_lower_character(*text)) * 0x100000001b3;
	return (hash ^ hash >> 32) | UINT64_C(1) << 63;
}

bool ez_is_among(const char *word, const char *list)
{
	for (size_t length; *list; list += length + (list[length] == ' ')) {
		length = strcspn(list, " ");
		if (length == strlen(word) && memcmp(list, word, length) == 0)
			return true;
	}
	return false;
}

bool ez_take_number(const char **text, int base, uint64_t *number)
{
	static const char digits[] = "0123456789abcdef";
	const char *next = *text;
	const char *digit;

	if (base != 10 && next[0] == '0' && ez_lower_character(next[1]) == 'x') {
		next += 2;
		base = 16;
	}
	const char *first = next;
	size_t radix = base ? (size_t)base : 10;

	for (*number = 0; (digit = memchr(digits, ez_lower_character(*next), radix)); next++)
		if (__builtin_mul_overflow(*number, radix, number) ||
		    __builtin_add_overflow(*number, (uint64_t)(digit - digits), number))
			return false;
	if (next == first)
		return false;
	*text = next;
	return true;
}

bool ez_take_range(const char **text, uint64_t *first, uint64_t *last)
{
	if (!ez_take_number(text, 10, first))
		return false;
	*last = *first;
	if (**text == '-') {
		++*text;
		ez_take_number(text, 10, last);
	}
	*text += **text == ',';
	return true;
}
