/* Counters read with no library and no checks: the mapped-page protocol inlined, or read(). */
#include <sys/ioctl.h>
#include <time.h>

#include "bench/bench.h"

static int descriptors[MOST_EVENTS];
static volatile struct perf_event_mmap_page *pages[MOST_EVENTS];
static int counter_count;
static enum shape shape;
static bool in_user_space;

#if defined(__x86_64__)
#define CAN_READ_COUNTERS true
#define USER_ACCESS_REQUEST 0

static inline uint64_t read_counter(uint32_t index)
{
	return __builtin_ia32_rdpmc((int)index - 1);
}
#elif defined(__aarch64__)
#define CAN_READ_COUNTERS true
#define USER_ACCESS_REQUEST 2
#define COUNTER(index, name)                                                                       \
	case index:                                                                                \
		__asm__ volatile("mrs %0, " #name : "=r"(value));                                  \
		break

static inline uint64_t read_counter(uint32_t index)
{
	uint64_t value = 0;

	switch (index) {
		COUNTER(1, pmevcntr0_el0);
		COUNTER(2, pmevcntr1_el0);
		COUNTER(3, pmevcntr2_el0);
		COUNTER(4, pmevcntr3_el0);
		COUNTER(5, pmevcntr4_el0);
		COUNTER(6, pmevcntr5_el0);
		COUNTER(32, pmccntr_el0);
	}
	return value;
}
#else
#define CAN_READ_COUNTERS false
#define USER_ACCESS_REQUEST 0

static inline uint64_t read_counter(uint32_t index)
{
	return index;
}
#endif

static inline uint64_t read_page(volatile struct perf_event_mmap_page *page)
{
	uint32_t lock;
	uint64_t count;

	do {
		lock = page->lock;
		unsigned unused_bits = 64U - page->pmc_width;
		int64_t raw = (int64_t)(read_counter(page->index) << unused_bits) >> unused_bits;

		count = (uint64_t)(page->offset + raw);
	} while (page->lock != lock);
	return count;
}

static bool open_floor(const struct events *events)
{
	struct events counters = counters_for(events);

	counter_count = counters.count;
	shape = events->shape;
	in_user_space = CAN_READ_COUNTERS;
	for (int counter = 0; counter < counter_count; counter++) {
		struct perf_event_attr attr = {
			.type = counters.list[counter]->type,
			.config = counters.list[counter]->config,
			.read_format = PERF_FORMAT_GROUP,
			.exclude_kernel = 1,
			.disabled = counter == 0,
		};

		if (attr.type != PERF_TYPE_SOFTWARE)
			attr.config1 = USER_ACCESS_REQUEST;
		descriptors[counter] = open_perf_event(attr, counter ? descriptors[0] : -1);
		if (descriptors[0] < 0)
			return false;
		pages[counter] = mmap(NULL, (size_t)getpagesize(), PROT_READ, MAP_SHARED,
				      descriptors[counter], 0);
		CHECK(pages[counter] != MAP_FAILED);
	}
	CHECK_OK(ioctl(descriptors[0], PERF_EVENT_IOC_ENABLE, 0));
	for (int counter = 0; counter < counter_count; counter++)
		in_user_space &= pages[counter]->cap_user_rdpmc && pages[counter]->index != 0;
	return true;
}

static void run_pair(long intervals, unsigned long *counts)
{
	while (intervals--) {
		uint64_t first = read_page(pages[0]), second = read_page(pages[1]);

		counts[0] = read_page(pages[0]) - first;
		counts[1] = read_page(pages[1]) - second;
	}
}

static inline uint64_t read_flops(void)
{
	return flops_from(read_page(pages[0]), read_page(pages[1]), read_page(pages[2]),
			  read_page(pages[3]));
}

static void run_flops_and_cycles(long intervals, unsigned long *counts)
{
	while (intervals--) {
		uint64_t flops = read_flops(), cycles = read_page(pages[4]);

		counts[0] = read_flops() - flops;
		counts[1] = read_page(pages[4]) - cycles;
	}
}

static void run_event_and_clock(long intervals, unsigned long *counts)
{
	while (intervals--) {
		struct timespec start, stop;

		clock_gettime(CLOCK_MONOTONIC, &start);
		uint64_t first = read_page(pages[0]);

		counts[0] = read_page(pages[0]) - first;
		clock_gettime(CLOCK_MONOTONIC, &stop);
		counts[1] = (unsigned long)((stop.tv_sec - start.tv_sec) * 1000000000 +
					    stop.tv_nsec - start.tv_nsec);
	}
}

static void run_pair_through_the_kernel(long intervals, unsigned long *counts)
{
	while (intervals--) {
		uint64_t before[3], after[3];

		CHECK(read(descriptors[0], before, sizeof(before)) > 0);
		CHECK(read(descriptors[0], after, sizeof(after)) > 0);
		counts[0] = after[1] - before[1];
		counts[1] = after[2] - before[2];
	}
}

static void run_floor(long intervals, unsigned long *counts)
{
	static void (*const runs[])(long, unsigned long *) = {
		[PLAIN] = run_pair,
		[FLOPS_AND_CYCLES] = run_flops_and_cycles,
		[EVENT_AND_CLOCK] = run_event_and_clock,
	};

	CHECK(in_user_space || shape == PLAIN);
	(in_user_space ? runs[shape] : run_pair_through_the_kernel)(intervals, counts);
}

static void close_floor(void)
{
	for (int counter = counter_count - 1; counter >= 0; counter--) {
		release_pages((char *)pages[counter], 1);
		close(descriptors[counter]);
	}
}

const struct contender bare_floor = {open_floor, run_floor, close_floor};
