#include "lib/cpus/cpu.h"

#include <stddef.h>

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
