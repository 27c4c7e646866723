#include "record/collector/process.h"

#include <dlfcn.h>
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/lists.h"
#include "common/proc.h"
#include "record/arena.h"
#include "record/collector/file.h"
#include "record/collector/locate.h"
#include "record/pcp/publisher.h"

/* The collector looks once a second, so this keeps the snapshots within 5 s of each other. */
#define SAVE_SECONDS 4
#define PUBLISH_SECONDS 0.9

/* Older headers lack these. The number is the same on all architectures. */
#define SYSCALL_PIDFD_OPEN 434
struct pid_information {
	uint64_t mask, cgroup;
	uint32_t ids[11];
	int32_t wait_status;
};
#define GET_PID_INFORMATION _IOWR(0xFF, 11, struct pid_information)
#define HAS_WAIT_STATUS (1U << 3)

static const struct rec_publisher *publisher;

void rec_prepare_publishing(void)
{
	const char *path = rec_settings.text[REC_PCP_MODULE];
	void *module = path ? dlopen(path, RTLD_NOW) : NULL;

	publisher = module ? dlsym(module, REC_PUBLISHER) : NULL;
}

struct rec_process *rec_follow(int arena, uint64_t offset)
{
	struct rec_process *process = ez_need(calloc(1, sizeof(*process)));
	const struct rec_identity *identity = &process->recording.identity;

	if (!rec_open_recording(&process->recording, arena, offset)) {
		free(process);
		return NULL;
	}
	process->visible = identity->pid > 0 && identity->pid_namespace == rec_pid_namespace();
	process->pidfd = process->visible ? (int)syscall(SYSCALL_PIDFD_OPEN, identity->pid, 0) : -1;
	process->lock = -1;
	return process;
}

static void withdraw(struct rec_process *process)
{
	if (process->publication)
		publisher->withdraw(process->publication);
	process->publication = NULL;
}

static void unlock(struct rec_process *process)
{
	if (process->lock >= 0)
		close(process->lock);
	process->lock = -1;
}

static void catch_up(struct rec_process *process, int arena)
{
	rec_read_records(&process->recording, arena);
	process->unsaved |= rec_refresh(&process->recording);
	rec_locate_sites(&process->recording);
}

static void save(struct rec_process *process)
{
	static bool placeholder_is_gone;
	struct rec_recording *recording = &process->recording;
	const int error = rec_write_file(recording, &process->lock);

	if (!error && !recording->identity.placeholder && !placeholder_is_gone) {
		unlink(rec_settings.text[REC_PLACEHOLDER]);
		placeholder_is_gone = true;
	}
	if (recording->ended) {
		unlock(process);
		withdraw(process);
	}
	recording->head->file_error = error;
	process->unsaved = error != 0;
}

static void answer(struct rec_process *process, int arena, uint32_t question, double now)
{
	struct rec_recording *recording = &process->recording;

	recording->finished = recording->ended = recording->head->finished;
	catch_up(process, arena);
	save(process);
	/* Ranks start together, and should not come to the file system together ever after. */
	process->next_save = now + (double)(recording->identity.id % (SAVE_SECONDS + 1));
	recording->head->answered = process->answered = question;
	rec_futex_wake(&recording->head->answered);
}

void rec_serve(struct rec_process *process, int arena, double now)
{
	struct rec_recording *recording = &process->recording;
	const uint32_t question = recording->head->asked;

	if (question != process->answered)
		answer(process, arena, question, now);
	if (recording->ended || !question)
		return;
	rec_read_records(recording, arena);
	rec_open_binaries(recording);
	if (publisher && now >= process->next_publishing) {
		catch_up(process, arena);
		recording->head->publish_error = publisher->publish(
			&process->publication, recording, rec_settings.text[REC_PCP_FOLDER]);
		process->next_publishing = now + PUBLISH_SECONDS;
	}
	if (now >= process->next_save) {
		catch_up(process, arena);
		if (process->unsaved)
			save(process);
		process->next_save = now + SAVE_SECONDS;
	}
}

bool rec_is_gone(const struct rec_process *process)
{
	const pid_t pid = process->recording.identity.pid;
	struct rec_status status;

	if (process->pidfd >= 0)
		return poll(&(struct pollfd){.fd = process->pidfd, .events = POLLIN}, 1, 0) == 1;
	if (!process->visible)
		return false;
	if (rec_read_status(pid, &status))
		return status.zombie;
	return kill(pid, 0) != 0 && errno == ESRCH;
}

/* /proc tells until the parent has waited, and from Linux 6.15 on the pidfd tells after that. */
static bool has_exited(const struct rec_process *process)
{
	struct pid_information information = {.mask = HAS_WAIT_STATUS};
	struct rec_status status;

	if (process->visible && rec_read_status(process->recording.identity.pid, &status) &&
	    status.zombie)
		return WIFEXITED(status.wait_status);
	return ioctl(process->pidfd, GET_PID_INFORMATION, &information) == 0 &&
	       information.mask & HAS_WAIT_STATUS && WIFEXITED(information.wait_status);
}

void rec_let_go(struct rec_process *process, int arena)
{
	struct rec_recording *recording = &process->recording;

	if (!recording->ended) {
		recording->finished = has_exited(process);
		recording->ended = true;
		catch_up(process, arena);
		save(process);
	}
	if (process->pidfd >= 0)
		close(process->pidfd);
	rec_close_recording(recording, arena);
	free(process);
}
