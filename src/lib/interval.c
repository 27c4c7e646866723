#include "lib/interval.h"

#include "lib/warning.h"
#include <errno.h>
#include <string.h>

#include "lib/calls.h"
#include "lib/perf/direct.h"

#define OUT_OF_LINE __attribute__((noinline))

/* A rehearsal takes the first touch of each page of code and data that begin and end need. */
OUT_OF_LINE int ez_interval_prepare(struct ez_thread *thread, struct ez_failure *failure)
{
	int (*volatile begin)(void) = ez_begin; /* the real code, not an inlined copy */
	int (*volatile end)(unsigned long *) = ez_end;
	unsigned long counts[EZPM_MAX_EVENTS];

	if (ez_thread_open_set(thread, failure) < 0)
		return failure->code;
	struct ez_failure latest = thread->latest;
	struct ez_self self = ez_self;

	thread->rehearsing = true;
	if (begin() == 0)
		end(counts);
	thread->rehearsing = false;
	thread->latest = latest;
	ez_self = self;
	return 0;
}

/* After the program has closed one of our descriptors, the next begin opens the set again. */
static int source_failed(struct ez_thread *thread)
{
	ez_self.state = EZ_READY;
	if (thread->latest.error == -EBADF && !thread->rehearsing)
		ez_thread_close_set(thread, EZ_SET_CLOSED);
	return ez_thread_failed(&thread->latest);
}

OUT_OF_LINE static int begin_unready(struct ez_thread *thread)
{
	struct ez_failure failure;

	if (!thread)
		return ez_thread_uninitialized();
	if (ez_self.state >= EZ_COUNTING) {
		ez_self.state = EZ_COUNTING_NESTED;
		ez_fail(&failure, EZPM_ERR_COUNTING,
			"ezpm_begin inside an open interval: intervals do not nest, so the next "
			"ezpm_end counts from the earlier ezpm_begin. End each interval first");
	} else if (ez_self.state == EZ_SET_CLOSED) {
		if (ez_interval_prepare(thread, &failure) == 0)
			return 0;
	} else if (ez_self.state == EZ_SET_REFUSED) {
		/* The cause stays as it is, for the ezpm_end that follows. */
		ez_fail(&failure, EZPM_ERR_NO_EVENTS,
			"ezpm_begin has no events, since ezpm_set_events failed: %s",
			ez_sentence(&thread->cause).text);
		return ez_thread_failed(&failure);
	} else {
		ez_fail(&failure, EZPM_ERR_NO_EVENTS,
			"ezpm_begin has no events: call ezpm_set_events first, on this thread");
	}
	thread->cause = failure;
	return ez_thread_failed(&failure);
}

OUT_OF_LINE static int begin_through_sources(void)
{
	struct ez_thread *thread = ez_self.thread;

	if (ez_self.state != EZ_READY) {
		int result = begin_unready(thread);

		return result < 0 ? result : ez_begin();
	}
	int saved_errno = errno;

	ez_self.state = EZ_COUNTING;
	thread->cause.code = 0;
	if (ez_set_begin(thread->set, &thread->latest) < 0) {
		source_failed(thread);
		thread->cause = thread->latest;
		errno = saved_errno;
		return thread->cause.code;
	}
	errno = saved_errno;
	if (!ez_self.direct || !ez_direct_is_anchored(ez_self.direct))
		return 0;
	/* Start again, so that the way back from here is no part of the interval. */
	ez_self.state = EZ_READY;
	return ez_begin();
}

int ez_begin(void)
{
	struct ez_direct *direct = ez_self.direct;

	if (ez_self.state == EZ_READY && direct) {
		ez_self.state = EZ_COUNTING;
		if (ez_direct_begin(direct))
			return 0;
		ez_self.state = EZ_READY;
	}
	return begin_through_sources();
}

static int withhold(unsigned long *count, const char *cause, int code)
{
	for (unsigned i = 0; count && i < ez_self.fill; i++)
		count[i] = EZPM_NO_COUNT;
	ez_warn(cause);
	return code;
}

OUT_OF_LINE static int end_unready(struct ez_thread *thread, unsigned long *count)
{
	if (!thread) {
		int code = ez_thread_uninitialized();

		return withhold(count, ez_self.last_error, code);
	}
	struct ez_failure *failure = &thread->latest;
	struct ez_sentence earlier = ez_sentence(&thread->cause);
	const char *cause = thread->last_error.text;

	if (!count) {
		ez_fail(failure, EZPM_ERR_ARGUMENT,
			"ezpm_end was given a null pointer: pass an array with a place for each "
			"event");
	} else if (thread->cause.code) {
		cause = earlier.text;
		ez_self.coverage = EZ_COVERAGE_NO_INTERVAL;
		ez_fail(failure, EZPM_ERR_NOT_COUNTING,
			"ezpm_end has no interval, after an earlier failure: %s", cause);
	} else {
		ez_fail(failure, EZPM_ERR_NOT_COUNTING,
			"ezpm_end has no interval: call ezpm_begin first, on this thread. A fork "
			"leaves none open in the child");
	}
	return withhold(count, cause, ez_thread_failed(failure));
}

static void ended_in_full(void)
{
	ez_self.state = EZ_READY;
	ez_self.coverage = EZ_COVERAGE_FULL;
	ez_self.covered_size = ez_self.fill;
}

OUT_OF_LINE static int ended_with_remarks(struct ez_thread *thread, unsigned long *count,
					  int result)
{
	const struct ez_set *set = thread->set;

	if (thread->rehearsing)
		return result;
	if (ez_self.state == EZ_COUNTING_NESTED)
		ez_warn(ez_sentence(&thread->cause).text);
	thread->cause.code = 0;
	ended_in_full();
	memcpy(thread->coverage, set->coverage, set->size * sizeof(double));
	for (unsigned i = 0; i < set->size; i++)
		if (set->coverage[i] < 1)
			ez_self.coverage = EZ_COVERAGE_PARTIAL;

	if (result < 0)
		return withhold(count, thread->last_error.text, source_failed(thread));
	if (ez_self.coverage == EZ_COVERAGE_PARTIAL)
		ez_warn("counts are scaled estimates: with EZPM_MULTIPLEX=1 the events take turns "
			"on the counters. ezpm_coverage gives the share that each was counted for");
	return 0;
}

OUT_OF_LINE static int end_through_sources(unsigned long *count)
{
	struct ez_thread *thread = ez_self.thread;

	if (ez_self.state < EZ_COUNTING || !count)
		return end_unready(thread, count);
	int saved_errno = errno;
	int result = ez_set_end(thread->set, count, &thread->latest);

	if (result < 0 || thread->set->multiplexed || ez_self.state == EZ_COUNTING_NESTED)
		result = ended_with_remarks(thread, count, result);
	else
		ended_in_full();
	errno = saved_errno;
	return result;
}

int ez_end(unsigned long *count)
{
	struct ez_direct *direct = ez_self.direct;

	if (ez_self.state == EZ_COUNTING && direct && ez_direct_end(direct) && count &&
	    ez_direct_counts(direct, count)) {
		ended_in_full();
		return 0;
	}
	return end_through_sources(count);
}

EZ_EXPORT_AS(ezpm_begin, ez_begin);
EZ_EXPORT_AS(ezpm_end, ez_end);

/* Fortran's calls need no translation. */
EZ_EXPORT_AS(ezpm_begin_, ez_begin);
EZ_EXPORT_AS(ezpm_end_, ez_end);
