/*
 * Lists of presets, from which intel.c, which alone includes this, puts each core together.
 * A list is named after the first core that has its events.
 */
#include "lib/cpus/rows.h"

#define DEMAND "leaves out what the L2 cache prefetches"
#define PREFETCHED "includes prefetched lines"
#define WALKS "counts misses in all levels of the TLB whose page walk completes"

static const struct ez_preset_term snb_l2[] = {
	{EZ_L1I_MISSES, 1, 0x3024, "L2_RQSTS:ALL_CODE_RD", NULL},
	{EZ_L1_LOAD_MISSES, 1, 0x0324, "L2_RQSTS:ALL_DEMAND_DATA_RD", PREFETCHED},
	{EZ_L1_STORE_MISSES, 1, 0x0c24, "L2_RQSTS:ALL_RFO", NULL},
	{EZ_L2D_READS, 1, 0x0324, "L2_RQSTS:ALL_DEMAND_DATA_RD", DEMAND},
	{EZ_L2_WRITES, 1, 0x0c24, "L2_RQSTS:ALL_RFO", DEMAND},
	{EZ_L2_STORE_MISSES, 1, 0x0824, "L2_RQSTS:RFO_MISS", DEMAND},
	{EZ_L2I_ACCESSES, 1, 0x3024, "L2_RQSTS:ALL_CODE_RD", NULL},
	{EZ_L2I_HITS, 1, 0x1024, "L2_RQSTS:CODE_RD_HIT", NULL},
	{EZ_L2I_MISSES, 1, 0x2024, "L2_RQSTS:CODE_RD_MISS", NULL},
	{EZ_L2_MISSES, 1, 0x07f1, "L2_LINES_IN:ALL", PREFETCHED},
	{0},
};

/* From Haswell on, the low five mask bits of L2_RQSTS choose requests, and the rest outcomes. */
static const struct ez_preset_term hsw_l2_demand[] = {
	{EZ_L1I_MISSES, 1, 0xe424, "L2_RQSTS:ALL_CODE_RD", NULL},
	{EZ_L1_LOAD_MISSES, 1, 0xe124, "L2_RQSTS:ALL_DEMAND_DATA_RD", PREFETCHED},
	{EZ_L1_STORE_MISSES, 1, 0xe224, "L2_RQSTS:ALL_RFO", NULL},
	{EZ_L2D_READS, 1, 0xe124, "L2_RQSTS:ALL_DEMAND_DATA_RD", DEMAND},
	{EZ_L2_WRITES, 1, 0xe224, "L2_RQSTS:ALL_RFO", DEMAND},
	{EZ_L2_LOAD_MISSES, 1, 0x2124, "L2_RQSTS:DEMAND_DATA_RD_MISS", DEMAND},
	{EZ_L2_STORE_MISSES, 1, 0x2224, "L2_RQSTS:RFO_MISS", DEMAND},
	{EZ_L2I_ACCESSES, 1, 0xe424, "L2_RQSTS:ALL_CODE_RD", NULL},
	{EZ_L2I_HITS, 1, 0xc424, "L2_RQSTS:CODE_RD_HIT", NULL},
	{EZ_L2I_MISSES, 1, 0x2424, "L2_RQSTS:CODE_RD_MISS", NULL},
	{EZ_L2_READS, 1, 0xe524, "L2_RQSTS:0xe5", DEMAND},
	{EZ_L3I_ACCESSES, 1, 0x2424, "L2_RQSTS:CODE_RD_MISS", NULL},
	{0},
};
static const struct ez_preset_term hsw_l2_totals[] = {
	{EZ_L2D_ACCESSES, 1, 0xfb24, "L2_RQSTS:0xfb", PREFETCHED},
	{EZ_L2D_HITS, 1, 0xdb24, "L2_RQSTS:0xdb", PREFETCHED},
	{EZ_L2D_MISSES, 1, 0x3b24, "L2_RQSTS:0x3b", PREFETCHED},
	{EZ_L2_ACCESSES, 1, 0xff24, "L2_RQSTS:REFERENCES", PREFETCHED},
	{EZ_L2_HITS, 1, 0xdf24, "L2_RQSTS:0xdf", PREFETCHED},
	{EZ_L2_MISSES, 1, 0x3f24, "L2_RQSTS:MISS", PREFETCHED},
	{0},
};

/* Ice Lake does not count the hardware prefetcher's requests, but only the lines that arrive. */
#define FEWER_THAN_MISSES DEMAND ", so it can be less than the misses"

