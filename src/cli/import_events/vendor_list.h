/* A vendor's list of events, from a folder or from perf. */
#ifndef EZ_IMPORT_VENDOR_LIST_H
#define EZ_IMPORT_VENDOR_LIST_H

#include "common/json.h"
#include "lib/tool.h"

/*
 * A list is a JSON array in the vendors' own form, in which "Unit" names the PMU of an event that
 * is not for every core. It lasts for good, and is empty for a CPU that the source does not know.
 * After printing an error, these return null.
 */
json_t *ez_list_from_folder(const char *folder, const struct ez_cpu_id *id);
json_t *ez_list_from_perf(const struct ez_cpu_id *id);

#endif
