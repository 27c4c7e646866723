/* Faults of a group that show only in a trial, in which other events stand in for some. */
#ifndef EZ_STAND_INS_H
#define EZ_STAND_INS_H

#include "lib/perf/group.h"

/* These two return 0 or EZPM_ERR_CONFLICT. Any other fault is left for ez_group_open to find. */

/* Whether counters 0 to 3 suffice, for a group that may not be seen while it runs. */
int ez_check_low_counters(const struct ez_group_request *request, struct ez_failure *failure);

/* Whether a hypervisor counts all members at once. It runs a test loop on the calling thread. */
int ez_check_host_counters(const struct ez_group_request *request, struct ez_failure *failure);

/* Whether the sets that are open now may leave the host no counter for another event. */
bool ez_host_is_short_of_counters(const struct ez_core_pmu *pmu);

#endif
