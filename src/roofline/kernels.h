/* The loops that reach the roofs. They are assembly, so that no compiler option can slow them. */
#ifndef EZ_ROOFLINE_KERNELS_H
#define EZ_ROOFLINE_KERNELS_H

#include <stddef.h>

/* An array's length and alignment are multiples of this many bytes. */
#define EZ_KERNEL_BLOCK 1024

struct ez_flop_kernel {
	void (*run)(unsigned long turns);
	unsigned flops; /* in each turn, in double precision */
};

/* Goes through three arrays of a length in bytes, passes times. No argument is 0. */
typedef void ez_byte_kernel(double *a, const double *b, const double *c, size_t length,
			    unsigned long passes);

struct ez_kernels {
	const char *instructions; /* null on a CPU for which none are written */
	struct ez_flop_kernel scalar, vector;
	ez_byte_kernel *load;  /* reads all three */
	ez_byte_kernel *triad; /* a[i] = b[i] + c[i], which moves what a triad does */
};

/* For the widest vectors that this CPU has. */
struct ez_kernels ez_widest_kernels(void);

#endif
