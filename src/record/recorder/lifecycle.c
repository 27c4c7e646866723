#include "record/recorder/lifecycle.h"

#include <errno.h>
#include <string.h>

#include "record/arena.h"
#include "record/recorder/log.h"
#include "record/recorder/openmp.h"
#include "record/recorder/sites.h"
#include "record/recorder/thread_list.h"

static REC_THREAD_LOCAL unsigned open_at_fork[REC_KINDS], inherited[REC_KINDS];

/* Whether the thread is in the recorder's slower paths, and what those put back as they leave. */
static REC_THREAD_LOCAL struct call {
	bool inside;
	int error, cancel_state;
} call;

static bool recording;

static pthread_key_t exit_key; /* its value is the address of one of these: */
static char first_round, second_round;

static void step_in(void)
{
	call.inside = true;
	call.error = errno;
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &call.cancel_state);
}

static void step_out(void)
{
	pthread_setcancelstate(call.cancel_state, NULL);
	errno = call.error;
	call.inside = false;
}

static void add_thread(enum rec_role role, unsigned openmp_number)
{
	pthread_setspecific(exit_key, &first_round);
	rec_add_thread(role, openmp_number);
}

void rec_thread_starts(enum rec_role role, unsigned openmp_number)
{
	step_in();
	if (rec_settings.whole_run)
		rec_resolve_chosen();
	if (!rec_settings.whole_run || rec_log_open())
		add_thread(role, openmp_number);
	step_out();
}

static void thread_exits(void *round)
{
	if (!rec_self || !rec_self->tid)
		return;
	/* The program's own destructors may still end an interval in this round. */
	if (round == &first_round) {
		pthread_setspecific(exit_key, &second_round);
		return;
	}
	step_in();
	rec_remove_thread();
	step_out();
}

static void before_fork(void)
{
	const struct rec_state *self = rec_self;

	memcpy(open_at_fork, inherited, sizeof(open_at_fork));
	if (self && self->has_regions) {
		for (const struct rec_node *node = self->innermost; node->parent;
		     node = node->outer)
			open_at_fork[REC_NESTED]++;
		open_at_fork[REC_TAG] += self->open.tags;
	}
}

/* The kernel has zeroed them already, unless it is older than Linux 4.14. */
static void after_fork_in_child(void)
{
	rec_log_forget_parent();
	rec_threads_forget_parent();
	memcpy(inherited, open_at_fork, sizeof(inherited));
	if (rec_follows_threads() && !call.inside)
		rec_thread_starts(REC_MAIN, 0);
}

bool rec_end_inherited(enum rec_kind kind)
{
	if (inherited[kind] == 0)
		return false;
	inherited[kind]--;
	return true;
}

void rec_conclude(bool finished)
{
	const struct call interrupted = call;

	if (!rec_log_is_open())
		return;
	step_in();
	if (rec_settings.whole_run && !interrupted.inside)
		rec_conclude_lifetimes(finished);
	rec_log_conclude(finished);
	step_out();
	call = interrupted;
}

static void set_up(void)
{
	static struct rec_identity identity;

	step_in();
	if (rec_read_settings() && rec_read_chosen() &&
	    pthread_key_create(&exit_key, thread_exits) == 0) {
		rec_identify(&identity);
		rec_describe_program(&identity);
		recording = rec_threads_set_up() && rec_log_set_up(&identity);
	}
	if (recording)
		pthread_atfork(before_fork, NULL, after_fork_in_child);
	step_out();
	if (recording && rec_follows_threads())
		rec_thread_starts(REC_OTHER, 0);
}

/* Another library's constructor may call us before ours has run. */
bool rec_recording(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	if (!call.inside)
		pthread_once(&once, set_up);
	return recording;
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

struct rec_state *rec_enter(void)
{
	if (call.inside || !rec_recording())
		return NULL;
	step_in();
	struct rec_state *self = rec_self && rec_self->attached ? rec_self : attach();
	if (!self) {
		step_out();
		return NULL;
	}
	self->quick = false;
	if (self->counters.shared_tid)
		rec_lock_thread(self);
	return self;
}

void rec_leave(struct rec_state *self)
{
	if (self->counters.shared_tid)
		rec_unlock_thread(self);
	else
		self->quick =
			self->has_regions && !self->open.past_limit && !self->open.end_refused;
	step_out();
}
