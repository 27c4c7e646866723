/* This process's log. A forked child starts without one. */
#ifndef REC_LOG_H
#define REC_LOG_H

#include "record/recorder/table.h"
#include "record/records.h"

struct rec_log {
	pthread_mutex_t lock;
	struct rec_head *_Atomic head; /* null until the log is open */
	bool refused;
	struct rec_chunk *chunk;
	int32_t counts[REC_TYPES];
	struct rec_table known[REC_TYPES]; /* for the types that all threads share */
	struct rec_table loaded;	   /* one more than each loaded module's index */
	_Atomic uint32_t started_threads;
	atomic_bool openmp_spins;
};

extern struct rec_log *rec_log;

/* Once for each program, while its paths and rights are still those of the launch. */
bool rec_log_set_up(const struct rec_identity *program);

/* Waits for the process's first file, if it has none. False if it cannot be recorded. */
bool rec_log_open(void);

/* Waits for a snapshot, and warns of what went wrong. A signal handler may call it. */
void rec_log_conclude(bool finished);

/* As the launched program exits: says so if no process has recorded anything. */
void rec_log_warn_if_empty(void);

void rec_log_count_thread(void);
void rec_log_count_unrecorded(void);

/* Adds 1 for an exec or a spawn, or -1 once that has failed. A child of vfork may call it. */
void rec_log_count_program(int change);

/*
 * Under the lock: returns a zeroed record, or null. The collector sees it once it is published,
 * and no other record may come in between.
 */
void *rec_log_reserve(enum rec_type type, size_t size);
void rec_log_publish(const struct rec_entry *entry);

#endif
