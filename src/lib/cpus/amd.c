#include "lib/cpus/rows.h"

#define LISTS "encodings, with AMD's lists in Linux 7.3"

/* Event 0x03 counts operations itself. The kernel gives it a pair of counters. */
#define ZEN1(mask) EZ_TERM(1, (mask) << 8 | 0x03, "RETIRED_SSE_AVX_OPERATIONS:" #mask)
#define FLOPS(mask) EZ_TERM(1, (mask) << 8 | 0x03, "RETIRED_SSE_AVX_FLOPS:" #mask)
#define NOTES "leaves out x87; needs Linux 5.6 or later"

static const struct ez_formula zen1_all = EZ_SUM(NOTES, ZEN1(0xff));
static const struct ez_formula zen1_single = EZ_SUM(NOTES, ZEN1(0x0f));
static const struct ez_formula zen1_double = EZ_SUM(NOTES, ZEN1(0xf0));
static const struct ez_formula zen2_all = EZ_ONE_EVENT(0x0f03, "RETIRED_SSE_AVX_FLOPS:ANY", NOTES);
static const struct ez_formula zen4_all =
	EZ_ONE_EVENT(0x1f03, "RETIRED_SSE_AVX_FLOPS:ANY", "includes bfloat16; " NOTES);
static const struct ez_formula no_precision =
	EZ_NO_FORMULA("it does not tell single from double precision", "Count FP_OPS_RETIRED");

/* Zen 5's mask bits 5 to 7 are a number that selects a type, so types cannot share a counter. */
static const struct ez_formula zen5_all = EZ_SUM("includes bfloat16; " NOTES, FLOPS(0x0f));
static const struct ez_formula zen5_single = EZ_SUM(NOTES, FLOPS(0x4f), FLOPS(0x6f));
static const struct ez_formula zen5_double = EZ_SUM(NOTES, FLOPS(0x8f), FLOPS(0xaf));

#define DISPATCHED "speculative; counts micro-ops"
#define PREFETCHED "includes prefetched lines"
#define DEMAND "leaves out what the L2 cache prefetches"
#define WALKS "counts misses in both levels of the TLB"

static const struct ez_formula loads =
	EZ_ONE_EVENT(0x0529, "LS_DISPATCH:LD_DISPATCH:LD_ST_DISPATCH", DISPATCHED);
static const struct ez_formula stores =
	EZ_ONE_EVENT(0x0629, "LS_DISPATCH:STORE_DISPATCH:LD_ST_DISPATCH", DISPATCHED);
static const struct ez_formula l1d =
	EZ_ONE_EVENT(0xe060, "REQUESTS_TO_L2_GROUP1:RD_BLK_L:RD_BLK_X:LS_RD_BLK_C_S", PREFETCHED);

#define SHARED_L3 "its L3 counters serve several cores, and cannot follow a thread"

static const struct ez_formula zen1_no_llc = EZ_NO_FORMULA(SHARED_L3, "Count L2_MISSES");
static const struct ez_formula zen2_no_llc = EZ_NO_FORMULA(
	SHARED_L3, "Count L2_MISSES, or r4843 for the lines that L1 demands from memory");

/* The formulas above use libpfm4's names, and the presets those of AMD's lists. */
static const struct ez_preset_term zen1_presets[] = {
	{EZ_L1_LOAD_MISSES, 1, 0xa060, "L2_REQUEST_G1:RD_BLK_L:LS_RD_BLK_C_S", PREFETCHED},
	{EZ_L1_STORE_MISSES, 1, 0x4060, "L2_REQUEST_G1:RD_BLK_X", NULL},
	{EZ_L1I_MISSES, 1, 0x1060, "L2_REQUEST_G1:CACHEABLE_IC_READ", NULL},
	{EZ_L2D_ACCESSES, 1, 0xf864, "L2_CACHE_REQ_STAT:0xf8", DEMAND},
	{EZ_L2D_HITS, 1, 0xf064, "L2_CACHE_REQ_STAT:0xf0", DEMAND},
	{EZ_L2D_MISSES, 1, 0x0864, "L2_CACHE_REQ_STAT:LS_RD_BLK_C", DEMAND},
	{EZ_L2D_READS, 1, 0xa060, "L2_REQUEST_G1:RD_BLK_L:LS_RD_BLK_C_S", DEMAND},
	{EZ_L2_WRITES, 1, 0x4060, "L2_REQUEST_G1:RD_BLK_X", DEMAND},
	{EZ_L2I_ACCESSES, 1, 0x0764, "L2_CACHE_REQ_STAT:IC_ACCESS_IN_L2", NULL},
	{EZ_L2I_HITS, 1, 0x0664, "L2_CACHE_REQ_STAT:IC_FILL_HIT_S:IC_FILL_HIT_X", NULL},
	{EZ_L2I_MISSES, 1, 0x0164, "L2_CACHE_REQ_STAT:IC_FILL_MISS", NULL},
	{EZ_L2_ACCESSES, 1, 0xff64, "L2_CACHE_REQ_STAT:0xff", DEMAND},
	{EZ_L2_HITS, 1, 0xf664, "L2_CACHE_REQ_STAT:IC_DC_HIT_IN_L2", DEMAND},
	{EZ_L2_MISSES, 1, 0x0964, "L2_CACHE_REQ_STAT:IC_DC_MISS_IN_L2", DEMAND},
	{EZ_DTLB_MISSES, 1, 0xf045, "LS_L1_D_TLB_MISS:0xf0", WALKS},
	{EZ_BRANCHES, 1, 0xc2, "EX_RET_BRN", NULL},
	{EZ_CONDITIONAL, 1, 0xd1, "EX_RET_COND", NULL},
	/* Only a conditional branch can fall through. */
	{EZ_NOT_TAKEN, 1, 0xc2, "EX_RET_BRN", NULL},
	{EZ_NOT_TAKEN, -1, 0xc4, "EX_RET_BRN_TKN", NULL},
	{0},
};
static const struct ez_preset_term zen1_l1d_accesses[] = {
	{EZ_L1D_ACCESSES, 1, 0x40, "LS_DC_ACCESSES", "speculative"},
	{0},
};
static const struct ez_preset_term zen1_itlb[] = {
	{EZ_ITLB_MISSES, 1, 0x85, "BP_L1_TLB_MISS_L2_MISS", WALKS},
	{0},
};
static const struct ez_preset_term zen2_itlb[] = {
	{EZ_ITLB_MISSES, 1, 0xff85, "BP_L1_TLB_MISS_L2_TLB_MISS", WALKS},
	{0},
};
static const struct ez_preset_term zen2_only[] = {
	{EZ_MISPREDICTED, 1, 0xd2, "EX_RET_COND_MISP", NULL},
	{0},
};

