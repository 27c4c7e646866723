/* Opening and closing a thread's regions. The caller is that thread, or holds its lock. */
#ifndef REC_NODES_H
#define REC_NODES_H

#include "record/recorder/state.h"

/* Makes the thread's record, if it has none. False if memory has run out. */
bool rec_record_thread(struct rec_state *thread);

/* From now on the thread counts all chosen events. False if memory has run out. */
bool rec_prepare_regions(struct rec_state *thread);

/* Null if the thread has not used it. */
struct rec_node *rec_find_node(const struct rec_state *thread, const struct rec_node *parent,
			       const char *name, size_t length, bool all_threads);

/* Makes it if need be. Null at the limit of regions, or if memory has run out. */
struct rec_node *rec_child_node(struct rec_state *thread, struct rec_node *parent, const char *name,
				size_t length, bool all_threads);

/* The same for a call of ezpm_begin. */
struct rec_node *rec_site_node(struct rec_state *thread, int32_t site, bool all_threads);

/* The thread's node for one of the main thread's that counts all threads. May be null. */
struct rec_node *rec_counterpart(struct rec_state *thread, const struct rec_node *of_main);

/* These take the counters as they were last read. */
void rec_open_node(struct rec_state *thread, struct rec_node *node);
void rec_close_node(struct rec_state *thread, struct rec_node *node);
void rec_abandon_node(struct rec_state *thread, struct rec_node *node); /* marks it as left open */

/* name may be null. node is the one whose figures are affected, or null. */
void rec_mark(struct rec_state *thread, enum rec_misuse misuse, const char *name, size_t length,
	      const struct rec_node *node);

#endif
