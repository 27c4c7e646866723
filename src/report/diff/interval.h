/* How much higher one side's values are than the other's, and how sure that is. */
#ifndef EZ_DIFF_INTERVAL_H
#define EZ_DIFF_INTERVAL_H

#include <stdbool.h>
#include <stddef.h>

#define EZ_RUNS_NEEDED 4  /* on each side, for an interval of values that do not repeat */
#define EZ_PAIRS_NEEDED 6 /* for one from pairs */

/* Shares: 0.1 is a rise of 10%, and a rise from 0 is infinite. */
struct ez_interval {
	double change;
	double low, high, p; /* NaN if there are too few runs */
};

/* No value is negative or NaN. */
struct ez_values {
	size_t count;
	double *all;
};

/*
 * The Hodges-Lehmann estimate, with the interval of the Mann-Whitney test. With too few runs for
 * that, values that are known to repeat get the interval between their extremes.
 */
struct ez_interval ez_unpaired_interval(struct ez_values base, struct ez_values new, bool repeat);

/* The same with Wilcoxon's signed-rank test, for at least EZ_PAIRS_NEEDED values on each side. */
struct ez_interval ez_paired_interval(struct ez_values base, struct ez_values new);

/* ezpm compare may stop only after these numbers of pairs: the intervals allow for no more. */
bool ez_is_time_to_look(size_t pairs);

#endif
