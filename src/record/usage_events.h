/* The events that only a whole run has. They come from wait4, and the library does not know them.
 */
#ifndef REC_USAGE_EVENTS_H
#define REC_USAGE_EVENTS_H

#include <stdbool.h>
#include <strings.h>

#define REC_PEAK_MEMORY "peak-memory"
#define REC_USER_TIME "user-time"
#define REC_SYSTEM_TIME "system-time"

static inline bool rec_is_usage_event(const char *name)
{
	return strcasecmp(name, REC_PEAK_MEMORY) == 0 || strcasecmp(name, REC_USER_TIME) == 0 ||
	       strcasecmp(name, REC_SYSTEM_TIME) == 0;
}

#endif
