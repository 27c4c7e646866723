#include "lib/cpus/rows.h"

#define LISTS "encodings, with IBM's lists in Linux 7.3"

#define FLOPS                                                                                      \
	EZ_TERM(1, 0x45050, "PM_1FLOP_CMPL"), EZ_TERM(2, 0x4d052, "PM_2FLOP_CMPL"),                \
		EZ_TERM(4, 0x45052, "PM_4FLOP_CMPL"), EZ_TERM(8, 0x4d054, "PM_8FLOP_CMPL")
#define NOTES                                                                                      \
	"all four events need the same counter, so this is an estimate and needs "                 \
	"EZPM_MULTIPLEX=1; includes comparisons and changes of sign"

static const struct ez_formula power9_flops = EZ_SUM(NOTES, FLOPS);
static const struct ez_formula power10_flops =
	EZ_SUM(NOTES "; leaves out the matrix instructions (MMA) that OpenBLAS uses, so it "
		     "is too low unless r1000e counts 0",
	       FLOPS);
static const struct ez_formula no_precision =
	EZ_NO_FORMULA("it tells precisions apart only for instructions",
		      "For those, count r4505a (single) and r4d05c (double and quad)");

static const struct ez_formula loads = EZ_ONE_EVENT(0x4003e, "PM_LD_CMPL", NULL);
static const struct ez_formula stores =
	EZ_ONE_EVENT(0x200f0, "PM_ST_CMPL", "counts stores as they leave the store queue");

#define DEMAND "leaves out prefetched lines"
#define LOADS_ONLY DEMAND ", and stores, which bring no line in"

static const struct ez_formula power9_l1d =
	EZ_ONE_EVENT(0x300f6, "PM_L1_DCACHE_RELOAD_VALID", LOADS_ONLY);
static const struct ez_formula power10_l1d =
	EZ_ONE_EVENT(0x300f6, "PM_LD_DEMAND_MISS_L1", LOADS_ONLY);
static const struct ez_formula no_llc = EZ_NO_FORMULA(
	"no one event has all of a thread's misses in L3", "For those of loads, count PAPI_L3_LDM");

static const struct ez_preset_term presets[] = {
	{EZ_L1D_READS, 1, 0x100fc, "PM_LD_REF_L1", NULL},
	{EZ_L1_LOAD_MISSES, 1, 0x3e054, "PM_LD_MISS_L1", NULL},
	{EZ_L1_STORE_MISSES, 1, 0x300f0, "PM_ST_MISS_L1", NULL},
	{EZ_L1I_MISSES, 1, 0x200fd, "PM_L1_ICACHE_MISS", DEMAND},
	{EZ_L2_LOAD_MISSES, 1, 0x200fe, "PM_DATA_FROM_L2MISS", DEMAND},
	{EZ_L3_LOAD_MISSES, 1, 0x300fe, "PM_DATA_FROM_L3MISS", DEMAND},
	{EZ_NOT_TAKEN, 1, 0x4d05e, "PM_BR_CMPL", NULL},
	{EZ_NOT_TAKEN, -1, 0x200fa, "PM_BR_TAKEN_CMPL", NULL},
	{EZ_ISSUED, 1, 0x200f2, "PM_INST_DISP", NULL},
	{EZ_VECTOR_INSTRUCTIONS, 1, 0x4d058, "PM_VECTOR_FLOP_CMPL", "counts floating point only"},
	{0},
};

/* clang-format off */
static const struct ez_core_design
	power9 = {{&power9_flops, &no_precision, &no_precision, &loads, &stores, &power9_l1d,
		   &no_llc}, .presets = {presets}},
	power10 = {{&power10_flops, &no_precision, &no_precision, &loads, &stores, &power10_l1d,
		    &no_llc}, .presets = {presets}};
/* clang-format on */

const struct ez_cpu ez_power_cpus[] = {
	{"power9", "POWER9", 0, {EZ_MODEL(9)}, false, &power9},
	{"power10", "POWER10 or Power11", 0, {{10, 11}}, false, &power10},
	{0},
};
