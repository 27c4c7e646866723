/* The totals of one job. */
#ifndef EZ_REPORT_H
#define EZ_REPORT_H

#include "report/jobs.h"
#include "report/measures.h"
#include "report/regions.h"

enum ez_view {
	EZ_BY_REGION,
	EZ_BY_RANK,
	EZ_BY_THREAD
};

struct ez_thread_id {
	const struct ez_process *process;
	int64_t number; /* EZ_UNKNOWN for a group that is a whole rank */
	bool unfinished;
};

union ez_extreme {
	ez_wide count;
	double ratio;
};

/* What some threads counted of one measure in one region. */
struct ez_row {
	ez_wide total;
	union {
		ez_wide self;	 /* an event's */
		ez_wide divisor; /* a ratio's */
	};
	union ez_extreme minimum, maximum; /* of the parts: threads, or hosts if node-wide */
	double self_of_maximum;
	double helpers_total; /* of an MPI library's threads, which are in total but are no parts */
	uint64_t counted, estimated, failed, dropped; /* intervals; counted includes estimated */
	uint64_t interval_minimum, interval_maximum;
	uint32_t parts, minimum_at, maximum_at; /* the latter two index the report's threads */
	uint32_t group;
};

struct ez_series {
	const struct ez_measure *measure;
	struct ez_row all;
	size_t row_count;
	struct ez_row
		*rows; /* with --by, one for each group that has the measure, in their order */

	/* While files are added */
	struct ez_row *by_host; /* if node-wide: the thread that stands for each host */
	size_t pending;		/* 1 + the place of the current thread's row in the adder, or 0 */
};

/* Who was in a region, and how often, whatever became of the counts. */
struct ez_attendance {
	uint64_t intervals;
	uint64_t threads, threads_alive; /* the latter are all threads of their processes */
	bool has_workers;		 /* not just main threads */
	uint32_t group;
};

struct ez_region_totals {
	const struct ez_region *region; /* null if the job does not have it */
	struct ez_attendance all;
	size_t group_count, series_count;
	struct ez_attendance *groups; /* with --by */
	struct ez_series *series;     /* in the end the events, and then the ratios */
	bool misused, includes_spinning;

	/* While files are added */
	size_t latest_thread; /* 1 + its index */
	const struct ez_process *latest_process;
	int64_t threads_unseen; /* of that process */
};

/* Something that went wrong, and how often. */
struct ez_trouble {
	char *cause;
	char *name;			/* of a dropped event, or in a marked call; may be null */
	char *kind;			/* a mark's */
	const struct ez_region *region; /* a mark's; may be null */
	uint64_t count;			/* processes, intervals or calls */
};

struct ez_troubles {
	size_t count;
	struct ez_trouble *all;
	json_t *numbers;
};

struct ez_report {
	struct ez_jobs *jobs;
	const struct ez_job *job;
	enum ez_view view;
	struct ez_regions *regions;
	struct ez_measures *measures;

	size_t total_count, thread_count, group_count;
	struct ez_region_totals *totals; /* by the regions' numbers */
	struct ez_thread_id *threads;	 /* those with an interval */
	struct ez_thread_id *groups;	 /* the threads with --by thread, otherwise the ranks */
	struct ez_troubles drops, failures, marks;

	size_t missing_count;
	struct ez_range {
		int64_t first, last;
	} * missing;

	size_t process_count, rank_count, host_count, unfinished_count;
	int64_t size; /* the ranks that the job should have */
	ez_wide unrecorded;
	json_t *builds;	     /* its keys are those of the job's binaries */
	bool lacks_programs; /* the whole run started some that left no file */
	bool shares_threads; /* some entry stands for several threads */
	bool has_helpers;    /* some row has an MPI library's threads */
	bool may_spin;	     /* an OpenMP thread counted an event that its waiting adds to */
	bool needs_pids;     /* a rank is not enough to name a process */
	bool needs_threads;  /* a process is not enough to name a thread */
};

/* Fills in a report of which only the first five members are set. Skips damaged files. */
void ez_add_up(struct ez_report *report);
void ez_report_free(struct ez_report *report);

#endif
