#include "lib/cpus/errata.h"

#include "lib/text.h"

#define ANY UINT32_MAX

/*
 * For a core that neither the kernel nor the tables know. Since Ice Lake, the architectural events
 * have counted anywhere, and nearly all others on the first four counters.
 */
static const struct ez_counter_rule cautious_rules[] = {
	{.event = 0x2e, .counters = ANY},		      /* LONGEST_LAT_CACHE */
	{.event = 0x3c, .counters = ANY},		      /* CPU_CLK_UNHALTED */
	{.event = 0xc0, .counters = ANY},		      /* INST_RETIRED */
	{.event = 0xc4, .last_event = 0xc5, .counters = ANY}, /* BR_INST_ and BR_MISP_RETIRED */
	{.event = 0xa4, .umask = 0x01, .counters = ANY},      /* TOPDOWN.SLOTS_P */
	{.event = 0xa4, .umask = 0x04, .counters = 0x1},      /* TOPDOWN.BAD_SPEC_SLOTS */
	{.event = 0xa4, .umask = 0x08, .counters = 0x1},      /* TOPDOWN.BR_MISPREDICT_SLOTS */
	{.event = 0xa4, .umask = 0x10, .counters = 0x8},      /* TOPDOWN.MEMORY_BOUND_SLOTS */
	{.event = 0xb1, .umask = 0x01, .counters = 0x8},      /* UOPS_EXECUTED.THREAD */
	{.event = 0x01, .last_event = 0xff, .counters = 0xf}, /* all others */
	{0},
};

static uint32_t good_counters(const struct ez_counter_rule *rule, uint64_t config)
{
	uint8_t event = (uint8_t)config, umask = (uint8_t)(config >> 8);

	for (; rule->counters; rule++)
		if ((event == rule->event || (event > rule->event && event <= rule->last_event)) &&
		    (!rule->umask || rule->umask == umask))
			return rule->counters;
	return ANY;
}

uint32_t ez_bad_counters_of(const struct ez_core_pmu *pmu, const struct ez_term *term)
{
	const struct ez_native *native = &term->native;
	const struct ez_cpu *cpu = ez_cpu_find(&pmu->cpu);
	const struct ez_counter_rule *rules = cpu ? cpu->design->kernel_gaps : NULL;
	/* The kernel chooses the codes of generic events, and none of them is in a gap. */
	const bool generic =
		native->type == PERF_TYPE_HARDWARE || native->type == PERF_TYPE_HW_CACHE;
	const unsigned count = pmu->general_counters + (strcmp(pmu->name, "cpu_core") == 0 ? 2 : 0);
	uint32_t bad = cpu && native->exclude_kernel ? cpu->design->blind_in_user_mode : 0;

	if (pmu->unknown_to_kernel)
		rules = cpu && cpu->design->counter_rules ? cpu->design->counter_rules
							  : cautious_rules;
	if (rules && !generic)
		bad |= ~good_counters(rules, native->config);
	/* Only for the CPUs in the tables is it known where the kernel differs from the lists. */
	if (term->counters && (pmu->unknown_to_kernel || !cpu))
		bad |= ~term->counters;
	return count < 32 ? bad & ((1U << count) - 1) : bad;
}

#define SNB "snb snb_ep"
#define IVB "ivb ivb_ep"
#define HSW_BDW "hsw hsw_ep bdw bdw_ep"

static const struct ez_libpfm_erratum errata[] = {
	{SNB, "BR_INST_RETIRED", "ALL_BRANCHES", .config = 0x00c4},
	{SNB, "BR_MISP_RETIRED", "ALL_BRANCHES", .config = 0x00c5},
	{IVB, "MOVE_ELIMINATION", "INT_ELIMINATED", .config = 0x0158},
	{IVB, "MOVE_ELIMINATION", "INT_NOT_ELIMINATED", .config = 0x0458},
	{"ivb_ep", "MEM_LOAD_UOPS_LLC_MISS_RETIRED", "LOCAL_DRAM", .config = 0x03d3},
	{HSW_BDW, "L2_RQSTS", "CODE_RD_HIT", .config = 0xc424},
	{HSW_BDW, "L2_RQSTS", "DEMAND_DATA_RD_HIT", .config = 0xc124},
	{HSW_BDW, "L2_RQSTS", "DEMAND_RFO_HIT", .config = 0xc224},
	{HSW_BDW, "L2_RQSTS", "PF_HIT", .config = 0xd024},
	{HSW_BDW, "L2_RQSTS", "PF_MISS", .config = 0x3024},
	{"icl icx", "MEM_LOAD_MISC_RETIRED", "UC", .config = 0x04d4},
	{"icl icx", "TOPDOWN", "BR_MISPREDICT_SLOTS", .config = 0},
	{"icl icx spr", "TOPDOWN", "BACKEND_BOUND_SLOTS", .config = 0x02a4},
	{"spr", "TOPDOWN", "BAD_SPEC_SLOTS", .config = 0x04a4},
	{"spr", "TOPDOWN", "BR_MISPREDICT_SLOTS", .config = 0x08a4},
	{"spr", "TOPDOWN", "MEMORY_BOUND_SLOTS", .config = 0x10a4},
	{"spr", "ARITH", "IDIV_ACTIVE", .config = 0x10008b0},
	{"spr", "ARITH", "INT_DIVIDER_ACTIVE", .config = 0x10008b0},
	{"spr", "EXE", "AMX_BUSY", .config = 0x02b7},
	{"spr", "INT_MISC", "UNKNOWN_BRANCH_CYCLES", .config = 0x40ad, .config1 = 7},
	{"spr", "MEM_TRANS_RETIRED", "STORE_SAMPLE", .config = 0x02cd},
	{"spr", "UOPS_RETIRED", "MS", .config = 0x04c2, .config1 = 8},
	/* The lists give these two the numbers of fixed counters, which older kernels refuse. */
	{"spr", "INST_RETIRED", "ANY", .config = 0x00c0},
	{"spr", "CPU_CLK_UNHALTED", "THREAD", .config = 0x003c},
};

const struct ez_libpfm_erratum *ez_libpfm_erratum(const char *pmu, const char *event,
						  const char *umask)
{
	for (size_t i = 0; i < sizeof(errata) / sizeof(*errata); i++)
		if (ez_is_among(pmu, errata[i].pmus) && ez_same_name(event, errata[i].event) &&
		    ez_same_name(umask, errata[i].umask))
			return &errata[i];
	return NULL;
}