/* The mask of event 0x0a is two numbers: a type of scalar operation, and a type of vector one. */
#define BY_TYPE(mask) (mask) << 8 | 0x0a, "FP_OPS_RETIRED_BY_TYPE:" #mask
#define MICRO_OPS "counts micro-ops"
#define ANY_TYPE MICRO_OPS ", with comparisons, conversions, shuffles and logic"

static const struct ez_preset_term zen4_presets[] = {
	{EZ_L1D_ACCESSES, 1, 0x0729, "LS_DISPATCH:LD_DISPATCH:STORE_DISPATCH:LD_ST_DISPATCH",
	 DISPATCHED},
	{EZ_ITLB_MISSES, 1, 0x0f85, "BP_L1_TLB_MISS_L2_TLB_MISS:ALL", WALKS},
	{EZ_ISSUED, 1, 0x07aa, "DE_SRC_OP_DISP:ALL", MICRO_OPS},
	{EZ_ISSUE_STALLS, 1, 0x18007aa, "DE_SRC_OP_DISP:ALL:c=1:i=1", NULL},
	{EZ_RETIRE_STALLS, 1, 0x1bd6, "EX_NO_RETIRE:ALL", NULL},
	{EZ_LOAD_STALLS, 1, 0xa2d6, "EX_NO_RETIRE:LOAD_NOT_COMPLETE",
	 "counts cycles in which nothing retires because a load is not complete"},
	{EZ_FP_INSTRUCTIONS, 1, BY_TYPE(0xff), ANY_TYPE},
	{EZ_VECTOR_INSTRUCTIONS, 1, BY_TYPE(0xf0), ANY_TYPE "; floating point only"},
	{EZ_FP_ADDS, 1, BY_TYPE(0x11), MICRO_OPS ", with subtractions"},
	{EZ_FP_ADDS, 1, BY_TYPE(0x22), NULL},
	{EZ_FP_MULTIPLIES, 1, BY_TYPE(0x33), MICRO_OPS},
	{EZ_FMAS, 1, BY_TYPE(0x44), MICRO_OPS},
	{EZ_FP_DIVIDES, 1, BY_TYPE(0x55), MICRO_OPS},
	{EZ_FP_ROOTS, 1, BY_TYPE(0x66), MICRO_OPS},
	{0},
};
static const struct ez_preset_term zen1_stalls[] = {
	{EZ_RETIRE_STALLS, 1, 0x18000c1, "EX_RET_COPS:c=1:i=1", NULL},
	{0},
};
static const struct ez_preset_term zen3_stalls[] = {
	{EZ_RETIRE_STALLS, 1, 0x18000c1, "EX_RET_OPS:c=1:i=1", NULL},
	{0},
};

#define ZEN2_MEMORY &loads, &stores, &l1d, &zen2_no_llc

/* clang-format off */
static const struct ez_core_design
	zen1 = {{&zen1_all, &zen1_single, &zen1_double, &loads, &stores, &l1d, &zen1_no_llc},
		.presets = {zen1_presets, zen1_l1d_accesses, zen1_itlb, zen1_stalls}},
	zen2 = {{&zen2_all, &no_precision, &no_precision, ZEN2_MEMORY},
		.presets = {zen1_presets, zen1_l1d_accesses, zen2_itlb, zen1_stalls, zen2_only}},
	zen3 = {{&zen2_all, &no_precision, &no_precision, ZEN2_MEMORY},
		.presets = {zen1_presets, zen1_l1d_accesses, zen2_itlb, zen3_stalls}},
	zen4 = {{&zen4_all, &no_precision, &no_precision, ZEN2_MEMORY},
		.presets = {zen1_presets, zen4_presets}},
	zen5 = {{&zen5_all, &zen5_single, &zen5_double, ZEN2_MEMORY},
		.presets = {zen1_presets, zen4_presets}};

const struct ez_cpu ez_amd_cpus[] = {
	{"amd64_fam17h_zen1", "Zen or Zen+", 0x17, {{0x00, 0x2f}, {0x50, 0x5f}}, false, &zen1},
	{"amd64_fam17h_zen2", "Zen 2", 0x17, {{0x30, 0x4f}, {0x60, 0xaf}}, false, &zen2},
	{"amd64_fam19h_zen3", "Zen 3", 0x19, {{0x00, 0x0f}, {0x20, 0x5f}}, false, &zen3},
	{"amd64_fam19h_zen4", "Zen 4", 0x19, {{0x10, 0x1f}, {0x60, 0xaf}}, false, &zen4},
	{"amd64_fam1ah_zen5", "Zen 5", 0x1a,
	 {{0x00, 0x2f}, {0x40, 0x4f}, {0x60, 0x7f}, {0xd0, 0xd7}}, false, &zen5},
	{0},
};
/* clang-format on */
