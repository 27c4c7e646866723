#include "report/export.h"

#include <math.h>

#include "common/json.h"
#include "common/lists.h"
#include "report/fields.h"
#include "report/rows.h"

/* clang-format off */
#define SUBJECT_FIELDS "region", "file", "line", "function", "event", "unit", "kind"
#define TREE_FIELDS "region_kind", "name", "depth"

static const char *const job_fields[] = {
	SUBJECT_FIELDS, "rank", "host", "pid", "thread",
	"total", "mean", "parts", "imbalance",
	"minimum", "minimum_rank", "minimum_host", "minimum_pid", "minimum_thread",
	"maximum", "maximum_rank", "maximum_host", "maximum_pid", "maximum_thread",
	"intervals", "counted", "estimated", "failed", "dropped",
	"interval_minimum", "interval_maximum", "flags",
	TREE_FIELDS, "self", "share", "threads", "threads_alive", NULL};

static const char *const run_fields[] = {
	SUBJECT_FIELDS, "median", "spread", "minimum", "maximum", "runs", "values",
	"imbalance", "intervals", "flags", TREE_FIELDS, "self", "share", NULL};

static const char *const list_fields[] = {
	"number", "id", "program", "command", "started", "processes", "cpu", NULL};
/* clang-format on */

static const char *null_if_empty(const char *text)
{
	return *text ? text : NULL;
}

static json_t *describe_job(const struct ez_jobs *jobs, const struct ez_job *job, size_t ranks,
			    size_t processes, size_t threads)
{
	const struct ez_process *first = job->processes;
	/* clang-format off */
	return json_pack("{sI so so so so sf sI sI sI}",
			 "number", (json_int_t)ez_job_number(jobs, job),
			 "id", ez_json_text(first->job),
			 "program", ez_json_text(first->program),
			 "command", ez_json_text(null_if_empty(first->command)),
			 "cpu", ez_json_text(null_if_empty(first->cpu)),
			 "started", job->started,
			 "ranks", (json_int_t)ranks,
			 "processes", (json_int_t)processes,
			 "threads", (json_int_t)threads);
	/* clang-format on */
}

static json_t *describe_report(const struct ez_report *report)
{
	json_t *missing = json_array();
	for (size_t i = 0; i < report->missing_count; i++)
		json_array_append_new(missing,
				      json_pack("[II]", (json_int_t)report->missing[i].first,
						(json_int_t)report->missing[i].last));
	json_t *job = describe_job(report->jobs, report->job, report->rank_count,
				   report->process_count, report->thread_count);
	json_object_set_new(job, "hosts", json_integer((json_int_t)report->host_count));
	json_object_set_new(job, "unfinished", json_integer((json_int_t)report->unfinished_count));
	json_object_set_new(job, "missing_ranks", missing);
	return job;
}

/* name_key is null if they have no names. */
static json_t *list_troubles(const struct ez_troubles *troubles, const char *name_key,
			     const char *count_key)
{
	json_t *list = json_array();
	for (size_t i = 0; i < troubles->count; i++) {
		const struct ez_trouble *trouble = &troubles->all[i];
		json_t *entry = json_object();
		if (name_key)
			json_object_set_new(entry, name_key, ez_json_text(trouble->name));
		if (trouble->kind) {
			json_object_set_new(entry, "kind", ez_json_text(trouble->kind));
			json_object_set_new(
				entry, "region",
				ez_json_text(trouble->region ? trouble->region->name : NULL));
		}
		json_object_set_new(entry, "cause", ez_json_text(trouble->cause));
		json_object_set_new(entry, count_key, json_integer((json_int_t)trouble->count));
		json_array_append_new(list, entry);
	}
	return list;
}

/* report may be null. */
static json_t *start_document(const struct ez_jobs *jobs, const struct ez_report *report)
{
	json_t *skipped = json_array();
	for (size_t i = 0; i < jobs->skipped.count; i++)
		json_array_append_new(
			skipped, json_pack("{so so}", "file", ez_json_text(jobs->skipped.names[i]),
					   "cause", ez_json_text(jobs->problems.names[i])));
	json_t *head = ez_json_document();
	json_object_set_new(head, "jobs", json_integer((json_int_t)jobs->count));
	if (report)
		json_object_set_new(head, "job", describe_report(report));
	json_object_set_new(head, "skipped", skipped);
	return head;
}

