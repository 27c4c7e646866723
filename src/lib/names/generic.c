/* perf's generic events and raw codes, which need no table of the CPU. */
#include <string.h>

#include "lib/names/query.h"
#include "lib/names/terms.h"
#include "lib/text.h"

#define HARDWARE(name, short_name, id, arm)                                                        \
	{                                                                                          \
		name, short_name, PERF_TYPE_HARDWARE, PERF_COUNT_HW_##id, arm                      \
	}
#define SOFTWARE(name, short_name, id)                                                             \
	{                                                                                          \
		name, short_name, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##id, NULL                     \
	}

const struct ez_generic_name ez_generic_names[] = {
	HARDWARE("cpu-cycles", "cycles", CPU_CYCLES, "cpu_cycles"),
	HARDWARE("instructions", NULL, INSTRUCTIONS, "inst_retired"),
	HARDWARE("cache-references", NULL, CACHE_REFERENCES, "l1d_cache"),
	HARDWARE("cache-misses", NULL, CACHE_MISSES, "l1d_cache_refill"),
	HARDWARE("branch-instructions", "branches", BRANCH_INSTRUCTIONS, "br_retired"),
	HARDWARE("branch-misses", NULL, BRANCH_MISSES, "br_mis_pred"),
	HARDWARE("bus-cycles", NULL, BUS_CYCLES, "bus_cycles"),
	HARDWARE("stalled-cycles-frontend", "idle-cycles-frontend", STALLED_CYCLES_FRONTEND,
		 "stall_frontend"),
	HARDWARE("stalled-cycles-backend", "idle-cycles-backend", STALLED_CYCLES_BACKEND,
		 "stall_backend"),
	HARDWARE("ref-cycles", NULL, REF_CPU_CYCLES, NULL),
	SOFTWARE("cpu-clock", NULL, CPU_CLOCK),
	SOFTWARE("task-clock", NULL, TASK_CLOCK),
	SOFTWARE("page-faults", "faults", PAGE_FAULTS),
	SOFTWARE("context-switches", "cs", CONTEXT_SWITCHES),
	SOFTWARE("cpu-migrations", "migrations", CPU_MIGRATIONS),
	SOFTWARE("minor-faults", NULL, PAGE_FAULTS_MIN),
	SOFTWARE("major-faults", NULL, PAGE_FAULTS_MAJ),
	SOFTWARE("alignment-faults", NULL, ALIGNMENT_FAULTS),
	SOFTWARE("emulation-faults", NULL, EMULATION_FAULTS),
	{"cgroup-switches", NULL, PERF_TYPE_SOFTWARE, EZ_SW_CGROUP_SWITCHES, NULL},
	{0},
};

const struct ez_fixed_name ez_intel_fixed_names[] = {
	{"inst_retired.any", "instr_retired_any", "instructions", 0xc0},
	{"cpu_clk_unhalted.thread", NULL, "cpu-cycles", 0x3c},
	{"cpu_clk_unhalted.core", NULL, "cpu-cycles", 0x3c},
	{"cpu_clk_unhalted.ref_tsc", "cpu_clk_unhalted_ref", "ref-cycles", 0x300},
	{0},
};

/* In the kernel's order. perf also takes "L2" for the last level, which on most CPUs is L3. */
const struct ez_cache_name ez_cache_names[] = {
	{"L1-dcache", {"l1-dcache", "l1-d", "l1d", "l1-data"}},
	{"L1-icache", {"l1-icache", "l1-i", "l1i", "l1-instruction"}},
	{"LLC", {"llc"}},
	{"dTLB", {"dtlb", "d-tlb", "data-tlb"}},
	{"iTLB", {"itlb", "i-tlb", "instruction-tlb"}},
	{"branch", {"branch", "bpu", "btb", "bpc"}},
	{"node", {"node"}},
	{0},
};
const char *const ez_cache_operations[] = {
	"loads", "load-misses", "stores", "store-misses", "prefetches", "prefetch-misses", NULL};

/* Whether the test loop of a lookup provokes the event on every real CPU that has it. */
static bool is_sure_to_count(const struct ez_native *native, enum ez_vendor vendor)
{
	/* Only there can the loop flush cache lines. */
	bool misses =
		vendor == EZ_VENDOR_INTEL || vendor == EZ_VENDOR_AMD || vendor == EZ_VENDOR_ARM;

	if (native->type == PERF_TYPE_HARDWARE)
		switch (native->config) {
		case PERF_COUNT_HW_CPU_CYCLES:
		case PERF_COUNT_HW_REF_CPU_CYCLES:
		case PERF_COUNT_HW_INSTRUCTIONS:
		case PERF_COUNT_HW_BRANCH_INSTRUCTIONS:
		case PERF_COUNT_HW_BRANCH_MISSES:
			return true;
		case PERF_COUNT_HW_CACHE_REFERENCES:
		case PERF_COUNT_HW_CACHE_MISSES:
			return misses;
		default:
			return false;
		}
	switch (native->type == PERF_TYPE_HW_CACHE ? native->config : UINT64_MAX) {
	case EZ_CACHE_EVENT(L1D, READ, ACCESS):
	case EZ_CACHE_EVENT(BPU, READ, ACCESS):
	case EZ_CACHE_EVENT(BPU, READ, MISS):
		return true;
	/* On AMD and POWER, some kernels give these other events. */
	case EZ_CACHE_EVENT(L1D, WRITE, ACCESS):
	case EZ_CACHE_EVENT(DTLB, READ, ACCESS):
	case EZ_CACHE_EVENT(DTLB, WRITE, ACCESS):
	case EZ_CACHE_EVENT(LL, READ, ACCESS):
	case EZ_CACHE_EVENT(LL, READ, MISS):
		return vendor == EZ_VENDOR_INTEL;
	case EZ_CACHE_EVENT(L1D, READ, MISS):
		return misses;
	default:
		return false;
	}
}

