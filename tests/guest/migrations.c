/*
 * An unpinned thread reads its counters in user space while it is preempted, and moved between
 * core types, at any instruction. That never faults and never gives a wrong count.
 */
#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

#include "guest/thief.h"

#define EVENTS 4

static pid_t counting_thread;
static atomic_bool finished;

static void allow_cpus(unsigned long mask)
{
	CHECK_OK(syscall(SYS_sched_setaffinity, counting_thread, sizeof(mask), &mask));
}

/* Wakes at random times and takes its CPU. Most times it also sends the thread to the other one. */
static void *disturb(void *argument)
{
	int cpu = (int)(long)argument;
	unsigned seed = (unsigned)cpu;

	move_to_cpu(cpu);
	/* Arm's driver leaves user access on until it starts an event that did not ask for it. */
	if (!on_intel())
		CHECK(open_event((struct perf_event_attr){.type = PERF_TYPE_RAW,
							  .config = instruction_code(1)},
				 0, cpu) >= 0);
	CHECK_OK(pthread_setschedparam(pthread_self(), SCHED_FIFO, &(struct sched_param){1}));
	while (!finished) {
		nanosleep(&(struct timespec){.tv_nsec = 40000 + rand_r(&seed) % 60000}, NULL);
		if (rand_r(&seed) % 4 == 0)
			continue;
		allow_cpus(cpu ? 1 : 2);
		allow_cpus(3);
	}
	return NULL;
}

static void count_while_disturbed(int events, long wanted_moves)
{
	/* A move makes ezpm_end take its long way. */
	const unsigned long most_added = 5000;
	long intervals = 0, counted = 0, moves = 0, switches = context_switches();
	unsigned long counts[EVENTS], most_seen = 0;

	for (; moves < wanted_moves; intervals++) {
		unsigned long turns = intervals % 64 ? 1 + (unsigned long)intervals % 7 : 3000;
		int cpu = sched_getcpu();

		int status = count_loop(turns, counts);

		moves += sched_getcpu() != cpu;
		if (status == EZPM_ERR_INCOMPLETE && events == 1) {
			/* Refusals are slow, and only the time in begin and end is of interest. */
			while (sched_getcpu() != 0)
				ez_spin(100);
			continue;
		}
		CHECK_OK(status);
		counted++;
		for (int event = 0; event < events; event++) {
			unsigned long added = counts[event] - turns * EZ_SPIN_INSTRUCTIONS;

			if (added > most_added)
				FAIL("%lu turns counted %lu, after %ld moves", turns, counts[event],
				     moves);
			most_seen = added > most_seen ? added : most_seen;
		}
	}
	switches = context_switches() - switches;
	printf("%ld intervals, %ld with a move, %ld preemptions, at most %lu instructions added\n",
	       intervals, moves, switches, most_seen);
	CHECK(switches >= moves && counted > intervals / 2);
}

/* The argument is the number of moves. A second one runs as under a glibc that has no rseq. */
int main(int argc, char **argv)
{
	struct thief thief = {.count = 0};
	pthread_t disturbers[2];

	CHECK(argc >= 2 && in_guest("hybrid"));
	if (argc > 2 && !getenv("GLIBC_TUNABLES")) {
		setenv("GLIBC_TUNABLES", "glibc.pthread.rseq=0", 1);
		CHECK_OK(execv(argv[0], argv));
	}
	counting_thread = getpid();
	/* Our events now sit on other counters on each CPU. On x86, the E-core lacks two of those.
	 */
	steal_on_cpu(&thief, 0, on_intel() ? 4 : 2);
	CHECK_OK(ezpm_initialize());
	CHECK_OK(set_instruction_events(EVENTS));
	if (argc == 2)
		CHECK_EQUAL(least_rise(read_calls, INTERVALS), least_rise(read_calls, 0));

	for (long cpu = 0; cpu < 2; cpu++)
		CHECK_OK(pthread_create(&disturbers[cpu], NULL, disturb, (void *)cpu));
	long moves = strtol(argv[1], NULL, 10);

	count_while_disturbed(EVENTS, moves);
	/* An event that only one core type has is right or refused. */
	setenv("EZPM_QUIET", "1", 1);
	CHECK_OK(
		SET_EVENTS(on_intel() ? "cpu_core/event=0xc0/" : "armv8_cortex_a53/inst_retired/"));
	count_while_disturbed(1, moves / 10);
	finished = true;
	for (int cpu = 0; cpu < 2; cpu++)
		CHECK_OK(pthread_join(disturbers[cpu], NULL));
	return 0;
}
