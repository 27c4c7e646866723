#include "record/recorder/threads.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "record/arena.h"
#include "record/recorder/log.h"
#include "record/recorder/nodes.h"
#include "record/recorder/openmp.h"
#include "record/recorder/others.h"
#include "record/recorder/sites.h"

/* Beyond these, a new thread continues the totals of one that has exited. */
#define SEPARATE_THREADS 1024

REC_THREAD_LOCAL unsigned rec_inherited[REC_KINDS];

static REC_THREAD_LOCAL unsigned open_at_fork[REC_KINDS];
static REC_THREAD_LOCAL bool inside; /* the recorder's slower paths */
static pthread_key_t exit_key;

static void step_in(struct rec_visit *visit)
{
	inside = true;
	visit->error = errno;
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &visit->cancel_state);
}

static void step_out(const struct rec_visit *visit)
{
	pthread_setcancelstate(visit->cancel_state, NULL);
	errno = visit->error;
	inside = false;
}

/* The least shared, or one entry would gather all later threads and look like an imbalance. */
static struct rec_state *find_vacant(void)
{
	struct rec_state *best = NULL;

	if (rec_threads->count < SEPARATE_THREADS)
		return NULL;
	for (struct rec_state *each = rec_threads->first; each; each = each->next) {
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
	struct rec_state *state = role == REC_MAIN ? NULL : find_vacant();

	if (state && state->record)
		state->record->shared_by++;
	if (!state && (state = rec_private_memory(sizeof(*state)))) {
		state->counters.era = 1;
		state->next = rec_threads->first;
		rec_threads->first = state;
		rec_threads->count++;
	}
	return state;
}

static void add_thread(enum rec_role role, unsigned openmp_number)
{
	const pid_t tid = (pid_t)syscall(SYS_gettid);

	role = tid == getpid() ? REC_MAIN : role;
	pthread_mutex_lock(&rec_threads->lock);
	struct rec_state *self = rec_self = take_state(role);
	if (self) {
		self->tid = tid;
		self->role = role;
		self->openmp_number = openmp_number;
		self->counters.shared_tid = rec_follows_threads() ? tid : 0;
		pthread_setspecific(exit_key, self);
		pthread_mutex_lock(&self->lock);
		rec_join_regions(self);
		pthread_mutex_unlock(&self->lock);
	}
	pthread_mutex_unlock(&rec_threads->lock);
}

void rec_thread_starts(enum rec_role role, unsigned openmp_number)
{
	struct rec_visit visit;

	step_in(&visit);
	if (rec_settings.whole_run)
		rec_resolve_chosen();
	if (!rec_settings.whole_run || rec_log_open())
		add_thread(role, openmp_number);
	step_out(&visit);
}

/* What stays is the thread's records, and the tables that find them. */
static void vacate(struct rec_state *self)
{
	rec_leave_regions(self);
	if (self->record)
		rec_counters_choose(&self->counters, 0, false);
	self->quick = self->has_regions = self->attached = self->exit_delayed = false;
	self->open_tags = self->covering = self->refused = self->refused_twins = 0;
	self->overdue = NULL;
	self->interval.callers = 0;
	self->interval.refused_count = 0;
	self->interval.plain = self->interval.adopted = false;
	self->interval.nested = self->interval.without_set = false;
	self->tid = 0;
	if (self->role == REC_OPENMP && rec_follows_threads())
		rec_threads->openmp_threads--;
}

static void thread_exits(void *value)
{
	struct rec_state *self = rec_self;
	struct rec_visit visit;

	if (!self || !self->tid)
		return;
	/* Another round, since the program's own destructors may still end an interval. */
	if (!self->exit_delayed) {
		self->exit_delayed = true;
		pthread_setspecific(exit_key, value);
		return;
	}
	step_in(&visit);
	pthread_mutex_lock(&rec_threads->lock);
	pthread_mutex_lock(&self->lock);
	vacate(self);
	rec_self = NULL;
	pthread_mutex_unlock(&self->lock);
	pthread_mutex_unlock(&rec_threads->lock);
	step_out(&visit);
}

static void before_fork(void)
{
	const struct rec_state *self = rec_self;

	memcpy(open_at_fork, rec_inherited, sizeof(open_at_fork));
	if (self && self->has_regions) {
		for (const struct rec_node *node = self->innermost; node->parent;
		     node = node->outer)
			open_at_fork[REC_NESTED]++;
		open_at_fork[REC_TAG] += self->open_tags;
	}
}

/* The kernel has zeroed them already, unless it is older than Linux 4.14. */
static void after_fork_in_child(void)
{
	memset(rec_log, 0, sizeof(*rec_log));
	memset(rec_threads, 0, sizeof(*rec_threads));
	memcpy(rec_inherited, open_at_fork, sizeof(rec_inherited));
	rec_self = NULL;
	if (rec_follows_threads() && !inside)
		rec_thread_starts(REC_MAIN, 0);
}

void rec_conclude(bool finished)
{
	struct rec_visit visit;
	const bool interrupts_recorder = inside;
	const struct rec_head *head = rec_threads ? rec_log->head : NULL;

	if (!head || head->identity.pid != getpid())
		return;
	step_in(&visit);
	if (rec_settings.whole_run && !interrupts_recorder &&
	    rec_lock_at_exit(&rec_threads->lock)) {
		(finished ? rec_end_lifetimes : rec_resume_lifetimes)();
		pthread_mutex_unlock(&rec_threads->lock);
	}
	rec_log_conclude(finished);
	step_out(&visit);
	inside = interrupts_recorder;
}

static void set_up(void)
{
	static struct rec_identity identity;
	struct rec_visit visit;

	step_in(&visit);
	if (rec_read_settings() && rec_read_chosen() &&
	    pthread_key_create(&exit_key, thread_exits) == 0) {
		rec_identify(&identity);
		rec_describe_program(&identity);
		if (rec_log_set_up(&identity))
			rec_threads = rec_private_memory(sizeof(*rec_threads));
	}
	if (rec_threads)
		pthread_atfork(before_fork, NULL, after_fork_in_child);
	step_out(&visit);
	if (rec_threads && rec_follows_threads())
		rec_thread_starts(REC_OTHER, 0);
}

/* Another library's constructor may call us before ours has run. */
bool rec_recording(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	if (!inside)
		pthread_once(&once, set_up);
	return rec_threads;
}

/* A thread's first call. A fork that ran no handlers leaves rec_self pointing at zeros. */
static struct rec_state *attach(void)
{
	if (!rec_log_open())
		return NULL;
	rec_resolve_chosen();
	const int openmp_number = rec_openmp_number();
	if (!rec_self || !rec_self->tid)
		add_thread(openmp_number > 0 ? REC_OPENMP : REC_OTHER, 0);

