#include "lib/cpus/errata.h"

#define ANY UINT32_MAX

/*
 * For a core that neither the kernel nor the tables know. Since Ice Lake, the architectural events
 * have counted anywhere, and nearly all others on the first four counters.
 */
static const struct ez_counter_rule cautious_rules[] = {
	{0x2e, 0x2e, 0, ANY},
	{0x3c, 0x3c, 0, ANY},
	{0xc0, 0xc0, 0, ANY},
	{0xc4, 0xc5, 0, ANY},
	{0xa4, 0xa4, 0x01, ANY},
	{0xa4, 0xa4, 0x04, 0x1},
	{0xa4, 0xa4, 0x08, 0x1},
	{0xa4, 0xa4, 0x10, 0x8},
	{0xb1, 0xb1, 0x01, 0x8},
	{0x01, 0xff, 0, 0xf},
	{0},
};

static uint32_t good_counters(const struct ez_counter_rule *rule, uint64_t config)
{
	uint8_t event = (uint8_t)config, umask = (uint8_t)(config >> 8);

	for (; rule->counters; rule++)
		if (event >= rule->first && event <= rule->last &&
		    (!rule->umask || rule->umask == umask))
			return rule->counters;
	return ANY;
}

uint32_t ez_cpu_bad_counters(const struct ez_core_pmu *pmu, const struct ez_native *native)
{
	const struct ez_cpu *cpu = ez_cpu_find(&pmu->cpu);
	const struct ez_counter_rule *rules = cpu ? cpu->design->counter_rules : NULL;
	/* A kernel that does not know the CPU has generic names for architectural events only. */
	bool generic = native->type == PERF_TYPE_HARDWARE || native->type == PERF_TYPE_HW_CACHE;
	uint32_t bad = 0;

	if (cpu && native->exclude_kernel)
		bad = cpu->design->blind_in_user_mode;
	if (pmu->unknown_to_kernel && !generic)
		bad |= ~good_counters(rules ? rules : cautious_rules, native->config);
	return pmu->general_counters < 32 ? bad & ((1U << pmu->general_counters) - 1) : bad;
}
