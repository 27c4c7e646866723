/* From descriptions to counts: what perf, the thread's accounts and plug-ins have in common. */
#ifndef EZ_SOURCE_H
#define EZ_SOURCE_H

#include "ezpm.h"
#include "lib/event.h"
#include "lib/failure.h"

struct ez_options {
	bool multiplex; /* estimates are welcome */
	bool user_read; /* mapped pages may be used to avoid system calls */
};

/* Events of one family and domain. They may repeat. */
struct ez_request {
	struct ez_options options;
	unsigned count;
	const struct ez_event *events[EZPM_MAX_EVENTS];
};

struct ez_direct;

/* A request, open for one thread. The first member of each source's own state. */
struct ez_reader {
	bool multiplexed;
	struct ez_direct *direct; /* not null if its counters are the requested events, in order */
};

/* begin, end and collect take no lock and allocate nothing. The caller preserves errno. */
struct ez_source {
	int (*open)(const struct ez_request *request, struct ez_reader **reader,
		    struct ez_failure *failure);
	int (*begin)(struct ez_reader *reader, struct ez_failure *failure);
	/* Only reads, since other sources are still counting. */
	int (*end)(struct ez_reader *reader, struct ez_failure *failure);
	/* In the request's order. counts come as 0; coverage comes as 1, for it to lower. */
	int (*collect)(struct ez_reader *reader, unsigned long *counts, double *coverage,
		       struct ez_failure *failure);
	/* inherited: in the child of a fork, which has the descriptors but no mappings. */
	void (*close)(struct ez_reader *reader, bool inherited);
};

/* The perf event that asks for the least privilege. Returns a descriptor or a negated errno. */
static inline int ez_open_task_clock(void)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_TASK_CLOCK,
		.exclude_kernel = 1,
	};

	return ez_sys_perf_open(&attr, -1);
}

extern const struct ez_source ez_perf_source, ez_account_source, ez_plugin_source;

#endif
