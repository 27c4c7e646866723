#include "record/recorder/thread_list.h"

#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "record/recorder/log.h"
#include "record/recorder/openmp.h"
#include "record/recorder/tally.h"

/* Beyond these, a new thread continues the totals of one that has exited. */
#define SEPARATE_THREADS 1024

#define LIFETIME_NAME "(whole run)"
#define EXIT_WAIT_SECONDS 10

static struct {
	pthread_mutex_t lock; /* comes before a thread's, and only its holder takes two of those */
	struct rec_state *first;
	unsigned count;
	struct rec_node *serial; /* the main thread's open nodes that count all, latest first */
	struct rec_node *_Atomic serial_innermost;
	atomic_uint openmp_threads;
} * list;

#define EACH_LIVE_THREAD(thread)                                                                   \
	for (struct rec_state * (thread) = list->first; (thread); (thread) = (thread)->next)       \
		if ((thread)->tid)

bool rec_threads_set_up(void)
{
	list = rec_private_memory(sizeof(*list));
	return list;
}

void rec_threads_forget_parent(void)
{
	memset(list, 0, sizeof(*list));
	rec_self = &rec_no_thread;
}

/* With any other choice, one entry might gather all later threads and look like an imbalance. */
static struct rec_state *least_shared_of_exited(void)
{
	struct rec_state *best = NULL;

	if (list->count < SEPARATE_THREADS)
		return NULL;
	for (struct rec_state *each = list->first; each; each = each->next) {
		if (each->tid || each->role == REC_MAIN)
			continue;
		if (!each->record)
			return each;
		if (!best || each->record->shared_by < best->record->shared_by)
			best = each;
	}
	return best;
}

static struct rec_state *take_state(enum rec_role role)
{
	struct rec_state *state = role == REC_MAIN ? NULL : least_shared_of_exited();

	if (state && state->record)
		state->record->shared_by++;
	if (!state && (state = rec_private_memory(sizeof(*state)))) {
		state->counters.generation = 1;
		state->next = list->first;
		list->first = state;
		list->count++;
	}
	return state;
}

/* The node is null if memory has run out. */
static void open_node(struct rec_state *thread, struct rec_node *node)
{
	if (node)
		rec_open_node(thread, node);
	else
		rec_log_count_unrecorded();
}

/* Each thread opens its own counters, or it could not read them in user space. */
static void join_regions(struct rec_state *self)
{
	if (!rec_settings.all_threads || (self->role == REC_MAIN && !rec_settings.whole_run))
		return;
	if (!rec_prepare_regions(self)) {
		rec_log_count_unrecorded();
		return;
	}
	if (rec_settings.whole_run)
		self->lifetime = rec_child_node(self, self->roots[REC_LIFETIME], LIFETIME_NAME,
						strlen(LIFETIME_NAME), false);
	for (const struct rec_node *serial = list->serial; serial; serial = serial->next_serial)
		rec_counterpart(self, serial);

	/* One reading serves all, and comes after the work above. */
	rec_counters_read(&self->counters, REC_AT_BEGIN);
	if (self->lifetime)
		rec_open_node(self, self->lifetime);
	for (const struct rec_node *serial = list->serial; serial; serial = serial->next_serial)
		open_node(self, rec_counterpart(self, serial));
}

void rec_add_thread(enum rec_role role, unsigned openmp_number)
{
	const pid_t tid = (pid_t)syscall(SYS_gettid);

	role = tid == getpid() ? REC_MAIN : role;
	pthread_mutex_lock(&list->lock);
	struct rec_state *self = take_state(role);
	if (self) {
		rec_self = self;
		self->tid = tid;
		self->role = role;
		self->openmp_number = openmp_number;
		self->counters.shared_tid = rec_settings.all_threads ? tid : 0;
		pthread_mutex_lock(&self->lock);
		join_regions(self);
		pthread_mutex_unlock(&self->lock);
	}
	pthread_mutex_unlock(&list->lock);
}

static void mark_left_open(struct rec_node *tree)
{
	if (!tree)
		return;
	tree->left_open += atomic_exchange(&tree->open, false);
	mark_left_open(tree->entry.branches[0]);
	mark_left_open(tree->entry.branches[1]);
}

static void leave_regions(struct rec_state *self)
{
	rec_counters_read(&self->counters, REC_AT_END);
	for (const struct rec_node *serial = list->serial; serial && self->role != REC_MAIN;
	     serial = serial->next_serial) {
		struct rec_node *node = rec_counterpart(self, serial);
		if (node && node->open)
			rec_close_node(self, node);
	}
	if (self->lifetime && self->lifetime->open)
		rec_close_node(self, self->lifetime);
	mark_left_open(self->nodes);
}

