/* The life of the process and of its threads, from the first call to the exit, and through a fork.
 */
#ifndef REC_THREADS_H
#define REC_THREADS_H

#include "record/recorder/state.h"

/* Whether this program runs under ezpm record. The first call sets the recorder up. */
bool rec_recording(void);

/* Whether threads are followed from their start, and read by one another. */
static inline bool rec_follows_threads(void)
{
	return rec_settings.all_threads || rec_settings.whole_run;
}

/* A thread's first step, if rec_follows_threads. */
void rec_thread_starts(enum rec_role role, unsigned openmp_number);

/* What the recorder's slower paths put back as they leave. */
struct rec_visit {
	int error, cancel_state;
};

/*
 * Returns the calling thread's state, locked. Under --all-threads the main thread locks rec_threads
 * too. Null if nothing is recorded, or if the recorder itself has led to the call, as through a
 * malloc with marks in it.
 */
struct rec_state *rec_enter(struct rec_visit *visit);
void rec_leave(struct rec_state *self, const struct rec_visit *visit);

/* The process ends or calls exec; or that has failed. Signal handlers and vfork children may call.
 */
void rec_conclude(bool finished);

/* The regions and tags that were open when this thread forked. The child may end them unrecorded.
 */
extern REC_THREAD_LOCAL unsigned rec_inherited[REC_KINDS];

#endif
