/* Lists of events, as users type them. */
#ifndef EZ_EVENT_LIST_H
#define EZ_EVENT_LIST_H

#include "common/strings.h"

/*
 * Adds the events of a list such as "cycles, cpu/event=0xc0,umask=0/", without their surrounding
 * blanks. Returns 0, or reports an empty or overlong name and returns EZ_EXIT_USAGE.
 */
int ez_split_events(const char *text, struct ez_names *events);

/* The same for all arguments, of which there must be one. */
int ez_event_arguments(char *const *arguments, struct ez_names *events);

#endif
