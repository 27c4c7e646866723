/* What an event is: the listed one that its name or its encoding leads to. */
#ifndef EZ_EXPLAIN_IDENTITY_H
#define EZ_EXPLAIN_IDENTITY_H

#include "cli/list/catalog.h"

/* Sets the facts that the catalog has. event: null if the name could not be resolved. */
void ez_identify(json_t *facts, const char *name, const struct ez_event *event,
		 const struct ez_machine *made_up);

static inline bool ez_has_type(const struct ez_event *event, uint32_t type)
{
	return event->term_count > 0 && event->terms[0].native.type == type;
}

#endif
