#include "lib/cpus/intel_presets.h"
#include "lib/cpus/rows.h"

#define LISTS "encodings, with Intel's lists in Linux 7.3"

/*
 * FP_ARITH_INST_RETIRED has a mask bit for each precision and width, and counts an FMA twice.
 * From bit 0 up, one count is worth 1, 1, 2, 4, 4, 8, 8 and 16 operations.
 */
#define ARITH(weight, mask) EZ_TERM(weight, (mask) << 8 | 0xc7, "FP_ARITH_INST_RETIRED:" #mask)
#define NOTES "includes minimum and maximum; leaves out x87, AMX and half precision"
#define NOTES_512 NOTES "; includes the lanes that an AVX-512 mask turns off"

static const struct ez_formula avx2_all =
	EZ_SUM(NOTES, ARITH(1, 0x03), ARITH(2, 0x04), ARITH(4, 0x18), ARITH(8, 0x20));
static const struct ez_formula avx2_single =
	EZ_SUM(NOTES, ARITH(1, 0x02), ARITH(4, 0x08), ARITH(8, 0x20));
static const struct ez_formula avx2_double =
	EZ_SUM(NOTES, ARITH(1, 0x01), ARITH(2, 0x04), ARITH(4, 0x10));

/* Five weights from the four counters of an SMT thread: 2-1, 2, 5-1, 9-1 and 2+5+9. */
static const struct ez_formula avx512_all =
	EZ_SUM(NOTES_512, ARITH(2, 0x87), ARITH(5, 0x98), ARITH(9, 0xe0), ARITH(-1, 0x7b));
static const struct ez_formula avx512_single =
	EZ_SUM(NOTES_512, ARITH(1, 0x02), ARITH(4, 0x08), ARITH(8, 0x20), ARITH(16, 0x80));
static const struct ez_formula avx512_double =
	EZ_SUM(NOTES_512, ARITH(1, 0x01), ARITH(2, 0x04), ARITH(4, 0x10), ARITH(8, 0x40));

#define FMA_OPEN                                                                                   \
	"Intel's own GFLOPS metric uses this event, but its list does not say how an FMA counts; " \
	"'ezpm doctor' shows that"

static const struct ez_formula srf_all = EZ_ONE_EVENT(0x03c8, "FP_FLOPS_RETIRED:ALL", FMA_OPEN);
static const struct ez_formula srf_single = EZ_ONE_EVENT(0x02c8, "FP_FLOPS_RETIRED:FP32", FMA_OPEN);
static const struct ez_formula srf_double = EZ_ONE_EVENT(0x01c8, "FP_FLOPS_RETIRED:FP64", FMA_OPEN);

static const struct ez_formula snb_no_flops = EZ_NO_FORMULA(
	"its events count an operation each time it is issued, which may be many times",
	"For an overestimate, count FP_COMP_OPS_EXE and SIMD_FP_256");
static const struct ez_formula hsw_no_flops =
	EZ_NO_FORMULA("it has no event for floating-point arithmetic",
		      "For AVX instructions, moves included, count r07c6");
static const struct ez_formula knl_no_flops =
	EZ_NO_FORMULA("its events tell neither the width nor the type of a vector",
		      "For micro-ops, count UOPS_RETIRED:SCALAR_SIMD and UOPS_RETIRED:PACKED_SIMD");
static const struct ez_formula grt_no_flops =
	EZ_NO_FORMULA("it has no event for floating-point arithmetic",
		      "Count FLOPs on a P-core, or count INSTRUCTIONS_RETIRED");

/* In a total with the P-cores' exact counts, a different weight would go unseen. */
static const struct ez_formula cmt_no_flops = EZ_NO_FORMULA(
	"Intel's list does not say whether FP_FLOPS_RETIRED counts an FMA twice, as P-cores do",
	"Count FLOPs on a P-core, or define the name in an event file (r3c8; r2c8 for single "
	"and r1c8 for double precision) and test it with 'ezpm doctor'");

#define MICRO_OPS "counts micro-ops"

static const struct ez_formula load_uops = EZ_ONE_EVENT(
	0x81d0, "MEM_UOPS_RETIRED:ALL_LOADS", MICRO_OPS ", and may include software prefetches");
static const struct ez_formula store_uops =
	EZ_ONE_EVENT(0x82d0, "MEM_UOPS_RETIRED:ALL_STORES", MICRO_OPS);
static const struct ez_formula loads =
	EZ_ONE_EVENT(0x81d0, "MEM_INST_RETIRED:ALL_LOADS", "may include software prefetches");
