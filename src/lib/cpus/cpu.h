/* What each CPU model has to count to give the portable names. Data only. */
#ifndef EZ_CPU_H
#define EZ_CPU_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/machine.h"

#define EZ_FORMULA_TERMS 6
#define EZ_CPU_MODEL_RANGES 8

enum ez_quantity {
	EZ_FLOPS,
	EZ_FLOPS_SINGLE,
	EZ_FLOPS_DOUBLE,
	EZ_LOADS,
	EZ_STORES,
	EZ_L1D_MISSES,
	EZ_LLC_MISSES,
	EZ_QUANTITIES
};

/* A weighted sum of native events. With no terms, the CPU has no true count and caveat says why. */
struct ez_formula {
	struct ez_formula_term {
		int weight; /* 0 ends the list */
		uint64_t config;
		const char *name;
		bool per_sve_granule; /* the weight is for each 128 bits of an SVE vector */
	} terms[EZ_FORMULA_TERMS];
	const char *caveat;  /* null if there is none */
	const char *checked; /* what the row was checked against */
};

struct ez_cpu {
	const char *name; /* libpfm4's, where it has one; null ends a table */
	const char *title;
	unsigned family; /* as in struct ez_cpu_id */
	struct {
		unsigned first, last; /* a last of 0 ends the list */
	} models[EZ_CPU_MODEL_RANGES];
	bool efficiency_core; /* the small cores of an Intel hybrid, which share its model number */
	const struct ez_formula *formulas[EZ_QUANTITIES]; /* none is null */
};

extern const struct ez_cpu ez_intel_cpus[], ez_amd_cpus[], ez_arm_cpus[], ez_power_cpus[];

/* Indexed by enum ez_vendor; null for EZ_VENDOR_UNKNOWN. */
extern const struct ez_cpu *const ez_cpu_tables[EZ_VENDORS];

/* The first row that matches, or null. */
const struct ez_cpu *ez_cpu_find(const struct ez_cpu_id *id);

#endif
