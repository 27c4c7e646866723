/* The perf source's state, shared by its layout, its readings and its arithmetic. */
#ifndef EZ_PERF_H
#define EZ_PERF_H

#include "lib/perf/direct.h"
#include "lib/perf/group.h"
#include "lib/source.h"

/* A term of an event, and the counter that serves it. They are in the order of the events. */
struct ez_link {
	int weight;
	uint16_t group, member;
	uint8_t event;
	bool ends_bundle; /* a bundle's terms are in one group, and are summed before any scaling */
};

struct ez_perf {
	struct ez_reader reader;
	const struct ez_machine *machine; /* null outside the core family */
	unsigned event_count, link_count, group_count;
	const char **names; /* of the events */
	struct ez_link *links;
	struct ez_group **groups; /* begin reads them in this order, and end in reverse */

	uint32_t covered_cores;	 /* the core types that have a group */
	uint32_t complete_cores; /* and those that have every event */
	uint32_t leader_locks;	 /* their sum, as ez_perf_may_be_off last saw it */

	struct ez_direct *direct; /* null if every reading goes through the kernel */
	struct ez_group *home;	  /* the group that direct is anchored on, or null */
	unsigned long *direct_counts;
	bool stayed_home; /* direct_counts has the whole interval */
	bool evicted;	  /* the next begin must ask for the counters again */
};

static inline bool ez_perf_is_hybrid(const struct ez_perf *perf)
{
	return perf->machine && perf->machine->pmu_count > 1;
}

static inline bool ez_perf_reads_directly(const struct ez_perf *perf,
					  const struct ez_request *request)
{
	return EZ_ARCH_READS_COUNTERS && request->options.user_read && perf->machine &&
	       !perf->reader.multiplexed;
}

/* Fills in the links, and opens the groups. The arrays have room for every term. */
int ez_perf_lay_out(struct ez_perf *perf, const struct ez_request *request,
		    struct ez_failure *failure);
void ez_perf_close_groups(struct ez_perf *perf, bool inherited);

/* Prepares user-space reads, if every counter has its page. */
int ez_perf_prepare_direct(struct ez_perf *perf, struct ez_failure *failure);

/*
 * Whether the groups may have been switched off since the last such call. It is seldom true, as
 * stopping a hardware counter changes its page. Other events' pages do not tell.
 */
bool ez_perf_may_be_off(struct ez_perf *perf);

/* Anchors direct on the group that is running here, and notes its times. False if it cannot. */
bool ez_perf_anchor(struct ez_perf *perf);
void ez_perf_drop_anchor(struct ez_perf *perf);

/* For an interval that outlived its anchor. Fills home's start; returns whether stop too. */
bool ez_perf_read_pages(struct ez_perf *perf);

int ez_perf_collect(struct ez_reader *reader, unsigned long *counts, double *coverage,
		    struct ez_failure *failure);
int ez_perf_switched_off(struct ez_perf *perf, struct ez_failure *failure);

#endif
