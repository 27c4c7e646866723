/* Half as many events again as there are counters are refused, or estimated if the user asks. */
#include "guest/thief.h"

#define EVENTS (general_counters() * 3 / 2)
#define TURNS 100000000UL
#define INSTRUCTIONS (TURNS * EZ_SPIN_INSTRUCTIONS)

static void refused_unless_asked_for(void)
{
	char counters[16];

	snprintf(counters, sizeof(counters), " %d ", general_counters());
	CHECK_EQUAL(set_instruction_events(EVENTS), EZPM_ERR_CONFLICT);
	puts(ezpm_last_error());
	CHECK_CONTAINS(ezpm_last_error(), instruction_event(general_counters() + 1));
	CHECK_CONTAINS(ezpm_last_error(), counters);
	CHECK_CONTAINS(ezpm_last_error(), "EZPM_MULTIPLEX=1");
}

static void check_estimates(int events, int counters, bool migrate)
{
	unsigned long counts[EZPM_MAX_EVENTS];
	double coverage[EZPM_MAX_EVENTS], counters_used = 0;

	CHECK_OK(ezpm_begin());
	spin_far(TURNS / 2);
	if (migrate)
		move_to_cpu(1 - sched_getcpu());
	spin_far(TURNS / 2);
	CHECK_OK(ezpm_end(counts));
	CHECK_OK(ezpm_coverage(coverage, events));
	for (int event = 0; event < events; event++) {
		printf("event %d: %lu from a share of %.3f\n", event, counts[event],
		       coverage[event]);
		CHECK_BETWEEN(counts[event], INSTRUCTIONS / 100 * 98, INSTRUCTIONS / 100 * 102);
		CHECK_BETWEEN(100 * coverage[event], 45, 55); /* two groups take turns */
		counters_used += coverage[event];
	}
	CHECK(counters_used <= counters);
}

static void estimates_are_close(void)
{
	CHECK_OK(set_instruction_events(EVENTS));
	/* Time in the kernel counts no instructions, and would skew a scale taken from totals. */
	for (int call = 0; call < 50000; call++)
		getppid();
	check_estimates(EVENTS, general_counters(), in_guest("hybrid"));
}

static void event_that_never_ran_has_no_estimate(void)
{
	unsigned long counts[EZPM_MAX_EVENTS];

	CHECK_OK(set_instruction_events(EVENTS));
	CHECK_EQUAL(count_loop(100, counts), EZPM_ERR_INCOMPLETE);
	for (int event = 0; event < EVENTS; event++)
		CHECK_EQUAL(counts[event], EZPM_NO_COUNT);
}

static void groups_shrink_to_the_counters_left(void)
{
	struct thief thief = steal_counters(general_counters() - 2);

	CHECK_OK(set_instruction_events(4));
	check_estimates(4, 3, false);
	return_counters(&thief);
}

static void set_that_fits_stays_exact(void)
{
	unsigned long counts[EZPM_MAX_EVENTS];
	double coverage[EZPM_MAX_EVENTS];

	CHECK_OK(set_instruction_events(general_counters()));
	CHECK_OK(count_loop(TURNS / 10, counts));
	CHECK_OK(ezpm_coverage(coverage, general_counters()));
	for (int event = 0; event < general_counters(); event++) {
		CHECK_TURNS(counts[event], TURNS / 10);
		CHECK(coverage[event] == 1);
	}
}

int main(void)
{
	CHECK_OK(ezpm_initialize());
	move_to_cpu(0);
	refused_unless_asked_for();
	setenv("EZPM_MULTIPLEX", "1", 1);
	CHECK_EQUAL(strlen(in_child(set_that_fits_stays_exact)), 0);
	CHECK_CONTAINS(in_child(estimates_are_close), "ezpm: ");
	event_that_never_ran_has_no_estimate();
	groups_shrink_to_the_counters_left();
	return 0;
}
