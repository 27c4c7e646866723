/* What many counting threads cost in memory, and what they cost each other in time. */
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>

#include "bench/bench.h"

#define ROUNDS 21
#define STRETCHES 201 /* in one round */

struct worker {
	pthread_t thread;
	const struct events *events;
	size_t cpu;
	double cost;
};

static pthread_barrier_t step;

static void start_workers(struct worker *workers, int count, unsigned parties,
			  void *(*body)(void *))
{
	pthread_attr_t attributes;

	CHECK_OK(pthread_barrier_init(&step, NULL, parties));
	CHECK_OK(pthread_attr_init(&attributes));
	CHECK_OK(pthread_attr_setstacksize(&attributes, 256 << 10));
	for (int worker = 0; worker < count; worker++)
		CHECK_OK(pthread_create(&workers[worker].thread, &attributes, body,
					&workers[worker]));
	pthread_attr_destroy(&attributes);
}

static void join_workers(struct worker *workers, int count)
{
	for (int worker = 0; worker < count; worker++)
		CHECK_OK(pthread_join(workers[worker].thread, NULL));
	pthread_barrier_destroy(&step);
}

static void *hold_a_set(void *argument)
{
	struct worker *worker = argument;
	unsigned long counts[MOST_EVENTS];
	void *volatile block = malloc(1); /* malloc's own state for the thread is not ours */

	pthread_barrier_wait(&step);
	pthread_barrier_wait(&step);
	CHECK(ezpm_from_c.open(worker->events));
	ezpm_from_c.run(1, counts);
	pthread_barrier_wait(&step);
	pthread_barrier_wait(&step);
	ezpm_from_c.close();
	free(block);
	return NULL;
}

static double heap_bytes(void)
{
	struct mallinfo2 heap = mallinfo2();

	return (double)(heap.uordblks + heap.hblkhd);
}

double heap_per_thread(const struct events *events, int threads)
{
	struct worker *workers = calloc((size_t)threads, sizeof(*workers));
	struct rlimit descriptors;

	CHECK(workers);
	CHECK_OK(getrlimit(RLIMIT_NOFILE, &descriptors));
	descriptors.rlim_cur = descriptors.rlim_max;
	CHECK_OK(setrlimit(RLIMIT_NOFILE, &descriptors));
	for (int worker = 0; worker < threads; worker++)
		workers[worker].events = events;
	start_workers(workers, threads, (unsigned)threads + 1, hold_a_set);

	pthread_barrier_wait(&step);
	double before = heap_bytes();
	pthread_barrier_wait(&step);
	pthread_barrier_wait(&step);
	double bytes = (heap_bytes() - before) / threads;
	pthread_barrier_wait(&step);

	join_workers(workers, threads);
	free(workers);
	return bytes;
}

/* In shared memory, so that processes can be workers too. */
static struct team {
	pthread_barrier_t step;
	struct worker workers[CPU_SETSIZE];
} * team;

static void *time_intervals(void *argument)
{
	struct worker *worker = argument;
	unsigned long counts[MOST_EVENTS];
	double costs[STRETCHES];
	cpu_set_t only;

	CPU_ZERO(&only);
	CPU_SET(worker->cpu, &only);
	CHECK_OK(sched_setaffinity(0, sizeof(only), &only));
	CHECK(ezpm_from_c.open(worker->events));
	pthread_barrier_wait(&team->step);
	for (int stretch = 0; stretch < STRETCHES; stretch++) {
		double before = nanoseconds.read();

		ezpm_from_c.run(nanoseconds.intervals, counts);
		costs[stretch] = nanoseconds.read() - before;
	}
	worker->cost = median(costs, STRETCHES);
	pthread_barrier_wait(&team->step);
	ezpm_from_c.close();
	return NULL;
}

static double mean_cost(struct worker *workers, int count, bool as_processes)
{
	pthread_barrierattr_t shared;
	double total = 0;
	int status = 0;

	CHECK_OK(pthread_barrierattr_init(&shared));
	CHECK_OK(pthread_barrierattr_setpshared(&shared, PTHREAD_PROCESS_SHARED));
	CHECK_OK(pthread_barrier_init(&team->step, &shared, (unsigned)count));
	for (struct worker *worker = workers; worker < workers + count; worker++) {
		if (!as_processes) {
			CHECK_OK(pthread_create(&worker->thread, NULL, time_intervals, worker));
			continue;
		}
		pid_t child = fork();
		CHECK(child >= 0);
		if (child == 0)
			_exit(time_intervals(worker) != NULL);
	}
	for (int i = 0; i < count; i++)
		CHECK(as_processes ? wait(&status) > 0 && status == 0
				   : pthread_join(workers[i].thread, NULL) == 0);
	for (int i = 0; i < count; i++)
		total += workers[i].cost;
	pthread_barrier_destroy(&team->step);
	return total / count;
}

struct slowdown slowdown_on_all_cpus(const struct events *events)
{
	double alone[ROUNDS], threads[ROUNDS], processes[ROUNDS];
	cpu_set_t allowed;
	int count = 0;

	team = mmap(NULL, sizeof(*team), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	CHECK(team != MAP_FAILED);
	CHECK_OK(sched_getaffinity(0, sizeof(allowed), &allowed));
	for (size_t cpu = 0; cpu < CPU_SETSIZE; cpu++)
		if (CPU_ISSET(cpu, &allowed))
			team->workers[count++] = (struct worker){.events = events, .cpu = cpu};
	CHECK(count > 0);
	for (int round = 0; round < ROUNDS; round++) {
		alone[round] = mean_cost(&team->workers[round % count], 1, false);
		threads[round] = mean_cost(team->workers, count, false);
		processes[round] = mean_cost(team->workers, count, true);
	}
	CHECK_OK(munmap(team, sizeof(*team)));
	return (struct slowdown){count, median(threads, ROUNDS) / median(alone, ROUNDS),
				 median(processes, ROUNDS) / median(alone, ROUNDS)};
}
