/* All that is known about one event. */
#ifndef EZ_EXPLAIN_H
#define EZ_EXPLAIN_H

#include "cli/list/catalog.h"

struct ez_explainer {
	const struct ez_machine *made_up; /* null for this one, on which events are tried too */
	struct ez_catalog catalog;
	struct ez_resolution {
		bool tried;
		struct ez_event *event;
	} * resolutions; /* for each entry of the catalog */
};

/* An element of "events" in the JSON. *resolved: the name led to a way of counting it. */
json_t *ez_explain(const char *name, struct ez_explainer *explainer, bool *resolved);

/* Sets the facts that the catalog has. event: null if the name could not be resolved. */
void ez_identify(json_t *facts, const char *name, const struct ez_event *event,
		 struct ez_explainer *explainer);

static inline bool ez_has_type(const struct ez_event *event, uint32_t type)
{
	return event->term_count > 0 && event->terms[0].native.type == type;
}

#endif
