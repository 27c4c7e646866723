/* What an instruction is, from its bytes. Valgrind's own form of it no longer tells. */
#ifndef EZ_SIMULATOR_DECODE_H
#define EZ_SIMULATOR_DECODE_H

#include <pub_tool_basics.h>

enum branch {
	NO_BRANCH,
	CONDITIONAL_BRANCH,
	UNCONDITIONAL_BRANCH
};

struct decoded {
	enum branch branch;
	Bool negated; /* Valgrind tests the opposite condition, and swaps the destinations */
	Bool bypasses_caches;
	UInt flops;
	Bool is_double;
	Bool is_vector;
};

struct decoded decode(const UChar *code);

/*
 * For an instruction that Valgrind does not know: what it is, and what to do about it. Null if it
 * is meant to be illegal.
 */
const HChar *explain_unknown(const UChar *code);

#endif
