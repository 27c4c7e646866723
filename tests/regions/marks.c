/* Prints what a right and a wrong use of the two calls return. */
#include <ezpm_region.h>
#include <stdio.h>

#include "touch.h"

int main(void)
{
	int right = ezpm_region_begin("solve");

	touch(1000);
	right |= ezpm_region_begin("sweep");
	touch(2000);
	right |= ezpm_region_end("sweep");
	right |= ezpm_region_end("solve");
	printf("%d %d %d\n", right, ezpm_region_begin(NULL), ezpm_region_end("never"));
	return 0;
}
