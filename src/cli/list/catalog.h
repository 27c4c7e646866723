/* The events that have a name to list, with words to describe them. Nothing here tries them. */
#ifndef EZ_CATALOG_H
#define EZ_CATALOG_H

#include "cli/cli.h"
#include "lib/tool.h"

/* In the order of the list. */
enum ez_category {
	EZ_CATEGORY_CYCLES,
	EZ_CATEGORY_INSTRUCTIONS,
	EZ_CATEGORY_FLOATING_POINT,
	EZ_CATEGORY_MEMORY,
	EZ_CATEGORY_BRANCHES,
	EZ_CATEGORY_PIPELINE,
	EZ_CATEGORY_OTHER,
	EZ_CATEGORY_UNCORE,
	EZ_CATEGORY_OS,
	EZ_CATEGORY_PLUGINS,
	EZ_CATEGORY_TRACEPOINTS,
	EZ_CATEGORIES
};

extern const char *const ez_category_names[EZ_CATEGORIES];
extern const char *const ez_kind_names[EZ_KINDS]; /* as docs/command.md has them */

struct ez_entry {
	char *name;
	char *description;
	enum ez_name_kind kind;
	enum ez_category category;
	/* A unit mask follows its event, and this is the length of that one's name. Otherwise 0. */
	size_t stem;
	bool needs_mask; /* a heading for its unit masks, and no event by itself */
};

struct ez_catalog {
	size_t count;
	struct ez_entry *entries;
	json_t *index;		  /* from a name in lower case to its position */
	struct ez_names problems; /* why a source, or a part of an event file, is missing */
};

/*
 * machine and kinds: as in struct ez_walk. hopeless: add uncore events, and the problems of
 * plug-ins that have nothing to count here.
 */
struct ez_catalog ez_catalog_gather(const struct ez_machine *machine, unsigned kinds,
				    bool hopeless);
void ez_catalog_add_problem(struct ez_catalog *catalog, const char *sentence);
void ez_catalog_free(struct ez_catalog *catalog);

/* In any case; null if there is none. */
const struct ez_entry *ez_catalog_find(const struct ez_catalog *catalog, const char *name);

/* The meaning of one of the library's fixed names, or null. */
const char *ez_describe(const char *name);

/* Of a cache event. Released with free. */
char *ez_describe_cache(const char *name);

/* Judged by the words in a CPU event's name. */
enum ez_category ez_categorize(const char *name);

#endif
