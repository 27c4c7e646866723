#include "lib/cpus/rows.h"

#define ARM 0x41
#define FUJITSU 0x46
#define LISTS "encodings, with the makers' lists in Linux 7.3 and Arm's common event numbers"

/* A SCALE event counts as if SVE vectors had 128 bits; its FIXED partner counts all the rest. */
#define SVE_PAIR(config, stem)                                                                     \
	EZ_SVE_TERM(config, stem "_SCALE_OPS_SPEC"),                                               \
		EZ_TERM(1, (config) + 1, stem "_FIXED_OPS_SPEC")
#define ALL_LANES "includes SVE lanes that a predicate turns off"
#define SPECULATIVE "speculative"

static const struct ez_formula sve_all = EZ_SUM(SPECULATIVE "; " ALL_LANES, SVE_PAIR(0x80c0, "FP"));
static const struct ez_formula a64fx_all = EZ_SUM(ALL_LANES, SVE_PAIR(0x80c0, "FP"));
static const struct ez_formula a64fx_single = EZ_SUM(ALL_LANES, SVE_PAIR(0x80c4, "FP_SP"));
static const struct ez_formula a64fx_double = EZ_SUM(ALL_LANES, SVE_PAIR(0x80c6, "FP_DP"));
static const struct ez_formula no_precision =
	EZ_NO_FORMULA("it does not count operations by precision", "Count FP_OPS_RETIRED");
static const struct ez_formula no_flops =
	EZ_NO_FORMULA("it has no event for floating-point operations",
		      "For instructions, count r75 (scalar) and r74 (vector, integer too)");
static const struct ez_formula a53_no_flops = EZ_NO_FORMULA(
	"it has no event for floating-point arithmetic", "Count INSTRUCTIONS_RETIRED");

static const struct ez_formula loads = EZ_ONE_EVENT(0x06, "LD_RETIRED", NULL);
static const struct ez_formula stores = EZ_ONE_EVENT(0x07, "ST_RETIRED", NULL);
static const struct ez_formula spec_loads = EZ_ONE_EVENT(0x70, "LD_SPEC", SPECULATIVE);
static const struct ez_formula spec_stores = EZ_ONE_EVENT(0x71, "ST_SPEC", SPECULATIVE);

/* In spite of their names, these count what retires on A64FX. */
static const struct ez_formula a64fx_loads = EZ_ONE_EVENT(0x70, "LD_SPEC", NULL);
static const struct ez_formula a64fx_stores = EZ_ONE_EVENT(0x71, "ST_SPEC", NULL);

static const struct ez_formula l1d = EZ_ONE_EVENT(
	0x03, "L1D_CACHE_REFILL", "some cores, such as N1 and V1, leave out prefetched lines");
static const struct ez_formula no_llc = EZ_NO_FORMULA(
	"the chip's maker chooses the last level, which is outside the core", "Count L2_MISSES");

/* A demand and a prefetch that meet on one line each count as a refill. */
static const struct ez_formula a64fx_llc = EZ_SUM(
	"the last level is L2; includes prefetched lines", EZ_TERM(1, 0x17, "L2D_CACHE_REFILL"),
	EZ_TERM(-1, 0x325, "L2D_SWAP_DM"), EZ_TERM(-1, 0x326, "L2D_CACHE_MIBMCH_PRF"));

#define WITH_CODE "includes instruction fetches"
#define WRITE_BACKS "includes write-backs from L1"
#define WALKS "counts misses in all levels of the TLB"

/* The PMU itself says which events below 0x40 it has, so those are safe on a core with no list. */
static const struct ez_preset_term v8_l1[] = {
	{EZ_L1D_ACCESSES, 1, 0x04, "L1D_CACHE", NULL},
	{EZ_L1I_ACCESSES, 1, 0x14, "L1I_CACHE", NULL},
	{EZ_L1I_MISSES, 1, 0x01, "L1I_CACHE_REFILL", NULL},
	{0},
};
static const struct ez_preset_term v8_l2[] = {
	{EZ_L2D_ACCESSES, 1, 0x16, "L2D_CACHE", WITH_CODE " and write-backs from L1"},
	{EZ_L2D_MISSES, 1, 0x17, "L2D_CACHE_REFILL", WITH_CODE},
	{EZ_L2_ACCESSES, 1, 0x16, "L2D_CACHE", WRITE_BACKS},
	{EZ_L2_MISSES, 1, 0x17, "L2D_CACHE_REFILL", NULL},
	{0},
};
static const struct ez_preset_term v8_1_stalls[] = {
	{EZ_ISSUED, 1, 0x1b, "INST_SPEC", NULL},
	{EZ_ISSUE_STALLS, 1, 0x23, "STALL_FRONTEND", NULL},
	{EZ_ISSUE_STALLS, 1, 0x24, "STALL_BACKEND", NULL},
	{EZ_RESOURCE_STALLS, 1, 0x24, "STALL_BACKEND", NULL},
	{0},
};
static const struct ez_preset_term v8_2_tlb[] = {
	{EZ_DTLB_MISSES, 1, 0x34, "DTLB_WALK", WALKS},
	{EZ_ITLB_MISSES, 1, 0x35, "ITLB_WALK", WALKS},
	{0},
};

