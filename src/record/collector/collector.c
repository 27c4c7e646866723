#include "record/collector/collector.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

#include "common/lists.h"
#include "common/messages.h"
#include "record/arena.h"
#include "record/collector/file.h"
#include "record/collector/locate.h"
#include "record/collector/server.h"
#include "record/collector/watch.h"
#include "record/pcp/publisher.h"

/* The collector looks at least once a second, so the snapshots come within 5 s of each other. */
#define LONGEST_PAUSE_MS 1000
#define SAVE_SECONDS 4
#define PUBLISH_SECONDS 0.9

struct process {
	struct rec_recording recording;
	struct rec_watch watch;
	int lock; /* see rec_write_file */
	uint32_t answered;
	double next_save, next_publishing;
	struct rec_publication *publication;
};

static struct rec_server server;
static const struct rec_publisher *publisher; /* null without --pcp */
static struct process **processes;
static size_t process_count;

static void follow_new_logs(void)
{
	for (uint64_t offset = atomic_exchange(&rec_arena->newest_log, 0); offset;) {
		struct process *process = ez_need(calloc(1, sizeof(*process)));
		if (!rec_open_recording(&process->recording, server.arena, offset)) {
			free(process);
			return;
		}
		process->watch = rec_watch(&process->recording.identity);
		process->lock = -1;
		*EZ_APPEND(processes, process_count) = process;
		offset = process->recording.head->earlier_log;
	}
}

static void update(struct rec_recording *recording)
{
	rec_read_records(recording);
	rec_refresh(recording);
	rec_locate_sites(recording);
}

static void save(struct process *process)
{
	static bool placeholder_is_gone;
	struct rec_recording *recording = &process->recording;
	const int error = rec_write_file(recording, &process->lock);

	if (!error && !recording->identity.placeholder && !placeholder_is_gone) {
		unlink(rec_settings.text[REC_PLACEHOLDER]);
		placeholder_is_gone = true;
	}
	if (recording->ended && process->publication) {
		publisher->withdraw(process->publication);
		process->publication = NULL;
	}
	recording->head->file_error = error;
	recording->unsaved = error != 0;
}

static void answer(struct process *process, uint32_t question, double now)
{
	struct rec_recording *recording = &process->recording;

	recording->finished = recording->head->finished;
	recording->ended = recording->finished;
	update(recording);
	save(process);
	/* Ranks start together, and should not come to the file system together ever after. */
	process->next_save = now + (double)(recording->identity.id % (SAVE_SECONDS + 1));
	process->answered = question;
	recording->head->answered = question;
	rec_futex_wake(&recording->head->answered);
}

/* Answers the process, and writes or publishes what is due. */
static void serve(struct process *process, double now)
{
	struct rec_recording *recording = &process->recording;
	const uint32_t question = recording->head->asked;

	if (question != process->answered)
		answer(process, question, now);
	if (recording->ended || !question)
		return;
	rec_read_records(recording);
	rec_open_binaries(recording);
	if (publisher && now >= process->next_publishing) {
		update(recording);
		recording->head->publish_error = publisher->publish(
			&process->publication, recording, rec_settings.text[REC_PCP_FOLDER]);
		process->next_publishing = now + PUBLISH_SECONDS;
	}
	if (now >= process->next_save) {
		update(recording);
		if (recording->unsaved)
			save(process);
		process->next_save = now + SAVE_SECONDS;
	}
}

/* For a process that is gone. It may not have been able to ask for its last snapshot. */
static void close_process(struct process *process)
{
	struct rec_recording *recording = &process->recording;

	if (!recording->ended) {
		recording->finished = rec_has_exited(&process->watch);
		recording->ended = true;
		update(recording);
		save(process);
	}
	if (process->watch.pidfd >= 0)
		close(process->watch.pidfd);
	rec_close_recording(recording);
	free(process);
}

/* Returns whether a process is known to run still. */
static bool serve_all(void)
{
	struct timespec now;
	size_t kept = 0;
	bool running = false;

	clock_gettime(CLOCK_MONOTONIC, &now);
	for (size_t i = 0; i < process_count; i++) {
		struct process *process = processes[i];
		if (rec_is_gone(&process->watch)) {
			close_process(process);
			continue;
		}
		serve(process, (double)now.tv_sec + (double)now.tv_nsec / 1e9);
		running |= process->watch.pid != 0;
		processes[kept++] = process;
	}
	process_count = kept;
	return running;
}

/* Returns whether a process has called or ended. */
static bool await_news(int milliseconds)
{
	struct pollfd *watched = EZ_ZEROED(process_count + 1, struct pollfd);

	for (size_t i = 0; i < process_count; i++)
		watched[i] = (struct pollfd){processes[i]->watch.pidfd, .events = POLLIN};
	watched[process_count] = (struct pollfd){server.wakeups, .events = POLLIN};
	const bool news = poll(watched, process_count + 1, milliseconds) > 0;
	eventfd_read(server.wakeups, &(eventfd_t){0});
	free(watched);
	return news;
}

/*
 * Whoever has the arena mapped holds a shared flock on it, so the exclusive one proves that nobody
 * can record any more. A process has no mapping in the middle of an exec; its pid tells of it then.
 */
static void run(void)
{
	for (int pause = 1;; pause = await_news(pause) ? 1 : pause) {
		follow_new_logs();
		if (!serve_all() && flock(server.arena, LOCK_EX | LOCK_NB) == 0)
			break;
		/* The end of a job may come with no signal to us, but seldom long after one. */
		pause = 4 * pause < LONGEST_PAUSE_MS ? 4 * pause : LONGEST_PAUSE_MS;
	}
	follow_new_logs();
	for (size_t i = 0; i < process_count; i++)
		close_process(processes[i]);
	free(processes);
}

int rec_collect(void)
{
	/* Only a fresh arena lacks this seal; a failure has all bits. */
	if (!rec_read_settings() || fcntl(STDIN_FILENO, F_GET_SEALS) & F_SEAL_SEAL)
		ez_usage_error("only ezpm record itself can start a collector");

	const int error = rec_start_server(&server);
	const char *pcp = rec_settings.text[REC_PCP_MODULE];
	void *module = pcp && !error ? dlopen(pcp, RTLD_NOW) : NULL;
	publisher = module ? dlsym(module, REC_PUBLISHER) : NULL;
	if (write(STDOUT_FILENO, &error, sizeof(error)) != sizeof(error) || error)
		return EZ_EXIT_NO;
	dup2(STDERR_FILENO, STDOUT_FILENO);
	run();
	return EZ_EXIT_YES;
}
