/*
 * What a recorded process shares with the collector, which runs outside it and writes its file.
 *
 * The processes of a launch share one sparse file in memory, the arena. Each takes chunks of it and
 * appends records to them: its log. A record refers only to earlier ones, by their index among
 * those of their type. Once it is published, only its atomic members and its sums change. Pointers
 * in a record are for the process alone.
 */
#ifndef REC_RECORDS_H
#define REC_RECORDS_H

#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "record/job.h"

#define REC_NONE (-1)	     /* in place of an index */
#define REC_ALIGNMENT 64     /* of records, so that no two threads write to one cache line */
#define REC_CHUNK_UNIT 65536 /* the largest page size */
#define REC_MAX_BUILD_ID 64  /* bytes */
#define REC_MAX_NAME 256
#define REC_MAX_NESTING 64
#define REC_MAX_REGIONS 131072

/* The arena's first REC_CHUNK_UNIT bytes. Places in the arena are offsets, and 0 is none. */
struct rec_arena {
	uint64_t size, inode;
	_Atomic uint64_t used;
	_Atomic uint64_t newest_log; /* of those that the collector has not seen yet */
	_Atomic uint32_t wakeups;    /* a futex that wakes the collector */
	pthread_mutex_t collector;   /* robust; held for as long as the collector lives */
};

struct rec_chunk {
	_Alignas(REC_ALIGNMENT) uint64_t size;
	_Atomic uint64_t used; /* from the chunk's start */
	_Atomic uint64_t next;
};

struct rec_binary {
	char build_id[2 * REC_MAX_BUILD_ID + 1]; /* empty if there is none */
	int64_t size, modified;			 /* or REC_UNKNOWN */
};

struct rec_identity {
	struct rec_job job;
	struct rec_binary binary;
	char program[PATH_MAX];
	char host[HOST_NAME_MAX + 1];
	int32_t pid, parent;
	uint64_t pid_namespace; /* its inode, or 0 if unknown */
	uint64_t id;		/* random */
	int64_t started_s, started_us;
	bool placeholder;
	bool forked; /* it goes on with its parent's program */
};

/* The start of a log. */
struct rec_head {
	struct rec_chunk chunk;
	uint64_t earlier_log;
	struct rec_identity identity;

	/* From the process. It raises asked for a snapshot, and waits until answered follows. */
	_Atomic uint32_t asked;
	atomic_bool finished, openmp_spins;
	_Atomic uint32_t thread_count, programs_started;
	_Atomic uint64_t unrecorded;

	/* From the collector. */
	_Atomic uint32_t answered;
	atomic_int file_error, publish_error;
};

enum rec_type {
	REC_MODULE,
	REC_SITE,
	REC_REGION,
	REC_EVENT,
	REC_CAUSE,
	REC_DROP,
	REC_REFUSED,
	REC_THREAD, /* from here on, each belongs to one thread and goes on changing */
	REC_NODE,
	REC_TALLY,
	REC_MARK,
	REC_TYPES
};

/* The start of each record. */
struct rec_entry {
	uint32_t type, size;
	int32_t index;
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
	REC_LIFETIME, /* of --whole-run */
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
	uint8_t node_wide;
	char unit[64], meaning[32]; /* each may be empty */
	char name[];
};

/* A cause; or the name of an event in a set that the library refused. */
struct rec_text {
	struct rec_entry entry;
	char text[];
};

struct rec_drop {
	struct rec_entry entry;
	int32_t cause;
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
};

/* One thread's use of a site or a region. A path is open at most once, so it needs no stack. */
struct rec_node {
	struct rec_entry entry;
	int32_t thread;
	int32_t site, region; /* one is REC_NONE; both are in the root of a kind's regions */
	uint8_t all_threads;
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
	uint64_t path_hash;
	enum rec_kind kind;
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
	int32_t node;
	int32_t cause, code; /* why the program's own call failed, or REC_NONE and 0 */
	uint32_t column_count;
	struct rec_tally *next;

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
	int32_t thread, region; /* the region may be REC_NONE */
	uint32_t misuse;
	uint8_t has_name;
	_Atomic uint64_t count;
	struct rec_mark *next;
	char name[];
};

union rec_record {
	struct rec_entry entry;
	struct rec_module module;
	struct rec_site site;
	struct rec_region region;
	struct rec_event event;
	struct rec_text text;
	struct rec_drop drop;
	struct rec_thread thread;
	struct rec_node node;
	struct rec_tally tally;
	struct rec_mark mark;
};

/* Of each type, without the array or text at its end. */
static const size_t rec_fixed_size[REC_TYPES] = {
	[REC_MODULE] = offsetof(struct rec_module, path),
	[REC_SITE] = offsetof(struct rec_site, frames),
	[REC_REGION] = offsetof(struct rec_region, name),
	[REC_EVENT] = offsetof(struct rec_event, name),
	[REC_CAUSE] = offsetof(struct rec_text, text),
	[REC_DROP] = offsetof(struct rec_drop, name),
	[REC_REFUSED] = offsetof(struct rec_text, text),
	[REC_THREAD] = sizeof(struct rec_thread),
	[REC_NODE] = offsetof(struct rec_node, events),
	[REC_TALLY] = offsetof(struct rec_tally, columns),
	[REC_MARK] = offsetof(struct rec_mark, name),
};

#endif
