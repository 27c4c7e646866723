/*
 * Prints libezpm's costs beside PAPI's, as Markdown.
 *   bench time           nanoseconds, with hardware events where there are any
 *   bench instructions   for a steady guest; fails if a figure is over its limit
 * The other arguments are those with which it runs itself for one figure.
 */
#include <math.h>

#include "bench/bench.h"
#include "hardware/measure.h"

#define HARDWARE(name, papi_name, config)                                                          \
	(&(const struct event){name, "perf::" papi_name, PERF_TYPE_HARDWARE,                       \
			       PERF_COUNT_HW_##config})
#define SOFTWARE(name, papi_name, config)                                                          \
	(&(const struct event){name, "perf::" papi_name, PERF_TYPE_SOFTWARE,                       \
			       PERF_COUNT_SW_##config})
#define NATIVE(name) (&(const struct event){.ezpm_name = (name), .papi_name = (name)})

#define OVER_A_LIMIT 3 /* as an exit status, which a failed check does not have */

#define INSTRUCTIONS HARDWARE("instructions", "INSTRUCTIONS", INSTRUCTIONS)
#define CYCLES HARDWARE("cycles", "CYCLES", CPU_CYCLES)
#define TASK_CLOCK(name) SOFTWARE(name, "TASK-CLOCK", TASK_CLOCK)
#define PAGE_FAULTS(name) SOFTWARE(name, "PAGE-FAULTS", PAGE_FAULTS)

#if defined(__x86_64__)
#define MORE_EVENTS NATIVE("r10c0"), NATIVE("r20c0"), NATIVE("r30c0"), NATIVE("r40c0")
#define LIBPFM_NAMES NATIVE("icx::INST_RETIRED:ANY_P"), NATIVE("icx::CPU_CLK_UNHALTED:THREAD_P")
#else
#define MORE_EVENTS NATIVE("r10008"), NATIVE("r20008"), NATIVE("r30008"), NATIVE("r40008")
#define LIBPFM_NAMES NATIVE("arm_ac57::INST_RETIRED"), NATIVE("arm_ac57::CPU_CYCLES")
#endif

static const struct events hardware = {2, {INSTRUCTIONS, CYCLES}, PLAIN};
static const struct events flops_and_cycles = {
	2, {NATIVE("FP_OPS_RETIRED"), CYCLES}, FLOPS_AND_CYCLES};
static const struct events with_clock = {2, {INSTRUCTIONS, NATIVE("wall-clock")}, EVENT_AND_CLOCK};
static const struct events more_hardware = {6, {INSTRUCTIONS, CYCLES, MORE_EVENTS}, PLAIN};
static const struct events by_libpfm_names = {2, {LIBPFM_NAMES}, PLAIN};
static const struct events clock_and_switches = {
	2, {TASK_CLOCK("task-clock"), SOFTWARE("context-switches", "CS", CONTEXT_SWITCHES)}, PLAIN};
static const struct events clock_and_faults = {
	2, {TASK_CLOCK("task-clock"), PAGE_FAULTS("page-faults")}, PLAIN};
static const struct events perf_software = {
	2, {TASK_CLOCK("perf::task-clock"), PAGE_FAULTS("perf::page-faults")}, PLAIN};

struct comparison {
	double costs[COLUMNS], first_counts[COLUMNS];
};

static struct comparison compare(const struct meter *meter, const struct events *events)
{
	struct result results[COLUMNS];
	struct comparison comparison;

	compare_intervals(meter, events, COLUMNS, contenders, results);
	for (int column = 0; column < COLUMNS; column++) {
		comparison.costs[column] = results[column].cost;
		comparison.first_counts[column] = results[column].first_count;
	}
	return comparison;
}

static bool print_times(const char *work, const struct events *events)
{
	struct comparison comparison = compare(&nanoseconds, events);

	if (isnan(comparison.costs[EZPM]))
		return false;
	print_row(work, comparison.costs, NAN);
	return true;
}

static void report_time(void)
{
	print_heading("Nanoseconds for begin and end", true);
	bool has_pmu = print_times("`instructions`, `cycles`", &hardware);
	if (has_pmu) {
		setenv("EZPM_USER_READ", "0", 1);
		print_times("The same with `EZPM_USER_READ=0`", &hardware);
		unsetenv("EZPM_USER_READ");
	}
	print_times("`task-clock`, `context-switches`", &clock_and_switches);
	print_times("`task-clock`, `page-faults`", &clock_and_faults);
	print_times("`perf::task-clock`, `perf::page-faults`", &perf_software);

	struct slowdown slowdown = slowdown_on_all_cpus(has_pmu ? &hardware : &clock_and_switches);
	printf("\nWith all %d CPUs counting at once, an interval takes %.2f times as long as with "
	       "one.\nIn separate processes, which share nothing, it takes %.2f times as long.\n",
	       slowdown.cpus, slowdown.interval, slowdown.control);
	print_measuring_times();
}

/* Only libezpm can follow the thread to both core types, so the others get the CPU that they count
 * on. */
static void report_hybrid(void)
{
	struct result unpinned;

	compare_intervals(&steady_clock, &hardware, 1, contenders, &unpinned);
	move_to_cpu(ON_X86 ? 0 : 1);
	struct comparison pinned = compare(&steady_clock, &hardware);

	print_heading("Instructions for begin and end", true);
	print_row("`instructions`, `cycles`, thread not pinned",
		  (double[]){unpinned.cost, NAN, NAN, NAN}, 250);
	print_row("The same, thread pinned", pinned.costs, 250);
}

/* Returns the cost of the first row. */
static double print_intervals(void)
{
	const struct meter *meter = &instructions_with_kernel;
	struct comparison pair = compare(meter, &hardware), clock = compare(meter, &with_clock);

	print_heading("Instructions for begin and end", true);
	print_row("`instructions`, `cycles`", pair.costs, ON_X86 ? 115 : 140);
	if (ON_X86)
		print_row("`FP_OPS_RETIRED`, `cycles` (five counters)",
			  compare(meter, &flops_and_cycles).costs, 280);
	print_row("`instructions`, `wall-clock`", clock.costs, 400);

	print_heading("Instructions that an empty interval reads", true);
	print_row("`instructions`, `cycles`", pair.first_counts, ON_X86 ? 41 : 48);
	print_row("`instructions`, `wall-clock`", clock.first_counts, 50);
	return pair.costs[EZPM];
}

static void print_other_costs(double pair)
{
	const struct meter *meter = &instructions_with_kernel;
	double further = cost_of_interval(meter, &more_hardware, &ezpm_from_c) - pair;

	print_heading("Other costs, for `instructions`, `cycles`", false);
	print_figure("Instructions added by each further hardware event",
		     further / (more_hardware.count - hardware.count), 45);
	print_figure("Instructions added by the Fortran calls",
		     cost_of_interval(meter, &hardware, &ezpm_from_fortran) - pair, 10);
	print_figure("Instructions added by `ezpm record`",
		     figure_from_child("ezpm record", "interval") - pair, 150);
	setenv("EZPM_USER_READ", "0", 1);
	print_figure("Instructions for begin and end with `EZPM_USER_READ=0`",
		     cost_of_interval(meter, &hardware, &ezpm_from_c), NAN);
	unsetenv("EZPM_USER_READ");
	print_figure("Heap bytes for each of 100 threads", heap_per_thread(&hardware, 100), 4096);
	print_figure("Heap bytes for each of 1000 threads", heap_per_thread(&hardware, 1000), 4096);
}

/* It is mostly page faults, which depend on the random addresses that each exec draws. */
static double start_up_with_accounts(void)
{
	double costs[31];

	for (size_t i = 0; i < LENGTH(costs); i++)
		costs[i] = figure_from_child("", "start");
	return median(costs, LENGTH(costs));
}

static void report_instructions(void)
{
	const struct meter *meter = &instructions_with_kernel;
	double generic[COLUMNS], native[COLUMNS];

	for (int column = 0; column < COLUMNS; column++) {
		generic[column] = start_up_cost(meter, &hardware, contenders[column]);
		native[column] = column == FLOOR ? NAN
						 : start_up_cost(meter, &by_libpfm_names,
								 contenders[column]);
	}
	double accounts = start_up_with_accounts();
	double pair = print_intervals();

	print_regions();
	print_heading("Instructions from initialize to the first count", true);
	print_row("`instructions`, `cycles`", generic, 0.75 * generic[PAPI_START_STOP]);
	print_row("The same by libpfm4's names", native, 0.75 * native[PAPI_START_STOP]);
	/* Starting libpfm4 alone would take several times this limit. */
	print_row("`task-clock`, `page-faults`", (double[]){accounts, NAN, NAN, NAN}, 1e6);
	print_other_costs(pair);
}

int main(int argc, char **argv)
{
	const char *what = argc == 2 ? argv[1] : "";

	if (strcmp(what, "time") == 0) {
		print_system();
		report_time();
	} else if (strcmp(what, "instructions") == 0) {
		print_system();
		(in_guest("hybrid") ? report_hybrid : report_instructions)();
	} else if (strcmp(what, "interval") == 0) {
		printf("%f\n",
		       cost_of_interval(&instructions_with_kernel, &hardware, &ezpm_from_c));
	} else if (strcmp(what, "start") == 0) {
		putchar(' '); /* starts the heap, as it has been for the other rows */
		printf("%f\n",
		       start_up_cost(&instructions_with_kernel, &clock_and_faults, &ezpm_from_c));
	} else if (!measure_regions(what, &hardware)) {
		fprintf(stderr, "usage: bench time|instructions\n");
		return 2;
	}
	return is_over_a_limit() ? OVER_A_LIMIT : 0;
}
