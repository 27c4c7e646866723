/* libpfm4 4.13 encodes Sapphire Rapids' slots of bad speculation as all slots. */
#include "hardware/measure.h"

#define TURNS 1000000UL

int main(void)
{
	unsigned long count;

	CHECK_OK(ezpm_initialize());
	/* The emulated core has four slots a cycle, and wastes one at every fourth branch. */
	CHECK_OK(SET_EVENTS("TOPDOWN:SLOTS_P"));
	CHECK_OK(count_loop(TURNS, &count));
	CHECK_CYCLES(count / 4, TURNS);
	CHECK_OK(SET_EVENTS("TOPDOWN:BAD_SPEC_SLOTS"));
	CHECK_OK(count_loop(TURNS, &count));
	CHECK_BETWEEN(count, TURNS / 4, TURNS / 4 + CALL_INSTRUCTIONS);
	return 0;
}
