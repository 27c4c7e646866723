/* The ready-made sets of events, such as @flops. */
#ifndef EZ_SETS_H
#define EZ_SETS_H

#include "common/ratios.h"
#include "common/strings.h"

struct ez_ready_set {
	const char *name; /* with its @ */
	const char *summary;
	const char *events[8]; /* ended by null; @topdown has more, which depend on the CPU */
};

/* Ended by one without a name. */
extern const struct ez_ready_set ez_ready_sets[];

/* In any case. Null if there is none. */
const struct ez_ready_set *ez_find_ready_set(const char *name);

struct ez_machine;

/* The set's events for a machine, which is null for this one. */
struct ez_names ez_ready_set_events(const struct ez_ready_set *set,
				    const struct ez_machine *machine);

/* Whether the set has all the ratio's events. */
bool ez_ready_set_gives(const struct ez_ready_set *set, const struct ez_ratio *ratio);

/* Where the list has the event, under any of its usual names; the list's count if nowhere. */
size_t ez_find_event(const struct ez_names *events, const char *name);
bool ez_has_event(const struct ez_names *events, const char *name);
void ez_add_event_once(struct ez_names *events, const char *name);

/* Defines each ratio as --ratio does, and adds those of its events that the list lacks. */
void ez_add_ratio_events(struct ez_names *events, const struct ez_names *ratios);

/* What is to count the events. Beside the simulator, the machine counts what needs no PMU. */
enum ez_counted_by {
	EZ_BY_MACHINE,
	EZ_BY_SIMULATOR,
	EZ_BY_BOTH
};

/*
 * Replaces each set in the list with those of its events that can be counted and that the list
 * lacks. Says on stderr what is left out and why, unless quiet. An unknown set is a usage error.
 */
void ez_expand_sets(struct ez_names *events, enum ez_counted_by by, bool quiet);

#endif
