#include "lib/cpus/rows.h"

#define LISTS "encodings, with IBM's lists in Linux 7.3"

static const struct ez_formula flops = {
	{EZ_TERM(1, 0x45050, "PM_1FLOP_CMPL"), EZ_TERM(2, 0x4d052, "PM_2FLOP_CMPL"),
	 EZ_TERM(4, 0x45052, "PM_4FLOP_CMPL"), EZ_TERM(8, 0x4d054, "PM_8FLOP_CMPL")},
	"all four events need the same counter, so this is an estimate and needs EZPM_MULTIPLEX=1; "
	"includes comparisons and changes of sign",
	LISTS};
static const struct ez_formula no_precision =
	EZ_NO_FORMULA("it tells precisions apart only for instructions; "
		      "for those, count r4505a (single) and r4d05c (double and quad)",
		      LISTS);

static const struct ez_formula loads = EZ_ONE_EVENT(0x4003e, "PM_LD_CMPL", NULL, LISTS);
static const struct ez_formula stores =
	EZ_ONE_EVENT(0x200f0, "PM_ST_CMPL", "counts stores as they leave the store queue", LISTS);

#define DEMAND_ONLY "leaves out prefetched lines, and stores, which bring no line in"

static const struct ez_formula power9_l1d =
	EZ_ONE_EVENT(0x300f6, "PM_L1_DCACHE_RELOAD_VALID", DEMAND_ONLY, LISTS);
static const struct ez_formula power10_l1d =
	EZ_ONE_EVENT(0x300f6, "PM_LD_DEMAND_MISS_L1", DEMAND_ONLY, LISTS);
static const struct ez_formula no_llc = EZ_NO_FORMULA(
	"no one event has all of a thread's misses in L3; for those of loads, count r300fe", LISTS);

#define POWER(l1d) &flops, &no_precision, &no_precision, &loads, &stores, &(l1d), &no_llc

const struct ez_cpu ez_power_cpus[] = {
	{"power9", "POWER9", 0, {EZ_MODEL(9)}, false, {POWER(power9_l1d)}},
	{"power10", "POWER10 or Power11", 0, {{10, 11}}, false, {POWER(power10_l1d)}},
	{0},
};
