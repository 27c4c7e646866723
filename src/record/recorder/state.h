/* What the recorder keeps for a thread and for the process. A forked child finds both zeroed. */
#ifndef REC_STATE_H
#define REC_STATE_H

#include "record/recorder/counters.h"
#include "record/recorder/table.h"
#include "record/settings.h"

#define REC_RECENT 256

/* A preloaded library has its place in each thread from the start, and needs no call to find it. */
#define REC_THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))

/* The interval between the program's own ezpm_begin and ezpm_end. */
struct rec_interval {
	uintptr_t callers; /* stands for the frames of the open interval; 0 if there is none */
	bool plain;	   /* it takes no more than a return address and the program's counts */
	bool nested;	   /* a begin was refused inside it */
	bool without_set;  /* the program's begin failed, and only the chosen events count */
	bool adopted;	   /* what follows describes the thread's present set */
	unsigned unloads;  /* rec_unloads, as of by_callers and recent */
	struct rec_table by_callers;
	struct rec_node *serial; /* its node, if it counts all threads */

	unsigned own_count;
	const struct ez_event *own[EZPM_MAX_EVENTS];
	unsigned refused_count;			   /* in place of those, a set that did not fit */
	uint64_t shared;			   /* the chosen events that are among them */
	unsigned char own_places[EZPM_MAX_EVENTS]; /* and where */

	uint64_t begin_era, start[EZPM_MAX_EVENTS];
	unsigned frame_count;
	void *frames[REC_MAX_CALLER_DEPTH + 1];

	/* Where plain intervals with the present set have gone. */
	struct rec_recent_site {
		uintptr_t callers;
		struct rec_tally *tally;
	} recent[REC_RECENT];
};

struct rec_state {
	/* Regions may take the short way: no other thread reads this one, and nothing is refused.
	 */
	bool quick;
	struct rec_node *innermost; /* the root if no region is open */
	struct rec_counters counters;
	struct rec_node *recent[REC_RECENT];
	struct rec_interval interval;

	bool has_regions;
	struct rec_node *roots[REC_KINDS];
	struct rec_table nodes;
	struct rec_node *lifetime;
	unsigned covering;		 /* open nested regions, those of all threads included */
	unsigned refused, refused_twins; /* open regions past a limit; those named as innermost */
	struct rec_node *overdue;	 /* the outermost open region whose end was refused */
	unsigned open_tags;
	struct rec_mark *marks;

	pthread_mutex_t lock; /* for all of the above, if other threads read this one */
	pid_t tid;	      /* 0 once the thread has exited */
	enum rec_role role;
	unsigned openmp_number;
	bool attached; /* the thread has made a call of its own */
	bool exit_delayed;
	struct rec_thread *record; /* null until something is recorded for it */
	struct rec_state *next;
};

/* Its lock comes before a thread's, and only its holder takes two of those. The log's comes last.
 */
struct rec_threads {
	pthread_mutex_t lock;
	struct rec_state *first;
	unsigned count;
	struct rec_node *shared; /* the main thread's open regions that count all, latest first */
	struct rec_node *_Atomic shared_innermost;
	atomic_uint openmp_threads;
};

extern struct rec_threads *rec_threads;

/* Null until the thread's first call. */
extern REC_THREAD_LOCAL struct rec_state *rec_self;

#endif
