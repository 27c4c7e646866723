/* One process's file, checked and in C types. docs/record-format.md explains the members. */
#ifndef EZ_REPORT_RECORDING_H
#define EZ_REPORT_RECORDING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/places.h"
#include "report/lists.h"

__extension__ typedef unsigned __int128 ez_wide;

#define EZ_UNKNOWN (-1) /* for each int64_t that the file has as null */

struct ez_process {
	const char *path, *id, *job, *launch, *host, *program;
	int64_t rank, ranks, pid;
	double started, written;
	bool job_certain, finished;
	uint64_t caller_depth, unrecorded;
	size_t run; /* how many launches of its rank came before, in its job */
	struct ez_pool memory;
};

struct ez_frame {
	const struct ez_module *module;
	uint64_t address, offset;
	const char *function;
};

struct ez_site {
	size_t frame_count;
	struct ez_frame *frames;
};

struct ez_event_info {
	const char *name, *unit, *meaning;
	bool node_wide;
};

enum ez_outcome {
	EZ_EXACT,
	EZ_ESTIMATED,
	EZ_FAILED,
	EZ_OUTCOMES
};

struct ez_count {
	ez_wide total;
	uint64_t minimum, maximum;
	size_t event;
	enum ez_outcome outcome;
};

struct ez_tally {
	size_t site, count_count;
	uint64_t intervals;
	const char *cause; /* of the first failure in it; null if there is none */
	struct ez_count *counts;
};

struct ez_recorded_thread {
	uint64_t number, shared_by;
	size_t tally_count;
	struct ez_tally *tallies;
};

struct ez_drop {
	const char *name, *cause;
};

struct ez_recording {
	size_t module_count, site_count, event_count, cause_count, thread_count, drop_count;
	struct ez_module *modules;
	struct ez_site *sites;
	struct ez_event_info *events;
	const char **causes;
	struct ez_recorded_thread *threads; /* by number */
	struct ez_drop *drops;
	ez_wide intervals; /* of all tallies */
	struct ez_pool memory;
};

/* Both return null, or what is wrong with the file, to be freed; then they hold no memory. */
char *ez_read_process(const char *path, struct ez_process *process);
char *ez_read_recording(const char *path, struct ez_recording *recording);

#endif
