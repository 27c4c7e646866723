/* CPUs with several core types, each with a PMU of its own. */
#include "sim/measure.h"

enum {
	P_CORE,
	E_CORE,
	LOW_POWER_CORE
};

static struct sim_machine machine;

static void visit(unsigned core)
{
	run_some_work();
	sim_move_to(core);
	run_some_work();
}

static void migrating_thread_gets_its_total(void)
{
	unsigned types = machine.cores[LOW_POWER_CORE].pmu ? 3 : 2;

	start_on(&machine);
	CHECK_OK(USE("INSTRUCTIONS_RETIRED", "cycles", "LOADS_RETIRED", "r1a0"));
	CHECK_EQUAL(sim_census().groups, types);
	for (unsigned round = 0; round < 50; round++) {
		begin_interval();
		for (unsigned move = 0; move < round % 4; move++)
			visit((unsigned)sim_random(types));
		end_exactly();
	}
	CHECK_EQUAL(sim.stray_reads, 0);
	CHECK_OK(ezpm_finalize());
	check_nothing_is_held();
}

static void check_p_cores_only(const char *name, unsigned other)
{
	begin_interval();
	visit(other);
	visit(P_CORE);
	end_incomplete("core type");
	CHECK_SAYS(name);
	CHECK_SAYS("taskset");
	check_interval();

	sim_move_to(other);
	begin_interval();
	run_some_work();
	end_incomplete(name);
	sim_move_to(P_CORE);
	check_interval();
}

static void event_that_one_type_lacks(void)
{
	static const char *const lacking[] = {"FP_OPS_RETIRED", "L1-dcache-load-misses"};

	start_on(&sim_arrow_lake_h);
	for (unsigned i = 0; i < LENGTH(lacking); i++)
		for (unsigned other = E_CORE; other <= LOW_POWER_CORE; other++) {
			CHECK_OK(USE(lacking[i]));
			check_p_cores_only(lacking[i], other);
			CHECK_OK(USE("cycles", lacking[i], "instructions"));
			check_p_cores_only(lacking[i], other);
		}
}

static void coverage_tells_which_event_was_lacking(void)
{
	double coverage[2];

	start_on(&sim_alder_lake);
	CHECK_OK(USE("cycles", "FP_OPS_DOUBLE"));
	begin_interval();
	visit(E_CORE);
	run_some_work();
	run_some_work();
	end_incomplete("FP_OPS_DOUBLE");
	CHECK_OK(ezpm_coverage(coverage, 2));
	CHECK(coverage[0] == 1);
	CHECK_BETWEEN(coverage[1] * 1000, 249, 251);
}

static void events_of_two_types_do_not_mix(void)
{
	start_on(&sim_alder_lake);
	CHECK_EQUAL(USE("cpu_core/event=0xa0/", "cpu_atom/event=0xa0/"), EZPM_ERR_CONFLICT);
	CHECK_SAYS("no one core type has all");
	CHECK(!strstr(ezpm_last_error(), "EZPM_MULTIPLEX"));
	check_nothing_is_held();
}

/* The kernel then refuses that type's events with ENOMEM. */
static void all_e_cores_offline(void)
{
	machine = sim_alder_lake;
	machine.cores[E_CORE].offline = true;
	start_on(&machine);
	CHECK_OK(USE("cycles", "LOADS_RETIRED", "r1a0"));
	check_interval();
	CHECK_EQUAL(look_up("cpu_atom/event=0xa0/"), EZPM_ERR_UNSUPPORTED);
	CHECK_SAYS("cpu_atom/event=0xa0/: every CPU that has this event is offline");

	sim.allowed_cores |= 1U << E_CORE;
	begin_interval();
	visit(E_CORE);
	end_incomplete("core type");
}

static void without_sysfs_nothing_is_lost_in_silence(void)
{
	machine = sim_alder_lake;
	machine.no_sysfs = true;
	start_on(&machine);
	CHECK_OK(USE("cycles", "instructions"));
	for (unsigned last = P_CORE; last <= E_CORE; last++) {
		check_interval();
		begin_interval();
		visit(E_CORE);
		visit(last);
		end_incomplete("Mount /sys");
	}
}

/* Both types' groups would land on one PMU, and count its work twice. */
static void cache_event_on_an_old_arm_kernel(void)
{
	machine = sim_big_little;
	machine.before_5_13 = true;
	start_on(&machine);
	CHECK_EQUAL(look_up("L1-dcache-load-misses"), EZPM_ERR_UNSUPPORTED);
	CHECK_SAYS("L1-dcache-load-misses: this kernel cannot tell core types apart");
	CHECK_OK(USE("cycles", "L1D_MISSES"));
	begin_interval();
	visit(E_CORE);
	end_exactly();
}

int main(void)
{
	const struct sim_machine *hybrids[] = {&sim_alder_lake, &sim_arrow_lake_h, &sim_big_little};

	for (unsigned i = 0; i < LENGTH(hybrids); i++) {
		machine = *hybrids[i];
		RUN(migrating_thread_gets_its_total);
	}
	RUN(event_that_one_type_lacks);
	RUN(coverage_tells_which_event_was_lacking);
	RUN(events_of_two_types_do_not_mix);
	RUN(all_e_cores_offline);
	RUN(without_sysfs_nothing_is_lost_in_silence);
	RUN(cache_event_on_an_old_arm_kernel);
	return 0;
}
