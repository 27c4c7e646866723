/* From a portable name or a preset to the native events of each core type. */
#include "lib/names/terms.h"
#include "lib/text.h"

#define ARM_COMMON_EVENTS 64

static bool is_same_sum(const struct ez_formula *a, const struct ez_formula *b)
{
	for (unsigned i = 0; i < EZ_FORMULA_TERMS; i++)
		if (a->terms[i].weight != b->terms[i].weight ||
		    a->terms[i].config != b->terms[i].config)
			return false;
	return true;
}

/* Where the kernel hides the core types, it programs the same codes into both. */
static bool suits_hidden_cores(const struct ez_core_pmu *pmu, enum ez_quantity quantity,
			       const struct ez_formula *formula)
{
	const struct ez_cpu *small = ez_cpu_find_efficiency_core(&pmu->cpu);

	if (!small)
		return false;
	const struct ez_formula other = ez_cpu_formula(small, quantity);
	return is_same_sum(formula, &other);
}

/* Leaves the reason as the query's failure if the core type cannot count the formula truly. */
static bool can_count(struct ez_query *query, const struct ez_core_pmu *pmu,
		      const struct ez_cpu *cpu, const struct ez_formula *formula)
{
	if (formula->terms[0].weight == 0) {
		ez_query_unsupported(query, "no true count on %s: %s", cpu->title, formula->caveat);
		ez_remedy(query->failure, "%s", formula->instead);
		return false;
	}
	if (pmu->hidden_hybrid && !suits_hidden_cores(pmu, query->event.quantity, formula)) {
		ez_query_unsupported(query,
				     "this kernel is older than the CPU and cannot tell P-cores "
				     "from E-cores, on which the same code counts something else");
		ez_remedy(query->failure, "Boot a newer kernel");
		return false;
	}
	for (unsigned i = 0; i < EZ_FORMULA_TERMS && formula->terms[i].weight; i++) {
		if (pmu->has_unlike_cores && formula->terms[i].config >= ARM_COMMON_EVENTS) {
			ez_query_unsupported(query,
					     "the firmware describes unlike cores as one "
					     "PMU, and %s may not count on all of them",
					     formula->terms[i].name);
			ez_remedy(query->failure,
				  "Boot with a device tree that names each PMU, or "
				  "bind the thread and count r%04llx",
				  (unsigned long long)formula->terms[i].config);
			return false;
		}
		if (ez_pmu_disowns(pmu, formula->terms[i].config)) {
			ez_query_unsupported(query, "it needs %s, which this PMU does not have",
					     formula->terms[i].name);
			ez_remedy(query->failure, "'ezpm list' shows the events that it has");
			return false;
		}
	}
	return true;
}

/* A core type that cannot give the quantity adds nothing, and leaves its reason as the failure. */
static void add_formula(struct ez_query *query, unsigned core)
{
	const struct ez_core_pmu *pmu = &query->machine->pmus[core];
	const struct ez_cpu *cpu = ez_cpu_find(&pmu->cpu);
	int granules = (int)query->machine->sve_granules;

	if (!cpu) {
		ez_query_unsupported(query,
				     "libezpm has no table for this CPU (family %#x, model %#x)",
				     pmu->cpu.family, pmu->cpu.model);
		ez_remedy(query->failure, "Use a native event from 'ezpm list', or define the name "
					  "in an event file");
		return;
	}
	const struct ez_formula formula = ez_pmu_formula(pmu, cpu, query->event.quantity);
	if (!can_count(query, pmu, cpu, &formula))
		return;

	for (unsigned i = 0; i < EZ_FORMULA_TERMS && formula.terms[i].weight; i++) {
		const struct ez_formula_term *term = &formula.terms[i];
		struct ez_native native = {.type = PERF_TYPE_RAW, .config = term->config};

		/* Where the kernel offers no SVE, no such instruction can run. */
		if (!term->per_sve_granule || granules > 0)
			ez_query_add_core(query, core, native,
					  term->weight * (term->per_sve_granule ? granules : 1));
	}
}

/* On Arm, Linux's branch-misses includes wrong paths, and it has no ref-cycles. */
static int add_generic(struct ez_query *query, const char *generic)
{
	const struct ez_machine *machine = query->machine;
	const char *better = strcmp(generic, "branch-misses") == 0 ? "br_mis_pred_retired"
			     : strcmp(generic, "ref-cycles") == 0  ? "cnt_cycles"
								   : NULL;
	int outcome =
		better && machine->pmus[0].cpu.vendor == EZ_VENDOR_ARM ? EZ_RESOLVED : EZ_NOT_MINE;

	for (unsigned core = 0; outcome == EZ_RESOLVED && core < machine->pmu_count; core++)
		outcome = ez_query_add_alias(query, core, better);
	if (outcome != EZ_NOT_MINE)
		return outcome;
	query->event.term_count = 0;
	return ez_query_add_generic(query, generic);
}

const struct ez_portable_name *ez_find_portable(const char *name)
{
	/* Nearly every lookup passes all these names, and the first letter spares it the call. */
	const int initial = ez_lower_character(name[0]) - 'a' + 'A';

	for (const struct ez_portable_name *known = ez_portable_names; known->name; known++)
		if (known->name[0] == initial && ez_same_name(name, known->name))
			return known;
	return NULL;
}

int ez_resolve_portable(struct ez_query *query)
{
	const struct ez_portable_name *known = ez_find_portable(query->base);

	if (!known)
		return EZ_NOT_MINE;
	if (!known->generic && known->quantity == EZ_QUANTITIES &&
	    !ez_starts_with(known->name, "PAPI_")) {
		ez_query_unsupported(query, "only the simulator counts it");
		return ez_remedy(query->failure, "Run the program under 'ezpm simulate', or give "
						 "'ezpm measure' --simulate");
	}
	query->event.must_count = known->must_count;
	if (known->generic)
		return add_generic(query, known->generic);

	query->event.quantity = known->quantity;
	for (unsigned core = 0; core < query->machine->pmu_count; core++)
		add_formula(query, core);
	query->same_on_hybrid = true; /* can_count has seen to that */
	if (query->event.term_count > 0)
		return EZ_RESOLVED;
	if (ez_machine_has_pmu(query->machine))
		return query->failure->code;
	ez_query_unsupported(query, "no hardware counters here, as in a VM without a PMU");
	return ez_remedy(query->failure,
			 "'ezpm simulate ezpm list' shows what the simulator counts; "
			 "run the program under 'ezpm simulate'");
}
