/* LIKWID's marker functions, over libezpm's named regions. See ezpm-likwid(7). */
#ifndef EZPM_LIKWID_H
#define EZPM_LIKWID_H

/* Programs count on getting these from a likwid.h. */
#include <errno.h>
#include <stdint.h>
#include <string.h>

#include "likwid-marker.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Each tag is a region of the calling thread. Tags may overlap. These return 0, or below 0. */
int likwid_markerStartRegion(const char *tag);
int likwid_markerStopRegion(const char *tag);
int likwid_markerResetRegion(const char *tag);

/*
 * The thread's totals for a tag so far, in the order of -e. *event_count is the room in events,
 * and becomes the number stored. An event not counted is NaN. All is 0 when nothing records.
 */
void likwid_markerGetRegion(const char *tag, int *event_count, double *events, double *seconds,
			    int *calls);

/* These have nothing to do. */
void likwid_markerInit(void);
void likwid_markerThreadInit(void);
int likwid_markerRegisterRegion(const char *tag);
void likwid_markerNextGroup(void);
void likwid_markerClose(void);

/* Writes no file, since the recording has the results. It returns 0. */
int likwid_markerWriteFile(const char *file);

/* The CPU that the thread is on. */
int likwid_getProcessorId(void);

/* Both bind the calling thread to one CPU, and return 1, or 0 if they could not. */
int likwid_pinThread(int cpu);
int likwid_pinProcess(int cpu);

#ifdef __cplusplus
}
#endif

#endif
