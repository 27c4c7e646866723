/* Hardware events beside other sources, repeated, in any order, and from one set to the next. */
#include "hardware/measure.h"

#define TURNS 1000000UL
#define PAGES 20

static void sources_mix(void)
{
	char *pages = fresh_pages(PAGES + 1);
	unsigned long counts[6];

	touch_pages(pages + PAGES * getpagesize(), 1); /* faults the code in */
	CHECK_OK(SET_EVENTS("page-faults", "instructions", "wall-clock", "perf::page-faults",
			    "cycles", "INSTRUCTIONS_RETIRED"));
	CHECK_OK(ezpm_begin());
	ez_spin(TURNS);
	touch_pages(pages, PAGES);
	CHECK_OK(ezpm_end(counts));

	CHECK_EQUAL(counts[0], PAGES);
	CHECK_TURNS(counts[1], TURNS);
	CHECK(counts[2] > TURNS / 100);
	CHECK_EQUAL(counts[3], PAGES);
	CHECK(counts[4] > TURNS / 8);
	CHECK_TURNS(counts[5], TURNS);
	release_pages(pages, PAGES + 1);
}

static void repeats_need_no_more_counters(void)
{
	unsigned long counts[EZPM_MAX_EVENTS];
	int ids[EZPM_MAX_EVENTS];

	for (int event = 0; event < EZPM_MAX_EVENTS; event++)
		ids[event] = ezpm_lookup(event % 3 ? "instructions" : "cycles");
	CHECK_OK(ezpm_set_events(ids, EZPM_MAX_EVENTS));
	CHECK_OK(count_loop(TURNS, counts));
	CHECK_TURNS(counts[1], TURNS);
	for (int event = 0; event < EZPM_MAX_EVENTS; event++)
		CHECK_EQUAL(counts[event], counts[event % 3 ? 1 : 0]);
}

static void sets_replace_each_other(void)
{
	unsigned long counts[2];

	for (int round = 0; round < 10; round++) {
		CHECK_OK(SET_EVENTS("instructions:u"));
		CHECK_LOOP(1000);
		CHECK_OK(SET_EVENTS("major-faults", "instructions"));
		CHECK_OK(count_loop(TURNS, counts));
		CHECK_EQUAL(counts[0], 0);
		CHECK_TURNS(counts[1], TURNS);
	}
}

/* The emulated PMU accepts the Cortex-A57's load and store events, and leaves them at 0. */
static void events_that_count_nothing_are_refused(void)
{
	static const char *const names[] = {"LOADS_RETIRED", "STORES_RETIRED", "FP_OPS_RETIRED"};

	for (size_t name = 0; name < LENGTH(names); name++) {
		CHECK_EQUAL(ezpm_lookup(names[name]), EZPM_ERR_UNSUPPORTED);
		CHECK_CONTAINS(ezpm_last_error(), names[name]);
	}
}

int main(void)
{
	int descriptors = open_descriptors();

	require_known_loop();
	sources_mix();
	repeats_need_no_more_counters();
	sets_replace_each_other();
	if (on_cpu("arm64") || on_cpu("arm64-hybrid"))
		events_that_count_nothing_are_refused();
	CHECK_OK(ezpm_finalize());
	CHECK_EQUAL(open_descriptors(), descriptors);
	CHECK_EQUAL(perf_mappings(), 0);
	return 0;
}
