#include "report/launches.h"

#include <inttypes.h>

#include "common/lists.h"

#define NO_RUN SIZE_MAX

/* The first process of each of a rank's launches, in the order in which they started. */
struct launches {
	size_t count;
	const struct ez_process **firsts;
};

/* What two ranks' launches have in common, the strongest sign of one run first. */
enum likeness {
	SAME_COMMAND,
	SAME_PROGRAM,
	ANY,
	LIKENESSES
};

/* The labels keep the runs of ezpm measure apart, whatever the launcher gives. */
static int compare_ids(const struct ez_process *first, const struct ez_process *second)
{
	int order = strcmp(first->job, second->job);
	order = order ? order : strcmp(first->series, second->series);
	order = order ? order : strcmp(first->repetition, second->repetition);
	return order ? order : strcmp(first->pass, second->pass);
}

static int by_rank(const void *left, const void *right)
{
	const struct ez_process *first = left, *second = right;
	int order = compare_ids(first, second);
	order = order ? order : EZ_COMPARE((uint64_t)first->rank, (uint64_t)second->rank);
	order = order ? order : EZ_COMPARE(first->started, second->started);
	order = order ? order : EZ_COMPARE(first->pid, second->pid);
	order = order ? order : EZ_COMPARE(second->outside, first->outside);
	return order ? order : strcmp(first->path, second->path);
}

static int by_run(const void *left, const void *right)
{
	const struct ez_process *first = left, *second = right;
	int order = EZ_COMPARE(first->run, second->run);
	order = order ? order : EZ_COMPARE(first->placeholder, second->placeholder);
	return order ? order : by_rank(first, second);
}

static int by_age(const void *left, const void *right)
{
	const struct ez_job *first = left, *second = right;
	const int order = EZ_COMPARE(first->started, second->started);
	return order ? order : EZ_COMPARE(first->processes, second->processes);
}

/* Takes the rank that starts at *next, and sets each process's run to the number of its launch. */
static struct launches take_rank(struct ez_process **next, const struct ez_process *end)
{
	struct launches launches = {0};
	json_auto_t *numbers = json_object();
	for (const int64_t rank = (*next)->rank; *next < end && (*next)->rank == rank; ++*next) {
		(*next)->run = ez_number_of(numbers, rank == EZ_UNKNOWN ? "" : (*next)->launch);
		if ((*next)->run == launches.count)
			*EZ_APPEND(launches.firsts, launches.count) = *next;
	}
	return launches;
}

static bool are_alike(const struct ez_process *first, const struct ez_process *second,
		      enum likeness likeness)
{
	return likeness == ANY ||
	       (strcmp(basename(first->program), basename(second->program)) == 0 &&
		(likeness == SAME_PROGRAM || strcmp(first->command, second->command) == 0));
}

/* Gives each launch the earliest free run that is most like it. There are runs enough. */
static size_t *match_launches(const struct launches *launches, const struct launches *runs)
{
	size_t *run_of = EZ_ZEROED(launches->count, size_t);
	EZ_AUTO bool *taken = EZ_ZEROED(runs->count, bool);
	for (size_t i = 0; i < launches->count; i++)
		run_of[i] = NO_RUN;
	for (enum likeness likeness = 0; likeness < LIKENESSES; likeness++) {
		for (size_t i = 0; i < launches->count; i++) {
			for (size_t run = 0; run_of[i] == NO_RUN && run < runs->count; run++) {
				if (!taken[run] &&
				    are_alike(launches->firsts[i], runs->firsts[run], likeness)) {
					taken[run] = true;
					run_of[i] = run;
				}
			}
		}
	}
	return run_of;
}

/* For the processes of one job id. The rank that was launched most often shows what runs it had. */
static size_t number_runs(struct ez_process *start, const struct ez_process *end)
{
	struct launches runs = {0};
	for (struct ez_process *next = start; next < end;) {
		const struct launches launches = take_rank(&next, end);
		free(launches.count > runs.count ? runs.firsts : launches.firsts);
		runs = launches.count > runs.count ? launches : runs;
	}
	for (struct ez_process *next = start; runs.count > 1 && next < end;) {
		struct ez_process *process = next;
		const struct launches launches = take_rank(&next, end);
		EZ_AUTO size_t *run_of = match_launches(&launches, &runs);
		for (; process < next; process++)
			process->run = run_of[process->run];
		free(launches.firsts);
	}
	free(runs.firsts);
	return runs.count;
}