static const struct ez_preset_term reads_and_writes[] = {
	{EZ_L1D_READS, 1, 0x40, "L1D_CACHE_RD", NULL},
	{EZ_L1D_WRITES, 1, 0x41, "L1D_CACHE_WR", NULL},
	{EZ_L2D_READS, 1, 0x50, "L2D_CACHE_RD", "may include instruction fetches"},
	{EZ_L2_WRITES, 1, 0x51, "L2D_CACHE_WR", WRITE_BACKS},
	{EZ_L2_LOAD_MISSES, 1, 0x52, "L2D_CACHE_REFILL_RD", "may include instruction fetches"},
	{EZ_L2_STORE_MISSES, 1, 0x53, "L2D_CACHE_REFILL_WR", NULL},
	{EZ_INTEGER_INSTRUCTIONS, 1, 0x73, "DP_SPEC", SPECULATIVE},
	{0},
};
static const struct ez_preset_term l1_misses_by_kind[] = {
	{EZ_L1_LOAD_MISSES, 1, 0x42, "L1D_CACHE_REFILL_RD", NULL},
	{EZ_L1_STORE_MISSES, 1, 0x43, "L1D_CACHE_REFILL_WR", NULL},
	{0},
};
static const struct ez_preset_term synchronization[] = {
	{EZ_BARRIERS, 1, 0x7c, "ISB_SPEC", SPECULATIVE},
	{EZ_BARRIERS, 1, 0x7d, "DSB_SPEC", SPECULATIVE},
	{EZ_BARRIERS, 1, 0x7e, "DMB_SPEC", SPECULATIVE},
	{EZ_EXCLUSIVE_STORES, 1, 0x6f, "STREX_SPEC", SPECULATIVE},
	{EZ_EXCLUSIVE_FAILURES, 1, 0x6e, "STREX_FAIL_SPEC", SPECULATIVE},
	{0},
};

#define INTEGER_TOO SPECULATIVE "; includes integer vectors"

static const struct ez_preset_term neon[] = {
	{EZ_VECTOR_INSTRUCTIONS, 1, 0x74, "ASE_SPEC", INTEGER_TOO},
	{0},
};
static const struct ez_preset_term sve[] = {
	{EZ_VECTOR_INSTRUCTIONS, 1, 0x8005, "ASE_INST_SPEC", INTEGER_TOO},
	{EZ_VECTOR_INSTRUCTIONS, 1, 0x8006, "SVE_INST_SPEC", INTEGER_TOO},
	{EZ_MEMORY_STALLS, 1, 0x4005, "STALL_BACKEND_MEM",
	 "counts only waits for what lies beyond the core's own caches"},
	{0},
};
static const struct ez_preset_term fp_by_precision[] = {
	{EZ_FP_INSTRUCTIONS, 1, 0x8014, "FP_HP_SPEC", SPECULATIVE},
	{EZ_FP_INSTRUCTIONS, 1, 0x8018, "FP_SP_SPEC", SPECULATIVE},
	{EZ_FP_INSTRUCTIONS, 1, 0x801c, "FP_DP_SPEC", SPECULATIVE},
	{0},
};

/* N3 counts instruction fetches in L2 apart, so its L2D events leave them out. */
static const struct ez_preset_term n3_only[] = {
	{EZ_L2D_ACCESSES, 1, 0x16, "L2D_CACHE", WRITE_BACKS},
	{EZ_L2D_MISSES, 1, 0x17, "L2D_CACHE_REFILL", NULL},
	{EZ_L2I_ACCESSES, 1, 0x27, "L2I_CACHE", NULL},
	{EZ_L2I_MISSES, 1, 0x28, "L2I_CACHE_REFILL", NULL},
	{EZ_NOT_TAKEN, 1, 0x21, "BR_RETIRED", NULL},
	{EZ_NOT_TAKEN, -1, 0x0c, "PC_WRITE_RETIRED", NULL},
	{0},
};
static const struct ez_preset_term v3_only[] = {
	{EZ_NOT_TAKEN, 1, 0x811a, "BR_SKIP_PRED_RETIRED", NULL},
	{EZ_NOT_TAKEN, 1, 0x811b, "BR_SKIP_MIS_PRED_RETIRED", NULL},
	{0},
};
static const struct ez_preset_term a64fx_only[] = {
	{EZ_L2_MISSES, 1, 0x17, "L2D_CACHE_REFILL", "includes prefetched lines"},
	{EZ_L2_MISSES, -1, 0x325, "L2D_SWAP_DM", NULL},
	{EZ_L2_MISSES, -1, 0x326, "L2D_CACHE_MIBMCH_PRF", NULL},
	{EZ_DTLB_MISSES, 1, 0x2d, "L2D_TLB_REFILL", WALKS},
	{EZ_ITLB_MISSES, 1, 0x2e, "L2I_TLB_REFILL", WALKS},
	{EZ_FP_INSTRUCTIONS, 1, 0x8010, "FP_SPEC", NULL},
	{EZ_FMAS, 1, 0x8028, "FP_FMA_SPEC", NULL},
	{0},
};

