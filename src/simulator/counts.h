/* The counts of each thread and function, and how executed code adds to them. */
#ifndef EZ_SIMULATOR_COUNTS_H
#define EZ_SIMULATOR_COUNTS_H

#include <pub_tool_basics.h>

#include "simulator/protocol.h"

struct function {
	struct function *older;
	const HChar *name;
	ULong counts[EZ_SIM_COUNTERS];
};

/* An instruction, or an exit from the block in the middle of one. */
struct step {
	Addr address;
	struct function *function; /* null without --functions */
	ULong exits;		   /* how often it was taken */
	UShort counts[EZ_SIM_FIRST_MODELLED];
	Bool is_exit;
};

/*
 * Straight code that Valgrind translates as one. As it runs, it counts only its runs and its exits.
 * They are multiplied out when someone needs the counts.
 */
struct block {
	struct block *next_in_table; /* these two make it a VgHashNode */
	Addr address;
	struct block *next_pending;
	ULong runs;
	UInt step_count;
	struct step steps[];
};

extern Bool models_on;
extern ULong *thread_counts; /* of the running thread */
extern struct block *running_block;

/* Adds to the running thread, and to the function if there is one. */
static inline void add_count(struct function *function, enum ez_sim_counter counter, ULong amount)
{
	thread_counts[counter] += amount;
	if (function)
		function->counts[counter] += amount;
}

/* Use this to read counts: it adds the cost of the misses to the cycles. */
ULong get_count(const ULong *counts, enum ez_sim_counter counter);

/* A block calls this as its runs leave 0. */
void mark_pending(struct block *block);
void add_pending_blocks(void);

/* The running block got no further than the instruction before this address. */
void cut_running_block(Addr fault);

#endif