static const struct ez_preset_term icl_l2_totals[] = {
	{EZ_L2D_ACCESSES, 1, 0xe324, "L2_RQSTS:0xe3", FEWER_THAN_MISSES},
	{EZ_L2D_HITS, 1, 0xc324, "L2_RQSTS:0xc3", DEMAND},
	{EZ_L2_ACCESSES, 1, 0xe724, "L2_RQSTS:0xe7", FEWER_THAN_MISSES},
	{EZ_L2_HITS, 1, 0xc724, "L2_RQSTS:0xc7", DEMAND},
	{EZ_L2_MISSES, 1, 0x1ff1, "L2_LINES_IN:ALL", PREFETCHED},
	{0},
};
static const struct ez_preset_term lnc_l2[] = {
	{EZ_L1I_MISSES, 1, 0xe424, "L2_RQSTS:ALL_CODE_RD", NULL},
	{EZ_L2D_ACCESSES, 1, 0xfb24, "L2_RQSTS:0xfb", PREFETCHED},
	{EZ_L2D_HITS, 1, 0x5b24, "L2_RQSTS:0x5b", PREFETCHED},
	{EZ_L2D_MISSES, 1, 0x3b24, "L2_RQSTS:0x3b", PREFETCHED},
	{EZ_L2D_READS, 1, 0xe124, "L2_RQSTS:ALL_DEMAND_DATA_RD", DEMAND},
	{EZ_L2_WRITES, 1, 0xe224, "L2_RQSTS:0xe2", DEMAND},
	{EZ_L2_LOAD_MISSES, 1, 0x2124, "L2_RQSTS:DEMAND_DATA_RD_MISS", DEMAND},
	{EZ_L2_STORE_MISSES, 1, 0x2224, "L2_RQSTS:RFO_MISS", DEMAND},
	{EZ_L2I_ACCESSES, 1, 0xe424, "L2_RQSTS:ALL_CODE_RD", NULL},
	{EZ_L2I_HITS, 1, 0x4424, "L2_RQSTS:CODE_RD_HIT", NULL},
	{EZ_L2I_MISSES, 1, 0x2424, "L2_RQSTS:CODE_RD_MISS", NULL},
	{EZ_L2_ACCESSES, 1, 0xff24, "L2_RQSTS:REFERENCES", PREFETCHED},
	{EZ_L2_HITS, 1, 0x5f24, "L2_RQSTS:HIT", PREFETCHED},
	{EZ_L2_MISSES, 1, 0x3f24, "L2_RQSTS:MISS", PREFETCHED},
	{EZ_L3I_ACCESSES, 1, 0x2424, "L2_RQSTS:CODE_RD_MISS", NULL},
	{0},
};

#define SOME_PREFETCHES "leaves out some hardware prefetches"
#define RETIRED_LOADS "counts the loads that waited, and not the lines that were prefetched"

static const struct ez_preset_term snb_l3[] = {
	{EZ_L3_ACCESSES, 1, 0x4f2e, "LONGEST_LAT_CACHE:REFERENCE", SOME_PREFETCHES},
	{0},
};
static const struct ez_preset_term skl_l3_demand[] = {
	{EZ_L3D_READS, 1, 0x01b0, "OFFCORE_REQUESTS:DEMAND_DATA_RD", DEMAND},
	{EZ_L3_WRITES, 1, 0x04b0, "OFFCORE_REQUESTS:DEMAND_RFO", DEMAND},
	{EZ_L3_LOAD_MISSES, 1, 0x20d1, "MEM_LOAD_RETIRED:L3_MISS", RETIRED_LOADS},
	{0},
};
static const struct ez_preset_term glc_l3_demand[] = {
	{EZ_L3D_READS, 1, 0x0121, "OFFCORE_REQUESTS:DEMAND_DATA_RD", DEMAND},
	{EZ_L3_WRITES, 1, 0x0421, "OFFCORE_REQUESTS:DEMAND_RFO", DEMAND},
	{EZ_L3_LOAD_MISSES, 1, 0x20d1, "MEM_LOAD_RETIRED:L3_MISS", RETIRED_LOADS},
	{0},
};

#define TLB(loads, stores, instructions)                                                           \
	{EZ_DTLB_MISSES, 1, loads, "DTLB_LOAD_MISSES:WALK_COMPLETED", WALKS},                      \
		{EZ_DTLB_MISSES, 1, stores, "DTLB_STORE_MISSES:WALK_COMPLETED", WALKS},            \
	{                                                                                          \
		EZ_ITLB_MISSES, 1, instructions, "ITLB_MISSES:WALK_COMPLETED", WALKS               \
	}

