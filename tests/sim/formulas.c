/* The portable names on every CPU of the tables, against the work that the model has done. */
#include "lib/cpus/cpu.h"
#include "sim/measure.h"

/* In the order of a chip's letters below. */
static const char *const names[][2] = {
	{"FP_OPS_RETIRED", "PAPI_FP_OPS"}, {"FP_OPS_SINGLE", "PAPI_SP_OPS"},
	{"FP_OPS_DOUBLE", "PAPI_DP_OPS"},  {"LOADS_RETIRED", "PAPI_LD_INS"},
	{"STORES_RETIRED", "PAPI_SR_INS"}, {"L1D_MISSES", "PAPI_L1_DCM"},
	{"LLC_MISSES", "PAPI_L3_TCM"},
};

/* One model of each row, with the fewest counters that it can have. */
static const struct chip {
	const char *title; /* a part of it */
	unsigned family, model;
	enum sim_design design;
	unsigned counters;
	const char *has; /* for each name: y exact, e an estimate, - refused */
	unsigned sve_bits;
	const char *pmu; /* of a hybrid */
} chips[] = {
#define CHIP(title, family, model, design, counters, has)                                          \
	{                                                                                          \
		title, family, model, SIM_##design, counters, has, 0, NULL                         \
	}
#define HYBRID(title, model, design, has, pmu)                                                     \
	{                                                                                          \
		title, 6, model, SIM_##design, 6, has, 0, pmu                                      \
	}
#define SVE(title, part, bits)                                                                     \
	{                                                                                          \
		title, 0x41, part, SIM_ARM_SVE, 6, "y--yyy-", bits, NULL                           \
	}
#define NEON(title, part) CHIP(title, 0x41, part, ARM_NEON, 6, "---yyy-")
#define IN_ORDER(title, part) CHIP(title, 0x41, part, ARM_IN_ORDER, 6, "---yyy-")
	CHIP("Sandy Bridge", 6, 42, INTEL_OLD, 4, "---yyyy"),
	CHIP("Sandy Bridge-EP", 6, 45, INTEL_OLD, 4, "---yyyy"),
	CHIP("Ivy Bridge", 6, 58, INTEL_OLD, 4, "---yyyy"),
	CHIP("Ivy Bridge-EP", 6, 62, INTEL_OLD, 4, "---yyyy"),
	CHIP("Haswell", 6, 70, INTEL_OLD, 4, "---yyyy"),
	CHIP("Haswell-EP", 6, 63, INTEL_OLD, 4, "---yyyy"),
	CHIP("Broadwell", 6, 61, INTEL_AVX2, 4, "yyyyyyy"),
	CHIP("Broadwell-EP", 6, 79, INTEL_AVX2, 4, "yyyyyyy"),
	CHIP("Comet Lake", 6, 165, INTEL_AVX2, 4, "yyyyyyy"),
	CHIP("Skylake-SP", 6, 85, INTEL_AVX512, 4, "yyyyyyy"),
	CHIP("Tiger", 6, 140, INTEL_AVX512, 8, "yyyyyyy"),
	CHIP("Ice Lake-SP", 6, 106, INTEL_AVX512, 8, "yyyyyyy"),
	CHIP("Sapphire Rapids", 6, 143, INTEL_AVX512, 8, "yyyyyyy"),
	CHIP("Emerald Rapids", 6, 207, INTEL_AVX512, 8, "yyyyyyy"),
	CHIP("Granite Rapids", 6, 173, INTEL_AVX512, 8, "yyyyyyy"),
	HYBRID("Raptor Lake P-core", 183, INTEL_AVX2, "yyyyyyy", "cpu_core"),
	HYBRID("Raptor Lake E-core", 183, INTEL_ATOM, "---yy-y", "cpu_atom"),
	HYBRID("Meteor Lake P-core", 170, INTEL_AVX2, "yyyyyyy", "cpu_core"),
	HYBRID("Meteor Lake E-core", 170, INTEL_ATOM, "---yy-y", "cpu_atom"),
	HYBRID("Arrow Lake P-core", 197, INTEL_AVX2, "yyyyyyy", "cpu_core"),
	HYBRID("Arrow Lake E-core", 197, INTEL_ATOM, "---yy-y", "cpu_lowpower"),
	HYBRID("Panther Lake P-core", 204, INTEL_AVX2, "yyyyyyy", "cpu_core"),
	HYBRID("Panther Lake E-core", 204, INTEL_ATOM, "---yy-y", "cpu_atom"),
	CHIP("Alder Lake-N", 6, 190, INTEL_ATOM, 6, "---yy-y"),
	CHIP("Sierra Forest", 6, 175, INTEL_ATOM, 8, "yyyyy-y"),
	CHIP("Clearwater Forest", 6, 221, INTEL_ATOM, 8, "yyyyy-y"),
	CHIP("Knights Landing", 6, 87, INTEL_PHI, 2, "---yy-y"),
	CHIP("Knights Mill", 6, 133, INTEL_PHI, 2, "---yy-y"),
	CHIP("Zen+", 23, 1, ZEN1, 6, "yyyyyy-"),
	CHIP("Zen 2", 23, 49, ZEN2, 6, "y--yyy-"),
	CHIP("Zen 3", 25, 1, ZEN2, 6, "y--yyy-"),
	CHIP("Zen 4", 25, 160, ZEN2, 6, "y--yyy-"),
	CHIP("Zen 5", 26, 2, ZEN5, 6, "yyyyyy-"),
	IN_ORDER("A34", 0xd02),
	IN_ORDER("A35", 0xd04),
	IN_ORDER("A53", 0xd03),
	IN_ORDER("A55", 0xd05),
	IN_ORDER("A65", 0xd06),
	IN_ORDER("A520", 0xd80),
	NEON("A57", 0xd07),
	NEON("A72", 0xd08),
	NEON("A73", 0xd09),
	NEON("A76", 0xd0b),
	NEON("A77", 0xd0d),
	NEON("A78", 0xd41),
	NEON("X1", 0xd44),
	NEON("N1", 0xd0c),
	SVE("A710", 0xd47, 128),
	SVE("A725", 0xd87, 128),
	SVE("X3", 0xd4e, 128),
	SVE("X925", 0xd85, 128),
	SVE("N2", 0xd49, 128),
	SVE("N3", 0xd8e, 128),
	SVE("V1", 0xd40, 256),
	SVE("V1", 0xd40, 128),
	SVE("V2", 0xd4f, 128),
	SVE("V2", 0xd4f, 0), /* the kernel offers no SVE */
	SVE("V3", 0xd84, 128),
	{"A64FX", 0x46, 1, SIM_A64FX, 8, "yyyyyyy", 512, NULL},
	{"A64FX", 0x46, 1, SIM_A64FX, 8, "yyyyyyy", 256, NULL},
	CHIP("POWER9", 0, 9, POWER, 4, "e--yyy-"),
	CHIP("POWER10", 0, 10, POWER, 4, "e--yyy-"),
	CHIP("Power11", 0, 11, POWER, 4, "e--yyy-"),
};