static void put_subject(struct ez_rows *rows, const struct ez_region *region,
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

static void put_tree(struct ez_rows *rows, const struct ez_region *region)
{
	ez_put_text(rows, ez_region_kind_names[region->kind]);
	ez_put_text(rows, region->own_name);
	ez_put_whole(rows, true, region->depth);
}

static void put_thread(struct ez_rows *rows, const struct ez_thread_id *thread)
{
	const struct ez_process *process = thread ? thread->process : NULL;
	ez_put_whole(rows, process && process->rank != EZ_UNKNOWN,
		     process ? (uint64_t)process->rank : 0);
	ez_put_text(rows, process ? process->host : NULL);
	ez_put_whole(rows, process, process ? (uint64_t)process->pid : 0);
	ez_put_whole(rows, thread && thread->number != EZ_UNKNOWN,
		     thread ? (uint64_t)thread->number : 0);
}

static void put_row(struct ez_rows *rows, const struct ez_report *report,
		    const struct ez_region *region, const struct ez_figures *figures, double share)
{
	const struct ez_row *row = figures->row;
	const bool has_counts = !isnan(figures->total);
	put_subject(rows, region, figures->measure);
	put_thread(rows, figures->group);
	ez_put_whole(rows, has_counts, row->total);
	ez_put_real(rows, figures->mean);
	ez_put_whole(rows, true, row->parts);
	ez_put_real(rows, figures->imbalance);
	for (int largest = 0; largest <= 1; largest++) {
		const double real = largest ? figures->maximum : figures->minimum;
		if (has_counts)
			ez_put_whole(rows, true, largest ? row->maximum.count : row->minimum.count);
		else
			ez_put_real(rows, real);
		put_thread(rows,
			   isnan(real)
				   ? NULL
				   : &report->threads[largest ? row->maximum_at : row->minimum_at]);
	}
	ez_put_whole(rows, true, figures->attendance->intervals);
	ez_put_whole(rows, true, row->counted);
	ez_put_whole(rows, true, row->estimated);
	ez_put_whole(rows, true, row->failed);
	ez_put_whole(rows, true, row->dropped);
	ez_put_whole(rows, has_counts, row->interval_minimum);
	ez_put_whole(rows, has_counts, row->interval_maximum);
	ez_put_flags(rows, figures->flags);
	put_tree(rows, region);
	ez_put_whole(rows, !isnan(figures->self), row->self);
	ez_put_real(rows, share);
	ez_put_whole(rows, true, figures->attendance->threads);
	ez_put_whole(rows, true, figures->attendance->threads_alive);
}

void ez_export_job(const struct ez_ranking *ranking, const struct ez_report *report,
		   enum ez_syntax syntax)
{
	json_t *head = syntax == EZ_JSON ? start_document(report->jobs, report) : NULL;
	if (head) {
		json_object_set_new(head, "failures",
				    list_troubles(&report->failures, NULL, "intervals"));
		json_object_set_new(head, "dropped",
				    list_troubles(&report->drops, "event", "processes"));
		json_object_set_new(head, "misuses",
				    list_troubles(&report->marks, "name", "count"));
		json_object_set_new(head, "notes", ez_names_json(&ranking->summary->notes));
	}
	struct ez_rows *rows = ez_start_rows(job_fields, head);
	for (size_t i = 0; i < ranking->count; i++) {
		const struct ez_region *region = ranking->regions[i]->region;
		const struct ez_region_totals *totals = &report->totals[region->number];
		for (size_t j = 0; j < totals->series_count; j++) {
			const struct ez_series *series = &totals->series[j];
			const struct ez_figures all = ez_figures_of(report, totals, series);
			if (report->view == EZ_BY_REGION)
				put_row(rows, report, region, &all,
					ez_result_of(ranking->regions[i], series->measure)->share);
			struct ez_figures *groups = ez_break_down(report, totals, series);
			for (size_t k = 0; k < series->row_count; k++)
				put_row(rows, report, region, &groups[k], NAN);
			free(groups);
		}
	}
	ez_finish_rows(rows);
}

static void put_result(struct ez_rows *rows, const struct ez_region_results *region,
		       const struct ez_result *result)
{
	double *values = EZ_ZEROED(result->sample_count, double);
	for (size_t i = 0, count = 0; i < result->sample_count; i++)
		if (!isnan(result->samples[i].value))
			values[count++] = result->samples[i].value;
	put_subject(rows, region->region, result->measure);
	ez_put_real(rows, result->median);
	ez_put_real(rows, result->spread);
	ez_put_real(rows, result->minimum);
	ez_put_real(rows, result->maximum);
	ez_put_whole(rows, true, result->value_count);
	ez_put_reals(rows, values, result->value_count);
	ez_put_real(rows, result->imbalance);
	ez_put_whole(rows, !region->intervals_differ, region->intervals);
	ez_put_flags(rows, result->flags);
	put_tree(rows, region->region);
	ez_put_real(rows, result->self);
	ez_put_real(rows, result->share);
	free(values);
}

void ez_export_runs(const struct ez_ranking *ranking, enum ez_syntax syntax)
{
	const struct ez_summary *summary = ranking->summary;
	json_t *head = syntax == EZ_JSON ? start_document(&summary->jobs, NULL) : NULL;
	if (head) {
		json_t *runs = json_array();
		for (size_t i = 0; i < summary->run_count; i++) {
			const struct ez_run *run = &summary->runs[i];
			json_array_append_new(runs,
					      describe_job(&summary->jobs, run->job, run->ranks,
							   run->processes, run->threads));
		}
		json_object_set_new(head, "runs", runs);
		json_object_set_new(head, "notes", ez_names_json(&summary->notes));
	}
	struct ez_rows *rows = ez_start_rows(run_fields, head);
	for (size_t i = 0; i < ranking->count; i++)
		for (size_t j = 0; j < ranking->regions[i]->result_count; j++)
			put_result(rows, ranking->regions[i], &ranking->regions[i]->results[j]);
	ez_finish_rows(rows);
}

void ez_export_job_list(const struct ez_jobs *jobs, enum ez_syntax syntax)
{
	struct ez_rows *rows =
		ez_start_rows(list_fields, syntax == EZ_JSON ? start_document(jobs, NULL) : NULL);
	for (size_t i = 0; i < jobs->count; i++) {
		const struct ez_job *job = &jobs->jobs[i];
		ez_put_whole(rows, true, i + 1);
		ez_put_text(rows, job->processes->job);
		ez_put_text(rows, job->processes->program);
		ez_put_text(rows, null_if_empty(job->processes->command));
		ez_put_real(rows, job->started);
		ez_put_whole(rows, true, job->process_count);
		ez_put_text(rows, null_if_empty(job->processes->cpu));
	}
	ez_finish_rows(rows);
}
