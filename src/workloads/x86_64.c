#include "workloads/workloads.h"

#if defined(__x86_64__)

#include "workloads/assembly.h"

KERNEL(loads, "mov (%[sum]), %%rax", "add (%[step]), %%rax", "mov %%rax, (%[sum])", "rax")
KERNEL(stores, "xor %%eax, %%eax", "mov %[turns], (%[sum])\n mov %%rax, (%[sum])", "", "rax")

#define SSE(name, operation)                                                                       \
	KERNEL(name, "movups (%[sum]), %%xmm0\n movups (%[step]), %%xmm1",                         \
	       operation " %%xmm1, %%xmm0", "movups %%xmm0, (%[sum])", "xmm0", "xmm1")

SSE(add_single_scalar, "addss")
SSE(add_double_scalar, "addsd")
SSE(add_single_128, "addps")
SSE(add_double_128, "addpd")

#define AVX(name, operation, bank, operand)                                                        \
	KERNEL(name, "vmovups (%[sum]), %%" bank "0\n vmovups (%[step]), %%" bank "1",             \
	       operation " %%" bank "1, %%" bank operand ", %%" bank "0",                          \
	       "vmovups %%" bank "0, (%[sum])\n vzeroupper", "xmm0", "xmm1")
#define ADD(name, type, bank) AVX(name, "vadd" type, bank, "0")
#define FMA(name, type, bank) AVX(name, "vfmadd231" type, bank, "1")

ADD(add_single_256, "ps", "ymm")
ADD(add_double_256, "pd", "ymm")
ADD(add_single_512, "ps", "zmm")
ADD(add_double_512, "pd", "zmm")
FMA(fma_single_scalar, "ss", "xmm")
FMA(fma_double_scalar, "sd", "xmm")
FMA(fma_single_128, "ps", "xmm")
FMA(fma_double_128, "pd", "xmm")
FMA(fma_single_256, "ps", "ymm")
FMA(fma_double_256, "pd", "ymm")
FMA(fma_single_512, "ps", "zmm")
FMA(fma_double_512, "pd", "zmm")

MISSES("mov (%[line]), %%rax\n clflush (%[line])\n mfence\n", "rax")

unsigned ez_workloads(struct ez_workload list[EZ_MAX_WORKLOADS])
{
	unsigned count = 0;

	list[count++] = WORKLOAD(loads, 1, 0, 0, 1, 0);
	list[count++] = WORKLOAD(stores, 2, 0, 0, 0, 2);
	list[count++] = SINGLE(add_single_scalar, 1);
	list[count++] = DOUBLE(add_double_scalar, 1);
	list[count++] = SINGLE(add_single_128, 4);
	list[count++] = DOUBLE(add_double_128, 2);
	if (__builtin_cpu_supports("avx")) {
		list[count++] = SINGLE(add_single_256, 8);
		list[count++] = DOUBLE(add_double_256, 4);
	}
	if (__builtin_cpu_supports("fma")) {
		list[count++] = SINGLE(fma_single_scalar, 2);
		list[count++] = DOUBLE(fma_double_scalar, 2);
		list[count++] = SINGLE(fma_single_128, 8);
		list[count++] = DOUBLE(fma_double_128, 4);
		list[count++] = SINGLE(fma_single_256, 16);
		list[count++] = DOUBLE(fma_double_256, 8);
	}
	if (__builtin_cpu_supports("avx512f")) {
		list[count++] = SINGLE(add_single_512, 16);
		list[count++] = DOUBLE(add_double_512, 8);
		list[count++] = SINGLE(fma_single_512, 32);
		list[count++] = DOUBLE(fma_double_512, 16);
	}
	return count;
}

#endif
