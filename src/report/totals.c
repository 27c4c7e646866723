/* Adds up a job file by file, so that memory follows the report's size and not the job's. */
#include "common/lists.h"
#include "report/adder.h"
#include "report/parallel.h"

/* Parsing takes many times a file's size in memory, so large files are read one at a time. */
#define BYTES_AT_ONCE 4000000

/* With no more intervals than this, no sum of them or of 64-bit counts can overflow. */
#define MOST_INTERVALS INT64_MAX

static void miss_ranks(struct ez_report *report, int64_t first, int64_t last)
{
	if (first <= last)
		*EZ_APPEND(report->missing, report->missing_count) = (struct ez_range){first, last};
}

/* previous is the process that was added last, or null. */
static void count_process(struct ez_report *report, const struct ez_process *process,
			  const struct ez_process *previous)
{
	const bool same_rank = previous && previous->rank == process->rank;
	if (process->rank != EZ_UNKNOWN && !same_rank) {
		miss_ranks(report, previous ? previous->rank + 1 : 0, process->rank - 1);
		report->rank_count++;
	}
	if (report->view != EZ_BY_THREAD) {
		if (!same_rank || process->rank == EZ_UNKNOWN)
			*EZ_APPEND(report->groups, report->group_count) =
				(struct ez_thread_id){process, EZ_UNKNOWN, false};
		report->groups[report->group_count - 1].unfinished |= !process->finished;
	}
	report->process_count++;
	report->unfinished_count += !process->finished;
	report->unrecorded += process->unrecorded;
}

static void add_build(struct ez_report *report, const struct ez_module *module)
{
	char *key = ez_build_key(module);
	ez_number_of(report->builds, key);
	free(key);
}

/* Files that are read together. */
struct bodies {
	const struct ez_process *processes;
	size_t count;
	struct ez_recording recordings[EZ_FILES_AT_ONCE];
	char *problems[EZ_FILES_AT_ONCE];
};

static void read_body(size_t index, void *context)
{
	struct bodies *bodies = context;
	bodies->problems[index] =
		ez_read_recording(bodies->processes[index].path, &bodies->recordings[index]);
}

static void read_bodies(struct bodies *bodies, const struct ez_process *processes, size_t left)
{
	bodies->processes = processes;
	bodies->count = 1;
	for (size_t bytes = processes->file_size;
	     bodies->count < left && bodies->count < EZ_FILES_AT_ONCE; bodies->count++) {
		bytes += processes[bodies->count].file_size;
		if (bytes > BYTES_AT_ONCE)
			break;
	}
	ez_read_in_parallel(bodies->count, read_body, bodies);
}

static void add_processes(struct ez_report *report)
{
	const struct ez_job *job = report->job;
	const struct ez_process *previous = NULL;
	int64_t last_rank = -1;
	ez_wide intervals = 0;
	struct bodies bodies = {0};
	struct ez_adder *adder = ez_start_adding(report);
	for (size_t i = 0, slot = 0; i < job->process_count; i++, slot++) {
		const struct ez_process *process = &job->processes[i];
		if (slot == bodies.count) {
			read_bodies(&bodies, process, job->process_count - i);
			slot = 0;
		}
		struct ez_recording *recording = &bodies.recordings[slot];
		char *problem = bodies.problems[slot];
		if (!problem && intervals + recording->intervals > MOST_INTERVALS)
			problem = ez_copy("it takes the job past the limit of 2^63 intervals");
		if (problem) {
			ez_skip_file(report->jobs, process->path, problem);
		} else {
			intervals += recording->intervals;
			count_process(report, process, previous);
			ez_add_recording(adder, process, recording);
			if (process->executable.build_id || process->executable.size != EZ_UNKNOWN)
				add_build(report, &process->executable);
			for (size_t j = 0; j < recording->module_count; j++)
				add_build(report, &recording->modules[j]);
			previous = process;
			last_rank = process->rank > last_rank ? process->rank : last_rank;
		}
		ez_owner_free(&recording->memory);
		ez_progress("Adding up", i + 1, job->process_count);
	}
	ez_finish_adding(adder);
	miss_ranks(report, last_rank + 1, report->size - 1);
}

static void survey(struct ez_report *report)
{
	for (size_t i = 0; i < report->job->process_count; i++) {
		const struct ez_process *process = &report->job->processes[i];
		if (process->rank != EZ_UNKNOWN && process->ranks > report->size)
			report->size = process->ranks;
		if (process->rank >= report->size)
			report->size = process->rank + 1;
		if (i > 0 && (process->rank == process[-1].rank || process->rank == EZ_UNKNOWN))
			report->needs_pids = true;
	}
}

void ez_add_up(struct ez_report *report)
{
	const struct ez_process *first = report->job->processes;
	for (size_t i = 0; i < first->ratio_count; i++)
		ez_define_ratio(first->ratios[i]);
	report->builds = json_object();
	survey(report);
	add_processes(report);
}

static void free_troubles(struct ez_troubles *troubles)
{
	for (size_t i = 0; i < troubles->count; i++) {
		free(troubles->all[i].cause);
		free(troubles->all[i].name);
		free(troubles->all[i].kind);
	}
	free(troubles->all);
	json_decref(troubles->numbers);
}

void ez_report_free(struct ez_report *report)
{
	for (size_t i = 0; i < report->total_count; i++) {
		struct ez_region_totals *totals = &report->totals[i];
		for (size_t j = 0; j < totals->series_count; j++)
			free(totals->series[j].rows);
		free(totals->series);
		free(totals->groups);
	}
	free_troubles(&report->drops);
	free_troubles(&report->failures);
	free_troubles(&report->marks);
	free(report->totals);
	free(report->threads);
	free(report->groups);
	free(report->missing);
	json_decref(report->builds);
}
