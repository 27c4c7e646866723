/* The start and end of the process and its threads, forks, and each call's way in and out. */
#ifndef REC_LIFECYCLE_H
#define REC_LIFECYCLE_H

#include "record/recorder/state.h"

/* Whether this program runs under ezpm record. The first call sets the recorder up. */
bool rec_recording(void);

/* A thread's first step, under --all-threads. */
void rec_thread_starts(enum rec_role role, unsigned openmp_number);

/*
 * Returns the calling thread's state, locked. Until rec_leave the thread cannot be cancelled, and
 * errno may be changed. Null if nothing is recorded, or if the recorder itself has led to the call,
 * as through a malloc with marks in it.
 */
struct rec_state *rec_enter(void);
void rec_leave(struct rec_state *self);

/* Safe in a signal handler, and after vfork. */
void rec_process_exits(void);

/* Ends, unrecorded, a region or tag that was open when the process forked. False if none is. */
bool rec_end_inherited(enum rec_kind kind);

#endif
