#include "simulator/counts.h"

Bool models_on;
ULong *thread_counts;
struct block *running_block;

static struct block *pending;

/* An instruction takes one cycle, and a miss so many more. docs/simulation.md states this. */
static const UInt cycles_of[EZ_SIM_COUNTERS] = {
	[EZ_SIM_L1_LOAD_MISSES] = 10,  [EZ_SIM_L1_STORE_MISSES] = 10,
	[EZ_SIM_L2_LOAD_MISSES] = 30,  [EZ_SIM_L2_STORE_MISSES] = 30,
	[EZ_SIM_L3_LOAD_MISSES] = 100, [EZ_SIM_L3_STORE_MISSES] = 100,
	[EZ_SIM_BRANCH_MISSES] = 15,
};

ULong get_count(const ULong *counts, enum ez_sim_counter counter)
{
	ULong count = counts[counter];

	if (counter == EZ_SIM_CYCLES)
		for (Int miss = EZ_SIM_FIRST_MODELLED; miss < EZ_SIM_COUNTERS; miss++)
			count += counts[miss] * cycles_of[miss];
	return count;
}

static void add_step(const struct step *step, ULong times)
{
	for (enum ez_sim_counter counter = 0; counter < EZ_SIM_FIRST_MODELLED; counter++)
		if (step->counts[counter])
			add_count(step->function, counter, times * step->counts[counter]);
	if (models_on)
		add_count(step->function, EZ_SIM_CYCLES, times * step->counts[EZ_SIM_INSTRUCTIONS]);
}

void mark_pending(struct block *block)
{
	block->next_pending = pending;
	pending = block;
}

void add_pending_blocks(void)
{
	for (; pending; pending = pending->next_pending) {
		for (UInt i = 0; i < pending->step_count; i++) {
			struct step *step = &pending->steps[i];

			add_step(step, step->is_exit ? step->exits : pending->runs);
			pending->runs -= step->exits;
			step->exits = 0;
		}
		pending->runs = 0;
	}
}

void cut_running_block(Addr fault)
{
	struct block *block = running_block;

	block->runs--;
	for (UInt i = 0; i < block->step_count && block->steps[i].address < fault; i++)
		if (!block->steps[i].is_exit)
			add_step(&block->steps[i], 1);
	add_pending_blocks(); /* a block with no runs must not stay on the list */
}
