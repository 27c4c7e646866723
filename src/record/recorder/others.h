/* Counting threads that make no calls: --all-threads and --whole-run. */
#ifndef REC_OTHERS_H
#define REC_OTHERS_H

#include "record/recorder/state.h"

enum rec_ending {
	REC_TALLIED,
	REC_ABANDONED
};

/* True for the main thread under --all-threads, outside any parallel region of OpenMP. */
bool rec_counts_all_threads(const struct rec_state *self);

/* The caller of each of the rest holds the lock of rec_threads. */

/* The main thread begins or ends one of its regions in all other threads. */
void rec_begin_in_others(struct rec_node *of_main);
void rec_end_in_others(struct rec_node *of_main, enum rec_ending ending);
void rec_reset_in_all(struct rec_node *of_main);

/* The calling thread starts or exits, with its own lock held. */
void rec_join_regions(struct rec_state *self);
void rec_leave_regions(struct rec_state *self);

/* The process is about to end; or that has failed, and it goes on. */
void rec_end_lifetimes(void);
void rec_resume_lifetimes(void);

/* Gives up after a while: a signal handler may have interrupted whatever the holder waits for. */
bool rec_lock_at_exit(pthread_mutex_t *lock);

#endif
