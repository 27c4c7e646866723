/* Counting the whole run from outside: with inherited counters, wait4 and the parent's clock. */
#include "cli/record/record.h"

#include <unistd.h>

#include "cli/record/inherited.h"
#include "common/proc.h"
#include "record/usage_events.h"

static struct rec_launch *launch;

static struct source {
	struct rec_inherited *inherited;
	struct ez_set *node_wide;
	const char *io_field;
} sources[EZPM_MAX_EVENTS];

static void fail(struct rec_total *total, enum rec_quality quality,
		 const struct ez_failure *failure)
{
	total->quality = quality;
	total->conflict = failure->code == EZPM_ERR_CONFLICT;
	total->cause = ez_explanation(failure);
}

/*
 * perf also sees children that nobody waits for, and its faults are those of perf stat. Where it is
 * denied, or may not look into the kernel, wait4 serves alone.
 */
static struct rec_inherited *open_account(enum ez_account account)
{
	static const uint64_t configs[EZ_ACCOUNTS] = {
		[EZ_TASK_CLOCK] = PERF_COUNT_SW_TASK_CLOCK,
		[EZ_PAGE_FAULTS] = PERF_COUNT_SW_PAGE_FAULTS,
		[EZ_MINOR_FAULTS] = PERF_COUNT_SW_PAGE_FAULTS_MIN,
		[EZ_MAJOR_FAULTS] = PERF_COUNT_SW_PAGE_FAULTS_MAJ,
		[EZ_CONTEXT_SWITCHES] = PERF_COUNT_SW_CONTEXT_SWITCHES};
	static struct ez_term terms[EZ_ACCOUNTS];
	static struct ez_event events[EZ_ACCOUNTS];
	struct ez_failure failure;

	/* The clock runs in the kernel too, whatever it is told. */
	terms[account] = (struct ez_term){{.type = PERF_TYPE_SOFTWARE,
					   .config = configs[account],
					   .exclude_kernel = account == EZ_TASK_CLOCK},
					  .weight = 1};
	events[account] = (struct ez_event){
		.family = EZ_FAMILY_KERNEL, .term_count = 1, .terms = &terms[account]};
	return rec_open_inherited(&events[account], launch->identity.pid, &failure);
}

/* A hypervisor may show counters that it does not have, and those read 0. */
static bool may_lack_room_for_regions(const struct ez_event *const *events, unsigned count)
{
	const struct ez_machine *machine;
	struct ez_failure failure;
	struct ez_set *first = NULL;

	if (ez_machine_get(&machine, &failure) != 0 || !machine->pmus[0].is_virtual ||
	    !ez_machine_has_pmu(machine))
		return false;
	const bool fits =
		ez_set_open(events, count, (struct ez_options){0}, &first, &failure) == 0 &&
		ez_set_try(events, count, (struct ez_options){0}, NULL, &failure) == 0;
	ez_set_close(first);
	return !fits;
}

/* Drops the perf events that do not fit. The library knows best, and can say why. */
static void try_perf_events(void)
{
	const struct ez_event *kept[EZPM_MAX_EVENTS];
	struct ez_failure failure;
	unsigned count = 0;

	for (unsigned i = 0; i < launch->total_count; i++) {
		const struct ez_event *event = launch->totals[i].event;
		if (!event || event->term_count == 0)
			continue;
		kept[count] = event;
		if (ez_set_try(kept, count + 1, (struct ez_options){0}, NULL, &failure) == 0)
			count++;
		else
			fail(&launch->totals[i], REC_ABSENT, &failure);
	}
	for (unsigned i = 0; i < count; i++)
		launch->cannot_share |= rec_open_restricted(kept[i], launch->identity.pid);
	launch->cannot_share |= count && may_lack_room_for_regions(kept, count);
}

static int open_perf(const struct ez_event *event, struct source *source,
		     struct ez_failure *failure)
{
	source->inherited = rec_open_inherited(event, launch->identity.pid, failure);
	return source->inherited ? 0 : failure->code;
}

/* What the children that we have waited for have read or written: the process less its thread. */
static bool read_io(const char *field, uint64_t *count)
{
	char *name = ez_format("task/%d/io", getpid()), own[512] = "\n", all[512] = "\n";
	const size_t length = rec_read_proc(getpid(), name, own + 1, sizeof(own) - 1);

	rec_read_proc(getpid(), "io", all + 1, sizeof(all) - 1);
	free(name);
	const char *in_own = strstr(own, field), *in_all = strstr(all, field);
	if (!in_own || !in_all)
		return false;
	*count = strtoull(in_all + strlen(field), NULL, 10) -
		 strtoull(in_own + strlen(field), NULL, 10) - (strstr(field, "rchar") ? length : 0);
	return true;
}

static int open_plugin(struct rec_total *total, struct source *source, struct ez_failure *failure)
{
	static const char *const io_fields[][2] = {{"io::bytes-read", "\nrchar:"},
						   {"io::bytes-written", "\nwchar:"},
						   {"io::disk-bytes-read", "\nread_bytes:"},
						   {"io::disk-bytes-written", "\nwrite_bytes:"}};
	const struct ez_event *event = total->event;

	if (event->node_wide) {
		if (ez_set_open(&event, 1, (struct ez_options){0}, &source->node_wide, failure) !=
		    0)
			return failure->code;
		return ez_set_begin(source->node_wide, failure);
	}
	for (size_t i = 0; i < sizeof(io_fields) / sizeof(*io_fields); i++) {
		if (ez_same_name(event->plugin->name, io_fields[i][0]) &&
		    read_io(io_fields[i][1], &total->count)) {
			source->io_field = io_fields[i][1];
			return 0;
		}
	}
	ez_fail(failure, EZPM_ERR_UNSUPPORTED,
		"the whole run is counted from outside, and this plug-in reads only its own "
		"thread");
	return ez_remedy(failure, "Count it in a region, or for each thread with --all-threads");
}

