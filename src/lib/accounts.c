/* The kernel's accounts of a thread. They need no perf access, and keep errno unless they fail. */
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "lib/source.h"
#include "lib/sys.h"

struct accounts {
	struct ez_reader reader;
	bool wall, cpu, switches, faults; /* what is wanted */
	pid_t thread;			  /* 0 for the calling one */
	bool has_owner;			  /* that thread has opened them itself */
	pthread_t owner;
	clockid_t cpu_clock;
	uint64_t start[EZ_ACCOUNTS], stop[EZ_ACCOUNTS];

	unsigned count;
	struct {
		unsigned char account, position;
	} events[];
};

/* As pthread_getcpuclockid makes it: see MAKE_THREAD_CPUCLOCK in the kernel's posix-timers.h. */
static clockid_t cpu_clock_of(pid_t thread)
{
	return thread ? (clockid_t)(~(unsigned)thread << 3 | 6) : CLOCK_THREAD_CPUTIME_ID;
}

static int open_accounts(const struct ez_request *request, struct ez_reader **reader,
			 struct ez_failure *failure)
{
	struct accounts *accounts =
		ez_sys_allocate(sizeof(*accounts) + request->count * sizeof(*accounts->events));

	if (!accounts)
		return ez_fail_memory(failure);
	accounts->thread = request->options.thread;
	accounts->has_owner = accounts->thread && accounts->thread == ez_sys_thread_id();
	accounts->owner = pthread_self();
	accounts->cpu_clock = cpu_clock_of(accounts->thread);
	accounts->count = request->count;
	for (unsigned i = 0; i < request->count; i++) {
		enum ez_account account = request->events[i]->account;

		accounts->events[i].account = (unsigned char)account;
		accounts->events[i].position = request->positions[i];
		accounts->wall |= account == EZ_WALL_CLOCK;
		accounts->cpu |= account == EZ_TASK_CLOCK;
		accounts->switches |= account == EZ_CONTEXT_SWITCHES;
		accounts->faults |= account >= EZ_PAGE_FAULTS && account <= EZ_MAJOR_FAULTS;
	}
	*reader = &accounts->reader;
	return 0;
}

/* The format reads two numbers from the thread's file in /proc, after the last mark. */
__attribute__((format(scanf, 4, 0))) static int
read_pair(pid_t thread, const char *file, const char *mark, const char *format, long pair[2])
{
	char path[64], text[8192];
	const char *last = NULL;
	int cancel_state;

	snprintf(path, sizeof(path), "/proc/self/task/%d/%s", (int)thread, file);
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
	long length = ez_sys_read_file(path, text, sizeof(text));
	pthread_setcancelstate(cancel_state, NULL);
	if (length < 0)
		return (int)length;
	for (const char *next = text; (next = strstr(next, mark)); next++)
		last = next;
	return last && sscanf(last, format, &pair[0], &pair[1]) == 2 ? 0 : -EPROTO;
}

/* getrusage tells only of the calling thread. Not inlined, to keep its buffer out of that path. */
__attribute__((noinline)) static int read_other_usage(const struct accounts *accounts,
						      struct rusage *usage)
{
	long faults[2] = {0}, switches[2] = {0};
	int error = 0;

	if (accounts->faults)
		error = read_pair(accounts->thread, "stat", ")",
				  ") %*s %*s %*s %*s %*s %*s %*s %ld %*s %ld", faults);
	if (accounts->switches && !error)
		error = read_pair(accounts->thread, "status",
				  "\nvoluntary_ctxt_switches:", "%*s %ld %*s %ld", switches);
	*usage = (struct rusage){.ru_minflt = faults[0],
				 .ru_majflt = faults[1],
				 .ru_nvcsw = switches[0],
				 .ru_nivcsw = switches[1]};
	return error;
}

static bool is_own(const struct accounts *accounts)
{
	return !accounts->thread ||
	       (accounts->has_owner && pthread_equal(accounts->owner, pthread_self()));
}

static int read_usage(const struct accounts *accounts, uint64_t *values)
{
	struct rusage usage;

	usage.ru_nivcsw = usage.ru_utime.tv_sec = 0; /* or it might take a fault of its own */
	int error =
		is_own(accounts) ? ez_sys_thread_usage(&usage) : read_other_usage(accounts, &usage);
	if (error)
		return error;
	values[EZ_MINOR_FAULTS] = (uint64_t)usage.ru_minflt;
	values[EZ_MAJOR_FAULTS] = (uint64_t)usage.ru_majflt;
	values[EZ_PAGE_FAULTS] = (uint64_t)(usage.ru_minflt + usage.ru_majflt);
	values[EZ_CONTEXT_SWITCHES] = (uint64_t)(usage.ru_nvcsw + usage.ru_nivcsw);
	return 0;
}

static int outcome(int error, struct ez_failure *failure)
{
	return error ? ez_fail_errno(failure, error, "read the thread's accounts") : 0;
}

/* The wall clock is read outside the CPU clock, so that a thread is never over 100% busy. */
static int begin_accounts(struct ez_reader *reader, struct ez_failure *failure)
{
	struct accounts *accounts = (struct accounts *)reader;
	int error = 0;

	if (accounts->faults || accounts->switches) {
		/* After a fork, the first store to a page faults: let that come first. */
		accounts->start[0] = accounts->stop[EZ_ACCOUNTS - 1] = 0;
		error = read_usage(accounts, accounts->start);
	}
	if (accounts->wall && !error)
		error = ez_sys_clock(CLOCK_MONOTONIC, &accounts->start[EZ_WALL_CLOCK]);
	if (accounts->cpu && !error)
		error = ez_sys_clock(accounts->cpu_clock, &accounts->start[EZ_TASK_CLOCK]);
	return outcome(error, failure);
}

static int end_accounts(struct ez_reader *reader, struct ez_failure *failure)
{
	struct accounts *accounts = (struct accounts *)reader;
	int error = 0;

	if (accounts->cpu)
		error = ez_sys_clock(accounts->cpu_clock, &accounts->stop[EZ_TASK_CLOCK]);
	if (accounts->wall && !error)
		error = ez_sys_clock(CLOCK_MONOTONIC, &accounts->stop[EZ_WALL_CLOCK]);
	if ((accounts->faults || accounts->switches) && !error)
		error = read_usage(accounts, accounts->stop);
	return outcome(error, failure);
}

static int collect_accounts(struct ez_reader *reader, unsigned long *counts, double *coverage,
			    struct ez_failure *failure)
{
	const struct accounts *accounts = (const struct accounts *)reader;

	(void)coverage;
	(void)failure;
	for (unsigned i = 0; i < accounts->count; i++) {
		unsigned account = accounts->events[i].account;

		counts[accounts->events[i].position] =
			accounts->stop[account] - accounts->start[account];
	}
	return 0;
}

static bool begin_at_end_accounts(struct ez_reader *reader)
{
	struct accounts *accounts = (struct accounts *)reader;

	memcpy(accounts->start, accounts->stop, sizeof(accounts->start));
	return true;
}

const struct ez_source ez_account_source = {open_accounts,    begin_accounts,	     end_accounts,
					    collect_accounts, begin_at_end_accounts, NULL};
