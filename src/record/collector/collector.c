#include "record/collector/collector.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/lists.h"
#include "common/proc.h"
#include "record/collector/file.h"
#include "record/collector/watch.h"

#define ARENA_SIZE (UINT64_C(1) << 40) /* it takes memory only where it is written */
#define MOST_LOSSES 5

/* With a poll each second, the snapshots come within 5 s of each other. */
#define SAVE_SECONDS 4
#define PUBLISH_SECONDS 0.9

struct rec_process {
	struct rec_recording recording;
	struct rec_watch watch;
	double next_save, next_publishing;
	struct rec_publication *publication;
	struct rec_process *next;
};

static rlim_t raise_limit(int resource)
{
	struct rlimit limit = {0};

	getrlimit((unsigned)resource, &limit);
	limit.rlim_cur = limit.rlim_max;
	setrlimit((unsigned)resource, &limit);
	return limit.rlim_cur;
}

int rec_collector_open(struct rec_collector *self, const char *path, const char *events)
{
	const rlim_t limit = raise_limit(RLIMIT_FSIZE);
	const uint64_t size = limit < ARENA_SIZE ? limit : ARENA_SIZE;

	raise_limit(RLIMIT_NOFILE);
	if (size < 2 * (uint64_t)REC_CHUNK_UNIT || strlen(events) >= sizeof(self->arena->events))
		return EFBIG;
	/* Its folder and its random name keep others out. Root's programs may change their user. */
	self->file = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	if (self->file < 0 || fchmod(self->file, geteuid() == 0 ? 0666 : 0600) != 0)
		return errno;
	int error = posix_fallocate(self->file, 0, REC_CHUNK_UNIT);
	if (!error && ftruncate(self->file, (off_t)size) != 0)
		error = errno;
	void *arena = mmap(NULL, REC_CHUNK_UNIT, PROT_READ | PROT_WRITE, MAP_SHARED, self->file, 0);
	if (error || arena == MAP_FAILED) {
		error = error ? error : errno;
		unlink(path);
		return error;
	}
	self->arena = arena;
	self->arena->size = size;
	self->arena->used = REC_CHUNK_UNIT;
	self->arena->settings = self->settings;
	memcpy(self->arena->events, events, strlen(events));
	return 0;
}

/* Under --all-threads every process has a log. One without marks may end in any way, or late. */
static bool deserves_a_file(const struct rec_recording *recording, bool finished)
{
	return recording->head->has_calls || (finished && recording->has_tallies);
}

/* A failure is a loss only if it is the last chance. */
static void save(struct rec_collector *self, struct rec_recording *recording, bool finished,
		 bool is_last)
{
	struct rec_identity identity = recording->identity;

	if (!deserves_a_file(recording, finished))
		return;
	if (self->job) {
		memcpy(identity.job.name, self->job->name, sizeof(identity.job.name));
		identity.job.certain = self->job->certain;
	}
	EZ_AUTO char *name = ez_format("%s.%d", identity.host, identity.pid);
	EZ_AUTO char *path = rec_file_path(self->folder, name, identity.id);
	json_auto_t *head = rec_head_json(&identity, &self->settings, self->members,
					  self->uses_mpi || recording->head->uses_mpi);
	const bool has_status = recording->ended && identity.pid == self->program &&
				identity.pid_namespace == self->pid_namespace &&
				self->program_status != REC_UNKNOWN;
	if (has_status)
		json_object_set_new(head, "status", rec_status_json(self->program_status));
	json_object_set_new(head, "finished", json_boolean(finished && !recording->cut_short));
	json_object_update(head, recording->state);
	const int error = rec_write_file(path, head, recording->tables);
	if (error && is_last && self->losses.count < MOST_LOSSES)
		ez_names_format(&self->losses,
				"the latest totals of process %d are lost: cannot write to %s: %s",
				identity.pid, self->folder, strerror(error));
	self->has_written |= !error;
	self->has_written_status |= has_status && !error;
	recording->unsaved = error != 0;
}

/* Where nothing tells how a process ended, it went by _exit or exec, unless it was in a region. */
static bool has_finished(const struct rec_collector *self, const struct rec_process *process)
{
	const struct rec_recording *recording = &process->recording;
	const int status = process->watch.pid == self->program ? self->program_status
							       : rec_wait_status(&process->watch);

	if (status != REC_UNKNOWN)
		return WIFEXITED(status);
	return recording->head->exited || !recording->has_open_region;
}

