/* SYSTEM:EVENT, from tracefs. */
#ifndef EZ_TRACEPOINT_H
#define EZ_TRACEPOINT_H

#include "lib/failure.h"

/* Where tracefs lists the tracepoints. Fails if it is not mounted or not readable. */
int ez_tracepoint_root(const char **path, struct ez_failure *failure);

#endif
