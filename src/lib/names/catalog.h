/* The names that there are, for tools that list them. */
#ifndef EZ_CATALOG_NAMES_H
#define EZ_CATALOG_NAMES_H

#include "lib/event.h"
#include "lib/names/portable.h"

/* The fixed names, for tools that list them. A null name ends each table. */

struct ez_account_name {
	const char *name;
	const char *short_name; /* or null */
};
extern const struct ez_account_name ez_account_names[EZ_ACCOUNTS + 1]; /* by enum ez_account */

struct ez_generic_name {
	const char *name;
	const char *short_name; /* or null */
	uint32_t type;
	uint64_t config;
	const char *arm_alias; /* the same event in an Arm PMU's sysfs folder, or null */
};
extern const struct ez_generic_name ez_generic_names[];

/* perf's cache events are CACHE-OPERATION, such as LLC-load-misses. Null ends each list. */
extern const char *const ez_cache_names[], *const ez_cache_operations[];

#endif
