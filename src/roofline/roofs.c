/*
 * All threads follow one schedule, in which each test has a short period in each round. A roof is
 * the work of one of its best periods. So threads never wait for each other, a disturbance spoils
 * only some periods, and a thread that is late cannot raise a roof.
 */
#include "roofline/roofs.h"

#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>
#include <time.h>

#include "common/lists.h"
#include "common/messages.h"
#include "lib/tool.h"
#include "roofline/kernels.h"
#include "roofline/topology.h"

#define ROUNDS 15
#define SKIPPED_ROUNDS 3     /* the fastest, whose speed a longer run would not keep up */
#define PERIOD 0.012	     /* in seconds */
#define TIME_TO_START 100e-6 /* for each thread */
#define QUIET 0.8 /* the least share of their CPUs that the threads get on a quiet machine */

/* The work between two looks at the clock */
#define TURNS 10000
#define STEP ((size_t)1 << 20) /* bytes of each array */

/* For all threads together, in case the kernel does not tell the size of the last cache. */
#define LEAST_MEMORY ((size_t)256 << 20)

enum test {
	SCALAR,
	VECTOR,
	CACHE_LOAD, /* one for each level */
	MEMORY_LOAD = CACHE_LOAD + EZ_CACHE_LEVELS,
	MEMORY_TRIAD,
	TESTS
};

struct worker {
	pthread_t thread;
	const struct ez_placement *place;
	struct ez_kernels kernels;
	double *arrays; /* three, one after the other */
	size_t length;	/* of each, in bytes */
	size_t offset;	/* where the tests of memory go on */
	double start, cpu_time;
	double work[ROUNDS][TESTS]; /* FLOPs or bytes */
};

