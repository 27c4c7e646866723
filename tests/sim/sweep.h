/* Makes each system call and allocation of a whole run of calls fail in turn. */
#ifndef SIM_SWEEP_H
#define SIM_SWEEP_H

#include <time.h>

#include "support/check.h"

#define SWEEP_MAX_EVENTS 8

/* As an event's most: the thread's CPU time from before begin to after end. */
#define SWEEP_CPU_TIME (~0UL)

static inline unsigned long cpu_nanoseconds(void)
{
	struct timespec time;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
	return (unsigned long)(time.tv_sec * 1000000000 + time.tv_nsec);
}

struct scenario {
	const char *names[SWEEP_MAX_EVENTS + 1];
	void (*prepare)(const struct scenario *scenario); /* in each fresh process, or null */
	void (*ready)(void);				  /* once the events are set, or null */
	/* The work of an interval. Gives the least and the most that each event may count. */
	void (*work)(const struct scenario *scenario, unsigned round, unsigned long *least,
		     unsigned long *most);
	int (*held)(void); /* descriptors and mappings */
	const void *context;
};

/*
 * A call may fail only when it met a fault, with that fault's code, and must work when it is made
 * again. No count may be wrong, and nothing may be left that a run without faults frees.
 */
void sweep(const struct scenario *chosen);

#endif
