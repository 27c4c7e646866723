/* Where a CPU miscounts, and the kernel does not know. */
#ifndef EZ_ERRATA_H
#define EZ_ERRATA_H

#include "lib/event.h"

/* A bit for each general counter that the kernel may give this event, and that would miscount it.
 */
uint32_t ez_cpu_bad_counters(const struct ez_core_pmu *pmu, const struct ez_native *native);

#endif
