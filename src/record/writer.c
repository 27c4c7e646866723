#include "record/writer.h"

#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/tool.h"
#include "record/file.h"
#include "record/publisher.h"
#include "record/settings.h"

#define FILE_SECONDS 5
#define PUBLISH_SECONDS 1

/* Older headers lack these; the number is the same on all architectures. */
#define SYSCALL_CLOSE_RANGE 436
#define CLOSE_RANGE_IN_A_COPY 2U

static const struct rec_publisher *_Atomic publisher;

static struct writer {
	/* Held with all signals blocked, so that a handler that exits cannot wait for itself. */
	pthread_mutex_t control;
	_Atomic pid_t owner; /* the process that the file belongs to */
	unsigned holders;
	bool running;
	pthread_t thread;
	sem_t asked, done;
	atomic_bool stopping, finished;

	/* The thread's while it runs. */
	char path[PATH_MAX];
	uint64_t saved_progress;
	int file_error, publish_error;
} writer = {.control = PTHREAD_MUTEX_INITIALIZER};

struct interruptions {
	sigset_t signals, pending;
	int cancel_state, error;
};

static void take_control(struct interruptions *saved)
{
	sigset_t all;

	saved->error = errno;
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &saved->signals);
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &saved->cancel_state);
	pthread_mutex_lock(&writer.control);
	sigpending(&saved->pending);
}

/* A failed write of ours raises a signal that would kill the program. */
static void discard_if_new(int signal, const sigset_t *pending_before)
{
	sigset_t only;

	sigemptyset(&only);
	sigaddset(&only, signal);
	if (!sigismember(pending_before, signal))
		sigtimedwait(&only, NULL, &(struct timespec){0});
}

static void leave_control(const struct interruptions *saved)
{
	discard_if_new(SIGXFSZ, &saved->pending);
	discard_if_new(SIGPIPE, &saved->pending);
	pthread_mutex_unlock(&writer.control);
	pthread_setcancelstate(saved->cancel_state, NULL);
	pthread_sigmask(SIG_SETMASK, &saved->signals, NULL);
	errno = saved->error;
}

/* Never 0, and different whenever the file would be. */
static uint64_t progress(bool finished)
{
	uint64_t steps = 1 + atomic_load(&rec_totals.unrecorded);

	REC_EACH (const struct rec_drop, drop, &rec_totals.drops) {
		steps++;
	}
	REC_EACH (const struct rec_thread, thread, &rec_totals.threads) {
		steps += atomic_load(&thread->shared_by);
		REC_EACH (const struct rec_tally, tally, &thread->tallies) {
			steps += atomic_load(&tally->intervals);
		}
	}
	return 2 * steps + finished;
}

static void save(void)
{
	bool finished = atomic_load(&writer.finished);
	uint64_t now = progress(finished);

	if (now == writer.saved_progress)
		return;
	writer.file_error = rec_file_write(writer.path, finished);
	if (!writer.file_error)
		writer.saved_progress = now;
}

static void wrap_up(void)
{
	save();
	if (publisher)
		publisher->withdraw();
}

/*
 * With descriptors of its own, the thread takes no number that the program expects, and never
 * writes to one that the program has closed and reused. libpcp_mmv changes the umask for a moment.
 */
static void keep_apart(void)
{
	pthread_setname_np(pthread_self(), "ezpm-record");
	syscall(SYSCALL_CLOSE_RANGE, 0U, ~0U, CLOSE_RANGE_IN_A_COPY);
	if (publisher)
		unshare(CLONE_FS);
}

static bool asked_within(time_t seconds)
{
	struct timespec deadline;

#if __GLIBC_PREREQ(2, 30)
	clock_gettime(CLOCK_MONOTONIC, &deadline);
	deadline.tv_sec += seconds;
	return sem_clockwait(&writer.asked, CLOCK_MONOTONIC, &deadline) == 0;
#else
	clock_gettime(CLOCK_REALTIME, &deadline);
	deadline.tv_sec += seconds;
	return sem_timedwait(&writer.asked, &deadline) == 0;
#endif
}

