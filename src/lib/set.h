/* Events of any mix of sources, open for one thread. */
#ifndef EZ_SET_H
#define EZ_SET_H

#include "lib/event.h"
#include "lib/failure.h"

struct ez_set;

/* What the environment asks for. */
struct ez_options ez_options_from_environment(void);

/* Opens 1 to EZPM_MAX_EVENTS events, and proves that they run. The events must outlive the set. */
int ez_set_open(const struct ez_event *const *events, unsigned count, struct ez_options options,
		struct ez_set **opened, struct ez_failure *failure);

/* Whether ez_set_open would succeed. takes_turns may be null. */
int ez_set_try(const struct ez_event *const *events, unsigned count, struct ez_options options,
	       bool *takes_turns, struct ez_failure *failure);

/* Takes a null set too. */
void ez_set_close(struct ez_set *set);

/*
 * Gives the counters back, until the next begin opens them again. The library does this itself
 * for every set in the child of a fork, and for one whose descriptor the program has closed.
 */
void ez_set_release(struct ez_set *set);

/* Whether its counts may be estimates. */
bool ez_set_takes_turns(const struct ez_set *set);

/* After a failure, counts holds nothing of use, and no interval is open. These may change errno. */
int ez_set_begin(struct ez_set *set, struct ez_failure *failure);
int ez_set_end(struct ez_set *set, unsigned long *counts, struct ez_failure *failure);

/*
 * Ends the interval, and begins the next at the same reading. Only where a thread reads several
 * groups of its own through the kernel are those reads in neither interval. It keeps errno.
 */
int ez_set_lap(struct ez_set *set, unsigned long *counts, struct ez_failure *failure);

#endif