static void close_process(struct rec_collector *self, struct rec_process *process, bool by_exec)
{
	struct rec_recording *recording = &process->recording;

	recording->ended = true;
	rec_update_recording(recording);
	save(self, recording, by_exec || has_finished(self, process), true);
	self->on_close(recording);
	if (process->publication)
		self->publisher->withdraw(process->publication);
	if (process->watch.pidfd >= 0)
		close(process->watch.pidfd);
	rec_close_recording(recording);
	free(process);
}

/* Adds them in the order of their start, the reverse of the arena's. Returns the first, or null. */
static const struct rec_process *follow_new_logs(struct rec_collector *self, double now)
{
	struct rec_process **end = &self->processes;

	while (*end)
		end = &(*end)->next;
	for (uint64_t offset = atomic_exchange(&self->arena->newest_log, 0); offset;) {
		struct rec_process *process = EZ_ZEROED(0, struct rec_process);
		if (!rec_open_recording(&process->recording, self->file, offset,
					self->settings.caller_depth)) {
			ez_names_add(&self->losses, "the totals of some processes cannot be read");
			free(process);
			break;
		}
		const struct rec_identity *identity = &process->recording.identity;
		const bool is_visible = identity->pid_namespace == self->pid_namespace;
		process->watch = rec_watch(is_visible ? identity->pid : 0);
		/* Ranks start together, and should not come to the file system together. */
		process->next_save = now + 0.5 + (double)(identity->id % 1000) * 0.003;
		process->next = *end;
		*end = process;
		offset = process->recording.head->earlier_log;
	}
	return *end;
}

static void serve(struct rec_collector *self, struct rec_process *process, double now)
{
	struct rec_recording *recording = &process->recording;
	const unsigned threads = process->watch.pid ? rec_count_threads(process->watch.pid) : 0;
	const bool publishes = self->publisher && now >= process->next_publishing;
	const bool saves = now >= process->next_save;
	const size_t modules = (size_t)recording->head->record_counts[REC_MODULE];

	/* The threads of MPI are not the program's, and they are gone when it exits. */
	if (!self->uses_mpi && !recording->head->uses_mpi && threads > recording->thread_count)
		recording->thread_count = threads;
	if (publishes || saves || modules > recording->sites.binary_count)
		rec_update_recording(recording);
	if (publishes) {
		self->publish_error = self->publisher->publish(&process->publication, recording,
							       self->pcp_folder);
		process->next_publishing = now + PUBLISH_SECONDS;
	}
	if (saves && recording->unsaved)
		save(self, recording, false, false);
	if (saves)
		process->next_save = now + SAVE_SECONDS;
}

/* Only a new process can be one, since an earlier poll has compared the others. */
static bool has_successor(const struct rec_process *process, const struct rec_process *first_new)
{
	for (const struct rec_process *later = first_new; later; later = later->next)
		if (process->watch.pid && later->watch.pid == process->watch.pid)
			return true;
	return false;
}

/* Whoever has the arena mapped holds a shared lock on it. */
static bool is_mapped(const struct rec_collector *self)
{
	struct flock lock = {.l_type = F_WRLCK};

	return fcntl(self->file, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

static bool is_gone(const struct rec_collector *self, const struct rec_process *process)
{
	if (process->watch.pid == self->program)
		return self->program_status != REC_UNKNOWN;
	return process->watch.pid ? rec_is_gone(&process->watch) : !is_mapped(self);
}

void rec_collector_poll(struct rec_collector *self)
{
	const double now = (double)rec_nanoseconds(CLOCK_MONOTONIC) / 1e9;
	const struct rec_process *first_new = follow_new_logs(self, now);

	for (struct rec_process **link = &self->processes, *process; (process = *link);) {
		if (process == first_new)
			first_new = process->next;
		const bool by_exec = has_successor(process, first_new);
		if (by_exec || is_gone(self, process)) {
			*link = process->next;
			close_process(self, process, by_exec);
		} else {
			serve(self, process, now);
			link = &process->next;
		}
	}
}

bool rec_collector_is_needed(const struct rec_collector *self)
{
	return self->processes || is_mapped(self) || self->arena->newest_log;
}

void rec_collector_flush(struct rec_collector *self)
{
	rec_collector_poll(self);
	for (struct rec_process *process = self->processes; process; process = process->next) {
		rec_update_recording(&process->recording);
		save(self, &process->recording, false, true);
		self->on_close(&process->recording);
	}
	if (self->arena->lost_processes)
		ez_names_format(&self->losses,
				"%u processes found no memory for their totals; raise ulimit -v or "
				"ulimit -f, or make room in /dev/shm",
				self->arena->lost_processes);
}
