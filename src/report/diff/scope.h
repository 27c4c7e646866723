/* The regions that a gate covers, and what happened outside them. */
#ifndef EZ_DIFF_SCOPE_H
#define EZ_DIFF_SCOPE_H

#include "report/diff/comparison.h"

struct ez_scope {
	size_t count;
	struct ez_change **changes; /* the rows that the gate judges */

	bool *gated[EZ_SIDES]; /* by a region's number: some gate on this event compares it */
	double longest;	       /* the greatest duration among them */
	bool has_whole_run;    /* a gate on this event covers it */
	bool has_new_region;   /* that only the new side has, covered or not */

	/* The count that is in no gated region but the whole run */
	struct ez_difference outside;
};

/* The measures are the gate's event, as each side has it. */
struct ez_scope ez_scope_of(const struct ez_comparison *comparison, const struct ez_gate *gate,
			    const struct ez_measure *const measures[EZ_SIDES]);
void ez_scope_free(struct ez_scope *scope);

#endif
