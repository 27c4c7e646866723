/* What the portable and generic names mean under the simulator. */
#include "lib/names/query.h"
#include "lib/simulator.h"
#include "lib/text.h"

#define ONE(counter) (UINT32_C(1) << EZ_SIM_##counter)
#define MISSES(level) (ONE(level##_LOAD_MISSES) | ONE(level##_STORE_MISSES))
#define BRANCHES (ONE(CONDITIONAL) | ONE(UNCONDITIONAL))
#define BYTES (ONE(BYTES_LOADED) | ONE(BYTES_STORED) | ONE(MEMORY_BYTES))
#define ON_NO_PMU (BYTES | ONE(FLOPS_VECTOR))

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

static const struct simulated_name generic_names[] = {
	{"instructions", {.added = ONE(INSTRUCTIONS)}},
	{"branches", {.added = BRANCHES}},
	{"branch-loads", {.added = BRANCHES}},
	{"l1-dcache-loads", {.added = ONE(LOADS)}},
	{"l1-dcache-stores", {.added = ONE(STORES)}},

	{"cycles", {.added = ONE(CYCLES)}},
	{"branch-misses", {.added = ONE(BRANCH_MISSES)}},
	{"branch-load-misses", {.added = ONE(BRANCH_MISSES)}},
	{"cache-references", {.added = MISSES(L2)}},
	{"cache-misses", {.added = MISSES(L3)}},
	{"l1-dcache-load-misses", {.added = ONE(L1_LOAD_MISSES)}},
	{"l1-dcache-store-misses", {.added = ONE(L1_STORE_MISSES)}},
	{"llc-loads", {.added = ONE(L2_LOAD_MISSES)}},
	{"llc-stores", {.added = ONE(L2_STORE_MISSES)}},
	{"llc-load-misses", {.added = ONE(L3_LOAD_MISSES)}},
	{"llc-store-misses", {.added = ONE(L3_STORE_MISSES)}},
	{0},
};

/* Generic names need no facts about a CPU. */
static const struct ez_machine no_machine = {.pmu_count = 1};

static const struct ez_portable_name *find_portable(const char *name)
{
	for (const struct ez_portable_name *known = ez_portable_names; known->name; known++)
		if (ez_same_name(name, known->name))
			return known;
	return NULL;
}

static const struct simulated_name *find_row(const char *name)
{
	for (const struct simulated_name *row = portable_names; row->name; row++)
		if (ez_same_name(name, row->name))
			return row;
	return NULL;
}

/* perf has many spellings of one event, so they are compared by what they encode to. */
static bool encode_generic(struct ez_query *query, const char *name, struct ez_native *native)
{
	const struct ez_machine *machine = query->machine;
	const struct ez_event event = query->event;

	query->machine = &no_machine;
	const bool is_hardware = ez_query_add_generic(query, name) == EZ_RESOLVED &&
				 query->event.family == EZ_FAMILY_CORE;
	*native = query->terms[0].native;
	query->machine = machine;
	query->event = event;
	return is_hardware;
}

static const struct simulated_name *find_generic_row(struct ez_query *query,
						     const struct ez_native *wanted)
{
	struct ez_native native;

	for (const struct simulated_name *row = generic_names; row->name; row++)
		if (encode_generic(query, row->name, &native) && ez_same_native(&native, wanted))
			return row;
	return NULL;
}

enum ez_resolution ez_resolve_in_simulator(struct ez_query *query)
{
	const struct ez_portable_name *portable = find_portable(query->base);
	const struct simulated_name *row;
	struct ez_native native;

	if (portable)
		row = find_row(portable->alias_of ? portable->alias_of : portable->name);
	else if (encode_generic(query, query->base, &native))
		row = find_generic_row(query, &native);
	else
		return EZ_NOT_MINE;

	if (!row) {
		ez_query_unsupported(query, "the simulator has no model for it");
		return ez_query_advise(query, "'ezpm simulate ezpm list' shows what it counts");
	}
	if (query->kernel) {
		ez_query_unsupported(query, "the simulator sees user mode alone");
		return ez_query_advise(query, "Leave out the :k");
	}
	query->event.family = EZ_FAMILY_SIMULATED;
	query->event.simulated = row->sum;
	query->event.quantity = portable ? portable->quantity : EZ_QUANTITIES;
	query->event.unit = row->sum.added & BYTES ? "bytes" : NULL;
	return EZ_RESOLVED;
}

enum ez_resolution ez_refuse_in_simulator(struct ez_query *query, enum ez_resolution natively)
{
	if (natively == EZ_FAILED && (query->failure->is_typo || query->failure->error))
		return EZ_FAILED;
	if (natively == EZ_RESOLVED && query->event.family != EZ_FAMILY_CORE) {
		ez_query_unsupported(query, "in a simulation it would describe the simulator, and "
					    "not the program");
		return ez_query_advise(query, "Run the program by itself for this event, or under "
					      "'ezpm measure --simulate', which does both");
	}
	ez_fail(query->failure, natively == EZ_FAILED ? query->failure->code : EZPM_ERR_UNSUPPORTED,
		"the simulator knows no CPU's native events or raw codes, but only portable names, "
		"PAPI's presets and perf's generic names");
	return ez_query_advise(query, "'ezpm simulate ezpm list' shows them");
}

enum ez_resolution ez_refuse_outside_simulator(struct ez_query *query)
{
	const struct simulated_name *row = find_row(query->base);

	if (!row || !(row->sum.added & ON_NO_PMU))
		return EZ_NOT_MINE;
	ez_query_unsupported(query, "only the simulator counts it");
	return ez_query_advise(query, "Run the program under 'ezpm simulate', or give "
				      "'ezpm measure' --simulate");
}
