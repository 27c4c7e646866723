/* All that is known about one event. */
#ifndef EZ_EXPLAIN_H
#define EZ_EXPLAIN_H

#include "cli/list/catalog.h"

/*
 * An element of "events" in the JSON of ezpm explain. made_up: null for this machine, on which the
 * event is tried too. *resolved tells whether the name led to a way of counting it.
 */
json_t *ez_explain(const char *name, const struct ez_catalog *catalog,
		   const struct ez_machine *made_up, bool *resolved);

#endif
