/* Portable names in company, and where they must be refused. */
#include "sim/measure.h"

static void generic_aliases_and_modes(void)
{
	start_on(&sim_ice_lake_sp);
	CHECK_OK(USE("CPU_CYCLES", "CPU_OP_CYCLES.ALL", "PAPI_TOT_CYC", "INSTRUCTIONS_RETIRED",
		     "PAPI_TOT_INS", "PAPI_REF_CYC", "PAPI_BR_INS", "PAPI_BR_MSP"));
	CHECK_EQUAL(sim_census().events, 5);
	check_interval();

	sim.machine.paranoid_above_2 = -1;
	CHECK_OK(USE("instructions", "instructions:k", "instructions:uk"));
	check_interval();
}

static void shared_natives_are_opened_once(void)
{
	struct sim_machine broadwell = {
		.family = 6, .model = 0x4f, .cores = {{"cpu", SIM_INTEL_AVX2, .counters = 8}}};

	start_on(&broadwell);
	/* 128-bit doubles are a term of both. */
	CHECK_OK(USE("FP_OPS_RETIRED", "FP_OPS_DOUBLE"));
	CHECK_EQUAL(sim_census().events, 4 + 3 - 1);
	check_interval();
}

/* With a term in the loads' group, scalar work in every other tick would be far out. */
static void subtracting_formula_stays_in_one_group(void)
{
	struct sim_work busy = {.of[SIM_LOADS] = 10}, idle = busy;
	unsigned long counts[2];

	start_on(&sim_skylake_sp);
	CHECK_OK(setenv("EZPM_MULTIPLEX", "1", 1));
	CHECK_OK(USE("LOADS_RETIRED", "FP_OPS_RETIRED"));
	CHECK_EQUAL(sim_census().groups, 2);
	busy.of[sim_arithmetic(SIM_DOUBLE, SIM_SCALAR, SIM_ADD)] = 1;

	/* The loads have the first tick. One scalar is 2 * 1 - 1; rounding each would give 3. */
	CHECK_OK(ezpm_begin());
	sim_run_steadily(&idle, 1);
	sim_run_steadily(&busy, 1);
	sim_run_steadily(&idle, 2);
	sim_run(&idle);
	sim_run(&idle);
	sim_run_steadily(&idle, 1);
	sim_run(&idle);
	sim_run(&idle);
	CHECK_OK(ezpm_end(counts));
	CHECK_EQUAL(counts[0], 90);
	CHECK_EQUAL(counts[1], 2); /* 1 in four ticks of nine */
}

/* Where one counter is broken, the subtracted one outweighs the rest. */
static void difference_never_goes_below_zero(void)
{
	struct sim_machine machine = sim_skylake_sp;
	struct sim_work work = {{0}};
	unsigned long count;

	machine.dead_code = 0x87c7;
	start_on(&machine);
	CHECK_OK(USE("FP_OPS_RETIRED"));
	work.of[sim_arithmetic(SIM_DOUBLE, SIM_SCALAR, SIM_ADD)] = 100;
	for (int rescheduled = 0; rescheduled < 2; rescheduled++) {
		CHECK_OK(ezpm_begin());
		sim_run(&work);
		if (rescheduled)
			sim_reschedule();
		CHECK_OK(ezpm_end(&count));
		CHECK_EQUAL(count, 0);
	}
}

static void event_that_never_counts_is_refused(void)
{
	struct sim_machine machine = sim_ice_lake_sp;

	machine.dead_code = 0x81d0;
	start_on(&machine);
	CHECK_EQUAL(look_up("LOADS_RETIRED"), EZPM_ERR_UNSUPPORTED);
	CHECK_SAYS("LOADS_RETIRED: this PMU opens the event but counted 0");
	check_nothing_is_held();

	/* A shortage of counters puts the question off, and does not drop it. */
	sim_take_counters(0, 8);
	CHECK(look_up("PAPI_LD_INS") > 0);
	sim_take_counters(0, 0);
	CHECK_EQUAL(USE("PAPI_LD_INS"), EZPM_ERR_UNSUPPORTED);
	CHECK_OK(USE("STORES_RETIRED"));
}

static void event_that_arm_does_not_list_is_refused(void)
{
	struct sim_machine machine = sim_big_little;

	machine.cores[1].pmu = NULL;
	machine.unlisted = "l1d_cache_refill";
	start_on(&machine);
	CHECK_EQUAL(look_up("L1D_MISSES"), EZPM_ERR_UNSUPPORTED);
	CHECK_SAYS("L1D_CACHE_REFILL, which this PMU does not have");
}

static void changed_sve_length_is_refused(void)
{
	struct sim_machine machine = {
		.sve_bits = 256,
		.cores = {{"armv8_pmuv3_0", SIM_ARM_SVE, .counters = 6, .midr = 0x410fd400}}};

	start_on(&machine);
	CHECK_OK(USE("FP_OPS_RETIRED"));
	sim.machine.sve_bits = 128;
	CHECK_OK(USE("LOADS_RETIRED"));
	CHECK_EQUAL(USE("FP_OPS_RETIRED"), EZPM_ERR_UNSUPPORTED);
	CHECK_SAYS("SVE vector length");
}

static void unknown_cpu_keeps_generic_and_raw_names(void)
{
	struct sim_machine machine = sim_ice_lake_sp;

	machine.model = 0xfe;
	start_on(&machine);
	CHECK_EQUAL(look_up("FP_OPS_RETIRED"), EZPM_ERR_UNSUPPORTED);
	CHECK_SAYS("no table for this CPU (family 0x6, model 0xfe)");
	CHECK_OK(USE("CPU_CYCLES", "r1a0"));
	check_interval();
}

int main(void)
{
	RUN(generic_aliases_and_modes);
	RUN(shared_natives_are_opened_once);
	RUN(subtracting_formula_stays_in_one_group);
	RUN(difference_never_goes_below_zero);
	RUN(event_that_never_counts_is_refused);
	RUN(event_that_arm_does_not_list_is_refused);
	RUN(changed_sve_length_is_refused);
	RUN(unknown_cpu_keeps_generic_and_raw_names);
	return 0;
}
