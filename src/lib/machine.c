#include "lib/machine.h"

#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>

#include "lib/cpus/cpu.h"
#include "lib/lock.h"
#include "lib/sys.h"
#include "lib/text.h"

#ifndef PR_SVE_GET_VL
#define PR_SVE_GET_VL 51
#endif
#define SVE_LENGTH_MASK 0xffff
#define ARM_USER_READ_FLAG 2
#define ARM_MAKER_AND_PART 0xff00fff0
#define INTEL_SECOND_UMASK (UINT64_C(0xff) << 40)

struct survey {
	struct ez_machine *machine;
	struct ez_core_pmu *pmu; /* the one being examined */
	int shortage;		 /* if set, missing files prove nothing */
	char text[4096];
};

__attribute__((format(printf, 2, 3))) static bool load(struct survey *survey, const char *format,
						       ...)
{
	char path[EZ_SYSFS_PATH];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(path, sizeof(path), format, arguments);
	va_end(arguments);
	long length = ez_sys_read_file(path, survey->text, sizeof(survey->text));
	if (ez_is_shortage(length))
		survey->shortage = (int)length;
	return length >= 0;
}

static void visit_all(struct survey *survey, const char *path, int (*visit)(const char *, void *))
{
	int result = ez_sys_list(path, visit, survey);

	if (ez_is_shortage(result))
		survey->shortage = result;
}

static uint64_t number_after(const char *text, const char *label)
{
	const char *found = strstr(text, label);
	uint64_t number = 0;

	if (found) {
		found += strlen(label);
		ez_take_number(&found, 0, &number);
	}
	return number;
}

static void parse_cpus(const char *list, struct ez_cpu_mask *cpus)
{
	uint64_t first, last;

	while (ez_take_range(&list, &first, &last))
		for (uint64_t cpu = first; cpu <= last && cpu < EZ_MAX_CPUS; cpu++)
			cpus->words[cpu / 64] |= UINT64_C(1) << cpu % 64;
}

static int add_core_pmu(const char *name, void *context)
{
	struct survey *survey = context;
	struct ez_machine *machine = survey->machine;
	struct ez_core_pmu pmu = {0};

	if (load(survey, EZ_PMU_ROOT "/%s/cpus", name))
		parse_cpus(survey->text, &pmu.cpus);
	else if (strcmp(name, "cpu") != 0 && strcmp(name, "cpum_cf") != 0)
		return 0;
	if (strlen(name) >= sizeof(pmu.name) || !load(survey, EZ_PMU_ROOT "/%s/type", name))
		return 0;
	memcpy(pmu.name, name, strlen(name));
	pmu.type = (uint32_t)number_after(survey->text, "");

	unsigned place = machine->pmu_count++;
	for (; place > 0 && machine->pmus[place - 1].type > pmu.type; place--)
		machine->pmus[place] = machine->pmus[place - 1];
	machine->pmus[place] = pmu;
	return machine->pmu_count == EZ_MAX_CORE_PMUS;
}

static int claim_arm_event(const char *alias, void *context)
{
	struct survey *survey = context;

	if (load(survey, EZ_PMU_ROOT "/%s/events/%s", survey->pmu->name, alias)) {
		uint64_t code = number_after(survey->text, "event=");

		if (code < 64)
			survey->pmu->absent_events &= ~(UINT64_C(1) << code);
	}
	return 0;
}

/* The first CPU in the mask from this one on, or EZ_MAX_CPUS. Most of a mask is empty. */
static unsigned next_cpu(const struct ez_cpu_mask *mask, unsigned cpu)
{
	for (; cpu < EZ_MAX_CPUS; cpu = (cpu / 64 + 1) * 64)
		if (mask->words[cpu / 64] >> cpu % 64)
			return cpu + (unsigned)__builtin_ctzll(mask->words[cpu / 64] >> cpu % 64);
	return EZ_MAX_CPUS;
}

