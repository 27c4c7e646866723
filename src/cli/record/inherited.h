/* perf counters that start at a child's exec, and that its threads and children inherit. */
#ifndef REC_INHERITED_H
#define REC_INHERITED_H

#include "lib/tool.h"

/*
 * Call it for all events first. It opens the terms that only the lowest counters count rightly, in
 * the order in which the library tries them. Returns whether there are any.
 */
bool rec_open_restricted(const struct ez_event *event, pid_t child);

/*
 * They are not pinned, so the program's own counters and its regions' always come first. The
 * event is of a perf family, and is to outlive its counters. Null after a failure.
 */
struct rec_inherited *rec_open_inherited(const struct ez_event *event, pid_t child,
					 struct ez_failure *failure);

/* False if the event was off the counters for a part of the time. It frees them. */
bool rec_close_inherited(struct rec_inherited *self, uint64_t *count);

#endif
