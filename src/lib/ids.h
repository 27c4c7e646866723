/* The process's table of names and ids. */
#ifndef EZ_IDS_H
#define EZ_IDS_H

#include "lib/event.h"
#include "lib/failure.h"

/* Returns the name's id, or an error. */
int ez_id_lookup(const char *name, struct ez_failure *failure);

/* Whether the id was issued. A negative one fails as its lookup did. */
int ez_id_check(int id, struct ez_failure *failure);

/* For an id that was issued. The event lasts as long as the process. */
int ez_id_event(int id, const struct ez_event **event, struct ez_failure *failure);

#endif
