/* The events that have a name to list, with words to describe them. Nothing here tries them. */
#ifndef EZ_CATALOG_H
#define EZ_CATALOG_H

#include "cli/cli.h"
#include "cli/list/walk.h"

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
extern const char *const ez_kind_names[EZ_KINDS]; /* as docs/formats.md has them */

struct ez_entry {
	char *name; /* first, for the table */
	char *description;
	enum ez_name_kind kind;
	enum ez_category category;
	const struct ez_entry *heading; /* a unit mask's event; otherwise the entry itself */
	bool needs_mask;		/* it is only a heading, and no event by itself */

	/* For the catalog's user to fill in. They are released with it. */
	bool resolved;
	struct ez_event *event;
	json_t *error;
};

struct ez_catalog {
	const struct ez_machine *made_up; /* null for this machine */
	/* It has uncore events, and the problems of plug-ins with nothing to count. */
	bool with_uncountable;

	struct ez_name_table table;	/* of struct ez_entry */
	struct ez_names problems;	/* why a source, or a part of an event file, is missing */
	const struct ez_entry *heading; /* while gathering: the event that unit masks may follow */
};

/* Fills a catalog that has at most its first two fields set. kinds: as in struct ez_walk. */
void ez_catalog_gather(struct ez_catalog *catalog, unsigned kinds);
void ez_catalog_add_problem(struct ez_catalog *catalog, const char *sentence);
void ez_catalog_free(struct ez_catalog *catalog);

/* The meaning of one of the library's fixed names, or null. */
const char *ez_describe(const char *name);

/* Of a cache event. Released with free. */
char *ez_describe_cache(const char *name);

/* Judged by the words in a CPU event's name. */
enum ez_category ez_categorize(const char *name);

#endif