static const struct ez_preset_term snb_tlb[] = {TLB(0x0208, 0x0249, 0x0285), {0}};
static const struct ez_preset_term ivb_tlb[] = {TLB(0x8208, 0x0249, 0x0285), {0}};
static const struct ez_preset_term hsw_tlb[] = {TLB(0x0e08, 0x0e49, 0x0e85), {0}};
static const struct ez_preset_term glc_tlb[] = {TLB(0x0e12, 0x0e13, 0x0e11), {0}};

static const struct ez_preset_term snb_branches[] = {
	{EZ_BRANCHES, 1, 0x00c4, "BR_INST_RETIRED:ALL_BRANCHES", NULL},
	{EZ_CONDITIONAL, 1, 0x01c4, "BR_INST_RETIRED:CONDITIONAL", NULL},
	{EZ_NOT_TAKEN, 1, 0x10c4, "BR_INST_RETIRED:NOT_TAKEN", NULL},
	{EZ_MISPREDICTED, 1, 0x01c5, "BR_MISP_RETIRED:CONDITIONAL", NULL},
	{0},
};
static const struct ez_preset_term icl_branches[] = {
	{EZ_BRANCHES, 1, 0x00c4, "BR_INST_RETIRED:ALL_BRANCHES", NULL},
	{EZ_CONDITIONAL, 1, 0x11c4, "BR_INST_RETIRED:COND", NULL},
	{EZ_TAKEN, 1, 0x01c4, "BR_INST_RETIRED:COND_TAKEN", NULL},
	{EZ_NOT_TAKEN, 1, 0x10c4, "BR_INST_RETIRED:COND_NTAKEN", NULL},
	{EZ_MISPREDICTED, 1, 0x11c5, "BR_MISP_RETIRED:COND", NULL},
	{0},
};
static const struct ez_preset_term lnc_branches[] = {
	{EZ_BRANCHES, 1, 0x00c4, "BR_INST_RETIRED:ALL_BRANCHES", NULL},
	{EZ_CONDITIONAL, 1, 0x100000011c4, "BR_INST_RETIRED:COND", NULL},
	{EZ_TAKEN, 1, 0x100000001c4, "BR_INST_RETIRED:COND_TAKEN", NULL},
	{EZ_NOT_TAKEN, 1, 0x10c4, "BR_INST_RETIRED:COND_NTAKEN", NULL},
	{EZ_MISPREDICTED, 1, 0x100000011c5, "BR_MISP_RETIRED:COND", NULL},
	{0},
};

/* Panther Lake's two core types agree on these. */
static const struct ez_preset_term ptl_branches[] = {
	{EZ_BRANCHES, 1, 0x00c4, "BR_INST_RETIRED:ALL_BRANCHES", NULL},
	{EZ_CONDITIONAL, 1, 0x07c4, "BR_INST_RETIRED:COND", NULL},
	{EZ_TAKEN, 1, 0x03c4, "BR_INST_RETIRED:COND_TAKEN", NULL},
	{EZ_NOT_TAKEN, 1, 0x04c4, "BR_INST_RETIRED:COND_NTAKEN", NULL},
	{EZ_MISPREDICTED, 1, 0x07c5, "BR_MISP_RETIRED:0x07", NULL},
	{0},
};

#define STORE_BUFFER "counts cycles with a full store buffer"
#define LOAD_PENDING "counts cycles in which nothing executes while a load is under way"
#define ISSUED_UOPS "counts micro-ops"

static const struct ez_preset_term snb_stalls[] = {
	{EZ_ISSUED, 1, 0x010e, "UOPS_ISSUED:ANY", ISSUED_UOPS},
	{EZ_ISSUE_STALLS, 1, 0x180010e, "UOPS_ISSUED:STALL_CYCLES", NULL},
	{EZ_RETIRE_STALLS, 1, 0x18001c2, "UOPS_RETIRED:STALL_CYCLES", NULL},
	{EZ_RESOURCE_STALLS, 1, 0x01a2, "RESOURCE_STALLS:ANY", NULL},
	{EZ_STORE_STALLS, 1, 0x08a2, "RESOURCE_STALLS:SB", STORE_BUFFER},
	{0},
};
static const struct ez_preset_term skl_stalls[] = {
	{EZ_ISSUED, 1, 0x010e, "UOPS_ISSUED:ANY", ISSUED_UOPS},
	{EZ_ISSUE_STALLS, 1, 0x180010e, "UOPS_ISSUED:STALL_CYCLES", NULL},
	{EZ_RETIRE_STALLS, 1, 0x18002c2, "UOPS_RETIRED:STALL_CYCLES", NULL},
	{EZ_LOAD_STALLS, 1, 0x140014a3, "CYCLE_ACTIVITY:STALLS_MEM_ANY", LOAD_PENDING},
	{EZ_STORE_STALLS, 1, 0x08a2, "RESOURCE_STALLS:SB", STORE_BUFFER},
	{0},
};

