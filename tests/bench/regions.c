/* Named regions, beside PAPI's high-level calls. */
#include <math.h>
#include <papi.h>
#include <spawn.h>

#include "bench/bench.h"
#include "ezpm_region.h"

#define NESTED_RUNS 100
#define SHORT_PROGRAMS 300
#define ROUNDS 9

static const char *region_name = "sweep";

static bool open_ezpm_regions(const struct events *events)
{
	(void)events;
	return true;
}

static void run_ezpm_regions(long intervals, unsigned long *counts)
{
	const char *name = region_name;

	while (intervals--) {
		ezpm_region_begin(name);
		ezpm_region_end(name);
	}
	counts[0] = 0;
}

static bool open_papi_regions(const struct events *events)
{
	char names[128];

	snprintf(names, sizeof(names), "%s,%s", events->list[0]->papi_name,
		 events->list[1]->papi_name);
	setenv("PAPI_EVENTS", names, 1);
	return PAPI_hl_region_begin("sweep") == PAPI_OK && PAPI_hl_region_end("sweep") == PAPI_OK;
}

static void run_papi_regions(long intervals, unsigned long *counts)
{
	while (intervals--) {
		PAPI_hl_region_begin("sweep");
		PAPI_hl_region_end("sweep");
	}
	counts[0] = 0;
}

static void close_regions(void)
{
}

static const struct contender ezpm_regions = {open_ezpm_regions, run_ezpm_regions, close_regions};
static const struct contender papi_regions = {open_papi_regions, run_papi_regions, close_regions};

static void nest_regions(void)
{
	for (int run = 0; run < NESTED_RUNS; run++) {
		ezpm_region_begin("empty");
		ezpm_region_end("empty");
		ezpm_region_begin("outer");
		ezpm_region_begin("sweep");
		ezpm_region_end("sweep");
		ezpm_region_end("outer");
	}
}

static double milliseconds_for_short_programs(void)
{
	const double start = nanoseconds.read();

	for (int i = 0; i < SHORT_PROGRAMS; i++) {
		pid_t child;
		CHECK_OK(posix_spawn(&child, "/bin/true", NULL, NULL, (char *[]){"true", NULL},
				     environ));
		CHECK_EQUAL(waitpid(child, NULL, 0), child);
	}
	return (nanoseconds.read() - start) / 1e6;
}

bool measure_regions(const char *what, const struct events *events)
{
	static char built_name[] = "sweep";

	if (strcmp(what, "regions") == 0) {
		printf("%f\n", cost_of_interval(&instructions_with_kernel, events, &ezpm_regions));
	} else if (strcmp(what, "regions-by-built-name") == 0) {
		region_name = built_name;
		printf("%f\n", cost_of_interval(&instructions_with_kernel, events, &ezpm_regions));
	} else if (strcmp(what, "regions-in-kernel") == 0) {
		printf("%f\n", cost_of_interval(&kernel_instructions, events, &ezpm_regions));
	} else if (strcmp(what, "regions-in-time") == 0) {
		printf("%f\n", cost_of_interval(&nanoseconds, events, &ezpm_regions));
	} else if (strcmp(what, "short-programs") == 0) {
		printf("%f\n", milliseconds_for_short_programs());
	} else if (strcmp(what, "papi-regions") == 0) {
		printf("%f\n", cost_of_interval(&instructions_with_kernel, events, &papi_regions));
	} else if (strcmp(what, "nested-regions") == 0) {
		nest_regions();
		printf("%d\n", NESTED_RUNS);
	} else {
		return false;
	}
	return true;
}

/* The fewest instructions that the latest recording has for one run of the region. */
static double least_count_of(const char *region)
{
	char command[256];
	double count = NAN;

	snprintf(command, sizeof(command),
		 "ezpm report --json 2>log | jq '.rows[] | "
		 "select(.region == \"%s\" and .event == \"instructions\").interval_minimum'",
		 region);
	FILE *output = popen(command, "r");
	CHECK(output);
	CHECK_EQUAL(fscanf(output, "%lf", &count), 1);
	CHECK_OK(pclose(output));
	return count;
}

void print_regions(void)
{
	const char *record = "ezpm record -e instructions,cycles";
	const char *measure = "ezpm measure -n 1 -e instructions,cycles";
	const char *all_threads = "ezpm measure -n 1 -e instructions,cycles --all-threads";

	print_heading("Instructions for a named region", false);
	print_figure("Begin and end, not recorded", figure_from_child("", "regions"), 25);
	print_figure("Begin and end, recorded with `-e instructions,cycles`",
		     figure_from_child(record, "regions"), ON_X86 ? 350 : 450);
	print_figure("The same for a name built at run time, or in a shared library",
		     figure_from_child(record, "regions-by-built-name"), 550);
	print_figure("Run in the kernel by a recorded begin and end",
		     figure_from_child(record, "regions-in-kernel"), 0);
	print_figure("Begin and end under `ezpm measure`", figure_from_child(measure, "regions"),
		     ON_X86 ? 350 : 450);
	print_figure("The same with `--all-threads`", figure_from_child(all_threads, "regions"),
		     2400);
	print_figure("Run in the kernel under `ezpm measure`",
		     figure_from_child(measure, "regions-in-kernel"), 0);
	print_figure("The same with `--all-threads`",
		     figure_from_child(all_threads, "regions-in-kernel"), 0);
	CHECK_EQUAL(figure_from_child(record, "nested-regions"), NESTED_RUNS);
	double empty = least_count_of("empty");

	print_figure("What an empty region reads", empty, NAN);
	print_figure("Added by an inner region to the outer one's count",
		     least_count_of("outer") - empty, NAN);
	printf("\n`PAPI_hl_region_begin` and `PAPI_hl_region_end` take %.0f for the same events.\n",
	       figure_from_child("", "papi-regions"));
}

/* The commands take turns, so that a change of load hits all alike. */
static void print_times(const char *heading, const char *what, const char *const runners[3])
{
	double figures[3][ROUNDS];
	char row[128];

	for (int round = 0; round < ROUNDS; round++)
		for (int i = 0; i < 3; i++)
			figures[i][round] = figure_from_child(runners[i], what);
	print_heading(heading, false);
	for (int i = 0; i < 3; i++) {
		snprintf(row, sizeof(row), *runners[i] ? "Under `%s`" : "Alone", runners[i]);
		print_figure(row, median(figures[i], ROUNDS), NAN);
	}
}

void print_measuring_times(void)
{
	print_times("Nanoseconds for a named region", "regions-in-time",
		    (const char *[]){"ezpm record -e @os", "ezpm measure -n 1 -e @os",
				     "ezpm measure -n 1 -e @os --all-threads"});
	if (system("perf stat true 2>/dev/null") == 0)
		print_times("Milliseconds for 300 runs of `/bin/true`", "short-programs",
			    (const char *[]){"", "perf stat", "ezpm measure -n 1"});
	else
		puts("\nThe short programs were not timed, since `perf stat` does not work here.");
}
