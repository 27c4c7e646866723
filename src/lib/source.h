/* From descriptions to counts: what all sources of events have in common. */
#ifndef EZ_SOURCE_H
#define EZ_SOURCE_H

#include "ezpm.h"
#include "lib/event.h"
#include "lib/failure.h"

/* Events of one family and domain. They may repeat. */
struct ez_request {
	struct ez_options options;
	unsigned count;
	const struct ez_event *events[EZPM_MAX_EVENTS];
	unsigned char positions[EZPM_MAX_EVENTS]; /* of the events in the set */
};

struct ez_direct;

/* A request, open for one thread. The first member of each source's own state. */
struct ez_reader {
	const struct ez_source *source;
	uint64_t positions; /* a bit for each of its events in the set */
	bool multiplexed;   /* its counts may be estimates */

	/*
	 * Not null while its counters can be read in user space. The set then reads them itself,
	 * after begin, and calls end and collect only if they have not stayed in place.
	 */
	struct ez_direct *direct;
};

/*
 * open and close run under the library's lock. The others take no lock and allocate nothing, and
 * their caller preserves errno. If a failure's errno is EBADF or ESTALE, the set is opened afresh.
 */
struct ez_source {
	int (*open)(const struct ez_request *request, struct ez_reader **reader,
		    struct ez_failure *failure);
	int (*begin)(struct ez_reader *reader, struct ez_failure *failure);
	/* Only reads, since other sources are still counting. */
	int (*end)(struct ez_reader *reader, struct ez_failure *failure);
	/* Both arrays are by position in the set. coverage comes as 1, for it to lower. */
	int (*collect)(struct ez_reader *reader, unsigned long *counts, double *coverage,
		       struct ez_failure *failure);
	/* Makes the last end's reading the next interval's start. False if that takes a begin. */
	bool (*begin_at_end)(struct ez_reader *reader);
	/*
	 * Releases what the reader holds, if anything, before the set frees it. inherited: in the
	 * child of a fork, which has the descriptors but no mappings.
	 */
	void (*close)(struct ez_reader *reader, bool inherited);
};

extern const struct ez_source ez_perf_source, ez_account_source, ez_plugin_source,
	ez_simulated_source;

/* The perf source's begin, for when its counters have just moved: it leaves direct null. */
int ez_perf_begin_by_kernel(struct ez_reader *reader, struct ez_failure *failure);

#endif
