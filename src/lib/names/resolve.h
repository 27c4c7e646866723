/* From a name to its description. Nothing here counts anything. */
#ifndef EZ_RESOLVE_H
#define EZ_RESOLVE_H

#include "lib/failure.h"
#include "lib/machine.h"
#include "lib/names/catalog.h"

/*
 * name: trimmed, 1 to EZ_MAX_NAME bytes. machine: null for this one.
 * *event is one block, released with free. The caller holds the library's lock.
 */
int ez_resolve(const char *name, const struct ez_machine *machine, struct ez_event **event,
	       struct ez_failure *failure);

/* Starts libpfm4 unless it is running. */
int ez_libpfm_start(struct ez_failure *failure);

/* Where tracefs lists the tracepoints. Fails if it is not mounted or not readable. */
int ez_tracepoint_root(const char **path, struct ez_failure *failure);

#endif
