/* x86-64. FLOPs are those of Intel's FP_ARITH_INST_RETIRED, which leaves out x87. */
#include "simulator/decode.h"

enum map {
	MAP_PLAIN,
	MAP_0F,
	MAP_0F38,
	MAP_0F3A
};

/* In the order of their codes in a VEX prefix. */
enum prefix {
	PREFIX_NONE,
	PREFIX_66,
	PREFIX_F3,
	PREFIX_F2
};

struct opcode {
	enum map map;
	enum prefix prefix;
	Bool vex_w, vex_l;
	const UChar *byte; /* the ModRM byte follows it */
};

static Bool is_prefix(UChar byte)
{
	return (byte >= 0x40 && byte <= 0x4f) || (byte >= 0x64 && byte <= 0x67) || byte == 0x26 ||
	       byte == 0x2e || byte == 0x36 || byte == 0x3e || byte == 0xf0 || byte == 0xf2 ||
	       byte == 0xf3;
}

static struct opcode find_opcode(const UChar *code)
{
	enum prefix prefix = PREFIX_NONE;

	for (; is_prefix(*code); code++) {
		if (*code == 0xf2)
			prefix = PREFIX_F2;
		else if (*code == 0xf3)
			prefix = PREFIX_F3;
		else if (*code == 0x66 && prefix == PREFIX_NONE)
			prefix = PREFIX_66;
	}
	if (code[0] == 0xc5)
		return (struct opcode){.map = MAP_0F,
				       .prefix = code[1] & 3,
				       .vex_l = code[1] >> 2 & 1,
				       .byte = code + 2};
	if (code[0] == 0xc4)
		return (struct opcode){.map = code[1] & 0x1f,
				       .prefix = code[2] & 3,
				       .vex_w = code[2] >> 7,
				       .vex_l = code[2] >> 2 & 1,
				       .byte = code + 3};
	if (code[0] != 0x0f)
		return (struct opcode){.map = MAP_PLAIN, .prefix = prefix, .byte = code};
	if (code[1] == 0x38)
		return (struct opcode){.map = MAP_0F38, .prefix = prefix, .byte = code + 2};
	if (code[1] == 0x3a)
		return (struct opcode){.map = MAP_0F3A, .prefix = prefix, .byte = code + 2};
	return (struct opcode){.map = MAP_0F, .prefix = prefix, .byte = code + 1};
}

static struct decoded scalar(UInt flops, Bool is_double)
{
	return (struct decoded){.flops = flops, .is_double = is_double};
}

static struct decoded packed(struct opcode op, UInt flops_per_lane, Bool is_double)
{
	UInt lanes = (op.vex_l ? 32U : 16U) / (is_double ? 8 : 4);

	return (struct decoded){
		.flops = flops_per_lane * lanes, .is_double = is_double, .is_vector = True};
}

static struct decoded decode_plain(struct opcode op)
{
	switch (*op.byte) {
	case 0x70 ... 0x7f: /* jcc */
		return (struct decoded){.branch = CONDITIONAL_BRANCH, .negated = *op.byte & 1};
	case 0xe0 ... 0xe3: /* loop, jrcxz */
		return (struct decoded){.branch = CONDITIONAL_BRANCH};
	case 0xc2 ... 0xc3: /* ret */
	case 0xe8 ... 0xe9: /* call, jmp */
	case 0xeb:
		return (struct decoded){.branch = UNCONDITIONAL_BRANCH};
	case 0xff: {
		Int operation = op.byte[1] >> 3 & 7;

		if (operation >= 2 && operation <= 5) /* indirect call, jmp */
			return (struct decoded){.branch = UNCONDITIONAL_BRANCH};
	}
	}
	return (struct decoded){0};
}

static struct decoded decode_0f(struct opcode op)
{
	switch (*op.byte) {
	case 0x80 ... 0x8f: /* jcc */
		return (struct decoded){.branch = CONDITIONAL_BRANCH, .negated = *op.byte & 1};
	case 0x2b: /* movntps, movnti, movntdq */
	case 0xc3:
	case 0xe7:
		return (struct decoded){.bypasses_caches = True};
	case 0x51 ... 0x53: /* sqrt, rsqrt, rcp */
	case 0x58 ... 0x59: /* add, mul */
	case 0x5c ... 0x5f: /* sub, min, div, max */
		if (op.prefix == PREFIX_F2 || op.prefix == PREFIX_F3)
			return scalar(1, op.prefix == PREFIX_F2);
		return packed(op, 1, op.prefix == PREFIX_66);
	case 0x7c ... 0x7d: /* hadd, hsub */
	case 0xd0:	    /* addsub */
		return packed(op, 1, op.prefix == PREFIX_66);
	}
	return (struct decoded){0};
}

static struct decoded decode_0f38(struct opcode op)
{
	switch (*op.byte) {
	case 0x96 ... 0x9f: /* fused multiply-adds, in their three orders of operands */
	case 0xa6 ... 0xaf:
	case 0xb6 ... 0xbf:
		if ((*op.byte & 0x09) == 0x09)
			return scalar(2, op.vex_w);
		return packed(op, 2, op.vex_w);
	}
	return (struct decoded){0};
}

static struct decoded decode_0f3a(struct opcode op)
{
	Bool is_double = *op.byte & 1;

	switch (*op.byte) {
	case 0x40 ... 0x41: /* dpps, dppd */
		return packed(op, 2, is_double);
	case 0x68 ... 0x6f: /* AMD's FMA4 */
	case 0x78 ... 0x7f:
		return *op.byte & 2 ? scalar(2, is_double) : packed(op, 2, is_double);
	}
	return (struct decoded){0};
}

struct decoded decode(const UChar *code)
{
	struct opcode op = find_opcode(code);

	switch (op.map) {
	case MAP_PLAIN:
		return decode_plain(op);
	case MAP_0F:
		return decode_0f(op);
	case MAP_0F38:
		return decode_0f38(op);
	default:
		return decode_0f3a(op);
	}
}

/* These have a VEX prefix, where the rest of AVX-512 has EVEX. */
static Bool uses_mask_registers(struct opcode op)
{
	UChar byte = *op.byte;

	if (op.map == MAP_0F3A)
		return byte >= 0x30 && byte <= 0x33;
	return op.map == MAP_0F &&
	       ((byte >= 0x41 && byte <= 0x4b) || (byte >= 0x90 && byte <= 0x99));
}

const HChar *explain_unknown(const UChar *code)
{
	struct opcode op = find_opcode(code);
	UChar byte = *op.byte;

	if (op.map == MAP_0F && (byte == 0x0b || byte == 0xb9 || byte == 0xff)) /* ud2, ud1, ud0 */
		return NULL;
	if ((op.map == MAP_PLAIN && byte == 0x62) || uses_mask_registers(op))
		return "an AVX-512 instruction, which Valgrind cannot run. Build that code with "
		       "-mno-avx512f, or with -march=x86-64-v3 in place of -march=native";
	if (op.map == MAP_0F && byte == 0x33)
		return "rdpmc, which reads a real counter. Run that code without the simulator";
	return "an instruction that Valgrind cannot run. If the program works without the "
	       "simulator, build that code with -march=x86-64-v3";
}
