#include "report/jobs.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <unistd.h>

#include "common/lists.h"
#include "common/messages.h"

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
	else if (done > 0 && done % EZ_FILES_AT_ONCE == 0 && isatty(STDERR_FILENO))
		progress_width = fprintf(stderr, "\r%s %zu of %zu files", step, done, all);
}

void ez_skip_file(struct ez_jobs *jobs, const struct ez_process *process)
{
	wipe_progress();
	ez_error("skipped %s: %s", process->path, process->problem);
	ez_names_add(&jobs->skipped, process->path);
	ez_names_add(&jobs->problems, process->problem);
}

static int is_recording(const struct dirent *entry)
{
	return fnmatch("*.ezpm", entry->d_name, FNM_CASEFOLD) == 0;
}

static bool list_files(struct ez_jobs *jobs, const char *path)
{
	struct dirent **entries;
	int count = scandir(path, &entries, is_recording, alphasort);
	if (count < 0 && errno == ENOTDIR) {
		EZ_APPEND(jobs->processes, jobs->process_count)->path = ez_copy(path);
		return true;
	}
	if (count < 0) {
		ez_error("cannot read %s: %s", path, strerror(errno));
		return false;
	}
	const char *slash = path[strlen(path) - 1] == '/' ? "" : "/";
	for (int i = 0; i < count; i++) {
		EZ_APPEND(jobs->processes, jobs->process_count)->path =
			ez_format("%s%s%s", path, slash, entries[i]->d_name);
		free(entries[i]);
	}
	free(entries);
	return true;
}

/* Returns false if a path cannot be read. */
static bool read_heads(struct ez_jobs *jobs, char *const *paths, size_t path_count)
{
	bool readable = true;
	for (size_t i = 0; i < path_count; i++)
		readable &= list_files(jobs, paths[i]);
	for (size_t done = 0, count = jobs->process_count; readable && done < count;) {
		done += ez_read_batch(jobs->processes + done, count - done, ez_read_head);
		ez_progress("Checking", done, count);
	}
	return readable;
}

/* Two files of one process are snapshots of the same totals, so only the later one counts. */
static void keep_later(struct ez_process *known, struct ez_process *process)
{
	if (process->finished || process->ended ||
	    (!known->finished && !known->ended && process->written > known->written)) {
		ez_process_free(known);
		*known = *process;
	} else {
		ez_process_free(process);
	}
}

/* Leaves one process for all of its files, and none for a file with a problem. */
static void drop_copies_and_bad_files(struct ez_jobs *jobs)
{
	json_auto_t *numbers = json_object();
	size_t kept = 0;
	for (size_t i = 0; i < jobs->process_count; i++) {
		struct ez_process *process = &jobs->processes[i];
		if (process->problem) {
			ez_skip_file(jobs, process);
			ez_process_free(process);
			continue;
		}
		EZ_AUTO char *key =
			ez_format("%s %s %lld %.6f %s", process->launch, process->host,
				  (long long)process->pid, process->started, process->id);
		const size_t number = ez_number_of(numbers, key);
		if (number == kept)
			jobs->processes[kept++] = *process;
		else
			keep_later(&jobs->processes[number], process);
	}
	jobs->copies = jobs->process_count - jobs->skipped.count - kept;
	jobs->process_count = kept;
}

/* In 1.1.0, --whole-run had a file from the launched program and from each that it led to. */
static void find_unrecorded_programs(struct ez_jobs *jobs)
{
	json_auto_t *numbers = json_object();
	EZ_AUTO int64_t *surplus = EZ_ZEROED(jobs->process_count, int64_t);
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
}

bool ez_find_jobs(struct ez_jobs *jobs, char *const *paths, size_t path_count)
{
	json_object_seed(0); /* before several threads use jansson */
	if (!read_heads(jobs, paths, path_count))
		return false;
	if (jobs->process_count == 0)
		ez_error("there is no *.ezpm file in %s; 'ezpm record' and 'ezpm measure' write "
			 "them",
			 paths[0]);
	drop_copies_and_bad_files(jobs);
	find_unrecorded_programs(jobs);
	jobs->jobs = ez_sort_into_jobs(jobs->processes, jobs->process_count, &jobs->count);
	return jobs->count > 0;
}

void ez_jobs_free(struct ez_jobs *jobs)
{
	for (size_t i = 0; i < jobs->process_count; i++)
		ez_process_free(&jobs->processes[i]);
	free(jobs->processes);
	free(jobs->jobs);
	ez_names_free(&jobs->skipped);
	ez_names_free(&jobs->problems);
	*jobs = (struct ez_jobs){0};
}