#define IN_ORDER EZ_ANY_PRECISION(no_flops), &loads, &stores, &l1d, &no_llc
#define NEON EZ_ANY_PRECISION(no_flops), &spec_loads, &spec_stores, &l1d, &no_llc
#define SVE &sve_all, &no_precision, &no_precision, &spec_loads, &spec_stores, &l1d, &no_llc
#define V8_2 v8_l1, v8_l2, v8_1_stalls, v8_2_tlb
#define BY_KIND reads_and_writes, l1_misses_by_kind
#define N1 V8_2, BY_KIND, synchronization

/* clang-format off */
static const struct ez_core_design
	a53 = {{EZ_ANY_PRECISION(a53_no_flops), &loads, &stores, &l1d, &no_llc},
	       .presets = {v8_l1, v8_l2}},
	a35 = {{IN_ORDER}, .presets = {v8_l1, v8_l2, neon}},
	a55 = {{IN_ORDER}, .presets = {V8_2, BY_KIND, neon}},
	a65 = {{IN_ORDER}, .presets = {V8_2, BY_KIND, neon}},
	a510 = {{IN_ORDER}, .presets = {V8_2}},
	a57 = {{NEON}, .presets = {v8_l1, v8_l2, BY_KIND, neon}},
	a73 = {{NEON}, .presets = {v8_l1, v8_l2, neon}},
	n1 = {{NEON}, .presets = {N1, neon}},
	a78 = {{NEON}, .presets = {N1, neon}},
	a720 = {{SVE}, .presets = {v8_l1, v8_1_stalls, v8_2_tlb}},
	v1 = {{SVE}, .presets = {N1, sve}},
	n2 = {{SVE}, .presets = {N1, sve, fp_by_precision}},
	n3 = {{SVE}, .presets = {v8_l1, v8_1_stalls, v8_2_tlb, reads_and_writes, synchronization,
				 sve, fp_by_precision, n3_only}},
	v3 = {{SVE}, .presets = {N1, sve, fp_by_precision, v3_only}},
	a64fx = {{&a64fx_all, &a64fx_single, &a64fx_double, &a64fx_loads, &a64fx_stores, &l1d,
		  &a64fx_llc}, .presets = {v8_l1, v8_1_stalls, a64fx_only}};
/* clang-format on */

#define M EZ_MODEL

const struct ez_cpu ez_arm_cpus[] = {
	{"arm_ac34", "Cortex-A34", ARM, {M(0xd02)}, false, &a53},
	{"arm_ac35", "Cortex-A35", ARM, {M(0xd04)}, false, &a35},
	{"arm_ac53", "Cortex-A53", ARM, {M(0xd03)}, false, &a53},
	{"arm_ac55", "Cortex-A55", ARM, {M(0xd05)}, false, &a55},
	{"arm_ac57", "Cortex-A57", ARM, {M(0xd07)}, false, &a57},
	{"arm_ac65", "Cortex-A65 or E1", ARM, {M(0xd06), M(0xd4a)}, false, &a65},
	{"arm_ac72", "Cortex-A72", ARM, {M(0xd08)}, false, &a57},
	{"arm_ac73", "Cortex-A73 or A75", ARM, {{0xd09, 0xd0a}}, false, &a73},
	{"arm_ac76", "Cortex-A76", ARM, {M(0xd0b), M(0xd0e)}, false, &n1},
	{"arm_ac77", "Cortex-A77", ARM, {M(0xd0d)}, false, &n1},
	{"arm_ac78", "Cortex-A78", ARM, {{0xd41, 0xd42}, M(0xd4b)}, false, &a78},
	{"arm_ac510", "Cortex-A510 or A520", ARM, {M(0xd46), M(0xd80)}, false, &a510},
	{"arm_ac710", "Cortex-A710 or A715", ARM, {M(0xd47), M(0xd4d)}, false, &n2},
	{"arm_ac720", "Cortex-A720 or A725", ARM, {M(0xd81), M(0xd87)}, false, &a720},
	{"arm_x1", "Cortex-X1", ARM, {M(0xd44), M(0xd4c)}, false, &a78},
	{"arm_x2", "Cortex-X2 or X3", ARM, {M(0xd48), M(0xd4e)}, false, &n2},
	{"arm_x4", "Cortex-X4 or X925", ARM, {M(0xd82), M(0xd85)}, false, &a720},
	{"arm_n1", "Neoverse N1", ARM, {M(0xd0c)}, false, &n1},
	{"arm_n2", "Neoverse N2", ARM, {M(0xd49)}, false, &n2},
	{"arm_n3", "Neoverse N3", ARM, {M(0xd8e)}, false, &n3},
	{"arm_v1", "Neoverse V1", ARM, {M(0xd40)}, false, &v1},
	{"arm_v2", "Neoverse V2", ARM, {M(0xd4f)}, false, &n2},
	{"arm_v3", "Neoverse V3", ARM, {{0xd83, 0xd84}}, false, &v3},
	{"arm_a64fx", "A64FX", FUJITSU, {M(0x001)}, false, &a64fx},
	{0},
};
