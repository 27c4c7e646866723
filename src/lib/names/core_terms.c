/* However an event was spelled, the kernel may open it and never give a true count. */
#include "lib/names/query.h"

#define CODE_BITS UINT64_C(0xffff) /* on x86, the event and its unit mask */
#define COUNTER_MASK UINT64_C(0xff000000)

static bool is_raw(const struct ez_native *native)
{
	return native->type != PERF_TYPE_HARDWARE && native->type != PERF_TYPE_HW_CACHE;
}

/* Kernels leave some Arm events out of sysfs, so a code that no core type lists is trusted. */
static bool is_trusted(const struct ez_query *query)
{
	for (unsigned i = 0; i < query->event.term_count; i++)
		if (!ez_pmu_disowns(&query->machine->pmus[query->terms[i].core],
				    query->terms[i].native.config))
			return false;
	return query->by_code && query->machine->pmus[0].cpu.vendor == EZ_VENDOR_ARM;
}

/* Intel's lists write fixed counter n as event 0 with the mask n + 1. Returns n, or -1. */
static int fixed_counter_of(const struct ez_native *native)
{
	const uint64_t code = native->config & CODE_BITS;

	return is_raw(native) && code % 0x100 == 0 && code <= 0x1000 ? (int)(code >> 8) - 1 : -1;
}

static bool is_absent(const struct ez_core_pmu *pmu, const struct ez_native *native)
{
	const int counter = fixed_counter_of(native);
	const struct ez_cpu *cpu = counter >= 0 ? ez_cpu_find(&pmu->cpu) : NULL;
	unsigned fixed = cpu ? cpu->design->fixed_counters : 0;

	if (fixed && strcmp(pmu->name, "cpu_lowpower") == 0)
		fixed &= 0x7; /* these cores are older than the E-cores whose row they share */
	if (fixed)
		return !(fixed >> counter & 1);
	return native->type != PERF_TYPE_HARDWARE &&
	       ez_pmu_disowns(pmu, is_raw(native) ? native->config : EZ_ARM_L1D_CACHE);
}

/* Most kernels would open those codes as event 0, but all know the same events' general codes. */
static void use_general_code(const struct ez_core_pmu *pmu, struct ez_native *native)
{
	static const uint16_t codes[16] = {0xc0, 0x3c, [4] = 0x73, 0x19c, 0x2c2};
	const int fixed = fixed_counter_of(native);
	const struct ez_cpu *cpu = fixed >= 0 ? ez_cpu_find(&pmu->cpu) : NULL;

	if (cpu && cpu->design->fixed_counters && codes[fixed])
		native->config = (native->config & ~CODE_BITS) | codes[fixed];
}

/* Intel's architectural events, and all loads and stores. A counter mask changes no meaning. */
static bool is_same_on_hybrid(const struct ez_native *native)
{
	static const uint64_t codes[] = {0x3c, 0x13c,  0x300,  0xc0,   0xc4,
					 0xc5, 0x4f2e, 0x412e, 0x81d0, 0x82d0};
	const uint64_t counter_mask_bits = COUNTER_MASK | 1 << 18 | 1 << 23; /* with edge and inv */

	for (size_t i = 0; i < sizeof(codes) / sizeof(*codes); i++)
		if ((native->config & ~counter_mask_bits) == codes[i])
			return true;
	return false;
}

static int check_intel_code(struct ez_query *query, const struct ez_core_pmu *pmu,
			    const struct ez_native *native)
{
	uint64_t code = native->config & CODE_BITS;

	if ((code & 0xf8ff) == 0x8000) {
		ez_query_unsupported(query,
				     "Intel's top-down metrics are rounded shares of 'slots', and "
				     "not counts");
		return ez_remedy(
			query->failure,
			"Use 'perf stat --topdown', or count 'slots' and the events behind them");
	}
	if (native->config1 && (code == 0x01cd || code == 0x05d0)) {
		ez_query_unsupported(query,
				     "Intel's load-latency event only samples, and would count 0");
		return ez_remedy(query->failure, "Use 'perf mem', or count LOADS_RETIRED");
	}
	if (pmu->unknown_to_kernel && native->config1) {
		ez_query_unsupported(query,
				     "this kernel is older than the CPU, and would ignore the "
				     "value for the event's extra register");
		return ez_remedy(query->failure, "Use a newer kernel");
	}
	if (pmu->hidden_hybrid && !query->same_on_hybrid && !is_same_on_hybrid(native)) {
		ez_query_unsupported(
			query,
			"this kernel does not know that the CPU has two core types, and the "
			"code %#llx may mean another event on each",
			(unsigned long long)native->config);
		return ez_remedy(query->failure, "Use a newer kernel, or an event that both types "
						 "share, such as cycles, instructions or branches");
	}
	return EZ_RESOLVED;
}

