/* libpfm4's names. It reads its variables once, so each CPU model gets a process of its own. */
#include <errno.h>
#include <perfmon/pfmlib.h>

#include "lib/names/catalog.h"
#include "names/fixture.h"

#define UNKNOWN EZPM_ERR_UNKNOWN_EVENT
#define UNSUPPORTED EZPM_ERR_UNSUPPORTED

static bool libpfm_is_running(void)
{
	return pfm_find_event("cycles") != PFM_ERR_NOINIT;
}

static void it_starts_only_when_needed(void)
{
	const char *const others[] = {"CPU_CYCLES",	 "FP_OPS_RETIRED", "faults:k",
				      "LLC-loads",	 "r01c0",	   "mem-stores",
				      "cpu/event=0xc0/", "mem:0x1000",	   "sched:sched_switch"};
	const char *text;

	fixture_use("intel");
	for (const struct ez_account_name *each = ez_account_names; each->name; each++)
		CHECK_NAME(each->name, "account");
	for (const struct ez_generic_name *each = ez_generic_names; each->name; each++)
		CHECK_OK(fixture_resolve(each->name, &text));
	for (size_t i = 0; i < LENGTH(others); i++)
		CHECK_OK(fixture_resolve(others[i], &text));
	CHECK(!libpfm_is_running());
	CHECK_NAME("perf::minor-faults", "1/0x5 u");
	CHECK(libpfm_is_running());
}

static void the_program_uses_it_too(void)
{
	fixture_use("kernel");
	CHECK_OK(pfm_initialize());
	for (int round = 0; round < 3; round++) {
		CHECK_OK(ezpm_initialize());
		CHECK_NAME("perf::minor-faults", "1/0x5 u");
		CHECK_OK(ezpm_finalize());
		CHECK(libpfm_is_running());
		pfm_terminate();
	}
	errno = ERANGE;
	CHECK_NAME("perf_raw::r1c7", "4/0x1c7 u");
}

/* The library refuses another CPU's names while the variable is set. */
static void pretend(const char *model, const char *machine)
{
	setenv("LIBPFM_FORCE_PMU", model, 1);
	CHECK_EQUAL(pfm_initialize(), PFM_SUCCESS);
	unsetenv("LIBPFM_FORCE_PMU");
	fixture_use(machine);
}

/* The expected values are those of libpfm4's own tests. */
static const struct {
	const char *model, *masks, *description;
} offcore[] = {
	{"knl", "0:any_request:ddr_near", "4/0x1b7/0x80808000/0 u"},
	{"knl", "0:any_request:L2_HIT_NEAR_TILE:L2_HIT_FAR_TILE", "4/0x1b7/0x1800588000/0 u"},
	{"knl", "0:dmnd_data_rd:outstanding", "4/0x1b7/0x4000000001/0 u"},
	{"hsw_ep", "0:any_data:L3_miss_remote", "4/0x1b7/0x3fb8000091/0 u"},
	{"bdw_ep", "1:l3_miss_remote", "4/0x1bb/0x3fb8008fff/0 u"},
	{"bdw_ep", "0:l3_miss", "4/0x1b7/0x3fbc008fff/0 u"},
	{"glm", "0:outstanding:dmnd_data_rd:u", "4/0x1b7/0x4000000001/0 u"},
	{"glm", "0:strm_st:outstanding", "4/0x1b7/0x4000004800/0 u"},
	{"glm", "1:any_rfo:l2_miss_snp_miss_or_no_snoop_needed", "4/0x2b7/0x200010022/0 u"},
	{"skl", "0:l3_miss", "4/0x1b7/0x3f84018007/0 u"},
};
static size_t row;

static void an_offcore_event(void)
{
	char name[128];

	pretend(offcore[row].model, "intel");
	snprintf(name, sizeof(name), "%s::offcore_response_%s", offcore[row].model,
		 offcore[row].masks);
	CHECK_NAME(name, offcore[row].description);
}

