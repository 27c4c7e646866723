/* The collector's process, from the launch's first file to the end of its last process. */
#include "cli/record/record.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/openmp_libraries.h"
#include "common/proc.h"
#include "loader/loader.h"
#include "record/collector/file.h"

#define FIRST_PAUSE_MS 16
#define LONGEST_PAUSE_MS 1000
#define MOST_LOOKS 32	  /* for runtimes, which a program loads early */
#define MOST_PROCESSES 64 /* that are looked at, or waited for */
#define MOST_UNREACHED 3  /* that are named */

static struct rec_launch *launch;
static struct rec_collector *collector;
static char *launch_path;
static bool openmp_spins;

static _Atomic uint32_t without_arena, *wakeups = &without_arena;

static void wake(int signal)
{
	(void)signal;
	++*wakeups;
}

static void note_regions(const struct rec_recording *recording)
{
	openmp_spins |= recording->head->openmp_spins && recording->thread_count > 1;
	collector->uses_mpi |= recording->head->uses_mpi;
	rec_note_regions(launch, recording);
}

static void look_at_libraries(pid_t pid)
{
	char *path = ez_format("/proc/%d/maps", pid), *line = NULL;
	FILE *maps = fopen(path, "re");
	size_t size;

	while (maps && getline(&line, &size, maps) > 0) {
		const char *name = basename(line);
		collector->uses_mpi |= ez_starts_with(name, "libmpi");
		openmp_spins |= ez_is_openmp_library(name) && ez_openmp_spins(name) &&
				rec_count_threads(pid) > 1;
	}
	if (maps)
		fclose(maps);
	free(line);
	free(path);
}

/* Threads and ranks that spin while they wait add to the whole run's counts. */
static void look_for_runtimes(void)
{
	int pids[MOST_PROCESSES] = {launch->identity.pid};

	for (size_t i = 0, count = 1; i < count; i++) {
		look_at_libraries(pids[i]);
		count += rec_list_children(pids[i], pids + count, MOST_PROCESSES - count);
	}
}

/* Returns when a process calls, or after a pause that grows. */
static void pause_after(uint32_t seen)
{
	static long milliseconds = FIRST_PAUSE_MS;
	static unsigned looks;
	const struct timespec timeout = {milliseconds / 1000, milliseconds % 1000 * 1000000};

	if (syscall(SYS_futex, wakeups, FUTEX_WAIT, seen, &timeout, NULL, 0) == 0)
		return;
	/* Processes start faster than we look at them, so let some gather. */
	if (errno == EAGAIN && !launch->has_ended)
		usleep(FIRST_PAUSE_MS * 1000);
	if (errno != ETIMEDOUT)
		return;
	milliseconds = 2 * milliseconds < LONGEST_PAUSE_MS ? 2 * milliseconds : LONGEST_PAUSE_MS;
	if (launch->request->whole_run && !launch->has_ended && looks++ < MOST_LOOKS)
		look_for_runtimes();
}

static void write_launch_file(void)
{
	const int status = launch->status;
	json_auto_t *head = rec_head_json(&launch->identity, &collector->settings,
					  collector->members, collector->uses_mpi);
	json_t *incomplete = json_array();

	for (size_t i = 0; i < collector->losses.count; i++)
		json_array_append_new(incomplete, rec_text_json(collector->losses.names[i]));
	json_object_set_new(head, "incomplete", incomplete);
	json_object_set_new(head, "openmp_spins", json_boolean(openmp_spins));
	json_object_set_new(head, "status", json_null());
	if (launch->has_ended) {
		json_object_set_new(head, "ended", json_true());
		json_object_set_new(head, "finished", json_boolean(WIFEXITED(status)));
		json_object_set_new(head, "status", rec_status_json(status));
	}
	launch->file_error = rec_write_launch_file(launch, head, launch_path);
}

/* Without --whole-run, the launch's file is needed only for what no other file tells. */
static bool launch_file_is_needed(void)
{
	return launch->request->whole_run || !collector->has_written || collector->losses.count ||
	       (launch->has_ended && launch->status != 0 && !collector->has_written_status);
}

static void read_unreached(void)
{
	FILE *file = fopen(launch->unreached_path, "re");
	char line[1024];

	for (int i = 0; file && i < MOST_UNREACHED && fgets(line, sizeof(line), file); i++)
		ez_names_format(&collector->losses, "%.*s", (int)strcspn(line, "\n"), line);
	if (file)
		fclose(file);
	unlink(launch->unreached_path);
	if (launch->unreached)
		ez_names_format(&collector->losses, "the marks of process %d are not recorded: %s",
				launch->unreached, EZ_NO_ENVIRONMENT);
}

