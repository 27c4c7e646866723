#include "lib/cpus/cpu.h"

const struct ez_cpu *const ez_cpu_tables[EZ_VENDORS] = {
	[EZ_VENDOR_INTEL] = ez_intel_cpus,
	[EZ_VENDOR_AMD] = ez_amd_cpus,
	[EZ_VENDOR_ARM] = ez_arm_cpus,
	[EZ_VENDOR_POWER] = ez_power_cpus,
};

const struct ez_cpu *ez_cpu_find(const struct ez_cpu_id *id)
{
	for (const struct ez_cpu *cpu = ez_cpu_tables[id->vendor]; cpu && cpu->name; cpu++) {
		if (cpu->family != id->family || cpu->efficiency_core != id->efficiency_core)
			continue;
		for (unsigned i = 0; i < EZ_CPU_MODEL_RANGES && cpu->models[i].last; i++)
			if (id->model >= cpu->models[i].first && id->model <= cpu->models[i].last)
				return cpu;
	}
	return NULL;
}

const struct ez_cpu *ez_cpu_find_efficiency_core(const struct ez_cpu_id *id)
{
	struct ez_cpu_id small = *id;

	small.efficiency_core = true;
	return ez_cpu_find(&small);
}

/* These hold on every CPU, and serve where a row has the two parts and not the whole. */
static const struct identity {
	enum ez_quantity whole, first;
	int sign;
	enum ez_quantity second;
} identities[] = {
	{EZ_L1D_HITS, EZ_L1D_ACCESSES, -1, EZ_L1D_MISSES},
	{EZ_L1I_HITS, EZ_L1I_ACCESSES, -1, EZ_L1I_MISSES},
	{EZ_L1_ACCESSES, EZ_L1D_ACCESSES, +1, EZ_L1I_ACCESSES},
	{EZ_L1_MISSES, EZ_L1D_MISSES, +1, EZ_L1I_MISSES},
	{EZ_L2D_HITS, EZ_L2D_ACCESSES, -1, EZ_L2D_MISSES},
	{EZ_L2D_MISSES, EZ_L2_MISSES, -1, EZ_L2I_MISSES},
	{EZ_L2I_HITS, EZ_L2I_ACCESSES, -1, EZ_L2I_MISSES},
	{EZ_L2_ACCESSES, EZ_L2D_ACCESSES, +1, EZ_L2I_ACCESSES},
	{EZ_L2_HITS, EZ_L2_ACCESSES, -1, EZ_L2_MISSES},
	{EZ_L2_MISSES, EZ_L2D_MISSES, +1, EZ_L2I_MISSES},
	{EZ_L2_READS, EZ_L2D_READS, +1, EZ_L2I_ACCESSES},
	{EZ_L3D_ACCESSES, EZ_L3_ACCESSES, -1, EZ_L3I_ACCESSES},
	{EZ_L3_HITS, EZ_L3_ACCESSES, -1, EZ_LLC_MISSES},
	{EZ_L3_READS, EZ_L3D_READS, +1, EZ_L3I_ACCESSES},
	{EZ_TLB_MISSES, EZ_DTLB_MISSES, +1, EZ_ITLB_MISSES},
	{EZ_UNCONDITIONAL, EZ_BRANCHES, -1, EZ_CONDITIONAL},
	{EZ_TAKEN, EZ_CONDITIONAL, -1, EZ_NOT_TAKEN},
	{EZ_NOT_TAKEN, EZ_CONDITIONAL, -1, EZ_TAKEN},
	{EZ_PREDICTED, EZ_CONDITIONAL, -1, EZ_MISPREDICTED},
	{EZ_LOADS_AND_STORES, EZ_LOADS, +1, EZ_STORES},
	{EZ_EXCLUSIVE_SUCCESSES, EZ_EXCLUSIVE_STORES, -1, EZ_EXCLUSIVE_FAILURES},
};

/* The tests see to it that no sum of the tables has too many terms. */
static void add_term(struct ez_formula *sum, struct ez_formula_term term, const char *caveat)
{
	struct ez_formula_term *end = sum->terms;

	while (end->weight)
		end++;
	*end = term;
	if (!sum->caveat)
		sum->caveat = caveat;
}

/* Returns whether the row has the quantity. */
static bool add_quantity(struct ez_formula *sum, const struct ez_core_design *design,
			 enum ez_quantity quantity, int sign)
{
	bool found = false;

	if (quantity < EZ_ROW_FORMULAS) {
		const struct ez_formula *part = design->formulas[quantity];

		for (unsigned i = 0; i < EZ_FORMULA_TERMS && part->terms[i].weight; i++) {
			struct ez_formula_term term = part->terms[i];

			term.weight *= sign;
			add_term(sum, term, part->caveat);
			found = true;
		}
	}
	for (unsigned i = 0; i < EZ_CPU_PRESET_LISTS && design->presets[i]; i++) {
		for (const struct ez_preset_term *each = design->presets[i]; each->weight; each++) {
			struct ez_formula_term term = {sign * each->weight, each->config,
						       each->name, false};

			if (each->quantity == quantity) {
				add_term(sum, term, each->caveat);
				found = true;
			}
		}
	}
	return found;
}

struct ez_formula ez_cpu_formula(const struct ez_cpu *cpu, enum ez_quantity quantity)
{
	const struct ez_core_design *design = cpu->design;
	const struct ez_formula empty = {.checked = design->formulas[EZ_LOADS]->checked};
	struct ez_formula sum = empty;

	if (quantity < EZ_ROW_FORMULAS)
		return *design->formulas[quantity];
	if (add_quantity(&sum, design, quantity, 1))
		return sum;
	for (size_t i = 0; i < sizeof(identities) / sizeof(*identities); i++) {
		const struct identity *known = &identities[i];

		if (known->whole == quantity && add_quantity(&sum, design, known->first, 1) &&
		    add_quantity(&sum, design, known->second, known->sign))
			return sum;
	}
	sum = empty;
	sum.caveat = "this CPU lacks an event for this PAPI preset";
	sum.instead = "'ezpm list PAPI' shows the presets that it has";
	return sum;
}

enum ez_quantity ez_cpu_quantity_of(const struct ez_cpu_id *id, uint64_t config)
{
	const struct ez_cpu *cpu = ez_cpu_find(id);

	for (enum ez_quantity quantity = 0; cpu && quantity < EZ_QUANTITIES; quantity++) {
		struct ez_formula sum = {0};

		add_quantity(&sum, cpu->design, quantity, 1);
		for (unsigned i = 0; i < EZ_FORMULA_TERMS && sum.terms[i].weight; i++)
			if (sum.terms[i].config == config)
				return quantity;
	}
	return EZ_QUANTITIES;
}
