/* A report as JSON or CSV. */
#include <math.h>

#include "common/json.h"
#include "common/lists.h"
#include "report/fields.h"
#include "report/print.h"

/* clang-format off */
#define SUBJECT_FIELDS "region", "file", "line", "function", "event", "unit", "kind"
#define TREE_FIELDS "region_kind", "name", "depth"
#define ADDED_FIELDS "per_call", "elapsed", "source"

static const char *const job_fields[] = {
	SUBJECT_FIELDS, "rank", "host", "pid", "thread",
	"total", "mean", "parts", "imbalance",
	"minimum", "minimum_rank", "minimum_host", "minimum_pid", "minimum_thread",
	"maximum", "maximum_rank", "maximum_host", "maximum_pid", "maximum_thread",
	"intervals", "counted", "estimated", "failed", "dropped",
	"interval_minimum", "interval_maximum", "flags",
	TREE_FIELDS, "self", "share", "threads", "threads_alive", ADDED_FIELDS, NULL};

static const char *const run_fields[] = {
	SUBJECT_FIELDS, "median", "spread", "minimum", "maximum", "runs", "values",
	"imbalance", "intervals", "flags", TREE_FIELDS, "self", "share", ADDED_FIELDS, NULL};

static const char *const list_fields[] = {
	"number", "id", "program", "command", "started", "processes", "cpu", NULL};
/* clang-format on */

static const char *null_if_empty(const char *text)
{
	return *text ? text : NULL;
}

static json_t *describe_run(const struct ez_run *run)
{
	const struct ez_process *first = run->job->processes;
	/* clang-format off */
	return json_pack("{sI so so so so sf sI sI sI so}",
			 "number", (json_int_t)run->job->number,
			 "id", ez_json_text(first->job),
			 "program", ez_json_text(first->program),
			 "command", ez_json_text(null_if_empty(first->command)),
			 "cpu", ez_json_text(null_if_empty(first->cpu)),
			 "started", run->job->started,
			 "ranks", (json_int_t)run->rank_count,
			 "processes", (json_int_t)run->process_count,
			 "threads", (json_int_t)ez_threads_found(run),
			 "simulated", ez_json_text(run->simulated));
	/* clang-format on */
}

static json_t *describe_single(const struct ez_run *run)
{
	json_t *job = describe_run(run), *missing = json_array();
	for (size_t i = 0; i < run->missing_count; i++)
		json_array_append_new(missing, json_pack("[II]", (json_int_t)run->missing[i].first,
							 (json_int_t)run->missing[i].last));
	json_object_set_new(job, "hosts", json_integer((json_int_t)json_object_size(run->hosts)));
	json_object_set_new(job, "unfinished", json_integer((json_int_t)run->unfinished_count));
	json_object_set_new(job, "missing_ranks", missing);
	return job;
}

/* name_key is null if they have no names. */
static json_t *list_errors(const struct ez_error_counts *errors, const char *name_key,
			   const char *count_key)
{
	json_t *list = json_array();
	for (size_t i = 0; i < errors->count; i++) {
		const struct ez_error_count *error = &errors->all[i];
		json_t *entry = json_object();
		if (name_key)
			json_object_set_new(entry, name_key, ez_json_text(error->name));
		if (error->kind) {
			json_object_set_new(entry, "kind", ez_json_text(error->kind));
			json_object_set_new(
				entry, "region",
				ez_json_text(error->region ? error->region->name : NULL));
		}
		json_object_set_new(entry, "cause", ez_json_text(error->cause));
		json_object_set_new(entry, count_key, json_integer((json_int_t)error->count));
		json_array_append_new(list, entry);
	}
	return list;
}

/* single may be null. */
static json_t *start_document(const struct ez_jobs *jobs, const struct ez_run *single)
{
	json_t *skipped = json_array();
	for (size_t i = 0; i < jobs->skipped.count; i++)
		json_array_append_new(
			skipped, json_pack("{so so}", "file", ez_json_text(jobs->skipped.names[i]),
					   "cause", ez_json_text(jobs->problems.names[i])));
	json_t *head = ez_json_document();
	json_object_set_new(head, "jobs", json_integer((json_int_t)jobs->count));
	if (single)
		json_object_set_new(head, "job", describe_single(single));
	json_object_set_new(head, "skipped", skipped);
	return head;
}

static json_t *head_of(const struct ez_report *report)
{
	const struct ez_run *run = report->single;
	json_t *head = start_document(&report->jobs, run);
	if (run) {
		json_object_set_new(head, "failures",
				    list_errors(&run->failures, NULL, "intervals"));
		json_object_set_new(head, "dropped",
				    list_errors(&run->drops, "event", "processes"));
		json_object_set_new(head, "misuses", list_errors(&run->marks, "name", "count"));
	} else {
		json_t *runs = json_array();
		for (size_t i = 0; i < report->run_count; i++)
			json_array_append_new(runs, describe_run(report->runs[i]));
		json_object_set_new(head, "runs", runs);
	}
	json_object_set_new(head, "notes", ez_names_json(&report->notes));
	return head;
}

static void put_subject(struct ez_writer *rows, const struct ez_region *region,
			const struct ez_measure *measure)
{
	static const char *const kinds[] = {
		[EZ_PER_THREAD] = "thread", [EZ_NODE_WIDE] = "node", [EZ_RATIO] = "ratio"};
	ez_put_text(rows, region->name);
	ez_put_text(rows, region->file);
	ez_put_whole(rows, region->file, region->line);
	ez_put_text(rows, region->function);
	ez_put_text(rows, measure->name);
	ez_put_text(rows, measure->unit);
	ez_put_text(rows, kinds[measure->kind]);
}

