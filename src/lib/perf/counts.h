/* From the groups' two readings to counts, with the proof that they cover the interval. */
#ifndef EZ_PERF_COUNTS_H
#define EZ_PERF_COUNTS_H

#include "lib/perf/layout.h"

enum ez_counts {
	EZ_COUNTS_GOOD,
	EZ_COUNTS_INCOMPLETE, /* the failure says why */
	EZ_COUNTS_TAMPERED,   /* a counter went back, or its clock stood still */
};

/* For a layout of one group that is known to have run all the time. Arrays are by position. */
enum ez_counts ez_exact_counts(const struct ez_layout *layout, unsigned long *counts);

/* For any layout, by the groups' times. */
enum ez_counts ez_timed_counts(const struct ez_layout *layout, unsigned long *counts,
			       double *coverage, struct ez_failure *failure);

#endif
