/* All that is known about one event. */
#ifndef EZ_EXPLAIN_H
#define EZ_EXPLAIN_H

#include "cli/list/catalog.h"

/* An element of "events" in the JSON. Unless the machine is made up, the event is tried too. */
json_t *ez_explain(const char *name, struct ez_catalog *catalog);

/* Sets the facts that the catalog has. event: null if the name could not be resolved. */
void ez_identify(json_t *facts, const char *name, const struct ez_event *event,
		 struct ez_catalog *catalog);

static inline bool ez_has_type(const struct ez_event *event, uint32_t type)
{
	return event->term_count > 0 && event->terms[0].native.type == type;
}

#endif
