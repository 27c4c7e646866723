/*
 * A negative id says only how its lookup failed, so the lookups that failed in each way are kept.
 * The caller holds the library's lock.
 */
#ifndef EZ_FAILED_LOOKUPS_H
#define EZ_FAILED_LOOKUPS_H

#include "lib/failure.h"

void ez_note_failed_lookup(const char *name, const struct ez_failure *failure);

/* Explains an error code that was given as an id, and returns it. */
int ez_recall_failed_lookups(int code, struct ez_failure *failure);

#endif
