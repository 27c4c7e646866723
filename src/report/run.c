/* Adds up a job file by file, so that memory follows the report's size and not the job's. */
#include "report/run.h"

#include "common/lists.h"
#include "common/openmp_libraries.h"
#include "report/report.h"

/* With no more intervals than this, no sum of them or of 64-bit counts can overflow. */
#define MOST_INTERVALS INT64_MAX

/*
 * A launcher's own whole run has only its descendants. The second kind has a daemon start all of
 * its ranks, and the first those on other nodes.
 */
static void check_for_launcher(struct ez_run *run, struct ez_process *outside)
{
	static const char *const parents[] = {"mpirun*", "mpiexec*", "orterun",
					      "prterun", "hydra*",   NULL};
	static const char *const clients[] = {"srun", "aprun", "jsrun", "flux", "ibrun", NULL};
	const bool is_client = ez_matches_any(basename(outside->program), clients);

	outside->mpi_spins |= run->job->processes->mpi_spins; /* ranks come first */
	run->wraps_launcher |=
		is_client || ez_matches_any(basename(outside->program), parents) || run->size > 0;
	run->lacks_programs |= is_client || (run->size > 0 && json_object_size(run->hosts) > 1);
}

/* What the heads of the files tell, whether or not their tables can be read. */
static void add_heads(struct ez_run *run)
{
	struct ez_process *files = run->job->processes;

	run->simulated = files->simulated;
	run->no_regions = files->no_regions;
	for (size_t i = 0; i < run->job->file_count; i++) {
		run->failed |= files[i].status > 0;
		run->incomplete |= files[i].incomplete.count > 0;
	}
	for (size_t i = 0; i < run->job->process_count; i++) {
		const struct ez_process *process = &files[i];
		if (!run->roofs && json_is_object(process->roofs))
			run->roofs = process->roofs;
		ez_number_of(run->hosts, process->host);
		if (process->rank != EZ_UNKNOWN && process->ranks > run->size)
			run->size = process->ranks;
		if (process->rank >= run->size)
			run->size = process->rank + 1;
		if (i > 0 && !process->is_also_outside &&
		    (process->rank == process[-1].rank || process->rank == EZ_UNKNOWN))
			run->needs_pids = true;
	}
	for (size_t i = 0; i < run->job->process_count; i++)
		if (files[i].outside && files[i].rank == EZ_UNKNOWN)
			check_for_launcher(run, &files[i]);
}

static void miss_ranks(struct ez_run *run, int64_t first, int64_t last)
{
	if (first <= last)
		*EZ_APPEND(run->missing, run->missing_count) = (struct ez_range){first, last};
}

static void add_build(struct ez_run *run, const struct ez_module *module)
{
	EZ_AUTO char *key = ez_build_key(module);
	json_object_set_new_nocheck(run->builds, key, json_true());
}

static bool shares_group(const struct ez_run *run, const struct ez_process *process)
{
	const struct ez_process *first = run->groups[run->group_count - 1].process;
	return process->is_also_outside && first && first->pid == process->pid;
}

/* *next_rank is one above the highest so far. */
static void count_process(struct ez_run *run, const struct ez_process *process, int64_t *next_rank)
{
	const bool is_new_rank = process->rank >= *next_rank;
	if (is_new_rank) {
		miss_ranks(run, *next_rank, process->rank - 1);
		*next_rank = process->rank + 1;
		run->rank_count++;
	}
	if (run->view == EZ_BY_RANK &&
	    (is_new_rank || (process->rank == EZ_UNKNOWN && !shares_group(run, process))))
		*EZ_APPEND(run->groups, run->group_count) =
			(struct ez_group){process, EZ_UNKNOWN, false};
	if (run->view == EZ_BY_RANK)
		run->groups[run->group_count - 1].unfinished |= !process->finished;
	run->process_count += !process->is_also_outside;
	run->unfinished_count += !process->finished;
	run->unrecorded += process->unrecorded;

	if (process->executable.build_id || process->executable.size != EZ_UNKNOWN)
		add_build(run, &process->executable);
	for (size_t i = 0; i < process->recording->module_count; i++)
		add_build(run, &process->recording->modules[i]);
}

/* The outside file has its counts, so it is no loss if it was killed, or outlives the program. */
static bool is_unmarked(const struct ez_process *process)
{
	const struct ez_recording *recording = process->recording;
	return recording->named_count == 1 && recording->named->of_thread &&
	       recording->site_count == 0;
}

static void add_processes(struct ez_report *report, struct ez_run *run)
{
	const size_t count = run->job->process_count;
	int64_t next_rank = 0;
	ez_wide intervals = 0;
	for (size_t i = 0, read = 0; i < count; i++) {
		struct ez_process *process = &run->job->processes[i];
		if (i == read)
			read += ez_read_batch(process, count - i, ez_read_recording);
		if (!process->problem && intervals + process->recording->intervals > MOST_INTERVALS)
			process->problem =
				ez_copy("it takes the job past the limit of 2^63 intervals");
		if (process->problem) {
			ez_skip_file(&report->jobs, process);
		} else {
			intervals += process->recording->intervals;
			process->finished |= is_unmarked(process);
			count_process(run, process, &next_rank);
			if (report->flat)
				ez_flatten(process->recording);
			ez_add_process(report, run, process);
		}
		ez_recording_free(process->recording);
		ez_progress("Adding up", i + 1, count);
	}
	miss_ranks(run, next_rank, run->size - 1);
}

/* Only marks bring a program's binaries into a recording, so a pass without them takes them over.
 */
static void inherit_builds(struct ez_run *run, const struct ez_run *previous)
{
	if (run->no_regions && previous && ez_are_one_series(run->job, previous->job))
		json_object_update(run->builds, previous->builds);
}

void ez_add_up(struct ez_report *report, struct ez_run *run)
{
	const struct ez_names *ratios = &run->job->processes->ratios;
	for (size_t i = 0; i < ratios->count; i++)
		ez_define_ratio(ratios->names[i]);
	ez_start_measures(&report->measures);

	run->hosts = json_object();
	run->builds = json_object();
	run->drops = json_object();
	run->failures = json_object();
	run->marks = json_object();
	EZ_APPEND(run->groups, run->group_count); /* the whole job */
	add_heads(run);
	inherit_builds(run, report->latest);
	add_processes(report, run);
	ez_complete_rows(report, run);
	run->groups->unfinished = run->unfinished_count > 0;
	run->incomplete |= run->missing_count || report->jobs.skipped.count || run->unrecorded;
}

size_t ez_threads_found(const struct ez_run *run)
{
	const size_t known = run->thread_count - run->outside_count;
	return known > run->outside_count ? known : run->outside_count;
}

void ez_run_free(struct ez_run *run)
{
	json_decref(run->drops);
	json_decref(run->failures);
	json_decref(run->marks);
	free(run->threads);
	free(run->groups);
	free(run->missing);
	json_decref(run->hosts);
	json_decref(run->builds);
}
