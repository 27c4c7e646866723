/* The events behind the top-down shares. They need no fixed counter and no metrics register. */
#include <string.h>

#include "lib/cpus/cpu.h"
#include "lib/text.h"

#define LISTS "encodings and formulas, with the vendor's lists in Linux 7.3"
#define N2_R0P3 3

/* clang-format off */
#define TERM(quantity, weight, ...) {EZ_TOPDOWN_##quantity, weight, __VA_ARGS__, NULL}

#define P_CORE(front_end) TERM(SLOTS, 1, 0x01a4, "TOPDOWN:SLOTS_P"), \
	TERM(FRONT_END, 1, 0x019c, front_end), \
	TERM(BACK_END, 1, 0x02a4, "TOPDOWN:BACKEND_BOUND_SLOTS"), \
	TERM(RETIRING, 1, 0x02c2, "UOPS_RETIRED:SLOTS")
#define P_MEMORY TERM(MEMORY, 1, 0x10a4, "TOPDOWN:MEMORY_BOUND_SLOTS")
#define STORES 0x020040a6, "EXE_ACTIVITY:BOUND_ON_STORES"

#define E_CORE(width, mask, front_end, back_end, retiring) \
	TERM(SLOTS, width, 0x3c, "CPU_CLK_UNHALTED:CORE_P"), \
	TERM(FRONT_END, 1, front_end, "TOPDOWN_FE_BOUND:" mask), \
	TERM(BACK_END, 1, back_end, "TOPDOWN_BE_BOUND:" mask), \
	TERM(RETIRING, 1, retiring, "TOPDOWN_RETIRING:" mask)
#define E_BAD_SPECULATION TERM(BAD_SPECULATION, 1, 0x73, "TOPDOWN_BAD_SPECULATION:ALL_P")

#define ZEN(width) TERM(SLOTS, width, 0x76, "LS_NOT_HALTED_CYC"), \
	TERM(FRONT_END, 1, 0x1000001a0, "DE_NO_DISPATCH_PER_SLOT:NO_OPS_FROM_FRONTEND"), \
	TERM(BACK_END, 1, 0x100001ea0, "DE_NO_DISPATCH_PER_SLOT:BACKEND_STALLS"), \
	TERM(RETIRING, 1, 0xc1, "EX_RET_OPS"), \
	TERM(BAD_SPECULATION, 1, 0x07aa, "DE_SRC_OP_DISP:ALL"), \
	TERM(BAD_SPECULATION, -1, 0xc1, "EX_RET_OPS"), \
	TERM(MEMORY_STALLS, 1, 0xa2d6, "EX_NO_RETIRE:LOAD_NOT_COMPLETE"), \
	TERM(STALLS, 1, 0x02d6, "EX_NO_RETIRE:NOT_COMPLETE")

/* Arm takes four cycles for each mispredicted branch from the stalls of the front and back end. */
#define CYCLES 0x11, "CPU_CYCLES"
#define MISPREDICTED 0x10, "BR_MIS_PRED"
#define NEOVERSE(width, front_end_cycles) TERM(SLOTS, width, CYCLES), \
	TERM(FRONT_END, 1, 0x3e, "STALL_SLOT_FRONTEND"), \
	TERM(BACK_END, 1, 0x3d, "STALL_SLOT_BACKEND"), \
	TERM(USED, width, CYCLES), TERM(USED, -1, 0x3f, "STALL_SLOT"), \
	TERM(OPS_ISSUED, 1, 0x3b, "OP_SPEC"), TERM(OPS_RETIRED, 1, 0x3a, "OP_RETIRED"), \
	TERM(FLUSHED, 4 * (width), MISPREDICTED), \
	TERM(FRONT_END, -(front_end_cycles) * (width), MISPREDICTED), \
	TERM(BACK_END, ((front_end_cycles) - 4) * (width), MISPREDICTED)
#define N2_ERRATUM "before r0p3 the core counts one stall too many in each cycle; this corrects it"

/* Each list ends with a term that has no name. */
static const struct ez_preset_term
	ice_lake[] = {P_CORE("IDQ_UOPS_NOT_DELIVERED:CORE"),
		      TERM(FRONT_END, -1, 0x100d, "INT_MISC:UOP_DROPPING"),
		      TERM(CLEARS, 5, 0x0104010d, "INT_MISC:CLEARS_COUNT"),
		      TERM(MEMORY_STALLS, 1, 0x140014a3, "CYCLE_ACTIVITY:STALLS_MEM_ANY"),
		      TERM(MEMORY_STALLS, 1, STORES),
		      TERM(STALLS, 1, 0x040004a3, "CYCLE_ACTIVITY:STALLS_TOTAL"),
		      TERM(STALLS, 1, 0x02a6, "EXE_ACTIVITY:1_PORTS_UTIL"),
		      TERM(STALLS, 1, STORES),
		      TERM(TWO_PORTS, 1, 0x04a6, "EXE_ACTIVITY:2_PORTS_UTIL"), {0}},
	golden_cove[] = {P_CORE("IDQ_BUBBLES:CORE"), P_MEMORY,
			 TERM(FRONT_END, -1, 0x10ad, "INT_MISC:UOP_DROPPING"), {0}},
	lion_cove[] = {P_CORE("IDQ_BUBBLES:CORE"), P_MEMORY, {0}},
	gracemont[] = {E_CORE(5, "ALL", 0x71, 0x74, 0xc2), {0}},
	crestmont[] = {E_CORE(6, "ALL_P", 0x71, 0x74, 0x72), E_BAD_SPECULATION, {0}},
	skymont[] = {E_CORE(8, "ALL_P", 0x019c, 0x02a4, 0x02c2), E_BAD_SPECULATION, {0}},
	zen4[] = {ZEN(6), {0}},
	zen5[] = {ZEN(8), {0}},
	v1[] = {NEOVERSE(8, 4), {0}},
	v2[] = {NEOVERSE(8, 1), {0}},
	n2[] = {NEOVERSE(5, 1), {0}},
	early_n2[] = {NEOVERSE(5, 1), {EZ_TOPDOWN_FRONT_END, -1, CYCLES, N2_ERRATUM},
		      {EZ_TOPDOWN_USED, 1, CYCLES, N2_ERRATUM}, {0}};
