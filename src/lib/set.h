/* Events of any mix of sources, open for the calling thread. */
#ifndef EZ_SET_H
#define EZ_SET_H

#include "lib/source.h"

struct ez_set {
	unsigned size;
	bool multiplexed;	  /* its counts may be estimates */
	struct ez_direct *direct; /* not null if this alone can give every count */
	double *coverage;	  /* of the last ez_set_end, for each event; 0 where unknown */

	unsigned part_count;
	struct ez_set_part {
		const struct ez_source *source;
		struct ez_reader *reader;
		unsigned size;
		const unsigned char *positions; /* of the reader's events in the set */
	} parts[];
};

/* What the environment asks for. */
struct ez_options ez_options_from_environment(void);

/*
 * Opens 1 to EZPM_MAX_EVENTS events, and proves that they run. The events must outlive the set.
 * The caller holds the library's lock here and in close, so that a fork sees no half-open set.
 */
int ez_set_open(const struct ez_event *const *events, unsigned count, struct ez_options options,
		struct ez_set **opened, struct ez_failure *failure);

/* Takes a null set too. inherited: see struct ez_source. */
void ez_set_close(struct ez_set *set, bool inherited);

/* After a failure, counts holds nothing of use. Both may change errno. */
int ez_set_begin(struct ez_set *set, struct ez_failure *failure);
int ez_set_end(struct ez_set *set, unsigned long *counts, struct ez_failure *failure);

#endif