/* Only a flag or a counter mask that the named event leaves clear can be added to it. */
static int add_bits(struct ez_query *query, struct ez_native *native)
{
	const struct ez_native *added = &query->added;
	const uint64_t taken =
		native->config | CODE_BITS | (native->config & COUNTER_MASK ? COUNTER_MASK : 0);

	if (!added->config && !added->config1 && !added->config2)
		return EZ_RESOLVED;
	if (!is_raw(native) || query->event.term_count > 1 || (added->config & taken) ||
	    (added->config1 && native->config1) || (added->config2 && native->config2)) {
		ez_query_unknown(query, "its terms cannot be added to the event %.100s",
				 query->vendor_name);
		return ez_remedy(query->failure,
				 "Write all its terms, as in event=0xc4,umask=1,cmask=1; "
				 "'ezpm explain' shows the event's code");
	}
	native->config |= added->config;
	native->config1 |= added->config1;
	native->config2 |= added->config2;
	query->event.must_count = false;
	return EZ_RESOLVED;
}

/* Whether a bare code is, by the tables, an event of another core type and not of this one. */
static bool is_another_cores_code(const struct ez_query *query, const struct ez_term *term)
{
	const struct ez_machine *machine = query->machine;
	const struct ez_cpu_id *own = &machine->pmus[term->core].cpu;
	const uint64_t config = term->native.config;

	if (!query->by_code || query->only_pmu || machine->pmu_count == 1 ||
	    own->vendor != EZ_VENDOR_INTEL || ez_cpu_quantity_of(own, config) != EZ_QUANTITIES)
		return false;
	for (unsigned core = 0; core < machine->pmu_count; core++)
		if (ez_cpu_quantity_of(&machine->pmus[core].cpu, config) != EZ_QUANTITIES)
			return true;
	return false;
}

/* A bit for each core type that is not asked for, or that lacks any term of its sum. */
static uint32_t cores_left_out(const struct ez_query *query)
{
	bool trusted = is_trusted(query);
	uint32_t cores = 0;

	for (unsigned i = 0; i < query->event.term_count; i++) {
		const struct ez_term *term = &query->terms[i];
		const struct ez_core_pmu *pmu = &query->machine->pmus[term->core];

		if ((query->only_pmu && pmu != query->only_pmu) ||
		    is_another_cores_code(query, term) ||
		    (!trusted && is_absent(pmu, &term->native)))
			cores |= 1U << term->core;
	}
	return cores;
}

int ez_check_core_terms(struct ez_query *query)
{
	uint32_t left_out = cores_left_out(query);
	unsigned kept = 0;

	for (unsigned i = 0; i < query->event.term_count; i++)
		if (!(left_out >> query->terms[i].core & 1))
			query->terms[kept++] = query->terms[i];
	query->event.term_count = kept;
	if (kept == 0)
		return ez_query_refuse_absent(query);

	int outcome = add_bits(query, &query->terms[0].native);
	for (unsigned i = 0; i < kept && outcome == EZ_RESOLVED; i++) {
		struct ez_term *term = &query->terms[i];
		const struct ez_core_pmu *pmu = &query->machine->pmus[term->core];

		use_general_code(pmu, &term->native);
		if (pmu->cpu.vendor == EZ_VENDOR_INTEL && is_raw(&term->native))
			outcome = check_intel_code(query, pmu, &term->native);
	}
	return outcome;
}
