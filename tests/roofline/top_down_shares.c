/*
 * top_down_shares CPU STEPPING PMU CODE=COUNT...
 * Takes made-up counts of native events through the library's formulas and the command's, and
 * prints the shares. Fails if a formula needs a code that is not given.
 */
#include <inttypes.h>
#include <math.h>

#include "common/top_down.h"
#include "support/check.h"
#include "tables/rows.h"

static double count_of(uint64_t config, char **given)
{
	for (char *end; *given; given++)
		if (strtoull(*given, &end, 16) == config)
			return strtod(end + 1, NULL);
	FAIL("no count is given for %#" PRIx64, config);
}

static void print_shares(const struct ez_core_pmu *pmu, const struct ez_cpu *cpu, char **given)
{
	double counts[EZ_TOP_DOWN_EVENTS];

	for (int event = 0; event < EZ_TOP_DOWN_EVENTS; event++) {
		const struct ez_formula formula =
			ez_pmu_formula(pmu, cpu, (enum ez_quantity)(EZ_TOPDOWN_SLOTS + event));
		double sum = 0;

		for (unsigned i = 0; i < term_count(&formula); i++)
			sum += formula.terms[i].weight * count_of(formula.terms[i].config, given);
		counts[event] = term_count(&formula) > 0 ? fmax(sum, 0) : NAN;
	}
	const struct ez_top_down top_down = ez_top_down_of(counts);
	for (int share = 0; share < EZ_TOP_DOWN_SHARES; share++)
		if (!isnan(top_down.shares[share]))
			printf("%s=%g ", ez_top_down_shares[share], top_down.shares[share]);
	puts(top_down.inconsistent ? "inconsistent" : "consistent");
}

int main(int argc, char **argv)
{
	CHECK(argc > 4);
	struct ez_core_pmu pmu = {.cpu.stepping = (unsigned)strtoul(argv[2], NULL, 10)};

	snprintf(pmu.name, sizeof(pmu.name), "%s", argv[3]);
	EACH_CPU(cpu)
	{
		if (strcmp(cpu->name, argv[1]) == 0)
			print_shares(&pmu, cpu, argv + 4);
	}
	return 0;
}
