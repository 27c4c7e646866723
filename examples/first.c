#include <ezpm.h>
#include <stdio.h>

int main(void)
{
	ezpm_initialize();
	int events[] = {ezpm_lookup("FP_OPS_RETIRED"), ezpm_lookup("CPU_CYCLES")};
	ezpm_set_events(events, 2);

	unsigned long count[2];
	volatile double x = 0; /* volatile keeps the work between the two calls */
	ezpm_begin();
	for (int i = 0; i < 1000000; i++)
		x = 0.5 * x + 1;
	ezpm_end(count);

	printf("%ld FLOPs in %ld cycles\n", (long)count[0], (long)count[1]);
	return ezpm_finalize();
}
