/* Which events each pass of a run counts. */
#ifndef EZ_MEASURE_PLAN_H
#define EZ_MEASURE_PLAN_H

#include "cli/chooser.h"
#include "cli/measure/outcome.h"

/* In the order in which they run. */
enum ez_pass_kind {
	EZ_PASS_SIMULATED,
	EZ_PASS_NATIVE,
	EZ_PASS_WHOLE_RUN /* for hardware events that do not fit twice, so the regions are off */
};

struct ez_pass {
	enum ez_pass_kind kind;
	struct ez_names events; /* none for those that ezpm record counts by default */
	bool has_hardware;	/* it may use the PMU */
};

/* Starts as {0} but for simulate, and lasts as long as the process. */
struct ez_plan {
	bool simulate;
	struct ez_names simulated;
	struct ez_names usage;		/* events of wait4, which need no counter */
	struct ez_names names;		/* of the other events that this machine counts */
	const struct ez_event **events; /* for each of those names */
	struct ez_names uncountable;	/* they go with the first pass, whose recording says why */
	bool simulation_helps;		/* with one of those */

	size_t group_count;
	struct ez_selection *groups; /* must each be within a pass, and have not been counted yet */

	size_t native_count, tried_count; /* the passes that have run once no longer change */
	struct ez_selection *native;
	bool crowded; /* the program has been seen to hold counters */

	size_t whole_run_count;
	struct ez_selection *whole_run;
	bool program_competes; /* its own events took counters from the whole run */
};

/*
 * Adds events, and splits those that have not run yet into passes. Events that the user has put
 * in braces stay together. Returns an exit status.
 */
int ez_plan_events(struct ez_plan *plan, const struct ez_names *names,
		   const struct ez_groups *braced);

size_t ez_pass_count(const struct ez_plan *plan);

/* Its events are to be freed. */
struct ez_pass ez_pass_at(const struct ez_plan *plan, size_t index);

/*
 * Takes the outcome of a pass's first run, and moves what found no counter to later passes. Sets
 * *index to the pass that is to run next. Returns an exit status.
 */
int ez_revise_plan(struct ez_plan *plan, size_t *index, const struct ez_pass_outcome *outcome);

#endif