static const struct ez_formula stores = EZ_ONE_EVENT(0x82d0, "MEM_INST_RETIRED:ALL_STORES", NULL);
static const struct ez_formula knl_loads =
	EZ_ONE_EVENT(0x4004, "MEM_UOPS_RETIRED:ALL_LOADS", MICRO_OPS);
static const struct ez_formula knl_stores =
	EZ_ONE_EVENT(0x8004, "MEM_UOPS_RETIRED:ALL_STORES", MICRO_OPS);

static const struct ez_formula l1d = EZ_ONE_EVENT(0x0151, "L1D:REPLACEMENT", PREFETCHED);
static const struct ez_formula l0d = EZ_ONE_EVENT(
	0x0151, "L1D:L0_REPLACEMENT", PREFETCHED "; Intel calls this core's first level L0");
static const struct ez_formula no_l1d =
	EZ_NO_FORMULA("it does not count the lines that enter the cache",
		      "For loads that miss, count PAPI_L1_LDM");

static const struct ez_formula llc = EZ_ONE_EVENT(
	0x412e, "LONGEST_LAT_CACHE:MISS", SOME_PREFETCHES ", so it understates memory traffic");
static const struct ez_formula knl_llc =
	EZ_ONE_EVENT(0x412e, "L2_REQUESTS:MISS", "the last level is L2; MCDRAM counts as memory");

#define ANY UINT32_MAX

/* clang-format off */
static const struct ez_counter_rule icl_rules[] = {
	{.event = 0x03, .last_event = 0x0a, .counters = 0xf}, /* LD_BLOCKS to DTLB_LOAD_MISSES */
	{.event = 0x2e, .counters = ANY}, /* LONGEST_LAT_CACHE */
	{.event = 0x3c, .counters = ANY}, /* CPU_CLK_UNHALTED */
	{.event = 0x1f, .last_event = 0x56, .counters = 0xf}, /* L2_RQSTS to UOPS_DECODED */
	{.event = 0x60, .last_event = 0x8b, .counters = 0xf}, /* OFFCORE_REQUESTS_* to ILD_STALL */
	{.event = 0xa3, .umask = 0x04, .counters = ANY}, /* CYCLE_ACTIVITY.STALLS_TOTAL */
	{.event = 0xa3, .umask = 0x10, .counters = ANY}, /* CYCLE_ACTIVITY.CYCLES_MEM_ANY */
	{.event = 0xa3, .umask = 0x14, .counters = ANY}, /* CYCLE_ACTIVITY.STALLS_MEM_ANY */
	{.event = 0xa3, .counters = 0xf}, /* CYCLE_ACTIVITY */
	{.event = 0xa8, .last_event = 0xb0, .counters = 0xf}, /* LSD to OFFCORE_REQUESTS */
	{.event = 0xb7, .last_event = 0xbd, .counters = 0xf}, /* OCR to TLB_FLUSH */
	{.event = 0xd0, .last_event = 0xe6, .counters = 0xf}, /* MEM_INST_RETIRED to BACLEARS */
	{.event = 0xef, .last_event = 0xf7, .counters = 0xf}, /* CORE_SNOOP_RESPONSE to SQ_MISC */
	{0},
};
static const struct ez_counter_rule glc_rules[] = {
	{.event = 0x2e, .counters = ANY}, /* LONGEST_LAT_CACHE */
	{.event = 0x3c, .counters = ANY}, /* CPU_CLK_UNHALTED */
	{.event = 0x01, .last_event = 0x8f, .counters = 0xf}, /* LD_BLOCKS to DECODE */
	{.event = 0xa3, .umask = 0x04, .counters = ANY}, /* CYCLE_ACTIVITY.STALLS_TOTAL */
	{.event = 0xa3, .umask = 0x10, .counters = ANY}, /* CYCLE_ACTIVITY.CYCLES_MEM_ANY */
	{.event = 0xa3, .counters = 0xf}, /* CYCLE_ACTIVITY */
	{.event = 0xa4, .umask = 0x04, .counters = 0x1}, /* TOPDOWN.BAD_SPEC_SLOTS */
	{.event = 0xa4, .umask = 0x08, .counters = 0x1}, /* TOPDOWN.BR_MISPREDICT_SLOTS */
	{.event = 0xd0, .last_event = 0xdf, .counters = 0xf}, /* MEM_INST_RETIRED and MEM_LOAD_* */
	{0},
};
static const struct ez_counter_rule lnc_rules[] = {
	{.event = 0x20, .counters = 0xf}, /* OFFCORE_REQUESTS_OUTSTANDING */
	{.event = 0x48, .counters = 0x4}, /* L1D_PENDING */
	{.event = 0x75, .counters = 0x4}, /* INST_DECODED */
	{.event = 0xa4, .umask = 0x04, .counters = 0x1}, /* TOPDOWN.BAD_SPEC_SLOTS */
	{.event = 0xa4, .umask = 0x08, .counters = 0x1}, /* TOPDOWN.BR_MISPREDICT_SLOTS */
	{.event = 0xa4, .umask = 0x10, .counters = 0x8}, /* TOPDOWN.MEMORY_BOUND_SLOTS */
	{.event = 0xb1, .umask = 0x01, .counters = 0x8}, /* UOPS_EXECUTED.THREAD */
	{.event = 0xd0, .umask = 0x87, .counters = ANY}, /* MEM_INST_RETIRED.ANY */
	{.event = 0xd0, .last_event = 0xdf, .counters = 0xf}, /* MEM_INST_RETIRED and MEM_LOAD_* */
	{0},
};
static const struct ez_counter_rule no_rules[] = {{0}};

