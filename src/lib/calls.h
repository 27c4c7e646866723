/* The library's calls under their inner names, and what a recorder may ask of them. */
#ifndef EZ_CALLS_H
#define EZ_CALLS_H

#include <stdbool.h>

#include "ezpm.h"
#include "lib/event.h"

#define EZ_EXPORT __attribute__((visibility("default")))

/* These always reach this copy of the library, whoever has the public names. */
int ez_initialize(void);
int ez_lookup(const char *name);
int ez_set_events(const int *event_id, int num_events);
int ez_begin(void);
int ez_end(unsigned long *count);
int ez_finalize(void);
const char *ez_last_error(void);
int ez_coverage(double *fraction, int num_events);

/*
 * If the process has this table, the public names of every copy of the library call it. That
 * catches calls through a dlopen handle, which preloading alone would miss.
 */
struct ez_recorder_calls {
	int (*initialize)(void);
	int (*lookup)(const char *name);
	int (*set_events)(const int *event_id, int num_events);
	int (*begin)(void *return_address);
	int (*end)(unsigned long *count);
	int (*finalize)(void);
	const char *(*last_error)(void);
	int (*coverage)(double *fraction, int num_events);
};
extern EZ_EXPORT const struct ez_recorder_calls ezpm_recorder_1 __attribute__((weak));

/* The rest is about the calling thread. */

struct ez_status {
	bool initialized __attribute__((aligned(8))); /* so that it is copied as one word */
	bool ready;				      /* it has a set, and no interval */
	bool counting;
	bool nested;	/* a begin was refused in the open interval, or else in the last one */
	bool estimated; /* the last interval's counts were scaled */
};
struct ez_status ez_thread_status(void);

/* Whether ez_set_events would have nothing to do. */
bool ez_set_is_open_already(const int *event_id, int num_events);

/* Stores the set's events, and returns how many there are. */
unsigned ez_thread_events(const struct ez_event *events[EZPM_MAX_EVENTS]);
bool ez_thread_takes_turns(void);

/* The latest failure, or the one that it followed from. It lasts until the next failure. */
const char *ez_thread_cause(void);

/* Opens the set now, if a fork or a lost descriptor has left that to the next begin. */
void ez_thread_reopen(void);

#endif
