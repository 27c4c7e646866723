/* Each region's value of each event, in each of some runs. It takes one run, or a folder's. */
#ifndef EZ_REPORT_SUMMARY_H
#define EZ_REPORT_SUMMARY_H

#include "report/flags.h"
#include "report/jobs.h"
#include "report/measures.h"
#include "report/regions.h"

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
	uint64_t intervals;
	unsigned flags;
};

/* One event or ratio in one region. All figures are over the samples that have a value. */
struct ez_result {
	const struct ez_measure *measure;
	size_t sample_count, value_count;
	struct ez_sample *samples; /* one for each run that tried to count it */
	double median, minimum, maximum;
	double spread;		/* the farthest value's distance from the median, as a share */
	double self, imbalance; /* medians */
	double share;		/* of the median in the measure's whole */
	unsigned flags;		/* those of any sample, and EZ_FLAG_RUNS_DIFFER */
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
	bool latest_is_empty;
	struct ez_run *runs; /* the oldest first */
	size_t count;
	struct ez_region_results *results; /* in source order; a parent before its children */
	struct ez_names notes;		   /* whole sentences, for people */
};

/*
 * Sums up the runs of the latest job's program, from folders or files. Returns false after saying
 * on stderr that a path cannot be read or has no recording. Free the summary in either case.
 */
bool ez_summarize(struct ez_summary *summary, char *const *paths, size_t path_count);

/* Null if the region has no such result. */
const struct ez_result *ez_result_of(const struct ez_region_results *region,
				     const struct ez_measure *measure);

/* Sorts the values. NaN if there are none. */
double ez_median(double *values, size_t count);

void ez_summary_free(struct ez_summary *summary);

#endif
