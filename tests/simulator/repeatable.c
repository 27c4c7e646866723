/* Prints the counts of work whose cache misses depend on where the stack and the heap lie. */
#include "support/check.h"

#define COUNT 4000

static int compare(const void *a, const void *b)
{
	return *(const int *)a - *(const int *)b;
}

int main(void)
{
	int on_stack[COUNT], *on_heap = malloc(sizeof(on_stack));
	unsigned long counts[5];

	CHECK(on_heap);
	CHECK_OK(ezpm_initialize());
	CHECK_OK(SET_EVENTS("INSTRUCTIONS_RETIRED", "BYTES_LOADED", "L1D_MISSES", "BRANCH_MISSES",
			    "CPU_CYCLES"));
	CHECK_OK(ezpm_begin());
	for (int turn = 1; turn <= 10; turn++) {
		for (int i = 0; i < COUNT; i++)
			on_stack[i] = i * turn * 7919 % COUNT;
		qsort(on_stack, COUNT, sizeof(int), compare);
		memcpy(on_heap, on_stack, sizeof(on_stack));
		qsort(on_heap, COUNT, sizeof(int), compare);
	}
	CHECK_OK(ezpm_end(counts));
	for (size_t event = 0; event < LENGTH(counts); event++)
		printf("%lu\n", counts[event]);
	free(on_heap);
	return 0;
}
