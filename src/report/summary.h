/* Each region's value of each event, in each of some runs. It takes one run, or a folder's. */
#ifndef EZ_REPORT_SUMMARY_H
#define EZ_REPORT_SUMMARY_H

#include "report/flags.h"
#include "report/report.h"

/* A job. With ezpm measure, each pass of each repetition is one. */
struct ez_run {
	const struct ez_job *job; /* job->processes[0] has the program, command, CPU and labels */
	size_t ranks, processes, threads;
	char *binaries; /* equal for runs of the same builds; not for show */
};

/* What one run counted. A figure that does not exist is NaN. */
struct ez_sample {
	size_t run;
	double value; /* the job's total, or a ratio */
	double self, imbalance;
	double cost, self_cost; /* value and self; but for wall-clock, the slowest thread's */
	uint64_t intervals;
	unsigned flags;
};

/* One event or ratio in one region. All figures are over the samples that have a value. */
struct ez_result {
	const struct ez_measure *measure;
	size_t sample_count, value_count;
	/* The runs that counted it in all intervals; or, if none did, those that tried. */
	struct ez_sample *samples;
	double median, minimum, maximum, spread;
	double self, imbalance, cost, self_cost; /* medians */
	double share;	/* of the cost, in that of the whole run or else of all regions */
	unsigned flags; /* those of any sample, and EZ_FLAG_RUNS_DIFFER */
};

struct ez_region_results {
	const struct ez_region *region;
	size_t run_count;   /* those that have the region */
	uint64_t intervals; /* in the first of them */
	bool intervals_differ;
	size_t result_count;
	struct ez_result *results; /* the events, then the ratios */
};

struct ez_summary {
	struct ez_jobs jobs; /* all that were found; jobs.skipped has the unreadable files */
	struct ez_regions regions;
	struct ez_measures measures;

	size_t run_count, empty_count; /* the latter recorded nothing, and are not among runs */
	size_t repetitions; /* the runs, with the passes of one run of ezpm measure counted once */
	bool latest_is_empty;
	struct ez_run *runs; /* the oldest first */
	bool has_steps;	     /* the latest run of ezpm measure made several jobs with ranks */
	bool runs_differ, has_whole_run, has_misuses;
	unsigned flags; /* of any result */
	size_t count;
	struct ez_region_results *results; /* in source order; a parent before its children */
	struct ez_names notes;		   /* whole sentences, for people */
};

/*
 * A summary starts as {0}. ez_find_jobs fills in its jobs; then runs are added, and it is finished.
 * This adds up the job into *report, which the caller frees, and takes it as the next run.
 */
void ez_add_run(struct ez_summary *summary, const struct ez_job *job, enum ez_view view,
		struct ez_report *report);
void ez_finish_summary(struct ez_summary *summary);

/* Null if the region has no such result. */
const struct ez_result *ez_result_of(const struct ez_region_results *region,
				     const struct ez_measure *measure);

/* How many regions have a value of the measure. */
size_t ez_regions_with(const struct ez_summary *summary, const struct ez_measure *measure);

/* Sorts the values, and leaves out NaN. NaN if there are none. */
double ez_median(double *values, size_t count);

/* The farther extreme's distance from the median, as a share of that. NaN for under two values. */
double ez_spread_around(double median, double minimum, double maximum, size_t count);

void ez_summary_free(struct ez_summary *summary);

#endif
