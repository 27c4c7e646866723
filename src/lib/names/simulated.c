/* What the portable and generic names mean under the simulator. */
#include "lib/names/query.h"
#include "lib/simulator.h"
#include "lib/text.h"

#define ONE(counter) (UINT32_C(1) << EZ_SIM_##counter)
#define MISSES(level) (ONE(level##_LOAD_MISSES) | ONE(level##_STORE_MISSES))
#define BRANCHES (ONE(CONDITIONAL) | ONE(UNCONDITIONAL))
#define BYTES (ONE(BYTES_LOADED) | ONE(BYTES_STORED) | ONE(MEMORY_BYTES))

/* By their main spellings. The caches hold data alone, so names for instructions are missing. */
static const struct simulated_name {
	const char *name;
	struct ez_simulated_sum sum;
} portable_names[] = {
	{"INSTRUCTIONS_RETIRED", {.added = ONE(INSTRUCTIONS)}},
	{"FP_OPS_RETIRED", {.added = ONE(FLOPS_SINGLE) | ONE(FLOPS_DOUBLE)}},
	{"FP_OPS_SINGLE", {.added = ONE(FLOPS_SINGLE)}},
	{"FP_OPS_DOUBLE", {.added = ONE(FLOPS_DOUBLE)}},
	{"FP_OPS_VECTOR", {.added = ONE(FLOPS_VECTOR)}},
	{"LOADS_RETIRED", {.added = ONE(LOADS)}},
	{"STORES_RETIRED", {.added = ONE(STORES)}},
	{"PAPI_LST_INS", {.added = ONE(LOADS) | ONE(STORES)}},
	{"BYTES_LOADED", {.added = ONE(BYTES_LOADED)}},
	{"BYTES_STORED", {.added = ONE(BYTES_STORED)}},
	{"BRANCHES_RETIRED", {.added = BRANCHES}},
	{"PAPI_BR_CN", {.added = ONE(CONDITIONAL)}},
	{"PAPI_BR_UCN", {.added = ONE(UNCONDITIONAL)}},
	{"PAPI_BR_TKN", {.added = ONE(TAKEN)}},
	{"PAPI_BR_NTK", {.added = ONE(CONDITIONAL), .subtracted = ONE(TAKEN)}},
	{"PAPI_L1_DCA", {.added = ONE(LOADS) | ONE(STORES)}},
	{"PAPI_L1_DCR", {.added = ONE(LOADS)}},
	{"PAPI_L1_DCW", {.added = ONE(STORES)}},

	{"CPU_CYCLES", {.added = ONE(CYCLES)}},
	{"BRANCH_MISSES", {.added = ONE(BRANCH_MISSES)}},
	{"MEMORY_BYTES", {.added = ONE(MEMORY_BYTES)}},
	{"L1D_MISSES", {.added = MISSES(L1)}},
	{"PAPI_L1_LDM", {.added = ONE(L1_LOAD_MISSES)}},
	{"PAPI_L1_STM", {.added = ONE(L1_STORE_MISSES)}},
	{"L2_MISSES", {.added = MISSES(L2)}},
	{"PAPI_L2_DCA", {.added = MISSES(L1)}},
	{"PAPI_L2_DCR", {.added = ONE(L1_LOAD_MISSES)}},
	{"PAPI_L2_DCW", {.added = ONE(L1_STORE_MISSES)}},
	{"PAPI_L2_DCH", {.added = MISSES(L1), .subtracted = MISSES(L2)}},
	{"PAPI_L2_DCM", {.added = MISSES(L2)}},
	{"PAPI_L2_LDM", {.added = ONE(L2_LOAD_MISSES)}},
	{"PAPI_L2_STM", {.added = ONE(L2_STORE_MISSES)}},
	{"LLC_MISSES", {.added = MISSES(L3)}},
	{"PAPI_L3_DCA", {.added = MISSES(L2)}},
	{"PAPI_L3_DCR", {.added = ONE(L2_LOAD_MISSES)}},
	{"PAPI_L3_DCW", {.added = ONE(L2_STORE_MISSES)}},
	{"PAPI_L3_DCH", {.added = MISSES(L2), .subtracted = MISSES(L3)}},
	{"PAPI_L3_DCM", {.added = MISSES(L3)}},
	{"PAPI_L3_LDM", {.added = ONE(L3_LOAD_MISSES)}},
	{"PAPI_L3_STM", {.added = ONE(L3_STORE_MISSES)}},
	{0},
};

