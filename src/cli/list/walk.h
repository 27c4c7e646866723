/* Every name that there is to list. */
#ifndef EZ_WALK_H
#define EZ_WALK_H

#include "lib/tool.h"

/* In the order of a walk. */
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

/* Its texts last for one visit. */
struct ez_listed {
	enum ez_name_kind kind;
	const char *name;
	const char *description; /* or null; for an alias in sysfs, its terms */
	const char *alias_of;	 /* null for a main spelling */
	const char *short_name;	 /* another spelling that is not worth a line of its own, or null */
	const char *pmu;	 /* libpfm4's prefix, or the folder in sysfs; or null */
	bool software, uncore;
	const char *mask; /* the end of the name, for a unit mask of the event before; or null */
	bool needs_mask;  /* a heading for its unit masks, and no event by itself */
};

struct ez_walk {
	const struct ez_machine *machine; /* null for this one */
	unsigned kinds;			  /* 1 << kind, for each */
	bool uncore;			  /* add libpfm4's uncore events */
	void (*visit)(const struct ez_listed *listed, void *context);
	/* Told of a source that is missing as a whole, and of flaws in event files. */
	void (*problem)(enum ez_name_kind kind, const struct ez_failure *failure, void *context);
	void *context;
};

/* A name may come twice; the first is the one that a lookup finds. */
void ez_catalog_walk(const struct ez_walk *walk);

#endif
