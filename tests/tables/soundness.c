/* The rows are well formed, and the FLOP formulas give each kind of instruction its worth. */
#include "support/check.h"
#include "tables/rows.h"

/* What one instruction adds to a counter, given the counter's config. */
struct instruction {
	unsigned event, mask, type; /* type: the selector in Zen 5's mask */
	int counts, single_flops, double_flops;
};

static int x86_counts(const struct instruction *instruction, uint64_t config)
{
	unsigned mask = (unsigned)(config >> 8);

	if ((config & 0xff) != instruction->event || !(mask & instruction->mask))
		return 0;
	if (instruction->type && mask >> 5 && mask >> 5 != instruction->type)
		return 0;
	return instruction->counts;
}

static void check_worth(const struct ez_cpu *cpu, const struct instruction *instruction)
{
	const int flops[] = {
		[EZ_FLOPS] = instruction->single_flops + instruction->double_flops,
		[EZ_FLOPS_SINGLE] = instruction->single_flops,
		[EZ_FLOPS_DOUBLE] = instruction->double_flops,
	};

	for (size_t quantity = 0; quantity < LENGTH(flops); quantity++) {
		const struct ez_formula *formula = cpu->design->formulas[quantity];
		int sum = 0;

		for (unsigned i = 0; i < term_count(formula); i++)
			sum += formula->terms[i].weight *
			       x86_counts(instruction, formula->terms[i].config);
		if (term_count(formula) > 0 && sum != flops[quantity])
			FAIL("%s: %s is %d for mask %#x, not %d", cpu->name,
			     quantity_names[quantity], sum, instruction->mask, flops[quantity]);
	}
}

static bool is_one_of(const struct ez_cpu *cpu, const char *names)
{
	char word[64];

	snprintf(word, sizeof(word), " %s ", cpu->name);
	return strstr(names, word) != NULL;
}

/* Mask bits come in pairs, double before single: scalar, then 128, 256 and 512 bits. */
static void check_intel(const struct ez_cpu *cpu)
{
	/* The small cores count operations, with a mask bit for each precision. */
	if (is_one_of(cpu, " srf cwf ")) {
		check_worth(cpu, &(struct instruction){0xc8, 1, 0, 4, 0, 4});
		check_worth(cpu, &(struct instruction){0xc8, 2, 0, 8, 8, 0});
		return;
	}
	int widths = is_one_of(cpu, " skx icl icx spr emr gnr ") ? 4 : 3;

	for (int width = 0; width < widths; width++) {
		int doubles = 1 << width, singles = width == 0 ? 1 : 2 * doubles;

		check_worth(cpu, &(struct instruction){0xc7, 1U << 2 * width, 0, 1, 0, doubles});
		check_worth(cpu, &(struct instruction){0xc7, 2U << 2 * width, 0, 1, singles, 0});
	}
}

/* The event counts operations, with a mask bit each for addition, product, division and FMA. */
static void check_amd(const struct ez_cpu *cpu)
{
	unsigned double_shift = is_one_of(cpu, " amd64_fam17h_zen1 ") ? 4 : 0;
	unsigned typed = is_one_of(cpu, " amd64_fam1ah_zen5 ");

	for (unsigned mask = 1; mask <= 8; mask *= 2) {
		for (unsigned packed = 0; packed <= 1; packed++) {
			int flops = (packed ? 4 : 1) * (mask == 8 ? 2 : 1);

			check_worth(cpu, &(struct instruction){3, mask, typed * (2 + packed), flops,
							       flops, 0});
			check_worth(cpu,
				    &(struct instruction){3, mask << double_shift,
							  typed * (4 + packed), flops, 0, flops});
		}
	}
}

static void check_form(const struct ez_cpu *cpu, enum ez_quantity quantity)
{
	const struct ez_formula formula = ez_cpu_formula(cpu, quantity);
	unsigned count = term_count(&formula);

	CHECK(formula.checked);
	/* A refusal gives the reason, and something else to count. */
	CHECK(count > 0 ? !formula.instead : formula.caveat && formula.instead);
	for (unsigned i = 0; i < EZ_FORMULA_TERMS; i++)
		CHECK_EQUAL(formula.terms[i].name != NULL, i < count);
	/* An Intel thread that shares its core has four counters. */
	CHECK(count <= 4);
	for (unsigned i = 0; i < count; i++)
		for (unsigned j = 0; j < i; j++)
			if (formula.terms[i].config == formula.terms[j].config)
				FAIL("%s: %s is in a sum twice", cpu->name, formula.terms[i].name);
}

static unsigned rows_named(const char *name)
{
	unsigned count = 0;

	EACH_CPU(cpu)
	{
		count += strcmp(cpu->name, name) == 0;
	}
	return count;
}

int main(void)
{
	EACH_CPU(cpu)
	{
		CHECK(cpu->title);
		CHECK_EQUAL(rows_named(cpu->name), 1);
		for (int quantity = 0; quantity <= EZ_QUANTITIES; quantity++)
			check_form(cpu, (enum ez_quantity)quantity);
	}
	for (const struct ez_cpu *cpu = ez_intel_cpus; cpu->name; cpu++)
		check_intel(cpu);
	for (const struct ez_cpu *cpu = ez_amd_cpus; cpu->name; cpu++)
		check_amd(cpu);
	return 0;
}
