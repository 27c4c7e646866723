/*
 * A thread's state machine: the six calls. No other file reads or changes the state.
 *
 *   State          set_events, or failing   begin, or failing        end
 *   UNINITIALIZED  (only initialize works, and leads to NO_SET)
 *   NO_SET         READY, SET_REFUSED       -, BEGUN_UNSET           fails
 *   BEGUN_UNSET    READY, SET_REFUSED       -, the same              fails, with begin's cause
 *   SET_REFUSED    READY, SET_REFUSED       -, the same              fails, with the set's cause
 *   READY          READY, SET_REFUSED       COUNTING, BEGIN_FAILED   fails
 *   BEGIN_FAILED   READY, SET_REFUSED       COUNTING, BEGIN_FAILED   fails, with begin's cause
 *   COUNTING       -, SET_REFUSED           -, NESTED                READY
 *   NESTED         -, SET_REFUSED           -, NESTED                READY, with a warning
 *
 * finalize and the thread's exit lead from every state to UNINITIALIZED. In the child of a fork,
 * the last three become READY.
 */
#define EZPM_NO_INLINE /* this file has the real ezpm_begin */

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/choice.h"
#include "lib/ids.h"
#include "lib/lock.h"
#include "lib/perf/direct.h"
#include "lib/plugins/plugin.h"
#include "lib/set.h"
#include "lib/sys.h"
#include "lib/thread_list.h"
#include "lib/warning.h"

enum state {
	UNINITIALIZED,
	NO_SET,
	BEGUN_UNSET,
	SET_REFUSED,
	READY,
	BEGIN_FAILED,
	COUNTING,
	NESTED,
};

/* How the next begin or end reads the core's counters, if it can do that before anything else. */
enum reading {
	LEFT_TO_THE_SET,
	PLAIN,
	RESTARTABLE,
};

/*
 * After an exact interval, the next ones pass the set by for as long as the counters stay in place.
 * They then have nothing to note but their counts.
 */
enum shortcut {
	NO_SHORTCUT,
	COUNTERS_AS_THEY_ARE,
	COUNTERS_WEIGHTED,
	COUNTERS_AND_ACCOUNTS,
};

struct thread {
	struct ez_listed_thread listed;
	struct ez_choice choice;
	struct ez_failure failure; /* of set_events, begin or end; later ones may follow from it */
	struct ez_sentence last_error;
	double coverage[EZPM_MAX_EVENTS]; /* in the last interval */
};

/* Small, since a dlopen takes it from the C library's few spare bytes of static TLS. */
static _Thread_local struct {
	uint8_t state, reading, shortcut;
	uint8_t last_size;	/* of the last interval's set; 0 if there was none */
	bool last_was_partial;	/* some event's coverage is below 1 */
	uint8_t counts_to_mark; /* if an end fails */
	struct ez_direct *direct;
	struct ez_reader *accounts; /* for COUNTERS_AND_ACCOUNTS */
	struct thread *thread;	    /* null while uninitialized */
	const char *last_error;
} self __attribute__((tls_model("initial-exec")));

/* Code that runs between two readings. Its pages are touched first, or their faults would count. */
#define INTERVAL_CODE __attribute__((noinline, section("ez_interval")))
extern const char __start_ez_interval[] __attribute__((visibility("hidden")));
extern const char __stop_ez_interval[] __attribute__((visibility("hidden")));

static void touch_interval_code(void)
{
	size_t size = (uintptr_t)__stop_ez_interval - (uintptr_t)__start_ez_interval;
	const volatile char *code = __start_ez_interval;

	for (size_t i = 0; i < size; i += 1024)
		(void)code[i];
	(void)code[size - 1];
}

static enum reading reading_of(const struct ez_direct *direct)
{
	return direct->sequence_slot ? RESTARTABLE : PLAIN;
}

/* The mapped pages vanish in a fork's child, so fork handlers leave all reading to the set. */
static void read_through(struct ez_direct *direct)
{
	self.direct = direct;
	self.shortcut = NO_SHORTCUT;
	self.reading = (uint8_t)(direct && !ez_forking_from ? reading_of(direct) : LEFT_TO_THE_SET);
}

