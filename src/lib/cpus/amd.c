#include "lib/cpus/rows.h"

#define LISTS "encodings, with AMD's lists in Linux 7.3"

/* Event 0x03 counts operations itself. The kernel gives it a pair of counters. */
#define FLOPS_CAVEAT "leaves out x87; needs Linux 5.6 or later"

static const struct ez_formula zen1_all =
	EZ_ONE_EVENT(0xff03, "RETIRED_SSE_AVX_OPERATIONS:0xff", FLOPS_CAVEAT, LISTS);
static const struct ez_formula zen1_single =
	EZ_ONE_EVENT(0x0f03, "RETIRED_SSE_AVX_OPERATIONS:0x0f", FLOPS_CAVEAT, LISTS);
static const struct ez_formula zen1_double =
	EZ_ONE_EVENT(0xf003, "RETIRED_SSE_AVX_OPERATIONS:0xf0", FLOPS_CAVEAT, LISTS);
static const struct ez_formula zen2_all =
	EZ_ONE_EVENT(0x0f03, "RETIRED_SSE_AVX_FLOPS:ANY", FLOPS_CAVEAT, LISTS);
static const struct ez_formula zen4_all = EZ_ONE_EVENT(0x1f03, "RETIRED_SSE_AVX_FLOPS:ANY",
						       "includes bfloat16; " FLOPS_CAVEAT, LISTS);
static const struct ez_formula no_precision =
	EZ_NO_FORMULA("it does not tell single from double precision; count FP_OPS_RETIRED", LISTS);

/* Zen 5's mask bits 5 to 7 are a number that selects a type, so types cannot share a counter. */
#define ZEN5(mask) EZ_TERM(1, (mask) << 8 | 0x03, "RETIRED_SSE_AVX_FLOPS:" #mask)

static const struct ez_formula zen5_all = {{ZEN5(0x0f)}, "includes bfloat16; " FLOPS_CAVEAT, LISTS};
static const struct ez_formula zen5_single = {{ZEN5(0x4f), ZEN5(0x6f)}, FLOPS_CAVEAT, LISTS};
static const struct ez_formula zen5_double = {{ZEN5(0x8f), ZEN5(0xaf)}, FLOPS_CAVEAT, LISTS};

#define DISPATCHED "speculative; counts micro-ops"

static const struct ez_formula loads =
	EZ_ONE_EVENT(0x0529, "LS_DISPATCH:LD_DISPATCH:LD_ST_DISPATCH", DISPATCHED, LISTS);
static const struct ez_formula stores =
	EZ_ONE_EVENT(0x0629, "LS_DISPATCH:STORE_DISPATCH:LD_ST_DISPATCH", DISPATCHED, LISTS);

static const struct ez_formula l1d =
	EZ_ONE_EVENT(0xe060, "REQUESTS_TO_L2_GROUP1:RD_BLK_L:RD_BLK_X:LS_RD_BLK_C_S",
		     "includes prefetched lines", LISTS);

#define SHARED_L3 "its L3 counters serve several cores, and cannot follow a thread; "

static const struct ez_formula zen1_no_llc = EZ_NO_FORMULA(SHARED_L3 "count L1D_MISSES", LISTS);
static const struct ez_formula zen2_no_llc =
	EZ_NO_FORMULA(SHARED_L3 "for lines that L1 demands from memory, count r4843", LISTS);

#define ZEN1_MEMORY &loads, &stores, &l1d, &zen1_no_llc
#define ZEN2_MEMORY &loads, &stores, &l1d, &zen2_no_llc

/* clang-format off */
const struct ez_cpu ez_amd_cpus[] = {
	{"amd64_fam17h_zen1", "Zen or Zen+", 0x17, {{0x00, 0x2f}, {0x50, 0x5f}},
	 false, {&zen1_all, &zen1_single, &zen1_double, ZEN1_MEMORY}},
	{"amd64_fam17h_zen2", "Zen 2", 0x17, {{0x30, 0x4f}, {0x60, 0xaf}},
	 false, {&zen2_all, &no_precision, &no_precision, ZEN2_MEMORY}},
	{"amd64_fam19h_zen3", "Zen 3", 0x19, {{0x00, 0x0f}, {0x20, 0x5f}},
	 false, {&zen2_all, &no_precision, &no_precision, ZEN2_MEMORY}},
	{"amd64_fam19h_zen4", "Zen 4", 0x19, {{0x10, 0x1f}, {0x60, 0xaf}},
	 false, {&zen4_all, &no_precision, &no_precision, ZEN2_MEMORY}},
	{"amd64_fam1ah_zen5", "Zen 5", 0x1a,
	 {{0x00, 0x2f}, {0x40, 0x4f}, {0x60, 0x7f}, {0xd0, 0xd7}},
	 false, {&zen5_all, &zen5_single, &zen5_double, ZEN2_MEMORY}},
	{0},
};
/* clang-format on */
