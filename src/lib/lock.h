/*
 * The library's one lock. It covers lookups and the opening and closing of sets, and is never
 * taken in an interval that goes well.
 *
 * Only the library's own code runs under it. The dynamic loader, plug-ins and the program's fork
 * handlers may each wait for a thread that wants it, so it is paused for the first two, and is not
 * held across a fork: other threads are only asked to stay out for that long.
 */
#ifndef EZ_LOCK_H
#define EZ_LOCK_H

#include <stdbool.h>
#include <sys/types.h>

/* They nest. The holder cannot be cancelled, and the outermost ez_unlock restores errno. */
void ez_lock(void);
void ez_unlock(void);

struct ez_lock_holder {
	unsigned depth;
	int saved_errno, cancel_state;
};

/* Lets other threads have the lock in between, so shared data must be in order here. */
struct ez_lock_holder ez_pause_lock(void);
void ez_resume_lock(struct ez_lock_holder holder);

/*
 * Has the forking thread call these two under the lock, before each fork and in its child.
 * Only the first call counts. Returns false for want of memory.
 */
bool ez_watch_forks(void (*before)(void), void (*in_child)(void));

/* The parent's pid while this thread runs fork handlers, and otherwise 0. */
extern _Thread_local pid_t ez_forking_from __attribute__((tls_model("initial-exec")));

/* The program's child handlers may run before ours, so each way into the library checks this. */
static inline void ez_catch_up_with_fork(void)
{
	if (ez_forking_from) {
		ez_lock();
		ez_unlock();
	}
}

#endif
