/* Decides which processes ran together. */
#ifndef EZ_REPORT_LAUNCHES_H
#define EZ_REPORT_LAUNCHES_H

#include "report/process.h"

struct ez_job {
	/* By rank, those without one last; then by age. If there are none, [0] is a placeholder. */
	struct ez_process *processes;
	size_t process_count;
	double started;
	bool repeated; /* ranks with this job's id were launched more than once */
	size_t number; /* as --jobs and --job have it */
};

/* Sorts the processes, and returns their jobs, the oldest first, to be freed. */
struct ez_job *ez_sort_into_jobs(struct ez_process *processes, size_t count, size_t *job_count);

#endif
