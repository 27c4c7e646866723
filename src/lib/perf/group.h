/* A perf group: counters that the kernel runs together, or not at all. */
#ifndef EZ_PERF_GROUP_H
#define EZ_PERF_GROUP_H

#include "lib/event.h"
#include "lib/failure.h"
#include "lib/sys.h"

struct ez_times {
	uint64_t enabled, running;
};

/* As read() gives it. */
struct ez_reading {
	uint64_t size;
	struct ez_times times;
	struct {
		uint64_t value, id;
	} counters[];
};

struct ez_group {
	unsigned core, size;
	bool has_bad_counters, lacks_a_page;
	struct ez_reading *start, *stop, *spare; /* they follow the members, in one block */
	struct ez_member {
		int fd; /* -1 where the mapping keeps the event alive */
		uint32_t bad_counters;
		uint64_t id;					  /* the kernel's, to know fd by */
		const volatile struct perf_event_mmap_page *page; /* or null */
	} members[];
};

struct ez_group_request {
	const struct ez_core_pmu *pmu; /* null outside the core family */
	unsigned core, size;
	const struct ez_term *const *terms;
	pid_t thread;
	bool multiplexed; /* not pinned */
	bool user_read;
	const struct ez_term *refused; /* set by a failure that is due to one term */
};

/* The group is left running. A pinned one is shown to have its counters. */
int ez_group_open(struct ez_group_request *request, struct ez_group **opened,
		  struct ez_failure *failure);
void ez_group_close(struct ez_group *group, bool inherited);

enum ez_group_state {
	EZ_GROUP_RUNS,
	EZ_GROUP_EVICTED,      /* it is pinned, and has lost its counters */
	EZ_GROUP_SWITCHED_OFF, /* it reads as if it ran, but its clock stands still */
	EZ_GROUP_MISPLACED,    /* an event is on a counter that cannot count it */
	EZ_GROUP_FAILED,       /* the failure says why */
};

enum ez_group_state ez_group_read(const struct ez_group *group, struct ez_reading *reading,
				  struct ez_failure *failure);

/* Asks again for the counters of a group that was evicted or switched off. */
int ez_group_revive(const struct ez_group *group, struct ez_failure *failure);

/* number: a mapped page's index less one. Fixed counters have high numbers. */
static inline bool ez_is_bad_counter(const struct ez_member *member, uint32_t number)
{
	return number < 32 && (member->bad_counters >> number & 1);
}

#endif
