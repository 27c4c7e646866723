/*
 * The two places to get a CPU's event list from. A list is a JSON array in the vendors' own form,
 * in which "Unit" names the PMU of an event that is not for every core.
 */
#ifndef EZ_LISTS_H
#define EZ_LISTS_H

#include <jansson.h>

#include "lib/tool.h"

/*
 * These return a list that belongs to cache, a JSON object that starts empty. It is empty for a CPU
 * that the source does not know. After printing an error, they return null.
 */
json_t *ez_list_from_folder(const char *folder, const struct ez_cpu_id *id, json_t *cache);
json_t *ez_list_from_perf(const struct ez_cpu_id *id, json_t *cache);

static inline bool ez_is_x86(const struct ez_cpu_id *id)
{
	return id->vendor == EZ_VENDOR_INTEL || id->vendor == EZ_VENDOR_AMD;
}

/* One model has two lists: Skylake-SP's, and from this stepping on Cascade Lake's. */
#define EZ_CASCADE_LAKE 5

static inline bool ez_steppings_differ(const struct ez_cpu_id *id)
{
	return id->vendor == EZ_VENDOR_INTEL && id->family == 6 && id->model == 0x55;
}

/* As in /proc/cpuinfo, and at the start of a line of mapfile.csv. */
static inline const char *ez_x86_vendor(enum ez_vendor vendor)
{
	return vendor == EZ_VENDOR_INTEL ? "GenuineIntel" : "AuthenticAMD";
}

#endif