/* What stays is the thread's records, and the trees that find them. */
void rec_remove_thread(void)
{
	struct rec_state *self = rec_self;

	pthread_mutex_lock(&list->lock);
	pthread_mutex_lock(&self->lock);
	if (self->has_regions)
		leave_regions(self);
	if (self->record)
		rec_counters_choose(&self->counters, 0);
	if (self->role == REC_OPENMP && rec_settings.all_threads)
		list->openmp_threads--;
	self->interval = (struct rec_interval){0};
	self->open = (struct rec_nesting){0};
	self->quick = false;
	self->has_regions = false;
	self->attached = false;
	self->tid = 0;
	rec_self = &rec_no_thread;
	pthread_mutex_unlock(&self->lock);
	pthread_mutex_unlock(&list->lock);
}

unsigned rec_next_openmp_number(void)
{
	return ++list->openmp_threads;
}

static bool reads_others(const struct rec_state *self)
{
	return rec_settings.all_threads && self->role == REC_MAIN;
}

void rec_lock_thread(struct rec_state *self)
{
	if (reads_others(self))
		pthread_mutex_lock(&list->lock);
	pthread_mutex_lock(&self->lock);
}

void rec_unlock_thread(struct rec_state *self)
{
	pthread_mutex_unlock(&self->lock);
	if (reads_others(self))
		pthread_mutex_unlock(&list->lock);
}

bool rec_counts_all_threads(const struct rec_state *self)
{
	return reads_others(self) && rec_openmp_level() == 0;
}

struct rec_node *rec_parent_for_next(struct rec_state *self)
{
	const struct rec_node *serial = list->serial_innermost;
	struct rec_node *parent = NULL;

	if (serial && self->role == REC_OPENMP && !self->innermost->parent)
		parent = rec_counterpart(self, serial);
	return parent ? parent : self->innermost;
}

static struct rec_node *counterpart(struct rec_state *thread, const struct rec_node *of_main)
{
	return thread->has_regions ? rec_counterpart(thread, of_main) : NULL;
}

void rec_begin_in_others(struct rec_node *of_main)
{
	of_main->next_serial = list->serial;
	list->serial = of_main;
	if (of_main->subject.kind == REC_NESTED)
		list->serial_innermost = of_main;
	EACH_LIVE_THREAD (thread) {
		if (thread == rec_self)
			continue;
		pthread_mutex_lock(&thread->lock);
		struct rec_node *node = counterpart(thread, of_main);
		rec_counters_read(&thread->counters, REC_FROM_OUTSIDE);
		open_node(thread, node);
		pthread_mutex_unlock(&thread->lock);
	}
}

void rec_end_in_others(struct rec_node *of_main, rec_ending *ending)
{
	struct rec_node **link = &list->serial;

	EACH_LIVE_THREAD (thread) {
		if (thread == rec_self)
			continue;
		pthread_mutex_lock(&thread->lock);
		struct rec_node *node = counterpart(thread, of_main);
		if (node && node->open) {
			rec_counters_read(&thread->counters, REC_FROM_OUTSIDE);
			ending(thread, node);
		}
		pthread_mutex_unlock(&thread->lock);
	}
	while (*link != of_main)
		link = &(*link)->next_serial;
	*link = of_main->next_serial;
	if (of_main->subject.kind == REC_NESTED)
		list->serial_innermost =
			of_main->outer->subject.all_threads ? of_main->outer : NULL;
}

void rec_reset_in_all(struct rec_node *of_main)
{
	rec_tally_reset(of_main);
	for (struct rec_state *thread = list->first; thread; thread = thread->next) {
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

/* Gives up after a while: a signal handler may have interrupted whatever the holder waits for. */
static bool lock_at_exit(pthread_mutex_t *lock)
{
	const struct timespec deadline = {.tv_sec = time(NULL) + EXIT_WAIT_SECONDS};

	return pthread_mutex_timedlock(lock, &deadline) == 0;
}

static void end_lifetime(struct rec_state *thread)
{
	if (!thread->lifetime || !thread->lifetime->open || !lock_at_exit(&thread->lock))
		return;
	rec_counters_read(&thread->counters, thread == rec_self ? REC_AT_END : REC_FROM_OUTSIDE);
	rec_close_node(thread, thread->lifetime);
	pthread_mutex_unlock(&thread->lock);
}

void rec_end_lifetimes(void)
{
	if (!lock_at_exit(&list->lock))
		return;
	/* The caller ends first, since reading the others is no work of the program's. */
	end_lifetime(rec_self);
	EACH_LIVE_THREAD (thread)
		end_lifetime(thread);
	pthread_mutex_unlock(&list->lock);
}
