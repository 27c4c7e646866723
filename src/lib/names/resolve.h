/* From a name to its description. Nothing here counts anything. */
#ifndef EZ_RESOLVE_H
#define EZ_RESOLVE_H

#include "lib/event.h"
#include "lib/failure.h"

/*
 * name: trimmed, 1 to EZ_MAX_NAME bytes. machine: null for this one.
 * *event is one block, released with free. The caller holds the library's lock.
 */
int ez_resolve(const char *name, const struct ez_machine *machine, struct ez_event **event,
	       struct ez_failure *failure);

#endif
