/* What the tables have in common, and the kinds that have files of their own. */
#ifndef EZ_REPORT_CELLS_H
#define EZ_REPORT_CELLS_H

#include "common/output.h"
#include "report/titles.h"

struct ez_printer {
	const struct ez_report *report;
	bool details;
	unsigned flags_shown;
	bool shows_job_rate;
};

/* Up to five columns wide; empty for NaN. */
struct ez_word ez_bar(double share);

/* A percentage and its bar. */
struct ez_word ez_imbalance(double imbalance);

/* Such as " ~!", to follow a name. ez_print_legend explains those that were asked for. */
struct ez_word ez_marks(struct ez_printer *printer, unsigned flags,
			const struct ez_measure *measure);
void ez_print_legend(const struct ez_printer *printer);

/* Whether it is the job's FLOP/s, and each row has just one thread. */
bool ez_repeats_thread_rate(const struct ez_report *report, const struct ez_measure *measure);

/* One line for each region or function, as a tree. */
void ez_print_overview(struct ez_printer *printer, const struct ez_ranking *ranking);

/* The region's table; or with --by, one for each of its events. */
void ez_print_details(struct ez_printer *printer, const struct ez_region *region);

#endif
