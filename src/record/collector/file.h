/* Writing a recording's file. docs/record-format.md describes it. */
#ifndef REC_FILE_H
#define REC_FILE_H

#include "record/collector/recording.h"

/*
 * Replaces the file with a snapshot, whose sites must have their places. *lock is a descriptor that
 * tells readers of snapshots to come, or -1. It moves to the new file, and is closed with the last
 * snapshot. Returns 0 or an errno.
 */
int rec_write_file(const struct rec_recording *recording, int *lock);

#endif
