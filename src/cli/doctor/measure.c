/* What the library counts for work of a known size. */
#include "cli/doctor/doctor.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "cli/chooser.h"
#include "workloads/workloads.h"

#define TURNS 100000
#define MISSES 10000
#define FRESH_PAGES 1000
#define ATTEMPTS 5
#define PAUSE_US 10000
#define TOLERANCE 0.01
#define BATCHES 20
#define INTERVALS_PER_BATCH 100

const struct ez_known_work_event ez_known_work_events[] = {
	{"INSTRUCTIONS_RETIRED", "INSTR"}, {"FP_OPS_RETIRED", "FLOPS"},
	{"FP_OPS_SINGLE", "SINGLE"},	   {"FP_OPS_DOUBLE", "DOUBLE"},
	{"LOADS_RETIRED", "LOADS"},	   {"STORES_RETIRED", "STORES"},
	{"BRANCHES_RETIRED", "BRANCH"},	   {NULL, NULL},
};

/* The counts come through the six calls, as a program's do. */
static int choose(const char *first, const char *second)
{
	ezpm_initialize();
	const int ids[] = {ezpm_lookup(first), ezpm_lookup(second ? second : first)};
	return ezpm_set_events(ids, second ? 2 : 1);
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
	const int amounts[] = {work->instructions,
			       flops_known ? work->single_flops + work->double_flops
					   : EZ_WORKLOAD_UNKNOWN,
			       work->single_flops, work->double_flops, work->loads, work->stores,
			       /* A loop in assembly has one branch. */
			       work->instructions == EZ_WORKLOAD_UNKNOWN ? EZ_WORKLOAD_UNKNOWN : 1};
	return amounts[event];
}

static json_t *compare_count(const struct ez_workload *work, size_t event, unsigned long counted)
{
	return comparison(work->name, ez_known_work_events[event].name, TURNS,
			  (long)TURNS * per_turn(work, event), counted);
}

/* A disturbance passes, given a moment, and a wrong formula does not. */
static json_t *compare_work(const struct ez_workload *work, size_t event)
{
	for (int attempt = 1;; attempt++) {
		unsigned long counted = EZPM_NO_COUNT;
		ezpm_begin();
		ez_workload_run(work, TURNS);
		ezpm_end(&counted);
		json_t *result = compare_count(work, event, counted);
		if (attempt == ATTEMPTS || json_is_true(json_object_get(result, "ok")))
			return result;
		json_decref(result);
		usleep(PAUSE_US);
	}
}

/* On a hybrid CPU, the library takes a name that only another core type has. */
static int refuse_on_core(const struct ez_event *event, const struct ez_core_pmu *pmu,
			  struct ez_failure *failure)
{
	const struct ez_cpu *row = ez_cpu_find(&pmu->cpu);
	const struct ez_formula formula =
		row ? ez_cpu_formula(row, event->quantity) : (struct ez_formula){0};
	if (!formula.instead || event->quantity == EZ_QUANTITIES) {
		ez_fail(failure, EZPM_ERR_UNSUPPORTED, "these cores lack the event");
		return ez_remedy(failure, "Keep the thread on other cores, with taskset");
	}
	ez_fail(failure, EZPM_ERR_UNSUPPORTED, "no true count on %s: %s", row->title,
		formula.caveat);
	return ez_remedy(failure, "%s", formula.instead);
}

/* If an event file defines it, the line is added to definitions, which may be null. */
static int try_on_core(const char *name, const struct ez_core_pmu *pmu, unsigned core,
		       json_t *definitions, struct ez_failure *failure)
{
	EZ_AUTO struct ez_event *event = NULL;
	const int code = ez_choose_resolve(name, NULL, &event, failure);
	if (code < 0)
		return code;
	bool has_terms = false;
	for (unsigned i = 0; i < event->term_count; i++)
		has_terms |= event->terms[i].core == core;
	const struct ez_cpu *row = ez_cpu_find(&pmu->cpu);
	/* On a hybrid CPU, a file may add to what the tables have for another core type. */
	const bool built_in =
		row && !pmu->hidden_hybrid && ez_cpu_formula(row, event->quantity).terms[0].weight;
	if (has_terms && event->file && !built_in) {
		EZ_AUTO char *origin = ez_format("%s:%u", event->file, event->line);
		json_object_set_new(definitions, name, ez_json_text(origin));
	}
	return has_terms ? ez_choose_alone(event, failure) : refuse_on_core(event, pmu, failure);
}

