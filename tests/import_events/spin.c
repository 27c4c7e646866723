/* Prints an event's count for a loop of 100,000 turns. */
#include "workloads/spin.h"
#include "support/check.h"

int main(int argc, char **argv)
{
	unsigned long count;

	CHECK_EQUAL(argc, 2);
	CHECK_OK(ezpm_initialize());
	CHECK_OK(SET_EVENTS(argv[1]));
	CHECK_OK(ezpm_begin());
	ez_spin(100000);
	CHECK_OK(ezpm_end(&count));
	printf("%lu\n", count);
	return 0;
}
