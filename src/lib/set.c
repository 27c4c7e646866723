#include "lib/set.h"

#include <errno.h>
#include <search.h>
#include <stdlib.h>

#include "lib/lock.h"
#include "lib/perf/direct.h"
#include "lib/sys.h"

static const struct ez_source *const sources[EZ_FAMILIES] = {
	[EZ_FAMILY_PLUGIN] = &ez_plugin_source,	      [EZ_FAMILY_KERNEL] = &ez_perf_source,
	[EZ_FAMILY_ACCOUNT] = &ez_account_source,     [EZ_FAMILY_CORE] = &ez_perf_source,
	[EZ_FAMILY_SIMULATED] = &ez_simulated_source,
};

struct ez_set {
	struct ez_set *next, *previous; /* first, as insque and remque want them */
	struct ez_options options;
	unsigned size;
	const struct ez_event **events; /* they follow the readers, in one block */
	bool multiplexed;

	/* Slow sources are read first in begin and last in end. */
	struct ez_reader *innermost; /* null while the set is released */
	unsigned reader_count;
	struct ez_reader *readers[];
};

static struct ez_set all_sets; /* the head of the list, and no set itself */

static bool read_together(const struct ez_event *first, const struct ez_event *second)
{
	return first->family == second->family && first->domain == second->domain;
}

static bool leads_a_part(const struct ez_event *const *events, unsigned position)
{
	for (unsigned i = 0; i < position; i++)
		if (read_together(events[i], events[position]))
			return false;
	return true;
}

static int open_part(struct ez_set *set, unsigned leader, struct ez_failure *failure)
{
	const struct ez_source *source = sources[set->events[leader]->family];
	struct ez_request request = {.options = set->options};
	struct ez_reader *reader;
	uint64_t positions = 0;

	for (unsigned i = leader; i < set->size; i++)
		if (read_together(set->events[i], set->events[leader])) {
			positions |= UINT64_C(1) << i;
			request.positions[request.count] = (unsigned char)i;
			request.events[request.count++] = set->events[i];
		}
	if (source->open(&request, &reader, failure) < 0)
		return failure->code;
	reader->source = source;
	reader->positions = positions;
	set->multiplexed |= reader->multiplexed;
	set->readers[set->reader_count++] = reader;
	return 0;
}

static void close_parts(struct ez_set *set, bool inherited)
{
	set->innermost = NULL;
	while (set->reader_count > 0) {
		struct ez_reader *reader = set->readers[--set->reader_count];

		if (reader->source->close)
			reader->source->close(reader, inherited);
		free(reader);
	}
}

static unsigned most_descriptors(const struct ez_set *set)
{
	unsigned descriptors = 1;

	for (unsigned i = 0; i < set->size; i++)
		descriptors +=
			set->events[i]->term_count + (set->events[i]->family == EZ_FAMILY_PLUGIN);
	return descriptors;
}

static int open_parts(struct ez_set *set, struct ez_failure *failure)
{
	int result = 0;

	ez_lock();
	set->multiplexed = false;
	for (enum ez_family family = 0; family < EZ_FAMILIES; family++)
		for (unsigned i = 0; result == 0 && i < set->size; i++)
			if (set->events[i]->family == family && leads_a_part(set->events, i))
				result = open_part(set, i, failure);
	if (result == 0)
		set->innermost = set->readers[set->reader_count - 1];
	else
		close_parts(set, false);
	if (result < 0 && failure->error == -EMFILE)
		ez_fail_descriptors(failure, most_descriptors(set));
	ez_unlock();
	return result;
}

void ez_set_release(struct ez_set *set)
{
	ez_lock();
	close_parts(set, false);
	ez_unlock();
}

void ez_release_inherited_sets(void)
{
	for (struct ez_set *set = all_sets.next; set; set = set->next)
		close_parts(set, true);
}

void ez_set_close(struct ez_set *set)
{
	if (!set)
		return;
	ez_lock();
	close_parts(set, false);
	remque(set);
	free(set);
	ez_unlock();
}

