/* Counters that are too few, taken by others, or switched off. */
#include "cli/advice/advice.h"
#include "sim/measure.h"

static struct sim_machine machine;
static const char *user_read;

static struct ez_sentence message_of_check(const int *ids, unsigned count)
{
	const struct ez_event *events[EZPM_MAX_EVENTS];
	const struct ez_options options = ez_options_from_environment();
	struct ez_failure failure;

	for (unsigned i = 0; i < count; i++)
		events[i] = ez_event_with_id(ids[i]);
	CHECK_EQUAL(ez_set_try(events, count, options, NULL, &failure), EZPM_ERR_CONFLICT);
	ez_explain_conflict(events, count, options, ez_find_counter_holder, &failure);
	return ez_sentence(&failure);
}

static void too_many_for_an_empty_pmu(void)
{
	start_on(&machine);
	CHECK_OK(use_plain_events(4));
	CHECK_EQUAL(use_plain_events(7), EZPM_ERR_CONFLICT);
	CHECK_SAYS("r4a0: it does not fit; only the first 4 of the 7 events do");
	CHECK_SAYS("too few counters");
	CHECK_SAYS("For more, run: ezpm check r0a0 r1a0 r2a0 r3a0 r4a0 r5a0 r6a0");
	CHECK_SAYS("EZPM_MULTIPLEX=1");
	check_nothing_is_held();
}

/* Closing one tracepoint takes tens of milliseconds, so the tries must be few. */
static void misfit_of_a_long_set_is_found_in_few_tries(void)
{
	int ids[EZPM_MAX_EVENTS];

	start_on(&sim_skylake_sp);
	for (int i = 0; i < EZPM_MAX_EVENTS; i++) {
		char name[16];

		snprintf(name, sizeof(name), "r%da0", i < 60 ? i % 4 : 4);
		ids[i] = look_up(name);
	}
	unsigned long before = sim.system_calls;
	CHECK_OK(ezpm_set_events(ids, 60));
	unsigned long one_try = sim.system_calls - before;

	/* The same five counters, to leave out the tries that any conflict takes. */
	before = sim.system_calls;
	CHECK_EQUAL(ezpm_set_events(ids + 56, 5), EZPM_ERR_CONFLICT);
	unsigned long short_set = sim.system_calls - before;

	before = sim.system_calls;
	CHECK_EQUAL(ezpm_set_events(ids, EZPM_MAX_EVENTS), EZPM_ERR_CONFLICT);
	CHECK_SAYS("r4a0: it does not fit; only the first 60 of the 64 events do");
	CHECK_BETWEEN(sim.system_calls - before - short_set, one_try, 20 * one_try);
	const struct ez_sentence message = message_of_check(ids, EZPM_MAX_EVENTS);
	CHECK_CONTAINS(message.text, "needs 5 general counters, and this CPU has 4");
}

static void event_needs_one_of_the_first_four(void)
{
	start_on(&sim_ice_lake_sp);
	CHECK_OK(USE("r0a0", "r1a0", "r2a0", "r3a0", "LOADS_RETIRED", "STORES_RETIRED"));
	check_interval();
	CHECK_EQUAL(USE("r81d0", "r82d0", "r11d0", "r12d0", "r41d0"), EZPM_ERR_CONFLICT);
	CHECK_SAYS("r41d0: it does not fit");
}

static void others_hold_counters(void)
{
	start_on(&sim_ice_lake_sp);
	sim_take_counters(0, 5);
	CHECK_EQUAL(use_plain_events(6), EZPM_ERR_CONFLICT);
	CHECK_SAYS("r3a0: it does not fit; only the first 3 of the 6 events do");
	CHECK_SAYS("other pinned events");
	CHECK(!strstr(ezpm_last_error(), "watchdog"));

	sim_take_counters(0, 8);
	CHECK(look_up("r9a0") > 0);
	CHECK_EQUAL(USE("r9a0"), EZPM_ERR_CONFLICT);
	CHECK_SAYS("r9a0: it does not fit even alone");
	sim_take_counters(0, 0);
	CHECK_OK(USE("r9a0"));
	check_interval();
}

static void lookup_leaves_an_open_interval_alone(void)
{
	start_on(&sim_skylake_sp);
	CHECK_OK(use_plain_events(4));
	begin_interval();
	run_some_work();
	CHECK(ezpm_lookup("r9a0") > 0);
	run_some_work();
	end_exactly();
}

static void start_with_two_events(void)
{
	start_on(&machine);
	CHECK_OK(setenv("EZPM_USER_READ", user_read, 1));
	sim.allowed_cores = 1;
	CHECK_OK(use_plain_events(2));
	check_interval();
}

static void borrow_all_counters(void)
{
	sim_take_counters(0, machine.cores[0].counters);
	run_some_work();
	sim_take_counters(0, 0);
}

static void counters_are_borrowed(void)
{
	start_with_two_events();
	begin_interval();
	borrow_all_counters();
	run_some_work();
	end_incomplete("taken away");
	check_interval();

	borrow_all_counters();
	check_interval();
}

static void program_switches_counters_off(void)
{
	start_with_two_events();
	begin_interval();
	run_some_work();
	sim_switch_off();
	run_some_work();
	end_incomplete("PR_TASK_PERF_EVENTS_DISABLE");
	check_interval();

	sim_switch_off();
	check_interval();

	sim_switch_off();
	begin_interval();
	run_some_work();
	sim_switch_on();
	run_some_work();
	end_exactly();
}

int main(void)
{
	struct sim_machine machines[] = {sim_skylake_sp, sim_alder_lake, sim_big_little,
					 sim_power9};

	machines[2].no_index = true;
	for (unsigned i = 0; i < 2 * LENGTH(machines); i++) {
		machine = machines[i / 2];
		user_read = i % 2 ? "0" : "1";
		RUN(counters_are_borrowed);
		RUN(program_switches_counters_off);
	}
	machine = sim_skylake_sp;
	RUN(too_many_for_an_empty_pmu);
	machine = sim_big_little;
	machine.cores[1].counters = 4;
	RUN(too_many_for_an_empty_pmu);
	RUN(misfit_of_a_long_set_is_found_in_few_tries);
	RUN(event_needs_one_of_the_first_four);
	RUN(others_hold_counters);
	RUN(lookup_leaves_an_open_interval_alone);
	return 0;
}
