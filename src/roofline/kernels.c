#include "roofline/kernels.h"

#include <stdint.h>
#include <sys/prctl.h>

#include "workloads/spin.h"

/* The assembler repeats the body, with \n as each of the numbers. */
#define EACH(numbers, body) ".irp n," numbers "\n" body "\n.endr\n"

/* Registers are cleared first, since a subnormal number left in one could slow the loop. */
#define FLOP_KERNEL(name, clear, turn, after)                                                      \
	static void name(unsigned long turns)                                                      \
	{                                                                                          \
		__asm__ volatile(clear ".p2align 6\n1:" turn EZ_SPIN_TURN after                    \
				 : [turns] "+r"(turns)                                             \
				 :                                                                 \
				 : "cc", REGISTERS);                                               \
	}

/* A pass starts [x], [y] and [z] at the arrays, and ends when [x] has reached [end]. */
#define BYTE_KERNEL(name, before, step, after)                                                     \
	static void name(double *a, const double *b, const double *c, size_t length,               \
			 unsigned long turns)                                                      \
	{                                                                                          \
		uintptr_t x, y, z;                                                                 \
		__asm__ volatile(                                                                  \
			before "1:" START_PASS ".p2align 6\n2:" step EZ_SPIN_TURN after            \
			: [turns] "+&r"(turns), [x] "=&r"(x), [y] "=&r"(y), [z] "=&r"(z)           \
			: [a] "r"(a), [b] "r"(b), [c] "r"(c), [end] "r"(a + length / sizeof(*a))   \
			: "cc", "memory", REGISTERS);                                              \
	}

/* NOLINTBEGIN(readability-non-const-parameter): the assembly writes to a */
/* clang-format off */
#if defined(__x86_64__)

#define REGISTERS "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", \
	"xmm10", "xmm11", "xmm12", "xmm13", "xmm14"

/* Fourteen chains hide the latency of two FMA units, or of the adders and multipliers. */
#define CHAINS 14
#define LOW "0,1,2,3,4,5,6"
#define HIGH "7,8,9,10,11,12,13"
#define CLEAR EACH(LOW "," HIGH ",14", "xorps %%xmm\\n, %%xmm\\n")
#define FMAS(name, type, r) FLOP_KERNEL(name, "vzeroupper\n" CLEAR, \
	EACH(LOW "," HIGH, "vfmadd231" type " %%" r "14, %%" r "14, %%" r "\\n"), "vzeroupper")
#define PAIRS(name, prefix, type, sources, r, after) FLOP_KERNEL(name, CLEAR, \
	EACH(LOW, prefix "add" type " %%" r "14, " sources "%%" r "\\n") \
	EACH(HIGH, prefix "mul" type " %%" r "14, " sources "%%" r "\\n"), after)

PAIRS(sse_scalar, "", "sd", "", "xmm", "")
PAIRS(sse_vector, "", "pd", "", "xmm", "")
PAIRS(avx_vector, "v", "pd", "%%ymm\\n, ", "ymm", "vzeroupper")
FMAS(fma_scalar, "sd", "xmm")
FMAS(avx2_vector, "pd", "ymm")
FMAS(avx512_vector, "pd", "zmm")

#define START_PASS "mov %[a], %[x]\n mov %[b], %[y]\n mov %[c], %[z]\n"
#define STEP(width, body) EACH("0,1,2,3,4,5,6,7", body) \
	"add $8*" width ", %[x]\n add $8*" width ", %[y]\n add $8*" width ", %[z]\n" \
	"cmp %[end], %[x]\n jb 2b\n"
#define AT(width, array) " \\n*" width "(%[" array "])"
#define BYTES(name, prefix, width, sources, r, after) \
	BYTE_KERNEL(name##_load, "", STEP(width, \
		prefix "movapd" AT(width, "x") ", %%" r "0\n" \
		prefix "movapd" AT(width, "y") ", %%" r "1\n" \
		prefix "movapd" AT(width, "z") ", %%" r "2"), after) \
	BYTE_KERNEL(name##_triad, "", STEP(width, \
		prefix "movapd" AT(width, "y") ", %%" r "0\n" \
		prefix "addpd" AT(width, "z") ", " sources "%%" r "0\n" \
		prefix "movapd %%" r "0," AT(width, "x")), after)

BYTES(sse, "", "16", "", "xmm", "")
BYTES(avx, "v", "32", "%%ymm0, ", "ymm", "vzeroupper")
BYTES(avx512, "v", "64", "%%zmm0, ", "zmm", "vzeroupper")

