/* The six calls in the program's fork handlers, registered before the library's and after. */
#include <pthread.h>
#include <semaphore.h>

#include "embedded/sources.h"

static struct handlers {
	void (*prepare)(void), (*parent)(void), (*child)(void);
} early, late;

#define HANDLER(when, what)                                                                        \
	static void when##_##what(void)                                                            \
	{                                                                                          \
		if ((when).what)                                                                   \
			(when).what();                                                             \
	}
HANDLER(early, prepare)
HANDLER(early, parent)
HANDLER(early, child)
HANDLER(late, prepare)
HANDLER(late, parent)
HANDLER(late, child)

static void register_early(void)
{
	pthread_atfork(early_prepare, early_parent, early_child);
}

/* It runs before any library's constructor. */
__attribute__((section(".preinit_array"), used)) static void (*preinit)(void) = register_early;

static void start_afresh(void)
{
	CHECK_OK(ezpm_finalize());
	CHECK_OK(ezpm_initialize());
	CHECK_OK(choose_every_source());
	check_interval();
}

static void begin(void)
{
	CHECK_OK(ezpm_begin());
	take_faults();
}

static void has_no_interval(void)
{
	unsigned long count[EZPM_MAX_EVENTS];

	CHECK_EQUAL(ezpm_end(count), EZPM_ERR_NOT_COUNTING);
	CHECK_EQUAL(perf_mappings(), 0);
	check_interval();
}

/* A leak checker would miss the threads that the child lacks. */
static void child_counts(void)
{
	alarm(60);
	check_interval();
	_exit(0);
}

static void child_ends(void)
{
	check_end();
	_exit(0);
}

static void fork_with(struct handlers *when)
{
	*when = (struct handlers){start_afresh, start_afresh, start_afresh};
	in_child(child_counts);
	*when = (struct handlers){check_interval, check_interval, check_interval};
	in_child(child_counts);
	*when = (struct handlers){begin, check_end, has_no_interval};
	in_child(child_counts);
	*when = (struct handlers){check_end, begin, begin};
	begin();
	in_child(child_ends);
	check_end();
	*when = (struct handlers){0};
}

static pthread_mutex_t programs_lock = PTHREAD_MUTEX_INITIALIZER;
static sem_t locked, forking, forked;

static void *call_under_the_programs_lock(void *unused)
{
	pthread_mutex_lock(&programs_lock);
	sem_post(&locked);
	sem_wait(&forking);
	CHECK_OK(ezpm_initialize());
	CHECK_OK(choose_every_source());
	pthread_mutex_unlock(&programs_lock);
	sem_wait(&forked);
	return unused;
}

static void take_the_programs_lock(void)
{
	sem_post(&forking);
	pthread_mutex_lock(&programs_lock);
}

/* The usual prepare handler takes a lock, whose holder may be about to call the library. */
static void handler_waits_for_a_caller(struct handlers *when)
{
	pthread_t thread;

	CHECK_OK(pthread_create(&thread, NULL, call_under_the_programs_lock, NULL));
	sem_wait(&locked);
	when->prepare = take_the_programs_lock;
	in_child(child_counts);
	when->prepare = NULL;
	pthread_mutex_unlock(&programs_lock);
	sem_post(&forked);
	CHECK_OK(pthread_join(thread, NULL));
}

int main(void)
{
	alarm(120);
	CHECK(!sem_init(&locked, 0, 0) && !sem_init(&forking, 0, 0) && !sem_init(&forked, 0, 0));
	use_built_plugins();
	require_perf();
	CHECK_OK(choose_every_source());
	CHECK_OK(pthread_atfork(late_prepare, late_parent, late_child));
	fork_with(&early);
	fork_with(&late);
	handler_waits_for_a_caller(&early);
	handler_waits_for_a_caller(&late);
	return 0;
}