static void *run(void *unused)
{
	/* Ranks start together, and should not come to the file system together ever after. */
	time_t until_save = 1 + (time_t)(rec_totals.id % FILE_SECONDS);

	keep_apart();
	/* The program waits for this: one that crashed at once would leave no trace. */
	save();
	sem_post(&writer.done);
	while (true) {
		time_t pause = publisher ? PUBLISH_SECONDS : until_save;
		if (asked_within(pause)) {
			bool stopping = atomic_load(&writer.stopping);
			wrap_up();
			sem_post(&writer.done);
			if (stopping)
				return unused;
			continue;
		}
		if (publisher && !atomic_load(&writer.finished))
			writer.publish_error =
				publisher->publish(&rec_totals, rec_settings.pcp_folder);
		until_save -= pause;
		if (until_save == 0) {
			save();
			until_save = FILE_SECONDS;
		}
	}
}

static void await_thread(void)
{
	while (sem_wait(&writer.done) != 0)
		continue;
}

static void warn(const char *what, const char *where, const char *cause)
{
	static char message[EZ_MESSAGE_SIZE];

	snprintf(message, sizeof(message), "record: %s %.400s: %s", what, where, cause);
	ez_warn(message);
}

static void name_file(void)
{
	char host[sizeof(rec_totals.host)];

	clock_gettime(CLOCK_REALTIME, &rec_totals.started);
	if (getrandom(&rec_totals.id, sizeof(rec_totals.id), GRND_NONBLOCK) < 0)
		rec_totals.id = (uint64_t)getpid() << 32 | (uint64_t)rec_totals.started.tv_nsec;
	rec_totals.pid = getpid();
	rec_totals.parent = getppid();
	gethostname(rec_totals.host, sizeof(rec_totals.host) - 1);

	memcpy(host, rec_totals.host, sizeof(host));
	for (char *slash; (slash = strchr(host, '/'));)
		*slash = '_';
	snprintf(writer.path, sizeof(writer.path), "%s/%s.%d.%016" PRIx64 ".ezpm",
		 rec_settings.folder, host, rec_totals.pid, rec_totals.id);
	atomic_store(&writer.owner, rec_totals.pid);
}

/* Not under the control lock: the dynamic linker's lock is taken before it elsewhere. */
static void load_publisher(void)
{
	if (!rec_settings.pcp_module || publisher)
		return;
	void *module = dlopen(rec_settings.pcp_module, RTLD_NOW | RTLD_LOCAL);
	publisher = module ? dlsym(module, REC_PUBLISHER) : NULL;
	if (!publisher)
		warn("cannot load", rec_settings.pcp_module, dlerror());
}

void rec_writer_start(void)
{
	struct interruptions saved;

	load_publisher();
	take_control(&saved);
	if (!writer.owner)
		name_file();
	if (!writer.running) {
		sem_init(&writer.asked, 0, 0);
		sem_init(&writer.done, 0, 0);
		atomic_store(&writer.stopping, false);
		int error = pthread_create(&writer.thread, NULL, run, NULL);
		writer.running = error == 0;
		if (writer.running)
			await_thread();
		else
			warn("cannot start a thread, so only at exit will there be totals in",
			     rec_settings.folder, strerror(error));
	}
	leave_control(&saved);
}

void rec_writer_hold(void)
{
	struct interruptions saved;

	take_control(&saved);
	writer.holders++;
	leave_control(&saved);
}

void rec_writer_release(void)
{
	struct interruptions saved;

	take_control(&saved);
	if (--writer.holders == 0 && writer.running) {
		atomic_store(&writer.stopping, true);
		sem_post(&writer.asked);
		pthread_join(writer.thread, NULL);
		writer.running = false;
	}
	leave_control(&saved);
}

void rec_writer_forget(void)
{
	writer = (struct writer){.control = PTHREAD_MUTEX_INITIALIZER, .holders = 1};
}

void rec_writer_conclude(bool finished)
{
	struct interruptions saved;

	if (!writer.owner || writer.owner != getpid())
		return;
	take_control(&saved);
	atomic_store(&writer.finished, finished);
	if (writer.running) {
		sem_post(&writer.asked);
		await_thread();
	} else {
		wrap_up();
	}
	if (writer.file_error)
		warn("the latest totals are lost: cannot write to", rec_settings.folder,
		     strerror(writer.file_error));
	if (writer.publish_error)
		warn("could not publish to", rec_settings.pcp_folder,
		     strerror(writer.publish_error));
	leave_control(&saved);
}
