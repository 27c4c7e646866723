/* Finds the events of each ratio among those of a tally. */
#ifndef EZ_REPORT_FORMULAS_H
#define EZ_REPORT_FORMULAS_H

#include "report/report.h"

struct ez_formulas;

/* For all ratios that are defined by now. */
struct ez_formulas *ez_formulas_new(struct ez_measures *measures);

/* Before the tallies of a file, whose events are these measures. */
void ez_formulas_use_events(struct ez_formulas *formulas, struct ez_measure *const *events,
			    size_t count);

/*
 * Gives the next ratio that the tally has counts for, and its row; null after the last. *position
 * starts at 0. Only within a tally do two events cover the same intervals.
 */
const struct ez_measure *ez_next_ratio(const struct ez_formulas *formulas,
				       const struct ez_tally *tally, size_t *position,
				       struct ez_row *row);

void ez_formulas_free(struct ez_formulas *formulas);

#endif
