/*
 * The threads' parts of a whole run, from --all-threads. The outside file has the totals, so these
 * give only the mean, the extremes and the imbalance.
 */
#ifndef EZ_REPORT_THREAD_ROWS_H
#define EZ_REPORT_THREAD_ROWS_H

#include "report/results.h"

/* Comes before the thread's rows. */
void ez_start_thread_rows(struct ez_region *whole_run);

/* The region must have a result of the measure. The other arguments are as for ez_add_thread. */
void ez_add_thread_row(struct ez_region *whole_run, const struct ez_row *own,
		       const struct ez_measure *measure, uint32_t thread, bool is_helper);

/* After the last file: puts the threads, if there were any, into the job's rows. */
void ez_finish_thread_rows(struct ez_region *region);

#endif
