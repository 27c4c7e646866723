/*
 * The runs of one command, each with all of its passes. Several series may take turns. All of
 * this belongs between ez_start_runs and ez_end_runs.
 */
#ifndef EZ_MEASURE_SERIES_H
#define EZ_MEASURE_SERIES_H

#include "cli/measure/options.h"
#include "cli/measure/plan.h"
#include "cli/measure/process.h"

struct ez_series {
	/* The caller sets these, and zeroes the rest. */
	const struct ez_measurement *wanted;
	char *const *program;
	const char *folder;
	const char *prepare; /* a shell command, or null */
	enum ez_program_output output;
	bool temporary; /* the folder will be deleted, so no message names it */
	bool alone; /* no other series runs, so this one says how often it will, and how far it is
		     */

	uint64_t runs_done;
	struct ez_names files; /* of the passes that have succeeded */

	struct ez_plan plan;
	size_t announced_passes, passes_done; /* the latter in this run */
	uint64_t id;
	char *roofs;	   /* as JSON, once they are measured */
	char *pass_folder; /* files wait here, out of every report, until their pass has succeeded
			    */
};

/* These return an exit status, after saying what went wrong. An interruption is a failure. */

/* Checks the events and plans the passes. It runs nothing. */
int ez_plan_series(struct ez_series *series);

/* The first run starts with those of --warmup. labels: KEY=VALUE for its recordings, or null. */
int ez_take_run(struct ez_series *series, const struct ez_names *labels);

#endif
