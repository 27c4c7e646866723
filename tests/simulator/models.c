/* The models give what arithmetic says for simple patterns. It runs with caches of 32K, 256K, 2M.
 */
#include <pthread.h>

#include "support/check.h"

#ifdef __x86_64__
#include <emmintrin.h>
#endif

#define K 1024L
#define LINE 64
#define BRANCHES 100000L
#define SLACK 100 /* for the stack and the library */

enum {
	L1,
	L2,
	L3,
	BYTES,
	MISPREDICTED,
	INSTRUCTIONS,
	CYCLES,
	EVENTS
};

static volatile char *memory;
static unsigned long counts[EVENTS];

static void read_lines(long size)
{
	for (long i = 0; i < size; i += LINE)
		(void)memory[i];
}

static void write_lines(long size)
{
	for (long i = 0; i < size; i += LINE)
		memory[i] = 1;
}

/* All of these lines have one set of the first level, which has eight ways. */
static void read_one_set(long lines)
{
	for (long i = 0; i < 1000 * lines; i++)
		(void)memory[i % lines * 4 * K];
}

static void read_across_lines(long size)
{
	typedef short unaligned __attribute__((aligned(1)));

	for (long i = LINE - 1; i < size; i += 2L * LINE)
		(void)*(volatile unaligned *)&memory[i];
}

static void branch_in_turn(long count)
{
	for (volatile long i = 0; i < count; i++)
		if (i % 3)
			memory[0] = 1;
}

static void branch_at_random(long count)
{
	for (unsigned long seed = 1; count > 0; count--) {
		seed = seed * 6364136223846793005U + 1;
		if (seed >> 63)
			memory[0] = 1;
	}
}

static void call_in_turn(long count)
{
	static void (*const volatile callees[])(long) = {read_lines, write_lines};

	for (volatile long i = 0; i < count; i++)
		callees[i % 2](0);
}

/* The second of two runs, so that the caches and the predictor know the pattern. */
static void count(void (*work)(long), long argument)
{
	for (int run = 0; run < 2; run++) {
		CHECK_OK(ezpm_begin());
		work(argument);
		CHECK_OK(ezpm_end(counts));
	}
	CHECK_EQUAL(counts[CYCLES], counts[INSTRUCTIONS] + 10 * counts[L1] + 30 * counts[L2] +
					    100 * counts[L3] + 15 * counts[MISPREDICTED]);
}

#define CHECK_LINES(l1, l2, l3, moved)                                                             \
	do {                                                                                       \
		CHECK_BETWEEN(counts[L1], l1, (l1) + SLACK);                                       \
		CHECK_BETWEEN(counts[L2], l2, (l2) + SLACK);                                       \
		CHECK_BETWEEN(counts[L3], l3, (l3) + SLACK);                                       \
		CHECK_BETWEEN(counts[BYTES] / LINE, moved, (moved) + SLACK);                       \
	} while (0)

#ifdef __x86_64__
static void stream(long size)
{
	for (long i = 0; i < size; i += 16)
		_mm_stream_pd((double *)&memory[i], _mm_setzero_pd());
}
#endif

static void start_counting(void)
{
	CHECK_OK(ezpm_initialize());
	CHECK_OK(SET_EVENTS("L1D_MISSES", "L2_MISSES", "LLC_MISSES", "MEMORY_BYTES",
			    "BRANCH_MISSES", "INSTRUCTIONS_RETIRED", "CPU_CYCLES"));
}

static void *read_in_new_thread(void *unused)
{
	start_counting();
	CHECK_OK(ezpm_begin());
	read_lines(128 * K);
	CHECK_OK(ezpm_end(counts));
	return unused;
}

int main(void)
{
	pthread_t thread;

	memory = fresh_pages(2 * K);
	start_counting();

	count(read_lines, 16 * K);
	CHECK_LINES(0, 0, 0, 0);
	count(read_lines, 1024 * K);
	CHECK_LINES(16 * K, 16 * K, 0, 0);
	count(read_lines, 4096 * K);
	CHECK_LINES(64 * K, 64 * K, 64 * K, 64 * K);
	count(read_across_lines, 4096 * K);
	CHECK_LINES(64 * K, 64 * K, 64 * K, 64 * K);
	count(write_lines, 4096 * K);
	CHECK_LINES(64 * K, 64 * K, 64 * K, 128 * K);
	count(write_lines, 1024 * K);
	CHECK_LINES(16 * K, 16 * K, 0, 0);
	count(read_one_set, 8);
	CHECK_LINES(0, 0, 0, 0);
	count(read_one_set, 9);
	CHECK_LINES(9000, 0, 0, 0);
#ifdef __x86_64__
	count(stream, 1024 * K);
	CHECK_LINES(0, 0, 0, 16 * K);
#endif

	/* Threads share the last level alone. */
	count(read_lines, 128 * K);
	CHECK_LINES(2 * K, 0, 0, 0);
	CHECK_OK(pthread_create(&thread, NULL, read_in_new_thread, NULL));
	CHECK_OK(pthread_join(thread, NULL));
	CHECK_LINES(2 * K, 2 * K, 0, 0);

	count(branch_in_turn, BRANCHES);
	CHECK_BETWEEN(counts[MISPREDICTED], 0, SLACK);
	count(branch_at_random, BRANCHES);
	CHECK_BETWEEN(counts[MISPREDICTED], BRANCHES * 48 / 100, BRANCHES * 52 / 100);
	count(call_in_turn, BRANCHES);
	CHECK_BETWEEN(counts[MISPREDICTED], BRANCHES - 1, BRANCHES + SLACK);
	return 0;
}
