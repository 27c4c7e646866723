#include "workloads/workloads.h"

#if defined(__aarch64__)

#include <sys/prctl.h>

#include "workloads/assembly.h"

KERNEL(loads, "ldr x9, [%[sum]]", "ldr x10, [%[step]]\n add x9, x9, x10", "str x9, [%[sum]]", "x9",
       "x10")
KERNEL(stores, "", "str %[turns], [%[sum]]\n str xzr, [%[sum]]", "", "x9")

#define NEON(name, instruction)                                                                    \
	KERNEL(name, "ldr q0, [%[sum]]\n ldr q1, [%[step]]", instruction, "str q0, [%[sum]]",      \
	       "v0", "v1")

NEON(add_single_scalar, "fadd s0, s0, s1")
NEON(add_double_scalar, "fadd d0, d0, d1")
NEON(add_single_64, "fadd v0.2s, v0.2s, v1.2s")
NEON(add_single_128, "fadd v0.4s, v0.4s, v1.4s")
NEON(add_double_128, "fadd v0.2d, v0.2d, v1.2d")
NEON(fma_single_scalar, "fmadd s0, s1, s1, s0")
NEON(fma_double_scalar, "fmadd d0, d1, d1, d0")
NEON(fma_single_64, "fmla v0.2s, v1.2s, v1.2s")
NEON(fma_single_128, "fmla v0.4s, v1.4s, v1.4s")
NEON(fma_double_128, "fmla v0.2d, v1.2d, v1.2d")

#define SVE(name, instruction)                                                                     \
	KERNEL(name, ".arch_extension sve\n ptrue p0.b\n ldr z0, [%[sum]]\n ldr z1, [%[step]]",    \
	       instruction, "str z0, [%[sum]]", "v0", "v1", "p0")

SVE(add_single_sve, "fadd z0.s, z0.s, z1.s")
SVE(add_double_sve, "fadd z0.d, z0.d, z1.d")
SVE(fma_single_sve, "fmla z0.s, p0/m, z1.s, z1.s")
SVE(fma_double_sve, "fmla z0.d, p0/m, z1.d, z1.d")

MISSES("ldr x9, [%[line]]\n dc civac, %[line]\n dsb ish\n", "x9")

unsigned ez_workloads(struct ez_workload list[EZ_MAX_WORKLOADS])
{
	int sve = prctl(PR_SVE_GET_VL, 0, 0, 0, 0);
	unsigned count = 0;

	list[count++] = WORKLOAD(loads, 2, 0, 0, 1, 0);
	list[count++] = WORKLOAD(stores, 2, 0, 0, 0, 2);
	list[count++] = SINGLE(add_single_scalar, 1);
	list[count++] = DOUBLE(add_double_scalar, 1);
	list[count++] = SINGLE(add_single_64, 2);
	list[count++] = SINGLE(add_single_128, 4);
	list[count++] = DOUBLE(add_double_128, 2);
	list[count++] = SINGLE(fma_single_scalar, 2);
	list[count++] = DOUBLE(fma_double_scalar, 2);
	list[count++] = SINGLE(fma_single_64, 4);
	list[count++] = SINGLE(fma_single_128, 8);
	list[count++] = DOUBLE(fma_double_128, 4);
	if (sve >= 0) {
		int doubles = (sve & PR_SVE_VL_LEN_MASK) / (int)sizeof(double);

		list[count++] = SINGLE(add_single_sve, 2 * doubles);
		list[count++] = DOUBLE(add_double_sve, doubles);
		list[count++] = SINGLE(fma_single_sve, 4 * doubles);
		list[count++] = DOUBLE(fma_double_sve, 2 * doubles);
	}
	return count;
}

#endif
