/* Finds which region of one folder is which of the other. */
#ifndef EZ_DIFF_PAIRS_H
#define EZ_DIFF_PAIRS_H

#include "report/diff/side.h"

struct ez_pair {
	const struct ez_region *sides[EZ_SIDES]; /* one is null if only the other side has it */
	const struct ez_region *region;		 /* the new side's, if there is one */
};

/*
 * The regions of the runs that are compared: in the new side's order, and then
 * those that only the base has. Released with free.
 */
struct ez_pair *ez_pair_regions(const struct ez_side sides[EZ_SIDES], size_t *count);

bool ez_is_paired(const struct ez_pair *pair);
bool ez_pair_matches(const struct ez_pair *pair, const char *pattern);
bool ez_pair_matches_any(const struct ez_pair *pair, const struct ez_names *patterns);

#endif
