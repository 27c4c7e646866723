#include "lib/perf/group.h"

#include <errno.h>
#include <stdlib.h>

#include "ezpm.h"
#include "lib/cpus/errata.h"
#include "lib/perf/errors.h"

static size_t reading_size(unsigned members)
{
	return sizeof(struct ez_reading) + members * 2 * sizeof(uint64_t);
}

static struct perf_event_attr attributes(const struct ez_group_request *request, unsigned member)
{
	struct perf_event_attr attr =
		ez_attributes_of(&request->terms[member]->native, request->pmu);

	attr.read_format |= PERF_FORMAT_GROUP | PERF_FORMAT_ID;
	/* Siblings that join a running leader would not count until the next context switch. */
	if (member == 0) {
		attr.disabled = 1;
		attr.pinned = !request->multiplexed;
		attr.enable_on_exec = 1; /* or Arm leaves the leader out when it checks the fit */
	}
	if (request->pmu && request->user_read && attr.config1 == 0)
		attr.config1 = request->pmu->user_read_config1;
	return attr;
}

static int add_member(struct ez_group *group, struct ez_group_request *request,
		      struct ez_failure *failure)
{
	bool leads = group->size == 0;
	const struct ez_term *term = request->terms[group->size];
	struct perf_event_attr attr = attributes(request, group->size);
	int fd = ez_sys_perf_open(&attr, request->thread, leads ? -1 : group->members[0].fd);

	if (fd < 0) {
		request->refused = term;
		return ez_perf_refusal(fd, &term->native, request->pmu, !leads, failure);
	}

	/* Mapping comes before enabling, or the page starts with a wrong offset. */
	struct ez_member *member = &group->members[group->size++];
	if (!leads || request->pmu)
		ez_sys_perf_map(fd, &member->page);
	group->lacks_a_page |= !member->page;
	member->bad_counters = request->pmu ? ez_bad_counters_of(request->pmu, term) : 0;
	group->has_bad_counters |= member->bad_counters != 0;

	bool keeps_descriptor = leads || !member->page;
	int error = keeps_descriptor ? ez_sys_perf_id(fd, &member->id) : 0;
	member->fd = keeps_descriptor && !error ? fd : -1;
	if (member->fd < 0)
		ez_sys_close(fd);
	return error ? ez_fail_errno(failure, error, "identify a counter") : 0;
}

/* Whether the kernel takes no more copies of the member than there are counters that count it. */
static bool kernel_avoids(uint32_t bad_counters, const struct ez_group_request *request,
			  unsigned member)
{
	struct perf_event_attr attr = attributes(request, member);
	const int good = __builtin_ctz(bad_counters);
	int copies[33], opened = 0;

	/* Only the lowest counters can be told apart by their number. */
	if (good == 0 || request->pmu->unknown_to_kernel)
		return false;
	for (attr.pinned = 0; opened <= good; opened++) {
		attr.disabled = opened == 0;
		copies[opened] = ez_sys_perf_open(&attr, 0, opened ? copies[0] : -1);
		if (copies[opened] < 0)
			break;
	}
	const bool avoids = opened > 0 && opened <= good && copies[opened] == -EINVAL;
	while (opened > 0)
		ez_sys_close(copies[--opened]);
	return avoids;
}

/* The kernel names an event's counter only in its mapped page, and only if it allows rdpmc. */
static bool may_miscount_unseen(struct ez_group *group, const struct ez_group_request *request)
{
	for (unsigned i = 0; i < group->size; i++) {
		struct ez_member *member = &group->members[i];

		if (!member->bad_counters ||
		    (!request->multiplexed && member->page && member->page->cap_user_rdpmc))
			continue;
		if (!kernel_avoids(member->bad_counters, request, i))
			return true;
		member->bad_counters = 0;
	}
	return false;
}

static int start(struct ez_group *group, const struct ez_group_request *request,
		 struct ez_failure *failure)
{
	if (may_miscount_unseen(group, request))
		return ez_perf_counters_unknown(request->multiplexed, failure);
	if (ez_group_revive(group, failure) < 0)
		return failure->code;

	enum ez_group_state state = ez_group_read(group, group->start, failure);
	if (state == EZ_GROUP_EVICTED)
		return ez_perf_no_room(failure);
	if (state == EZ_GROUP_MISPLACED)
		return ez_perf_misplaced(EZPM_ERR_CONFLICT, failure);
	return state == EZ_GROUP_RUNS ? 0 : failure->code;
}

int ez_group_open(struct ez_group_request *request, struct ez_group **opened,
		  struct ez_failure *failure)
{
	const size_t own = sizeof(struct ez_group) + request->size * sizeof(struct ez_member);
	const size_t each = reading_size(request->size);
	char *block = ez_sys_allocate(own + 3 * each);
	struct ez_group *group = (void *)block;
	int result = 0;

	if (!block)
		return ez_fail_memory(failure);
	group->core = request->core;
	group->start = (void *)(block + own);
	group->stop = (void *)(block + own + each);
	group->spare = (void *)(block + own + 2 * each);
	while (result == 0 && group->size < request->size)
		result = add_member(group, request, failure);
	if (result == 0)
		result = start(group, request, failure);
	if (result < 0)
		ez_group_close(group, false);
	else
		*opened = group;
	return result;
}

/* A program that closes all descriptors may since have put a file of its own in their place. */
static bool is_still_ours(const struct ez_member *member)
{
	uint64_t id = 0;

	return ez_sys_perf_id(member->fd, &id) == 0 && id == member->id;
}

void ez_group_close(struct ez_group *group, bool inherited)
{
	for (unsigned i = group->size; i-- > 0;) {
		const struct ez_member *member = &group->members[i];

		if (member->page && !inherited)
			ez_sys_perf_unmap(member->page);
		if (member->fd >= 0 && is_still_ours(member))
			ez_sys_close(member->fd);
	}
	free(group);
}

/*
 * Each index is one load of what perf_event_update_userpage() stored last, so no order is needed.
 * It is 0 while the thread is off the CPU, and so tells nothing about another thread that sleeps.
 */
static bool is_misplaced(const struct ez_group *group)
{
	for (const struct ez_member *member = group->members; member < group->members + group->size;
	     member++)
		if (member->bad_counters && ez_is_bad_counter(member, member->page->index - 1))
			return true;
	return false;
}

enum ez_group_state ez_group_read(const struct ez_group *group, struct ez_reading *reading,
				  struct ez_failure *failure)
{
	size_t size = reading_size(group->size);
	long length = ez_sys_perf_read(group->members[0].fd, reading, size);

	if (length == (long)size && reading->counters[0].id == group->members[0].id)
		return group->has_bad_counters && is_misplaced(group) ? EZ_GROUP_MISPLACED
								      : EZ_GROUP_RUNS;
	/* Another group of ours may have the number now, or a sibling's descriptor was closed. */
	if (length > 0 || !is_still_ours(group->members))
		length = -EBADF;
	if (length == 0)
		return EZ_GROUP_EVICTED;
	ez_fail_errno(failure, (int)length, "read the counters");
	return EZ_GROUP_FAILED;
}

int ez_group_revive(const struct ez_group *group, struct ez_failure *failure)
{
	int error =
		is_still_ours(group->members) ? ez_sys_perf_enable(group->members[0].fd) : -EBADF;

	return error < 0 ? ez_fail_errno(failure, error, "start the counters") : 0;
}
