/*
 * A set's begin and end in steps, for the six calls. They read the core's counters themselves, so
 * that as few instructions as can be lie between the two readings. tool.h has the rest.
 */
#ifndef EZ_SET_H
#define EZ_SET_H

#include "lib/source.h"
#include "lib/tool.h"

/* All of begin but ez_direct_start, which is due next if *direct is not null. */
int ez_set_begin_sources(struct ez_set *set, struct ez_direct **direct, struct ez_failure *failure);

/* In place of an ez_direct_start that has failed. */
int ez_set_begin_by_kernel(struct ez_set *set, struct ez_failure *failure);

/*
 * All of end but ez_direct_stop. stopped: that was called, and succeeded. Even after a failure,
 * coverage (which may be null) has each event's share of the interval; 0 where unknown.
 */
int ez_set_end_sources(struct ez_set *set, bool stopped, unsigned long *counts, double *coverage,
		       struct ez_failure *failure);

/* What most sets come down to. While the counters stay in place, an interval needs nothing else. */
struct ez_shortcut {
	struct ez_direct *direct;   /* null if the set has no shortcut */
	struct ez_reader *accounts; /* the set's only other source, or null */
};
struct ez_shortcut ez_set_shortcut(const struct ez_set *set);

/* Whether its counts may be estimates. */
bool ez_set_is_multiplexed(const struct ez_set *set);

/*
 * Gives the counters back, until the next begin opens them again. The library does this itself
 * for every set in the child of a fork, and for one whose descriptor the program has closed.
 */
void ez_set_release(struct ez_set *set);
bool ez_set_is_open(const struct ez_set *set);
int ez_set_reopen(struct ez_set *set, struct ez_failure *failure);

/* For the child of a fork, under the library's lock. */
void ez_release_inherited_sets(void);

#endif
