/*
 * Some PMUs accept events that they do not count: on Broadwell's upper counters, on a CPU that is
 * newer than its kernel, and under a hypervisor. Whatever the set and whoever else uses the PMU,
 * a count is right or the call fails.
 */
#include "guest/mixed_work.h"

#define TURNS 20000UL

static bool is_refusal(int status)
{
	if (status == 0)
		return false;
	CHECK(status == EZPM_ERR_UNSUPPORTED || status == EZPM_ERR_CONFLICT ||
	      status == EZPM_ERR_INCOMPLETE);
	CHECK(strlen(ezpm_last_error()) > 40);
	return true;
}

/* Ends the interval, and returns whether it gave counts. */
static bool ends_right(unsigned set, int begun, unsigned long turns, unsigned long percent)
{
	unsigned long counts[LENGTH(known_events)];
	int ended = ezpm_end(counts);

	if (is_refusal(begun ? begun : ended)) {
		CHECK_EQUAL(counts[0], EZPM_NO_COUNT);
		return false;
	}
	check_known_counts(set, counts, turns, percent);
	return true;
}

static bool interval_is_right(unsigned set)
{
	int begun = ezpm_begin();

	mixed_work(TURNS);
	return ends_right(set, begun, TURNS, 0);
}

static bool is_counted(unsigned set)
{
	return !is_refusal(set_known_events(set)) && interval_is_right(set);
}

static bool kernel_knows_the_cpu(void)
{
	return !(on_cpu("graniterapids") || on_cpu("meteorlake")) ||
	       variable_is("EZPM_TEST_KERNEL", "6.12");
}

/* Refusing everything would pass the other checks. */
static void what_works_is_counted(void)
{
	bool has_flops = !on_cpu("knightslanding") && !on_cpu("haswell");

	CHECK(is_counted(INSTRUCTIONS | CYCLES | BRANCHES));
	if (kernel_knows_the_cpu()) {
		CHECK(is_counted(LOADS | STORES));
		CHECK_EQUAL(is_counted(FLOPS | CYCLES), has_flops);
		if (on_intel() && has_flops)
			CHECK(is_counted(DOUBLE_FLOPS) && is_counted(SINGLE_FLOPS));
		if (on_intel() && has_flops && !on_cpu("cloud"))
			CHECK(is_counted(L1D_MISSES) && is_counted(LLC_MISSES));
		if (general_counters() >= 6 && !on_cpu("broadwell"))
			CHECK(is_counted(FLOPS | LOADS | STORES | CYCLES));
	}
}

static void events_that_never_count_fail_their_lookup(void)
{
	static const char *const names[] = {"LLC_MISSES", "L1D_MISSES", "PAPI_L1_DCM",
					    "PAPI_L3_TCM"};

	for (size_t name = 0; name < LENGTH(names); name++)
		CHECK_EQUAL(ezpm_lookup(names[name]), EZPM_ERR_UNSUPPORTED);
}

/* All sets of the first five events, then a spread of the others. */
static void any_set(void)
{
	for (unsigned set = 1; set <= ALL_KNOWN; set += set < 32 ? 1 : 37)
		is_counted(set);
}

static const unsigned usual_sets[] = {FLOPS, BRANCHES | CYCLES, LOADS | STORES,
				      DOUBLE_FLOPS | L1D_MISSES, FLOPS | LOADS | STORES | CYCLES};

/* The other user comes before the set, between two intervals, and inside one. */
static void beside_another_user(unsigned set, struct perf_event_attr attr, int counters)
{
	struct thief thief = {.count = 0};

	steal_with(&thief, attr, 0, counters);
	is_counted(set);
	return_counters(&thief);
	if (!is_counted(set))
		return;

	steal_with(&thief, attr, 0, counters);
	interval_is_right(set);
	return_counters(&thief);
	CHECK(interval_is_right(set));

	int begun = ezpm_begin();
	mixed_work(TURNS);
	steal_with(&thief, attr, 0, counters);
	mixed_work(TURNS);
	return_counters(&thief);
	mixed_work(TURNS);
	ends_right(set, begun, 3 * TURNS, 5); /* the thief's own calls are counted too */
	CHECK(interval_is_right(set));
}

/* Linux places the most constrained events first, so even unpinned loads push ours upwards. */
static void beside_other_users(void)
{
	const struct perf_event_attr others[] = {{.config = instruction_code(1), .pinned = 1},
						 {.config = 0x81d0}};

	for (size_t set = 0; set < LENGTH(usual_sets); set++)
		for (size_t other = 0; other < LENGTH(others); other++)
			for (int counters = 1; counters <= 4; counters += 3)
				beside_another_user(usual_sets[set], others[other], counters);
}

/* A kernel that does not know the CPU takes both core types for one. */
static void on_both_core_types(void)
{
	for (size_t set = 0; set < LENGTH(usual_sets); set++) {
		for (int cpu = 0; cpu < 2; cpu++) {
			move_to_cpu(cpu);
			if (is_refusal(set_known_events(usual_sets[set])))
				continue;
			interval_is_right(usual_sets[set]);

			int begun = ezpm_begin();
			mixed_work(TURNS);
			move_to_cpu(1 - cpu);
			mixed_work(TURNS);
			ends_right(usual_sets[set], begun, 2 * TURNS, 0);
			interval_is_right(usual_sets[set]);
		}
	}
	move_to_cpu(0);
}

static void check_all(void)
{
	what_works_is_counted();
	if (on_cpu("cloud"))
		events_that_never_count_fail_their_lookup();
	any_set();
	if (geteuid() == 0)
		beside_other_users();
	if (in_guest("hybrid"))
		on_both_core_types();
}

/* Taking turns must not put an event on a counter that ignores it either. */
static void estimates(void)
{
	const unsigned set = FLOPS | BRANCHES | LOADS | STORES | CYCLES | SINGLE_FLOPS;
	const unsigned long turns = 6000000;

	setenv("EZPM_MULTIPLEX", "1", 1);
	CHECK_OK(ezpm_initialize());
	if (is_refusal(set_known_events(set))) {
		CHECK(on_cpu("broadwell") || !kernel_knows_the_cpu());
		return;
	}
	int begun = ezpm_begin();
	mixed_work(turns);
	CHECK(ends_right(set, begun, turns, 2) || on_cpu("broadwell") || !kernel_knows_the_cpu());
}

int main(int argc, char **argv)
{
	setenv("EZPM_QUIET", "1", 1);
	move_to_cpu(0);
	if (argc == 2 && strcmp(argv[1], "estimates") == 0) {
		estimates();
		return 0;
	}
	CHECK_OK(ezpm_initialize());
	with_and_without_user_reads(check_all);
	return 0;
}