static bool identify_arm(struct survey *survey, struct ez_core_pmu *pmu)
{
	static const struct ez_cpu_mask only_first = {{1}};
	const struct ez_cpu_mask *cpus = ez_pmu_lists_cpus(pmu) ? &pmu->cpus : &only_first;
	/* A device tree that names no core gives the PMU this name, whatever cores it serves. */
	const bool may_be_unlike = strcmp(pmu->name, "armv8_pmuv3") == 0;
	char path[EZ_SYSFS_PATH];
	uint64_t midr = 0;

	/* A CPU that is offline shows no registers. */
	for (unsigned cpu = next_cpu(cpus, 0); (!midr || may_be_unlike) && cpu < EZ_MAX_CPUS;
	     cpu = next_cpu(cpus, cpu + 1)) {
		if (!load(survey, "/sys/devices/system/cpu/cpu%u/regs/identification/midr_el1",
			  cpu))
			continue;
		const uint64_t own = number_after(survey->text, "");

		midr = midr ? midr : own;
		pmu->has_unlike_cores |= ((own ^ midr) & ARM_MAKER_AND_PART) != 0;
	}
	if (!midr)
		return false;
	pmu->cpu = (struct ez_cpu_id){.vendor = EZ_VENDOR_ARM,
				      .family = midr >> 24 & 0xff,
				      .model = midr >> 4 & 0xfff,
				      .stepping = (unsigned)((midr >> 16 & 0xf0) | (midr & 0xf))};

	if (load(survey, EZ_PMU_ROOT "/%s/format/rdpmc", pmu->name))
		pmu->user_read_config1 = ARM_USER_READ_FLAG;
	/* The driver opens any code, but lists only the common events that the core has. */
	if (load(survey, EZ_PMU_ROOT "/%s/events/cpu_cycles", pmu->name)) {
		snprintf(path, sizeof(path), EZ_PMU_ROOT "/%s/events", pmu->name);
		survey->pmu = pmu;
		pmu->absent_events = UINT64_MAX;
		visit_all(survey, path, claim_arm_event);
	}
	return true;
}

static void examine_intel(struct survey *survey, struct ez_core_pmu *pmu)
{
	pmu->general_counters = ez_sys_cpuid(0xa).eax >> 8 & 0xff;
	if (load(survey, EZ_PMU_ROOT "/%s/format/umask", pmu->name) && !strstr(survey->text, "40-"))
		pmu->dropped_bits = INTEL_SECOND_UMASK;
	if (!load(survey, EZ_PMU_ROOT "/%s/caps/pmu_name", pmu->name) ||
	    !strstr(survey->text, "generic_arch"))
		return;
	pmu->unknown_to_kernel = true;
	/* The CPU's own flag serves for models newer than the tables; a hypervisor may clear it. */
	pmu->hidden_hybrid =
		(ez_sys_cpuid(7).edx >> 15 & 1) || ez_cpu_find_efficiency_core(&pmu->cpu);
}

static void identify(struct survey *survey, struct ez_core_pmu *pmu)
{
	struct ez_cpu_id *cpu = &pmu->cpu;
	const char *text = survey->text;

	if (identify_arm(survey, pmu) || !load(survey, "/proc/cpuinfo"))
		return;
	cpu->model = (unsigned)(number_after(text, ": POWER") | number_after(text, ": Power"));
	if (cpu->model) {
		cpu->vendor = EZ_VENDOR_POWER;
		return;
	}
	if (strstr(text, ": GenuineIntel"))
		cpu->vendor = EZ_VENDOR_INTEL;
	else if (strstr(text, ": AuthenticAMD"))
		cpu->vendor = EZ_VENDOR_AMD;
	cpu->family = (unsigned)number_after(text, "\ncpu family\t: ");
	cpu->model = (unsigned)number_after(text, "\nmodel\t\t: ");
	cpu->efficiency_core =
		strncmp(pmu->name, "cpu_", 4) == 0 && strcmp(pmu->name, "cpu_core") != 0;
	cpu->stepping = (unsigned)number_after(text, "\nstepping\t: ");
	pmu->is_virtual = strstr(text, " hypervisor");
	if (cpu->vendor == EZ_VENDOR_INTEL)
		examine_intel(survey, pmu);
}

unsigned ez_sve_granules(void)
{
	const int bytes = ez_sys_prctl(PR_SVE_GET_VL);

	return bytes > 0 ? (unsigned)(bytes & SVE_LENGTH_MASK) / 16 : 0;
}

static int examine(struct ez_machine *machine, struct ez_failure *failure)
{
	struct survey survey = {.machine = machine};

	visit_all(&survey, EZ_PMU_ROOT, add_core_pmu);
	if (machine->pmu_count == 0)
		machine->pmus[machine->pmu_count++].type = PERF_TYPE_RAW;
	for (unsigned i = 0; i < machine->pmu_count; i++)
		identify(&survey, &machine->pmus[i]);
	machine->sve_granules = ez_sve_granules();
	if (!survey.shortage)
		return 0;
	memset(machine, 0, sizeof(*machine));
	return ez_fail_errno(failure, survey.shortage, "examine the machine");
}

int ez_machine_get(const struct ez_machine **machine, struct ez_failure *failure)
{
	static struct ez_machine here;

	ez_lock();
	int result = here.pmu_count > 0 ? 0 : examine(&here, failure);
	ez_unlock();
	*machine = &here;
	return result;
}
