/* The events that have a name to list, with words to describe them. Nothing here tries them. */
#ifndef EZ_CATALOG_H
#define EZ_CATALOG_H

#include "cli/cli.h"
#include "lib/tool.h"

/* In the order in which a lookup tries them. */
enum ez_name_kind {
	EZ_KIND_PORTABLE,
	EZ_KIND_ACCOUNT,
	EZ_KIND_PERF,
	EZ_KIND_FILE,
	EZ_KIND_NATIVE, /* libpfm4's */
	EZ_KIND_SYSFS,
	EZ_KIND_PLUGIN,
	EZ_KIND_TRACEPOINT,
	EZ_KINDS
};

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
	const char *name;
	char *description;
	enum ez_name_kind kind;
	enum ez_category category;
	const struct ez_entry *heading; /* a unit mask's event; otherwise the entry itself */
	bool needs_mask;		/* it is only a heading, and no event by itself */

	/* For the catalog's user to fill in. */
	bool resolved;
	struct ez_event *event;
	json_t *error;
};

/* A process has one, which lasts to its end. */
extern struct ez_catalog {
	size_t count;
	struct ez_entry **entries;
	struct ez_names problems; /* why a source, or a part of an event file, is missing */
} ez_catalog;

/*
 * made_up: null for this machine. kinds: 1 << kind, for each. with_uncountable adds libpfm4's
 * uncore events, and the problems of plug-ins that have nothing to count.
 */
void ez_gather_catalog(const struct ez_machine *made_up, unsigned kinds, bool with_uncountable);
void ez_add_catalog_problem(const char *sentence);

/* In any case. Null if there is none. */
struct ez_entry *ez_find_entry(const char *name);

/* The meaning of one of the library's fixed names, or null. */
const char *ez_describe(const char *name);

/* Of a cache event. Released with free. */
char *ez_describe_cache(const char *name);

/* Judged by the words in a CPU event's name. */
enum ez_category ez_categorize(const char *name);

#endif
