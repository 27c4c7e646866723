#include "lib/cpus/errata.h"

uint32_t ez_cpu_bad_counters(const struct ez_core_pmu *pmu, const struct ez_native *native)
{
	(void)pmu;
	(void)native;
	return 0;
}