static void take_shortcut(struct ez_shortcut shortcut)
{
	read_through(shortcut.direct);
	if (self.reading == LEFT_TO_THE_SET)
		return;
	self.accounts = shortcut.accounts;
	if (shortcut.accounts) {
		self.shortcut = COUNTERS_AND_ACCOUNTS;
		self.reading = LEFT_TO_THE_SET; /* until they have been read */
	} else {
		self.shortcut = shortcut.direct->terms ? COUNTERS_WEIGHTED : COUNTERS_AS_THEY_ARE;
	}
}

static int report(const struct ez_failure *failure)
{
	self.thread->last_error = ez_sentence(failure);
	self.last_error = self.thread->last_error.text;
	return failure->code;
}

/* For a call that fails because of thread->failure. */
static int report_consequence(int code, const char *consequence)
{
	char *text = self.thread->last_error.text;

	snprintf(text, EZ_MESSAGE_SIZE, "%s%.*s", consequence,
		 (int)(EZ_MESSAGE_SIZE - 1 - strlen(consequence)),
		 ez_sentence(&self.thread->failure).text);
	self.last_error = text;
	return code;
}

/* For a call that is out of turn. It is not inlined, to keep its frame out of the intervals. */
__attribute__((noinline)) static int refuse(int code, const char *cause, const char *remedy,
					    struct ez_failure *kept)
{
	struct ez_failure own, *failure = kept ? kept : &own;

	ez_fail(failure, code, "%s", cause);
	ez_remedy(failure, "%s", remedy);
	return report(failure);
}

#define NOT_INITIALIZED                                                                            \
	"this thread has not called ezpm_initialize, or has finalized since. OpenMP brings new "   \
	"threads when a team shrinks and grows again, so call ezpm_initialize and "                \
	"ezpm_set_events at the start of every parallel region; both are cheap to repeat"

static int refuse_uninitialized(void)
{
	self.last_error = NOT_INITIALIZED;
	return EZPM_ERR_NOT_INITIALIZED;
}

/* Initializing and finalizing */

static void discard(struct ez_listed_thread *listed)
{
	struct thread *thread = (struct thread *)listed;

	ez_choice_drop(&thread->choice);
	free(thread);
}

static void stop_thread(void)
{
	ez_lock();
	struct thread *thread = self.thread;
	uint8_t counts_to_mark = self.counts_to_mark;

	memset(&self, 0, sizeof(self));
	self.counts_to_mark = counts_to_mark;
	ez_unlist_thread(&thread->listed);
	discard(&thread->listed);
	ez_unlock();
}

static bool has_idle_set(void)
{
	return self.state == READY || self.state == BEGIN_FAILED;
}

/* This may be the last that is heard of the thread. A later begin opens the set again. */
static void release_idle_set(void)
{
	if (!has_idle_set())
		return;
	read_through(NULL);
	ez_set_release(self.thread->choice.set);
}

static void before_fork(void)
{
	read_through(NULL);
}

/* Most children exec at once, so the set is not opened again until it is needed. */
static void in_forked_child(void)
{
	ez_plugins_forget_other_threads();
	ez_release_inherited_sets();
	ez_discard_other_threads(self.thread ? &self.thread->listed : NULL);
	if (self.state > READY)
		self.state = READY;
	ez_forget_warnings();
	ez_sys_forget_bytes_read();
}

/* Early, as some C libraries hang if a fork handler registers another, and none would run it. */
__attribute__((constructor(101))) static void watch_forks(void)
{
	ez_watch_forks(before_fork, in_forked_child);
}

int ez_initialize(void)
{
	static const struct ez_thread_cleanup cleanup = {release_idle_set, stop_thread, discard};

	if (self.thread)
		return 0;
	bool sees_forks = ez_watch_forks(before_fork, in_forked_child);
	ez_lock();
	struct thread *thread = ez_sys_allocate(sizeof(*thread));
	if (thread && sees_forks && ez_list_thread(&thread->listed, &cleanup)) {
		self.thread = thread;
		self.state = NO_SET;
	} else {
		free(thread);
		self.last_error = "ezpm_initialize ran out of memory or of pthread "
				  "keys: free some, and call it again";
	}
	ez_unlock();
	return self.thread ? 0 : EZPM_ERR_RESOURCES;
}

