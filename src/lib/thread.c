/* A thread's life: initialize, finalize, and its exit. */
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "lib/sys.h"
#include "lib/thread_state.h"

/*
 * The program's own key destructors may still call the library, so ours puts itself off. It keeps
 * out of the very last round, in which sanitizers take the thread apart.
 */
#define EXIT_ROUNDS (PTHREAD_DESTRUCTOR_ITERATIONS - 1)

static pthread_key_t exit_key;
static bool has_exit_key;

int ez_finalize(void)
{
	struct thread *thread = ez_self.thread;

	if (!thread)
		return ez_refuse_uninitialized();
	ez_lock();
	const uint8_t counts_to_mark = ez_self.counts_to_mark;

	memset(&ez_self, 0, sizeof(ez_self));
	ez_self.counts_to_mark = counts_to_mark;
	pthread_setspecific(exit_key, NULL);
	ez_discard_thread(thread);
	ez_unlock();
	return 0;
}

static void at_thread_exit(void *own)
{
	struct thread *thread = own;

	if (++thread->exit_rounds >= EXIT_ROUNDS || pthread_setspecific(exit_key, thread) != 0) {
		ez_finalize();
	} else if (ez_has_idle_set()) {
		/* This may be the last that is heard of it. A later begin opens the set again. */
		ez_read_through(NULL);
		ez_set_release(thread->choice.set);
	}
}

int ez_initialize(void)
{
	if (ez_self.thread)
		return 0;
	const bool sees_forks = ez_handle_forks();

	ez_lock();
	struct thread *thread = ez_sys_allocate(sizeof(*thread));

	has_exit_key = has_exit_key || pthread_key_create(&exit_key, at_thread_exit) == 0;
	if (thread && sees_forks && has_exit_key && pthread_setspecific(exit_key, thread) == 0) {
		ez_list_thread(thread);
		ez_self.thread = thread;
		ez_self.state = NO_SET;
	} else {
		free(thread);
		ez_self.last_error = "ezpm_initialize ran out of memory or of pthread "
				     "keys: free some, and call it again";
	}
	ez_unlock();
	return ez_self.thread ? 0 : EZPM_ERR_RESOURCES;
}
