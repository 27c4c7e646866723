/* The "threads" of a file: tallies and marks. */
#ifndef REC_PUT_THREADS_H
#define REC_PUT_THREADS_H

#include <stdio.h>

#include "common/strings.h"
#include "record/collector/recording.h"

/* Adds the marks' sentences to the list. In the file they must follow the recording's causes. */
void rec_put_threads(FILE *out, const struct rec_recording *recording, struct ez_names *sentences);

#endif