#define HARDWARE(id) PERF_TYPE_HARDWARE, PERF_COUNT_HW_##id
#define CACHE(...) PERF_TYPE_HW_CACHE, EZ_CACHE_EVENT(__VA_ARGS__)

/* perf has many spellings of one event, so these go by what they encode to. */
static const struct {
	uint32_t type;
	uint64_t config;
	uint32_t added;
} generic_events[] = {
	{HARDWARE(INSTRUCTIONS), ONE(INSTRUCTIONS)},
	{HARDWARE(BRANCH_INSTRUCTIONS), BRANCHES},
	{HARDWARE(CPU_CYCLES), ONE(CYCLES)},
	{HARDWARE(BRANCH_MISSES), ONE(BRANCH_MISSES)},
	{HARDWARE(CACHE_REFERENCES), MISSES(L2)},
	{HARDWARE(CACHE_MISSES), MISSES(L3)},
	{CACHE(BPU, READ, ACCESS), BRANCHES},
	{CACHE(BPU, READ, MISS), ONE(BRANCH_MISSES)},
	{CACHE(L1D, READ, ACCESS), ONE(LOADS)},
	{CACHE(L1D, WRITE, ACCESS), ONE(STORES)},
	{CACHE(L1D, READ, MISS), ONE(L1_LOAD_MISSES)},
	{CACHE(L1D, WRITE, MISS), ONE(L1_STORE_MISSES)},
	{CACHE(LL, READ, ACCESS), ONE(L2_LOAD_MISSES)},
	{CACHE(LL, WRITE, ACCESS), ONE(L2_STORE_MISSES)},
	{CACHE(LL, READ, MISS), ONE(L3_LOAD_MISSES)},
	{CACHE(LL, WRITE, MISS), ONE(L3_STORE_MISSES)},
};

/* These two give an empty sum for what the simulator lacks. */
static struct ez_simulated_sum sum_of_portable(const char *name)
{
	const struct simulated_name *row = portable_names;

	while (row->name && !ez_same_name(name, row->name))
		row++;
	return row->sum;
}

static struct ez_simulated_sum sum_of_generic(const struct ez_native *native)
{
	for (size_t i = 0; i < sizeof(generic_events) / sizeof(*generic_events); i++)
		if (generic_events[i].type == native->type &&
		    generic_events[i].config == native->config)
			return (struct ez_simulated_sum){.added = generic_events[i].added};
	return (struct ez_simulated_sum){0};
}

int ez_resolve_in_simulator(struct ez_query *query)
{
	const struct ez_portable_name *portable = ez_find_portable(query->base);
	struct ez_simulated_sum sum;
	struct ez_native native;

	if (portable)
		sum = sum_of_portable(portable->alias_of ? portable->alias_of : portable->name);
	else if (ez_parse_generic(query->base, &native) && native.type != PERF_TYPE_SOFTWARE)
		sum = sum_of_generic(&native);
	else
		return EZ_NOT_MINE;
	if (!sum.added) {
		ez_query_unsupported(query, "the simulator has no model for it");
		return ez_remedy(query->failure, "'ezpm simulate ezpm list' shows what it counts");
	}
	if (query->kernel) {
		ez_query_unsupported(query, "the simulator sees user mode alone");
		return ez_remedy(query->failure, "Leave out the :k");
	}
	query->event.family = EZ_FAMILY_SIMULATED;
	query->event.simulated = sum;
	query->event.quantity = portable ? portable->quantity : EZ_QUANTITIES;
	query->event.unit = sum.added & BYTES ? "bytes" : NULL;
	return EZ_RESOLVED;
}

int ez_refuse_in_simulator(struct ez_query *query, int natively)
{
	if (natively < 0 && (query->failure->is_typo || query->failure->error))
		return query->failure->code;
	if (natively == EZ_RESOLVED && query->event.family != EZ_FAMILY_CORE) {
		ez_query_unsupported(query, "in a simulation it would describe the simulator, and "
					    "not the program");
		return ez_remedy(query->failure,
				 "Run the program by itself for this event, or under "
				 "'ezpm measure --simulate', which does both");
	}
	ez_fail(query->failure, natively < 0 ? natively : EZPM_ERR_UNSUPPORTED,
		"the simulator knows no CPU's native events or raw codes, but only portable names, "
		"PAPI's presets and perf's generic names");
	return ez_remedy(query->failure, "'ezpm simulate ezpm list' shows them");
}
