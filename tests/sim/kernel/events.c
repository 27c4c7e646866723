/* What each event counts, as the vendors' manuals define it. Nothing here knows a formula. */
#include <errno.h>

#include "sim/kernel/model.h"

struct instruction {
	enum sim_precision precision;
	enum sim_shape shape;
	enum sim_operation operation;
};

enum sim_kind sim_arithmetic(enum sim_precision precision, enum sim_shape shape,
			     enum sim_operation operation)
{
	return SIM_ARITHMETIC + (precision * SIM_SHAPES + shape) * SIM_OPERATIONS + operation;
}

static struct instruction instruction_of(unsigned kind)
{
	unsigned number = kind - SIM_ARITHMETIC;

	return (struct instruction){number / SIM_OPERATIONS / SIM_SHAPES,
				    number / SIM_OPERATIONS % SIM_SHAPES, number % SIM_OPERATIONS};
}

static unsigned operations(struct instruction in, unsigned sve_bits)
{
	unsigned bits = in.shape == SIM_SVE ? sve_bits : 64U << in.shape;
	unsigned lanes = in.shape == SIM_SCALAR ? 1 : bits / (in.precision == SIM_DOUBLE ? 64 : 32);

	return in.operation == SIM_FMA ? 2 * lanes : lanes;
}

static bool can_execute(enum sim_design design, enum sim_shape shape)
{
	if (shape == SIM_SVE)
		return sim.machine.sve_bits > 0;
	if (shape == SIM_512)
		return design == SIM_INTEL_AVX512 || design == SIM_ZEN2 || design == SIM_ZEN5;
	return shape != SIM_256 || design <= SIM_ZEN5;
}

struct sim_work sim_random_work(uint64_t most)
{
	struct sim_work work = {{0}};

	for (unsigned kind = 0; kind < SIM_KINDS; kind++)
		if (kind < SIM_ARITHMETIC ||
		    can_execute(sim.machine.cores[sim.core].design, instruction_of(kind).shape))
			work.of[kind] = 1 + sim_random(most);
	return work;
}

static uint64_t flops(const struct sim_work *work, enum sim_precision precision)
{
	uint64_t sum = 0;

	for (unsigned kind = SIM_ARITHMETIC; kind < SIM_KINDS; kind++)
		if (instruction_of(kind).precision == precision)
			sum += work->of[kind] *
			       operations(instruction_of(kind), sim.machine.sve_bits);
	return sum;
}

uint64_t sim_truth(const char *name, const struct sim_work *work)
{
	const uint64_t *of = work->of;
	const struct {
		const char *names;
		uint64_t count;
	} truths[] = {
		{" CPU_CYCLES CPU_OP_CYCLES.ALL PAPI_TOT_CYC cycles ", of[SIM_CYCLES]},
		{" INSTRUCTIONS_RETIRED PAPI_TOT_INS instructions ", of[SIM_INSTRUCTIONS]},
		{" instructions:k ", of[SIM_KERNEL_INSTRUCTIONS]},
		{" instructions:uk ", of[SIM_INSTRUCTIONS] + of[SIM_KERNEL_INSTRUCTIONS]},
		{" PAPI_REF_CYC ref-cycles ", of[SIM_REF_CYCLES]},
		{" slots ", of[SIM_SLOTS]},
		{" PAPI_BR_INS branches ", of[SIM_BRANCHES]},
		{" PAPI_BR_MSP branch-misses ", of[SIM_BRANCH_MISSES]},
		{" FP_OPS_RETIRED PAPI_FP_OPS ", flops(work, SIM_SINGLE) + flops(work, SIM_DOUBLE)},
		{" FP_OPS_SINGLE PAPI_SP_OPS ", flops(work, SIM_SINGLE)},
		{" FP_OPS_DOUBLE PAPI_DP_OPS ", flops(work, SIM_DOUBLE)},
		{" LOADS_RETIRED PAPI_LD_INS ", of[SIM_LOADS] + of[SIM_UPDATES]},
		{" STORES_RETIRED PAPI_SR_INS ", of[SIM_STORES] + of[SIM_UPDATES]},
		{" L1D_MISSES PAPI_L1_DCM L1-dcache-load-misses ", of[SIM_L1D_FILLS]},
		{" LLC_MISSES PAPI_L3_TCM ", of[SIM_LLC_MISSES]},
	};
	char word[64];

	snprintf(word, sizeof(word), " %s ", name);
	for (unsigned i = 0; i < LENGTH(truths); i++)
		if (strstr(truths[i].names, word))
			return truths[i].count;
	unsigned long code = strtoul(name + 1, NULL, 16);
	CHECK(name[0] == 'r' && (code & ~0xf00UL) == 0xa0);
	return of[SIM_PLAIN + (code >> 8)];
}

