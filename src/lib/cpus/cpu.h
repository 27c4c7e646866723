/* What each CPU model has to count to give the portable names and PAPI's presets. */
#ifndef EZ_CPU_H
#define EZ_CPU_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lib/cpus/quantity.h"
#include "lib/machine.h"

#define EZ_FORMULA_TERMS 6
#define EZ_CPU_MODEL_RANGES 8
#define EZ_CPU_PRESET_LISTS 10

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
	const char *instead; /* without terms: what to count in its place, as a sentence */
};

/* A quantity is the sum of all the terms that a row's lists have for it. */
struct ez_preset_term {
	enum ez_quantity quantity;
	int weight; /* 0 ends a list */
	uint64_t config;
	const char *name;
	const char *caveat; /* or null */
};

/* Intel events that count on some general counters only. The first rule that matches holds. */
struct ez_counter_rule {
	uint8_t event;
	uint8_t last_event; /* of a range; 0 for one event */
	uint8_t umask;	    /* 0 for any */
	uint32_t counters;  /* 0 ends a list */
};

/* What a line of cores has in common. */
struct ez_core_design {
	const struct ez_formula *formulas[EZ_ROW_FORMULAS];	   /* none is null */
	const struct ez_preset_term *presets[EZ_CPU_PRESET_LISTS]; /* up to the first null */
	const struct ez_counter_rule *counter_rules; /* null for cores that every kernel knows */
	uint32_t blind_in_user_mode; /* general counters that stop if kernel mode is left out */
	const struct ez_counter_rule
		*kernel_gaps;	/* what kernels that know the core lack; or null */
	uint8_t fixed_counters; /* a bit for each; 0 before Ice Lake */
};

struct ez_cpu {
	const char *name; /* libpfm4's, where it has one; null ends a table */
	const char *title;
	unsigned family; /* as in struct ez_cpu_id */
	struct {
		unsigned first, last; /* a last of 0 ends the list */
	} models[EZ_CPU_MODEL_RANGES];
	bool efficiency_core; /* the small cores of an Intel hybrid, which share its model number */
	const struct ez_core_design *design;
};

extern const struct ez_cpu ez_intel_cpus[], ez_amd_cpus[], ez_arm_cpus[], ez_power_cpus[];

/* Indexed by enum ez_vendor; null for EZ_VENDOR_UNKNOWN. */
extern const struct ez_cpu *const ez_cpu_tables[EZ_VENDORS];

/* The first row that matches, or null. */
const struct ez_cpu *ez_cpu_find(const struct ez_cpu_id *id);

/* The row of a hybrid model's small cores, or null. */
const struct ez_cpu *ez_cpu_find_efficiency_core(const struct ez_cpu_id *id);

struct ez_formula ez_cpu_formula(const struct ez_cpu *cpu, enum ez_quantity quantity);

/* The same, and also for the top-down quantities, which depend on more than the PMU's row. */
struct ez_formula ez_pmu_formula(const struct ez_core_pmu *pmu, const struct ez_cpu *cpu,
				 enum ez_quantity quantity);

/* The first quantity of this CPU's row that has the raw code as a term, or EZ_QUANTITIES. */
enum ez_quantity ez_cpu_quantity_of(const struct ez_cpu_id *id, uint64_t config);

#endif
