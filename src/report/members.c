#include "report/members.h"

#include <ctype.h>

#include "common/lists.h"

void *ez_own(struct ez_reader *reader, void *block)
{
	*EZ_APPEND(reader->blocks, reader->block_count) = block;
	return block;
}

void ez_reader_free(struct ez_reader *reader)
{
	for (size_t i = 0; i < reader->block_count; i++)
		free(reader->blocks[i]);
	free(reader->blocks);
}

char *ez_problem_of(const struct ez_reader *reader)
{
	return reader->bad ? ez_format("\"%s\" is missing or not valid", reader->bad) : NULL;
}

bool ez_is_absent(const json_t *value)
{
	return !value || json_is_null(value);
}

bool ez_require(struct ez_reader *reader, bool holds, const char *name)
{
	if (!holds && !reader->bad)
		reader->bad = name;
	return holds;
}

/* A recording has some bytes as %XX. */
const char *ez_read_text(struct ez_reader *reader, const json_t *value, const char *name)
{
	char *decoded = EZ_OWNED(reader, json_string_length(value), char), *end = decoded;
	ez_require(reader, json_is_string(value), name);
	for (const unsigned char *rest = (const unsigned char *)json_string_value(value);
	     rest && *rest; rest++) {
		if (*rest == '%' && isxdigit(rest[1]) && isxdigit(rest[2])) {
			const char digits[] = {(char)rest[1], (char)rest[2], '\0'};
			*end++ = (char)strtol(digits, NULL, 16);
			rest += 2;
		} else {
			*end++ = (char)*rest;
		}
	}
	return decoded;
}

ez_wide ez_read_wide(struct ez_reader *reader, const json_t *value, const char *name)
{
	if (json_is_integer(value) && json_integer_value(value) >= 0)
		return (uint64_t)json_integer_value(value);
	ez_wide result = 0;
	bool valid = json_string_length(value) > 0;
	for (const char *digit = json_string_value(value); valid && *digit; digit++)
		valid = isdigit((unsigned char)*digit) &&
			!__builtin_mul_overflow(result, 10U, &result) &&
			!__builtin_add_overflow(result, (unsigned)(*digit - '0'), &result);
	return ez_require(reader, valid, name) ? result : 0;
}

uint64_t ez_read_below(struct ez_reader *reader, ez_wide limit, const json_t *value,
		       const char *name)
{
	const ez_wide number = ez_read_wide(reader, value, name);
	return ez_require(reader, number < limit, name) ? (uint64_t)number : 0;
}

uint64_t ez_read_count(struct ez_reader *reader, const json_t *value, const char *name)
{
	return ez_read_below(reader, (ez_wide)UINT64_MAX + 1, value, name);
}

bool ez_read_flag(struct ez_reader *reader, const json_t *value, const char *name)
{
	ez_require(reader, json_is_boolean(value), name);
	return json_is_true(value);
}

const char *ez_read_optional_text(struct ez_reader *reader, const json_t *value, const char *name)
{
	return ez_is_absent(value) ? NULL : ez_read_text(reader, value, name);
}

int64_t ez_read_optional_number(struct ez_reader *reader, const json_t *value, const char *name)
{
	return ez_is_absent(value) ? EZ_UNKNOWN
				   : (int64_t)ez_read_below(reader, INT64_MAX / 2, value, name);
}

bool ez_read_optional_flag(struct ez_reader *reader, const json_t *value, const char *name)
{
	return !ez_is_absent(value) && ez_read_flag(reader, value, name);
}

const json_t *ez_read_list(struct ez_reader *reader, const json_t *value, const char *name)
{
	ez_require(reader, ez_is_absent(value) || json_is_array(value), name);
	return value;
}

struct ez_names ez_read_texts(struct ez_reader *reader, const json_t *value, const char *name)
{
	const size_t count = json_array_size(ez_read_list(reader, value, name));
	const struct ez_names texts = {count, count ? EZ_OWNED(reader, count, char *) : NULL};
	for (size_t i = 0; i < count; i++)
		texts.names[i] = (char *)ez_read_text(reader, json_array_get(value, i), name);
	return texts;
}