/* Ice Lake has the list above, and has lost these. */
static const struct ez_preset_term skl_only[] = {
	{EZ_RESOURCE_STALLS, 1, 0x01a2, "RESOURCE_STALLS:ANY", NULL},
	{EZ_PREFETCH_MISSES, 1, 0x3824, "L2_RQSTS:PF_MISS",
	 "counts misses in L2, by hardware prefetches too"},
	{0},
};
static const struct ez_preset_term glc_stalls[] = {
	{EZ_ISSUED, 1, 0x01ae, "UOPS_ISSUED:ANY", ISSUED_UOPS},
	{EZ_ISSUE_STALLS, 1, 0x18001ae, "UOPS_ISSUED:ANY:c=1:i=1", NULL},
	{EZ_RETIRE_STALLS, 1, 0x18002c2, "UOPS_RETIRED:STALLS", NULL},
	{EZ_LOAD_STALLS, 1, 0x50021a6, "EXE_ACTIVITY:BOUND_ON_LOADS", LOAD_PENDING},
	{EZ_STORE_STALLS, 1, 0x20040a6, "EXE_ACTIVITY:BOUND_ON_STORES", STORE_BUFFER},
	{0},
};
static const struct ez_preset_term icl_prefetches[] = {
	{EZ_PREFETCH_MISSES, 1, 0x2824, "L2_RQSTS:SWPF_MISS", "counts misses in L2"},
	{0},
};

#define FMA_TWICE "counts floating-point arithmetic only, without x87, and an FMA twice"

static const struct ez_preset_term bdw_arithmetic[] = {
	{EZ_FP_INSTRUCTIONS, 1, 0xffc7, "FP_ARITH_INST_RETIRED:0xff", FMA_TWICE},
	{EZ_VECTOR_INSTRUCTIONS, 1, 0xfcc7, "FP_ARITH_INST_RETIRED:0xfc", FMA_TWICE},
	{EZ_VECTOR_SINGLE, 1, 0xa8c7, "FP_ARITH_INST_RETIRED:0xa8", FMA_TWICE},
	{EZ_VECTOR_DOUBLE, 1, 0x54c7, "FP_ARITH_INST_RETIRED:0x54", FMA_TWICE},
	{0},
};
static const struct ez_preset_term lnc_arithmetic[] = {
	{EZ_FP_INSTRUCTIONS, 1, 0x3fc7, "FP_ARITH_INST_RETIRED:0x3f", FMA_TWICE},
	{EZ_VECTOR_INSTRUCTIONS, 1, 0x3cc7, "FP_ARITH_INST_RETIRED:0x3c", FMA_TWICE},
	{EZ_VECTOR_SINGLE, 1, 0x28c7, "FP_ARITH_INST_RETIRED:0x28", FMA_TWICE},
	{EZ_VECTOR_DOUBLE, 1, 0x14c7, "FP_ARITH_INST_RETIRED:0x14", FMA_TWICE},
	{0},
};

/* The efficiency cores. */

