/* Where libpfm4 knows a CPU, it gives each term's name the term's config. */
#include <inttypes.h>
#include <perfmon/pfmlib.h>

#include "support/check.h"
#include "tables/rows.h"

static bool libpfm_knows(const char *name)
{
	for (int pmu = PFM_PMU_NONE; pmu < PFM_PMU_MAX; pmu++) {
		pfm_pmu_info_t info = {.size = sizeof(info)};

		if (pfm_get_pmu_info((pfm_pmu_t)pmu, &info) == PFM_SUCCESS &&
		    strcmp(info.name, name) == 0)
			return true;
	}
	return false;
}

/* For some older cores, libpfm4 has names of its own in place of the maker's. */
static const char *libpfm_spelling(const struct ez_cpu *cpu, const char *name)
{
	static const struct {
		const char *cpu_prefix, *makers, *libpfms;
	} spellings[] = {
		{"snb", "LONGEST_LAT_CACHE:MISS", "LLC_MISSES"},
		{"ivb", "LONGEST_LAT_CACHE:MISS", "LLC_MISSES"},
		{"arm_ac57", "LD_SPEC", "INST_SPEC_EXEC_LOAD"},
		{"arm_ac57", "ST_SPEC", "INST_SPEC_EXEC_STORE"},
		{"arm_ac72", "LD_SPEC", "INST_SPEC_EXEC_LOAD"},
		{"arm_ac72", "ST_SPEC", "INST_SPEC_EXEC_STORE"},
	};

	for (size_t i = 0; i < LENGTH(spellings); i++)
		if (strstr(cpu->name, spellings[i].cpu_prefix) == cpu->name &&
		    strcmp(name, spellings[i].makers) == 0)
			return spellings[i].libpfms;
	return name;
}

/* libpfm4 gives a register's value, in which these bits say when to count and not what. */
static uint64_t control_bits(const char *cpu_name)
{
	if (strstr(cpu_name, "power"))
		return 0;
	return strstr(cpu_name, "arm_") ? 0xf8000000 : 0x530000;
}

/* Not through PFM_OS_PERF_EVENT, for which later versions want the CPU's PMU in sysfs. */
static void compare(const struct ez_cpu *cpu, const struct ez_formula_term *term)
{
	uint64_t codes[8];
	pfm_pmu_encode_arg_t encoding = {
		.codes = codes, .count = LENGTH(codes), .size = sizeof(encoding)};
	char name[256];

	snprintf(name, sizeof(name), "%s::%s", cpu->name, libpfm_spelling(cpu, term->name));
	int status = pfm_get_os_event_encoding(name, PFM_PLM3, PFM_OS_NONE, &encoding);
	if (status != PFM_SUCCESS)
		FAIL("%s: %s", name, pfm_strerror(status));
	if ((codes[0] & ~control_bits(cpu->name)) != term->config)
		FAIL("%s is %#" PRIx64 ", not %#" PRIx64, name, codes[0], term->config);
}

static const struct ez_cpu *forced;
static unsigned *compared; /* shared with the children */

static void compare_forced_cpu(void)
{
	CHECK_OK(setenv("LIBPFM_FORCE_PMU", forced->name, 1));
	/* The forced name is only a prefix, and may pick a relative. */
	CHECK_OK(setenv("LIBPFM_ENCODE_INACTIVE", "1", 1));
	CHECK_EQUAL(pfm_initialize(), PFM_SUCCESS);
	if (!libpfm_knows(forced->name))
		return;
	for (int quantity = 0; quantity < EZ_ROW_FORMULAS; quantity++)
		for (unsigned i = 0; i < term_count(forced->design->formulas[quantity]); i++)
			compare(forced, &forced->design->formulas[quantity]->terms[i]);
	printf("%s agrees\n", forced->name);
	++*compared;
}

int main(void)
{
	compared = mmap(NULL, sizeof(*compared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS,
			-1, 0);
	CHECK(compared != MAP_FAILED);
	EACH_CPU(cpu)
	{
		forced = cpu;
		in_child(compare_forced_cpu);
	}
#if !defined(__x86_64__) && !defined(__aarch64__) && !defined(__powerpc64__)
	skip("there is no table for this architecture");
#endif
	CHECK(*compared > 0);
	return 0;
}
