/* A virtual PMU may open an event, give it running time, and never count it. */
#ifndef EZ_TEST_LOOP_H
#define EZ_TEST_LOOP_H

#include "lib/event.h"
#include "lib/failure.h"

/* Opens the event, and fails if it reads 0 for a loop that is sure to provoke it. */
int ez_see_counting(const struct ez_event *event, struct ez_options options,
		    struct ez_failure *failure);

#endif