/*
 * Where Intel's lists restrict an event, and some release of Linux that knows the core does not.
 * Up to Skylake this matters only with SMT off. Limits that are only for sampling are left out.
 */
static const struct ez_counter_rule snb_gaps[] = {
	{.event = 0x0e, .umask = 0x01, .counters = 0xf}, /* UOPS_ISSUED.STALL_CYCLES */
	{.event = 0x3c, .umask = 0x02, .counters = 0xf}, /* CPU_CLK_*.ONE_THREAD_ACTIVE */
	{.event = 0x79, .umask = 0x02, .counters = 0xf}, /* IDQ.EMPTY */
	{.event = 0x9c, .counters = 0xf}, /* IDQ_UOPS_NOT_DELIVERED */
	{.event = 0xa0, .counters = 0xf}, /* UOP_DISPATCHES_CANCELLED */
	{.event = 0xa3, .counters = 0xf}, /* CYCLE_ACTIVITY */
	{.event = 0xb1, .umask = 0x01, .counters = 0xf}, /* UOPS_EXECUTED.STALL_CYCLES */
	{.event = 0xb7, .counters = 0xf}, /* OFFCORE_RESPONSE */
	{.event = 0xbb, .last_event = 0xbc, .counters = 0xf}, /* its twin; PAGE_WALKER_LOADS */
	{.event = 0xc2, .umask = 0x01, .counters = 0xf}, /* UOPS_RETIRED.STALL_CYCLES */
	/* BR_*.ALL_BRANCHES_PEBS */
	{.event = 0xc4, .last_event = 0xc5, .umask = 0x04, .counters = 0xf},
	{.event = 0xc7, .counters = 0xf}, /* FP_ARITH_INST_RETIRED */
	{.event = 0xc9, .counters = 0xf}, /* RTM_RETIRED */
	{.event = 0xca, .umask = 0x1e, .counters = 0xf}, /* FP_ASSIST.ANY */
	{.event = 0xd3, .last_event = 0xd4, .counters = 0xf}, /* MEM_LOAD_*_L3_MISS and _MISC */
	{0},
};
static const struct ez_counter_rule skl_gaps[] = {
	{.event = 0xa3, .umask = 0x14, .counters = 0xf}, /* CYCLE_ACTIVITY.STALLS_MEM_ANY */
	{.event = 0xb7, .counters = 0xf}, /* OFFCORE_RESPONSE */
	{.event = 0xbb, .counters = 0xf}, /* its twin */
	/* BR_*.ALL_BRANCHES_PEBS */
	{.event = 0xc4, .last_event = 0xc5, .umask = 0x04, .counters = 0xf},
	{.event = 0xd3, .last_event = 0xd4, .counters = 0xf}, /* MEM_LOAD_*_L3_MISS and _MISC */
	{0},
};
static const struct ez_counter_rule icl_gaps[] = {
	{.event = 0x55, .last_event = 0x56, .counters = 0xf}, /* INST_DECODED and UOPS_DECODED */
	{.event = 0xef, .counters = 0xf}, /* CORE_SNOOP_RESPONSE */
	{0},
};
/* Until Linux 7.2. */
static const struct ez_counter_rule glc_gaps[] = {
	{.event = 0xa3, .umask = 0x05, .counters = 0xf}, /* CYCLE_ACTIVITY.STALLS_L2_MISS */
	{.event = 0xa3, .umask = 0x06, .counters = 0xf}, /* CYCLE_ACTIVITY.STALLS_L3_MISS */
	{.event = 0xa3, .umask = 0x0c, .counters = 0xf}, /* CYCLE_ACTIVITY.STALLS_L1D_MISS */
	{0},
};
static const struct ez_counter_rule lnc_gaps[] = {
	{.event = 0x48, .umask = 0x01, .counters = 0x4}, /* L1D_PENDING.LOAD */
	{.event = 0x75, .umask = 0x01, .counters = 0x4}, /* INST_DECODED.DECODERS */
	{.event = 0xa4, .umask = 0x10, .counters = 0x8}, /* TOPDOWN.MEMORY_BOUND_SLOTS */
	{0},
};

