/* The process's threads, and counting those that make no calls, for --all-threads. */
#ifndef REC_THREAD_LIST_H
#define REC_THREAD_LIST_H

#include "record/recorder/state.h"

bool rec_threads_set_up(void);
void rec_threads_forget_parent(void);

/* The calling thread starts or exits. These set rec_self, unless memory has run out. */
void rec_add_thread(enum rec_role role, unsigned openmp_number);
void rec_remove_thread(void);

/* A guess, since runtimes start a team in order. A thread's first call gives its true number. */
unsigned rec_next_openmp_number(void);

/* Keeps others from reading the calling thread. Under --all-threads, main locks the list too. */
void rec_lock_thread(struct rec_state *self);
void rec_unlock_thread(struct rec_state *self);

/* True for the main thread under --all-threads, outside any parallel region of OpenMP. */
bool rec_counts_all_threads(const struct rec_state *self);

/* The innermost region. But an OpenMP thread works inside a region that counts all threads. */
struct rec_node *rec_parent_for_next(struct rec_state *self);

/* rec_close_node or rec_abandon_node. */
typedef void rec_ending(struct rec_state *thread, struct rec_node *node);

/* For the main thread, with its locks, and one of its nodes that counts all threads. */
void rec_begin_in_others(struct rec_node *of_main);
void rec_end_in_others(struct rec_node *of_main, rec_ending *ending);
void rec_reset_in_all(struct rec_node *of_main);

/* Ends each thread's REC_LIFETIME, as the process exits. */
void rec_end_lifetimes(void);

#endif
