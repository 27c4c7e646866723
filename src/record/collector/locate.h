/* Looking sites up during the run, since the program may be rebuilt before any report. */
#ifndef REC_LOCATE_H
#define REC_LOCATE_H

#include "common/json.h"
#include "common/places.h"
#include "record/records.h"

/* One process's. Each function here passes over a record that it has seen before. */
struct rec_sites {
	json_t *frames, *places; /* the file's "sites" and "places" */
	unsigned caller_depth;
	size_t binary_count;
	struct ez_binary **binaries; /* by module; they stay open for all the launch's processes */
};

void rec_open_module(struct rec_sites *sites, const struct rec_module *module);
void rec_locate_site(struct rec_sites *sites, const struct rec_site *site);

#endif
