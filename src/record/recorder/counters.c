#include "record/recorder/counters.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "record/recorder/stack.h"

#define EACH_EVENT(event, mask)                                                                    \
	for (unsigned(event) = 0; (event) < rec_chosen_count; (event)++)                           \
		if ((mask)&REC_BIT(event))

static const struct ez_failure partly_counted = {
	.code = EZPM_ERR_INCOMPLETE,
	.cause = "the event had a counter for only part of the interval, because the program's own "
		 "ezpm_set_events comes first",
	.remedy = "Name fewer events with -e",
};

static atomic_uint descriptors; /* about one for each open set but those of accounts */

void rec_counters_forget_parent(void)
{
	descriptors = 0;
}

static void note_gap(struct rec_counters *counters, uint64_t events, const struct ez_failure *why)
{
	counters->generation++;
	EACH_EVENT (event, events) {
		counters->whole_since[event] = counters->generation;
		counters->gap[event] = why;
	}
}

static void find_only(struct rec_counters *counters)
{
	counters->only = NULL;
	for (struct rec_part *part = counters->parts; part < counters->parts + REC_SOURCES;
	     part++) {
		if ((unsigned)__builtin_popcountll(part->counted) == rec_chosen_count &&
		    !part->stopped && part != &counters->parts[REC_PLUGINS]) {
			counters->only = part->set;
			counters->only_failure = &part->failure;
		}
	}
}

/* The next interval starts afresh, unless the set cannot even begin. */
static void restart(struct rec_counters *counters, struct rec_part *part)
{
	note_gap(counters, part->counted, &part->failure);
	part->stopped = ez_set_begin(part->set, &part->failure) != 0;
	find_only(counters);
}

void rec_counters_lost_only(struct rec_counters *counters)
{
	int error = errno;

	memset(counters->differences, 0, sizeof(counters->differences));
	restart(counters,
		&counters->parts[counters->parts[REC_PERF].counted ? REC_PERF : REC_ACCOUNTS]);
	errno = error;
}

static void read_part(struct rec_counters *counters, struct rec_part *part,
		      enum rec_reading reading)
{
	__typeof__(ez_set_end_and_begin) *read_set =
		reading == REC_FROM_OUTSIDE ? ez_set_end_and_begin_other : ez_set_end_and_begin;
	unsigned long counts[EZPM_MAX_EVENTS], *count = counts;

	if (part->stopped || read_set(part->set, counts, &part->failure) != 0) {
		restart(counters, part);
		return;
	}
	for (uint64_t rest = part->counted; rest; rest &= rest - 1)
		counters->now[__builtin_ctzll(rest)] += *count++;
}

/* The parts add to now themselves, and the differences stay 0. */
void rec_counters_read_parts(struct rec_counters *counters, enum rec_reading reading)
{
	int error = errno;

	for (unsigned i = 0; i < REC_SOURCES; i++) {
		enum rec_source source = reading == REC_AT_BEGIN ? i : REC_SOURCES - 1 - i;
		if (counters->parts[source].set &&
		    (source != REC_PLUGINS || reading != REC_FROM_OUTSIDE))
			read_part(counters, &counters->parts[source], reading);
	}
	errno = error;
}

void rec_counters_add_differences(struct rec_counters *counters)
{
	for (unsigned event = 0; event < rec_chosen_count; event++)
		counters->now[event] += counters->differences[event];
}

void rec_counters_read(struct rec_counters *counters, enum rec_reading reading)
{
	if (reading == REC_FROM_OUTSIDE) {
		rec_counters_read_parts(counters, reading);
	} else {
		rec_counters_read_differences(counters, reading);
		rec_counters_add_differences(counters);
	}
}

struct rec_count rec_count_since(const struct rec_counters *counters, unsigned event,
				 uint64_t generation, uint64_t start)
{
	struct rec_count count = {.event = rec_chosen[event].event, .quality = REC_ABSENT};

	if (counters->whole_since[event] > generation) {
		count.quality = REC_FAILED;
		count.failure = counters->gap[event];
	} else if (counters->counted & REC_BIT(event)) {
		count.quality = REC_EXACT;
		count.total = counters->now[event] - start;
	}
	return count;
}

/* The recorder takes at most a quarter of the descriptors, and none once half are in use. */
static bool descriptors_to_spare(void)
{
	struct rlimit limit;
	int lowest_free = open("/", O_PATH | O_CLOEXEC);

	if (lowest_free < 0)
		return false;
	close(lowest_free);
	return getrlimit(RLIMIT_NOFILE, &limit) == 0 && (rlim_t)lowest_free < limit.rlim_cur / 2 &&
	       descriptors < limit.rlim_cur / 4;
}