int ez_finalize(void)
{
	if (!self.thread)
		return refuse_uninitialized();
	stop_thread();
	return 0;
}

/* Choosing events */

int ez_lookup(const char *name)
{
	struct ez_failure failure;

	if (!self.thread)
		return refuse_uninitialized();
	int id = ez_id_lookup(name, &failure);
	return id < 0 ? report(&failure) : id;
}

bool ez_set_is_open_already(const int *event_id, int num_events)
{
	ez_catch_up_with_fork();
	return has_idle_set() && ez_choice_is(&self.thread->choice, event_id, num_events);
}

int ez_set_events(const int *event_id, int num_events)
{
	uint8_t asked = num_events >= 1 && num_events <= EZPM_MAX_EVENTS ? (uint8_t)num_events : 0;
	struct thread *thread = self.thread;

	ez_catch_up_with_fork();
	/* Inside an interval, either caller's array may come to the next ezpm_end. */
	if (self.state < COUNTING || asked < self.counts_to_mark)
		self.counts_to_mark = asked;
	if (!thread) {
		int code = refuse_uninitialized();

		if (event_id && asked && event_id[0] < 0)
			ez_warn(self.last_error);
		return code;
	}

	bool was_counting = self.state >= COUNTING;
	self.state = SET_REFUSED;
	read_through(NULL);
	if (was_counting) {
		ez_choice_drop(&thread->choice);
		return refuse(
			EZPM_ERR_COUNTING,
			"ezpm_set_events inside an open interval: the interval and its events "
			"are dropped",
			"Call ezpm_end first", &thread->failure);
	}
	if (ez_choose(&thread->choice, event_id, num_events, &thread->failure) < 0)
		return report(&thread->failure);
	touch_interval_code();
	self.state = READY;
	return 0;
}

void ez_thread_reopen(void)
{
	struct ez_failure ignored; /* the next begin tries again, and reports it */

	ez_catch_up_with_fork();
	if (has_idle_set() && !ez_set_is_open(self.thread->choice.set))
		ez_set_reopen(self.thread->choice.set, &ignored);
}

/* Beginning */

static int refuse_begin(void)
{
	if (self.state == UNINITIALIZED)
		return refuse_uninitialized();
	if (self.state == SET_REFUSED)
		return report_consequence(
			EZPM_ERR_NO_EVENTS,
			"ezpm_begin has no events, since ezpm_set_events failed: ");
	if (self.state < SET_REFUSED) {
		self.state = BEGUN_UNSET;
		return refuse(EZPM_ERR_NO_EVENTS, "ezpm_begin has no events",
			      "call ezpm_set_events first, on this thread", &self.thread->failure);
	}
	self.state = NESTED;
	return refuse(EZPM_ERR_COUNTING,
		      "ezpm_begin inside an open interval: intervals do not nest, so the next "
		      "ezpm_end counts from the earlier ezpm_begin",
		      "End each interval first", &self.thread->failure);
}

__attribute__((noinline)) static int begin_failed(void)
{
	self.state = BEGIN_FAILED;
	read_through(NULL);
	return report(&self.thread->failure);
}

EZ_INLINE int start_directly(bool restartable, int (*otherwise)(void))
{
	self.state = COUNTING;
	if (ez_direct_start(self.direct, restartable))
		return 0;
	self.state = READY;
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
	return self.reading == PLAIN ? start_plain(otherwise) : start_restartable(otherwise);
}

INTERVAL_CODE static int begin_by_kernel(void)
{
	int saved_errno = errno;

	self.state = COUNTING;
	read_through(NULL);
	int result = ez_set_begin_by_kernel(self.thread->choice.set, &self.thread->failure);
	errno = saved_errno;
	return result < 0 ? begin_failed() : 0;
}

