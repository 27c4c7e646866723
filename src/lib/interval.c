/* ezpm_begin and ezpm_end, with their fast paths. */
#define EZPM_NO_INLINE /* this file has the real ezpm_begin */

#include <errno.h>
#include <string.h>

#include "lib/thread_state.h"

/* Code that runs between two readings. Aligned, so that the padding it runs through is fixed. */
#define INTERVAL_CODE __attribute__((noinline, aligned(16), section("ez_interval")))
extern const char __start_ez_interval[] __attribute__((visibility("hidden")));
extern const char __stop_ez_interval[] __attribute__((visibility("hidden")));

void ez_touch_interval_code(void)
{
	size_t size = (uintptr_t)__stop_ez_interval - (uintptr_t)__start_ez_interval;
	const volatile char *code = __start_ez_interval;

	for (size_t i = 0; i < size; i += 1024)
		(void)code[i];
	(void)code[size - 1];
}

static void take_shortcut(struct ez_shortcut shortcut)
{
	ez_read_through(shortcut.direct);
	if (ez_self.reading == LEFT_TO_THE_SET)
		return;
	ez_self.accounts = shortcut.accounts;
	if (shortcut.accounts) {
		ez_self.shortcut = COUNTERS_AND_ACCOUNTS;
		ez_self.reading = LEFT_TO_THE_SET; /* until they have been read */
	} else {
		ez_self.shortcut =
			shortcut.direct->terms ? COUNTERS_WEIGHTED : COUNTERS_AS_THEY_ARE;
	}
}

/* Beginning */

static int refuse_begin(void)
{
	if (ez_self.state == UNINITIALIZED)
		return ez_refuse_uninitialized();
	if (ez_self.state == SET_REFUSED)
		return ez_report_consequence(
			EZPM_ERR_NO_EVENTS,
			"ezpm_begin has no events, since ezpm_set_events failed: ");
	if (ez_self.state == NO_SET || ez_self.state == BEGUN_UNSET) {
		ez_self.state = BEGUN_UNSET;
		return ez_refuse_call(EZPM_ERR_NO_EVENTS, "ezpm_begin has no events",
				      "Call ezpm_set_events first, on this thread",
				      &ez_self.thread->failure);
	}
	ez_self.state = NESTED;
	return ez_refuse_call(
		EZPM_ERR_COUNTING,
		"ezpm_begin inside an open interval: intervals do not nest, so the next "
		"ezpm_end counts from the earlier ezpm_begin",
		"End each interval first", &ez_self.thread->failure);
}

__attribute__((noinline)) static int begin_failed(void)
{
	ez_self.state = BEGIN_FAILED;
	ez_read_through(NULL);
	return ez_report_failure(&ez_self.thread->failure);
}

EZ_INLINE int start_directly(bool restartable, int (*otherwise)(void))
{
	ez_self.state = COUNTING;
	if (ez_direct_start(ez_self.direct, restartable))
		return 0;
	ez_self.state = READY;
	return otherwise();
}

/* Every interval that is read in user space starts in these, so that all have one overhead. */
INTERVAL_CODE static int start_plain(int (*otherwise)(void))
{
	return start_directly(false, otherwise);
}

INTERVAL_CODE static int start_restartable(int (*otherwise)(void))
{
	return start_directly(true, otherwise);
}

EZ_INLINE int start_counters(int (*otherwise)(void))
{
	return ez_self.reading == PLAIN ? start_plain(otherwise) : start_restartable(otherwise);
}

INTERVAL_CODE static int begin_by_kernel(void)
{
	int saved_errno = errno;

	ez_self.state = COUNTING;
	ez_read_through(NULL);
	int result = ez_set_begin_by_kernel(ez_self.thread->choice.set, &ez_self.thread->failure);
	errno = saved_errno;
	return result < 0 ? begin_failed() : 0;
}

INTERVAL_CODE static int begin_through_set(void)
{
	struct thread *thread = ez_self.thread;

	ez_reset_after_fork();
	if (!ez_has_idle_set())
		return refuse_begin();

	int saved_errno = errno;
	ez_self.state = COUNTING;
	int result = ez_set_begin_sources(thread->choice.set, &ez_self.direct, &thread->failure);
	errno = saved_errno;
	if (result < 0)
		return begin_failed();
	ez_read_through(ez_self.direct);
	if (ez_self.reading != LEFT_TO_THE_SET)
		return start_counters(begin_by_kernel);
	return ez_self.direct ? begin_by_kernel() : 0;
}

INTERVAL_CODE static int begin_with_accounts(void)
{
	struct ez_reader *accounts = ez_self.accounts;

	if (accounts->source->begin(accounts, &ez_self.thread->failure) < 0)
		return begin_failed();
	ez_self.reading = (uint8_t)ez_reading_of(ez_self.direct);
	return start_counters(begin_through_set);
}

INTERVAL_CODE static int begin_otherwise(void)
{
	if (ez_self.state == READY && ez_self.reading == RESTARTABLE)
		return start_restartable(begin_through_set);
	if (ez_self.state == READY && ez_self.shortcut == COUNTERS_AND_ACCOUNTS)
		return begin_with_accounts();
	return begin_through_set();
}

INTERVAL_CODE int ez_begin(void)
{
	if (ez_self.state == READY && ez_self.reading == PLAIN)
		return start_plain(begin_through_set);
	return begin_otherwise();
}

/* Ending */

static int mark_counts_missing(int code, unsigned long *count)
{
	for (unsigned i = 0; count && i < ez_self.counts_to_mark; i++)
		count[i] = EZPM_NO_COUNT;
	ez_warn(ez_thread_cause().text);
	return code;
}

