/* What the kernel lets a core PMU do. The library opens an event only once, so this opens copies.
 */
#include "cli/doctor/doctor.h"

#include <linux/perf_event.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "cli/chooser.h"
#include "workloads/spin.h"

/* leader: a descriptor, or -1 for a new group. */
static int open_counter(const struct ez_native *native, uint64_t config1, int leader)
{
	struct perf_event_attr attr = {.size = sizeof(attr),
				       .type = native->type,
				       .config = native->config,
				       .config1 = config1,
				       .read_format = PERF_FORMAT_TOTAL_TIME_RUNNING,
				       .disabled = leader < 0,
				       .pinned = leader < 0,
				       .exclude_kernel = 1,
				       .exclude_guest = 1};
	return (int)syscall(SYS_perf_event_open, &attr, 0, -1, leader, PERF_FLAG_FD_CLOEXEC);
}

/* Whether the group gets on the PMU: opening it does not tell. */
static bool group_runs(int leader)
{
	struct {
		uint64_t value, running;
	} reading;
	if (ioctl(leader, PERF_EVENT_IOC_ENABLE, 0) < 0)
		return false;
	ez_spin(1000);
	return read(leader, &reading, sizeof(reading)) == sizeof(reading) && reading.running > 0;
}

/* A hypervisor may give running time to a counter that the host has no room for. */
static bool has_counted(int descriptor)
{
	uint64_t reading[2];
	return read(descriptor, reading, sizeof(reading)) == sizeof(reading) && reading[0] > 0;
}

static bool copies_run(const struct ez_native *native, int count, bool is_virtual)
{
	int descriptors[EZPM_MAX_EVENTS];
	int opened = 0;
	for (; opened < count; opened++) {
		descriptors[opened] = open_counter(native, 0, opened ? descriptors[0] : -1);
		if (descriptors[opened] < 0)
			break;
	}
	bool runs = opened > 0 && opened == count && group_runs(descriptors[0]);
	for (int i = 0; runs && is_virtual && i < count; i++)
		runs = has_counted(descriptors[i]);
	while (opened > 0)
		close(descriptors[--opened]);
	return runs;
}

static bool allows_user_reads(const struct ez_native *native, const struct ez_core_pmu *pmu)
{
	const int descriptor = open_counter(native, pmu->user_read_config1, -1);
	if (descriptor < 0)
		return false;
	const size_t size = (size_t)sysconf(_SC_PAGESIZE);
	void *mapping = mmap(NULL, size, PROT_READ, MAP_SHARED, descriptor, 0);
	const volatile struct perf_event_mmap_page *page = mapping;
	bool allowed = false;
	if (mapping != MAP_FAILED) {
		allowed = group_runs(descriptor) && page->cap_user_rdpmc && page->index;
		munmap(mapping, size);
	}
	close(descriptor);
	return allowed;
}

/* Finds an event that takes a general counter. Instructions may have a fixed one, so come last. */
static int general_event(const struct ez_core_pmu *pmu, unsigned core, struct ez_native *native,
			 struct ez_failure *failure)
{
	const char *const names[] = {pmu->is_virtual ? "branches" : "branch-misses",
				     "instructions"};
	bool counts = false;
	for (size_t i = 0; i < sizeof(names) / sizeof(*names); i++) {
		EZ_AUTO struct ez_event *event = ez_choose_event(names[i], failure);
		counts = event;
		for (unsigned term = 0; event && term < event->term_count; term++) {
			if (event->terms[term].core == core) {
				*native = event->terms[term].native;
				return 0;
			}
		}
	}
	return counts ? ez_fail(failure, EZPM_ERR_UNSUPPORTED, "it counts no instructions")
		      : failure->code;
}

void ez_probe_pmu(const struct ez_core_pmu *pmu, unsigned core, json_t *facts)
{
	struct ez_failure failure;
	struct ez_native native = {0};
	const bool opens = general_event(pmu, core, &native, &failure) == 0;
	int counters = 0;
	while (opens && counters < EZPM_MAX_EVENTS &&
	       copies_run(&native, counters + 1, pmu->is_virtual))
		counters++;
	json_object_update_new(facts,
			       json_pack("{s:i, s:b, s:o}", "counters", counters, "user_reads",
					 opens && allows_user_reads(&native, pmu), "error",
					 opens ? json_null() : ez_failure_json(&failure)));
}
