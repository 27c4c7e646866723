/* The facts about this machine, before anything is made of them. */
#include "cli/doctor/doctor.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/utsname.h>

#include "cli/chooser.h"
#include "cli/list/model.h"

/* The rest of the first line that starts with label, without the colon between them. */
static json_t *line_of(const char *path, const char *label)
{
	FILE *file = fopen(path, "r");
	json_t *found = NULL;
	EZ_AUTO char *line = NULL;
	for (size_t size = 0; file && !found && getline(&line, &size, file) > 0;) {
		const char *rest = ez_after(ez_trimmed(line), label);
		if (rest)
			found = ez_json_text(rest + strspn(rest, "\t :"));
	}
	if (file)
		fclose(file);
	return found ? found : json_null();
}

/* Null if the kernel has no such setting, or hides it. */
static json_t *setting(const char *path)
{
	json_auto_t *text = line_of(path, "");
	return json_is_string(text) ? json_integer(strtol(json_string_value(text), NULL, 10))
				    : json_null();
}

static json_t *has_cpu_flag(const char *flag)
{
	json_auto_t *flags = line_of("/proc/cpuinfo", "flags");
	return json_boolean(json_is_string(flags) && strstr(json_string_value(flags), flag));
}

static void count_definition(const char *name, const char *text, void *files)
{
	struct ez_failure flaw;

	if (name) {
		json_object_set_new(files, "names",
				    json_integer(ez_json_number_at(files, "names") + 1));
	} else {
		ez_fail(&flaw, EZPM_ERR_SYSTEM, "%s", text);
		json_array_append_new(json_object_get(files, "errors"), ez_failure_json(&flaw));
	}
}

static json_t *event_files(const struct ez_machine *machine)
{
	json_t *files = json_pack("{s:i, s:[]}", "names", 0, "errors");
	struct ez_failure failure;

	if (ez_visit_event_files(machine, count_definition, files, &failure) < 0)
		json_array_append_new(json_object_get(files, "errors"), ez_failure_json(&failure));
	return files;
}

static json_t *trial(const char *name)
{
	struct ez_failure failure;
	return ez_counts_here(name, &failure) ? json_null() : ez_failure_json(&failure);
}

static int confine(const struct ez_cpu_mask *mask)
{
	return sched_setaffinity(0, sizeof(*mask), (const cpu_set_t *)mask);
}

static json_t *examine_pmu(const struct ez_machine *machine, unsigned core)
{
	static const char *const vendors[EZ_VENDORS] = {
		[EZ_VENDOR_INTEL] = "Intel",
		[EZ_VENDOR_AMD] = "AMD",
		[EZ_VENDOR_ARM] = "Arm",
		[EZ_VENDOR_POWER] = "POWER",
	};
	const struct ez_core_pmu *pmu = &machine->pmus[core];
	const struct ez_cpu *row = ez_cpu_find(&pmu->cpu);
	const uint32_t blind = row ? row->design->blind_in_user_mode : 0;
	const uint64_t general = (UINT64_C(1) << pmu->general_counters % 64) - 1;
	json_t *facts = json_pack("{s:o, s:s?, s:i, s:i, s:s?, s:s?, s:i, s:b, s:b, s:i}", "pmu",
				  ez_json_text(pmu->name[0] ? pmu->name : NULL), "vendor",
				  vendors[pmu->cpu.vendor], "family", (int)pmu->cpu.family, "model",
				  (int)pmu->cpu.model, "table", row ? row->name : NULL, "title",
				  row ? row->title : NULL, "stepping", (int)pmu->cpu.stepping,
				  "unknown_to_kernel", pmu->unknown_to_kernel, "hidden_hybrid",
				  pmu->hidden_hybrid, "unusable_counters",
				  __builtin_popcountll(blind & general));
	/* These stand unless the trials below find more. */
	json_object_update_new(facts, json_pack("{s:i, s:b, s:n, s:[], s:[], s:{}, s:{}}",
						"counters", 0, "user_reads", false, "error",
						"known_work", "gaps", "definitions", "presets"));

	struct ez_cpu_mask original;
	const bool moves = machine->pmu_count > 1 &&
			   sched_getaffinity(0, sizeof(original), (cpu_set_t *)&original) == 0;
	const bool outside = moves && confine(&pmu->cpus) != 0;
	json_object_set_new(facts, "outside_cpuset", json_boolean(outside));
	if (!outside)
		ez_probe_pmu(pmu, core, facts);
	if (ez_json_number_at(facts, "counters") > 0)
		ez_measure_known_work(pmu, core, facts);
	if (moves)
		confine(&original);
	return facts;
}

static json_t *limit(rlim_t value)
{
	return value == RLIM_INFINITY ? json_null() : json_integer((json_int_t)value);
}

json_t *ez_examine(void)
{
	/* All else would be about the simulator's CPU, and not about this machine. */
	if (ez_is_simulated())
		return json_pack("{s:o}", "simulator", ez_examine_simulator());

	const struct ez_machine *machine;
	struct ez_failure failure;
	if (ez_machine_get(&machine, &failure) < 0)
		exit(ez_error("%s", ez_sentence(&failure).text));

	json_t *cores = json_array();
	for (unsigned core = 0; core < machine->pmu_count; core++)
		json_array_append_new(cores, examine_pmu(machine, core));

	struct utsname system;
	struct rlimit descriptors;
	uname(&system);
	getrlimit(RLIMIT_NOFILE, &descriptors);

	json_t *facts = json_object();
	json_object_set_new(facts, "kernel", ez_json_text(system.release));
	json_object_set_new(facts, "cpu", line_of("/proc/cpuinfo", "model name"));
	json_object_set_new(facts, "libezpm", json_string(EZPM_VERSION));
	json_object_set_new(facts, "microcode", line_of("/proc/cpuinfo", "microcode"));
	json_object_set_new(facts, "hypervisor", has_cpu_flag(" hypervisor"));
	json_object_set_new(facts, "smt", setting("/sys/devices/system/cpu/smt/active"));
	json_object_set_new(facts, "event_files", event_files(machine));
	json_object_set_new(facts, "libpfm4_model", ez_json_text(ez_libpfm_model()));
	json_object_set_new(facts, "core_types", cores);
	json_object_set_new(facts, "perf_error", trial("perf::page-faults"));
	json_object_set_new(facts, "kernel_mode_error", trial("perf::page-faults:u:k"));
	json_object_set_new(facts, "paranoid", setting("/proc/sys/kernel/perf_event_paranoid"));
	json_object_set_new(facts, "seccomp", json_boolean(prctl(PR_GET_SECCOMP) > 0));
	json_object_set_new(facts, "nmi_watchdog", setting("/proc/sys/kernel/nmi_watchdog"));
	json_object_set_new(facts, "descriptor_limit", limit(descriptors.rlim_cur));
	json_object_set_new(facts, "descriptor_hard_limit", limit(descriptors.rlim_max));
	json_object_set_new(facts, "simulator", ez_examine_simulator());
	json_object_set_new(facts, "page_faults", ez_measure_page_faults());

	json_t *intervals = json_array();
	json_array_append_new(intervals, ez_measure_empty_interval("instructions", "cycles"));
	json_array_append_new(intervals, ez_measure_empty_interval("task-clock", NULL));
	json_object_set_new(facts, "empty_intervals", intervals);
	return facts;
}
