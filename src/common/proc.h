/* What /proc tells of another process. */
#ifndef REC_PROC_H
#define REC_PROC_H

#include <stdbool.h>
#include <stddef.h>

/* Stores the start of /proc/PID/name and a null byte. Returns the length: 0 if it is unreadable. */
size_t rec_read_proc(int pid, const char *name, char *text, size_t size);

struct rec_status {
	int parent;
	bool zombie;
	int wait_status; /* of a zombie */
};

bool rec_read_status(int pid, struct rec_status *status);

/* Of its living threads; pid 0 is the caller. 0 if /proc does not tell. */
unsigned rec_count_threads(int pid);

/* Stores the children of its main thread, as far as there is room, and returns their number. */
size_t rec_list_children(int pid, int *children, size_t room);

#endif