/* A set that is released. Null if memory ran out. */
static struct ez_set *new_set(const struct ez_event *const *events, unsigned count,
			      struct ez_options options)
{
	unsigned parts = 0;

	for (unsigned i = 0; i < count; i++)
		parts += leads_a_part(events, i);

	ez_lock();
	struct ez_set *set = ez_sys_allocate(sizeof(*set) + (parts + count) * sizeof(void *));

	if (set) {
		set->events = (void *)(set->readers + parts);
		memcpy(set->events, events, count * sizeof(struct ez_event *));
		set->options = options;
		set->size = count;
		insque(set, &all_sets);
	}
	ez_unlock();
	return set;
}

bool ez_set_is_open(const struct ez_set *set)
{
	return set->innermost;
}

bool ez_set_is_multiplexed(const struct ez_set *set)
{
	return set->multiplexed;
}

struct ez_shortcut ez_set_shortcut(const struct ez_set *set)
{
	struct ez_reader *outermost = set->readers[0];

	if (set->reader_count == 1)
		return (struct ez_shortcut){set->innermost->direct, NULL};
	if (set->reader_count == 2 && outermost->source == &ez_account_source)
		return (struct ez_shortcut){set->innermost->direct, outermost};
	return (struct ez_shortcut){0};
}

static int begin_parts(struct ez_set *set, struct ez_failure *failure)
{
	struct ez_reader *innermost = set->innermost;

	for (struct ez_reader **reader = set->readers; *reader != innermost; reader++)
		if ((*reader)->source->begin(*reader, failure) < 0)
			return failure->code;
	if (innermost->direct && ez_direct_holds(innermost->direct))
		return 0;
	return innermost->source->begin(innermost, failure);
}

static int end_parts(struct ez_set *set, bool stopped, unsigned long *counts, double *coverage,
		     struct ez_failure *failure)
{
	struct ez_reader **reader, **end = set->readers + set->reader_count;
	double unwanted[EZPM_MAX_EVENTS];
	uint64_t unread = 0;

	if (stopped && ez_direct_counts(set->innermost->direct, counts))
		end--;
	for (reader = end; reader-- > set->readers;)
		if ((*reader)->source->end(*reader, failure) < 0)
			unread |= (*reader)->positions;

	bool failed = unread != 0;
	for (unsigned i = 0; coverage && i < set->size; i++)
		coverage[i] = unread >> i & 1 ? 0 : 1;
	if (!coverage)
		coverage = unwanted;
	for (reader = set->readers; reader < end; reader++)
		if (!((*reader)->positions & unread))
			failed |=
				(*reader)->source->collect(*reader, counts, coverage, failure) < 0;
	return failed ? failure->code : 0;
}

static int start_innermost(struct ez_reader *reader, struct ez_failure *failure)
{
	struct ez_direct *direct = reader->direct;

	if (!direct || ez_direct_start(direct, direct->sequence_slot))
		return 0;
	return ez_perf_begin_by_kernel(reader, failure);
}

EZ_INLINE bool stop_innermost(const struct ez_reader *reader)
{
	struct ez_direct *direct = reader ? reader->direct : NULL;

	return direct && (direct->sequence_slot ? ez_direct_stop(direct, true)
						: ez_direct_stop(direct, false));
}

/* A trial interval takes the first touch of each page of code and data that an interval needs. */
int ez_set_reopen(struct ez_set *set, struct ez_failure *failure)
{
	unsigned long counts[EZPM_MAX_EVENTS];
	struct ez_failure ignored;

	if (open_parts(set, failure) < 0)
		return failure->code;
	int saved_errno = errno;
	if (begin_parts(set, &ignored) == 0 && start_innermost(set->innermost, &ignored) == 0)
		end_parts(set, stop_innermost(set->innermost), counts, NULL, &ignored);
	errno = saved_errno;
	return 0;
}

int ez_set_open(const struct ez_event *const *events, unsigned count, struct ez_options options,
		struct ez_set **opened, struct ez_failure *failure)
{
	struct ez_set *set = new_set(events, count, options);
	int result = set ? ez_set_reopen(set, failure) : ez_fail_memory(failure);

	if (result == 0)
		*opened = set;
	else
		ez_set_close(set);
	return result;
}

