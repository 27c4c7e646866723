#include "lib/cpus/rows.h"

#define LISTS "encodings, with Intel's lists in Linux 7.3"

/*
 * FP_ARITH_INST_RETIRED has a mask bit for each precision and width, and counts an FMA twice.
 * From bit 0 up, one count is worth 1, 1, 2, 4, 4, 8, 8 and 16 operations.
 */
#define ARITH(weight, mask) EZ_TERM(weight, (mask) << 8 | 0xc7, "FP_ARITH_INST_RETIRED:" #mask)
#define ARITH_NOTES "includes minimum and maximum; leaves out x87, AMX and half precision", LISTS

static const struct ez_formula avx2_all = {
	{ARITH(1, 0x03), ARITH(2, 0x04), ARITH(4, 0x18), ARITH(8, 0x20)}, ARITH_NOTES};
static const struct ez_formula avx2_single = {{ARITH(1, 0x02), ARITH(4, 0x08), ARITH(8, 0x20)},
					      ARITH_NOTES};
static const struct ez_formula avx2_double = {{ARITH(1, 0x01), ARITH(2, 0x04), ARITH(4, 0x10)},
					      ARITH_NOTES};

/* Five weights from the four counters of an SMT thread: 2-1, 2, 5-1, 9-1 and 2+5+9. */
static const struct ez_formula avx512_all = {
	{ARITH(2, 0x87), ARITH(5, 0x98), ARITH(9, 0xe0), ARITH(-1, 0x7b)}, ARITH_NOTES};
static const struct ez_formula avx512_single = {
	{ARITH(1, 0x02), ARITH(4, 0x08), ARITH(8, 0x20), ARITH(16, 0x80)}, ARITH_NOTES};
static const struct ez_formula avx512_double = {
	{ARITH(1, 0x01), ARITH(2, 0x04), ARITH(4, 0x10), ARITH(8, 0x40)}, ARITH_NOTES};

static const struct ez_formula snb_no_flops = EZ_NO_FORMULA(
	"its events count an operation each time it is issued, which may be many times; "
	"for an overestimate, count FP_COMP_OPS_EXE and SIMD_FP_256",
	LISTS);
static const struct ez_formula hsw_no_flops =
	EZ_NO_FORMULA("it has no event for floating-point arithmetic; "
		      "for AVX instructions, moves included, count r07c6",
		      LISTS);
static const struct ez_formula knl_no_flops =
	EZ_NO_FORMULA("its events tell neither the width nor the type of a vector; "
		      "for micro-ops, count UOPS_RETIRED:SCALAR_SIMD and UOPS_RETIRED:PACKED_SIMD",
		      LISTS);
static const struct ez_formula grt_no_flops =
	EZ_NO_FORMULA("it has no event for floating-point arithmetic; "
		      "count FLOPs on a P-core, or count INSTRUCTIONS_RETIRED",
		      LISTS);
static const struct ez_formula cmt_no_flops = EZ_NO_FORMULA(
	"Intel's list leaves open how FP_FLOPS_RETIRED weighs vectors and FMAs; "
	"to take it as it is, count event 0xc8 with umask 1 (double), 2 (single) or 3",
	LISTS);

#define MICRO_OPS "counts micro-ops"

static const struct ez_formula load_uops =
	EZ_ONE_EVENT(0x81d0, "MEM_UOPS_RETIRED:ALL_LOADS",
		     MICRO_OPS ", and may include software prefetches", LISTS);
static const struct ez_formula store_uops =
	EZ_ONE_EVENT(0x82d0, "MEM_UOPS_RETIRED:ALL_STORES", MICRO_OPS, LISTS);
static const struct ez_formula loads = EZ_ONE_EVENT(0x81d0, "MEM_INST_RETIRED:ALL_LOADS",
						    "may include software prefetches", LISTS);
static const struct ez_formula stores =
	EZ_ONE_EVENT(0x82d0, "MEM_INST_RETIRED:ALL_STORES", NULL, LISTS);
static const struct ez_formula knl_loads =
	EZ_ONE_EVENT(0x4004, "MEM_UOPS_RETIRED:ALL_LOADS", MICRO_OPS, LISTS);
static const struct ez_formula knl_stores =
	EZ_ONE_EVENT(0x8004, "MEM_UOPS_RETIRED:ALL_STORES", MICRO_OPS, LISTS);

static const struct ez_formula l1d =
	EZ_ONE_EVENT(0x0151, "L1D:REPLACEMENT", "includes prefetched lines", LISTS);
static const struct ez_formula l0d =
	EZ_ONE_EVENT(0x0151, "L1D:L0_REPLACEMENT",
		     "includes prefetched lines; Intel calls this core's first level L0", LISTS);
static const struct ez_formula knl_no_l1d =
	EZ_NO_FORMULA("it does not count the lines that enter the cache; "
		      "for loads that miss, count MEM_UOPS_RETIRED:L1_MISS_LOADS",
		      LISTS);
static const struct ez_formula grt_no_l1d =
	EZ_NO_FORMULA("it does not count the lines that enter the cache; "
		      "for loads that miss, count event 0xd1 with umask 0x08",
		      LISTS);
static const struct ez_formula cmt_no_l1d =
	EZ_NO_FORMULA("it does not count the lines that enter the cache; "
		      "for loads that miss, count event 0xd1 with umask 0x40",
		      LISTS);