static unsigned zen_operations(enum sim_design design, unsigned mask, struct instruction in)
{
	/* Zen 5's types: 0 is any; 2 and 3 are single, 4 and 5 double; the odd ones are packed. */
	unsigned type = (in.precision == SIM_SINGLE ? 2U : 4U) + (in.shape != SIM_SCALAR);

	if (design == SIM_ZEN1 && in.precision == SIM_DOUBLE)
		mask >>= 4;
	if (design == SIM_ZEN5 && mask >> 5 != 0 && mask >> 5 != type)
		return 0;
	return (mask >> in.operation & 1) * operations(in, 0);
}

static unsigned sve_operations(enum sim_design design, uint64_t config, struct instruction in)
{
	uint64_t of_precision = in.precision == SIM_SINGLE ? 0x80c4 : 0x80c6;
	uint64_t fixed_length = in.shape != SIM_SVE;

	if (config == 0x80c0 + fixed_length ||
	    (design == SIM_A64FX && config == of_precision + fixed_length))
		return operations(in, 128);
	return 0;
}

static unsigned arithmetic_counts(enum sim_design design, uint64_t config, struct instruction in)
{
	static const uint64_t power_code_by_operations[] = {
		[1] = 0x45050, [2] = 0x4d052, [4] = 0x45052, [8] = 0x4d054};
	unsigned code = config & 0xff, mask = config >> 8 & 0xff;

	if (!can_execute(design, in.shape))
		return 0;
	if ((design == SIM_INTEL_AVX2 || design == SIM_INTEL_AVX512) && code == 0xc7)
		return (mask >> (2 * in.shape + in.precision) & 1) << (in.operation == SIM_FMA);
	if (design == SIM_INTEL_ATOM && code == 0xc8)
		return (mask >> in.precision & 1) * operations(in, 0);
	if (design >= SIM_ZEN1 && design <= SIM_ZEN5 && code == 0x03)
		return zen_operations(design, mask, in);
	if (design == SIM_ARM_SVE || design == SIM_A64FX)
		return sve_operations(design, config, in);
	return design == SIM_POWER && config == power_code_by_operations[operations(in, 0)];
}

#define KIND(name) (1U << SIM_##name)
#define READS (KIND(LOADS) | KIND(UPDATES))
#define WRITES (KIND(STORES) | KIND(UPDATES))

static unsigned other_kinds(enum sim_design design, uint64_t config)
{
	static const struct {
		enum sim_design first, last;
		uint64_t config;
		unsigned kinds;
	} codes[] = {
		{SIM_INTEL_OLD, SIM_INTEL_ATOM, 0x81d0, READS},
		{SIM_INTEL_OLD, SIM_INTEL_ATOM, 0x82d0, WRITES},
		{SIM_INTEL_AVX2, SIM_INTEL_AVX512, 0x81d0, READS},
		{SIM_INTEL_AVX2, SIM_INTEL_AVX512, 0x82d0, WRITES},
		{SIM_INTEL_PHI, SIM_INTEL_PHI, 0x4004, READS},
		{SIM_INTEL_PHI, SIM_INTEL_PHI, 0x8004, WRITES},
		{SIM_INTEL_OLD, SIM_INTEL_OLD, 0x0151, KIND(L1D_FILLS)},
		{SIM_INTEL_AVX2, SIM_INTEL_AVX512, 0x0151, KIND(L1D_FILLS)},
		{SIM_INTEL_OLD, SIM_INTEL_AVX512, 0x412e, KIND(LLC_MISSES)},
		{SIM_INTEL_AVX2, SIM_INTEL_AVX512, 0x0400, KIND(SLOTS)},
		{SIM_ZEN1, SIM_ZEN5, 0xe060, KIND(L1D_FILLS)},
		{SIM_ARM_IN_ORDER, SIM_ARM_IN_ORDER, 0x06, READS},
		{SIM_ARM_IN_ORDER, SIM_ARM_IN_ORDER, 0x07, WRITES},
		{SIM_ARM_NEON, SIM_A64FX, 0x70, READS},
		{SIM_ARM_NEON, SIM_A64FX, 0x71, WRITES},
		{SIM_ARM_IN_ORDER, SIM_A64FX, 0x03, KIND(L1D_FILLS)},
		{SIM_ARM_IN_ORDER, SIM_A64FX, 0x08, KIND(INSTRUCTIONS)},
		{SIM_ARM_IN_ORDER, SIM_A64FX, 0x11, KIND(CYCLES)},
		{SIM_A64FX, SIM_A64FX, 0x17,
		 KIND(LLC_MISSES) | KIND(MERGED_DEMANDS) | KIND(MERGED_PREFETCHES)},
		{SIM_A64FX, SIM_A64FX, 0x325, KIND(MERGED_DEMANDS)},
		{SIM_A64FX, SIM_A64FX, 0x326, KIND(MERGED_PREFETCHES)},
		{SIM_POWER, SIM_POWER, 0x4003e, READS},
		{SIM_POWER, SIM_POWER, 0x200f0, WRITES},
		{SIM_POWER, SIM_POWER, 0x300f6, KIND(L1D_FILLS)},
	};

	if ((config & ~UINT64_C(0xf00)) == 0xa0)
		return KIND(PLAIN) << (config >> 8);
	/* LS_DISPATCH has a mask bit each for loads, stores and updates. */
	if (design >= SIM_ZEN1 && design <= SIM_ZEN5 && (config & 0xff) == 0x29)
		return (unsigned)(config >> 8 & 7) << SIM_LOADS;
	for (unsigned i = 0; i < LENGTH(codes); i++)
		if (design >= codes[i].first && design <= codes[i].last &&
		    config == codes[i].config)
			return codes[i].kinds;
	return 0;
}

