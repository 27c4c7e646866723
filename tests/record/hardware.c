/* Programs with hardware events, for guest.sh to record. */
#include <linux/perf_event.h>
#include <stdbool.h>
#include <sys/syscall.h>

#include "ezpm_region.h"
#include "record/subject.h"
#include "workloads/spin.h"

#define ROUNDS 1000

NOINLINE static void empty_interval(void)
{
	ezpm_begin();
	ezpm_end(counts);
	__asm__ volatile("");
}

/* A counter of the thread's instructions that owes nothing to libezpm. */
static int open_meter(bool of_kernel)
{
	struct perf_event_attr attr = {.type = PERF_TYPE_HARDWARE,
				       .size = sizeof(attr),
				       .config = PERF_COUNT_HW_INSTRUCTIONS,
				       .exclude_user = of_kernel,
				       .exclude_kernel = !of_kernel};
	int fd = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);

	CHECK(fd >= 0);
	return fd;
}

static unsigned long read_meter(int fd)
{
	unsigned long count;

	CHECK_EQUAL(read(fd, &count, sizeof(count)), sizeof(count));
	return count;
}

/* EVENT...: prints the instructions that an interval costs, and then its lowest first count. */
static void cost(char **events)
{
	int fd = open_meter(false);
	unsigned long lowest = EZPM_NO_COUNT;

	require_pmu();
	CHECK_OK(set_named_events((const char *const *)events));
	empty_interval();
	unsigned long before = read_meter(fd);
	for (int round = 0; round < ROUNDS; round++) {
		empty_interval();
		lowest = counts[0] < lowest ? counts[0] : lowest;
	}
	printf("%lu %lu\n", (read_meter(fd) - before) / ROUNDS, lowest);
}

/* Empty intervals whose calls fail, for want of a set. */
static void refused(char **unused)
{
	(void)unused;
	CHECK_OK(ezpm_initialize());
	CHECK(ezpm_set_events((int[]){ezpm_lookup("no-such-event")}, 1) < 0);
	for (int round = 0; round < 10; round++)
		empty_interval();
}

/* [kernel | built]: prints the instructions of a begin and an end, from the best of some tries. */
static void region_cost(char **arguments)
{
	const char *name = arguments[0] ? arguments[0] : "literal";
	int fd = open_meter(strcmp(name, "kernel") == 0);
	unsigned long least = EZPM_NO_COUNT;

	for (int attempt = 0; attempt < 6; attempt++) {
		unsigned long before = read_meter(fd);
		for (int round = 0; round < ROUNDS; round++) {
			ezpm_region_begin(name);
			ezpm_region_end(name);
		}
		unsigned long spent = (read_meter(fd) - before) / ROUNDS;
		least = spent < least ? spent : least;
	}
	printf("%lu\n", least);
}

static void region_loop(char **unused)
{
	(void)unused;
	ezpm_region_begin("loop");
	ez_spin(1000000);
	usleep(1000);
	ezpm_region_end("loop");
}

/* Prints the instructions of a loop that would notice a second thread, as malloc would lock. */
static void allocate(char **unused)
{
	static void *volatile blocks[1000];

	(void)unused;
	require_pmu();
	CHECK_OK(SET_EVENTS("instructions"));
	CHECK_OK(ezpm_begin());
	for (int round = 0; round < 30; round++) {
		for (int i = 0; i < 1000; i++)
			blocks[i] = malloc(200);
		for (int i = 0; i < 1000; i++)
			free(blocks[i]);
	}
	CHECK_OK(ezpm_end(counts));
	printf("%lu\n", counts[0]);
}

NOINLINE static void spin_interval(unsigned long turns)
{
	CHECK_OK(ezpm_begin());
	ez_spin(turns);
	CHECK_OK(ezpm_end(counts));
	printf("%lu\n", counts[0]);
}

/* TURNS EVENT...: three intervals, the last of them in a forked child. */
static void spin(char **arguments)
{
	unsigned long turns = strtoul(arguments[0], NULL, 10);
	int status;

	require_pmu();
	CHECK_OK(set_named_events((const char *const *)arguments + 1));
	spin_interval(turns);
	usleep(1000); /* the kernel then deals the counters out again */
	spin_interval(turns);
	if (fork() == 0) {
		spin_interval(turns);
		exit(0);
	}
	CHECK(wait(&status) > 0 && status == 0);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {{"cost", cost},
						    {"spin", spin},
						    {"region-cost", region_cost},
						    {"region-loop", region_loop},
						    {"refused", refused},
						    {"allocate", allocate},
						    {0}};

	(void)argc;
	return run_scenario(scenarios, argv);
}