static void on_skylake(void)
{
	pretend("skx", "intel");
	CHECK_NAME("skx::FP_ARITH_INST_RETIRED:SCALAR_DOUBLE", "4/0x1c7 u");
	CHECK_NAME("fp_arith_inst_retired.scalar_double:k", "4/0x1c7 k");
	CHECK_NAME("FP_ARITH:k:SCALAR_DOUBLE:u", "4/0x1c7 uk");
	CHECK_NAME("FP_ARITH:0x18", "4/0x18c7 u");
	CHECK_NAME("INST_RETIRED:ANY_P:c=2:i=1:u=0:k=1:mg=0:mh=1", "4/0x28000c0 k");
	CHECK_REFUSED("INST_RETIRED:ANY_P:u=0", UNSUPPORTED, "would count 0");
	CHECK_REFUSED("INST_RETIRED:ANY_P:mg=1", UNSUPPORTED, "no guest");
	CHECK_REFUSED("INST_RETIRED:ANY_P:c=256", UNKNOWN, "libpfm4 refuses it");
	CHECK_REFUSED("INST_RETIRED:ANY_P,BR_INST_RETIRED", UNKNOWN, "each event by itself");
	CHECK_REFUSED("MEM_TRANS_RETIRED:LOAD_LATENCY:ldlat=4", UNSUPPORTED, "only samples");

	CHECK_REFUSED("FP_ARITH", UNKNOWN, "unit masks");
	CHECK_REFUSED("MEM_INST_RETIRED:ALL_LAODS", UNKNOWN, "is MEM_INST_RETIRED:ALL_LOADS. ");
	CHECK_REFUSED("MEM_INST_RETIERD.ALL_LAODS", UNKNOWN, "is MEM_INST_RETIRED:ALL_LOADS. ");
	CHECK_REFUSED("skx::MEM_INST_RETIRD:ALL_LOADS", UNKNOWN,
		      "is skx::MEM_INST_RETIRED:ALL_LOADS. ");

	CHECK_REFUSED("RETIRED_SSE_AVX_FLOPS:ANY", UNSUPPORTED, "not for this CPU");
	CHECK_REFUSED("bdw::INST_RETIRED:ANY_P", UNSUPPORTED, "not for this CPU");
}

/* With this variable libpfm4 gives other CPUs' codes, and RAPL's as if they were a core's. */
static void with_inactive_events_encoded(void)
{
	setenv("LIBPFM_ENCODE_INACTIVE", "1", 1);
	fixture_use("intel");
	CHECK_REFUSED("knc::CPU_CLK_UNHALTED", UNSUPPORTED, "not for this CPU");
	CHECK_REFUSED("UNC_CLOCKTICKS", UNSUPPORTED, "cannot be counted per thread");
	CHECK_REFUSED("rapl::RAPL_ENERGY_PKG", UNSUPPORTED, "cannot be counted per thread");
	CHECK_REFUSED("skx_unc_imc0::UNC_M_CAS_COUNT:RD", UNSUPPORTED,
		      "cannot be counted per thread");
}

static void on_a_hybrid_cpu(void)
{
	pretend("skx", "hybrid");
	CHECK_REFUSED("FP_ARITH:SCALAR_DOUBLE", UNSUPPORTED, "PMU/config=0x1c7,");
}

static void an_event_that_both_core_types_have(void)
{
	pretend("ix86arch", "hybrid");
	CHECK_NAME("INSTRUCTION_RETIRED", "4/0xc0 u + 910/0xc0 u");
}

/* Each ANY_REQUEST stands for a dozen unit masks, and six of them would overrun libpfm4's stack. */
static void too_many_unit_masks(void)
{
	const char *const masks[] = {":ANY_REQUEST", ":DMND_RFO"};

	pretend("snb", "intel");
	for (size_t i = 0; i < LENGTH(masks); i++) {
		char name[EZ_MAX_NAME + 1] = "OFFCORE_RESPONSE_0";
		const char *text;

		for (size_t used; (used = strlen(name)) + strlen(masks[i]) <= EZ_MAX_NAME;) {
			snprintf(name + used, sizeof(name) - used, "%s", masks[i]);
			int code = fixture_resolve(name, &text);
			CHECK(code == 0 || (code == UNKNOWN && used > 40));
		}
		CHECK_REFUSED(name, UNKNOWN, "too many");
	}
}

int main(void)
{
	in_child(it_starts_only_when_needed);
	in_child(the_program_uses_it_too);
#ifdef __x86_64__ /* libpfm4 is built with its own architecture's tables only */
	const bool has_intel_tables = true;
#else
	const bool has_intel_tables = false;
#endif
	if (!has_intel_tables)
		return 0;
	for (row = 0; row < LENGTH(offcore); row++)
		in_child(an_offcore_event);
	in_child(on_skylake);
	in_child(with_inactive_events_encoded);
	in_child(on_a_hybrid_cpu);
	in_child(an_event_that_both_core_types_have);
	in_child(too_many_unit_masks);
	return 0;
}
