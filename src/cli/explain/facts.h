/* All that is known about one event. */
#ifndef EZ_FACTS_H
#define EZ_FACTS_H

#include "cli/list/catalog.h"

/* An element of "events" in the JSON. Unless the machine is made up, the event is tried too. */
json_t *ez_explain(const char *name, const struct ez_machine *made_up);

#endif
