#include "lib/thread.h"

#include "lib/warning.h"
#include <pthread.h>
#include <stdlib.h>

#include "lib/ids.h"
#include "lib/lock.h"
#include "lib/trial.h"

_Thread_local struct ez_self ez_self __attribute__((tls_model("initial-exec")));

static struct ez_thread *threads;
static pthread_key_t exit_key;
static bool watching_exits, watching_forks;

static void release(struct ez_thread *thread, bool inherited)
{
	if (thread->next)
		thread->next->link = thread->link;
	*thread->link = thread->next;
	ez_set_close(thread->set, inherited);
	free(thread);
}

static void drop_set(struct ez_thread *thread, enum ez_state state, bool inherited)
{
	ez_set_close(thread->set, inherited);
	thread->set = NULL;
	ez_self.direct = NULL;
	ez_self.state = state;
}

static void at_thread_exit(void *thread)
{
	(void)thread;
	ez_thread_stop();
}

static void in_forked_child(void)
{
	struct ez_thread *own = ez_self.thread;

	for (struct ez_thread *thread = threads, *next; thread; thread = next) {
		next = thread->next;
		if (thread != own)
			release(thread, true);
	}
	/* Most children exec at once, so the set is not opened again until it is needed. */
	if (own && own->set) {
		drop_set(own, EZ_SET_CLOSED, true);
		own->cause.code = 0;
	}
	watching_forks = true; /* a fork inside watch_forks makes the child run it again */
	ez_forget_warnings();
	ez_sys_forget_bytes_read();
	ez_unlock();
}

static void watch_forks(void)
{
	if (!watching_forks)
		watching_forks = pthread_atfork(ez_lock, ez_unlock, in_forked_child) == 0;
}

int ez_thread_start(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, watch_forks);
	ez_lock();
	if (!watching_exits)
		watching_exits = pthread_key_create(&exit_key, at_thread_exit) == 0;

	struct ez_thread *thread = ez_sys_allocate(sizeof(*thread));
	if (thread && watching_forks && watching_exits &&
	    pthread_setspecific(exit_key, thread) == 0) {
		thread->next = threads;
		thread->link = &threads;
		if (threads)
			threads->link = &thread->next;
		ez_self.thread = threads = thread;
		ez_self.state = EZ_NO_SET;
	} else {
		free(thread);
		ez_self.last_error = "ezpm_initialize ran out of memory or of pthread keys: free "
				     "some, and call it again";
	}
	ez_unlock();
	return ez_self.thread ? 0 : EZPM_ERR_RESOURCES;
}

void ez_thread_stop(void)
{
	ez_lock();
	pthread_setspecific(exit_key, NULL);
	release(ez_self.thread, false);
	ez_self = (struct ez_self){.fill = ez_self.fill};
	ez_unlock();
}

int ez_thread_open_set(struct ez_thread *thread, struct ez_failure *failure)
{
	const struct ez_event *events[EZPM_MAX_EVENTS];
	int result = 0;

	ez_lock();
	for (unsigned i = 0; result == 0 && i < thread->id_count; i++)
		result = ez_id_event(thread->ids[i], &events[i], failure);
	if (result == 0) {
		result = ez_set_open(events, thread->id_count, thread->options, &thread->set,
				     failure);
		if (result == EZPM_ERR_CONFLICT)
			result = ez_trial_explain_conflict(events, thread->id_count,
							   thread->options, failure);
	}
	if (result == 0) {
		ez_self.direct = thread->set->direct;
		ez_self.state = EZ_READY;
	}
	ez_unlock();
	return result;
}

void ez_thread_close_set(struct ez_thread *thread, enum ez_state state)
{
	ez_lock();
	drop_set(thread, state, false);
	ez_unlock();
}

int ez_thread_failed(const struct ez_failure *failure)
{
	struct ez_failure *latest = &ez_self.thread->latest;

	if (failure != latest)
		*latest = *failure;
	ez_self.thread->last_error = ez_sentence(latest);
	ez_self.last_error = ez_self.thread->last_error.text;
	return latest->code;
}

int ez_thread_uninitialized(void)
{
	ez_self.last_error =
		"this thread has not called ezpm_initialize, or has finalized since. OpenMP brings "
		"new threads when a team shrinks and grows again, so call ezpm_initialize and "
		"ezpm_set_events at the start of every parallel region; both are cheap to repeat";
	return EZPM_ERR_NOT_INITIALIZED;
}