static void put_tree(struct ez_writer *rows, const struct ez_region *region)
{
	ez_put_text(rows, ez_region_kind_names[region->kind]);
	ez_put_text(rows, region->own_name);
	ez_put_whole(rows, true, region->depth);
}

static void put_added(struct ez_writer *rows, const struct ez_measure *measure, double per_call,
		      double cost)
{
	ez_put_real(rows, per_call);
	ez_put_real(rows, measure->is_wall_clock ? cost : NAN);
	ez_put_text(rows, measure->simulated ? "simulated" : "native");
}

/* The whole job and null leave all four fields empty. */
static void put_group(struct ez_writer *rows, const struct ez_group *group)
{
	const struct ez_process *process = group ? group->process : NULL;
	ez_put_whole(rows, process && process->rank != EZ_UNKNOWN,
		     process ? (uint64_t)process->rank : 0);
	ez_put_text(rows, process ? process->host : NULL);
	ez_put_whole(rows, process, process ? (uint64_t)process->pid : 0);
	ez_put_whole(rows, process && group->thread != EZ_UNKNOWN,
		     process ? (uint64_t)group->thread : 0);
}

/* count is the exact form of the figure, or null if it has none. */
static void put_extreme(struct ez_writer *rows, double figure, const ez_wide *count,
			const struct ez_group *thread)
{
	if (count)
		ez_put_whole(rows, true, *count);
	else
		ez_put_real(rows, figure);
	put_group(rows, isnan(figure) ? NULL : thread);
}

static void put_row(struct ez_writer *rows, const struct ez_run *run,
		    const struct ez_result *result, size_t index)
{
	const struct ez_figures figures = ez_figures_of(run, result, index);
	const struct ez_row *row = figures.row;
	const bool has_counts = !isnan(figures.total);
	put_subject(rows, result->region, result->measure);
	put_group(rows, figures.group);
	ez_put_whole(rows, has_counts, result->measure->is_peak ? row->maximum.count : row->total);
	ez_put_real(rows, figures.mean);
	ez_put_whole(rows, true, row->parts);
	ez_put_real(rows, figures.imbalance);
	put_extreme(rows, figures.minimum, has_counts ? &row->minimum.count : NULL,
		    &run->threads[row->minimum_at]);
	put_extreme(rows, figures.maximum, has_counts ? &row->maximum.count : NULL,
		    &run->threads[row->maximum_at]);
	ez_put_whole(rows, true, figures.callers->intervals);
	ez_put_whole(rows, true, row->counted);
	ez_put_whole(rows, true, row->estimated);
	ez_put_whole(rows, true, row->failed);
	ez_put_whole(rows, true, row->dropped);
	ez_put_whole(rows, has_counts, row->interval_minimum);
	ez_put_whole(rows, has_counts, row->interval_maximum);
	ez_put_flags(rows, figures.flags);
	put_tree(rows, result->region);
	ez_put_whole(rows, !isnan(figures.self), row->self);
	ez_put_real(rows, index == 0 ? result->share : NAN);
	ez_put_whole(rows, true, figures.callers->threads);
	ez_put_whole(rows, true, figures.callers->threads_alive);
	put_added(rows, result->measure, figures.per_call, figures.cost);
}

static void put_medians(struct ez_writer *rows, const struct ez_result *result)
{
	const struct ez_region *region = result->region;
	double *values = EZ_ZEROED(result->sample_count, double);
	for (size_t i = 0, count = 0; i < result->sample_count; i++)
		if (!isnan(result->samples[i].value))
			values[count++] = result->samples[i].value;
	put_subject(rows, region, result->measure);
	ez_put_real(rows, result->values.median);
	ez_put_real(rows, result->values.spread);
	ez_put_real(rows, result->values.minimum);
	ez_put_real(rows, result->values.maximum);
	ez_put_whole(rows, true, result->values.count);
	ez_put_reals(rows, values, result->values.count);
	ez_put_real(rows, result->imbalance);
	ez_put_whole(rows, !region->intervals_differ, region->intervals);
	ez_put_flags(rows, result->flags);
	put_tree(rows, region);
	ez_put_real(rows, result->self);
	ez_put_real(rows, result->share);
	put_added(rows, result->measure, result->per_call, result->cost);
	free(values);
}

static void put_result(struct ez_writer *rows, const struct ez_run *run,
		       const struct ez_result *result)
{
	if (!run)
		put_medians(rows, result);
	else if (run->view == EZ_BY_REGION)
		put_row(rows, run, result, 0);
	for (size_t i = 1; run && i < result->row_count; i++)
		put_row(rows, run, result, i);
}

void ez_export(const struct ez_report *report, bool json)
{
	struct ez_writer *rows = ez_start_rows(report->single ? job_fields : run_fields,
					       json ? head_of(report) : NULL);
	for (size_t i = 0; i < report->count; i++)
		for (size_t j = 0; j < report->shown[i]->result_count; j++)
			put_result(rows, report->single, &report->shown[i]->results[j]);
	ez_finish_rows(rows);
}

void ez_export_job_list(const struct ez_jobs *jobs, bool json)
{
	struct ez_writer *rows =
		ez_start_rows(list_fields, json ? start_document(jobs, NULL) : NULL);
	for (size_t i = 0; i < jobs->count; i++) {
		const struct ez_job *job = &jobs->jobs[i];
		ez_put_whole(rows, true, job->number);
		ez_put_text(rows, job->processes->job);
		ez_put_text(rows, job->processes->program);
		ez_put_text(rows, null_if_empty(job->processes->command));
		ez_put_real(rows, job->started);
		ez_put_whole(rows, true, ez_processes_found(job));
		ez_put_text(rows, null_if_empty(job->processes->cpu));
	}
	ez_finish_rows(rows);
}
