/* The steps of an import: a vendor's list, its encodings, and the event file. */
#ifndef EZ_IMPORT_EVENTS_H
#define EZ_IMPORT_EVENTS_H

#include "common/json.h"
#include "common/lists.h"
#include "common/messages.h"
#include "lib/tool.h"

/*
 * A list is a JSON array in the vendors' own form, in which "Unit" names the PMU of an event that
 * is not for every core. It lasts for good, and is empty for a CPU that the source does not know.
 * After printing an error, these return null.
 */
json_t *ez_list_from_folder(const char *folder, const struct ez_cpu_id *id);
json_t *ez_list_from_perf(const struct ez_cpu_id *id);

/*
 * Returns a new object. Its "performance" is for the large or the only cores, and "efficiency" for
 * a hybrid's small ones. Both map each name, in lower case, to "config", "config1", "description"
 * and "counters", which is 0 if any will do. "skipped" maps each reason to an object, whose keys
 * are what was left out.
 */
json_t *ez_encode_list(const json_t *list, const struct ez_cpu_id *id);

/* Models of one family that have the same events. */
struct ez_cpu_group {
	struct ez_cpu_id cpu; /* the first of them */
	size_t model_count;
	unsigned *models;
	json_t *events; /* from ez_encode_list */
};

struct ez_import {
	const char *folder; /* null for perf */
	const char *origin; /* the same in words */
	char *stem;	    /* of the file's usual name */
	size_t group_count;
	struct ez_cpu_group *groups;
	unsigned missing; /* how many models have no list */
};

/* path: "-" for stdout, or null for the user's folder. Returns an exit status. */
int ez_write_event_file(const struct ez_import *import, const char *path);

/* As a section of an event file starts. */
extern const char *const ez_vendor_words[EZ_VENDORS];

/* Makes the folders on the way to a file. A failure shows when the file is opened. */
void ez_make_folders(char *path, mode_t mode);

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
