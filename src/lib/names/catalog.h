/* The names that there are, for tools that list them. These functions take the library's lock. */
#ifndef EZ_CATALOG_NAMES_H
#define EZ_CATALOG_NAMES_H

#include "lib/event.h"
#include "lib/failure.h"

/* The names that mean the same on every CPU: libezpm's own, and all of PAPI's presets. */
struct ez_portable_name {
	const char *name;	   /* null ends the table */
	const char *alias_of;	   /* null for the main spelling */
	const char *generic;	   /* the generic event that it stands for, or else */
	enum ez_quantity quantity; /* what to ask the CPU tables for */
	bool must_count;	   /* the test loop of a lookup makes every real CPU count it */
	const char *description;   /* null for an alias */
};
extern const struct ez_portable_name ez_portable_names[];

struct ez_account_name {
	const char *name;
	const char *short_name; /* or null */
};
extern const struct ez_account_name ez_account_names[EZ_ACCOUNTS + 1]; /* by enum ez_account */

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
	bool names_only;		  /* descriptions may be left out */
	const char *prefix; /* if not null, only this PMU of libpfm4's and only this plug-in */
	void (*visit)(const struct ez_listed *listed, void *context);
	/* Null, or told of a source that is missing as a whole, and of flaws in event files. */
	void (*problem)(enum ez_name_kind kind, const struct ez_failure *failure, void *context);
	void *context;
};

/* A name may come twice; the first is the one that a lookup finds. */
void ez_catalog_walk(const struct ez_walk *walk);

struct ez_libpfm_model {
	const char *name, *title;
	bool here; /* libpfm4 takes the machine's events from it */
};

/* The CPU models that libpfm4 has events for, from index 0 on. After them, the name is null. */
struct ez_libpfm_model ez_catalog_model(const struct ez_machine *machine, size_t index);

#endif
