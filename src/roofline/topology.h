/* Where the threads that measure the roofs run, and the caches that they have there. */
#ifndef EZ_ROOFLINE_TOPOLOGY_H
#define EZ_ROOFLINE_TOPOLOGY_H

#include <stddef.h>

#define EZ_CACHE_LEVELS 3

struct ez_cache {
	size_t size;  /* in bytes; 0 if there is none, or the kernel does not tell */
	size_t share; /* the size, divided among the threads that use this cache */
};

struct ez_placement {
	unsigned cpu;
	struct ez_cache caches[EZ_CACHE_LEVELS];
};

/*
 * Spreads threads evenly over the cores that this process may use, and only then over their other
 * hardware threads. Lowers *threads to the number of CPUs. The array is to be freed.
 */
struct ez_placement *ez_place_threads(unsigned *threads);

#endif
