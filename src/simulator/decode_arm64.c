/* arm64. FLOPs are the same operations as on x86-64, in single and double precision. */
#include "simulator/decode.h"

#define BIT(word, n) ((Bool)((word) >> (n)&1))
#define COUNT(array) (sizeof(array) / sizeof(*(array)))

struct pattern {
	UInt mask, value;
	UInt flops; /* for each lane, where there are lanes */
};

static const struct pattern scalar_patterns[] = {
	{.mask = 0xffa00c00, .value = 0x1e200800, .flops = 1}, /* fadd, fmul, fdiv, fmax, ... */
	{.mask = 0xffbffc00, .value = 0x1e21c000, .flops = 1}, /* fsqrt */
	{.mask = 0xff800000, .value = 0x1f000000, .flops = 2}, /* fmadd, fnmsub, ... */
};

/* With bit 28, each of these works on one lane. */
static const struct pattern simd_patterns[] = {
	{.mask = 0x8f20fc00, .value = 0x0e20c400, .flops = 1}, /* fmaxnm, fminnm, and pairwise */
	{.mask = 0xaf20fc00, .value = 0x0e20cc00, .flops = 2}, /* fmla, fmls */
	{.mask = 0x8f20fc00, .value = 0x0e20d400, .flops = 1}, /* fadd, fsub, faddp, fabd */
	{.mask = 0x8fa0fc00, .value = 0x0e20dc00, .flops = 1}, /* fmul, fmulx */
	{.mask = 0x8f20fc00, .value = 0x0e20f400, .flops = 1}, /* fmax, fmin, and pairwise */
	{.mask = 0xaf20fc00, .value = 0x0e20fc00, .flops = 2}, /* frecps, frsqrts */
	{.mask = 0xafa0fc00, .value = 0x2e20fc00, .flops = 1}, /* fdiv */
	{.mask = 0x8fbffc00, .value = 0x0ea1d800, .flops = 1}, /* frecpe, frsqrte */
	{.mask = 0xafbffc00, .value = 0x2ea1f800, .flops = 1}, /* fsqrt */
	{.mask = 0xaf80b400, .value = 0x0f801000, .flops = 2}, /* fmla, fmls by element */
	{.mask = 0x8f80f400, .value = 0x0f809000, .flops = 1}, /* fmul, fmulx by element */
	{.mask = 0xff3fcc00, .value = 0x7e30c800, .flops = 1}, /* faddp, fmaxp, ... of one pair */
};

static UInt find_flops(const struct pattern *patterns, SizeT count, UInt word)
{
	for (SizeT i = 0; i < count; i++)
		if ((word & patterns[i].mask) == patterns[i].value)
			return patterns[i].flops;
	return 0;
}

struct decoded decode(const UChar *code)
{
	UInt word = *(const UInt *)code;
	struct decoded decoded = {.is_double = BIT(word, 22)};

	if ((word & 0xff000000) == 0x54000000 || /* b.cond */
	    (word & 0x7c000000) == 0x34000000) { /* cbz, cbnz, tbz, tbnz */
		decoded.branch = CONDITIONAL_BRANCH;
	} else if ((word & 0x7c000000) == 0x14000000 || /* b, bl */
		   (word & 0xfe000000) == 0xd6000000) { /* br, blr, ret */
		decoded.branch = UNCONDITIONAL_BRANCH;
	} else if ((word & 0xff3fcc00) == 0x6e30c800) { /* fmaxv, fminv, ... across four lanes */
		decoded.flops = 3;
		decoded.is_vector = True;
	} else if (BIT(word, 28) && !BIT(word, 30)) {
		decoded.flops = find_flops(scalar_patterns, COUNT(scalar_patterns), word);
	} else {
		decoded.flops = find_flops(simd_patterns, COUNT(simd_patterns), word);
		decoded.is_vector = !BIT(word, 28);
		if (decoded.is_vector)
			decoded.flops *= (BIT(word, 30) ? 16U : 8U) / (decoded.is_double ? 8 : 4);
	}
	return decoded;
}

const HChar *explain_unknown(const UChar *code)
{
	UInt word = *(const UInt *)code;

	if (word >> 16 == 0) /* udf */
		return NULL;
	if ((word & 0x1e000000) == 0x04000000)
		return "an SVE instruction, which Valgrind cannot run. Build that code with +nosve "
		       "after its -march or -mcpu, as in -mcpu=native+nosve, or with "
		       "-march=armv8-a";
	return "an instruction that Valgrind cannot run. If the program works without the "
	       "simulator, build that code with -march=armv8-a";
}
