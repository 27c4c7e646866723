/* What ezpm test-source asks of a plug-in. */
#include "cli/test_source/test_source.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define READS 100
#define THREADS 4
#define CYCLES 5

static pthread_barrier_t barrier;

static void need(bool succeeded, const char *what)
{
	if (!succeeded)
		ez_conclude(false, "the test itself cannot %s: %s", what, strerror(errno));
}

/* Runs the body on all that can be counted here, in batches as large as open accepts. */
static _Noreturn void for_each_batch(void (*body)(struct ez_batch batch))
{
	struct ez_failure failure, refusal = {0};
	struct ez_handle handle;
	unsigned total = 0, usable = 0;

	while (ez_plugin_event(ez_tested.plugin, total))
		total++;
	const struct ezpm_source_event **events =
		EZ_ZEROED(total, const struct ezpm_source_event *);
	for (unsigned i = 0; i < total; i++) {
		events[usable] = &ez_plugin_event(ez_tested.plugin, i)->info;
		int code = ez_handle_try(&handle, (struct ez_batch){&events[usable], 1}, &failure);
		if (code == EZPM_ERR_UNSUPPORTED || code == EZPM_ERR_PERMISSION) {
			refusal = failure;
		} else if (code) {
			ez_conclude(false, "%s", ez_sentence(&failure).text);
		} else {
			ez_handle_close(&handle);
			usable++;
		}
	}
	if (!usable)
		ez_conclude(false, "no event can be counted here: %s", ez_sentence(&refusal).text);

	for (unsigned done = 0; done < usable;) {
		struct ez_batch batch = {&events[done], usable - done};
		int code;

		batch.count = batch.count < EZPM_MAX_EVENTS ? batch.count : EZPM_MAX_EVENTS;
		while ((code = ez_handle_try(&handle, batch, &failure)) == EZPM_ERR_CONFLICT &&
		       batch.count > 1)
			batch.count--;
		if (code)
			ez_conclude(false, "%s", ez_sentence(&failure).text);
		ez_handle_close(&handle);
		if (body)
			body(batch);
		done += batch.count;
	}
	if (!body && usable < total)
		ez_conclude(true, "%u of %u events cannot be counted here and go untested: %s",
			    total - usable, total, ez_sentence(&refusal).text);
	ez_conclude(true, "%s", "");
}

static void check_table(void)
{
	struct ez_failure failure;
	unsigned count = 0;

	ez_announce("a second describe", NULL);
	if (ez_plugin_describe(ez_tested.plugin, &failure))
		ez_conclude(false, "when asked again: %s", ez_sentence(&failure).text);
	for (const struct ez_plugin_event *event;
	     (event = ez_plugin_event(ez_tested.plugin, count)); count++) {
		EZ_AUTO struct ez_event *found = NULL;

		alarm(ez_tested.timeout);
		if (ez_resolve(event->name, NULL, &found, &failure) || found->plugin != event)
			ez_conclude(false,
				    "a lookup of %s does not reach the plug-in, as libpfm4 has a "
				    "PMU of that name; rename the file",
				    event->name);
	}
	ez_conclude(true, "%u event%s", count, count == 1 ? "" : "s");
}

static void count_alone(struct ez_batch batch)
{
	struct ez_handle handle;

	ez_handle_open(&handle, batch);
	ez_handle_read(&handle, READS, "");
	ez_handle_close(&handle);
}

static void *count_beside_others(void *batch)
{
	struct ez_handle handle;

	ez_handle_open(&handle, *(struct ez_batch *)batch);
	pthread_barrier_wait(&barrier);
	ez_handle_read(&handle, READS, "beside other threads: ");

	bool leaves_early = pthread_barrier_wait(&barrier) != 0; /* true in just one thread */
	if (leaves_early)
		ez_handle_close(&handle);
	pthread_barrier_wait(&barrier);
	if (!leaves_early) {
		ez_handle_read(&handle, 1, "after another thread's close: ");
		ez_handle_close(&handle);
	}
	return NULL;
}

/* A lookup or ezpm record -e opens an event beside the thread's set. That may be refused. */
static void count_beside_itself(struct ez_batch batch)
{
	struct ez_handle first, second;
	struct ez_failure failure;

	ez_handle_open(&first, batch);
	ez_handle_read(&first, CYCLES, "");
	if (ez_handle_try(&second, batch, &failure) == 0)
		ez_handle_close(&second);
	ez_handle_read(&first, 1, "after a second open and close in one thread: ");
	ez_handle_close(&first);
}

