/* per_turn NAME PER-TURN...: on each CPU, each name counts that much in a turn of a loop. */
#include <sched.h>

#include "support/check.h"

#define TURNS 100000

/* One instruction, one branch that is taken and one that is not. */
static void loop(void)
{
#ifdef __x86_64__
	long left = TURNS;

	__asm__ volatile("1: dec %0; js 2f; jnz 1b; 2:" : "+r"(left));
#else
	FAIL("the loop is for x86");
#endif
}

int main(int argc, char **argv)
{
	CHECK(argc >= 3 && argc % 2 == 1);
	CHECK_OK(ezpm_initialize());
	for (int cpu = 0; cpu < sysconf(_SC_NPROCESSORS_ONLN); cpu++) {
		cpu_set_t only;

		CPU_ZERO(&only);
		CPU_SET((size_t)cpu, &only);
		CHECK_OK(sched_setaffinity(0, sizeof(only), &only));
		for (int i = 1; i < argc; i += 2) {
			long expected = strtol(argv[i + 1], NULL, 10) * TURNS;
			unsigned long count = 0;

			CHECK_OK(SET_EVENTS(argv[i]));
			CHECK_OK(ezpm_begin());
			loop();
			CHECK_OK(ezpm_end(&count));
			printf("CPU %d: %s counts %lu\n", cpu, argv[i], count);
			CHECK_BETWEEN(count, expected - TURNS / 100, expected + TURNS / 100);
		}
	}
	return 0;
}