static double seconds_of(clockid_t clock)
{
	struct timespec time;
	clock_gettime(clock, &time);
	return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double now(void)
{
	return seconds_of(CLOCK_MONOTONIC);
}

static double run_flops(const struct ez_flop_kernel *kernel)
{
	kernel->run(TURNS);
	return (double)TURNS * kernel->flops;
}

/* Returns the bytes that it went through in each array. */
static double run_bytes(const struct worker *worker, ez_byte_kernel *kernel, size_t offset,
			size_t length)
{
	double *a = worker->arrays + offset / sizeof(*a);
	const size_t apart = worker->length / sizeof(*a), passes = (STEP + length - 1) / length;
	kernel(a, a + apart, a + 2 * apart, length, passes);
	return (double)(length * passes);
}

/* The arrays overflow the level above, and stay well inside this one. */
static double run_in_cache(const struct worker *worker, unsigned level)
{
	const struct ez_cache *caches = worker->place->caches;
	const size_t above = level ? caches[level - 1].share : 0, half = caches[level].share / 2;
	const size_t bytes = above + (above && 7 * above < half ? 7 * above : half);
	const size_t length = bytes / 3 / EZ_KERNEL_BLOCK * EZ_KERNEL_BLOCK;
	return half && length ? 3 * run_bytes(worker, worker->kernels.load, 0, length) : 0;
}

static double run_in_memory(struct worker *worker, ez_byte_kernel *kernel)
{
	worker->offset = (worker->offset + STEP) % worker->length;
	return run_bytes(worker, kernel, worker->offset, STEP);
}

static double run_step(struct worker *worker, enum test test)
{
	const struct ez_kernels *kernels = &worker->kernels;
	switch (test) {
	case SCALAR:
		return run_flops(&kernels->scalar);
	case VECTOR:
		return run_flops(&kernels->vector);
	case MEMORY_LOAD:
		return 3 * run_in_memory(worker, kernels->load);
	case MEMORY_TRIAD: /* As in MEMORY_BYTES, a line is fetched before it is written. */
		return 4 * run_in_memory(worker, kernels->triad);
	default:
		return run_in_cache(worker, test - CACHE_LOAD);
	}
}

/* A thread that has missed the period still does one step, so that no roof is 0 under load. */
static double run_until(struct worker *worker, enum test test, double end)
{
	double work = 0;
	for (double before = now(), after;; before = after) {
		const double step = run_step(worker, test);
		after = now();
		if (after > end)
			return before < end ? work + step * (end - before) / (after - before)
					    : step;
		work += step;
	}
}

static void *run_tests(void *argument)
{
	struct worker *worker = argument;
	double end = worker->start;
	while (now() < end)
		continue;
	for (int round = 0; round < ROUNDS; round++) {
		for (enum test test = 0; test < TESTS; test++) {
			end += PERIOD;
			worker->work[round][test] = run_until(worker, test, end);
		}
	}
	worker->cpu_time = seconds_of(CLOCK_THREAD_CPUTIME_ID);
	return NULL;
}

/* Each thread fills its own, to have them on its NUMA node. Some CPUs skip stores of zeros. */
static void *fill_arrays(void *argument)
{
	const struct worker *worker = argument;
	memset(worker->arrays, 0x3f, 3 * worker->length);
	return NULL;
}

/* Returns 0 or an errno value. */
static int run_on_all(struct worker *workers, unsigned count, void *(*function)(void *))
{
	const double start = now() + TIME_TO_START * count;
	unsigned started = 0;
	int error = 0;
	while (started < count && !error) {
		struct worker *worker = &workers[started];
		cpu_set_t cpus[EZ_MAX_CPUS / CPU_SETSIZE] = {0};
		pthread_attr_t attributes;
		CPU_SET_S(worker->place->cpu, sizeof(cpus), cpus);
		pthread_attr_init(&attributes);
		pthread_attr_setaffinity_np(&attributes, sizeof(cpus), cpus);
		worker->start = start;
		error = pthread_create(&worker->thread, &attributes, function, worker);
		pthread_attr_destroy(&attributes);
		started += !error;
	}
	while (started > 0)
		pthread_join(workers[--started].thread, NULL);
	return error;
}

/* The arrays are four times the size of the caches. Returns 0 or an errno value. */
static int map_arrays(struct worker *worker, unsigned threads)
{
	size_t bytes = 0;
	for (int level = 0; level < EZ_CACHE_LEVELS; level++)
		bytes += 4 * worker->place->caches[level].share;
	if (bytes < LEAST_MEMORY / threads)
		bytes = LEAST_MEMORY / threads;
	worker->length = (bytes / 3 / STEP + 1) * STEP;
	void *arrays = mmap(NULL, 3 * worker->length, PROT_READ | PROT_WRITE,
			    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	worker->arrays = arrays == MAP_FAILED ? NULL : arrays;
	return worker->arrays ? 0 : errno;
}

static json_int_t rate_of(const struct worker *workers, unsigned count, enum test test)
{
	double work[ROUNDS] = {0};
	for (unsigned thread = 0; thread < count; thread++)
		for (int round = 0; round < ROUNDS; round++)
			work[round] += workers[thread].work[round][test];
	qsort(work, ROUNDS, sizeof(*work), ez_compare_doubles);
	return (json_int_t)(work[ROUNDS - 1 - SKIPPED_ROUNDS] / PERIOD);
}

static json_t *roofs_of(const struct worker *workers, unsigned count)
{
	json_t *caches = json_array();
	for (unsigned level = 0; level < EZ_CACHE_LEVELS; level++) {
		const json_int_t size = (json_int_t)workers->place->caches[level].size;
		if (size > 0)
			json_array_append_new(
				caches, json_pack("{s:i, s:I, s:I}", "level", level + 1, "size",
						  size, "bandwidth",
						  rate_of(workers, count, CACHE_LOAD + level)));
	}
	const json_int_t load = rate_of(workers, count, MEMORY_LOAD);
	const json_int_t triad = rate_of(workers, count, MEMORY_TRIAD);
	double cpu_time = 0;
	for (unsigned i = 0; i < count; i++)
		cpu_time += workers[i].cpu_time;
	const bool busy = cpu_time < QUIET * count * ROUNDS * TESTS * PERIOD;
	/* clang-format off */
	return json_pack("{s:i, s:b, s:s, s:I, s:I, s:o, s:I}",
			 "threads", count,
			 "busy", busy,
			 "instructions", workers->kernels.instructions,
			 "scalar", rate_of(workers, count, SCALAR),
			 "vector", rate_of(workers, count, VECTOR),
			 "caches", caches,
			 "memory", load > triad ? load : triad);
	/* clang-format on */
}

json_t *ez_measure_roofs(unsigned threads)
{
	const struct ez_kernels kernels = ez_widest_kernels();
	if (!kernels.instructions) {
		ez_error("cannot measure the roofs: that works only on x86-64 and arm64");
		return NULL;
	}
	threads += threads == 0;
	EZ_AUTO struct ez_placement *places = ez_place_threads(&threads);
	EZ_AUTO struct worker *workers = EZ_ZEROED(threads, struct worker);
	int error = 0;
	for (unsigned i = 0; i < threads && !error; i++) {
		workers[i] = (struct worker){.place = &places[i], .kernels = kernels};
		error = map_arrays(&workers[i], threads);
	}
	if (!error)
		error = run_on_all(workers, threads, fill_arrays);
	if (!error)
		error = run_on_all(workers, threads, run_tests);
	if (error)
		ez_error("cannot measure the roofs: %s; check the limits on memory and threads",
			 strerror(error));

	json_t *roofs = error ? NULL : roofs_of(workers, threads);
	for (unsigned i = 0; i < threads && workers[i].arrays; i++)
		munmap(workers[i].arrays, 3 * workers[i].length);
	return roofs;
}
