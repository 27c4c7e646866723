/*
 * What a recorded process shares with the collector, which runs outside it and writes its file.
 *
 * The processes of a launch share one sparse file in a private folder, the arena. Each takes chunks
 * of it and appends records to them: its log. A record refers only to earlier ones, by their index
 * among those of their type. Once it is published, only its atomic members and its sums change.
 * Pointers in a record are for the process alone. Both sides come from one build.
 */
#ifndef REC_RECORDS_H
#define REC_RECORDS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "record/identity.h"

#define REC_ARENA_VARIABLE "_EZPM_RECORDER_TOTALS" /* holds its path */

#define REC_NONE (-1)	     /* in place of an index */
#define REC_ALIGNMENT 64     /* of records, so that no two threads write to one cache line */
#define REC_CHUNK_UNIT 65536 /* the largest page size */
#define REC_MAX_CALLER_DEPTH 16
#define REC_MAX_NAME 256
#define REC_MAX_NESTING 64
#define REC_MAX_REGIONS 131072

struct rec_settings {
	char launch[17]; /* random */
	unsigned caller_depth;
	bool all_threads, whole_run, simulated, needs_libpfm;
	bool only_regions; /* the events are the default ones, and intervals do without them */
};

/* The arena's first REC_CHUNK_UNIT bytes. Places in the arena are offsets, and 0 is none. */
struct rec_arena {
	uint64_t size;
	_Atomic uint64_t used;
	_Atomic uint64_t newest_log;	 /* of those that the collector has not seen yet */
	_Atomic uint32_t wakeups;	 /* a futex that wakes the collector */
	_Atomic uint32_t lost_processes; /* which found no room for a log */
	struct rec_settings settings;
	char events[REC_CHUNK_UNIT - 256]; /* a name to a line; after a tab, why it is refused */
};

struct rec_chunk {
	_Alignas(REC_ALIGNMENT) uint64_t size;
	_Atomic uint64_t used; /* from the chunk's start */
	_Atomic uint64_t next;
};

/* Each type of record: its name, its struct, and the array or text at its end. */
#define REC_EACH_TYPE(TYPE)                                                                        \
	TYPE(REC_MODULE, module, path)                                                             \
	TYPE(REC_SITE, site, frames)                                                               \
	TYPE(REC_REGION, region, name)                                                             \
	TYPE(REC_EVENT, event, name)                                                               \
	TYPE(REC_CAUSE, cause, text)                                                               \
	TYPE(REC_DROP, drop, name)                                                                 \
	TYPE(REC_REFUSED, refused, name)                                                           \
	/* From here on, each belongs to one thread and goes on changing. */                       \
	TYPE(REC_THREAD, thread, nothing)                                                          \
	TYPE(REC_NODE, node, events)                                                               \
	TYPE(REC_TALLY, tally, columns)                                                            \
	TYPE(REC_MARK, mark, name)

#define REC_AS_CONSTANT(type, name, tail) type,
enum rec_type {
	REC_EACH_TYPE(REC_AS_CONSTANT) REC_TYPES
};

/* The start of a log. */
struct rec_head {
	struct rec_chunk chunk;
	uint64_t earlier_log;
	struct rec_identity identity;
	bool all_threads; /* the recorder was preloaded, so it follows them */
	bool uses_mpi;
	atomic_bool has_calls, exited, has_children;
	atomic_bool openmp_spins;      /* if the runtime starts threads */
	_Atomic uint32_t thread_count; /* at least */
	_Atomic uint64_t unrecorded;
	_Atomic int32_t record_counts[REC_TYPES];
};

/* The start of each record. */
struct rec_entry {
	uint32_t type, size;
	int32_t index;
	uint64_t key; /* see recorder/tree.h */
	void *branches[2];
};

struct rec_module {
	struct rec_entry entry;
	struct rec_binary binary;
	char path[];
};

struct rec_site {
	struct rec_entry entry;
	uint32_t frame_count;
	struct rec_frame {
		int64_t module; /* or REC_NONE */
		uint64_t address;
	} frames[];
};

enum rec_kind {
	REC_NESTED,
	REC_TAG,
	REC_LIFETIME, /* of a thread, under --all-threads --whole-run */
	REC_KINDS
};

struct rec_region {
	struct rec_entry entry;
	int32_t parent; /* or REC_NONE */
	uint32_t kind;
	char name[];
};

