/* What a fork does to the library. lock.h says how other threads are kept out meanwhile. */
#include "lib/plugins/plugin.h"
#include "lib/sys.h"
#include "lib/thread_state.h"
#include "lib/warning.h"

static void before_fork(void)
{
	ez_read_through(NULL);
}

/* Most children exec at once, so the set is not opened again until it is needed. */
static void in_forked_child(void)
{
	ez_plugins_forget_other_threads();
	ez_release_inherited_sets();
	if (ez_self.thread)
		ez_self.thread->id = ez_sys_thread_id();
	ez_discard_other_threads(false);
	if (ez_self.state == BEGIN_FAILED || ez_is_interval_open())
		ez_self.state = READY;
	ez_forget_warnings();
	ez_sys_forget_bytes_read();
}

bool ez_handle_forks(void)
{
	return ez_watch_forks(before_fork, in_forked_child);
}

/* Early, as some C libraries hang if a fork handler registers another, and none would run it. */
__attribute__((constructor(101))) static void watch_forks(void)
{
	ez_handle_forks();
}
