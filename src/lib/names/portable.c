/* The names that mean the same on every CPU. */
#include <stddef.h>

#include "lib/names/query.h"

#define GENERIC(name, alias_of, generic)                                                           \
	{                                                                                          \
		name, alias_of, generic, EZ_QUANTITIES                                             \
	}
#define FORMULA(name, alias_of, quantity)                                                          \
	{                                                                                          \
		name, alias_of, NULL, quantity                                                     \
	}

const struct ez_portable_name ez_portable_names[] = {
	GENERIC("CPU_CYCLES", NULL, "cycles"),
	GENERIC("CPU_OP_CYCLES.ALL", "CPU_CYCLES", "cycles"),
	GENERIC("INSTRUCTIONS_RETIRED", NULL, "instructions"),
	FORMULA("FP_OPS_RETIRED", NULL, EZ_FLOPS),
	FORMULA("FP_OPS_SINGLE", NULL, EZ_FLOPS_SINGLE),
	FORMULA("FP_OPS_DOUBLE", NULL, EZ_FLOPS_DOUBLE),
	FORMULA("LOADS_RETIRED", NULL, EZ_LOADS),
	FORMULA("STORES_RETIRED", NULL, EZ_STORES),
	FORMULA("L1D_MISSES", NULL, EZ_L1D_MISSES),
	FORMULA("LLC_MISSES", NULL, EZ_LLC_MISSES),
	GENERIC("PAPI_TOT_CYC", "CPU_CYCLES", "cycles"),
	GENERIC("PAPI_TOT_INS", "INSTRUCTIONS_RETIRED", "instructions"),
	GENERIC("PAPI_REF_CYC", "ref-cycles", "ref-cycles"),
	GENERIC("PAPI_BR_INS", "branches", "branches"),
	GENERIC("PAPI_BR_MSP", "branch-misses", "branch-misses"),
	FORMULA("PAPI_FP_OPS", "FP_OPS_RETIRED", EZ_FLOPS),
	FORMULA("PAPI_SP_OPS", "FP_OPS_SINGLE", EZ_FLOPS_SINGLE),
	FORMULA("PAPI_DP_OPS", "FP_OPS_DOUBLE", EZ_FLOPS_DOUBLE),
	FORMULA("PAPI_LD_INS", "LOADS_RETIRED", EZ_LOADS),
	FORMULA("PAPI_SR_INS", "STORES_RETIRED", EZ_STORES),
	FORMULA("PAPI_L1_DCM", "L1D_MISSES", EZ_L1D_MISSES),
	FORMULA("PAPI_L3_TCM", "LLC_MISSES", EZ_LLC_MISSES),
	{0},
};

/* A core type that cannot give the quantity adds nothing, and leaves its reason as the failure. */
static void add_formula(struct ez_query *query, unsigned core, enum ez_quantity quantity)
{
	const struct ez_core_pmu *pmu = &query->machine->pmus[core];
	const struct ez_cpu *cpu = ez_cpu_find(&pmu->cpu);
	int granules = (int)query->machine->sve_granules;
	unsigned first = query->event.term_count;

	if (!cpu) {
		ez_query_refuse(
			query,
			"libezpm has no table for this CPU (family %#x, model %#x). Use a native "
			"event from 'ezpm list', or a raw code from the CPU's manual",
			pmu->cpu.family, pmu->cpu.model);
		return;
	}
	const struct ez_formula *formula = cpu->formulas[quantity];
	if (formula->terms[0].weight == 0)
		ez_query_refuse(query, "no true count on %s: %s", cpu->title, formula->caveat);

	for (unsigned i = 0; i < EZ_FORMULA_TERMS && formula->terms[i].weight; i++) {
		const struct ez_formula_term *term = &formula->terms[i];
		struct ez_native native = {.type = PERF_TYPE_RAW, .config = term->config};

		if (ez_pmu_disowns(pmu, term->config)) {
			query->event.term_count = first;
			ez_query_refuse(query,
					"it needs %s, which this PMU does not have; 'ezpm list' "
					"shows the events that it has",
					term->name);
			return;
		}
		/* Where the kernel offers no SVE, no such instruction can run. */
		if (!term->per_sve_granule || granules > 0)
			ez_query_add_core(query, core, native,
					  term->weight * (term->per_sve_granule ? granules : 1));
	}
}

int ez_resolve_portable(struct ez_query *query)
{
	const struct ez_portable_name *known = ez_portable_names;

	while (known->name && !ez_query_matches(query, query->base, known->name))
		known++;
	if (!known->name)
		return EZ_NOT_MINE;
	if (known->generic)
		return ez_query_add_generic(query, known->generic);

	query->event.quantity = known->quantity;
	for (unsigned core = 0; core < query->machine->pmu_count; core++)
		add_formula(query, core, known->quantity);
	if (query->event.term_count > 0)
		return 0;
	if (ez_machine_has_pmu(query->machine))
		return query->failure->code;
	return ez_cause(query->failure,
			"%s. That too needs hardware counters, and there are none here, as in a "
			"VM without a PMU",
			query->failure->cause);
}