static const struct ez_preset_term grt_common[] = {
	{EZ_L1I_ACCESSES, 1, 0x0380, "ICACHE:ACCESSES", NULL},
	{EZ_L1I_MISSES, 1, 0x0280, "ICACHE:MISSES", NULL},
	{EZ_L3_ACCESSES, 1, 0x4f2e, "LONGEST_LAT_CACHE:REFERENCE",
	 "means L2 where these cores have no L3"},
	{EZ_ISSUED, 1, 0x000e, "UOPS_ISSUED:ANY", ISSUED_UOPS},
	{EZ_ISSUE_STALLS, 1, 0x180000e, "UOPS_ISSUED:ANY:c=1:i=1", NULL},
	TLB(0x0e08, 0x0e49, 0x0e85),
	{0},
};
static const struct ez_preset_term grt_l2_and_branches[] = {
	{EZ_L2_ACCESSES, 1, 0x0324, "L2_REQUEST:0x03", DEMAND},
	{EZ_L2_HITS, 1, 0x0224, "L2_REQUEST:HIT", DEMAND},
	{EZ_L2_MISSES, 1, 0x0124, "L2_REQUEST:MISS", DEMAND},
	{EZ_BRANCHES, 1, 0x00c4, "BR_INST_RETIRED:ALL_BRANCHES", NULL},
	{EZ_CONDITIONAL, 1, 0x7ec4, "BR_INST_RETIRED:COND", NULL},
	{EZ_TAKEN, 1, 0xfec4, "BR_INST_RETIRED:COND_TAKEN", NULL},
	{EZ_MISPREDICTED, 1, 0x7ec5, "BR_MISP_RETIRED:COND", NULL},
	{EZ_RETIRE_STALLS, 1, 0x18000c2, "UOPS_RETIRED:ALL:c=1:i=1", NULL},
	{0},
};
static const struct ez_preset_term grt_load_misses[] = {
	{EZ_L1_LOAD_MISSES, 1, 0x08d1, "MEM_LOAD_UOPS_RETIRED:L1_MISS", RETIRED_LOADS},
	{EZ_L2_LOAD_MISSES, 1, 0x10d1, "MEM_LOAD_UOPS_RETIRED:L2_MISS", RETIRED_LOADS},
	{0},
};
static const struct ez_preset_term cmt_load_misses[] = {
	{EZ_L1_LOAD_MISSES, 1, 0x40d1, "MEM_LOAD_UOPS_RETIRED:L1_MISS", RETIRED_LOADS},
	{EZ_L2_LOAD_MISSES, 1, 0x80d1, "MEM_LOAD_UOPS_RETIRED:L2_MISS", RETIRED_LOADS},
	{0},
};
static const struct ez_preset_term dkt_l2_and_arithmetic[] = {
	{EZ_L2D_READS, 1, 0xc124, "L2_REQUEST:DEMAND_DATA_RD", DEMAND},
	{EZ_L2_WRITES, 1, 0xc224, "L2_REQUEST:DEMAND_RFO", DEMAND},
	{EZ_L2_STORE_MISSES, 1, 0x4224, "L2_REQUEST:DEMAND_RFO_MISS", DEMAND},
	{EZ_L2I_ACCESSES, 1, 0xc424, "L2_REQUEST:DEMAND_CODE_RD", NULL},
	{EZ_L2I_HITS, 1, 0x8424, "L2_REQUEST:DEMAND_CODE_RD_HIT", NULL},
	{EZ_L2I_MISSES, 1, 0x4424, "L2_REQUEST:DEMAND_CODE_RD_MISS", NULL},
	{EZ_L2_ACCESSES, 1, 0x1000000ff24, "L2_REQUEST:ALL", PREFETCHED},
	{EZ_L2_HITS, 1, 0x1000000bf24, "L2_REQUEST:HIT", PREFETCHED},
	{EZ_L2_MISSES, 1, 0x10000007f24, "L2_REQUEST:MISS", PREFETCHED},
	{EZ_FP_INSTRUCTIONS, 1, 0x3fc7, "FP_INST_RETIRED:ALL", NULL},
	{EZ_VECTOR_INSTRUCTIONS, 1, 0x3cc7, "FP_INST_RETIRED:0x3c", "counts floating point only"},
	{EZ_VECTOR_SINGLE, 1, 0x14c7, "FP_INST_RETIRED:0x14", NULL},
	{EZ_VECTOR_DOUBLE, 1, 0x28c7, "FP_INST_RETIRED:0x28", NULL},
	{0},
};

static const struct ez_preset_term knl_presets[] = {
	{EZ_L1_LOAD_MISSES, 1, 0x0104, "MEM_UOPS_RETIRED:L1_MISS_LOADS", RETIRED_LOADS},
	{EZ_L1I_ACCESSES, 1, 0x0380, "ICACHE:ACCESSES", NULL},
	{EZ_L1I_HITS, 1, 0x0180, "ICACHE:HIT", NULL},
	{EZ_L1I_MISSES, 1, 0x0280, "ICACHE:MISSES", NULL},
	{EZ_L2_LOAD_MISSES, 1, 0x0404, "MEM_UOPS_RETIRED:L2_MISS_LOADS", RETIRED_LOADS},
	{EZ_L2_ACCESSES, 1, 0x4f2e, "L2_REQUESTS:REFERENCE", NULL},
	{EZ_L2_MISSES, 1, 0x412e, "L2_REQUESTS:MISS", NULL},
	{EZ_BRANCHES, 1, 0x00c4, "BR_INST_RETIRED:ALL_BRANCHES", NULL},
	{EZ_CONDITIONAL, 1, 0x7ec4, "BR_INST_RETIRED:JCC", NULL},
	{EZ_TAKEN, 1, 0xfec4, "BR_INST_RETIRED:TAKEN_JCC", NULL},
	{EZ_MISPREDICTED, 1, 0x7ec5, "BR_MISP_RETIRED:JCC", NULL},
	{0},
};
