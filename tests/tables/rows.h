/* Ways through the CPU tables, for their tests. */
#ifndef ROWS_H
#define ROWS_H

#include "lib/cpus/cpu.h"

static const char *const quantity_names[EZ_ROW_FORMULAS] = {
	[EZ_FLOPS] = "FP_OPS_RETIRED",	     [EZ_FLOPS_SINGLE] = "FP_OPS_SINGLE",
	[EZ_FLOPS_DOUBLE] = "FP_OPS_DOUBLE", [EZ_LOADS] = "LOADS_RETIRED",
	[EZ_STORES] = "STORES_RETIRED",	     [EZ_L1D_MISSES] = "L1D_MISSES",
	[EZ_LLC_MISSES] = "LLC_MISSES",
};

#define EACH_CPU(cpu)                                                                              \
	for (int vendor = EZ_VENDOR_UNKNOWN + 1; vendor < EZ_VENDORS; vendor++)                    \
		for (const struct ez_cpu *(cpu) = ez_cpu_tables[vendor]; (cpu)->name; (cpu)++)

static inline unsigned term_count(const struct ez_formula *formula)
{
	unsigned count = 0;

	while (count < EZ_FORMULA_TERMS && formula->terms[count].weight)
		count++;
	return count;
}

static inline unsigned range_count(const struct ez_cpu *cpu)
{
	unsigned count = 0;

	while (count < EZ_CPU_MODEL_RANGES && cpu->models[count].last)
		count++;
	return count;
}

#endif
