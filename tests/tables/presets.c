/* On the emulated x86 PMUs, the presets for branches, loads and vectors count known work exactly.
 */
#include <sched.h>

#include "support/check.h"
#include "workloads/workloads.h"

#define TURNS 100000L
#define SLACK 200 /* for the calls around a loop */

/* A turn has two branches that fall through, three jumps, and the loop's own taken branch. */
static void branch(unsigned long turns, struct ez_workload_data *data)
{
	(void)data;
#ifdef __x86_64__
	__asm__ volatile("1: test %0, %0\n jz 2f\n jz 2f\n"
			 "2: jmp 3f\n 3: jmp 4f\n 4: jmp 5f\n 5: dec %0\n jnz 1b"
			 : "+r"(turns)
			 :
			 : "cc");
#else
	(void)turns;
#endif
}

static void check(const char *preset, const char *kernel, long per_turn)
{
	struct ez_workload list[EZ_MAX_WORKLOADS], work = {.name = "branch", .kernel = branch};
	unsigned long count;

	for (unsigned i = 0, known = ez_workloads(list); i < known; i++)
		if (strcmp(list[i].name, kernel) == 0)
			work = list[i];
	CHECK_CONTAINS(work.name, kernel);
	CHECK_OK(SET_EVENTS(preset));
	CHECK_OK(ezpm_begin());
	ez_workload_run(&work, TURNS);
	CHECK_OK(ezpm_end(&count));
	printf("%s on %s: %lu\n", preset, kernel, count);
	/* The counters of a difference are read one after another. */
	CHECK_BETWEEN((long)count, TURNS * per_turn - SLACK, TURNS * per_turn + SLACK);
}

int main(void)
{
	const char *cpu = getenv("EZPM_TEST_CPU");

	CHECK(cpu);
	CHECK_OK(ezpm_initialize());
	for (size_t core = 0; core < (size_t)sysconf(_SC_NPROCESSORS_ONLN); core++) {
		cpu_set_t one;

		CPU_ZERO(&one);
		CPU_SET(core, &one);
		CHECK_OK(sched_setaffinity(0, sizeof(one), &one));
		check("PAPI_BR_INS", "branch", 6);
		check("PAPI_BR_CN", "branch", 3);
		check("PAPI_BR_UCN", "branch", 3);
		check("PAPI_BR_TKN", "branch", 1);
		check("PAPI_BR_NTK", "branch", 2);
		check("PAPI_LST_INS", "loads", 8);
		check("PAPI_LST_INS", "stores", 16);
		if (core > 0 || strncmp(cpu, "zen", 3) == 0)
			continue;
		check("PAPI_FP_INS", "add_double_scalar", 8);
		check("PAPI_FP_INS", "add_single_256", 8);
		check("PAPI_VEC_INS", "add_double_scalar", 0);
		check("PAPI_VEC_INS", "add_single_128", 8);
		check("PAPI_VEC_DP", "add_double_128", 8);
		check("PAPI_VEC_DP", "add_double_256", 8);
		check("PAPI_VEC_DP", "add_single_256", 0);
		check("PAPI_VEC_SP", "add_single_128", 8);
		check("PAPI_VEC_SP", "add_single_256", 8);
		check("PAPI_VEC_SP", "add_double_256", 0);
	}
	return 0;
}
