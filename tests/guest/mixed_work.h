/* An x86 loop that does some of everything, and what each portable name must count for it. */
#ifndef MIXED_WORK_H
#define MIXED_WORK_H

#include "guest/thief.h"

#define CHECK_REFUSED(call, code, words)                                                           \
	(CHECK_EQUAL(call, code), CHECK_CONTAINS(ezpm_last_error(), words))

static inline void mixed_work(unsigned long turns)
{
	long memory = 0;

	__asm__ volatile("vzeroall\n"
			 "1: vaddsd %%xmm0, %%xmm0, %%xmm1\n"
			 "vmulss %%xmm0, %%xmm0, %%xmm1\n"
			 "vaddpd %%xmm0, %%xmm0, %%xmm1\n"
			 "vdivps %%xmm2, %%xmm2, %%xmm1\n"
			 "vfmadd231pd %%ymm0, %%ymm0, %%ymm3\n"
			 "vaddps %%ymm0, %%ymm0, %%ymm1\n"
			 ".rept 8\n mov %[memory], %%rax\n .endr\n"
			 ".rept 3\n mov %%rax, %[memory]\n .endr\n" EZ_SPIN_TURN
			 : [turns] "+r"(turns), [memory] "+m"(memory)
			 :
			 : "cc", "rax", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6",
			   "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14",
			   "xmm15");
}

struct known_event {
	const char *name;
	unsigned long per_turn;
	unsigned long most_added; /* by the calls around the loop */
};

static const struct known_event known_events[] = {
	{"FP_OPS_RETIRED", 24, 0},
	{"branches", 1, 2 * CALL_INSTRUCTIONS},
	{"LOADS_RETIRED", 8, 2 * CALL_INSTRUCTIONS},
	{"STORES_RETIRED", 3, 2 * CALL_INSTRUCTIONS},
	{"CPU_CYCLES", 20, 5 * CALL_INSTRUCTIONS},
	{"INSTRUCTIONS_RETIRED", 19, 5 * CALL_INSTRUCTIONS},
	{"FP_OPS_DOUBLE", 11, 0},
	{"FP_OPS_SINGLE", 13, 0},
	{"L1D_MISSES", 4, CALL_INSTRUCTIONS},
	{"LLC_MISSES", 1, CALL_INSTRUCTIONS},
};

/* A set of known_events, as bits. */
enum {
	FLOPS = 1 << 0,
	BRANCHES = 1 << 1,
	LOADS = 1 << 2,
	STORES = 1 << 3,
	CYCLES = 1 << 4,
	INSTRUCTIONS = 1 << 5,
	DOUBLE_FLOPS = 1 << 6,
	SINGLE_FLOPS = 1 << 7,
	L1D_MISSES = 1 << 8,
	LLC_MISSES = 1 << 9,
	ALL_KNOWN = (1 << LENGTH(known_events)) - 1,
};

static inline int set_known_events(unsigned set)
{
	int ids[LENGTH(known_events)] = {0}, count = 0;

	for (size_t event = 0; event < LENGTH(known_events); event++)
		if (set >> event & 1)
			ids[count++] = ezpm_lookup(known_events[event].name);
	return ezpm_set_events(ids, count);
}

/* Each count may be out by this many percent. */
static inline void check_known_counts(unsigned set, const unsigned long *counts,
				      unsigned long turns, unsigned long percent)
{
	for (size_t event = 0; event < LENGTH(known_events); event++) {
		const struct known_event *known = &known_events[event];
		unsigned long truth = known->per_turn * turns, error = truth * percent / 100;

		if (!(set >> event & 1))
			continue;
		if (*counts < truth - error || *counts > truth + error + known->most_added)
			FAIL("in set %#x, %s is %lu, not %lu", set, known->name, *counts, truth);
		counts++;
	}
}

#endif
