/* What only running something can tell about this machine. */
#include "cli/doctor/doctor.h"

#include <sched.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cli/chooser.h"
#include "lib/calls.h"
#include "workloads/spin.h"
#include "workloads/workloads.h"

#define TURNS 200000
#define FRESH_PAGES 1000
#define ATTEMPTS 5
#define PAUSE_US 10000
#define TOLERANCE 0.01
#define BATCHES 20
#define INTERVALS_PER_BATCH 100

const struct ez_known_work_event ez_known_work_events[] = {
	{"INSTRUCTIONS_RETIRED", "INSTR"},
	{"FP_OPS_RETIRED", "FLOPS"},
	{"FP_OPS_SINGLE", "SINGLE"},
	{"FP_OPS_DOUBLE", "DOUBLE"},
	{"LOADS_RETIRED", "LOADS"},
	{"STORES_RETIRED", "STORES"},
	{NULL, NULL},
};

/* Whether the group gets on the PMU: opening it does not tell. */
static bool group_runs(int leader)
{
	struct {
		uint64_t value, enabled, running;
	} reading;
	if (ez_sys_perf_enable(leader) < 0)
		return false;
	ez_spin(1000);
	return ez_sys_perf_read(leader, &reading, sizeof(reading)) == sizeof(reading) &&
	       reading.running > 0;
}

static struct perf_event_attr attributes(const struct ez_native *native)
{
	return (struct perf_event_attr){.size = sizeof(struct perf_event_attr),
					.type = native->type,
					.config = native->config,
					.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED |
						       PERF_FORMAT_TOTAL_TIME_RUNNING,
					.exclude_kernel = 1,
					.exclude_guest = 1};
}

/* The library counts a repeated event once, so the copies are opened here. */
static bool copies_run(const struct ez_native *native, int count)
{
	int descriptors[EZPM_MAX_EVENTS];
	int opened = 0;
	for (; opened < count; opened++) {
		struct perf_event_attr attr = attributes(native);
		attr.disabled = attr.pinned = opened == 0;
		descriptors[opened] = ez_sys_perf_open(&attr, 0, opened ? descriptors[0] : -1);
		if (descriptors[opened] < 0)
			break;
	}
	const bool runs = opened > 0 && opened == count && group_runs(descriptors[0]);
	while (opened > 0)
		ez_sys_close(descriptors[--opened]);
	return runs;
}

static bool kernel_allows_user_reads(const struct ez_native *native, const struct ez_core_pmu *pmu)
{
	struct perf_event_attr attr = attributes(native);
	attr.config1 = pmu->user_read_config1;
	attr.disabled = 1;
	const int descriptor = ez_sys_perf_open(&attr, 0, -1);
	if (descriptor < 0)
		return false;
	const volatile struct perf_event_mmap_page *page;
	bool allowed = false;
	if (ez_sys_perf_map(descriptor, &page) == 0) {
		allowed = group_runs(descriptor) && page->cap_user_rdpmc && page->index;
		ez_sys_perf_unmap(page);
	}
	ez_sys_close(descriptor);
	return allowed;
}

/* Finds an event that takes a general counter. Instructions may have a fixed one, so come last. */
static int general_event(unsigned core, struct ez_native *native, struct ez_failure *failure)
{
	static const char *const names[] = {"branch-misses", "instructions"};
	int code = 0;
	for (size_t i = 0; i < sizeof(names) / sizeof(*names); i++) {
		struct ez_event *event;
		code = ez_choose_resolve(names[i], NULL, &event, failure);
		if (code == 0)
			code = ez_choose_alone(event, failure);
		for (unsigned term = 0; code == 0 && term < event->term_count; term++) {
			if (event->terms[term].core == core) {
				*native = event->terms[term].native;
				free(event);
				return 0;
			}
		}
		free(event);
	}
	return code < 0 ? code
			: ez_fail(failure, EZPM_ERR_UNSUPPORTED, "it counts no instructions");
}

/* The counts come through the six calls, as a program's do. */
static int choose(const char *first, const char *second)
{
	ez_initialize();
	const int ids[] = {ez_lookup(first), ez_lookup(second ? second : first)};
	if (ids[0] < 0 || ids[1] < 0)
		return -1;
	return ez_set_events(ids, second ? 2 : 1);
}

static json_t *comparison(const char *kernel, const char *event, long turns, long expected,
			  unsigned long counted)
{
	const bool failed = counted == EZPM_NO_COUNT;
	const double allowed = TOLERANCE * (double)(expected > turns ? expected : turns);
	return json_pack("{s:s, s:s, s:I, s:I, s:o, s:b}", "kernel", kernel, "event", event,
			 "turns", (json_int_t)turns, "expected", (json_int_t)expected, "counted",
			 failed ? json_null() : json_integer((json_int_t)counted), "ok",
			 !failed && (double)labs((long)counted - expected) <= allowed);
}

