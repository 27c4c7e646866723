#include "lib/cpus/rows.h"

#define ARM 0x41
#define FUJITSU 0x46
#define LISTS "encodings, with Arm's common event numbers"
#define A64FX_LISTS "encodings, with Fujitsu's list in libpfm4"

/* A SCALE event counts as if SVE vectors had 128 bits; its FIXED partner counts all the rest. */
#define SVE_PAIR(config, stem)                                                                     \
	EZ_SVE_TERM(config, stem "_SCALE_OPS_SPEC"),                                               \
		EZ_TERM(1, (config) + 1, stem "_FIXED_OPS_SPEC")
#define ALL_LANES "includes SVE lanes that a predicate turns off"

static const struct ez_formula sve_all = {
	{SVE_PAIR(0x80c0, "FP")}, "speculative; " ALL_LANES, LISTS};
static const struct ez_formula a64fx_all = {{SVE_PAIR(0x80c0, "FP")}, ALL_LANES, A64FX_LISTS};
static const struct ez_formula a64fx_single = {{SVE_PAIR(0x80c4, "FP_SP")}, ALL_LANES, A64FX_LISTS};
static const struct ez_formula a64fx_double = {{SVE_PAIR(0x80c6, "FP_DP")}, ALL_LANES, A64FX_LISTS};
static const struct ez_formula no_precision =
	EZ_NO_FORMULA("it does not count operations by precision; count FP_OPS_RETIRED", LISTS);
static const struct ez_formula no_flops =
	EZ_NO_FORMULA("it has no event for floating-point operations; "
		      "for instructions, count r75 (scalar) and r74 (vector, integer too)",
		      LISTS);
static const struct ez_formula a53_no_flops = EZ_NO_FORMULA(
	"it has no event for floating-point arithmetic; count INSTRUCTIONS_RETIRED", LISTS);

static const struct ez_formula loads = EZ_ONE_EVENT(0x06, "LD_RETIRED", NULL, LISTS);
static const struct ez_formula stores = EZ_ONE_EVENT(0x07, "ST_RETIRED", NULL, LISTS);
static const struct ez_formula spec_loads = EZ_ONE_EVENT(0x70, "LD_SPEC", "speculative", LISTS);
static const struct ez_formula spec_stores = EZ_ONE_EVENT(0x71, "ST_SPEC", "speculative", LISTS);

/* In spite of their names, these count what retires on A64FX. */
static const struct ez_formula a64fx_loads = EZ_ONE_EVENT(0x70, "LD_SPEC", NULL, A64FX_LISTS);
static const struct ez_formula a64fx_stores = EZ_ONE_EVENT(0x71, "ST_SPEC", NULL, A64FX_LISTS);

static const struct ez_formula l1d =
	EZ_ONE_EVENT(0x03, "L1D_CACHE_REFILL",
		     "some cores, such as N1 and V1, leave out prefetched lines", LISTS);
static const struct ez_formula no_llc =
	EZ_NO_FORMULA("the chip's maker chooses the last level, which is outside the core; "
		      "for misses in L2, count r17",
		      LISTS);

/* A demand and a prefetch that meet on one line each count as a refill. */
static const struct ez_formula a64fx_llc = {{EZ_TERM(1, 0x17, "L2D_CACHE_REFILL"),
					     EZ_TERM(-1, 0x325, "L2D_SWAP_DM"),
					     EZ_TERM(-1, 0x326, "L2D_CACHE_MIBMCH_PRF")},
					    "the last level is L2; includes prefetched lines",
					    A64FX_LISTS};

#define SVE &sve_all, &no_precision, &no_precision
#define RETIRED &loads, &stores, &l1d, &no_llc
#define SPECULATIVE &spec_loads, &spec_stores, &l1d, &no_llc

#define A53_CORE EZ_ANY_PRECISION(a53_no_flops), RETIRED
#define IN_ORDER_CORE EZ_ANY_PRECISION(no_flops), RETIRED
#define NEON_CORE EZ_ANY_PRECISION(no_flops), SPECULATIVE
#define SVE_CORE SVE, SPECULATIVE
#define A64FX                                                                                      \
	&a64fx_all, &a64fx_single, &a64fx_double, &a64fx_loads, &a64fx_stores, &l1d, &a64fx_llc

#define M EZ_MODEL

const struct ez_cpu ez_arm_cpus[] = {
	{"arm_ac34", "Cortex-A34", ARM, {M(0xd02)}, false, {A53_CORE}},
	{"arm_ac35", "Cortex-A35", ARM, {M(0xd04)}, false, {IN_ORDER_CORE}},
	{"arm_ac53", "Cortex-A53", ARM, {M(0xd03)}, false, {A53_CORE}},
	{"arm_ac55", "Cortex-A55", ARM, {M(0xd05)}, false, {IN_ORDER_CORE}},
	{"arm_ac57", "Cortex-A57", ARM, {M(0xd07)}, false, {NEON_CORE}},
	{"arm_ac65", "Cortex-A65 or E1", ARM, {M(0xd06), M(0xd4a)}, false, {IN_ORDER_CORE}},
	{"arm_ac72", "Cortex-A72", ARM, {M(0xd08)}, false, {NEON_CORE}},
	{"arm_ac73", "Cortex-A73 or A75", ARM, {{0xd09, 0xd0a}}, false, {NEON_CORE}},
	{"arm_ac76", "Cortex-A76", ARM, {M(0xd0b), M(0xd0e)}, false, {NEON_CORE}},
	{"arm_ac77", "Cortex-A77", ARM, {M(0xd0d)}, false, {NEON_CORE}},
	{"arm_ac78", "Cortex-A78", ARM, {{0xd41, 0xd42}, M(0xd4b)}, false, {NEON_CORE}},
	{"arm_ac510", "Cortex-A510 or A520", ARM, {M(0xd46), M(0xd80)}, false, {IN_ORDER_CORE}},
	{"arm_ac710", "Cortex-A710 or A715", ARM, {M(0xd47), M(0xd4d)}, false, {SVE_CORE}},
	{"arm_ac720", "Cortex-A720 or A725", ARM, {M(0xd81), M(0xd87)}, false, {SVE_CORE}},
	{"arm_x1", "Cortex-X1", ARM, {M(0xd44), M(0xd4c)}, false, {NEON_CORE}},
	{"arm_x2", "Cortex-X2 or X3", ARM, {M(0xd48), M(0xd4e)}, false, {SVE_CORE}},
	{"arm_x4", "Cortex-X4 or X925", ARM, {M(0xd82), M(0xd85)}, false, {SVE_CORE}},
	{"arm_n1", "Neoverse N1", ARM, {M(0xd0c)}, false, {NEON_CORE}},
	{"arm_n2", "Neoverse N2", ARM, {M(0xd49)}, false, {SVE_CORE}},
	{"arm_n3", "Neoverse N3", ARM, {M(0xd8e)}, false, {SVE_CORE}},
	{"arm_v1", "Neoverse V1", ARM, {M(0xd40)}, false, {SVE_CORE}},
	{"arm_v2", "Neoverse V2", ARM, {M(0xd4f)}, false, {SVE_CORE}},
	{"arm_v3", "Neoverse V3", ARM, {{0xd83, 0xd84}}, false, {SVE_CORE}},
	{"arm_a64fx", "A64FX", FUJITSU, {M(0x001)}, false, {A64FX}},
	{0},
};
