/* All that a process has recorded. Nothing in it is ever freed, so the writer needs no lock. */
#ifndef REC_TOTALS_H
#define REC_TOTALS_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>
#include <time.h>

#include "ezpm.h"
#include "lib/event.h"
#include "record/job.h"
#include "record/list.h"

/* The program's events, then the extras. */
#define REC_MAX_SLOTS (2 * EZPM_MAX_EVENTS)

#define REC_MAX_BUILD_ID 64 /* bytes */

struct rec_module {
	struct rec_entry entry;
	char build_id[2 * REC_MAX_BUILD_ID + 1]; /* empty if there is none */
	int64_t size, modified;			 /* REC_UNKNOWN if the file is gone */
	char path[];
};

struct rec_site {
	struct rec_entry entry;
	unsigned frame_count;
	struct rec_frame {
		const struct rec_module *module; /* or null */
		uintptr_t address;
		const char *function; /* or null */
		uintptr_t function_start;
	} frames[];
};

struct rec_event {
	struct rec_entry entry;
	const char *name;
	const char *meaning; /* or null */
	const struct ez_event *description;
};

struct rec_cause {
	struct rec_entry entry;
	char text[];
};

struct rec_drop {
	struct rec_entry entry;
	const char *name;
	const struct rec_cause *cause;
};

/* A set of events. A slot is a count that is read; a column gives one of them a name. */
struct rec_layout {
	struct rec_entry entry;
	unsigned own_slots, slots;
	unsigned column_count;
	struct rec_column {
		const struct rec_event *event;
		unsigned slot;
	} columns[];
};

struct rec_sum {
	unsigned __int128 total;
	uint64_t minimum, maximum;
};

struct rec_tally {
	struct rec_entry entry;
	struct rec_tally *same_bucket; /* these three find it, and are its thread's alone */
	uintptr_t stack;
	unsigned outcome;

	const struct rec_layout *layout;
	const struct rec_site *site;
	const struct rec_cause *cause; /* why the program's counts are missing, or null */
	const struct rec_cause *extras_cause;
	bool estimated;

	/*
	 * There are two copies of each sum, and the lowest bit of intervals picks the valid one.
	 * So a thread that is stopped halfway through an update never holds up a reader.
	 */
	_Atomic uint64_t intervals;
	struct rec_sum sums[][2];
};

struct rec_thread {
	struct rec_entry entry;
	unsigned number;
	pid_t tid;
	atomic_uint shared_by;
	struct rec_list tallies;
};

struct rec_totals {
	struct rec_job job;
	char program[PATH_MAX];
	char host[HOST_NAME_MAX + 1];
	pid_t pid, parent;
	struct timespec started;
	uint64_t id; /* random */
	_Atomic uint64_t unrecorded;
	struct rec_list modules, sites, events, causes, drops, layouts, threads;
};

extern struct rec_totals rec_totals;

enum rec_quality {
	REC_EXACT,
	REC_ESTIMATED,
	REC_FAILED,
	REC_QUALITIES
};

static inline const struct rec_cause *rec_column_cause(const struct rec_tally *tally,
						       const struct rec_column *column)
{
	bool extra = column->slot >= tally->layout->own_slots;
	return !tally->cause && extra ? tally->extras_cause : tally->cause;
}

static inline enum rec_quality rec_column_quality(const struct rec_tally *tally,
						  const struct rec_column *column)
{
	if (rec_column_cause(tally, column))
		return REC_FAILED;
	/* Only hardware counters take turns. */
	bool scaled = tally->estimated && column->event->description->family == EZ_FAMILY_CORE;
	return scaled ? REC_ESTIMATED : REC_EXACT;
}

/* For any thread. Copies each slot's sum as it was at one instant, and returns the intervals. */
static inline uint64_t rec_tally_read(const struct rec_tally *tally, struct rec_sum *sums)
{
	for (;;) {
		uint64_t intervals = atomic_load(&tally->intervals);
		for (unsigned slot = 0; slot < tally->layout->slots; slot++)
			sums[slot] = tally->sums[slot][intervals & 1];
		atomic_thread_fence(memory_order_acquire);
		if (atomic_load(&tally->intervals) == intervals)
			return intervals;
	}
}

#endif
