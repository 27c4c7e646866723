/* Counts loops of a known length, and says how close a count must be on this kind of machine. */
#ifndef MEASURE_H
#define MEASURE_H

#include <sched.h>
#include <stdbool.h>
#include <sys/resource.h>

#include "support/check.h"
#include "workloads/spin.h"

/* The most that the library and a test's own calls into libc may add to an interval. */
#define CALL_INSTRUCTIONS 1000

/* An emulated instruction takes a cycle, and a branch this many more. */
#if defined(__x86_64__)
#define BRANCH_CYCLES 1
#else
#define BRANCH_CYCLES 0
#endif

#define CHECK_TURNS(count, turns) check_turns_at(__FILE__, __LINE__, #count, count, turns)
#define CHECK_CYCLES(count, turns) CHECK_TURNS((count) - (turns)*BRANCH_CYCLES, turns)
#define CHECK_LOOP(turns) check_loop_at(__FILE__, __LINE__, turns)

static inline bool variable_is(const char *name, const char *wanted)
{
	const char *value = getenv(name);

	return value && strcmp(value, wanted) == 0;
}

static inline bool in_guest(const char *kind)
{
	return variable_is("EZPM_TEST_GUEST", kind);
}

static inline bool on_cpu(const char *name)
{
	return variable_is("EZPM_TEST_CPU", name);
}

/* Real PMUs count interrupts too. */
static inline bool counts_exactly(void)
{
	return getenv("EZPM_TEST_GUEST");
}

static inline void require_known_loop(void)
{
	require_pmu();
	if (EZ_SPIN_INSTRUCTIONS == 0)
		skip("no loop of a known length is written for this CPU");
}

/* As many instructions as ez_spin, in long straight runs, which QEMU gets through much faster. */
static inline void spin_far(unsigned long turns)
{
#if defined(__aarch64__) || defined(__x86_64__)
	unsigned long runs = turns / 128;

	if (runs > 0)
		__asm__ volatile("1: .rept 254\n nop\n .endr\n" EZ_SPIN_TURN
				 : [turns] "+r"(runs)
				 :
				 : "cc", "memory");
	turns %= 128;
#endif
	ez_spin(turns);
}

/* One copy of this code serves all intervals, so that they differ in the loop alone. */
__attribute__((noinline, unused)) static int count_loop(unsigned long turns, unsigned long *counts)
{
	__asm__ volatile("" : "+r"(turns));
	int begun = ezpm_begin();
	ez_spin(turns);
	int ended = ezpm_end(counts);

	return begun ? begun : ended;
}

static inline void check_turns_at(const char *file, int line, const char *what, unsigned long count,
				  unsigned long turns)
{
	long least = (long)turns * EZ_SPIN_INSTRUCTIONS;
	long most = least + CALL_INSTRUCTIONS;

	if (!counts_exactly()) {
		/* Real counters are out by one or so at each interrupt; sanitizers add calls. */
		most += least / 1000 + 20 * CALL_INSTRUCTIONS;
		least -= least / 1000;
	}
	check_between_at(file, line, what, (long)count, least, most);
}

/* The test's own system calls take up to 100 instructions each in user mode. */
static inline void check_with_calls(unsigned long count, unsigned long turns, unsigned long calls)
{
	unsigned long least = turns * EZ_SPIN_INSTRUCTIONS;

	if (count > least)
		count = count > least + 100 * calls ? count - 100 * calls : least;
	CHECK_TURNS(count, turns);
}

/* The thread's first event must count instructions. */
static inline void check_loop_at(const char *file, int line, unsigned long turns)
{
	unsigned long counts[EZPM_MAX_EVENTS];

	check_equal_at(file, line, "the interval's status", count_loop(turns, counts), 0);
	check_turns_at(file, line, "the count", counts[0], turns);
}

/* The thread must be initialized. */
static inline void with_and_without_user_reads(void (*checks)(void))
{
	checks();
	CHECK_OK(ezpm_finalize());
	setenv("EZPM_USER_READ", "0", 1);
	CHECK_OK(ezpm_initialize());
	checks();
}

static inline long context_switches(void)
{
	struct rusage usage;

	CHECK_OK(getrusage(RUSAGE_THREAD, &usage));
	return usage.ru_nvcsw + usage.ru_nivcsw;
}

static inline void move_to_cpu(int cpu)
{
	cpu_set_t only;

	CPU_ZERO(&only);
	CPU_SET((size_t)cpu, &only);
	CHECK_OK(sched_setaffinity(0, sizeof(only), &only));
}

#endif
