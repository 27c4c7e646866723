/* Each thread and each child counts its own work, and 256 threads fit in 1,024 descriptors. */
#include <pthread.h>

#include "hardware/measure.h"

#define MANY_THREADS 256

static pthread_barrier_t all_counting;

static void *count_own_loop(void *argument)
{
	unsigned long turns = (unsigned long)argument;
	unsigned long counts[2];

	CHECK_OK(ezpm_initialize());
	CHECK_OK(SET_EVENTS("instructions", "cycles"));
	pthread_barrier_wait(&all_counting);
	CHECK_OK(ezpm_begin());
	ez_spin(turns / 2);
	pthread_barrier_wait(&all_counting);
	ez_spin(turns / 2);
	CHECK_OK(ezpm_end(counts));
	CHECK_TURNS(counts[0], turns);
	return NULL; /* no ezpm_finalize: the exit must release everything */
}

static void run_threads(unsigned count, unsigned long turns)
{
	int descriptors = open_descriptors(), mappings = perf_mappings();
	pthread_t threads[MANY_THREADS];

	CHECK_OK(pthread_barrier_init(&all_counting, NULL, count));
	for (unsigned thread = 0; thread < count; thread++)
		CHECK_OK(pthread_create(&threads[thread], NULL, count_own_loop,
					(void *)(turns * (1 + thread % 4))));
	for (unsigned thread = 0; thread < count; thread++)
		CHECK_OK(pthread_join(threads[thread], NULL));
	CHECK_OK(pthread_barrier_destroy(&all_counting));
	CHECK_EQUAL(open_descriptors(), descriptors);
	CHECK_EQUAL(perf_mappings(), mappings);
}

static void child_counts_itself(void)
{
	unsigned long count;

	CHECK_EQUAL(ezpm_end(&count), EZPM_ERR_NOT_COUNTING);
	CHECK_LOOP(5000000);
	CHECK_OK(ezpm_finalize());
}

static void fork_in_mid_interval(void)
{
	const unsigned long turns = 1000000, fork_instructions = 200000;
	unsigned long count;

	CHECK_OK(SET_EVENTS("instructions"));
	CHECK_OK(ezpm_begin());
	in_child(child_counts_itself);
	ez_spin(turns);
	CHECK_OK(ezpm_end(&count));
	CHECK_BETWEEN(count, turns * EZ_SPIN_INSTRUCTIONS,
		      turns * EZ_SPIN_INSTRUCTIONS + fork_instructions);
	CHECK_LOOP(turns);
}

int main(void)
{
	struct rlimit descriptors = {1024, 1024};

	require_known_loop();
	CHECK_OK(setrlimit(RLIMIT_NOFILE, &descriptors));
	fork_in_mid_interval();
	run_threads(4, 4000000);
	run_threads(MANY_THREADS, 50000);
	return 0;
}