struct rec_event {
	struct rec_entry entry;
	uint8_t node_wide, modelled;
	char unit[64], meaning[32]; /* each may be empty */
	char name[];
};

struct rec_cause {
	struct rec_entry entry;
	char text[];
};

/* An event in a set that the library refused. */
struct rec_refused {
	struct rec_entry entry;
	char name[];
};

struct rec_drop {
	struct rec_entry entry;
	int32_t cause;
	uint8_t conflict; /* it might be counted in a smaller set */
	char name[];
};

enum rec_role {
	REC_MAIN,
	REC_OPENMP,
	REC_OTHER,
	REC_MPI,
	REC_ROLES
};

struct rec_thread {
	struct rec_entry entry;
	int32_t tid;
	uint32_t role;
	_Atomic uint32_t openmp_number; /* 0 if it has none */
	_Atomic uint32_t shared_by;
	char nothing[];
};

/* What a node counts. Its tallies and marks have a copy. */
struct rec_subject {
	int32_t thread;
	int32_t site, region; /* one is REC_NONE; both are in the root of a kind's regions */
	uint8_t kind, all_threads;
};

/* One thread's use of a site or a region. A path is open at most once, so it needs no stack. */
struct rec_node {
	struct rec_entry entry;
	struct rec_subject subject;
	_Atomic uint8_t open;
	_Atomic uint64_t left_open; /* intervals that were abandoned, or whose thread has exited */

	/* The rest is for the process. */
	struct rec_tally *tallies;
	struct rec_tally *quick_tally; /* takes each interval that lies within quick_generation */
	uint64_t quick_generation, begin_generation;
	struct rec_node *parent;
	struct rec_node *outer;	      /* the thread's innermost region when this one was begun */
	struct rec_node *next_serial; /* among the open ones that count all threads */
	const char *name;
	size_t length;
	const char *literal; /* the name as the program passes it, if that text cannot change */
	size_t literal_length;
	uint64_t path_key; /* its key, were neither it nor a parent to count all threads */
	uint64_t begin_ns, total_ns; /* of a tag, if wall-clock is not among the events */
	unsigned depth;
	struct rec_progress {
		uint64_t start, inner; /* the reading at its begin; the counts of its children */
	} events[];
};

enum rec_quality {
	REC_EXACT,
	REC_ESTIMATED,
	REC_FAILED,
	REC_ABSENT
};

struct rec_column {
	int32_t event, cause; /* each may be REC_NONE */
	uint32_t quality;
	int32_t code;
	const struct ez_event *description;
	uint64_t minimum, maximum;
	struct rec_sums {
		uint64_t total, self;
		uint64_t total_carries, self_carries; /* their upper 64 bits */
	} sums[2];
};

/* A version is the number of intervals; the bits above that count the resets of a tag. */
#define REC_INTERVALS ((UINT64_C(1) << 56) - 1)

/* The intervals of a node that had the same events, with the same outcomes. */
struct rec_tally {
	struct rec_entry entry;
	struct rec_subject subject;
	int32_t cause, code; /* why the program's own call failed, or REC_NONE and 0 */
	uint32_t column_count;
	struct rec_tally *next;
	const struct rec_column *end_of_columns;

	/*
	 * Its lowest bit picks the valid sums, and an interval is added to the others. So a thread
	 * that is stopped or killed halfway neither holds up a reader nor leaves half an interval.
	 */
	_Atomic uint64_t version;
	struct rec_column columns[];
};

enum rec_misuse {
	REC_BAD_NAME,
	REC_WRONG_END,
	REC_LEFT_OPEN,
	REC_ALREADY_OPEN,
	REC_TOO_DEEP,
	REC_TOO_MANY,
	REC_MISUSES
};

struct rec_mark {
	struct rec_entry entry;
	struct rec_subject subject;
	uint32_t misuse;
	uint8_t has_name;
	_Atomic uint64_t count;
	char name[];
};

#define REC_AS_MEMBER(type, name, tail) struct rec_##name name;
union rec_record {
	struct rec_entry entry;
	REC_EACH_TYPE(REC_AS_MEMBER)
};

#define REC_AS_SIZE(type, name, tail) offsetof(struct rec_##name, tail),
static const size_t rec_fixed_size[REC_TYPES] = {REC_EACH_TYPE(REC_AS_SIZE)};

#endif
