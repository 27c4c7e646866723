/* One job, added up. With ezpm measure, each pass of each repetition is a job. */
#ifndef EZ_REPORT_RUN_H
#define EZ_REPORT_RUN_H

#include "report/jobs.h"
#include "report/regions.h"

enum ez_view {
	EZ_BY_REGION,
	EZ_BY_RANK,
	EZ_BY_THREAD
};

/* A thread, a rank, or the whole job. */
struct ez_group {
	const struct ez_process *process; /* a rank's first; null for the whole job */
	int64_t thread;			  /* EZ_UNKNOWN for a rank, or for all of a launch */
	bool unfinished;
};

struct ez_run {
	const struct ez_job *job; /* job->processes[0] has the program, command, CPU and labels */
	enum ez_view view;
	const char *simulated; /* the caches' sizes; null for a native run */
	const json_t *roofs;   /* of the machine; may be null */
	bool failed;	       /* some status is not 0 */

	size_t thread_count, group_count;
	struct ez_group *threads; /* those with an interval, and one for each outside file */
	struct ez_group *groups;  /* the whole job; and then, with --by, its ranks or threads */

	/* What went wrong, and how often. The members are entries of the lists in a report's JSON.
	 */
	json_t *drops; /* by the event's name */
	json_t *failures, *marks;

	size_t missing_count;
	struct ez_range {
		int64_t first, last;
	} * missing;

	/* What ran without marks is in a launch's whole run, but is not among these. */
	size_t process_count, rank_count, unfinished_count;
	size_t outside_count; /* of the entries in threads, those that are whole launches */
	int64_t size;	      /* the ranks that the job should have */
	ez_wide unrecorded;
	json_t *hosts;	     /* numbers them */
	json_t *builds;	     /* the set of the job's binaries */
	bool is_current;     /* it has the builds and the command of the report's latest run */
	bool incomplete;     /* ranks, files or intervals are missing */
	bool lacks_programs; /* the whole run lacks some of what it started */
	bool wraps_launcher; /* ezpm record came before the launcher, and not after it */
	bool no_regions;     /* it is a pass for the whole run alone */
	bool shares_threads; /* some entry stands for several threads */
	bool has_helpers;    /* some row has an MPI library's threads */
	bool openmp_spins, mpi_spins; /* and some event was counted that spinning adds to */
	bool needs_pids;	      /* a rank is not enough to name a process */
	bool needs_threads;	      /* a process is not enough to name a thread */
};

struct ez_report;

/*
 * Fills in a run of which only the job and the view are set, and puts its rows into the report's
 * results. Skips damaged files.
 */
void ez_add_up(struct ez_report *report, struct ez_run *run);

/* Its steps. With --by rank, the process belongs to the last of the run's groups. */
void ez_add_process(struct ez_report *report, struct ez_run *run, const struct ez_process *process);
void ez_complete_rows(struct ez_report *report, const struct ez_run *run);

/* Those that marked something or were followed. Without any, each launch stands for one. */
size_t ez_threads_found(const struct ez_run *run);

void ez_run_free(struct ez_run *run);

#endif
