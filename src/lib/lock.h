/*
 * The library's one lock. It covers lookups and the opening and closing of sets, and is never
 * taken in an interval that goes well.
 *
 * One rule shapes it: no code but the library's runs under it. The dynamic loader, a plug-in and
 * the program's fork handlers each have locks of their own, whose holder may be about to call us.
 *
 * - Around the loader and plug-ins, the holder pauses the lock, and resumes it afterwards.
 * - It is not held across a fork. The forking thread waits for paused holders, and then asks other
 *   threads to stay out until the fork is over, so that the child gets whole data.
 * - A plug-in's calls must not overlap, so each plug-in has a mutex too, taken during a pause.
 *
 * The last two waits can close a circle that the library cannot see, and so they end by themselves:
 *
 * - A prepare handler waits for a thread that is staying out. That thread goes in after
 *   EZ_FORK_WAIT_SECONDS, and the fork is merely late. A fork that waits for a paused holder goes
 *   ahead after as long.
 * - A plug-in waits for the loader, while a constructor that the loader runs wants that plug-in.
 *   The constructor's call fails after EZ_PLUGIN_WAIT_SECONDS. This wait is the longer one,
 *   because it ends in an error, and a plug-in may simply be slow.
 */
#ifndef EZ_LOCK_H
#define EZ_LOCK_H

#include <stdbool.h>
#include <sys/types.h>

#define EZ_FORK_WAIT_SECONDS 2
#define EZ_PLUGIN_WAIT_SECONDS 8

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

/* Runs in_child now, if this is the child of a fork and that has not been done. */
void ez_reset_if_child(void);

/* The program's child handlers may run before ours, so each way into the library checks this. */
static inline void ez_reset_after_fork(void)
{
	if (ez_forking_from)
		ez_reset_if_child();
}

#endif
