/* Events that the simulator counts, in place of a PMU. */
#ifndef EZ_SIMULATOR_H
#define EZ_SIMULATOR_H

#include "lib/event.h"
#include "lib/failure.h"
#include "simulator/protocol.h"

/* Whether this process runs under the simulator. Every lookup is then a simulated one. */
bool ez_is_simulated(void);

/* As ez_resolve would in a simulated process. */
int ez_resolve_simulated(const char *name, struct ez_event **event, struct ez_failure *failure);

static inline bool ez_is_modelled(const struct ez_event *event)
{
	return event->simulated.added >> EZ_SIM_FIRST_MODELLED != 0;
}

uint64_t ez_simulated_count(const struct ez_event *event, const uint64_t counts[EZ_SIM_COUNTERS]);

#endif
