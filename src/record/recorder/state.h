/*
 * What the recorder keeps for a thread. A forked child finds it zeroed. The caller of each function
 * is that thread, or holds its lock.
 */
#ifndef REC_STATE_H
#define REC_STATE_H

#include <pthread.h>

#include "record/recorder/arena.h"
#include "record/recorder/counters.h"

#define REC_RECENT 256

/* These take a few of the C library's spare bytes in each thread, and need no call to be found. */
#define REC_THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))

/* In place of the callers, between intervals. So a begin needs one test, that of the sign. */
#define REC_NEXT_IS_PLAIN UINTPTR_MAX

/* The program's own use of the six calls. It is all zeros while the thread has not made any. */
struct rec_interval {
	uintptr_t callers; /* stands for the frames of the open interval; or 0, or the above */
	bool plain;	   /* it takes no more than a return address and the program's counts */
	bool nested;	   /* a begin was refused inside it */
	bool without_set;  /* the program's begin failed, and only the chosen events count */
	struct rec_node *serial; /* its node, if it counts all threads */
	uint64_t begin_generation, start[EZPM_MAX_EVENTS];
	unsigned frame_count;
	void *frames[REC_MAX_CALLER_DEPTH + 1];

	bool set_is_known; /* what follows describes the thread's present set */
	unsigned own_count;
	const struct ez_event *own[EZPM_MAX_EVENTS];
	unsigned refused_count;			   /* in place of those, a set that did not fit */
	uint64_t shared;			   /* the chosen events that are among them */
	unsigned char own_places[EZPM_MAX_EVENTS]; /* and where */
};

/* From the caller of a plain interval in the executable to its tally. */
struct rec_recent_site {
	uintptr_t callers;
	struct rec_tally *tally;
};

/* What is open in a thread. */
struct rec_nesting {
	unsigned tags;
	unsigned past_limit; /* begins that a limit has refused, and that await their ends */
	unsigned past_limit_like_innermost; /* those of them that have the innermost one's name */
	struct rec_node *end_refused;	    /* the outermost open region whose end was refused */
};

struct rec_state {
	bool quick; /* regions may take the quick way: no other thread reads, nothing is refused */
	struct rec_node *innermost; /* the root if no region is open */
	struct rec_counters counters;
	struct rec_node *recent[REC_RECENT];
	struct rec_interval interval;
	struct rec_recent_site recent_sites[REC_RECENT];

	bool has_regions;
	struct rec_nesting open;
	struct rec_node *roots[REC_KINDS];
	struct rec_node *lifetime;
	void *nodes, *marks; /* trees */
	unsigned mark_count;
	struct rec_mark *latest_marks[REC_MISUSES];

	pthread_mutex_t lock; /* for all of the above, if other threads read this one */
	pid_t tid;	      /* 0 once the thread has exited */
	enum rec_role role;
	unsigned openmp_number;
	bool attached;		   /* the thread has made a call of its own */
	struct rec_thread *record; /* null until something is recorded for it */
	struct rec_state *next;
};

/* It points at zeros until the thread's first call, and after a fork that ran no handlers. */
extern REC_THREAD_LOCAL struct rec_state *rec_self;
extern struct rec_state rec_no_thread;

/* Makes the thread's record, if it has none. False if memory has run out. */
bool rec_record_thread(struct rec_state *thread);

/* From now on the calling thread counts all chosen events. False if memory has run out. */
bool rec_prepare_regions(struct rec_state *thread);

/* Null if the thread has not used it. */
struct rec_node *rec_find_node(struct rec_state *thread, const struct rec_node *parent,
			       const char *name, size_t length, bool all_threads);

/* Makes it if need be. Null at the limit of regions, or if memory has run out. */
struct rec_node *rec_child_node(struct rec_state *thread, struct rec_node *parent, const char *name,
				size_t length, bool all_threads);

/* The same for the calls of ezpm_begin whose frames have this key. With REC_NONE it only finds. */
struct rec_node *rec_site_node(struct rec_state *thread, uint64_t key, int32_t site,
			       bool all_threads);

/* The thread's node for one of the main thread's that counts all threads. May be null. */
struct rec_node *rec_counterpart(struct rec_state *thread, const struct rec_node *of_main);

/* These take the counters as they were last read. */
void rec_open_node(struct rec_state *thread, struct rec_node *node);
void rec_close_node(struct rec_state *thread, struct rec_node *node);
void rec_abandon_node(struct rec_state *thread, struct rec_node *node); /* marks it as left open */

/* name may be null. node is the one whose figures are affected, or else a root. */
void rec_mark(struct rec_state *thread, enum rec_misuse misuse, const char *name, size_t length,
	      const struct rec_node *node);

#endif