static unsigned generic_kinds(enum sim_design design, uint32_t type, uint32_t config)
{
	static const unsigned kinds[PERF_COUNT_HW_MAX] = {
		[PERF_COUNT_HW_CPU_CYCLES] = KIND(CYCLES),
		[PERF_COUNT_HW_INSTRUCTIONS] = KIND(INSTRUCTIONS),
		[PERF_COUNT_HW_BRANCH_INSTRUCTIONS] = KIND(BRANCHES),
		[PERF_COUNT_HW_BRANCH_MISSES] = KIND(BRANCH_MISSES),
		[PERF_COUNT_HW_REF_CPU_CYCLES] = KIND(REF_CYCLES),
	};
	const uint32_t l1d_read_misses = PERF_COUNT_HW_CACHE_RESULT_MISS << 16;

	if (type == PERF_TYPE_HW_CACHE)
		return config == l1d_read_misses && design != SIM_INTEL_ATOM ? KIND(L1D_FILLS) : 0;
	if (config == PERF_COUNT_HW_REF_CPU_CYCLES && !sim_is_intel(design))
		return 0;
	return config < PERF_COUNT_HW_MAX ? kinds[config] : 0;
}

static unsigned allowed_counters(const struct sim_core *core, uint64_t code, unsigned kinds)
{
	unsigned general = (1U << core->counters) - 1;
	bool intel = sim_is_intel(core->design), power = core->design == SIM_POWER;

	if (kinds == KIND(CYCLES) && (intel || power || sim_is_arm(core->design)))
		return general | 1U << SIM_FIXED_CYCLES;
	if (kinds == KIND(INSTRUCTIONS) && (intel || power))
		return general | 1U << SIM_FIXED_INSTRUCTIONS;
	if (kinds == KIND(REF_CYCLES))
		return 1U << SIM_FIXED_REF_CYCLES;
	if (kinds == KIND(SLOTS))
		return 1U << SIM_FIXED_SLOTS;
	if (intel && code == 0x8000)
		return 1U << SIM_TOP_DOWN_RATIOS;
	if (intel && (code & 0xff) == 0xd0)
		return general & 0xf;
	return power && code >> 16 ? 1U << ((code >> 16) - 1) : general;
}

int sim_decode(const struct sim_core *core, const struct perf_event_attr *attr,
	       struct sim_meaning *meaning)
{
	bool generic = attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_HW_CACHE;
	uint64_t code = generic ? 0 : attr->config;
	unsigned kinds = generic ? generic_kinds(core->design, attr->type, (uint32_t)attr->config)
				 : other_kinds(core->design, code);

	if (generic && !kinds)
		return -ENOENT;
	*meaning = (struct sim_meaning){
		.counters = allowed_counters(core, code, kinds),
		.takes_pair = core->design >= SIM_ZEN1 && core->design <= SIM_ZEN5 &&
			      (code & 0xff) == 0x03,
	};
	if (!generic && code == sim.machine.dead_code)
		return 0;
	for (unsigned kind = 0; kind < SIM_KINDS && !attr->exclude_user; kind++)
		meaning->counts_per[kind] =
			(uint8_t)(kind < SIM_ARITHMETIC ? kinds >> kind & 1
							: arithmetic_counts(core->design, code,
									    instruction_of(kind)));
	meaning->counts_per[SIM_KERNEL_INSTRUCTIONS] =
		kinds == KIND(INSTRUCTIONS) && !attr->exclude_kernel;
	return 0;
}