INTERVAL_CODE static int begin_through_set(void)
{
	struct thread *thread = self.thread;

	ez_catch_up_with_fork();
	if (!has_idle_set())
		return refuse_begin();

	int saved_errno = errno;
	self.state = COUNTING;
	int result = ez_set_begin_sources(thread->choice.set, &self.direct, &thread->failure);
	errno = saved_errno;
	if (result < 0)
		return begin_failed();
	read_through(self.direct);
	if (self.reading != LEFT_TO_THE_SET)
		return start_counters(begin_by_kernel);
	return self.direct ? begin_by_kernel() : 0;
}

INTERVAL_CODE static int begin_with_accounts(void)
{
	struct ez_reader *accounts = self.accounts;

	if (accounts->source->begin(accounts, &self.thread->failure) < 0)
		return begin_failed();
	self.reading = (uint8_t)reading_of(self.direct);
	return start_counters(begin_through_set);
}

INTERVAL_CODE int ez_begin(void)
{
	if (self.state == READY && self.reading != LEFT_TO_THE_SET)
		return start_counters(begin_through_set);
	if (self.state == READY && self.shortcut == COUNTERS_AND_ACCOUNTS)
		return begin_with_accounts();
	return begin_through_set();
}

/* Ending */

static int mark_counts_missing(int code, unsigned long *count)
{
	for (unsigned i = 0; count && i < self.counts_to_mark; i++)
		count[i] = EZPM_NO_COUNT;
	ez_warn(ez_thread_cause().text);
	return code;
}

__attribute__((noinline)) static int refuse_end(unsigned long *count)
{
	int code;

	if (self.state == UNINITIALIZED) {
		code = refuse_uninitialized();
	} else if (!count) {
		code = refuse(EZPM_ERR_ARGUMENT, "ezpm_end was given a null pointer",
			      "pass an array with a place for each event", NULL);
		ez_warn(self.last_error);
		return code;
	} else if (self.state == NO_SET || self.state == READY) {
		code = refuse(EZPM_ERR_NOT_COUNTING, "ezpm_end has no interval",
			      "call ezpm_begin first, on this thread. A fork leaves none open in "
			      "the child",
			      &self.thread->failure);
	} else {
		self.last_size = 0;
		self.last_was_partial = false;
		code = report_consequence(EZPM_ERR_NOT_COUNTING,
					  "ezpm_end has no interval, after an earlier failure: ");
	}
	return mark_counts_missing(code, count);
}

__attribute__((noinline)) static int end_with_messages(int result, unsigned long *count)
{
	struct thread *thread = self.thread;
	bool was_nested = self.state == NESTED;

	self.state = READY;
	read_through(NULL);
	for (unsigned i = 0; i < self.last_size; i++)
		self.last_was_partial |= thread->coverage[i] < 1;
	if (result < 0)
		return mark_counts_missing(report(&thread->failure), count);
	if (was_nested)
		ez_warn(ez_sentence(&thread->failure).text);
	if (self.last_was_partial)
		ez_warn("counts are scaled estimates: with EZPM_MULTIPLEX=1 the events take turns "
			"on the counters. ezpm_coverage gives the share that each was counted for");
	return 0;
}

/* stopped: the core's counters have been read. */
INTERVAL_CODE static int end_through_set(unsigned long *count, bool stopped)
{
	ez_catch_up_with_fork();
	if (self.state < COUNTING || !count)
		return refuse_end(count);

	int saved_errno = errno;
	struct thread *thread = self.thread;
	struct ez_set *set = thread->choice.set;
	int result = ez_set_end_sources(set, stopped, count, thread->coverage, &thread->failure);
	errno = saved_errno;

	self.last_size = self.counts_to_mark;
	self.last_was_partial = false;
	if (result < 0 || self.state == NESTED || ez_set_takes_turns(set))
		return end_with_messages(result, count);
	self.state = READY;
	take_shortcut(ez_set_shortcut(set));
	return 0;
}

INTERVAL_CODE static int end_with_accounts(unsigned long *count)
{
	struct ez_reader *accounts = self.accounts;

	if (!ez_direct_counts(self.direct, count))
		return end_through_set(count, false);
	if (accounts->source->end(accounts, &self.thread->failure) < 0) {
		memset(self.thread->coverage, 0, sizeof(self.thread->coverage));
		return end_with_messages(self.thread->failure.code, count);
	}
	self.state = READY;
	self.reading = LEFT_TO_THE_SET;
	return accounts->source->collect(accounts, count, NULL, NULL);
}

