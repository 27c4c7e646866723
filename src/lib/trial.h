/* Questions that only trying can answer. */
#ifndef EZ_TRIAL_H
#define EZ_TRIAL_H

#include "lib/event.h"
#include "lib/failure.h"

enum ez_verdict {
	EZ_COUNTS,
	EZ_UNDECIDED, /* a passing shortage of descriptors or counters, which failure describes */
	EZ_REFUSED,
};

/* Whether this machine can count the event alone. */
enum ez_verdict ez_trial_event(const struct ez_event *event, struct ez_options options,
			       struct ez_failure *failure);

/*
 * Adds to ez_set_open's EZPM_ERR_CONFLICT the first event that does not fit, how many counters are
 * needed, and the cures that will work.
 */
int ez_trial_explain_conflict(const struct ez_event *const *events, unsigned count,
			      struct ez_options options, struct ez_failure *failure);

#endif
