/* perf's fixed names. A null name ends each table. */
#ifndef EZ_NAMES_TABLES_H
#define EZ_NAMES_TABLES_H

#include "lib/event.h"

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

#endif