__attribute__((noinline)) static int end_weighted(unsigned long *count)
{
	if (!ez_direct_weighted_counts(self.direct, count))
		return end_through_set(count, false);
	self.state = READY;
	return 0;
}

/* Nothing before the reading needs a stack frame, whose setting up would be counted. */
EZ_INLINE int end_directly(unsigned long *count, bool restartable)
{
	struct ez_direct *direct = self.direct;

	if (!ez_direct_stop(direct, restartable) || !count)
		return end_through_set(count, false);
	if (self.shortcut == COUNTERS_AS_THEY_ARE) {
		if (!ez_direct_plain_counts(direct, count))
			return end_through_set(count, false);
		self.state = READY;
		return 0;
	}
	if (self.shortcut == COUNTERS_WEIGHTED)
		return end_weighted(count);
	return self.shortcut == NO_SHORTCUT ? end_through_set(count, true)
					    : end_with_accounts(count);
}

INTERVAL_CODE static int end_otherwise(unsigned long *count)
{
	if (self.state == COUNTING && self.reading == RESTARTABLE)
		return end_directly(count, true);
	return end_through_set(count, false);
}

INTERVAL_CODE int ez_end(unsigned long *count)
{
	if (self.state == COUNTING && self.reading == PLAIN)
		return end_directly(count, false);
	return end_otherwise(count);
}

/* The same two under their public names, which look for a recorder only off the fast path. */

EZ_EXPORT __attribute__((weak)) INTERVAL_CODE int ezpm_begin(void)
{
	if (self.state == READY && self.reading == PLAIN)
		return start_plain(begin_through_set);
	return ez_recorder_calls ? ez_recorder_calls->begin(__builtin_return_address(0)) : ez_begin();
}

EZ_EXPORT __attribute__((weak)) INTERVAL_CODE int ezpm_end(unsigned long *count)
{
	if (self.state == COUNTING && self.reading == PLAIN)
		return end_directly(count, false);
	return ez_recorder_calls ? ez_recorder_calls->end(count) : end_otherwise(count);
}

/* Fortran's calls need no translation. */
EZ_EXPORT int ezpm_begin_(void) __attribute__((weak, alias("ezpm_begin")));
EZ_EXPORT int ezpm_end_(unsigned long *count) __attribute__((weak, alias("ezpm_end")));

/* Questions, which change nothing */

const char *ez_last_error(void)
{
	return self.last_error ? self.last_error : "";
}

struct ez_sentence ez_thread_cause(void)
{
	return self.thread ? ez_sentence(&self.thread->failure)
			   : (struct ez_sentence){NOT_INITIALIZED};
}

int ez_coverage(double *fraction, int num_events)
{
	if (!self.thread)
		return EZPM_ERR_NOT_INITIALIZED;
	if (!fraction || num_events < 1 || num_events > EZPM_MAX_EVENTS)
		return EZPM_ERR_ARGUMENT;
	if (self.last_size == 0)
		return EZPM_ERR_NOT_COUNTING;
	if (num_events > self.last_size)
		return EZPM_ERR_ARGUMENT;
	memcpy(fraction, self.thread->coverage, (size_t)num_events * sizeof(*fraction));
	return 0;
}

struct ez_status ez_thread_status(void)
{
	return (struct ez_status){self.state != UNINITIALIZED, self.state >= COUNTING,
				  self.last_was_partial};
}

unsigned ez_thread_events(const struct ez_event *events[EZPM_MAX_EVENTS])
{
	struct ez_failure never; /* the ids have been opened */
	unsigned count = self.state >= READY ? self.thread->choice.count : 0;

	for (unsigned i = 0; i < count; i++)
		ez_id_event(self.thread->choice.ids[i], &events[i], &never);
	return count;
}

bool ez_thread_takes_turns(void)
{
	return self.state >= READY && ez_set_takes_turns(self.thread->choice.set);
}
