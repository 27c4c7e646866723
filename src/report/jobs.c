#include "report/jobs.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "common/lists.h"
#include "common/messages.h"
#include "report/parallel.h"

#define FILES_PER_UPDATE 100
#define MOST_SECONDS_TO_WAIT 10

static int progress_width;

static void wipe_progress(void)
{
	if (progress_width > 0)
		fprintf(stderr, "\r%*s\r", progress_width, "");
	progress_width = 0;
}

void ez_progress(const char *step, size_t done, size_t all)
{
	if (done == all)
		wipe_progress();
	else if (done > 0 && done % FILES_PER_UPDATE == 0 && isatty(STDERR_FILENO))
		progress_width = fprintf(stderr, "\r%s %zu of %zu files", step, done, all);
}

void ez_skip_file(struct ez_jobs *jobs, const char *path, char *problem)
{
	wipe_progress();
	ez_error("skipped %s: %s", path, problem);
	ez_names_add(&jobs->skipped, path);
	ez_names_add(&jobs->problems, problem);
	free(problem);
}

static int is_recording(const struct dirent *entry)
{
	return fnmatch("*.ezpm", entry->d_name, FNM_CASEFOLD) == 0;
}

static bool list_files(const char *path, struct ez_names *files)
{
	struct dirent **entries;
	int count = scandir(path, &entries, is_recording, alphasort);
	if (count < 0 && errno == ENOTDIR) {
		ez_names_add(files, path);
		return true;
	}
	if (count < 0) {
		ez_error("cannot read %s: %s", path, strerror(errno));
		return false;
	}
	const char *slash = path[strlen(path) - 1] == '/' ? "" : "/";
	for (int i = 0; i < count; i++) {
		ez_names_format(files, "%s%s%s", path, slash, entries[i]->d_name);
		free(entries[i]);
	}
	free(entries);
	return true;
}

/* Two files of one process are snapshots of the same totals, so only the later one counts. */
static void add_process(struct ez_jobs *jobs, json_t *numbers, struct ez_process *process)
{
	char *key = ez_format("%s %s %lld %.6f %s", process->launch, process->host,
			      (long long)process->pid, process->started, process->id);
	size_t number = ez_number_of(numbers, key);
	free(key);
	if (number == jobs->process_count) {
		*EZ_APPEND(jobs->processes, jobs->process_count) = *process;
		return;
	}
	jobs->copies++;
	struct ez_process *known = &jobs->processes[number];
	if (process->finished || process->ended ||
	    (!known->finished && !known->ended && process->written > known->written)) {
		ez_owner_free(&known->memory);
		*known = *process;
	} else {
		ez_owner_free(&process->memory);
	}
}

/* With --whole-run, a file is due from the launched program and from each that it led to. */
static void find_unrecorded_programs(struct ez_jobs *jobs)
{
	json_t *numbers = json_object();
	int64_t *surplus = EZ_ZEROED(jobs->process_count, int64_t);
	for (size_t i = 0; i < jobs->process_count; i++) {
		const struct ez_process *process = &jobs->processes[i];
		surplus[ez_number_of(numbers, process->launch)] +=
			!(process->forked || process->placeholder) - process->programs_started;
	}
	for (size_t i = 0; i < jobs->process_count; i++) {
		struct ez_process *process = &jobs->processes[i];
		process->launch_lacks_programs =
			process->programs_started > 0 &&
			surplus[ez_number_of(numbers, process->launch)] < 1;
	}
	free(surplus);
	json_decref(numbers);
}

/* The heads of a list of files. */
struct heads {
	struct ez_names paths;
	struct ez_process *processes;
	char **problems; /* null where the process is valid */
	size_t first;	 /* of the files that are being read */
};

static void read_head(size_t index, void *context)
{
	struct heads *heads = context;
	index += heads->first;
	heads->problems[index] =
		ez_read_process(heads->paths.names[index], &heads->processes[index]);
}

static bool read_heads(struct heads *heads, char *const *paths, size_t path_count)
{
	bool readable = true;
	*heads = (struct heads){0};
	for (size_t i = 0; i < path_count; i++)
		readable &= list_files(paths[i], &heads->paths);
	if (!readable)
		ez_names_free(&heads->paths);

	const size_t count = heads->paths.count;
	heads->processes = EZ_ZEROED(count, struct ez_process);
	heads->problems = EZ_ZEROED(count, char *);
	for (; heads->first < count; heads->first += FILES_PER_UPDATE) {
		const size_t left = count - heads->first;
		ez_progress("Checking", heads->first, count);
		ez_read_in_parallel(left < FILES_PER_UPDATE ? left : FILES_PER_UPDATE, read_head,
				    heads);
	}
	wipe_progress();
	return readable;
}

static void free_heads(struct heads *heads)
{
	for (size_t i = 0; i < heads->paths.count; i++) {
		ez_owner_free(&heads->processes[i].memory);
		free(heads->problems[i]);
	}
	free(heads->processes);
	free(heads->problems);
	ez_names_free(&heads->paths);
}

/* Returns whether the files have changed since they were read. */
static bool await_last_snapshots(const struct heads *heads)
{
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	bool changed = false;
	for (size_t i = 0; i < heads->paths.count; i++) {
		if (heads->problems[i])
			changed |= access(heads->paths.names[i], F_OK) != 0;
		else
			changed |= ez_await_last_snapshot(&heads->processes[i],
							  now.tv_sec + MOST_SECONDS_TO_WAIT);
	}
	return changed;
}

bool ez_find_jobs(struct ez_jobs *jobs, char *const *paths, size_t path_count)
{
	json_t *numbers = json_object(); /* also seeds jansson, before any other thread uses it */
	struct heads heads;
	bool readable = read_heads(&heads, paths, path_count);
	if (await_last_snapshots(&heads)) {
		free_heads(&heads);
		readable = read_heads(&heads, paths, path_count);
	}
	if (readable && heads.paths.count == 0)
		ez_error("there is no *.ezpm file in %s; 'ezpm record' and 'ezpm measure' write "
			 "them",
			 paths[0]);

	for (size_t i = 0; i < heads.paths.count; i++) {
		if (heads.problems[i])
			ez_skip_file(jobs, heads.paths.names[i], heads.problems[i]);
		else
			add_process(jobs, numbers, &heads.processes[i]);
	}
	free(heads.processes);
	free(heads.problems);
	ez_names_free(&heads.paths);
	json_decref(numbers);
	find_unrecorded_programs(jobs);
	jobs->jobs = ez_sort_into_jobs(jobs->processes, jobs->process_count, &jobs->count);
	return jobs->count > 0;
}

size_t ez_job_number(const struct ez_jobs *jobs, const struct ez_job *job)
{
	return (size_t)(job - jobs->jobs) + 1;
}

void ez_jobs_free(struct ez_jobs *jobs)
{
	for (size_t i = 0; i < jobs->process_count; i++)
		ez_owner_free(&jobs->processes[i].memory);
	free(jobs->processes);
	free(jobs->jobs);
	ez_names_free(&jobs->skipped);
	ez_names_free(&jobs->problems);
}