int ez_set_try(const struct ez_event *const *events, unsigned count, struct ez_options options,
	       bool *multiplexed, struct ez_failure *failure)
{
	struct ez_set *set = new_set(events, count, options);

	if (!set)
		return ez_fail_memory(failure);
	int result = open_parts(set, failure);
	if (multiplexed)
		*multiplexed = set->multiplexed;
	ez_set_close(set);
	return result;
}

/* Releases the set after a failure that only new descriptors or counters can cure. */
static int release_if_lost(struct ez_set *set, int result, const struct ez_failure *failure)
{
	if (result < 0 && (failure->error == -EBADF || failure->error == EZ_ON_BAD_COUNTER))
		ez_set_release(set);
	return result;
}

int ez_set_begin_sources(struct ez_set *set, struct ez_direct **direct, struct ez_failure *failure)
{
	if (!set->innermost && ez_set_reopen(set, failure) < 0)
		return failure->code;
	int result = release_if_lost(set, begin_parts(set, failure), failure);
	*direct = result == 0 ? set->innermost->direct : NULL;
	return result;
}

int ez_set_begin_by_kernel(struct ez_set *set, struct ez_failure *failure)
{
	return release_if_lost(set, ez_perf_begin_by_kernel(set->innermost, failure), failure);
}

int ez_set_end_sources(struct ez_set *set, bool stopped, unsigned long *counts, double *coverage,
		       struct ez_failure *failure)
{
	if (set->innermost)
		return release_if_lost(set, end_parts(set, stopped, counts, coverage, failure),
				       failure);
	if (coverage)
		memset(coverage, 0, set->size * sizeof(*coverage));
	return ez_fail(failure, EZPM_ERR_INCOMPLETE,
		       "the counters were closed during the interval, as they are by a fork");
}

int ez_set_begin(struct ez_set *set, struct ez_failure *failure)
{
	struct ez_direct *direct;

	ez_reset_after_fork();
	if (ez_set_begin_sources(set, &direct, failure) < 0)
		return failure->code;
	return release_if_lost(set, start_innermost(set->innermost, failure), failure);
}

static int begin_at_end(struct ez_reader *reader, struct ez_failure *failure)
{
	if (reader->direct)
		ez_direct_begin_at_end(reader->direct);
	else if (!reader->source->begin_at_end(reader))
		return reader->source->begin(reader, failure) < 0
			       ? failure->code
			       : start_innermost(reader, failure);
	return 0;
}

static int end_and_begin_parts(struct ez_set *set, bool stopped, unsigned long *counts,
			       struct ez_failure *failure)
{
	int saved_errno = errno;
	int result = ez_set_end_sources(set, stopped, counts, NULL, failure);

	for (unsigned i = 0; result == 0 && i < set->reader_count; i++)
		result = release_if_lost(set, begin_at_end(set->readers[i], failure), failure);
	errno = saved_errno;
	return result;
}

int ez_set_end_and_begin_other(struct ez_set *set, unsigned long *counts,
			       struct ez_failure *failure)
{
	return end_and_begin_parts(set, false, counts, failure);
}

__attribute__((noinline)) static int end_and_begin_any(struct ez_set *set, unsigned long *counts,
						       struct ez_failure *failure)
{
	ez_reset_after_fork();
	bool stopped = stop_innermost(set->innermost);

	if (stopped && set->reader_count == 1 && ez_direct_counts(set->innermost->direct, counts)) {
		ez_direct_begin_at_end(set->innermost->direct);
		return 0;
	}
	return end_and_begin_parts(set, stopped, counts, failure);
}

/* The usual case comes first and alone, so that it needs no stack frame. */
int ez_set_end_and_begin(struct ez_set *set, unsigned long *counts, struct ez_failure *failure)
{
	struct ez_direct *direct =
		!ez_forking_from && set->reader_count == 1 ? set->readers[0]->direct : NULL;

	if (direct && !direct->terms && !direct->sequence_slot &&
	    ez_direct_end_and_begin(direct, counts))
		return 0;
	return end_and_begin_any(set, counts, failure);
}