static int per_turn(const struct ez_workload *work, size_t event)
{
	const bool flops_known = work->single_flops >= 0 && work->double_flops >= 0;
	const int amounts[] = {
		work->instructions,
		flops_known ? work->single_flops + work->double_flops : EZ_WORKLOAD_UNKNOWN,
		work->single_flops,
		work->double_flops,
		work->loads,
		work->stores};
	return amounts[event];
}

/* A disturbance passes, given a moment, and a wrong formula does not. */
static json_t *compare_work(const struct ez_workload *work, size_t event)
{
	for (int attempt = 1;; attempt++) {
		unsigned long counted;
		ez_begin();
		ez_workload_run(work, TURNS);
		ez_end(&counted);
		json_t *result = comparison(work->name, ez_known_work_events[event].name, TURNS,
					    (long)TURNS * per_turn(work, event), counted);
		if (attempt == ATTEMPTS || json_is_true(json_object_get(result, "ok")))
			return result;
		json_decref(result);
		usleep(PAUSE_US);
	}
}

/* One event at a time, since all of them seldom fit together. */
static json_t *run_known_work(void)
{
	struct ez_workload workloads[EZ_MAX_WORKLOADS];
	const unsigned count = ez_workloads(workloads);
	json_t *results = json_array();
	for (size_t event = 0; ez_known_work_events[event].name; event++) {
		if (choose(ez_known_work_events[event].name, NULL) < 0)
			continue;
		for (const struct ez_workload *work = workloads; work < workloads + count; work++) {
			if (per_turn(work, event) == EZ_WORKLOAD_UNKNOWN)
				continue;
			json_array_append_new(results, compare_work(work, event));
		}
	}
	ez_finalize();
	return results;
}

static int confine(const struct ez_cpu_mask *mask)
{
	return sched_setaffinity(0, sizeof(*mask), (const cpu_set_t *)mask);
}

void ez_measure_pmu(const struct ez_machine *machine, unsigned core, json_t *facts)
{
	const struct ez_core_pmu *pmu = &machine->pmus[core];
	struct ez_cpu_mask original;
	struct ez_failure failure;
	struct ez_native native = {0};
	int code;
	const bool moves = machine->pmu_count > 1 && ez_sys_affinity(&original) == 0;
	if (moves && confine(&pmu->cpus) != 0)
		code = ez_fail(&failure, EZPM_ERR_UNSUPPORTED,
			       "this process may not run on its CPUs; widen the job's cpuset");
	else
		code = general_event(core, &native, &failure);

	int counters = 0;
	while (code == 0 && counters < EZPM_MAX_EVENTS && copies_run(&native, counters + 1))
		counters++;
	json_object_update_new(
		facts, json_pack("{s:i, s:b, s:o, s:o}", "counters", counters, "user_reads",
				 code == 0 && kernel_allows_user_reads(&native, pmu), "error",
				 code < 0 ? ez_failure_json(&failure) : json_null(), "known_work",
				 code == 0 ? run_known_work() : json_array()));
	if (moves)
		confine(&original);
}

/* A sanitizer's checks would fault in pages of their own. */
__attribute__((no_sanitize("address", "thread"), noinline)) static void touch(volatile char *pages,
									      size_t size)
{
	for (size_t i = 0; i < FRESH_PAGES; i++)
		pages[i * size] = 1;
}

json_t *ez_measure_page_faults(void)
{
	const size_t page = (size_t)sysconf(_SC_PAGESIZE);
	void *fresh = mmap(NULL, FRESH_PAGES * page, PROT_READ | PROT_WRITE,
			   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	ez_need(fresh == MAP_FAILED ? NULL : fresh);
	madvise(fresh, FRESH_PAGES * page, MADV_NOHUGEPAGE);

	unsigned long counted = EZPM_NO_COUNT;
	if (choose("page-faults", NULL) == 0) {
		ez_begin();
		touch(fresh, page);
		ez_end(&counted);
	}
	ez_finalize();
	munmap(fresh, FRESH_PAGES * page);
	return comparison("fresh_pages", "page-faults", FRESH_PAGES, FRESH_PAGES, counted);
}

/* The best batch stands, since the others were merely disturbed. */
json_t *ez_measure_empty_interval(const char *first_event, const char *second_event)
{
	int code = choose(first_event, second_event);
	uint64_t fastest = UINT64_MAX;
	unsigned long least = EZPM_NO_COUNT;
	for (int batch = 0; batch < BATCHES && code == 0; batch++) {
		uint64_t start, end;
		ez_sys_clock(CLOCK_MONOTONIC, &start);
		for (int i = 0; i < INTERVALS_PER_BATCH && code == 0; i++) {
			unsigned long counts[2];
			ez_begin();
			code = ez_end(counts);
			least = counts[0] < least ? counts[0] : least;
		}
		ez_sys_clock(CLOCK_MONOTONIC, &end);
		fastest = end - start < fastest ? end - start : fastest;
	}
	ez_finalize();
	if (code < 0)
		return NULL;
	return json_pack("{s:[s, s*], s:I, s:I}", "events", first_event, second_event,
			 "nanoseconds", (json_int_t)(fastest / INTERVALS_PER_BATCH), "reads",
			 (json_int_t)least);
}
