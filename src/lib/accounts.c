/* The kernel's own accounts of the thread. They need no perf access. */
#include <stdlib.h>

#include "lib/source.h"

/* Time lost to interrupts or a hypervisor changes no page, so an anchor is trusted this long. */
#define ANCHOR_NANOSECONDS 100000

struct accounts {
	struct ez_reader reader;
	bool wall, cpu, switches, faults; /* what is wanted */

	/*
	 * The lock of a mapped task-clock event changes whenever the thread is scheduled in. Until
	 * it does, CPU time keeps pace with the wall clock and the switches stand still.
	 */
	const volatile struct perf_event_mmap_page *page;
	bool page_is_frozen;

	uint64_t start[EZ_ACCOUNTS];
	struct {
		bool valid;
		uint32_t lock;
		uint64_t wall, cpu, switches;
	} anchor;
	uint64_t latest_cpu;
	uint64_t stop[EZ_ACCOUNTS];

	unsigned count;
	unsigned char events[];
};

static void map_switch_witness(struct accounts *accounts)
{
	int fd = ez_open_task_clock();

	/* Without it the same numbers merely cost more. The mapping keeps the event alive. */
	if (fd >= 0) {
		ez_sys_perf_map(fd, &accounts->page);
		ez_sys_close(fd);
	}
}

static int open_accounts(const struct ez_request *request, struct ez_reader **reader,
			 struct ez_failure *failure)
{
	struct accounts *accounts = ez_sys_allocate(sizeof(*accounts) + request->count);

	if (!accounts)
		return ez_fail_memory(failure);
	accounts->count = request->count;
	for (unsigned i = 0; i < request->count; i++) {
		enum ez_account account = request->events[i]->account;

		accounts->events[i] = (unsigned char)account;
		accounts->wall |= account == EZ_WALL_CLOCK;
		accounts->cpu |= account == EZ_TASK_CLOCK;
		accounts->switches |= account == EZ_CONTEXT_SWITCHES;
		accounts->faults |= account >= EZ_PAGE_FAULTS && account <= EZ_MAJOR_FAULTS;
	}
	if (accounts->faults)
		accounts->switches = false; /* they come with the faults */
	if (request->options.user_read && (accounts->cpu || accounts->switches))
		map_switch_witness(accounts);
	*reader = &accounts->reader;
	return 0;
}

static int read_usage(uint64_t *values)
{
	struct rusage usage;

	usage.ru_nivcsw = usage.ru_utime.tv_sec = 0; /* or it might take a fault of its own */
	int error = ez_sys_thread_usage(&usage);
	if (error)
		return error;
	values[EZ_MINOR_FAULTS] = (uint64_t)usage.ru_minflt;
	values[EZ_MAJOR_FAULTS] = (uint64_t)usage.ru_majflt;
	values[EZ_PAGE_FAULTS] = (uint64_t)(usage.ru_minflt + usage.ru_majflt);
	values[EZ_CONTEXT_SWITCHES] = (uint64_t)(usage.ru_nvcsw + usage.ru_nivcsw);
	return 0;
}

static bool follow_anchor(const struct accounts *accounts, uint64_t *values)
{
	uint64_t age = values[EZ_WALL_CLOCK] - accounts->anchor.wall;

	if (!accounts->anchor.valid || accounts->page->lock != accounts->anchor.lock ||
	    age > ANCHOR_NANOSECONDS)
		return false;
	values[EZ_TASK_CLOCK] = accounts->anchor.cpu + age;
	if (accounts->switches)
		values[EZ_CONTEXT_SWITCHES] = accounts->anchor.switches;
	return true;
}

/* Leaves the wall clock as of its last step in the anchor. */
static int ask_kernel(struct accounts *accounts, uint64_t *values, bool beginning)
{
	uint32_t lock = accounts->page ? accounts->page->lock : 0;
	int error = 0;

	if (accounts->switches && beginning)
		error = read_usage(values);
	if (accounts->cpu && !error)
		error = ez_sys_clock(CLOCK_THREAD_CPUTIME_ID, &values[EZ_TASK_CLOCK]);
	if (!error)
		error = ez_sys_clock(CLOCK_MONOTONIC, &accounts->anchor.wall);
	if (accounts->switches && !beginning && !error)
		error = read_usage(values);

	/* prctl(PR_TASK_PERF_EVENTS_DISABLE) freezes the page through real switches. */
	if (accounts->switches && accounts->anchor.valid && !error &&
	    accounts->page->lock == accounts->anchor.lock &&
	    values[EZ_CONTEXT_SWITCHES] != accounts->anchor.switches)
		accounts->page_is_frozen = true;
	accounts->anchor.valid = accounts->page && !accounts->page_is_frozen && !error;
	accounts->anchor.lock = lock;
	accounts->anchor.cpu = values[EZ_TASK_CLOCK];
	accounts->anchor.switches = values[EZ_CONTEXT_SWITCHES];
	return error;
}

static int read_times(struct accounts *accounts, uint64_t *values, bool beginning)
{
	bool scheduling = accounts->cpu || accounts->switches;
	int error = 0;

	if (accounts->wall || accounts->anchor.valid)
		error = ez_sys_clock(CLOCK_MONOTONIC, &values[EZ_WALL_CLOCK]);
	if (scheduling && !error && !follow_anchor(accounts, values)) {
		error = ask_kernel(accounts, values, beginning);
		if (beginning)
			values[EZ_WALL_CLOCK] = accounts->anchor.wall;
	}
	if (values[EZ_TASK_CLOCK] < accounts->latest_cpu)
		values[EZ_TASK_CLOCK] = accounts->latest_cpu;
	accounts->latest_cpu = values[EZ_TASK_CLOCK];
	return error;
}

static int outcome(int error, struct ez_failure *failure)
{
	return error ? ez_fail_errno(failure, error, "read the thread's accounts") : 0;
}

static int begin_accounts(struct ez_reader *reader, struct ez_failure *failure)
{
	struct accounts *accounts = (struct accounts *)reader;
	int error = 0;

	if (accounts->faults) {
		/* After a fork, the first store to a page faults: let that come first. */
		accounts->start[0] = accounts->stop[EZ_ACCOUNTS - 1] = 0;
		error = read_usage(accounts->start);
	}
	return outcome(error ? error : read_times(accounts, accounts->start, true), failure);
}

static int end_accounts(struct ez_reader *reader, struct ez_failure *failure)
{
	struct accounts *accounts = (struct accounts *)reader;
	int error = read_times(accounts, accounts->stop, false);

	if (accounts->faults && !error)
		error = read_usage(accounts->stop);
	return outcome(error, failure);
}

static int collect_accounts(struct ez_reader *reader, unsigned long *counts, double *coverage,
			    struct ez_failure *failure)
{
	const struct accounts *accounts = (const struct accounts *)reader;

	(void)coverage;
	(void)failure;
	for (unsigned i = 0; i < accounts->count; i++)
		counts[i] =
			accounts->stop[accounts->events[i]] - accounts->start[accounts->events[i]];
	return 0;
}

static void close_accounts(struct ez_reader *reader, bool inherited)
{
	struct accounts *accounts = (struct accounts *)reader;

	if (accounts->page && !inherited)
		ez_sys_perf_unmap(accounts->page);
	free(accounts);
}

const struct ez_source ez_account_source = {open_accounts, begin_accounts, end_accounts,
					    collect_accounts, close_accounts};
