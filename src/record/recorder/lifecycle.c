#include "record/recorder/lifecycle.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "common/proc.h"
#include "loader/loader.h"
#include "record/recorder/libpfm.h"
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
static const char *_Atomic obstacle; /* why not; it matters only once a mark is made */

/* What other threads and children had used when the program started: an exec does not reset it. */
static struct others {
	int64_t threads_ns;
	long child_faults;
} at_start;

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
	rec_resolve_chosen();
	if (rec_log_open())
		add_thread(role, openmp_number);
	step_out();
}

static void thread_exits(void *round)
{
	if (!rec_self->tid)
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
	if (self->has_regions) {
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
	rec_counters_forget_parent();
	memcpy(inherited, open_at_fork, sizeof(inherited));
	at_start = (struct others){0};
	if (rec_settings.all_threads && !call.inside)
		rec_thread_starts(REC_MAIN, 0);
}

bool rec_end_inherited(enum rec_kind kind)
{
	if (inherited[kind] == 0)
		return false;
	inherited[kind]--;
	return true;
}

static long child_faults(void)
{
	struct rusage usage;

	return getrusage(RUSAGE_CHILDREN, &usage) == 0 ? usage.ru_minflt : 0;
}

/* Threads that are gone show only in the process's CPU time. Those of MPI use little. */
static unsigned count_threads(const struct rec_head *head)
{
	const int64_t all = (int64_t)rec_nanoseconds(CLOCK_PROCESS_CPUTIME_ID);
	const int64_t others =
		all - (int64_t)rec_nanoseconds(CLOCK_THREAD_CPUTIME_ID) - at_start.threads_ns;
	const unsigned living = rec_count_threads(0);

	return living < 2 && others > (head->uses_mpi ? all / 4 : 0) ? 2 : living;
}

/* Null in the child of a vfork, which sees its parent's. */
static struct rec_head *own_head(void)
{
	struct rec_head *head = rec_log_head();

	return head && head->identity.pid == getpid() ? head : NULL;
}

/* As a destructor it comes before a leak checker, which would pass for a child. */
__attribute__((destructor)) static void note_exit(void)
{
	struct rec_head *head = own_head();

	if (!head || head->exited)
		return;
	head->thread_count = count_threads(head);
	head->has_children = child_faults() > at_start.child_faults;
	head->exited = true;
}

void rec_process_exits(void)
{
	const struct call interrupted = call;

	if (!own_head())
		return;
	step_in();
	if (rec_settings.all_threads && rec_settings.whole_run && !interrupted.inside)
		rec_end_lifetimes();
	note_exit();
	step_out();
	call = interrupted;
}

static void at_exit(int status, void *unused)
{
	(void)status;
	(void)unused;
	rec_process_exits();
}

/* A child may have set an LD_PRELOAD of its own. */
static bool is_preloaded(void)
{
	const char *list = getenv("LD_PRELOAD"), *path = getenv(EZ_RECORDER_VARIABLE);

	return list && path && strstr(list, path);
}

/* Returns why the process cannot be recorded, or null. */
static const char *join(void)
{
	static struct rec_head model;
	char *events = rec_arena_join();

	if (!events)
		return "it cannot open the file of totals. Put ezpm record on the same host, and "
		       "inside any container or sudo";
	if (rec_settings.simulated != ez_is_simulated())
		return "simulated and real counts do not mix. Use ezpm record --simulate";
	rec_read_chosen(events);
	rec_prepare_libpfm(rec_settings.needs_libpfm);
	rec_settings.all_threads &= is_preloaded();
	model.all_threads = rec_settings.all_threads;
	rec_identify(&model.identity, rec_settings.launch);
	rec_describe_program(&model.identity);
	rec_describe_runtimes(&model);
	if (pthread_key_create(&exit_key, thread_exits) != 0 || !rec_threads_set_up() ||
	    !rec_log_set_up(&model))
		return "it has run out of memory";
	return NULL;
}

static void set_up(void)
{
	step_in();
	obstacle = join();
	recording = !obstacle;
	if (recording) {
		at_start.threads_ns = -(int64_t)rec_nanoseconds(CLOCK_THREAD_CPUTIME_ID);
		at_start.threads_ns += (int64_t)rec_nanoseconds(CLOCK_PROCESS_CPUTIME_ID);
		at_start.child_faults = child_faults();
		pthread_atfork(before_fork, NULL, after_fork_in_child);
		/* Unlike atexit's, this handler runs after the destructors of all libraries. */
		on_exit(at_exit, NULL);
	}
	step_out();
	if (recording && rec_settings.all_threads)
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

/* A thread's first call. */
static struct rec_state *attach(void)
{
	const char *cause = recording ? NULL : atomic_exchange(&obstacle, NULL);

	if (cause)
		ez_report_unreached(cause);
	if (!recording || !rec_log_open())
		return NULL;
	rec_log_head()->has_calls = true;
	rec_resolve_chosen();
	const int openmp_number = rec_openmp_number();
	if (!rec_self->tid)
		add_thread(openmp_number > 0 ? REC_OPENMP : REC_OTHER, 0);

	struct rec_state *self = rec_self;
	if (!self->tid)
		return NULL;
	pthread_mutex_lock(&self->lock);
	self->attached = rec_record_thread(self);
	if (self->attached && openmp_number > 0 && self->record->shared_by == 1)
		self->record->openmp_number = (uint32_t)openmp_number;
	pthread_mutex_unlock(&self->lock);
	return self->attached ? self : NULL;
}

struct rec_state *rec_enter(void)
{
	if (call.inside || (!rec_recording() && !obstacle))
		return NULL;
	step_in();
	struct rec_state *self = rec_self->attached ? rec_self : attach();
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
