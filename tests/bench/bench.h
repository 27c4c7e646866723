/* What the parts of the benchmark share. Any failure ends it. */
#ifndef BENCH_H
#define BENCH_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stdint.h>

#include "support/check.h"

#define MOST_EVENTS 6

#if defined(__x86_64__)
#define ON_X86 true
#else
#define ON_X86 false
#endif

/* One event, as each contender spells it. */
struct event {
	const char *ezpm_name, *papi_name;
	uint32_t type;
	uint64_t config;
};

/* The bare protocol is written out for each of these. */
enum shape {
	PLAIN,
	FLOPS_AND_CYCLES, /* Ice Lake's FLOPs, a weighted sum of four counters */
	EVENT_AND_CLOCK,  /* the second event is the time of day */
};

struct events {
	int count;
	const struct event *list[MOST_EVENTS];
	enum shape shape;
};

/* What the other contenders must open to count the events. */
struct events counters_for(const struct events *events);

static inline uint64_t flops_from(uint64_t first, uint64_t second, uint64_t third, uint64_t fourth)
{
	return 2 * first + 5 * second + 9 * third - fourth;
}

/* A way to count. Only one is open at a time, so that none pays for another's counters. */
struct contender {
	/* Returns false if it cannot count these events on this machine. */
	bool (*open)(const struct events *events);
	/* Runs empty intervals, and leaves the last one's counts. */
	void (*run)(long intervals, unsigned long *counts);
	void (*close)(void);
};

extern const struct contender ezpm_from_c, ezpm_from_fortran, bare_floor, papi_two_reads,
	papi_start_stop;

const char *papi_version(void);

/* What costs are measured in. */
struct meter {
	double (*read)(void);
	long intervals; /* in one round */
	int rounds;
};

extern const struct meter nanoseconds, instructions_with_kernel, kernel_instructions;

/* In a steady guest a nanosecond is an instruction, on whichever core type it runs. */
extern const struct meter steady_clock;

int open_perf_event(struct perf_event_attr attr, int leader);

/* Medians; NAN for a contender that cannot count the events. */
struct result {
	double cost, first_count;
};

/* The contenders take turns, round by round, so that a change of load hits all alike. */
void compare_intervals(const struct meter *meter, const struct events *events, int count,
		       const struct contender *const *contenders, struct result *results);

double cost_of_interval(const struct meter *meter, const struct events *events,
			const struct contender *contender);

/* From nothing to the first count, in a child. Call it before any contender has been opened. */
double start_up_cost(const struct meter *meter, const struct events *events,
		     const struct contender *contender);

/* Sorts the values. */
double median(double *values, int count);

enum column {
	EZPM,
	FLOOR,
	PAPI_READS,
	PAPI_START_STOP,
	COLUMNS,
};

extern const struct contender *const contenders[COLUMNS];

/* Markdown tables. NAN leaves a cell empty, and as a limit it means none. */
void print_system(void);
void print_heading(const char *unit, bool with_contenders);
void print_row(const char *work, const double figures[COLUMNS], double limit);
void print_figure(const char *work, double figure, double limit);
bool is_over_a_limit(void);

/* The rows for named regions, and what measures one of them in a process of its own. */
void print_regions(void);
void print_measuring_times(void);
bool measure_regions(const char *what, const struct events *events);

/* Runs this program again, after a command that may be empty, and reads what it prints. */
double figure_from_child(const char *runner, const char *what);

double heap_per_thread(const struct events *events, int threads);

/* Times with a thread on each CPU, over those with one thread. */
struct slowdown {
	int cpus;
	double interval;
	double control; /* processes, which share nothing: what the machine itself adds */
};

struct slowdown slowdown_on_all_cpus(const struct events *events);

#endif
