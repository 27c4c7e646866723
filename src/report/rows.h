/* The arithmetic of a row, and the figures that every form of output takes from it. */
#ifndef EZ_REPORT_ROWS_H
#define EZ_REPORT_ROWS_H

#include "report/flags.h"
#include "report/report.h"

/* Adds the numbers of intervals and their extremes, but no total. */
void ez_add_intervals(struct ez_row *row, const struct ez_row *more);

/* Adds a thread's own row as one part, or a host's if the measure is node-wide. */
void ez_add_part(struct ez_row *row, const struct ez_row *own, const struct ez_measure *measure,
		 uint32_t thread);

/* Adds a thread of an MPI library. It mostly sleeps, and would spoil any mean or ratio. */
void ez_add_helper(struct ez_row *row, const struct ez_row *own, const struct ez_measure *measure);

/* For a node-wide event: the row is given threads of one host, and keeps the one that saw most. */
void ez_keep_largest(struct ez_row *row, const struct ez_row *own, const struct ez_measure *measure,
		     uint32_t thread);

/* A figure that does not exist is NaN. */
struct ez_figures {
	const struct ez_row *row;
	const struct ez_measure *measure;
	const struct ez_attendance *attendance;
	const struct ez_thread_id *group; /* null for the whole job */
	double total, self, mean, minimum, maximum, imbalance;
	double value; /* what groups and runs are compared by: the total, or a ratio's mean */
	unsigned flags;
};

struct ez_figures ez_figures_of(const struct ez_report *report,
				const struct ez_region_totals *totals,
				const struct ez_series *series);

/* The same for each of series->rows, in an array to be freed. */
struct ez_figures *ez_break_down(const struct ez_report *report,
				 const struct ez_region_totals *totals,
				 const struct ez_series *series);

#endif