/* Adds the name to "gaps" unless the core type counts it, and to "definitions" if a file has it. */
static bool survey(const char *name, const struct ez_core_pmu *pmu, unsigned core, json_t *facts)
{
	struct ez_failure failure;
	const int code =
		try_on_core(name, pmu, core, json_object_get(facts, "definitions"), &failure);
	if (code < 0)
		json_array_append_new(json_object_get(facts, "gaps"),
				      json_pack("{s:s, s:s, s:s}", "event", name, "cause",
						failure.cause, "remedy", failure.remedy));
	return code == 0;
}

/* Null counts are failed intervals. Nothing judges these: they are for whoever gets the output. */
static json_t *count_presets(const struct ez_core_pmu *pmu, unsigned core)
{
	json_t *counts = json_object();
	for (const struct ez_portable_name *each = ez_portable_names; each->name; each++) {
		struct ez_failure failure;
		if (!ez_starts_with(each->name, "PAPI_") ||
		    try_on_core(each->name, pmu, core, NULL, &failure) < 0 ||
		    choose(each->name, NULL) < 0)
			continue;
		unsigned long count;
		ezpm_begin();
		const bool ran = ez_workload_misses(MISSES);
		const bool counted = ezpm_end(&count) == 0 && ran;
		json_object_set_new(counts, each->name,
				    counted ? json_real((double)count / MISSES) : json_null());
	}
	return counts;
}

static void compare_workloads(size_t event, json_t *results)
{
	struct ez_workload workloads[EZ_MAX_WORKLOADS];
	const unsigned count = ez_workloads(workloads);

	/* If this fails, so do the intervals, and that shows. */
	choose(ez_known_work_events[event].name, NULL);
	for (const struct ez_workload *work = workloads; work < workloads + count; work++)
		if (per_turn(work, event) != EZ_WORKLOAD_UNKNOWN)
			json_array_append_new(results, compare_work(work, event));
}

/* The simulator counts all events at once, and nothing disturbs it. */
json_t *ez_measure_simulated_work(void)
{
	struct ez_workload workloads[EZ_MAX_WORKLOADS];
	const unsigned count = ez_workloads(workloads);
	json_t *results = json_array();
	int ids[EZPM_MAX_EVENTS], events = 0;

	ezpm_initialize();
	for (; ez_known_work_events[events].name; events++)
		ids[events] = ezpm_lookup(ez_known_work_events[events].name);
	ezpm_set_events(ids, events);
	for (const struct ez_workload *work = workloads; work < workloads + count; work++) {
		unsigned long counted[EZPM_MAX_EVENTS];
		ezpm_begin();
		ez_workload_run(work, TURNS);
		ezpm_end(counted);
		for (size_t event = 0; event < (size_t)events; event++)
			json_array_append_new(results, compare_count(work, event, counted[event]));
	}
	ezpm_finalize();
	return results;
}

/* One event at a time, since all of them seldom fit together. */
void ez_measure_known_work(const struct ez_core_pmu *pmu, unsigned core, json_t *facts)
{
	static const char *const misses[] = {"L1D_MISSES", "L2_MISSES", "LLC_MISSES"};
	for (size_t event = 0; ez_known_work_events[event].name; event++)
		if (survey(ez_known_work_events[event].name, pmu, core, facts))
			compare_workloads(event, json_object_get(facts, "known_work"));
	for (size_t i = 0; i < sizeof(misses) / sizeof(*misses); i++)
		survey(misses[i], pmu, core, facts);
	json_object_set_new(facts, "presets", count_presets(pmu, core));
	ezpm_finalize();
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
		ezpm_begin();
		touch(fresh, page);
		ezpm_end(&counted);
	}
	ezpm_finalize();
	munmap(fresh, FRESH_PAGES * page);
	return comparison("fresh_pages", "page-faults", FRESH_PAGES, FRESH_PAGES, counted);
}

static uint64_t nanoseconds(void)
{
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* The best batch stands, since the others were merely disturbed. */
json_t *ez_measure_empty_interval(const char *first_event, const char *second_event)
{
	int code = choose(first_event, second_event);
	uint64_t fastest = UINT64_MAX;
	unsigned long least = EZPM_NO_COUNT;
	for (int batch = 0; batch < BATCHES && code == 0; batch++) {
		const uint64_t start = nanoseconds();
		for (int i = 0; i < INTERVALS_PER_BATCH && code == 0; i++) {
			unsigned long counts[2];
			ezpm_begin();
			code = ezpm_end(counts);
			least = counts[0] < least ? counts[0] : least;
		}
		const uint64_t taken = nanoseconds() - start;
		fastest = taken < fastest ? taken : fastest;
	}
	ezpm_finalize();
	if (code < 0)
		return NULL;
	return json_pack("{s:[s, s*], s:I, s:I}", "events", first_event, second_event,
			 "nanoseconds", (json_int_t)(fastest / INTERVALS_PER_BATCH), "reads",
			 (json_int_t)least);
}
