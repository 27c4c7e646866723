/* The six calls in the program's own clean-up code, whether that comes before ours or after. */
#include <pthread.h>

#include "embedded/sources.h"

/* What C++ registers a thread_local's destructor with. */
int __cxa_thread_atexit_impl(void (*destroy)(void *), void *object, void *module)
	__attribute__((weak));
extern void *__dso_handle;

static pthread_key_t keys[2], *key; /* one made before the library's, and one after */
static int chosen_round, finished;
static void (*in_destructor)(void);

static void destroy(void *round)
{
	if ((long)round < chosen_round) {
		CHECK_OK(pthread_setspecific(*key, (char *)round + 1));
		return;
	}
	in_destructor();
	finished++;
}

static void start_counting(void)
{
	CHECK_OK(ezpm_initialize());
	CHECK_OK(choose_every_source());
}

static void count_from_the_start(void)
{
	start_counting();
	check_interval();
}

static void end_and_finalize(void)
{
	check_end();
	CHECK_OK(ezpm_finalize());
}

static void *arm(void *unused)
{
	if (key)
		CHECK_OK(pthread_setspecific(*key, (void *)1));
	else
		CHECK_OK(__cxa_thread_atexit_impl(destroy, (void *)1, &__dso_handle));
	return unused;
}

static void *start_and_arm(void *unused)
{
	start_counting();
	return arm(unused);
}

static void *begin_and_arm(void *unused)
{
	start_and_arm(unused);
	CHECK_OK(ezpm_begin());
	take_faults();
	return unused;
}

static void run(void *(*body)(void *), void (*destructor)(void))
{
	int descriptors = open_descriptors(), before = finished;
	pthread_t thread;

	in_destructor = destructor;
	CHECK_OK(pthread_create(&thread, NULL, body, NULL));
	CHECK_OK(pthread_join(thread, NULL));
	CHECK_EQUAL(finished, before + 1);
	CHECK_EQUAL(open_descriptors(), descriptors);
	CHECK_EQUAL(perf_mappings(), 0);
}

static void run_all(void)
{
	run(begin_and_arm, check_end);
	run(begin_and_arm, end_and_finalize);
	run(start_and_arm, check_interval);
	run(arm, count_from_the_start);
}

static void say_that_it_ended(void)
{
	check_end();
	fputs("ended", stderr);
}

static void end_at_exit(void)
{
	CHECK_OK(atexit(say_that_it_ended));
	start_counting();
	CHECK_OK(ezpm_begin());
	take_faults();
}

int main(void)
{
	CHECK_OK(pthread_key_create(&keys[0], destroy));
	use_built_plugins();
	require_perf();
	CHECK_OK(pthread_key_create(&keys[1], destroy));

	CHECK_CONTAINS(in_child(end_at_exit), "ended");
	if (__cxa_thread_atexit_impl)
		run_all();
	for (key = keys; key < keys + LENGTH(keys); key++)
		for (chosen_round = 1; chosen_round <= 2; chosen_round++)
			run_all();

	/* After the library has let go, a thread can still start afresh. */
	key = &keys[1];
	chosen_round = 3;
	run(start_and_arm, count_from_the_start);
	return 0;
}
