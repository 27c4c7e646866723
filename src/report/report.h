/* The totals of one job, and the forms in which they are printed. */
#ifndef EZ_REPORT_H
#define EZ_REPORT_H

#include "report/jobs.h"
#include "report/packed.h"
#include "report/regions.h"

/* A ratio is kept as a whole number of these parts; a count per nanosecond is then per second. */
#define EZ_RATIO_PARTS 1000000000

enum ez_view {
	EZ_BY_REGION,
	EZ_BY_RANK,
	EZ_BY_THREAD
};

enum ez_kind {
	EZ_PER_THREAD,
	EZ_NODE_WIDE,
	EZ_RATIO
};

/* An event, or a ratio of two. The name is null for the intervals of a thread without a set. */
struct ez_measure {
	char *name, *unit;
	enum ez_kind kind;
	bool per_second;
};

struct ez_thread_id {
	const struct ez_process *process;
	int64_t number; /* EZ_UNKNOWN for a group that is a whole rank */
	bool unfinished;
};

/* What some threads counted of one measure in one region. */
struct ez_row {
	ez_wide total, divisor;	  /* the divisor is a ratio's */
	ez_wide minimum, maximum; /* of the parts: threads, or hosts if node-wide */
	uint64_t counted, estimated, failed, dropped; /* intervals; counted includes estimated */
	uint64_t interval_minimum, interval_maximum;
	uint32_t parts, minimum_at, maximum_at; /* the latter two index the report's threads */
	uint32_t group;
};

struct ez_series {
	size_t measure;
	struct ez_row all;
	struct ez_packed rows; /* one for each group that has the measure, in their order */

	struct ez_row latest;	 /* of the group that is being added */
	struct ez_row pending;	 /* of the thread that is being added */
	size_t last_tally;	 /* the latest that had this measure */
	struct ez_row **by_host; /* if node-wide: the thread that stands for each host */
};

struct ez_region_totals {
	const struct ez_region *region; /* set once all is added */
	struct ez_series calls;		/* counts every interval, whatever became of it */
	size_t series_count;
	struct ez_series **series; /* indexed by measure, with gaps; in the end compact */
};

/* Something that went wrong, and how often. */
struct ez_trouble {
	char *event, *cause; /* the event is null for a failure */
	uint64_t count;	     /* processes that dropped the event, or intervals that failed */
};

struct ez_report {
	struct ez_jobs *jobs;
	const struct ez_job *job;
	enum ez_view view;
	struct ez_regions regions;

	size_t total_count, measure_count, thread_count, group_count, drop_count, failure_count;
	struct ez_region_totals *totals; /* in source order */
	struct ez_measure *measures;
	struct ez_thread_id *threads; /* those with an interval */
	struct ez_thread_id *groups;  /* the threads with --by thread, otherwise the ranks */
	struct ez_trouble *drops, *failures;

	size_t missing_count;
	struct ez_range {
		int64_t first, last;
	} * missing;

	size_t process_count, rank_count, host_count, unfinished_count;
	int64_t size; /* the ranks that the job should have */
	ez_wide unrecorded;
	bool shares_threads; /* some entry stands for several threads */
	bool needs_pids;     /* a rank is not enough to name a process */
	bool needs_threads;  /* a process is not enough to name a thread */
	struct ez_names notes;
};

/* Fills in a report of which only the first three members are set. Skips damaged files. */
void ez_add_up(struct ez_report *report);
void ez_write_notes(struct ez_report *report, bool job_was_chosen);
void ez_report_free(struct ez_report *report);

void ez_print_jobs(const struct ez_jobs *jobs);
void ez_print_tables(const struct ez_report *report);
void ez_print_report_json(const struct ez_report *report);
void ez_print_csv(const struct ez_report *report);
void ez_print_svg(const struct ez_report *report);

#endif
