/* Learning that a process has ended, and how, without being its parent. */
#ifndef REC_WATCH_H
#define REC_WATCH_H

#include "record/records.h"

struct rec_watch {
	pid_t pid; /* 0 for a process in another pid namespace, which never counts as gone */
	int pidfd; /* to be polled and closed; -1 without a pid, or before Linux 5.3 */
};

struct rec_watch rec_watch(const struct rec_identity *identity);
bool rec_is_gone(const struct rec_watch *watch);

/* False if it was killed, or if that cannot be told any more. */
bool rec_has_exited(const struct rec_watch *watch);

#endif
