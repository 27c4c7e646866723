#include "lib/perf/test_loop.h"

#include <stdlib.h>

#include "lib/perf/arch/arch.h"
#include "lib/sys.h"

/* malloc maps so large a block anew, so no TLB holds its pages, and free then empties the TLBs. */
#define FRESH_BYTES ((size_t)40 << 20)
#define MOST_PAGES 64
#define BEYOND_L1 ((size_t)256 << 10)
#define LINE 64

#ifdef __x86_64__
/* Misses for code and for a prefetch, and each kind and width of arithmetic that the CPU has. */
static void rare_events(void)
{
	static const double one = 1;

	__builtin_cpu_init();
	__asm__ volatile("clflush 1f(%%rip)\n clflush %0\n mfence\n prefetcht0 %0\n jmp 1f\n"
			 ".balign 64\n"
			 "1: movsd %0, %%xmm0\n sqrtsd %%xmm0, %%xmm0\n divsd %%xmm0, %%xmm0\n"
			 "subsd %%xmm0, %%xmm0"
			 :
			 : "m"(one)
			 : "xmm0");
	if (__builtin_cpu_supports("avx"))
		__asm__ volatile("vpxor %%xmm0, %%xmm0, %%xmm0\n vaddpd %%ymm0, %%ymm0, %%ymm0\n"
				 "vaddps %%ymm0, %%ymm0, %%ymm0\n vzeroupper" ::
					 : "xmm0");
	if (__builtin_cpu_supports("fma"))
		__asm__ volatile(
			"vpxor %%xmm0, %%xmm0, %%xmm0\n vfmadd231pd %%xmm0, %%xmm0, %%xmm0" ::
				: "xmm0");
	if (__builtin_cpu_supports("avx512f"))
		__asm__ volatile("vpxor %%xmm0, %%xmm0, %%xmm0\n vaddpd %%zmm0, %%zmm0, %%zmm0\n"
				 "vaddps %%zmm0, %%zmm0, %%zmm0\n vzeroupper" ::
					 : "xmm0");
}

/* The top two mask bits of FP_ARITH_INST_RETIRED are for AVX-512, which a hypervisor may hide. */
bool ez_cannot_occur(const struct ez_core_pmu *pmu, const struct ez_native *native)
{
	return pmu->cpu.vendor == EZ_VENDOR_INTEL && (native->config & 0x3fff) == 0xc7 &&
	       !__builtin_cpu_supports("avx512f");
}
#else
static void rare_events(void)
{
}

bool ez_cannot_occur(const struct ez_core_pmu *pmu, const struct ez_native *native)
{
	(void)pmu, (void)native;
	return false;
}
#endif

void ez_test_loop(const struct ez_core_pmu *pmu, unsigned iterations)
{
	volatile double wide = 1;
	volatile float narrow = 1;
	volatile double doubles __attribute__((vector_size(16))) = {1, 1};
	volatile float singles __attribute__((vector_size(16))) = {1, 1, 1, 1};
	_Alignas(128) volatile char only_stored[128];
	uint32_t random = 1;

	for (unsigned i = 0; i < iterations; i++) {
		ez_arch_flush(&wide);
		ez_arch_flush(only_stored);
		only_stored[0] = 1;
		wide = wide * 0.5 + 1;
		doubles = doubles + 1;
		singles = singles + 1;
		random = random * 1664525 + 1013904223;
		if (random >> 31)
			narrow = narrow * 0.5F + 1;
		if (pmu->is_virtual)
			rare_events();
	}
}

/* A line that takes a flushed one's place replaces nothing, so a CPU need not count it. */
bool ez_test_memory(unsigned iterations)
{
	volatile char *fresh = ez_sys_allocate(FRESH_BYTES);

	if (!fresh)
		return false;
	for (size_t page = 0; page < iterations && page < MOST_PAGES; page++)
		(void)fresh[page * (FRESH_BYTES / MOST_PAGES)];
	/* Pages that were never written share one frame, so the writes come first. */
	for (size_t byte = 0; iterations > EZ_FEWEST_ITERATIONS && byte < 3 * BEYOND_L1;
	     byte += LINE) {
		if (byte < 2 * BEYOND_L1)
			fresh[byte % BEYOND_L1] = 1;
		else
			(void)fresh[byte % BEYOND_L1];
	}
	free((void *)fresh);
	return true;
}