#define AVX2 &avx2_all, &avx2_single, &avx2_double
#define AVX512 &avx512_all, &avx512_single, &avx512_double
#define SRF_FLOPS &srf_all, &srf_single, &srf_double
#define OLD_MEMORY &load_uops, &store_uops, &l1d, &llc
#define P_MEMORY &loads, &stores, &l1d, &llc
#define L0_MEMORY &loads, &stores, &l0d, &llc
#define E_MEMORY &load_uops, &store_uops, &no_l1d, &llc

#define HSW hsw_l2_demand, hsw_l2_totals, snb_l3, hsw_tlb, snb_branches
#define SKL HSW, skl_l3_demand, skl_stalls, skl_only, bdw_arithmetic
#define ICL hsw_l2_demand, icl_l2_totals, skl_l3_demand, hsw_tlb, icl_branches, skl_stalls, \
	icl_prefetches, bdw_arithmetic
#define GLC hsw_l2_demand, hsw_l2_totals, snb_l3, glc_l3_demand, glc_tlb, icl_branches, \
	glc_stalls, icl_prefetches, bdw_arithmetic
#define LNC lnc_l2, snb_l3, glc_l3_demand, glc_tlb, glc_stalls, lnc_arithmetic
#define GRT grt_common, grt_l2_and_branches, grt_load_misses
#define CMT grt_common, grt_l2_and_branches, cmt_load_misses
#define DKT grt_common, dkt_l2_and_arithmetic, cmt_load_misses, ptl_branches

#define SNB_PMU .kernel_gaps = snb_gaps
#define SKL_PMU .kernel_gaps = skl_gaps
#define ICL_PMU icl_rules, .kernel_gaps = icl_gaps, .fixed_counters = 0xf
#define GLC_PMU glc_rules, .kernel_gaps = glc_gaps, .fixed_counters = 0xf
#define LNC_PMU lnc_rules, .kernel_gaps = lnc_gaps, .fixed_counters = 0xf
#define GRT_PMU no_rules, .fixed_counters = 0x7
#define SKT_PMU no_rules, .fixed_counters = 0x77

static const struct ez_core_design
	sandy_bridge = {{EZ_ANY_PRECISION(snb_no_flops), OLD_MEMORY},
			{snb_l2, snb_l3, snb_tlb, snb_branches, snb_stalls}, SNB_PMU},
	ivy_bridge = {{EZ_ANY_PRECISION(snb_no_flops), OLD_MEMORY},
		      {snb_l2, snb_l3, ivb_tlb, snb_branches, snb_stalls}, SNB_PMU},
	haswell = {{EZ_ANY_PRECISION(hsw_no_flops), OLD_MEMORY}, {HSW, snb_stalls},
		   SNB_PMU},
	broadwell = {{AVX2, OLD_MEMORY}, {HSW, snb_stalls, bdw_arithmetic},
		     .blind_in_user_mode = 0xf0, SNB_PMU},
	skylake = {{AVX2, P_MEMORY}, {SKL}, SKL_PMU},
	skylake_server = {{AVX512, P_MEMORY}, {SKL}, SKL_PMU},
	ice_lake = {{AVX512, P_MEMORY}, {ICL}, ICL_PMU},
	ice_lake_server = {{AVX512, P_MEMORY}, {ICL, snb_l3}, ICL_PMU},
	golden_cove = {{AVX2, P_MEMORY}, {GLC}, GLC_PMU},
	golden_cove_server = {{AVX512, P_MEMORY}, {GLC}, GLC_PMU},
	lion_cove = {{AVX2, L0_MEMORY}, {LNC, lnc_branches}, LNC_PMU},
	cougar_cove = {{AVX2, L0_MEMORY}, {LNC, ptl_branches}, LNC_PMU},
	gracemont = {{EZ_ANY_PRECISION(grt_no_flops), E_MEMORY}, {GRT}, GRT_PMU},
	crestmont = {{EZ_ANY_PRECISION(cmt_no_flops), E_MEMORY}, {CMT}, GRT_PMU},
	crestmont_server = {{SRF_FLOPS, E_MEMORY}, {CMT}, GRT_PMU},
	skymont = {{EZ_ANY_PRECISION(cmt_no_flops), E_MEMORY}, {CMT}, SKT_PMU},
	darkmont = {{EZ_ANY_PRECISION(cmt_no_flops), E_MEMORY}, {DKT}, SKT_PMU},
	darkmont_server = {{SRF_FLOPS, E_MEMORY}, {DKT}, SKT_PMU},
	xeon_phi = {{EZ_ANY_PRECISION(knl_no_flops), &knl_loads, &knl_stores, &no_l1d, &knl_llc},
		    .presets = {knl_presets}};

