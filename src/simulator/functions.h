/* Which function an instruction counts for. */
#ifndef EZ_SIMULATOR_FUNCTIONS_H
#define EZ_SIMULATOR_FUNCTIONS_H

#include "simulator/counts.h"

extern struct function *newest_function;

/* Until this is called, there are no functions. */
void start_functions(void);

/* Takes the function of the instruction before, if that is known. */
struct function *function_at(Addr address, struct function *before);

/* Tells of a constant in a function's code, which may be the address of its OpenMP body. */
void note_reference(struct function *from, Addr to);

#endif
