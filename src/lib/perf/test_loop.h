/* Work that makes a real PMU count, to find the events that open and never do. */
#ifndef EZ_TEST_LOOP_H
#define EZ_TEST_LOOP_H

#include "lib/event.h"

#define EZ_FEWEST_ITERATIONS 16

/* Arithmetic, loads and stores that miss, and hard branches. For a virtual PMU, rarer events too.
 */
void ez_test_loop(const struct ez_core_pmu *pmu, unsigned iterations);

/* Misses in the TLBs. Beyond the fewest iterations, L1 overflows. False if memory ran out. */
bool ez_test_memory(unsigned iterations);

/* Whether the event counts only instructions that this CPU does not offer, so that 0 is true. */
bool ez_cannot_occur(const struct ez_core_pmu *pmu, const struct ez_native *native);

#endif