static void conclude(void)
{
	collector->program_status = launch->has_ended ? launch->status : SIGKILL;
	if (collector->arena)
		rec_collector_flush(collector);
	read_unreached();
	for (size_t i = 0; i < collector->losses.count; i++)
		ez_error("%s", collector->losses.names[i]);
	if (collector->publish_error)
		ez_error("could not publish to %s: %s", collector->pcp_folder,
			 strerror(collector->publish_error));
	if (!collector->has_written && !collector->losses.count && !launch->request->whole_run &&
	    !launch->not_started && launch->has_ended)
		ez_error("nothing was recorded in %s: the program has marked no region and made no "
			 "call of libezpm. --whole-run counts a program without marks",
			 collector->folder);
	launch->file_error = 0;
	if (launch_file_is_needed())
		write_launch_file();
	else
		unlink(launch_path);
	if (launch->file_error)
		ez_error("the run is lost: cannot write to %s: %s", collector->folder,
			 strerror(launch->file_error));
	launch->has_concluded = true;
}

/* The program's orphans are our siblings now. One may yet start a program with marks. */
static bool has_orphans(void)
{
	static int orphans[MOST_PROCESSES];
	static size_t count;
	struct rec_status status;

	if (count == 0)
		count = rec_list_children(launch->identity.parent, orphans, MOST_PROCESSES);
	for (size_t i = 0; i < count; i++)
		if (orphans[i] != getpid() && rec_read_status(orphans[i], &status) &&
		    !status.zombie)
			return true;
	return false;
}

static void collect_while(bool (*goes_on)(void))
{
	for (bool has_launch_file = true;;) {
		const uint32_t seen = *wakeups;
		if (collector->arena)
			rec_collector_poll(collector);
		if (has_launch_file && !launch_file_is_needed())
			has_launch_file = unlink(launch_path) != 0 && errno != ENOENT;
		if (!goes_on())
			return;
		pause_after(seen);
	}
}

static bool program_runs(void)
{
	return !launch->has_ended && getppid() == launch->identity.parent;
}

static bool others_run(void)
{
	return collector->arena && (has_orphans() || rec_collector_is_needed(collector));
}

/* Whoever reads the job's pipes must not have to wait for us. Ours are closed on exec. */
static void close_inherited(void)
{
	DIR *folder = opendir("/proc/self/fd");

	for (const struct dirent *entry; folder && (entry = readdir(folder));) {
		const int descriptor = (int)strtol(entry->d_name, NULL, 10);
		if (descriptor > STDERR_FILENO && fcntl(descriptor, F_GETFD) == 0)
			close(descriptor);
	}
	if (folder)
		closedir(folder);
}

/* In a session of its own, it outlasts a signal to the whole job, and writes the last totals. */
static void set_up(void)
{
	sigset_t all;

	setsid();
	prctl(PR_SET_NAME, "ezpm-collector");
	prctl(PR_SET_PDEATHSIG, REC_END_SIGNAL);
	close_inherited();
	collector->program = launch->identity.pid;
	collector->program_status = REC_UNKNOWN;
	collector->on_close = note_regions;
	const int error =
		launch->request->no_regions
			? 0
			: rec_collector_open(collector, launch->arena_path, launch->event_lines);
	if (error)
		ez_error("no region is recorded: cannot keep totals in %s: %s. Check ulimit -f, "
			 "and the free space there",
			 launch->private_folder, strerror(error));
	if (collector->arena)
		wakeups = &collector->arena->wakeups;
	sigaction(REC_END_SIGNAL, &(struct sigaction){.sa_handler = wake, .sa_flags = SA_RESTART},
		  NULL);
	sigfillset(&all);
	sigdelset(&all, REC_END_SIGNAL);
	sigprocmask(SIG_SETMASK, &all, NULL);
}

/* False if it is gone. */
static bool tell_parent(int pipe)
{
	return write(pipe, "", 1) == 1;
}

void rec_collect(struct rec_launch *shared, int pipe)
{
	launch = shared;
	collector = &launch->collector;
	launch_path = rec_file_path(collector->folder, "launch", launch->identity.id);
	set_up();
	write_launch_file();
	/* A limit on the size of files that the program can live with must not stop it. */
	if (launch->file_error && launch->file_error != EFBIG)
		_exit(ez_error("cannot write to the folder '%s': %s; choose another with -o",
			       launch->request->folder, strerror(launch->file_error)));
	if (tell_parent(pipe))
		collect_while(program_runs);
	conclude();
	if (others_run()) {
		dup2(STDOUT_FILENO, STDERR_FILENO);
		tell_parent(pipe);
		collect_while(others_run);
	}
	ez_remove_folder(launch->private_folder);
	_exit(EZ_EXIT_YES);
}
