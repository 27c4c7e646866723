/* Lists of events, as users type them. */
#ifndef EZ_EVENT_LIST_H
#define EZ_EVENT_LIST_H

#include "common/strings.h"

/* The events that stood together in braces, and so belong in one pass. Starts as {0}. */
struct ez_groups {
	size_t count;
	struct ez_names *all;
};

void ez_groups_free(struct ez_groups *groups);

/*
 * Adds the events of a list such as "cycles, {a,b}:u, cpu/event=0xc0,umask=0/", without their
 * surrounding blanks and braces. Unless groups is null, those in braces are added there too.
 * Returns 0, or reports an empty or overlong name or a stray brace and returns EZ_EXIT_USAGE.
 */
int ez_split_groups(const char *text, struct ez_names *events, struct ez_groups *groups);
int ez_split_events(const char *text, struct ez_names *events);

/* The same for all arguments, of which there must be one. */
int ez_event_arguments(char *const *arguments, struct ez_names *events, struct ez_groups *groups);

#endif
