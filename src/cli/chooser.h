/* What this machine counts, alone and together, found by opening the events as a program would. */
#ifndef EZ_CHOOSER_H
#define EZ_CHOOSER_H

#include "cli/cli.h"
#include "lib/tool.h"

/* These return 0, or an EZPM_ERR_ code with the failure filled in. A message does not start with
 * the name of the one event that was asked about. */

/* machine: null for this one. *event is null after a failure, and is released with free. */
int ez_choose_resolve(const char *name, const struct ez_machine *machine, struct ez_event **event,
		      struct ez_failure *failure);

/* Fails where ezpm_lookup would. */
int ez_choose_alone(const struct ez_event *event, struct ez_failure *failure);

/* Both steps, on this machine. They return null or false after a failure. */
struct ez_event *ez_choose_event(const char *name, struct ez_failure *failure);
bool ez_counts_here(const char *name, struct ez_failure *failure);

/* Fails where ezpm_set_events would. *estimated: EZPM_MULTIPLEX let in a set that does not fit. */
int ez_choose_together(const struct ez_event *const *events, size_t count, bool *estimated,
		       struct ez_failure *failure);

/* Events that are known to count together. */
struct ez_selection {
	unsigned count;
	const struct ez_event *events[EZPM_MAX_EVENTS];
};

/* Whether the selection could take this event too. */
int ez_choose_beside(const struct ez_selection *selection, const struct ez_event *event,
		     struct ez_failure *failure);

/* Events are compared by address. */
bool ez_selection_has(const struct ez_selection *selection, const struct ez_event *event);
bool ez_selection_has_all(const struct ez_selection *selection, const struct ez_selection *more);

/* Adds more's events if they all count exactly beside the selection's, and otherwise none. */
int ez_selection_extend(struct ez_selection *selection, const struct ez_selection *more,
			struct ez_failure *failure);

/*
 * How many of the first events the selection could take all at once, and so each of them singly:
 * 0, or at least 2. One trial answers for all of them. The stride starts as {0}, and learns from
 * call to call how many are worth trying. A null event ends the events.
 */
struct ez_stride {
	unsigned extra, successes, failures, pause;
};
size_t ez_choose_several(const struct ez_selection *selection, const struct ez_event *const *events,
			 struct ez_stride *stride);

/*
 * Sorts groups of events, each of which counts by itself, into the fewest passes that a short
 * search finds. They are numbered from 0 in order of first appearance. Groups may share events.
 */
int ez_choose_group_passes(const struct ez_selection *groups, size_t count, size_t *pass_of,
			   size_t *pass_count, struct ez_failure *failure);

/* {"code": "EZPM_ERR_...", "message": ...}, or null if the code is 0. */
json_t *ez_failure_json(const struct ez_failure *failure);

#endif
