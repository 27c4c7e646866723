/* Loops that do a known amount of work, to hold counts against. */
#ifndef EZ_WORKLOADS_H
#define EZ_WORKLOADS_H

#include <stdbool.h>
#include <stdint.h>

#define EZ_MAX_WORKLOADS 24

/* In place of a number that is up to the compiler. Never so on x86-64 and arm64. */
#define EZ_WORKLOAD_UNKNOWN (-1)

/* As wide as the longest SVE vector. */
union ez_lanes {
	_Alignas(64) float singles[64];
	double doubles[32];
	uint64_t word;
};

/*
 * A kernel leaves a trace of its work here. An addition adds step to sum, lane by lane, and an
 * FMA adds its square. A load adds step.word to sum.word. A store changes sum.word.
 */
struct ez_workload_data {
	union ez_lanes sum, step;
};

struct ez_workload {
	const char *name;
	void (*kernel)(unsigned long turns, struct ez_workload_data *data); /* turns is above 0 */
	/* Per turn. An FMA is two FLOPs. */
	int instructions, single_flops, double_flops, loads, stores;
};

/* Fills list with the workloads that this CPU can run, and returns their number. */
unsigned ez_workloads(struct ez_workload list[EZ_MAX_WORKLOADS]);

/* Loads a word and flushes its cache line, once a turn. False where no such loop is written. */
bool ez_workload_misses(unsigned long turns);

/* Beyond its turns, a call costs no FLOPs and under 200 instructions, loads or stores. */
static inline void ez_workload_run(const struct ez_workload *workload, unsigned long turns)
{
	struct ez_workload_data data = {0};

	if (turns > 0)
		workload->kernel(turns, &data);
}

#endif
