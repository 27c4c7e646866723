/* Which events each pass of ezpm measure counts. */
#ifndef EZ_MEASURE_PLAN_H
#define EZ_MEASURE_PLAN_H

#include "cli/chooser.h"

/* Starts as {0}, and lasts as long as the process. */
struct ez_plan {
	struct ez_names names;		/* of the events that this machine counts */
	const struct ez_event **events; /* for each of those names */
	struct ez_names uncountable;	/* they go with the first pass, whose recording says why */

	size_t group_count;
	struct ez_selection *groups; /* must each be within a pass, and have not been counted yet */

	size_t pass_count, tried_count; /* the passes that have run once no longer change */
	struct ez_selection *passes;	/* an empty one counts what ezpm record counts by default */
	bool crowded;			/* the program has been seen to hold counters */
};

/*
 * Adds events, and splits those that have not run yet into passes. Events that the user has put
 * in braces stay together. Returns an exit status.
 */
int ez_plan_events(struct ez_plan *plan, const struct ez_names *names,
		   const struct ez_groups *braced);

/*
 * Takes the outcome of the first pass that had not run yet. Events that were dropped from it move
 * to later passes, so this too returns an exit status.
 */
int ez_plan_after_pass(struct ez_plan *plan, const struct ez_names *dropped);

/* The events of a pass, to be freed with ez_names_free. */
struct ez_names ez_pass_events(const struct ez_plan *plan, size_t pass);

#endif
