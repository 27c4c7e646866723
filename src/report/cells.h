/* What the tables have in common. */
#ifndef EZ_REPORT_CELLS_H
#define EZ_REPORT_CELLS_H

#include "report/rows.h"
#include "report/words.h"

#define EZ_AMOUNT_WIDTH 8

struct ez_printer {
	const struct ez_report *report;		    /* null with --all-jobs */
	int name_width, thread_width, median_width; /* so that the regions' tables line up */
	bool one_thread;			    /* in each run */
	unsigned flags_shown;
};

struct ez_cells {
	char text[8 * sizeof(struct ez_word)];
};

void ez_widen(int *width, size_t needed);

/* The columns that a text takes once it is safe for a terminal. */
int ez_width_of(const char *text);

/* Prints the text, made safe, and blanks up to the width. */
void ez_print_padded(const char *text, int width);

/* Five columns wide if padded; empty for NaN. */
struct ez_word ez_bar(double share, bool padded);

/* Such as " ~!", to follow a row's name. ez_print_legend explains those that were asked for. */
struct ez_word ez_marks(struct ez_printer *printer, unsigned flags,
			const struct ez_measure *measure);
void ez_print_legend(const struct ez_printer *printer);

/* Whether it is the rate of a job that has just one thread. */
bool ez_repeats_thread_rate(const struct ez_printer *printer, const struct ez_measure *measure);

/* Whether self would tell more than the total does. */
bool ez_shows_self(const struct ez_summary *summary, const struct ez_region *region);

/* The columns from MEAN to IMBALANCE. To make room for a SELF column, MIN loses its AT. */
struct ez_cells ez_spread_titles(const struct ez_printer *printer, bool with_self);
struct ez_cells ez_spread(const struct ez_printer *printer, const struct ez_figures *figures,
			  bool with_self);

/* A percentage and its bar. */
struct ez_word ez_imbalance(double imbalance);

void ez_print_heading(const struct ez_region *region, const char *detail);

/* Says what became of the intervals of those rows in which not all are exact. */
void ez_print_fates(const struct ez_figures *rows, size_t count);

#endif