struct ez_kernels ez_widest_kernels(void)
{
	if (__builtin_cpu_supports("avx512f"))
		return (struct ez_kernels){"AVX-512", {fma_scalar, 2 * CHAINS},
					   {avx512_vector, 16 * CHAINS}, avx512_load, avx512_triad};
	if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
		return (struct ez_kernels){"AVX2", {fma_scalar, 2 * CHAINS},
					   {avx2_vector, 8 * CHAINS}, avx_load, avx_triad};
	if (__builtin_cpu_supports("avx"))
		return (struct ez_kernels){"AVX", {sse_scalar, CHAINS},
					   {avx_vector, 4 * CHAINS}, avx_load, avx_triad};
	return (struct ez_kernels){"SSE2", {sse_scalar, CHAINS},
				   {sse_vector, 2 * CHAINS}, sse_load, sse_triad};
}

#elif defined(__aarch64__)

#define REGISTERS "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v16", "v17", "v18", "v19", \
	"v20", "v21", "v22", "v23", "v24", "v25", "v26", "v27", "v28", "v29", "v30", "v31", "p0"

/* Enough for four units with a latency of four cycles, or the A64FX's two with nine. */
#define CHAINS 23
#define SUMS "1,2,3,4,5,6,7,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31"
#define CLEAR EACH("0," SUMS, "movi v\\n\\().2d, 0")
#define SVE ".arch_extension sve\n ptrue p0.d\n"

FLOP_KERNEL(fma_scalar, CLEAR, EACH(SUMS, "fmadd d\\n, d0, d0, d\\n"), "")
FLOP_KERNEL(neon_vector, CLEAR, EACH(SUMS, "fmla v\\n\\().2d, v0.2d, v0.2d"), "")
FLOP_KERNEL(sve_vector, SVE CLEAR, EACH(SUMS, "fmla z\\n\\().d, p0/m, z0.d, z0.d"), "")

#define START_PASS "mov %[x], %[a]\n mov %[y], %[b]\n mov %[z], %[c]\n"
#define STEP(add, by, body) EACH("0,1,2,3", body) \
	add " %[x], %[x], " by "\n" add " %[y], %[y], " by "\n" add " %[z], %[z], " by "\n" \
	"cmp %[x], %[end]\n b.lo 2b\n"
#define PAIR(array) ", [%[" array "], 32*\\n]\n"
#define WHOLE(array) ", [%[" array "], \\n, mul vl]\n"

BYTE_KERNEL(neon_load, "", STEP("add", "128",
	"ldp q0, q1" PAIR("x") "ldp q2, q3" PAIR("y") "ldp q4, q5" PAIR("z")), "")
BYTE_KERNEL(neon_triad, "", STEP("add", "128",
	"ldp q0, q1" PAIR("y") "ldp q2, q3" PAIR("z")
	"fadd v0.2d, v0.2d, v2.2d\n fadd v1.2d, v1.2d, v3.2d\n stp q0, q1" PAIR("x")), "")
BYTE_KERNEL(sve_load, SVE, STEP("addvl", "4",
	"ldr z0" WHOLE("x") "ldr z1" WHOLE("y") "ldr z2" WHOLE("z")), "")
BYTE_KERNEL(sve_triad, SVE, STEP("addvl", "4",
	"ldr z0" WHOLE("y") "ldr z1" WHOLE("z") "fadd z0.d, z0.d, z1.d\n str z0" WHOLE("x")), "")

/* SVE gains nothing where its vectors are no longer than NEON's. */
struct ez_kernels ez_widest_kernels(void)
{
	const int sve = prctl(PR_SVE_GET_VL, 0, 0, 0, 0);
	const unsigned bytes = sve < 0 ? 0 : (unsigned)sve & PR_SVE_VL_LEN_MASK;

	if (bytes > 16 && EZ_KERNEL_BLOCK % (4 * bytes) == 0)
		return (struct ez_kernels){"SVE", {fma_scalar, 2 * CHAINS},
					   {sve_vector, bytes / 4 * CHAINS}, sve_load, sve_triad};
	return (struct ez_kernels){"NEON", {fma_scalar, 2 * CHAINS},
				   {neon_vector, 4 * CHAINS}, neon_load, neon_triad};
}

#else

struct ez_kernels ez_widest_kernels(void)
{
	return (struct ez_kernels){0};
}

#endif
/* clang-format on */
/* NOLINTEND(readability-non-const-parameter) */
