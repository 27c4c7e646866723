/* Why perf_event_open refused, in words that lead to the cure. */
#ifndef EZ_PERF_ERRORS_H
#define EZ_PERF_ERRORS_H

#include "lib/event.h"
#include "lib/failure.h"

/* error: a negated errno. in_company: the native was to join a group. Returns the code. */
int ez_perf_refusal(int error, const struct ez_native *native, bool on_core_pmu, bool in_company,
		    struct ez_failure *failure);

/* For a group that opened, but found no free counters. */
int ez_perf_no_room(struct ez_failure *failure);

#endif
