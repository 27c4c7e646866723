#include "report/jobs.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "report/file.h"
#include "report/lists.h"
#include "report/parallel.h"

#define FILES_PER_UPDATE 100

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
	else if (done % FILES_PER_UPDATE == 0 && isatty(STDERR_FILENO))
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
		char *file = ez_format("%s%s%s", path, slash, entries[i]->d_name);
		ez_names_add(files, file);
		free(file);
		free(entries[i]);
	}
	free(entries);
	return true;
}

/* Two files of one process are snapshots of the same totals, so only the later one counts. */
static void add_process(struct ez_jobs *jobs, json_t *numbers, struct ez_process *process)
{
	char *key = ez_format("%s %s %lld %.6f %s", process->launch, process->host,
			      (long long)process->pid, process->started,
			      process->id ? process->id : "");
	size_t number = ez_number_of(numbers, key);
	free(key);
	if (number == jobs->process_count) {
		*EZ_APPEND(jobs->processes, jobs->process_count) = *process;
		return;
	}
	jobs->copies++;
	struct ez_process *known = &jobs->processes[number];
	if (process->finished || (!known->finished && process->written > known->written)) {
		ez_pool_free(&known->memory);
		*known = *process;
	} else {
		ez_pool_free(&process->memory);
	}
}

static int by_job_and_rank(const void *left, const void *right)
{
	const struct ez_process *first = left, *second = right;
	int order = strcmp(first->job, second->job);
	order = order ? order : EZ_COMPARE(first->run, second->run);
	order = order ? order : EZ_COMPARE((uint64_t)first->rank, (uint64_t)second->rank);
	order = order ? order : EZ_COMPARE(first->started, second->started);
	order = order ? order : EZ_COMPARE(first->pid, second->pid);
	return order ? order : strcmp(first->path, second->path);
}

static int by_age(const void *left, const void *right)
{
	const struct ez_job *first = left, *second = right;
	int order = EZ_COMPARE(first->started, second->started);
	return order ? order : EZ_COMPARE(first->processes, second->processes);
}

/* Where ranks ran twice under one job id, each rank's second launch joins the others' second. */
static void number_runs(struct ez_jobs *jobs)
{
	json_t *launches = json_object();
	for (size_t i = 0; i < jobs->process_count; i++) {
		struct ez_process *process = &jobs->processes[i];
		if (i > 0 && (process->rank != process[-1].rank ||
			      strcmp(process->job, process[-1].job) != 0))
			json_object_clear(launches);
		if (process->rank != EZ_UNKNOWN)
			process->run = ez_number_of(launches, process->launch);
	}
	json_decref(launches);
}

static void sort_into_jobs(struct ez_jobs *jobs)
{
	qsort(jobs->processes, jobs->process_count, sizeof(*jobs->processes), by_job_and_rank);
	number_runs(jobs);
	qsort(jobs->processes, jobs->process_count, sizeof(*jobs->processes), by_job_and_rank);

	struct ez_job *job = NULL;
	for (size_t i = 0; i < jobs->process_count; i++) {
		struct ez_process *process = &jobs->processes[i];
		bool same_id = job && strcmp(process->job, job->processes->job) == 0;
		if (!same_id || process->run != job->processes->run) {
			if (same_id)
				job->repeated = true;
			job = EZ_APPEND(jobs->jobs, jobs->count);
			*job = (struct ez_job){process, 0, process->started, same_id};
		}
		job->process_count++;
		if (process->started < job->started)
			job->started = process->started;
	}
	qsort(jobs->jobs, jobs->count, sizeof(*jobs->jobs), by_age);
}

struct heads {
	char *const *paths;
	struct ez_process processes[EZ_FILES_AT_ONCE];
	char *problems[EZ_FILES_AT_ONCE];
};

static void read_head(size_t index, void *context)
{
	struct heads *heads = context;
	heads->problems[index] = ez_read_process(heads->paths[index], &heads->processes[index]);
}

bool ez_find_jobs(struct ez_jobs *jobs, char *const *paths, size_t path_count)
{
	struct ez_names files = {0};
	bool readable = true;
	for (size_t i = 0; i < path_count; i++)
		readable &= list_files(paths[i], &files);

	json_t *numbers = json_object();
	struct heads heads;
	ez_prepare_loading();
	for (size_t i = 0; readable && i < files.count; i++) {
		const size_t slot = i % EZ_FILES_AT_ONCE;
		if (slot == 0) {
			heads.paths = files.names + i;
			ez_read_in_parallel(files.count - i, read_head, &heads);
		}
		if (heads.problems[slot])
			ez_skip_file(jobs, files.names[i], heads.problems[slot]);
		else
			add_process(jobs, numbers, &heads.processes[slot]);
		ez_progress("Checking", i + 1, files.count);
	}
	json_decref(numbers);
	ez_names_free(&files);
	if (jobs->process_count > 0)
		sort_into_jobs(jobs);
	return readable;
}

void ez_jobs_free(struct ez_jobs *jobs)
{
	for (size_t i = 0; i < jobs->process_count; i++)
		ez_pool_free(&jobs->processes[i].memory);
	free(jobs->processes);
	free(jobs->jobs);
	ez_names_free(&jobs->skipped);
	ez_names_free(&jobs->problems);
}
