/* Reads the members of a recording's JSON as C values, and checks them. */
#ifndef EZ_REPORT_MEMBERS_H
#define EZ_REPORT_MEMBERS_H

#include <jansson.h>
#include <stdint.h>

#include "common/strings.h"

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
	struct ez_recording *recording; /* has the tables that indexes refer to */
};

/*
 * A record is described by a macro that lists its members as MEMBER(type, KIND, name). The first of
 * these makes them fields of a struct. The second fills *record from entry, with ez_read_KIND.
 */
#define EZ_DECLARE_MEMBER(type, kind, name) type name;
#define EZ_READ_MEMBER(type, kind, name)                                                           \
	record->name = ez_read_##kind(reader, EZ_MEMBER(entry, #name));

/* The last two arguments of the functions below, for an object's member. */
#define EZ_MEMBER(object, name) json_object_get(object, name), name

const char *ez_read_text(struct ez_reader *reader, const json_t *value, const char *name);
ez_wide ez_read_wide(struct ez_reader *reader, const json_t *value, const char *name);
uint64_t ez_read_count(struct ez_reader *reader, const json_t *value, const char *name);
uint64_t ez_read_below(struct ez_reader *reader, ez_wide limit, const json_t *value,
		       const char *name);
bool ez_read_flag(struct ez_reader *reader, const json_t *value, const char *name);

/* These give null, EZ_UNKNOWN, false or an empty list for a value that is absent. */
const char *ez_read_optional_text(struct ez_reader *reader, const json_t *value, const char *name);
int64_t ez_read_optional_number(struct ez_reader *reader, const json_t *value, const char *name);
bool ez_read_optional_flag(struct ez_reader *reader, const json_t *value, const char *name);
const json_t *ez_read_list(struct ez_reader *reader, const json_t *value, const char *name);
struct ez_names ez_read_texts(struct ez_reader *reader, const json_t *value, const char *name);

bool ez_is_absent(const json_t *value);
bool ez_require(struct ez_reader *reader, bool holds, const char *name);

/* Zeroed, with a spare element, so that the index 0 is harmless even if there is no other. */
#define EZ_OWNED(reader, count, type) ((type *)ez_own(reader, EZ_ZEROED(count, type)))
void *ez_own(struct ez_reader *reader, void *block); /* returns the block */
void ez_reader_free(struct ez_reader *reader);

/* Null if all was valid; otherwise to be freed. */
char *ez_problem_of(const struct ez_reader *reader);

#endif
