#include <math.h>
#include <sys/syscall.h>
#include <time.h>

#include "bench/bench.h"

#define MOST_ROUNDS 301
#define MOST_CONTENDERS 4

int open_perf_event(struct perf_event_attr attr, int leader)
{
	attr.size = sizeof(attr);
	return (int)syscall(SYS_perf_event_open, &attr, 0, -1, leader, PERF_FLAG_FD_CLOEXEC);
}

struct events counters_for(const struct events *events)
{
	static const struct event terms[] = {{NULL, "r87c7", PERF_TYPE_RAW, 0x87c7},
					     {NULL, "r98c7", PERF_TYPE_RAW, 0x98c7},
					     {NULL, "re0c7", PERF_TYPE_RAW, 0xe0c7},
					     {NULL, "r7bc7", PERF_TYPE_RAW, 0x7bc7}};
	struct events counters = *events;

	if (events->shape == EVENT_AND_CLOCK)
		counters.count = 1;
	if (events->shape == FLOPS_AND_CYCLES)
		counters =
			(struct events){5,
					{terms, terms + 1, terms + 2, terms + 3, events->list[1]},
					events->shape};
	return counters;
}

static double read_clock(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static double read_instructions(bool kernel_only)
{
	static int counters[2];
	static pid_t owners[2];
	struct perf_event_attr attr = {
		.config = PERF_COUNT_HW_INSTRUCTIONS, .pinned = 1, .exclude_user = kernel_only};
	uint64_t count;

	if (owners[kernel_only] != getpid()) {
		owners[kernel_only] = getpid();
		counters[kernel_only] = open_perf_event(attr, -1);
	}
	CHECK_EQUAL(read(counters[kernel_only], &count, sizeof(count)), sizeof(count));
	return (double)count;
}

static double read_all_instructions(void)
{
	return read_instructions(false);
}

static double read_kernel_instructions(void)
{
	return read_instructions(true);
}

/* Short rounds, so that most go uninterrupted. */
const struct meter nanoseconds = {read_clock, 200, MOST_ROUNDS};
const struct meter instructions_with_kernel = {read_all_instructions, 50, 7};
const struct meter kernel_instructions = {read_kernel_instructions, 50, 7};
const struct meter steady_clock = {read_clock, 50, 7};

static int by_value(const void *left, const void *right)
{
	double difference = *(const double *)left - *(const double *)right;

	return (difference > 0) - (difference < 0);
}

double median(double *values, int count)
{
	qsort(values, (size_t)count, sizeof(*values), by_value);
	return values[count / 2];
}

static double cost_of_run(const struct meter *meter, const struct contender *contender,
			  long intervals, unsigned long *counts)
{
	double before = meter->read();

	contender->run(intervals, counts);
	return meter->read() - before;
}

static struct result run_round(const struct meter *meter, const struct events *events,
			       const struct contender *contender)
{
	unsigned long counts[MOST_EVENTS] = {EZPM_NO_COUNT};

	meter->read(); /* opening the meter later would move the contender's counters */
	if (!contender->open(events))
		return (struct result){NAN, NAN};
	contender->run(10, counts);
	double reading_the_meter = cost_of_run(meter, contender, 0, counts);
	double cost = cost_of_run(meter, contender, meter->intervals, counts) - reading_the_meter;

	contender->close();
	CHECK(counts[0] != EZPM_NO_COUNT);
	return (struct result){round(cost / (double)meter->intervals), (double)counts[0]};
}

void compare_intervals(const struct meter *meter, const struct events *events, int count,
		       const struct contender *const *contenders, struct result *results)
{
	double costs[MOST_CONTENDERS][MOST_ROUNDS], first_counts[MOST_CONTENDERS][MOST_ROUNDS];

	CHECK(count <= MOST_CONTENDERS);
	for (int round = 0; round < meter->rounds; round++) {
		for (int turn = 0; turn < count; turn++) {
			struct result result = run_round(meter, events, contenders[turn]);

			costs[turn][round] = result.cost;
			first_counts[turn][round] = result.first_count;
		}
	}
	for (int turn = 0; turn < count; turn++)
		results[turn] = (struct result){median(costs[turn], meter->rounds),
						median(first_counts[turn], meter->rounds)};
}

double cost_of_interval(const struct meter *meter, const struct events *events,
			const struct contender *contender)
{
	struct result result;

	compare_intervals(meter, events, 1, &contender, &result);
	return result.cost;
}

double figure_from_child(const char *runner, const char *what)
{
	char command[256];
	double figure = NAN;

	snprintf(command, sizeof(command), "rm -rf ezpm-run; %s /proc/%d/exe %s 2>log </dev/null",
		 runner, getpid(), what);
	FILE *output = popen(command, "r");
	CHECK(output);
	bool answered = fscanf(output, "%lf", &figure) == 1;

	while (getc(output) != EOF)
		continue;
	if (pclose(output) != 0 || !answered) {
		CHECK_OK(system("cat log >&2"));
		FAIL("no figure came from: %s", command);
	}
	return figure;
}

static double start_up_once(const struct meter *meter, const struct events *events,
			    const struct contender *contender)
{
	double *cost = mmap(NULL, sizeof(*cost), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS,
			    -1, 0);
	int status;

	CHECK(cost != MAP_FAILED);
	pid_t child = fork();
	if (child == 0) {
		unsigned long counts[MOST_EVENTS];
		double before = meter->read();

		CHECK(contender->open(events));
		contender->run(1, counts);
		*cost = meter->read() - before;
		_exit(0);
	}
	CHECK_EQUAL(waitpid(child, &status, 0), child);
	CHECK_OK(status);
	double result = *cost;

	munmap(cost, sizeof(*cost));
	return result;
}

/* One start may include other work of the kernel's, which adds up to a fifth. */
double start_up_cost(const struct meter *meter, const struct events *events,
		     const struct contender *contender)
{
	double costs[7];

	for (size_t i = 0; i < LENGTH(costs); i++)
		costs[i] = start_up_once(meter, events, contender);
	return median(costs, LENGTH(costs));
}
