/* Finds the files, and sorts them into jobs. */
#ifndef EZ_REPORT_JOBS_H
#define EZ_REPORT_JOBS_H

#include "common/json.h"
#include "common/messages.h"
#include "common/output.h"
#include "report/recording.h"

struct ez_job {
	struct ez_process *processes; /* by rank, those without one last; then by age */
	size_t process_count;
	double started;
	bool repeated; /* ranks with this job's id were launched more than once */
};

struct ez_jobs {
	size_t count, process_count;
	struct ez_job *jobs; /* the oldest first */
	struct ez_process *processes;
	struct ez_names skipped, problems; /* paths, and what is wrong with each */
	size_t copies;			   /* files left out for a later one of the same process */
};

/* Each path is a folder or a file. Reports a path that cannot be read, and returns false. */
bool ez_find_jobs(struct ez_jobs *jobs, char *const *paths, size_t path_count);

/* Names the file on stderr, and frees problem. */
void ez_skip_file(struct ez_jobs *jobs, const char *path, char *problem);

/* Shows how far a step is, if stderr is a terminal. done == all wipes the line. */
void ez_progress(const char *step, size_t done, size_t all);

void ez_jobs_free(struct ez_jobs *jobs);

#endif
