/* Puts a summary's regions in the order of their cost. */
#ifndef EZ_REPORT_RANKING_H
#define EZ_REPORT_RANKING_H

#include "report/summary.h"

/* The regions to print, each after its parent. */
struct ez_ranking {
	const struct ez_summary *summary;
	const struct ez_measure *cost; /* an event; null if none was counted */
	const struct ez_measure *key;  /* what the order follows: cost, or a ratio */
	size_t count;
	const struct ez_region_results **regions; /* to be freed */
};

/* All regions, in source order. key is the user's choice, or null. */
struct ez_ranking ez_start_ranking(const struct ez_summary *summary, const struct ez_measure *key);

/* Sorts each region's children, and keeps the top costliest, their parents and the whole run. */
void ez_rank(struct ez_ranking *ranking, size_t top);

#endif