/* clang-format on */

static const struct method {
	const char *cpus; /* the names of rows in the CPU tables */
	const struct ez_preset_term *terms;
	enum ez_quantity remainder; /* the slots that no other share has; EZ_QUANTITIES if none */
} methods[] = {
	{"icl icx", ice_lake, EZ_TOPDOWN_BAD_SPECULATION},
	{"spr emr gnr adl_glc mtl_rwc", golden_cove, EZ_TOPDOWN_BAD_SPECULATION},
	{"lnl_lnc ptl_cgc", lion_cove, EZ_TOPDOWN_BAD_SPECULATION},
	{"adl_grt adl_n", gracemont, EZ_TOPDOWN_BAD_SPECULATION},
	{"mtl_cmt srf", crestmont, EZ_QUANTITIES},
	{"lnl_skt ptl_dkt cwf", skymont, EZ_QUANTITIES},
	/* AMD has an event for it, but the NMI watchdog leaves no counter. */
	{"amd64_fam19h_zen4", zen4, EZ_TOPDOWN_SMT},
	{"amd64_fam1ah_zen5", zen5, EZ_TOPDOWN_SMT},
	{"arm_v1", v1, EZ_QUANTITIES},
	{"arm_v2", v2, EZ_QUANTITIES},
	{"arm_n2", n2, EZ_QUANTITIES},
};

static struct method method_of(const struct ez_core_pmu *pmu, const struct ez_cpu *cpu)
{
	struct method method = {0};

	for (size_t i = 0; i < sizeof(methods) / sizeof(*methods); i++)
		if (ez_is_among(cpu->name, methods[i].cpus))
			method = methods[i];
	if (method.terms == n2 && pmu->cpu.stepping < N2_R0P3)
		method.terms = early_n2;
	/* Arrow Lake's third core type is a generation older than its E-cores. */
	if (strcmp(cpu->name, "lnl_skt") == 0 && strcmp(pmu->name, "cpu_lowpower") == 0)
		method.terms = crestmont;
	return method;
}

static int weight_in(const struct method *method, enum ez_quantity quantity,
		     const struct ez_preset_term *term)
{
	if (quantity != method->remainder)
		return term->quantity == quantity ? term->weight : 0;
	switch (term->quantity) {
	case EZ_TOPDOWN_SLOTS:
		return term->weight;
	case EZ_TOPDOWN_FRONT_END:
	case EZ_TOPDOWN_BACK_END:
	case EZ_TOPDOWN_CLEARS:
	case EZ_TOPDOWN_RETIRING:
	case EZ_TOPDOWN_BAD_SPECULATION:
		return -term->weight;
	default:
		return 0;
	}
}

/* Each native event comes once, and not at all if its weights cancel. */
static void add_term(struct ez_formula *sum, const struct ez_preset_term *term, int weight)
{
	struct ez_formula_term *place = sum->terms;

	while (place->weight && place->config != term->config)
		place++;
	weight += place->weight;
	*place = (struct ez_formula_term){weight, term->config, term->name, false};
	if (weight == 0)
		memmove(place, place + 1,
			(size_t)(&sum->terms[EZ_FORMULA_TERMS - 1] - place) * sizeof(*place));
	if (term->caveat)
		sum->caveat = term->caveat;
}

static const char *why_none(const struct ez_core_pmu *pmu, const struct ez_cpu *cpu)
{
	if (ez_is_among(cpu->name, "snb snb_ep ivb ivb_ep hsw hsw_ep bdw bdw_ep skl skx"))
		return "its top-down shares need events of the whole core, which take privilege";
	if (pmu->cpu.vendor == EZ_VENDOR_AMD || ez_is_among(cpu->name, "arm_n1"))
		return "it does not count the pipeline slots that top-down shares are made of";
	return "libezpm has top-down formulas only for Ice Lake and later, Zen 4 and 5, and "
	       "Neoverse V1, V2 and N2";
}

struct ez_formula ez_pmu_formula(const struct ez_core_pmu *pmu, const struct ez_cpu *cpu,
				 enum ez_quantity quantity)
{
	if (quantity < EZ_TOPDOWN_SLOTS || quantity > EZ_TOPDOWN_TWO_PORTS)
		return ez_cpu_formula(cpu, quantity);

	const struct method method = method_of(pmu, cpu);
	struct ez_formula sum = {.checked = LISTS};

	for (const struct ez_preset_term *term = method.terms; term && term->name; term++)
		if (weight_in(&method, quantity, term))
			add_term(&sum, term, weight_in(&method, quantity, term));
	if (sum.terms[0].weight)
		return sum;
	sum.caveat = method.terms ? "its top-down formulas have no such part" : why_none(pmu, cpu);
	sum.instead = method.terms ? "'ezpm explain @topdown' shows those that they have"
				   : "The sets @cache, @branch and @roofline show some causes";
	return sum;
}
