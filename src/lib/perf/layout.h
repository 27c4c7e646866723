/* Which counter goes into which group. Once it is open, only its groups' readings change. */
#ifndef EZ_PERF_LAYOUT_H
#define EZ_PERF_LAYOUT_H

#include "lib/perf/group.h"
#include "lib/source.h"

/* A term of an event, and the counter that serves it. */
struct ez_link {
	const char *name; /* the event's */
	int weight;
	uint16_t group, member;
	uint8_t position;   /* of the event in the set */
	bool ends_subtotal; /* a subtotal's terms are in one group, and are summed unscaled */
};

struct ez_layout {
	const struct ez_machine *machine; /* null outside the core family */
	bool multiplexed;
	bool read_from_outside;	 /* its clock stands still while its thread sleeps */
	bool user_read;		 /* the groups are fit to be read in user space */
	uint32_t covered_cores;	 /* the core types that have a group */
	uint32_t complete_cores; /* and those that have every event */

	unsigned link_count, group_count;
	struct ez_link *links;	  /* in the order of the events */
	struct ez_group **groups; /* begin reads them in this order, and end in reverse */
};

/* layout comes zeroed, and is to be closed even after a failure. */
int ez_layout_open(struct ez_layout *layout, const struct ez_request *request,
		   struct ez_failure *failure);
void ez_layout_close(struct ez_layout *layout, bool inherited);

static inline bool ez_layout_is_hybrid(const struct ez_layout *layout)
{
	return layout->machine && layout->machine->pmu_count > 1;
}

#endif
