/*
 * The ratios that no single tally gives: a simulated count over a native one, and the top-down
 * shares. They are worked out from the rows of the passes that make up one run of ezpm measure.
 */
#ifndef EZ_REPORT_DERIVED_H
#define EZ_REPORT_DERIVED_H

#include "report/results.h"

/* What stays of the passes so far. Starts as {0}. */
struct ez_passes {
	size_t count;
	struct ez_kept_region *regions;		      /* by number */
	size_t native_processes, simulated_processes; /* in the latest pass of each kind */
};

/* After a pass is added up. */
void ez_keep_pass(struct ez_passes *passes, const struct ez_regions *regions,
		  const struct ez_run *run);

/* After the pass is kept: gives it the rows of those ratios that it completes. */
void ez_derive_ratios(struct ez_passes *passes, const struct ez_regions *regions,
		      const struct ez_measures *measures, const struct ez_run *run);

/* For a report of a simulated pass alone: gives it the native passes' times and other events. */
void ez_add_native_rows(const struct ez_passes *passes, const struct ez_regions *regions,
			const struct ez_run *run);

/* Makes way for the next run's passes. */
void ez_forget_passes(struct ez_passes *passes);

#endif
