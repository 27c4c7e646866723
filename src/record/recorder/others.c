#include "record/recorder/others.h"

#include <string.h>
#include <time.h>

#include "record/recorder/log.h"
#include "record/recorder/nodes.h"
#include "record/recorder/openmp.h"
#include "record/recorder/tally.h"

#define LIFETIME_NAME "(whole run)"
#define EXIT_PATIENCE_SECONDS 10

#define EACH_LIVE_THREAD(thread)                                                                   \
	for (struct rec_state * (thread) = rec_threads->first; (thread);                           \
	     (thread) = (thread)->next)                                                            \
		if ((thread)->tid)

static void read_counters(struct rec_state *thread, enum rec_reading own_reading)
{
	rec_counters_read(&thread->counters, thread == rec_self ? own_reading : REC_FROM_OUTSIDE);
}

static void begin_node(struct rec_state *thread, struct rec_node *node)
{
	if (!node) {
		rec_log_count_unrecorded();
		return;
	}
	read_counters(thread, REC_AT_BEGIN);
	rec_open_node(thread, node);
}

static void end_node(struct rec_state *thread, struct rec_node *node)
{
	if (node && node->open) {
		read_counters(thread, REC_AT_END);
		rec_close_node(thread, node);
	}
}

static struct rec_node *counterpart(struct rec_state *thread, const struct rec_node *of_main)
{
	return rec_prepare_regions(thread) ? rec_counterpart(thread, of_main) : NULL;
}

static void in_others(void (*act)(struct rec_state *, struct rec_node *),
		      const struct rec_node *of_main)
{
	EACH_LIVE_THREAD (thread) {
		if (thread == rec_self)
			continue;
		pthread_mutex_lock(&thread->lock);
		act(thread, counterpart(thread, of_main));
		pthread_mutex_unlock(&thread->lock);
	}
}

bool rec_counts_all_threads(const struct rec_state *self)
{
	return rec_settings.all_threads && self->role == REC_MAIN && rec_openmp_level() == 0;
}

void rec_begin_in_others(struct rec_node *of_main)
{
	of_main->next_shared = rec_threads->shared;
	rec_threads->shared = of_main;
	if (of_main->kind == REC_NESTED)
		rec_threads->shared_innermost = of_main;
	in_others(begin_node, of_main);
}

static void abandon_node(struct rec_state *thread, struct rec_node *node)
{
	if (node && node->open) {
		read_counters(thread, REC_AT_END);
		rec_abandon_node(thread, node);
	}
}

void rec_end_in_others(struct rec_node *of_main, enum rec_ending ending)
{
	struct rec_node **link = &rec_threads->shared;

	in_others(ending == REC_TALLIED ? end_node : abandon_node, of_main);
	while (*link != of_main)
		link = &(*link)->next_shared;
	*link = of_main->next_shared;
	if (of_main->kind == REC_NESTED)
		rec_threads->shared_innermost = of_main->outer->all_threads ? of_main->outer : NULL;
}

void rec_reset_in_all(struct rec_node *of_main)
{
	rec_tally_reset(of_main);
	for (struct rec_state *thread = rec_threads->first; thread; thread = thread->next) {
		if (thread == rec_self || !thread->roots[REC_TAG])
			continue;
		pthread_mutex_lock(&thread->lock);
		struct rec_node *node = rec_find_node(thread, thread->roots[REC_TAG], of_main->name,
						      of_main->length, true);
		if (node)
			rec_tally_reset(node);
		pthread_mutex_unlock(&thread->lock);
	}
}

void rec_join_regions(struct rec_state *self)
{
	if (!rec_settings.whole_run && !rec_threads->shared)
		return;
	if (!rec_prepare_regions(self)) {
		rec_log_count_unrecorded();
		return;
	}
	if (rec_settings.whole_run)
		self->lifetime = rec_child_node(self, self->roots[REC_LIFETIME], LIFETIME_NAME,
						strlen(LIFETIME_NAME), false);
	for (const struct rec_node *shared = rec_threads->shared; shared;
	     shared = shared->next_shared)
		rec_counterpart(self, shared);

	/* One reading serves all, and comes after the work above. */
	read_counters(self, REC_AT_BEGIN);
	if (self->lifetime)
		rec_open_node(self, self->lifetime);
	for (const struct rec_node *shared = rec_threads->shared; shared;
	     shared = shared->next_shared) {
		struct rec_node *node = rec_counterpart(self, shared);
		if (node)
			rec_open_node(self, node);
		else
			rec_log_count_unrecorded();
	}
}

void rec_leave_regions(struct rec_state *self)
{
	if (!self->has_regions)
		return;
	read_counters(self, REC_AT_END);
	for (const struct rec_node *shared = rec_threads->shared; shared && self->role != REC_MAIN;
	     shared = shared->next_shared) {
		struct rec_node *node = rec_counterpart(self, shared);
		if (node && node->open)
			rec_close_node(self, node);
	}
	if (self->lifetime && self->lifetime->open)
		rec_close_node(self, self->lifetime);

	for (size_t i = 0; i < self->nodes.size; i++) {
		struct rec_node *node = self->nodes.slots[i].value;
		if (node && atomic_exchange(&node->open, false))
			atomic_fetch_add(&node->left_open, 1);
	}
}

bool rec_lock_at_exit(pthread_mutex_t *lock)
{
	return pthread_mutex_timedlock(
		       lock, &(struct timespec){.tv_sec = time(NULL) + EXIT_PATIENCE_SECONDS}) == 0;
}

static void with_lifetime(void (*act)(struct rec_state *, struct rec_node *),
			  struct rec_state *thread)
{
	if (thread->lifetime && rec_lock_at_exit(&thread->lock)) {
		act(thread, thread->lifetime);
		pthread_mutex_unlock(&thread->lock);
	}
}

/* The caller comes first, since reading the others is no work of the program's. */
void rec_end_lifetimes(void)
{
	if (rec_self)
		with_lifetime(end_node, rec_self);
	EACH_LIVE_THREAD (thread)
		with_lifetime(end_node, thread);
}

void rec_resume_lifetimes(void)
{
	EACH_LIVE_THREAD (thread)
		if (thread->lifetime && !thread->lifetime->open)
			with_lifetime(begin_node, thread);
}