static void count_in_threads(struct ez_batch batch)
{
	pthread_t threads[THREADS];

	pthread_barrier_init(&barrier, NULL, THREADS);
	for (int index = 0; index < THREADS; index++) {
		errno = pthread_create(&threads[index], NULL, count_beside_others, &batch);
		need(errno == 0, "start a thread");
	}
	for (int index = 0; index < THREADS; index++)
		pthread_join(threads[index], NULL);
	pthread_barrier_destroy(&barrier);
	count_beside_itself(batch);
}

static void count_across_fork(struct ez_batch batch)
{
	struct ez_handle handle;
	int status;

	ez_handle_open(&handle, batch);
	alarm(0);
	pid_t child = fork();
	need(child >= 0, "fork");
	if (child == 0) {
		ez_handle_close(&handle);
		ez_handle_open(&handle, batch);
		ez_handle_read(&handle, 2, "in the child: ");
		ez_handle_close(&handle);
		_exit(0);
	}
	need(waitpid(child, &status, 0) == child, "wait for a child");
	if (WIFSIGNALED(status))
		raise(WTERMSIG(status));
	if (status != 0 || ez_tested.verdict->reached)
		_exit(WEXITSTATUS(status));
	ez_handle_read(&handle, 2, "in the parent, after the child's close: ");
	ez_handle_close(&handle);
}

struct descriptors {
	unsigned open, kept_on_exec;
};

static struct descriptors descriptors_at_start;

static struct descriptors count_descriptors(void)
{
	struct descriptors descriptors = {0};
	DIR *folder = opendir("/proc/self/fd");

	need(folder, "list /proc/self/fd");
	for (const struct dirent *entry; (entry = readdir(folder));) {
		if (entry->d_name[0] == '.')
			continue;
		descriptors.open++;
		descriptors.kept_on_exec +=
			!(fcntl((int)strtol(entry->d_name, NULL, 10), F_GETFD) & FD_CLOEXEC);
	}
	closedir(folder);
	return descriptors;
}

/* What a plug-in opens once for the whole process is no leak, so this looks for growth. */
static void watch_descriptors(struct ez_batch batch)
{
	struct ez_handle handle;
	unsigned before = count_descriptors().open;

	for (int cycle = 0; cycle < CYCLES; cycle++) {
		ez_handle_open(&handle, batch);
		if (count_descriptors().kept_on_exec > descriptors_at_start.kept_on_exec)
			ez_conclude(false,
				    "a descriptor would outlive exec; open it with O_CLOEXEC");
		ez_handle_close(&handle);
	}
	unsigned after = count_descriptors().open;
	if (after > before)
		ez_conclude(false, "%d rounds of open, read and close left %u descriptors open",
			    CYCLES, after - before);
}

static void check_describe(void)
{
	struct ez_failure failure;
	unsigned before = count_descriptors().open;

	ez_announce("a second describe", NULL);
	ez_plugin_describe(ez_tested.plugin, &failure);
	if (count_descriptors().open > before)
		ez_conclude(false, "each describe leaves a descriptor open");
}

const struct ez_source_check ez_source_checks[] = {
	{"table", "it loads, and its table of events is sound", true, check_table, NULL},
	{"open", "events open and read, alone and together", true, NULL, NULL},
	{"counts", "counts never go back", false, NULL, count_alone},
	{"threads", "threads count side by side", false, NULL, count_in_threads},
	{"fork", "parent and child both count after a fork", false, NULL, count_across_fork},
	{"descriptors", "no descriptor leaks", false, check_describe, watch_descriptors},
	{0},
};

void ez_source_check_run(const struct ez_source_check *check, const char *file, unsigned timeout,
			 struct ez_source_verdict *verdict)
{
	struct ez_failure failure;

	ez_tested = (struct ez_source_subject){.verdict = verdict, .timeout = timeout};
	descriptors_at_start = count_descriptors();
	ez_announce("loading or describe", NULL);
	if (ez_plugin_load_file(file, &ez_tested.plugin, &failure))
		ez_conclude(false, "%s", ez_sentence(&failure).text);
	if (check->first)
		check->first();
	for_each_batch(check->on_batch);
}