__attribute__((noinline)) static int refuse_end(unsigned long *count)
{
	int code;

	if (ez_self.state == UNINITIALIZED) {
		code = ez_refuse_uninitialized();
	} else if (!count) {
		code = ez_refuse_call(EZPM_ERR_ARGUMENT, "ezpm_end was given a null pointer",
				      "Pass an array with a place for each event", NULL);
		ez_warn(ez_self.last_error);
		return code;
	} else if (ez_self.state == NO_SET || ez_self.state == READY) {
		code = ez_refuse_call(
			EZPM_ERR_NOT_COUNTING, "ezpm_end has no interval",
			"Call ezpm_begin first, on this thread. A fork leaves none open in "
			"the child",
			&ez_self.thread->failure);
	} else {
		ez_self.last_size = 0;
		ez_self.last_was_partial = false;
		code = ez_report_consequence(
			EZPM_ERR_NOT_COUNTING,
			"ezpm_end has no interval, after an earlier failure: ");
	}
	return mark_counts_missing(code, count);
}

__attribute__((noinline)) static int end_with_messages(int result, unsigned long *count)
{
	struct thread *thread = ez_self.thread;
	bool was_nested = ez_self.state == NESTED;

	ez_self.state = READY;
	ez_read_through(NULL);
	for (unsigned i = 0; i < ez_self.last_size; i++)
		ez_self.last_was_partial |= thread->coverage[i] < 1;
	if (result < 0)
		return mark_counts_missing(ez_report_failure(&thread->failure), count);
	if (was_nested)
		ez_warn(ez_sentence(&thread->failure).text);
	if (ez_self.last_was_partial)
		ez_warn("counts are scaled estimates: with EZPM_MULTIPLEX=1 the events take turns "
			"on the counters. ezpm_coverage gives the share that each was counted for");
	return 0;
}

/* stopped: the core's counters have been read. */
INTERVAL_CODE static int end_through_set(unsigned long *count, bool stopped)
{
	ez_reset_after_fork();
	if (!ez_is_interval_open() || !count)
		return refuse_end(count);

	int saved_errno = errno;
	struct thread *thread = ez_self.thread;
	struct ez_set *set = thread->choice.set;
	int result = ez_set_end_sources(set, stopped, count, thread->coverage, &thread->failure);
	errno = saved_errno;

	ez_self.last_size = ez_self.counts_to_mark;
	ez_self.last_was_partial = false;
	if (result < 0 || ez_self.state == NESTED || ez_set_is_multiplexed(set))
		return end_with_messages(result, count);
	ez_self.state = READY;
	take_shortcut(ez_set_shortcut(set));
	return 0;
}

INTERVAL_CODE static int end_with_accounts(unsigned long *count)
{
	struct ez_reader *accounts = ez_self.accounts;

	if (!ez_direct_counts(ez_self.direct, count))
		return end_through_set(count, false);
	if (accounts->source->end(accounts, &ez_self.thread->failure) < 0) {
		memset(ez_self.thread->coverage, 0, sizeof(ez_self.thread->coverage));
		return end_with_messages(ez_self.thread->failure.code, count);
	}
	ez_self.state = READY;
	ez_self.reading = LEFT_TO_THE_SET;
	return accounts->source->collect(accounts, count, NULL, NULL);
}

__attribute__((noinline)) static int end_weighted(unsigned long *count)
{
	if (!ez_direct_weighted_counts(ez_self.direct, count))
		return end_through_set(count, false);
	ez_self.state = READY;
	return 0;
}

/* Nothing before the reading needs a stack frame, whose setting up would be counted. */
EZ_INLINE int end_directly(unsigned long *count, bool restartable)
{
	struct ez_direct *direct = ez_self.direct;

	if (!ez_direct_stop(direct, restartable) || !count)
		return end_through_set(count, false);
	if (ez_self.shortcut == COUNTERS_AS_THEY_ARE) {
		if (!ez_direct_plain_counts(direct, count))
			return end_through_set(count, false);
		ez_self.state = READY;
		return 0;
	}
	if (ez_self.shortcut == COUNTERS_WEIGHTED)
		return end_weighted(count);
	return ez_self.shortcut == NO_SHORTCUT ? end_through_set(count, true)
					       : end_with_accounts(count);
}

INTERVAL_CODE static int end_otherwise(unsigned long *count)
{
	if (ez_self.state == COUNTING && ez_self.reading == RESTARTABLE)
		return end_directly(count, true);
	return end_through_set(count, false);
}

INTERVAL_CODE int ez_end(unsigned long *count)
{
	if (ez_self.state == COUNTING && ez_self.reading == PLAIN)
		return end_directly(count, false);
	return end_otherwise(count);
}

/* The same two under their public names, which look for a recorder only off the fast path. */

EZ_EXPORT __attribute__((weak)) INTERVAL_CODE int ezpm_begin(void)
{
	if (ez_self.state == READY && ez_self.reading == PLAIN)
		return start_plain(begin_through_set);
	return ez_recorder_calls ? ez_recorder_calls->begin(__builtin_return_address(0))
				 : begin_otherwise();
}

EZ_EXPORT __attribute__((weak)) INTERVAL_CODE int ezpm_end(unsigned long *count)
{
	if (ez_self.state == COUNTING && ez_self.reading == PLAIN)
		return end_directly(count, false);
	return ez_recorder_calls ? ez_recorder_calls->end(count) : end_otherwise(count);
}

/* Fortran's calls need no translation. */
EZ_EXPORT int ezpm_begin_(void) __attribute__((weak, alias("ezpm_begin")));
EZ_EXPORT int ezpm_end_(unsigned long *count) __attribute__((weak, alias("ezpm_end")));
