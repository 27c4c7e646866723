/* The event file, and the account of what is in it. */
#ifndef EZ_IMPORT_WRITE_H
#define EZ_IMPORT_WRITE_H

#include "common/json.h"
#include "lib/tool.h"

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

#endif