/* The first outside file with the process's key, which this takes; null if there is none yet. */
static const struct ez_process *outside_file(json_t *indexes, char *key,
					     const struct ez_process *all,
					     const struct ez_process *process)
{
	if (process->outside && !json_object_get(indexes, key))
		json_object_set_new_nocheck(indexes, key, json_integer(process - all));
	const json_t *index = json_object_get(indexes, key);
	free(key);
	return index ? &all[json_integer_value(index)] : NULL;
}

/*
 * All that one pass of ezpm measure has launched is one job, even if the launcher says nothing of
 * ranks. And a program's own file is to sort right after its outside file.
 */
static void join_to_outside_files(struct ez_process *all, size_t count)
{
	json_auto_t *indexes = json_object();
	for (int round = 0; round < 2; round++) {
		for (struct ez_process *each = all; each < all + count; each++) {
			if (each->outside != (round == 0))
				continue;
			char *key = ez_format("pass %s %s %s", each->series, each->repetition,
					      each->pass);
			const struct ez_process *outside = outside_file(indexes, key, all, each);
			if (outside && *each->series)
				each->job = outside->job;
			key = ez_format("process %s %" PRId64 " %s", each->launch, each->pid,
					each->host);
			outside = outside_file(indexes, key, all, each);
			each->is_also_outside =
				outside && !each->outside && outside->rank == each->rank;
			if (each->is_also_outside)
				each->started = outside->started;
		}
	}
}

static void find_simulations(struct ez_job *jobs, size_t count)
{
	json_auto_t *of_series = json_object();
	for (size_t i = 0; i < count; i++)
		if (jobs[i].processes->simulated && *jobs[i].processes->series)
			json_object_set_new_nocheck(of_series, jobs[i].processes->series,
						    json_integer((json_int_t)i));
	for (size_t i = 0; i < count; i++) {
		const struct ez_process *process = jobs[i].processes;
		const json_t *simulated_pass = json_object_get(of_series, process->series);
		if (!process->simulated && simulated_pass)
			process = jobs[json_integer_value(simulated_pass)].processes;
		jobs[i].simulation = process->simulated ? process->simulated : "";
	}
}

struct ez_job *ez_sort_into_jobs(struct ez_process *processes, size_t count, size_t *job_count)
{
	struct ez_job *jobs = NULL;
	*job_count = 0;
	join_to_outside_files(processes, count);
	EZ_SORT(processes, count, by_rank);
	for (size_t start = 0, end = 0; start < count; start = end) {
		while (end < count && compare_ids(&processes[start], &processes[end]) == 0)
			end++;
		const bool repeated = number_runs(processes + start, processes + end) > 1;
		qsort(processes + start, end - start, sizeof(*processes), by_run);
		for (size_t i = start; i < end; i++) {
			struct ez_process *process = &processes[i];
			if (i == start || process->run != process[-1].run)
				*EZ_APPEND(jobs, *job_count) =
					(struct ez_job){.processes = process,
							.started = process->started,
							.repeated = repeated};
			struct ez_job *job = &jobs[*job_count - 1];
			job->file_count++;
			job->process_count += !process->placeholder;
			if (process->started < job->started)
				job->started = process->started;
		}
	}
	EZ_SORT(jobs, *job_count, by_age);
	for (size_t i = 0; i < *job_count; i++)
		jobs[i].number = i + 1;
	find_simulations(jobs, *job_count);
	return jobs;
}

bool ez_are_one_series(const struct ez_job *first, const struct ez_job *second)
{
	const char *series = first->processes->series;
	return first == second || (*series && strcmp(series, second->processes->series) == 0);
}

bool ez_are_passes(const struct ez_job *first, const struct ez_job *second)
{
	return ez_are_one_series(first, second) &&
	       strcmp(first->processes->repetition, second->processes->repetition) == 0;
}

size_t ez_processes_found(const struct ez_job *job)
{
	size_t count = 0;
	for (size_t i = 0; i < job->process_count; i++)
		count += !job->processes[i].is_also_outside;
	return count;
}
