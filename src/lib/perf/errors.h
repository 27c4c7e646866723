/* Why perf refused, in words that lead to the cure. These return the code. */
#ifndef EZ_PERF_ERRORS_H
#define EZ_PERF_ERRORS_H

#include "lib/event.h"
#include "lib/failure.h"

/* error: a negated errno. pmu: null outside the core family. in_company: it was to join a group. */
int ez_perf_refusal(int error, const struct ez_native *native, const struct ez_core_pmu *pmu,
		    bool in_company, struct ez_failure *failure);

/* For a group that opened, but found no free counters. */
int ez_perf_no_room(struct ez_failure *failure);

/* For an event that is on a counter which cannot count it. */
int ez_perf_misplaced(int code, struct ez_failure *failure);

/* For one that might be, since nothing shows where it is. */
int ez_perf_counters_unknown(bool multiplexed, struct ez_failure *failure);

#endif
