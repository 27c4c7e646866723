/* The "threads" of a process's file, with their tallies and marks. */
#ifndef REC_THREADS_H
#define REC_THREADS_H

#include "record/collector/recording.h"

/* For a thread, node, tally or mark. */
void rec_add_to_thread(struct rec_recording *recording, const union rec_record *record);

/* Due after the last record. Returns how many threads there were, but for an MPI library's. */
json_int_t rec_finish_threads(json_t *tables);

#endif
