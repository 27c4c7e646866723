/*
 * One thread's running counts of the chosen events. Regions, tags and intervals all take the
 * difference of two readings. The sets open after the program's own and give way to it.
 */
#ifndef REC_COUNTERS_H
#define REC_COUNTERS_H

#include "record/recorder/events.h"
#include "record/records.h"

/* Each has a set of its own, so that what befalls one leaves the others alone. Slowest first. */
enum rec_source {
	REC_PLUGINS, /* only their own thread can read them */
	REC_ACCOUNTS,
	REC_PERF, /* competes with the program for counters */
	REC_SOURCES
};

enum rec_reading {
	REC_AT_BEGIN,
	REC_AT_END,
	REC_FROM_OUTSIDE /* by another thread */
};

struct rec_counters {
	struct ez_set *only; /* not null if this set has all the events, in order */
	struct ez_failure *only_failure;
	uint64_t generation; /* rises when an open interval may lose a count or gain an event */
	uint64_t now[EZPM_MAX_EVENTS];
	unsigned long differences[EZPM_MAX_EVENTS]; /* between the last two readings */

	pid_t shared_tid; /* not 0 if other threads read them too */
	uint64_t counted;
	uint64_t whole_since[EZPM_MAX_EVENTS]; /* the generation of the latest gap, and its cause */
	const struct ez_failure *gap[EZPM_MAX_EVENTS];
	struct rec_part {
		struct ez_set *set;
		uint64_t wanted, counted;
		bool stopped; /* it failed to begin */
		struct ez_failure failure;
	} parts[REC_SOURCES];
};

/* What an interval gave for one event. */
struct rec_count {
	const struct ez_event *event;
	const struct ez_failure *failure; /* may be null even if it failed */
	uint64_t total, self;
	enum rec_quality quality;
};

/* For their own thread. Opens those that fit, and drops the others. Counts that go on stay whole.
 */
void rec_counters_choose(struct rec_counters *counters, uint64_t wanted);

/* Gives the perf counters back until the next rec_counters_choose. */
void rec_counters_yield(struct rec_counters *counters);

/* Brings now up to date. */
void rec_counters_read(struct rec_counters *counters, enum rec_reading reading);
void rec_counters_forget_parent(void);
void rec_counters_add_differences(struct rec_counters *counters);

void rec_counters_read_parts(struct rec_counters *counters, enum rec_reading reading);
void rec_counters_lost_only(struct rec_counters *counters);

/* The first half of rec_counters_read: the caller must add the differences to now. It keeps errno.
 */
static inline void rec_counters_read_differences(struct rec_counters *counters,
						 enum rec_reading reading)
{
	if (!counters->only)
		rec_counters_read_parts(counters, reading);
	else if (ez_set_end_and_begin(counters->only, counters->differences,
				      counters->only_failure) != 0)
		rec_counters_lost_only(counters);
}

/* The count of one event since a reading in an earlier generation, or in this one. */
struct rec_count rec_count_since(const struct rec_counters *counters, unsigned event,
				 uint64_t generation, uint64_t start);

#endif
