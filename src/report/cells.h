/* What the tables have in common, and the two kinds that have files of their own. */
#ifndef EZ_REPORT_CELLS_H
#define EZ_REPORT_CELLS_H

#include "report/words.h"

#define EZ_AMOUNT_WIDTH 8

struct ez_printer {
	const struct ez_report *report;
	int name_width, thread_width, median_width; /* so that the regions' tables line up */
	unsigned flags_shown;
};

void ez_widen(int *width, size_t needed);

/* The columns that a text takes once it is safe for a terminal. */
int ez_width_of(const char *text);

/* Five columns wide if padded; empty for NaN. */
struct ez_word ez_bar(double share, bool padded);

/* Such as " ~!", to follow a row's name. ez_print_legend explains those that were asked for. */
struct ez_word ez_marks(struct ez_printer *printer, unsigned flags,
			const struct ez_measure *measure);
void ez_print_legend(const struct ez_printer *printer);

/* Whether it is the rate of a job that has just one thread. */
bool ez_repeats_thread_rate(const struct ez_report *report, const struct ez_measure *measure);

/* These end a line with MEAN to IMBALANCE. To make room for SELF, MIN loses its AT. */
void ez_print_spread_titles(const struct ez_printer *printer, bool with_self);
void ez_print_spread(const struct ez_printer *printer, const struct ez_figures *figures,
		     bool with_self);

/* A percentage and its bar. */
struct ez_word ez_imbalance(double imbalance);

void ez_print_heading(const struct ez_region *region, const char *detail);

/* Says what became of the intervals of those rows in which not all are exact. */
void ez_print_outcomes(const struct ez_figures *rows, size_t count);

/* One line for each region, as a tree. Nothing if it would only repeat a single region's table. */
void ez_print_overview(struct ez_printer *printer);

/* The table of --by for one result. */
void ez_print_groups(struct ez_printer *printer, const struct ez_result *result);

#endif
