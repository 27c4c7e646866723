/* EZPM_MULTIPLEX=1: groups that take turns. */
#include "sim/measure.h"

static void start_estimating(const struct sim_machine *machine)
{
	start_on(machine);
	CHECK_OK(setenv("EZPM_MULTIPLEX", "1", 1));
}

static void run_steadily(uint64_t most, unsigned ticks)
{
	struct sim_work work = sim_random_work(most);

	sim_run_steadily(&work, ticks);
}

static void check_coverage(int event, int percent)
{
	double coverage[EZPM_MAX_EVENTS];

	CHECK_OK(ezpm_coverage(coverage, event + 1));
	CHECK_BETWEEN(coverage[event] * 100, percent - 1, percent);
}

static void as_few_groups_as_will_run(void)
{
	start_estimating(&sim_skylake_sp);
	for (unsigned taken = 0; taken < 4; taken++) {
		unsigned room = 4 - taken, events = 12 - taken, groups = (events + room - 1) / room;

		sim_take_counters(0, taken);
		CHECK_OK(use_plain_events(events));
		CHECK_EQUAL(sim_census().groups, groups);
		CHECK_EQUAL(sim_census().events, events);
		begin_interval();
		run_steadily(1000000, 10 * groups);
		end_within_percent(1);
		for (unsigned i = 0; i < events; i++)
			check_coverage((int)i, (int)(100 / groups));
	}
	sim_take_counters(0, 4);
	CHECK_EQUAL(use_plain_events(2), EZPM_ERR_CONFLICT);
	check_nothing_is_held();
}

static void later_event_fills_an_earlier_group(void)
{
	start_estimating(&sim_skylake_sp);
	CHECK_OK(USE("LOADS_RETIRED", "FP_OPS_RETIRED", "r0a0", "r1a0", "r2a0", "cycles",
		     "PAPI_FP_OPS", "PAPI_LD_INS"));
	CHECK_EQUAL(sim_census().groups, 2);
	CHECK_EQUAL(sim_census().events, 9);
	begin_interval();
	run_steadily(1000000, 20);
	end_within_percent(1);
}

/* Scaling the totals first would carry the busy past into the quiet interval. */
static void differences_come_before_scaling(void)
{
	start_estimating(&sim_skylake_sp);
	CHECK_OK(use_plain_events(8));
	run_steadily(1000000000, 7);
	begin_interval();
	run_steadily(10000, 9);
	end_within_percent(1);
	check_coverage(0, 44);
	check_coverage(7, 55);
}

static void event_that_never_ran_has_no_estimate(void)
{
	start_estimating(&sim_skylake_sp);
	CHECK_OK(use_plain_events(5));
	begin_interval();
	run_some_work();
	end_incomplete("never had its turn");
	CHECK_SAYS("r4a0");
	check_coverage(0, 100);
	check_coverage(4, 0);
}

static void switched_off_while_taking_turns(void)
{
	start_estimating(&sim_skylake_sp);
	CHECK_OK(use_plain_events(8));
	begin_interval();
	run_steadily(1000000, 10);
	sim_switch_off();
	run_steadily(1000000, 10);
	end_incomplete("switched off");
	begin_interval();
	run_steadily(1000000, 10);
	end_within_percent(1);
}

/* Eight events fit a P-core and not an E-core, and the two go at very different rates. */
static void each_core_type_is_scaled_by_itself(void)
{
	start_estimating(&sim_alder_lake);
	CHECK_OK(use_plain_events(8));
	CHECK_EQUAL(sim_census().groups, 3);
	check_interval();

	begin_interval();
	run_steadily(100000000, 30);
	sim_move_to(1);
	run_steadily(10000000, 90);
	end_within_percent(1);
	check_coverage(0, 62);
}

static void no_estimate_for_a_type_that_lacks_the_event(void)
{
	start_estimating(&sim_alder_lake);
	CHECK_OK(USE("FP_OPS_RETIRED", "FP_OPS_SINGLE", "FP_OPS_DOUBLE", "r0a0", "cycles"));
	CHECK(sim_census().groups > 2);
	begin_interval();
	run_steadily(1000000, 20);
	end_within_percent(1);

	begin_interval();
	run_steadily(1000000, 20);
	sim_move_to(1);
	run_steadily(1000000, 20);
	end_incomplete("FP_OPS_RETIRED");
}

static void no_estimate_for_a_type_where_nothing_ran(void)
{
	start_estimating(&sim_alder_lake);
	sim_take_counters(1, 6);
	CHECK_OK(use_plain_events(12));
	begin_interval();
	run_steadily(1000000, 20);
	sim_move_to(1);
	run_steadily(1000, 60);
	end_incomplete("off the PMU");
}

static void estimate_twice(void)
{
	start_estimating(&sim_skylake_sp);
	CHECK_OK(use_plain_events(8));
	for (int i = 0; i < 2; i++) {
		begin_interval();
		run_steadily(1000000, 10);
		end_within_percent(1);
	}
}

int main(void)
{
	RUN(differences_come_before_scaling);
	RUN(as_few_groups_as_will_run);
	RUN(later_event_fills_an_earlier_group);
	RUN(event_that_never_ran_has_no_estimate);
	RUN(switched_off_while_taking_turns);
	RUN(each_core_type_is_scaled_by_itself);
	RUN(no_estimate_for_a_type_that_lacks_the_event);
	RUN(no_estimate_for_a_type_where_nothing_ran);

	const char *said = in_child(estimate_twice);
	CHECK_CONTAINS(said, "ezpm: counts are scaled estimates");
	CHECK(strchr(said, '\n') == strrchr(said, '\n'));
	return 0;
}
