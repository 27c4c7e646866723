/* One event or ratio in one region: its rows in a run, and its figures over all runs. */
#ifndef EZ_REPORT_RESULTS_H
#define EZ_REPORT_RESULTS_H

#include <stddef.h>

#include "report/flags.h"
#include "report/rows.h"
#include "report/run.h"

/* What stays of a run's rows. Here and below, a figure that does not exist is NaN. */
struct ez_sample {
	const struct ez_run *run;
	double value; /* the job's total, or a ratio */
	double self, imbalance, per_call;
	double mean_self;	/* over the threads */
	double cost, self_cost; /* value and self; but for wall-clock, the slowest thread's */
	uint64_t calls; /* the intervals that were counted, in all threads; 0 for a function */
	unsigned flags;
};

struct ez_statistics {
	size_t count;
	double median, minimum, maximum;
	double spread; /* the farther extreme's distance from the median, as a share of that */
};

struct ez_result {
	const struct ez_region *region;
	struct ez_measure *measure;

	/* Of the latest run: the whole job's row, and then those of the groups that have it */
	size_t row_count;
	struct ez_row *rows;

	/* While it is added up: a row for each host if it is node-wide; or else the threads' lives
	 */
	struct ez_row *parts;

	struct ez_kept_rows *kept; /* for the later passes of a run of ezpm measure; or null */

	/* The runs that counted it in all intervals; or, if none did, those that tried */
	size_t sample_count;
	struct ez_sample *samples;

	/* Over the samples. EZ_OVER_RUNS gives their other figures. */
	double cost;  /* the median */
	double share; /* of the cost, in that of the whole run or else of all regions */
	bool has_value;
	bool repeats;	/* a thread made several calls */
	unsigned flags; /* those of any sample, and EZ_FLAG_RUNS_DIFFER */
};

/* What every form of output takes from a row. */
struct ez_figures {
	const struct ez_row *row;
	const struct ez_measure *measure;
	const struct ez_callers *callers;
	const struct ez_group *group;
	double total, self, mean, minimum, maximum, imbalance;
	double value; /* what groups and runs are compared by: the total, or a ratio's mean */
	double cost, self_cost; /* what people are shown: as in a sample */
	double per_call;	/* of one call, in one thread */
	unsigned flags;
};

/* Null if the region has no such result. */
struct ez_result *ez_result_of(const struct ez_region *region, const struct ez_measure *measure);

/* Makes room for so many in all, which is quicker than growing one by one. */
void ez_reserve_results(struct ez_region *region, size_t count);

/* Adds the result, without rows, if it is new. The others may move. */
struct ez_result *ez_add_result(struct ez_region *region, struct ez_measure *measure);

/* Of one of the result's rows; 0 is the whole job. */
struct ez_figures ez_figures_of(const struct ez_run *run, const struct ez_result *result,
				size_t index);

/* After a run is added up: gives a sample to each of the region's results that the run has. */
void ez_take_samples(struct ez_region *region, const struct ez_run *run);

/* After the last run: works out the figures over the samples, but for the share. */
void ez_finish_results(struct ez_region *region);

/* The statistics or the median of one of the figures in a result's samples. */
#define EZ_OVER_RUNS(result, figure) ez_over_runs(result, offsetof(struct ez_sample, figure))
#define EZ_MEDIAN(result, figure) (EZ_OVER_RUNS(result, figure).median)
struct ez_statistics ez_over_runs(const struct ez_result *result, size_t offset);

/* Sorts the values, and leaves out NaN. */
struct ez_statistics ez_statistics_of(double *values, size_t count);

#endif
