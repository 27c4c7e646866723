/* Looking an event up, or opening it, takes more stack than some threads have. */
#ifndef REC_STACK_H
#define REC_STACK_H

/* Makes the call on the thread's own stack if that has room, and otherwise on a borrowed one. */
void rec_call_with_large_stack(void (*function)(void *), void *argument);

#endif