static const struct chip *chip;

static enum ez_vendor vendor_of(enum sim_design design)
{
	if (design == SIM_POWER)
		return EZ_VENDOR_POWER;
	if (design >= SIM_ARM_IN_ORDER)
		return EZ_VENDOR_ARM;
	return design >= SIM_ZEN1 ? EZ_VENDOR_AMD : EZ_VENDOR_INTEL;
}

static void start_on_chip(void)
{
	struct sim_machine machine = {
		.cores = {{chip->pmu ? chip->pmu : "cpu", chip->design, chip->counters, 0, false}},
		.sve_bits = chip->sve_bits,
	};

	if (chip->design == SIM_POWER) {
		machine.power = chip->title;
		machine.no_rdpmc = true;
	} else if (vendor_of(chip->design) == EZ_VENDOR_ARM) {
		machine.cores[0].pmu = "armv8_pmuv3_0";
		machine.cores[0].midr = chip->family << 24 | 0x1f0002 | chip->model << 4;
	} else {
		machine.family = chip->family;
		machine.model = chip->model;
	}
	start_on(&machine);
}

/* Each kind alone shows its own weight, which a mixture could hide. */
static void check_each_kind(void)
{
	struct sim_work mixture = sim_random_work(1000);

	for (unsigned kind = 0; kind < SIM_KINDS; kind++) {
		struct sim_work work = {{0}};

		work.of[kind] = mixture.of[kind];
		begin_interval();
		sim_run(&work);
		end_exactly();
	}
}

static void check_exact(const char *name, const char *alias)
{
	CHECK_OK(USE(name));
	check_each_kind();
	CHECK_OK(USE(alias, name));
	check_interval();
	begin_interval();
	run_some_work();
	sim_reschedule();
	run_some_work();
	end_exactly();
}

static void check_estimate(const char *name, const char *alias)
{
	struct sim_work work = sim_random_work(1000000);

	CHECK_EQUAL(look_up(name), EZPM_ERR_CONFLICT);
	CHECK_SAYS("does not fit even alone");
	CHECK_SAYS("EZPM_MULTIPLEX=1");
	CHECK_OK(setenv("EZPM_MULTIPLEX", "1", 1));
	CHECK_OK(USE(name, alias));
	CHECK_EQUAL(sim_census().groups, 4);
	begin_interval();
	sim_run_steadily(&work, 101);
	end_within_percent(1);
	CHECK_OK(unsetenv("EZPM_MULTIPLEX"));
}

static void check_refused(const char *name)
{
	CHECK_EQUAL(look_up(name), EZPM_ERR_UNSUPPORTED);
	CHECK_SAYS(name);
	CHECK_SAYS("no true count");
	CHECK_SAYS(chip->title);
}

static void each_name_on_chip(void)
{
	start_on_chip();
	for (unsigned i = 0; i < LENGTH(names); i++) {
		if (chip->has[i] == 'y') {
			check_exact(names[i][0], names[i][1]);
		} else if (chip->has[i] == 'e') {
			check_estimate(names[i][0], names[i][1]);
		} else {
			check_refused(names[i][0]);
			check_refused(names[i][1]);
		}
	}
}

static bool has_a_chip(const struct ez_cpu *row)
{
	for (const struct chip *each = chips; each < chips + LENGTH(chips); each++) {
		struct ez_cpu_id id = {vendor_of(each->design), each->family, each->model,
				       each->pmu && each->design == SIM_INTEL_ATOM, 0};

		if (ez_cpu_find(&id) == row && strstr(row->title, each->title))
			return true;
	}
	return false;
}

int main(void)
{
	for (unsigned vendor = EZ_VENDOR_UNKNOWN + 1; vendor < EZ_VENDORS; vendor++)
		for (const struct ez_cpu *row = ez_cpu_tables[vendor]; row->name; row++)
			if (!has_a_chip(row))
				FAIL("add a chip for the row of %s to this test", row->title);
	for (chip = chips; chip < chips + LENGTH(chips); chip++) {
		puts(chip->title);
		in_child(each_name_on_chip);
	}
	return 0;
}
