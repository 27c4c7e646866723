/* From the entries of a vendor's list to encodings. */
#ifndef EZ_IMPORT_ENCODE_H
#define EZ_IMPORT_ENCODE_H

#include "common/json.h"
#include "lib/tool.h"

/*
 * Returns a new object. Its "performance" is for the large or the only cores, and "efficiency" for
 * a hybrid's small ones. Both map each name, in lower case, to "config", "config1", "description"
 * and "counters", which is 0 if any will do. "skipped" maps each reason to an object, whose keys
 * are what was left out.
 */
json_t *ez_encode_list(const json_t *list, const struct ez_cpu_id *id);

#endif
