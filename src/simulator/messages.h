/* What the user hears from the simulator: why a program could not run, and nothing else. */
#ifndef EZ_SIMULATOR_MESSAGES_H
#define EZ_SIMULATOR_MESSAGES_H

#include <pub_tool_basics.h>

/* The running thread is about to get SIGILL for an instruction that Valgrind does not know. */
void note_unknown_instruction(Addr address);

/* Forgets that instruction once its thread has got past it, as a probe of the CPU does. */
void check_for_recovery(ThreadId thread);

/* For the end of the process. */
void report_unknown_instruction(void);

#endif
