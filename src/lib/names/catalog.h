/* The tables of names, and where the other names come from. */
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

/* perf's fixed names. A null name ends each of these tables. */
struct ez_generic_name {
	const char *name;
	const char *short_name; /* or null */
	uint32_t type;
	uint64_t config;
	const char *arm_alias; /* the same event in an Arm PMU's sysfs folder, or null */
};
extern const struct ez_generic_name ez_generic_names[];

/* Intel's names for its fixed counters, which libpfm4 lacks on most CPUs. */
struct ez_fixed_name {
	const char *name;
	const char *likwid_name; /* or null */
	const char *generic;	 /* the generic event that counts the same */
	uint64_t config;
};
extern const struct ez_fixed_name ez_intel_fixed_names[];

/* perf's cache events are listed as CACHE-OPERATION, such as LLC-load-misses. */
struct ez_cache_name {
	const char *name;
	const char *spellings[5]; /* all that perf takes, in lower case, up to a null */
};
extern const struct ez_cache_name ez_cache_names[];
extern const char *const ez_cache_operations[];

/* Whether a PMU in sysfs counts as the machine's. A made-up one shares only a few with this one. */
bool ez_may_use_pmu(const struct ez_machine *machine, const char *pmu);

/* Where tracefs lists the tracepoints. Fails if it is not mounted or not readable. */
int ez_tracepoint_root(const char **path, struct ez_failure *failure);

/* One of libpfm4's PMUs. */
struct ez_libpfm_pmu {
	const char *name, *title;
	int number; /* for pfm_get_pmu_info */
	bool is_cpu_model;
	bool here; /* libpfm4 takes the machine's events from it */
};

/* Starts libpfm4. The CPU models come first, from index 0 on. After the last, the name is null. */
int ez_libpfm_pmu(const struct ez_machine *machine, size_t index, struct ez_libpfm_pmu *pmu,
		  struct ez_failure *failure);

/*
 * Reads the event files. In the order of precedence, it visits each name that they define for the
 * machine, and each flawed line with a null name and the flaw as its text.
 */
int ez_visit_event_files(const struct ez_machine *machine,
			 void (*visit)(const char *name, const char *text, void *context),
			 void *context, struct ez_failure *failure);

/* Remedies for an unknown name. */
#define EZ_SEE_LIST "'ezpm list' shows all events"
#define EZ_OR_IMPORT "If perf has this name, 'ezpm import-events --from-perf' adds it"

#endif