static const char *reason_to_drop(const struct ez_event *event)
{
	if (event->family == EZ_FAMILY_CORE && ez_thread_is_multiplexed())
		return "the program's own events already take turns on the counters";
	if (event->family != EZ_FAMILY_ACCOUNT && event->family != EZ_FAMILY_SIMULATED &&
	    !descriptors_to_spare())
		return "the program is short of descriptors; raise the limit with ulimit -n";
	return NULL;
}

static bool open_set(struct rec_part *part, uint64_t mask, struct ez_options options)
{
	const struct ez_event *events[EZPM_MAX_EVENTS];
	unsigned count = 0;

	EACH_EVENT (event, mask)
		events[count++] = rec_chosen[event].event;
	if (ez_set_open(events, count, options, &part->set, &part->failure) == 0)
		return true;
	part->set = NULL;
	return false;
}

static void close_set(struct rec_part *part)
{
	ez_set_close(part->set);
	part->set = NULL;
}

__attribute__((noinline)) static void drop(uint64_t events, const struct ez_failure *failure)
{
	EACH_EVENT (event, events)
		rec_note_drop(event,
			      failure->code == EZPM_ERR_CONFLICT
				      ? "no counter is left beside the program's events and the "
					"extra events before it"
				      : ez_sentence(failure).text,
			      failure->code == EZPM_ERR_CONFLICT);
}

/* Keeps each event that runs beside those before it. Returns those that are open. */
static uint64_t open_those_that_fit(struct rec_part *part, uint64_t mask, struct ez_options options)
{
	uint64_t kept = 0;

	if (!mask || open_set(part, mask, options))
		return mask;
	EACH_EVENT (event, mask) {
		if (open_set(part, kept | REC_BIT(event), options))
			kept |= REC_BIT(event);
		else
			drop(REC_BIT(event), &part->failure);
		close_set(part);
	}
	if (!kept || open_set(part, kept, options))
		return kept;
	drop(kept, &part->failure);
	return 0;
}

static void suspend(struct rec_counters *counters, struct rec_part *part)
{
	if (part->set)
		read_part(counters, part, REC_AT_END);
	descriptors -= part->set && part != &counters->parts[REC_ACCOUNTS];
	close_set(part);
	counters->only = NULL;
	memset(counters->differences, 0, sizeof(counters->differences));
}

struct reopening {
	struct rec_counters *counters;
	struct rec_part *part;
	uint64_t wanted;
};

static void reopen(void *context)
{
	const struct reopening *request = context;
	struct rec_counters *counters = request->counters;
	struct rec_part *part = request->part;
	const uint64_t wanted = request->wanted;
	struct ez_options options = ez_options_from_environment();
	uint64_t allowed = 0, before = part->counted;

	options.multiplex = false;
	options.thread = part == &counters->parts[REC_PLUGINS] ? 0 : counters->shared_tid;
	suspend(counters, part);
	EACH_EVENT (event, wanted) {
		const char *cause = reason_to_drop(rec_chosen[event].event);
		if (cause)
			rec_note_drop(event, cause, false);
		else
			allowed |= REC_BIT(event);
	}
	part->wanted = wanted;
	part->counted = open_those_that_fit(part, allowed, options);
	descriptors += part->set && part != &counters->parts[REC_ACCOUNTS];
	counters->counted ^= before ^ part->counted;
	note_gap(counters, before ^ part->counted, &partly_counted);
	part->stopped = part->set && ez_set_begin(part->set, &part->failure) != 0;
}

void rec_counters_yield(struct rec_counters *counters)
{
	suspend(counters, &counters->parts[REC_PERF]);
}

static enum rec_source source_of(const struct ez_event *event)
{
	if (event->family == EZ_FAMILY_PLUGIN)
		return REC_PLUGINS;
	return event->family == EZ_FAMILY_ACCOUNT ? REC_ACCOUNTS : REC_PERF;
}

void rec_counters_choose(struct rec_counters *counters, uint64_t wanted)
{
	uint64_t masks[REC_SOURCES] = {0};

	EACH_EVENT (event, wanted) {
		const struct rec_chosen *chosen = &rec_chosen[event];
		if (chosen->event)
			masks[source_of(chosen->event)] |= REC_BIT(event);
		else
			rec_note_drop(event, chosen->refusal ? chosen->refusal : strerror(ENOMEM),
				      false);
	}
	for (enum rec_source source = 0; source < REC_SOURCES; source++) {
		struct rec_part *part = &counters->parts[source];
		if (masks[source] != part->wanted || (part->wanted && !part->set))
			rec_call_with_large_stack(
				reopen, &(struct reopening){counters, part, masks[source]});
	}
	find_only(counters);
}