static const struct ez_formula llc = EZ_ONE_EVENT(
	0x412e, "LONGEST_LAT_CACHE:MISS",
	"leaves out some hardware prefetches, so it understates memory traffic", LISTS);
static const struct ez_formula knl_llc = EZ_ONE_EVENT(
	0x412e, "L2_REQUESTS:MISS", "the last level is L2; MCDRAM counts as memory", LISTS);

#define AVX2 &avx2_all, &avx2_single, &avx2_double
#define AVX512 &avx512_all, &avx512_single, &avx512_double

#define SANDY_BRIDGE EZ_ANY_PRECISION(snb_no_flops), &load_uops, &store_uops, &l1d, &llc
#define HASWELL EZ_ANY_PRECISION(hsw_no_flops), &load_uops, &store_uops, &l1d, &llc
#define BROADWELL AVX2, &load_uops, &store_uops, &l1d, &llc
#define AVX2_CORE AVX2, &loads, &stores, &l1d, &llc
#define AVX512_CORE AVX512, &loads, &stores, &l1d, &llc
#define LION_COVE AVX2, &loads, &stores, &l0d, &llc
#define GRACEMONT EZ_ANY_PRECISION(grt_no_flops), &load_uops, &store_uops, &grt_no_l1d, &llc
#define CRESTMONT EZ_ANY_PRECISION(cmt_no_flops), &load_uops, &store_uops, &cmt_no_l1d, &llc
#define XEON_PHI EZ_ANY_PRECISION(knl_no_flops), &knl_loads, &knl_stores, &knl_no_l1d, &knl_llc

#define M EZ_MODEL
#define ALDER_LAKE M(0x97), M(0x9a), M(0xb7), M(0xba), M(0xbf)
#define METEOR_LAKE M(0xaa), M(0xac), M(0xb5)
#define LUNAR_LAKE M(0xbd), M(0xc5), M(0xc6), M(0xcc), M(0xd5), M(0xe5)

/* clang-format off */
const struct ez_cpu ez_intel_cpus[] = {
	{"snb", "Sandy Bridge", 6, {M(0x2a)}, false, {SANDY_BRIDGE}},
	{"snb_ep", "Sandy Bridge-EP", 6, {M(0x2d)}, false, {SANDY_BRIDGE}},
	{"ivb", "Ivy Bridge", 6, {M(0x3a)}, false, {SANDY_BRIDGE}},
	{"ivb_ep", "Ivy Bridge-EP", 6, {M(0x3e)}, false, {SANDY_BRIDGE}},
	{"hsw", "Haswell", 6, {M(0x3c), {0x45, 0x46}}, false, {HASWELL}},
	{"hsw_ep", "Haswell-EP", 6, {M(0x3f)}, false, {HASWELL}},
	{"bdw", "Broadwell", 6, {M(0x3d), M(0x47)}, false, {BROADWELL}},
	{"bdw_ep", "Broadwell-EP", 6, {M(0x4f), M(0x56)}, false, {BROADWELL}},
	{"skl", "Skylake to Comet Lake", 6, {M(0x4e), M(0x5e), M(0x8e), M(0x9e), {0xa5, 0xa6}},
	 false, {AVX2_CORE}},
	{"skx", "Skylake-SP, Cascade or Cooper Lake", 6, {M(0x55)}, false, {AVX512_CORE}},
	{"icl", "Ice, Tiger or Rocket Lake", 6, {{0x7d, 0x7e}, {0x8c, 0x8d}, M(0xa7)},
	 false, {AVX512_CORE}},
	{"icx", "Ice Lake-SP", 6, {M(0x6a), M(0x6c)}, false, {AVX512_CORE}},
	{"spr", "Sapphire Rapids", 6, {M(0x8f)}, false, {AVX512_CORE}},
	{"emr", "Emerald Rapids", 6, {M(0xcf)}, false, {AVX512_CORE}},
	{"gnr", "Granite Rapids", 6, {{0xad, 0xae}}, false, {AVX512_CORE}},
	{"adl_glc", "Alder or Raptor Lake P-core", 6, {ALDER_LAKE}, false, {AVX2_CORE}},
	{"adl_grt", "Alder or Raptor Lake E-core", 6, {ALDER_LAKE}, true, {GRACEMONT}},
	{"mtl_rwc", "Meteor Lake P-core", 6, {METEOR_LAKE}, false, {AVX2_CORE}},
	{"mtl_cmt", "Meteor Lake E-core", 6, {METEOR_LAKE}, true, {CRESTMONT}},
	{"lnl_lnc", "Lunar, Arrow or Panther Lake P-core", 6, {LUNAR_LAKE}, false, {LION_COVE}},
	{"lnl_skt", "Lunar, Arrow or Panther Lake E-core", 6, {LUNAR_LAKE}, true, {CRESTMONT}},
	{"adl_n", "Alder Lake-N", 6, {M(0xbe)}, false, {GRACEMONT}},
	{"srf", "Sierra Forest or Grand Ridge", 6, {M(0xaf), M(0xb6)}, false, {CRESTMONT}},
	{"cwf", "Clearwater Forest", 6, {M(0xdd)}, false, {CRESTMONT}},
	{"knl", "Knights Landing", 6, {M(0x57)}, false, {XEON_PHI}},
	{"knm", "Knights Mill", 6, {M(0x85)}, false, {XEON_PHI}},
	{0},
};
/* clang-format on */
