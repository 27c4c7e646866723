/* Looking sites up during the run, since the program may be rebuilt before any report. */
#ifndef REC_LOCATE_H
#define REC_LOCATE_H

#include "record/collector/recording.h"

/* Opens the binaries of new modules. Each stays open for all the launch's processes. */
void rec_open_binaries(struct rec_recording *recording);

/* Gives each new site its place. */
void rec_locate_sites(struct rec_recording *recording, unsigned caller_depth);

#endif