int ez_query_add_everywhere(struct ez_query *query, struct ez_native native)
{
	const struct ez_machine *machine = query->machine;
	const struct ez_generic_name *known = ez_generic_names;
	bool hybrid = machine->pmu_count > 1;

	while (known->name && (known->type != native.type || known->config != native.config))
		known++;
	/*
	 * Arm's driver takes a PMU in config only from Linux 6.6 on. Older ones count branches with
	 * PC_WRITE_RETIRED, which Neoverse cores lack.
	 */
	bool by_arm_alias =
		known->arm_alias && (hybrid || known->config == PERF_COUNT_HW_BRANCH_INSTRUCTIONS);

	query->event.must_count |= is_sure_to_count(&native, machine->pmus[0].cpu.vendor);
	for (unsigned core = 0; core < machine->pmu_count; core++) {
		struct ez_native own = native;
		int outcome = EZ_NOT_MINE;

		if (by_arm_alias && machine->pmus[core].cpu.vendor == EZ_VENDOR_ARM)
			outcome = ez_query_add_alias(query, core, known->arm_alias);
		if (outcome < 0)
			return outcome;
		if (hybrid && native.type != PERF_TYPE_RAW)
			own.config |= (uint64_t)machine->pmus[core].type << 32;
		if (outcome == EZ_NOT_MINE)
			ez_query_add_core(query, core, own, 1);
	}
	return EZ_RESOLVED;
}

/* Takes one of the words off the front of *text, if a hyphen or the end follows it. */
static bool take_word(const char **text, const char *const *words)
{
	for (; *words; words++) {
		const char *end = *text + strnlen(*text, strlen(*words));

		if (ez_starts_with(*text, *words) && (*end == '\0' || (*end == '-' && end[1]))) {
			*text = end + (*end == '-');
			return true;
		}
	}
	return false;
}

/* The index of the list that has the first word of *text, or -1. */
static int take_choice(const char **text, const char *const (*lists)[5], int count)
{
	for (int i = 0; i < count; i++)
		if (take_word(text, lists[i]))
			return i;
	return -1;
}

/* As in perf, an operation or a result or both follow the cache, in either order. */
static bool parse_cache_event(const char *name, uint64_t *config)
{
	static const char *const operations[][5] = {
		{"load", "loads", "read"},
		{"store", "stores", "write"},
		{"prefetch", "prefetches", "speculative-read", "speculative-load"}};
	static const char *const results[][5] = {{"refs", "reference", "ops", "access"},
						 {"misses", "miss"}};
	uint64_t cache = 0;

	while (ez_cache_names[cache].name && !take_word(&name, ez_cache_names[cache].spellings))
		cache++;
	if (!ez_cache_names[cache].name || !*name)
		return false;
	int operation = take_choice(&name, operations, 3);
	int result = take_choice(&name, results, 2);
	if (operation < 0)
		operation = take_choice(&name, operations, 3);
	*config = cache | (operation > 0 ? (uint64_t)operation << 8 : 0) |
		  (result > 0 ? 1U << 16 : 0);
	return *name == '\0';
}

static bool is_fixed_name(const char *name, const struct ez_fixed_name *known)
{
	return ez_is_spelling_of(name, known->name) ||
	       (known->likwid_name && ez_same_name(name, known->likwid_name));
}

bool ez_parse_generic(const char *name, struct ez_native *native)
{
	for (const struct ez_generic_name *known = ez_generic_names; known->name; known++) {
		if (ez_same_name(name, known->name) ||
		    (known->short_name && ez_same_name(name, known->short_name))) {
			*native = (struct ez_native){.type = known->type, .config = known->config};
			return true;
		}
	}
	*native = (struct ez_native){.type = PERF_TYPE_HW_CACHE};
	return parse_cache_event(name, &native->config);
}

int ez_query_add_generic(struct ez_query *query, const char *name)
{
	struct ez_native native;

	if (ez_parse_generic(name, &native)) {
		if (native.type != PERF_TYPE_SOFTWARE)
			return ez_query_add_everywhere(query, native);
		return query->only_pmu ? EZ_NOT_MINE : ez_query_add_kernel(query, native, 1);
	}
	for (const struct ez_fixed_name *known = ez_intel_fixed_names; known->name; known++) {
		if (query->machine->pmus[0].cpu.vendor != EZ_VENDOR_INTEL ||
		    !is_fixed_name(name, known))
			continue;
		query->event.must_count = true;
		return ez_query_add_everywhere(
			query, (struct ez_native){.type = PERF_TYPE_RAW, .config = known->config});
	}
	return EZ_NOT_MINE;
}

void ez_query_note_alias(struct ez_query *query, const char *alias)
{
	for (const struct ez_generic_name *known = ez_generic_names; known->name; known++)
		if (ez_same_name(alias, known->name) ||
		    (known->arm_alias && ez_same_name(alias, known->arm_alias)))
			query->event.must_count = is_sure_to_count(
				&(struct ez_native){.type = known->type, .config = known->config},
				query->machine->pmus[0].cpu.vendor);
}

int ez_resolve_generic(struct ez_query *query)
{
	struct ez_native native = {.type = PERF_TYPE_RAW};

	query->by_code = ez_is_raw_code(query->base, &native.config);
	return query->by_code ? ez_query_add_everywhere(query, native)
			      : ez_query_add_generic(query, query->base);
}
