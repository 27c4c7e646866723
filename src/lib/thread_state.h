/*
 * A thread's state. Only thread.c, choice.c, interval.c and fork.c change it, in these ways:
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
#ifndef EZ_THREAD_STATE_H
#define EZ_THREAD_STATE_H

#include "lib/lock.h"
#include "lib/perf/direct.h"
#include "lib/set.h"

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
	struct thread *next, *previous; /* first, as insque and remque want them */
	pid_t id;
	unsigned exit_rounds; /* of key destructors, that it has seen */

	struct ez_choice {
		struct ez_set *set; /* null if there is none; the rest then means nothing */
		struct ez_options options;
		unsigned count;
		int ids[EZPM_MAX_EVENTS];
	} choice;
	struct ez_failure failure; /* of set_events, begin or end; later ones may follow from it */
	struct ez_sentence last_error;
	double coverage[EZPM_MAX_EVENTS]; /* in the last interval */
};

/* Small, since a dlopen takes it from the C library's few spare bytes of static TLS. */
struct ez_thread_state {
	uint8_t state, reading, shortcut;
	uint8_t last_size;	/* of the last interval's set; 0 if there was none */
	bool last_was_partial;	/* some event's coverage is below 1 */
	uint8_t counts_to_mark; /* if an end fails */
	struct ez_direct *direct;
	struct ez_reader *accounts; /* for COUNTERS_AND_ACCOUNTS */
	struct thread *thread;	    /* null while uninitialized */
	const char *last_error;
};
extern _Thread_local struct ez_thread_state ez_self __attribute__((tls_model("initial-exec")));

static inline bool ez_is_interval_open(void)
{
	return ez_self.state == COUNTING || ez_self.state == NESTED;
}

static inline bool ez_has_idle_set(void)
{
	return ez_self.state == READY || ez_self.state == BEGIN_FAILED;
}

static inline enum reading ez_reading_of(const struct ez_direct *direct)
{
	return direct->sequence_slot ? RESTARTABLE : PLAIN;
}

/* The mapped pages vanish in a fork's child, so fork handlers leave all reading to the set. */
static inline void ez_read_through(struct ez_direct *direct)
{
	ez_self.direct = direct;
	ez_self.shortcut = NO_SHORTCUT;
	ez_self.reading =
		(uint8_t)(direct && !ez_forking_from ? ez_reading_of(direct) : LEFT_TO_THE_SET);
}

/* These make a failure the thread's last error, and return its code. */
int ez_report_failure(const struct ez_failure *failure);
int ez_report_consequence(int code, const char *consequence); /* of the thread's kept failure */
int ez_refuse_uninitialized(void);

/* For a call that is out of turn. kept is where to keep the failure, or null. */
int ez_refuse_call(int code, const char *cause, const char *remedy, struct ez_failure *kept);

/* In interval.c. Call it before an interval, or the faults of its code's pages would count. */
void ez_touch_interval_code(void);

/* In fork.c. Returns false for want of memory. */
bool ez_handle_forks(void);

/* In choice.c. */
void ez_drop_set(struct thread *thread);

/* In thread_list.c, under the library's lock. To discard a thread is to close its set and free it.
 */
void ez_list_thread(struct thread *thread);
void ez_discard_thread(struct thread *thread);
void ez_discard_other_threads(bool only_if_gone);

#endif