void rec_open_totals(struct rec_launch *shared)
{
	launch = shared;
	if (!launch->request->whole_run)
		return;
	try_perf_events();
	for (unsigned i = 0; i < launch->total_count; i++) {
		struct rec_total *total = &launch->totals[i];
		const struct ez_event *event = total->event;
		struct ez_failure failure;
		int code = 0;
		if (!event || total->quality != REC_EXACT)
			continue;
		if (event->family == EZ_FAMILY_ACCOUNT && event->account != EZ_WALL_CLOCK)
			sources[i].inherited = open_account(event->account);
		else if (event->term_count)
			code = open_perf(event, &sources[i], &failure);
		else if (event->family == EZ_FAMILY_PLUGIN)
			code = open_plugin(total, &sources[i], &failure);
		if (code)
			fail(total, REC_ABSENT, &failure);
	}
}

/* A counter that wraps, as those of energy do, gives a true total only if it is read often. */
uint64_t rec_poll_totals(void)
{
	uint64_t pause = 0;

	for (unsigned i = 0; i < launch->total_count; i++) {
		struct rec_total *total = &launch->totals[i];
		struct ez_failure failure;
		unsigned long count;
		if (!sources[i].node_wide || total->quality != REC_EXACT)
			continue;
		if (ez_set_end_and_begin(sources[i].node_wide, &count, &failure) == 0)
			total->count += count;
		else
			fail(total, REC_FAILED, &failure);
		const uint64_t own = (total->event->plugin->info.safe_ns + 3) / 4;
		pause = own && (!pause || own < pause) ? own : pause;
	}
	return pause;
}

static uint64_t nanoseconds_between(struct timeval start, struct timeval end)
{
	return (uint64_t)((end.tv_sec - start.tv_sec) * 1000000 + end.tv_usec - start.tv_usec) *
	       1000;
}

static uint64_t count_by_usage(const struct rec_total *total, uint64_t end_ns,
			       const struct rusage *end)
{
	const struct rusage *start = &launch->start_usage;
	const uint64_t user = nanoseconds_between(start->ru_utime, end->ru_utime);
	const uint64_t system = nanoseconds_between(start->ru_stime, end->ru_stime);
	const uint64_t minor = (uint64_t)(end->ru_minflt - start->ru_minflt);
	const uint64_t major = (uint64_t)(end->ru_majflt - start->ru_majflt);
	const uint64_t accounts[EZ_ACCOUNTS] = {
		[EZ_WALL_CLOCK] = end_ns - launch->start_ns,
		[EZ_TASK_CLOCK] = user + system,
		[EZ_PAGE_FAULTS] = minor + major,
		[EZ_MINOR_FAULTS] = minor,
		[EZ_MAJOR_FAULTS] = major,
		[EZ_CONTEXT_SWITCHES] = (uint64_t)(end->ru_nvcsw + end->ru_nivcsw -
						   start->ru_nvcsw - start->ru_nivcsw)};

	if (total->event)
		return accounts[total->event->account];
	if (ez_same_name(total->name, REC_PEAK_MEMORY))
		return (uint64_t)end->ru_maxrss * 1024;
	return ez_same_name(total->name, REC_USER_TIME) ? user : system;
}

/* perf's clock misses set-user-ID programs, and a part of each exit. wait4 may miss children. */
static void close_account(struct rec_total *total, struct rec_inherited *inherited,
			  uint64_t by_usage)
{
	if (!inherited || !rec_close_inherited(inherited, &total->count) ||
	    (total->event->account == EZ_TASK_CLOCK && by_usage > total->count))
		total->count = by_usage;
}

void rec_crowd_out(struct rec_total *total)
{
	static const struct ez_failure failure = {
		.code = EZPM_ERR_INCOMPLETE,
		.cause = "the whole run had a sound counter for only part of the time, because the "
			 "program's regions and its own events come first",
		.remedy = "Count the whole run apart with --no-regions, or name fewer events"};

	fail(total, REC_FAILED, &failure);
	total->crowded = true;
}

void rec_close_totals(uint64_t end_ns, const struct rusage *usage)
{
	rec_poll_totals();
	for (unsigned i = 0; launch->request->whole_run && i < launch->total_count; i++) {
		struct rec_total *total = &launch->totals[i];
		struct rec_inherited *inherited = sources[i].inherited;
		uint64_t now;
		if (total->quality != REC_EXACT)
			continue;
		if (!total->event || total->event->family == EZ_FAMILY_ACCOUNT)
			close_account(total, inherited, count_by_usage(total, end_ns, usage));
		else if (sources[i].io_field && read_io(sources[i].io_field, &now))
			total->count = now - total->count;
		else if (inherited && !rec_close_inherited(inherited, &total->count))
			rec_crowd_out(total);
	}
}
