/* The models of the data caches and of branch prediction. */
#ifndef EZ_SIMULATOR_MODELS_H
#define EZ_SIMULATOR_MODELS_H

#include "simulator/counts.h"

/* Takes the value of --caches. */
Bool set_cache_sizes(const HChar *text);

/* What each thread has to itself: the first two cache levels, and a branch predictor. */
struct core;

/* Makes the core if it is null. */
void use_core(struct core **chosen);
void free_core(struct core *unused);

void model_load(struct function *function, Addr address, UWord size);
void model_store(struct function *function, Addr address, UWord size);
void model_conditional_branch(struct function *function, Addr address, UWord taken);
void model_indirect_branch(struct function *function, Addr address, Addr target);

#endif
