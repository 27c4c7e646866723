/* Sums up all runs of one program. */
#ifndef EZ_REPORT_ALL_JOBS_H
#define EZ_REPORT_ALL_JOBS_H

#include "report/summary.h"

/* Adds the runs of the chosen job's program, finishes the summary and writes its notes. */
void ez_add_all_jobs(struct ez_summary *summary, const struct ez_job *chosen);

/*
 * The same from folders or files, for the latest job's program. Returns false after saying on
 * stderr that a path cannot be read or has no recording. Free the summary in either case.
 */
bool ez_summarize(struct ez_summary *summary, char *const *paths, size_t path_count);

#endif
