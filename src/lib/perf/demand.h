/* How many counters a set needs, how many there are, and what would free enough of them. */
#ifndef EZ_PERF_DEMAND_H
#define EZ_PERF_DEMAND_H

#include "lib/event.h"
#include "lib/failure.h"

enum ez_relief {
	EZ_NO_RELIEF, /* the set would not fit an idle PMU either */
	EZ_STOP_WATCHDOG,
	EZ_STOP_OTHER_USERS,
};

/* For a set that did not fit: puts the numbers into the cause. The caller holds the lock. */
enum ez_relief ez_explain_demand(const struct ez_event *const *events, unsigned count,
				 struct ez_failure *failure);

#endif
