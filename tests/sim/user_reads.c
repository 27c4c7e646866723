/* The path that reads counters in user space, and each reason for leaving it. */
#include "sim/measure.h"

#define THREE_EVENTS "cycles", "instructions", "r1a0"

static struct sim_machine machine;

static void undisturbed_interval_stays_out_of_the_kernel(void)
{
	start_on(&sim_ice_lake_sp);
	CHECK_OK(USE(THREE_EVENTS));
	sim.counter_reads = 0;
	CHECK_EQUAL(system_calls_of_interval(), 0);
	CHECK_EQUAL(sim.counter_reads, 2 * 3);
	CHECK_EQUAL(sim_census().descriptors, 1);

	CHECK_OK(USE("FP_OPS_RETIRED", "cycles", "cycles"));
	CHECK_EQUAL(system_calls_of_interval(), 0);
	CHECK_OK(ezpm_finalize());
	check_nothing_is_held();
}

static void rescheduling_needs_no_system_call(void)
{
	start_on(&sim_ice_lake_sp);
	CHECK_OK(USE(THREE_EVENTS));
	sim.system_calls = 0;
	for (unsigned round = 0; round < 30; round++) {
		begin_interval();
		run_some_work();
		round % 2 ? sim_reschedule() : sim_interrupt(round % 3);
		run_some_work();
		end_exactly();
		if (round % 5 == 0)
			sim_reschedule();
	}
	CHECK_EQUAL(sim.system_calls, 0);
	CHECK_EQUAL(sim.stray_reads, 0);
}

/* The model fills the bits above the width with junk. */
static void any_amount_at_this_width(void)
{
	start_on(&machine);
	CHECK_OK(USE(THREE_EVENTS));
	sim.system_calls = 0;
	for (unsigned round = 0; round < 300; round++) {
		unsigned most_bits = machine.width < 56 ? machine.width + 4 : 60;
		struct sim_work work = sim_random_work(UINT64_C(1) << round % (most_bits + 1));

		begin_interval();
		sim_run(&work);
		end_exactly();
	}
	CHECK_EQUAL(sim.system_calls, 0);
}

static void only_the_kernel_reads(void)
{
	sim.counter_reads = 0; /* a lookup tries its event alone */
	for (int round = 0; round < 3; round++) {
		begin_interval();
		run_some_work();
		sim_reschedule();
		run_some_work();
		end_exactly();
	}
	CHECK_EQUAL(sim.counter_reads, 0);
}

static void without_access(void)
{
	start_on(&machine);
	CHECK_OK(USE(THREE_EVENTS));
	only_the_kernel_reads();
	CHECK_EQUAL(system_calls_of_interval(), 2);
}

static void set_access(bool *denied, bool access)
{
	run_some_work();
	*denied = !access;
	sim_reschedule();
	run_some_work();
}

static void path_changes_in_mid_interval(void)
{
	bool *switches[] = {&sim.machine.no_index, &sim.machine.no_rdpmc};

	start_on(&sim_ice_lake_sp);
	CHECK_OK(USE(THREE_EVENTS));
	for (unsigned i = 0; i < LENGTH(switches); i++) {
		begin_interval();
		set_access(switches[i], false);
		end_exactly();
		begin_interval();
		set_access(switches[i], true);
		end_exactly();
		CHECK_EQUAL(system_calls_of_interval(), 0);
	}
}

/* The model fails the test if one of them is read. */
static void top_down_counters_are_left_to_the_kernel(void)
{
	start_on(&sim_ice_lake_sp);
	CHECK_OK(USE("slots"));
	only_the_kernel_reads();
	CHECK_OK(USE("instructions", "slots"));
	only_the_kernel_reads();
	CHECK_EQUAL(look_up("topdown-retiring"), EZPM_ERR_UNSUPPORTED);
}

static void counter_off_the_pmu_is_not_read(void)
{
	start_on(&sim_skylake_sp);
	CHECK_OK(use_plain_events(4));
	begin_interval();
	sim.counter_reads = 0;
	sim_take_counters(0, 1);
	end_incomplete("taken away");
	begin_interval();
	end_incomplete("taken away");
	CHECK_EQUAL(sim.counter_reads, 0);

	sim_take_counters(0, 0);
	check_interval();
	CHECK_EQUAL(system_calls_of_interval(), 0);
	CHECK_EQUAL(sim.stray_reads, 0);
}

int main(void)
{
	static const unsigned widths[] = {32, 40, 48, 64};

	sim_require_user_reads();
	RUN(undisturbed_interval_stays_out_of_the_kernel);
	RUN(rescheduling_needs_no_system_call);
	for (unsigned i = 0; i < 2 * LENGTH(widths); i++) {
		machine = sim_ice_lake_sp;
		machine.width = widths[i / 2];
		machine.short_periods = true;
		machine.late_interrupts = i % 2;
		RUN(any_amount_at_this_width);
	}
	for (unsigned i = 0; i < 2; i++) {
		machine = sim_ice_lake_sp;
		machine.no_index = i;
		machine.no_rdpmc = !i;
		RUN(without_access);
	}
	RUN(path_changes_in_mid_interval);
	RUN(top_down_counters_are_left_to_the_kernel);
	RUN(counter_off_the_pmu_is_not_read);
	return 0;
}