	struct rec_state *self = rec_self;
	if (!self)
		return NULL;
	pthread_mutex_lock(&self->lock);
	self->attached = rec_record_thread(self);
	if (self->attached && openmp_number > 0 && self->record->shared_by == 1)
		self->record->openmp_number = (uint32_t)openmp_number;
	if (self->has_regions) /* another thread could not open the plug-ins */
		rec_counters_choose(&self->counters, REC_ALL_CHOSEN, false);
	pthread_mutex_unlock(&self->lock);
	return self->attached ? self : NULL;
}

static bool locks_all(const struct rec_state *self)
{
	return rec_settings.all_threads && self->role == REC_MAIN;
}

struct rec_state *rec_enter(struct rec_visit *visit)
{
	if (inside || !rec_recording())
		return NULL;
	step_in(visit);
	struct rec_state *self = rec_self && rec_self->attached ? rec_self : attach();
	if (!self) {
		step_out(visit);
		return NULL;
	}
	self->quick = false;
	if (locks_all(self))
		pthread_mutex_lock(&rec_threads->lock);
	if (self->counters.shared_tid)
		pthread_mutex_lock(&self->lock);
	return self;
}

void rec_leave(struct rec_state *self, const struct rec_visit *visit)
{
	self->quick =
		!self->counters.shared_tid && self->has_regions && !self->refused && !self->overdue;
	if (self->counters.shared_tid)
		pthread_mutex_unlock(&self->lock);
	if (locks_all(self))
		pthread_mutex_unlock(&rec_threads->lock);
	step_out(visit);
}
