/* A perf group: counters that the kernel runs together, or not at all. */
#ifndef EZ_PERF_GROUP_H
#define EZ_PERF_GROUP_H

#include "lib/event.h"
#include "lib/failure.h"

/* ez_group_read's answer for a pinned group that has lost its counters. */
#define EZ_EVICTED 1

/* As read() gives it. */
struct ez_reading {
	uint64_t size, enabled, running;
	struct {
		uint64_t value, id;
	} counters[];
};

struct ez_group {
	unsigned core, size;
	uint64_t leader_id;
	struct ez_reading *start, *stop, *spare;
	struct ez_member {
		int fd; /* -1 where the mapping keeps the event alive */
		const volatile struct perf_event_mmap_page *page; /* or null */
	} members[];
};

struct ez_group_request {
	const struct ez_core_pmu *pmu; /* null outside the core family */
	unsigned core, size;
	const struct ez_native *const *natives;
	bool takes_turns; /* not pinned */
	bool user_read;
	const struct ez_native *refused; /* set by a failure that is due to one native */
};

/* The group is left running. A pinned one is shown to have its counters. */
int ez_group_open(struct ez_group_request *request, struct ez_group **opened,
		  struct ez_failure *failure);
void ez_group_close(struct ez_group *group, bool inherited);

static inline size_t ez_reading_size(unsigned members)
{
	return sizeof(struct ez_reading) + members * 2 * sizeof(uint64_t);
}

/* What it means that read() gave this in place of a reading. */
int ez_group_misread(const struct ez_group *group, long length, struct ez_failure *failure);

/* Returns 0, EZ_EVICTED or an error. */
static inline int ez_group_read(const struct ez_group *group, struct ez_reading *reading,
				struct ez_failure *failure)
{
	size_t size = ez_reading_size(group->size);
	long length = ez_sys_perf_read(group->members[0].fd, reading, size);

	if (length == (long)size && reading->counters[0].id == group->leader_id)
		return 0;
	return ez_group_misread(group, length, failure);
}

/* Asks again for the counters of a group that was evicted or switched off. */
int ez_group_revive(const struct ez_group *group, struct ez_failure *failure);

#endif
