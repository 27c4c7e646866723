/* The facts about this machine, before anything is made of them. */
#include "cli/doctor/doctor.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/utsname.h>

#include "cli/chooser.h"
#include "cli/list/model.h"
#include "lib/lock.h"

/* Null if the kernel has no such setting, or hides it. */
static json_t *setting(const char *path)
{
	char text[32];
	if (ez_sys_read_file(path, text, sizeof(text)) <= 0)
		return json_null();
	return json_integer(strtol(text, NULL, 10));
}

/* Arm has none. */
static json_t *brand(void)
{
	char text[2048], name[128];
	const char *line = ez_sys_read_file("/proc/cpuinfo", text, sizeof(text)) > 0
				   ? strstr(text, "model name")
				   : NULL;
	const bool found = line && sscanf(line, "model name : %127[^\n]", name) == 1;
	return ez_json_text(found ? name : NULL);
}

static json_t *trial(const char *name)
{
	struct ez_event *event;
	struct ez_failure failure;
	const bool counts = ez_choose_resolve(name, NULL, &event, &failure) == 0 &&
			    ez_choose_alone(event, &failure) == 0;
	free(event);
	return counts ? json_null() : ez_failure_json(&failure);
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
	json_t *facts = json_pack("{s:o, s:s?, s:i, s:i, s:s?, s:s?}", "pmu",
				  ez_json_text(pmu->name[0] ? pmu->name : NULL), "vendor",
				  vendors[pmu->cpu.vendor], "family", (int)pmu->cpu.family, "model",
				  (int)pmu->cpu.model, "table", row ? row->name : NULL, "title",
				  row ? row->title : NULL);
	ez_measure_pmu(machine, core, facts);
	return facts;
}

static json_t *limit(rlim_t value)
{
	return value == RLIM_INFINITY ? json_null() : json_integer((json_int_t)value);
}

json_t *ez_examine(void)
{
	const struct ez_machine *machine;
	struct ez_failure failure;
	ez_lock();
	const int code = ez_machine_get(&machine, &failure);
	ez_unlock();
	if (code < 0)
		exit(ez_error("%s", ez_sentence(&failure).text));

	json_t *cores = json_array();
	for (unsigned core = 0; core < machine->pmu_count; core++)
		json_array_append_new(cores, examine_pmu(machine, core));

	struct utsname system;
	struct rlimit descriptors;
	uname(&system);
	getrlimit(RLIMIT_NOFILE, &descriptors);

	json_t *facts = ez_json_document();
	json_object_set_new(facts, "kernel", ez_json_text(system.release));
	json_object_set_new(facts, "cpu", brand());
	json_object_set_new(facts, "libpfm4_model", ez_json_text(ez_libpfm_model()));
	json_object_set_new(facts, "core_types", cores);
	json_object_set_new(facts, "perf_error", trial("perf::page-faults"));
	json_object_set_new(facts, "kernel_mode_error", trial("perf::page-faults:u:k"));
	json_object_set_new(facts, "paranoid", setting("/proc/sys/kernel/perf_event_paranoid"));
	json_object_set_new(facts, "seccomp", json_boolean(ez_sys_prctl(PR_GET_SECCOMP) > 0));
	json_object_set_new(facts, "nmi_watchdog", setting("/proc/sys/kernel/nmi_watchdog"));
	json_object_set_new(facts, "descriptor_limit", limit(descriptors.rlim_cur));
	json_object_set_new(facts, "descriptor_hard_limit", limit(descriptors.rlim_max));
	json_object_set_new(facts, "page_faults", ez_measure_page_faults());

	json_t *intervals = json_array();
	json_array_append_new(intervals, ez_measure_empty_interval("instructions", "cycles"));
	json_array_append_new(intervals, ez_measure_empty_interval("task-clock", NULL));
	json_object_set_new(facts, "empty_intervals", intervals);
	return facts;
}
