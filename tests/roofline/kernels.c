/* The kernels behind the roofs touch all of their arrays and no more, whatever the CPU. */
#include "roofline/kernels.h"

#include "support/check.h"

#define NUMBERS (3 * EZ_KERNEL_BLOCK / sizeof(double))

int main(void)
{
	static _Alignas(EZ_KERNEL_BLOCK) double a[2 * NUMBERS], b[2 * NUMBERS], c[2 * NUMBERS];
	const struct ez_kernels kernels = ez_widest_kernels();

	if (!kernels.instructions)
		skip("there are no kernels for this CPU");
	puts(kernels.instructions);
	for (size_t i = 0; i < LENGTH(a); i++) {
		b[i] = (double)i;
		c[i] = 1;
	}
	kernels.scalar.run(3);
	kernels.vector.run(3);
	kernels.load(a, b, c, NUMBERS * sizeof(*a), 2);
	/* In place, each pass leaves a trace. */
	kernels.triad(a, a, b, NUMBERS * sizeof(*a), 3);
	kernels.triad(a, c, a, NUMBERS * sizeof(*a), 1);
	for (size_t i = 0; i < LENGTH(a); i++)
		CHECK_EQUAL((size_t)a[i], i < NUMBERS ? 3 * i + 1 : 0);
	return 0;
}
