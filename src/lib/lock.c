#include "lib/lock.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

/* Forks are rare, so their waits poll, and leave nothing for the child to clean up. */
#define NAP_NANOSECONDS 200000
#define MOST_NAPS (EZ_FORK_WAIT_SECONDS * (1000000000 / NAP_NANOSECONDS))

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static bool fork_is_pending;
static unsigned paused_holders;
static void (*_Atomic before_fork)(void), (*_Atomic after_fork_in_child)(void);

static _Thread_local struct ez_lock_holder self __attribute__((tls_model("initial-exec")));
_Thread_local pid_t ez_forking_from __attribute__((tls_model("initial-exec")));

static void nap_unlocked(void)
{
	pthread_mutex_unlock(&mutex);
	nanosleep(&(struct timespec){0, NAP_NANOSECONDS}, NULL);
	pthread_mutex_lock(&mutex);
}

static void enter(void)
{
	self.saved_errno = errno;
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &self.cancel_state);
	pthread_mutex_lock(&mutex);
}

static void start_child(void)
{
	if (!ez_forking_from)
		return;
	ez_forking_from = 0;
	pthread_mutex_init(&mutex, NULL);
	fork_is_pending = false;
	paused_holders = 0;
	if (self.depth++ == 0)
		enter();
	after_fork_in_child();
	ez_unlock();
}

void ez_reset_if_child(void)
{
	if (ez_forking_from != getpid())
		start_child();
}

void ez_lock(void)
{
	ez_reset_after_fork();
	if (self.depth++ > 0)
		return;
	enter();
	for (unsigned naps = 0; fork_is_pending && !ez_forking_from; naps++) {
		if (naps < MOST_NAPS)
			nap_unlocked();
		else
			fork_is_pending = false;
	}
}

void ez_unlock(void)
{
	struct ez_lock_holder holder = self;

	if (--self.depth > 0)
		return;
	pthread_mutex_unlock(&mutex);
	pthread_setcancelstate(holder.cancel_state, &holder.cancel_state);
	errno = holder.saved_errno;
}

struct ez_lock_holder ez_pause_lock(void)
{
	struct ez_lock_holder holder = self;

	paused_holders++;
	self.depth = 0;
	pthread_mutex_unlock(&mutex);
	return holder;
}

void ez_resume_lock(struct ez_lock_holder holder)
{
	pthread_mutex_lock(&mutex);
	self = holder;
	if (paused_holders > 0) /* a constructor may have forked meanwhile */
		paused_holders--;
}

static void prepare_fork(void)
{
	ez_lock();
	fork_is_pending = true;
	for (unsigned naps = 0; paused_holders > 0 && naps < MOST_NAPS; naps++)
		nap_unlocked();
	ez_forking_from = getpid();
	before_fork();
	ez_unlock();
}

static void resume_parent(void)
{
	ez_lock();
	fork_is_pending = false;
	ez_forking_from = 0;
	ez_unlock();
}

static bool is_watching;

static void register_handlers(void)
{
	is_watching = pthread_atfork(prepare_fork, resume_parent, start_child) == 0;
}

bool ez_watch_forks(void (*before)(void), void (*in_child)(void))
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	before_fork = before;
	after_fork_in_child = in_child;
	pthread_once(&once, register_handlers);
	return is_watching;
}
