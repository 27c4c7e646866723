/* Lists of events, as users type them. A bad list ends the process with a usage error. */
#ifndef EZ_EVENT_LIST_H
#define EZ_EVENT_LIST_H

#include "common/strings.h"

/* The events that stood together in braces, and so belong in one pass. Starts as {0}. */
struct ez_groups {
	size_t count;
	struct ez_names *all;
};

/*
 * Adds the events of a list such as "cycles, {a,b}:u, cpu/event=0xc0,umask=0/", without their
 * surrounding blanks and braces. Unless groups is null, those in braces are added there too.
 */
void ez_split_events(const char *text, struct ez_names *events, struct ez_groups *groups);

/* The same for all arguments, of which there must be one. */
void ez_event_arguments(char *const *arguments, struct ez_names *events, struct ez_groups *groups);

/* The same for $EZPM_RECORD_EVENTS, if there are no events yet. */
void ez_events_from_environment(struct ez_names *events, struct ez_groups *groups);

#endif
