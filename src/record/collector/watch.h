/* Learning of the end of a process that is not our child. */
#ifndef REC_WATCH_H
#define REC_WATCH_H

#include <stdbool.h>
#include <sys/types.h>

struct rec_watch {
	pid_t pid; /* 0 if the process is in another namespace */
	int pidfd; /* or -1 */
};

struct rec_watch rec_watch(pid_t pid);
bool rec_is_gone(const struct rec_watch *watch);

/* For one that is gone: what wait has given, or -1 if the kernel does not tell. */
int rec_wait_status(const struct rec_watch *watch);

#endif
