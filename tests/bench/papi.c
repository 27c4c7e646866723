#include <papi.h>

#include "bench/bench.h"

static int set = PAPI_NULL;
static int set_size;
static enum shape shape;

const char *papi_version(void)
{
	static char text[32];

	snprintf(text, sizeof(text), "%d.%d.%d", PAPI_VERSION_MAJOR(PAPI_VERSION),
		 PAPI_VERSION_MINOR(PAPI_VERSION), PAPI_VERSION_REVISION(PAPI_VERSION));
	return text;
}

static void close_stopped(void)
{
	CHECK_OK(PAPI_cleanup_eventset(set));
	CHECK_OK(PAPI_destroy_eventset(&set));
}

static bool open_stopped(const struct events *events)
{
	struct events counters = counters_for(events);

	if (!PAPI_is_initialized())
		CHECK_EQUAL(PAPI_library_init(PAPI_VER_CURRENT), PAPI_VER_CURRENT);
	CHECK_OK(PAPI_create_eventset(&set));
	shape = events->shape;
	for (set_size = 0; set_size < counters.count; set_size++) {
		if (PAPI_add_named_event(set, counters.list[set_size]->papi_name) != PAPI_OK) {
			close_stopped();
			return false;
		}
	}
	return true;
}

static bool open_running(const struct events *events)
{
	if (!open_stopped(events))
		return false;
	CHECK_OK(PAPI_start(set));
	return true;
}

static void close_running(void)
{
	CHECK_OK(PAPI_stop(set, NULL));
	close_stopped();
}

static void run_start_stop(long intervals, unsigned long *counts)
{
	while (shape == EVENT_AND_CLOCK && intervals-- > 0) {
		long long start = PAPI_get_real_nsec();

		PAPI_start(set);
		PAPI_stop(set, (long long *)counts);
		counts[1] = (unsigned long)(PAPI_get_real_nsec() - start);
	}
	while (intervals-- > 0) {
		PAPI_start(set);
		PAPI_stop(set, (long long *)counts);
		if (shape == FLOPS_AND_CYCLES)
			counts[0] = flops_from(counts[0], counts[1], counts[2], counts[3]);
	}
}

static void run_two_reads(long intervals, unsigned long *counts)
{
	long long before[MOST_EVENTS], after[MOST_EVENTS];

	while (shape == EVENT_AND_CLOCK && intervals-- > 0) {
		long long start = PAPI_get_real_nsec();

		PAPI_read(set, before);
		PAPI_read(set, after);
		counts[1] = (unsigned long)(PAPI_get_real_nsec() - start);
		counts[0] = (unsigned long)(after[0] - before[0]);
	}
	while (intervals-- > 0) {
		PAPI_read(set, before);
		PAPI_read(set, after);
		for (int event = 0; event < set_size; event++)
			counts[event] = (unsigned long)(after[event] - before[event]);
		if (shape == FLOPS_AND_CYCLES)
			counts[0] = flops_from(counts[0], counts[1], counts[2], counts[3]);
	}
}

const struct contender papi_two_reads = {open_running, run_two_reads, close_running};
const struct contender papi_start_stop = {open_stopped, run_start_stop, close_stopped};