#define M EZ_MODEL
#define ALDER_LAKE M(0x97), M(0x9a), M(0xb7), M(0xba), M(0xbf)
#define METEOR_LAKE M(0xaa), M(0xac), M(0xb5)
#define LUNAR_LAKE M(0xbd), M(0xc5), M(0xc6)
#define PANTHER_LAKE M(0xcc), M(0xd5), M(0xe5)

const struct ez_cpu ez_intel_cpus[] = {
	{"snb", "Sandy Bridge", 6, {M(0x2a)}, false, &sandy_bridge},
	{"snb_ep", "Sandy Bridge-EP", 6, {M(0x2d)}, false, &sandy_bridge},
	{"ivb", "Ivy Bridge", 6, {M(0x3a)}, false, &ivy_bridge},
	{"ivb_ep", "Ivy Bridge-EP", 6, {M(0x3e)}, false, &ivy_bridge},
	{"hsw", "Haswell", 6, {M(0x3c), {0x45, 0x46}}, false, &haswell},
	{"hsw_ep", "Haswell-EP", 6, {M(0x3f)}, false, &haswell},
	{"bdw", "Broadwell", 6, {M(0x3d), M(0x47)}, false, &broadwell},
	{"bdw_ep", "Broadwell-EP", 6, {M(0x4f), M(0x56)}, false, &broadwell},
	{"skl", "Skylake to Comet Lake", 6, {M(0x4e), M(0x5e), M(0x8e), M(0x9e), {0xa5, 0xa6}},
	 false, &skylake},
	{"skx", "Skylake-SP, Cascade or Cooper Lake", 6, {M(0x55)}, false, &skylake_server},
	{"icl", "Ice, Tiger or Rocket Lake", 6, {{0x7d, 0x7e}, {0x8c, 0x8d}, M(0xa7)},
	 false, &ice_lake},
	{"icx", "Ice Lake-SP", 6, {M(0x6a), M(0x6c)}, false, &ice_lake_server},
	{"spr", "Sapphire Rapids", 6, {M(0x8f)}, false, &golden_cove_server},
	{"emr", "Emerald Rapids", 6, {M(0xcf)}, false, &golden_cove_server},
	{"gnr", "Granite Rapids", 6, {{0xad, 0xae}}, false, &golden_cove_server},
	{"adl_glc", "Alder or Raptor Lake P-core", 6, {ALDER_LAKE}, false, &golden_cove},
	{"adl_grt", "Alder or Raptor Lake E-core", 6, {ALDER_LAKE}, true, &gracemont},
	{"mtl_rwc", "Meteor Lake P-core", 6, {METEOR_LAKE}, false, &golden_cove},
	{"mtl_cmt", "Meteor Lake E-core", 6, {METEOR_LAKE}, true, &crestmont},
	{"lnl_lnc", "Lunar or Arrow Lake P-core", 6, {LUNAR_LAKE}, false, &lion_cove},
	{"lnl_skt", "Lunar or Arrow Lake E-core", 6, {LUNAR_LAKE}, true, &skymont},
	{"ptl_cgc", "Panther Lake P-core", 6, {PANTHER_LAKE}, false, &cougar_cove},
	{"ptl_dkt", "Panther Lake E-core", 6, {PANTHER_LAKE}, true, &darkmont},
	{"adl_n", "Alder Lake-N", 6, {M(0xbe)}, false, &gracemont},
	{"srf", "Sierra Forest or Grand Ridge", 6, {M(0xaf), M(0xb6)}, false, &crestmont_server},
	{"cwf", "Clearwater Forest", 6, {M(0xdd)}, false, &darkmont_server},
	{"knl", "Knights Landing", 6, {M(0x57)}, false, &xeon_phi},
	{"knm", "Knights Mill", 6, {M(0x85)}, false, &xeon_phi},
	{0},
};
/* clang-format on */
