/* Finds which region of one folder is which of the other. */
#ifndef EZ_DIFF_PAIRS_H
#define EZ_DIFF_PAIRS_H

#include "report/summary.h"

enum ez_side {
	EZ_BASE,
	EZ_NEW,
	EZ_SIDES
};

/* One of the two is null for a region that only one side has. */
struct ez_pair {
	const struct ez_region_results *sides[EZ_SIDES];
};

/* Whether a run has the latest one's build and command. Other runs are not compared. */
bool ez_is_current(const struct ez_summary *summary, size_t run);

/* In the new side's order, and then those that only the base has. Released with free. */
struct ez_pair *ez_pair_regions(const struct ez_summary summaries[EZ_SIDES], size_t *count);

#endif
