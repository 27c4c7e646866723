/*
 * A report is a list of regions, each with a result for each event and ratio. Files are added up
 * into a result's rows, run by run. Each run leaves a sample, and the samples give the medians.
 */
#ifndef EZ_REPORT_H
#define EZ_REPORT_H

#include "report/results.h"

/* Functions have other events than regions, and so are ranked apart. */
struct ez_ranking {
	size_t count, hidden_count;
	struct ez_region **shown;      /* a part of the report's */
	const struct ez_measure *cost; /* an event; null if none was counted */
	const struct ez_measure *key;  /* what the order follows: cost, or a ratio */
};

/* Starts as {0}. ez_find_jobs fills in its jobs, and one of the two calls below does the rest. */
struct ez_report {
	struct ez_jobs jobs; /* all that were found; jobs.skipped has the unreadable files */
	struct ez_regions regions;
	struct ez_measures measures;
	bool flat; /* the caller's choice: adds up each name over all its paths */
	size_t native_processes, simulated_processes; /* in the latest pass of each kind */

	size_t tried_count, run_count;
	struct ez_run *tried;	     /* the oldest first */
	struct ez_run **runs;	     /* those of them that recorded something */
	const struct ez_run *latest; /* of those; null if there is none */
	const struct ez_run *single; /* if it is a report of one job, which keeps its rows */
	const json_t *roofs;	     /* of the latest run that has some; or null */
	size_t runs_with_regions;    /* all but the passes for the whole run alone */
	size_t repetitions; /* the runs, with the passes of one run of ezpm measure counted once */
	bool ends_empty;    /* the last run that was tried recorded nothing */
	bool has_steps;	    /* the latest run of ezpm measure made several jobs with ranks */
	bool runs_differ, has_whole_run, has_misuses;
	bool one_thread;       /* in each run */
	unsigned flags;	       /* of any result */
	struct ez_names notes; /* whole sentences, for people */

	size_t count;
	struct ez_region **shown; /* each after its parent; in source order until ranked */
	struct ez_ranking ranked_regions, ranked_functions;
};

/* A simulated pass takes in the native passes of its run. */
void ez_report_job(struct ez_report *report, const struct ez_job *job, enum ez_view view);

enum ez_runs {
	EZ_ITS_PROGRAM, /* all runs of the chosen job's program */
	EZ_ITS_SERIES	/* those that one call of ezpm measure made */
};

void ez_report_runs(struct ez_report *report, const struct ez_job *chosen, enum ez_runs which);

/* Steps of both, for the passes of one run of ezpm measure. The first follows ez_add_up. */
void ez_keep_pass(struct ez_report *report, const struct ez_run *run);

/* Then gives the pass the ratios that it completes; and a lone simulated one the native counts. */
void ez_derive_rows(struct ez_report *report, const struct ez_run *run);
void ez_forget_passes(struct ez_report *report);

/* The last step of both: adds the runs' notes, each once, and what concerns no single run. */
void ez_note_report(struct ez_report *report);

/* A comparison does without them. */
void ez_work_out_shares(struct ez_report *report);

/*
 * Sorts each region's children, and shows only the top costliest regions, their parents and the
 * whole run; and after them the top functions. key is the user's choice, or null.
 */
void ez_rank(struct ez_report *report, const struct ez_measure *key, size_t top_regions,
	     size_t top_functions);

void ez_report_free(struct ez_report *report);

#endif
