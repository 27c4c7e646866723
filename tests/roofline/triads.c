/* Twelve regions that fall on one spot of the roofline, with names that are no valid XML. */
#include <ezpm_region.h>
#include <stdio.h>

#define LENGTH 100000

double a[LENGTH], b[LENGTH], c[LENGTH];

__attribute__((noinline)) static void triad(void)
{
	for (int i = 0; i < LENGTH; i++)
		a[i] = b[i] + 3 * c[i];
}

int main(void)
{
	for (int i = 0; i < 12; i++) {
		char name[64];

		snprintf(name, sizeof(name), "<script>&'\"\xff\x01 in a long name %d", i);
		ezpm_region_begin(name);
		triad();
		ezpm_region_end(name);
	}
	return 0;
}
