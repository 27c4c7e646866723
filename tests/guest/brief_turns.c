/* A group that had the counters for a moment of a short interval gives no estimate. */
#include "guest/thief.h"

#define EVENTS 8
#define TURNS 1500UL
#define INTERVALS_TRIED 20000

int main(void)
{
	const long truth = TURNS * EZ_SPIN_INSTRUCTIONS;
	unsigned long counts[EVENTS];

	setenv("EZPM_MULTIPLEX", "1", 1);
	setenv("EZPM_QUIET", "1", 1);
	CHECK_OK(ezpm_initialize());
	CHECK(general_counters() < EVENTS);
	CHECK_OK(set_instruction_events(EVENTS));
	for (int interval = 0; interval < INTERVALS_TRIED; interval++) {
		int status = count_loop(TURNS, counts);

		CHECK(status == 0 || status == EZPM_ERR_INCOMPLETE);
		for (int event = 0; event < EVENTS; event++)
			if (status == 0)
				CHECK_BETWEEN(counts[event], truth * 9 / 10,
					      truth + CALL_INSTRUCTIONS);
			else
				CHECK_EQUAL(counts[event], EZPM_NO_COUNT);
	}
	return 0;
}
