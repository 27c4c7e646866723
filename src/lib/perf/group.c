#include "lib/perf/group.h"

#include <errno.h>
#include <stdlib.h>

#include "ezpm.h"
#include "lib/perf/errors.h"

static struct perf_event_attr attributes(const struct ez_group_request *request, unsigned member)
{
	const struct ez_native *native = request->natives[member];
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = native->type,
		.bp_type = native->bp_type,
		.config = native->config,
		.config1 = native->config1,
		.config2 = native->config2,
		.exclude_user = native->exclude_user,
		.exclude_kernel = native->exclude_kernel,
		.exclude_hv = request->pmu != NULL,
		.exclude_guest = request->pmu != NULL,
		.read_format = PERF_FORMAT_GROUP | PERF_FORMAT_ID | PERF_FORMAT_TOTAL_TIME_ENABLED |
			       PERF_FORMAT_TOTAL_TIME_RUNNING,
	};

	/* Siblings that join a running leader would not count until the next context switch. */
	if (member == 0) {
		attr.disabled = 1;
		attr.pinned = !request->takes_turns;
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
	const struct ez_native *native = request->natives[group->size];
	struct perf_event_attr attr = attributes(request, group->size);
	int fd = ez_sys_perf_open(&attr, leads ? -1 : group->members[0].fd);

	if (fd < 0) {
		request->refused = native;
		return ez_perf_refusal(fd, native, request->pmu != NULL, !leads, failure);
	}
	int error = leads ? ez_sys_perf_id(fd, &group->leader_id) : 0;
	if (error < 0) {
		ez_sys_close(fd);
		return ez_fail_errno(failure, error, "identify a counter");
	}

	/* Mapping comes before enabling, or the page starts with a wrong offset. */
	struct ez_member *member = &group->members[group->size++];
	member->fd = fd;
	if (!leads || request->pmu)
		ez_sys_perf_map(fd, &member->page);
	if (!leads && member->page) {
		ez_sys_close(fd);
		member->fd = -1;
	}
	return 0;
}

int ez_group_open(struct ez_group_request *request, struct ez_group **opened,
		  struct ez_failure *failure)
{
	size_t head = sizeof(struct ez_group) + request->size * sizeof(struct ez_member);
	struct ez_group *group = ez_sys_allocate(head + 3 * ez_reading_size(request->size));
	int result = 0;

	if (!group)
		return ez_fail_memory(failure);
	group->core = request->core;
	group->start = (struct ez_reading *)((char *)group + head);
	group->stop = (struct ez_reading *)((char *)group->start + ez_reading_size(request->size));
	group->spare = (struct ez_reading *)((char *)group->stop + ez_reading_size(request->size));

	while (result == 0 && group->size < request->size)
		result = add_member(group, request, failure);
	if (result == 0)
		result = ez_group_revive(group, failure);
	if (result == 0)
		result = ez_group_read(group, group->start, failure);
	if (result == EZ_EVICTED)
		result = ez_perf_no_room(failure);
	if (result < 0)
		ez_group_close(group, false);
	else
		*opened = group;
	return result;
}

/* A program that closes all descriptors may since have put a file of its own in their place. */
static bool is_still_ours(const struct ez_group *group, unsigned member)
{
	uint64_t id = 0;
	int error = ez_sys_perf_id(group->members[member].fd, &id);

	if (error == -EBADF || error == -ENOTTY || error == -EINVAL)
		return false;
	return error < 0 || member > 0 || id == group->leader_id;
}

void ez_group_close(struct ez_group *group, bool inherited)
{
	for (unsigned i = group->size; i-- > 0;) {
		if (group->members[i].page && !inherited)
			ez_sys_perf_unmap(group->members[i].page);
		if (group->members[i].fd >= 0 && is_still_ours(group, i))
			ez_sys_close(group->members[i].fd);
	}
	free(group);
}

static int lost_descriptor(struct ez_failure *failure)
{
	ez_fail(failure, EZPM_ERR_SYSTEM,
		"the program has closed or replaced a descriptor of libezpm's (errno %d): leave "
		"descriptors that it did not open alone. The next ezpm_begin opens new ones",
		EBADF);
	failure->error = -EBADF;
	return failure->code;
}

int ez_group_misread(const struct ez_group *group, long length, struct ez_failure *failure)
{
	if (length > 0 || !is_still_ours(group, 0))
		return lost_descriptor(failure);
	return length == 0 ? EZ_EVICTED : ez_fail_errno(failure, (int)length, "read the counters");
}

int ez_group_revive(const struct ez_group *group, struct ez_failure *failure)
{
	if (!is_still_ours(group, 0))
		return lost_descriptor(failure);
	int error = ez_sys_perf_enable(group->members[0].fd);
	return error < 0 ? ez_fail_errno(failure, error, "start the counters") : 0;
}
