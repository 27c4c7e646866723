/*
 * A C program as it was written for the Itanium library: it ignores every status, its intervals
 * are short and follow each other at once, and it finalizes inside the last one.
 * Each line has the additions done, the cycles and the FLOPs.
 */
#include <stdio.h>

#include "ezpm.h"

static volatile double sums[10000];

int main(void)
{
	unsigned long counts[2];

	ezpm_initialize();
	int events[] = {ezpm_lookup("CPU_OP_CYCLES.ALL"), ezpm_lookup("FP_OPS_RETIRED")};

	ezpm_set_events(events, 2);
	ezpm_begin();
	for (int additions = 0; additions < 1000; additions += 100) {
		for (int place = 0; place < additions; place++)
			sums[place] += place;
		ezpm_end(counts);
		ezpm_begin();
		printf("%d %ld %ld\n", additions, (long)counts[0], (long)counts[1]);
	}
	ezpm_finalize();
	return 0;
}
