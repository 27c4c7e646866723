/* Reads the members of a recording's JSON as C values, and checks them. */
#ifndef EZ_REPORT_MEMBERS_H
#define EZ_REPORT_MEMBERS_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

__extension__ typedef unsigned __int128 ez_wide;

#define EZ_UNKNOWN (-1) /* for each int64_t that the file has as null */

/*
 * Starts as {0}. After a bad value, reading goes on with a harmless one, and the first bad member
 * is reported. What was read lasts until the reader is freed.
 */
struct ez_reader {
	const char *bad;
	size_t block_count;
	void **blocks;
};

void *ez_own(struct ez_reader *reader, void *block); /* returns the block */
void ez_reader_free(struct ez_reader *reader);

/* Null if all was valid; otherwise to be freed. */
char *ez_problem_of(const struct ez_reader *reader);

/* A string without its %XX, or "" for any other value. To be freed. */
char *ez_decode(const json_t *value);

/* The last two arguments of the functions below, for an object's member. */
#define EZ_MEMBER(object, name) json_object_get(object, name), name

bool ez_is_absent(const json_t *value);
bool ez_require(struct ez_reader *reader, bool holds, const char *name);

const char *ez_read_text(struct ez_reader *reader, const json_t *value, const char *name);
ez_wide ez_read_wide(struct ez_reader *reader, const json_t *value, const char *name);
uint64_t ez_read_number(struct ez_reader *reader, uint64_t most, const json_t *value,
			const char *name);
bool ez_read_flag(struct ez_reader *reader, const json_t *value, const char *name);

/* These give null, EZ_UNKNOWN or an empty list for a value that is absent. */
const char *ez_read_optional_text(struct ez_reader *reader, const json_t *value, const char *name);
int64_t ez_read_optional_number(struct ez_reader *reader, const json_t *value, const char *name);
const json_t *ez_read_list(struct ez_reader *reader, const json_t *value, const char *name);

#endif
