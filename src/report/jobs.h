/* Finds the files, and sorts them into jobs. */
#ifndef EZ_REPORT_JOBS_H
#define EZ_REPORT_JOBS_H

#include "report/launches.h"

/* Starts as {0}. */
struct ez_jobs {
	size_t count, process_count;
	struct ez_job *jobs; /* the oldest first */
	struct ez_process *processes;
	struct ez_names skipped, problems; /* paths, and what is wrong with each */
	size_t copies;			   /* files left out for a later one of the same process */
};

/* Each path is a folder or a file. If there is no job, says why on stderr and returns false. */
bool ez_find_jobs(struct ez_jobs *jobs, char *const *paths, size_t path_count);

/* Names the file and its problem on stderr. */
void ez_skip_file(struct ez_jobs *jobs, const struct ez_process *process);

/* Shows how far a step is, if stderr is a terminal. done == all wipes the line. */
void ez_progress(const char *step, size_t done, size_t all);

void ez_jobs_free(struct ez_jobs *jobs);

#endif
