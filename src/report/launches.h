/* Decides which processes ran together. */
#ifndef EZ_REPORT_LAUNCHES_H
#define EZ_REPORT_LAUNCHES_H

#include "report/process.h"

struct ez_job {
	/* By rank, those without one last; then by age. If there are none, [0] is a placeholder. */
	struct ez_process *processes;
	size_t process_count;
	size_t file_count; /* with the placeholders, which follow the processes */
	double started;
	bool repeated; /* ranks with this job's id were launched more than once */
	size_t number; /* as --jobs and --job have it */

	/*
	 * The caches' sizes if it was simulated, or is a native pass of a simulated measurement;
	 * otherwise "". Only jobs that agree in this may be pooled or compared.
	 */
	const char *simulation;
};

/* Sorts the processes, and returns their jobs, the oldest first, to be freed. */
struct ez_job *ez_sort_into_jobs(struct ez_process *processes, size_t count, size_t *job_count);

/* Whether they are one job, or come from one call of ezpm measure; or from one of its runs. */
bool ez_are_one_series(const struct ez_job *first, const struct ez_job *second);
bool ez_are_passes(const struct ez_job *first, const struct ez_job *second);

/* A process may have two files: its own, and the one that counted it from outside. */
size_t ez_processes_found(const struct ez_job *job);

#endif
