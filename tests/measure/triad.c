/*
 * Ten intervals of a triad that add up to 11,000,000 FLOPs, with the arguments as the program's own
 * events. It ignores every error. TRIAD_LENGTH sets another length than a million.
 */
#include <stdlib.h>

#include "ezpm.h"

#define LONGEST 1100000

static volatile double x[LONGEST], y[LONGEST], z[LONGEST];

int main(int argc, char **argv)
{
	const char *setting = getenv("TRIAD_LENGTH");
	const long length = setting ? strtol(setting, NULL, 10) : 1000000;
	unsigned long counts[EZPM_MAX_EVENTS];
	int ids[EZPM_MAX_EVENTS];

	ezpm_initialize();
	for (int i = 1; i < argc; i++)
		ids[i - 1] = ezpm_lookup(argv[i]);
	ezpm_set_events(ids, argc - 1);
	for (long round = 1; round <= 10; round++) {
		ezpm_begin();
		for (long i = 0; i < length / 10 * round; i++)
			x[i] += z[i] * y[i];
		ezpm_end(counts);
	}
	ezpm_finalize();
	return 0;
}
