/* A report as JSON or CSV. */
#include <math.h>

#include "report/fields.h"
#include "report/print.h"

/* docs/formats.md explains each field. */
/* clang-format off */
#define SUBJECT_FIELDS(FIELD) \
	FIELD(region, ez_json_text(region->name)) \
	FIELD(file, ez_json_text(region->file)) \
	FIELD(line, ez_json_whole(region->file, region->line)) \
	FIELD(function, ez_json_text(region->function)) \
	FIELD(event, ez_json_text(measure->name)) \
	FIELD(unit, ez_json_text(measure->unit)) \
	FIELD(kind, json_string(kinds[measure->kind]))

#define GROUP_FIELDS(FIELD, prefix, group) \
	FIELD(prefix##rank, (group) ? known((group)->process->rank) : json_null()) \
	FIELD(prefix##host, ez_json_text((group) ? (group)->process->host : NULL)) \
	FIELD(prefix##pid, (group) ? known((group)->process->pid) : json_null()) \
	FIELD(prefix##thread, (group) ? known((group)->thread) : json_null())

#define TREE_FIELDS(FIELD) \
	FIELD(region_kind, json_string(ez_region_kind_names[region->kind])) \
	FIELD(name, ez_json_text(region->own_name)) \
	FIELD(depth, json_integer(region->depth))

#define LAST_FIELDS(FIELD, one_call, cost) \
	FIELD(per_call, ez_json_real(one_call)) \
	FIELD(elapsed, ez_json_real(measure->is_wall_clock ? (cost) : NAN)) \
	FIELD(source, json_string(measure->simulated ? "simulated" : "native"))

#define JOB_FIELDS(FIELD) \
	SUBJECT_FIELDS(FIELD) \
	GROUP_FIELDS(FIELD, , group) \
	FIELD(total, ez_json_whole(exact, measure->is_peak ? row->maximum.count : row->total)) \
	FIELD(mean, ez_json_real(all.mean)) \
	FIELD(parts, json_integer(row->parts)) \
	FIELD(imbalance, ez_json_real(all.imbalance)) \
	FIELD(minimum, exact ? count(row->minimum.count) : ez_json_real(all.minimum)) \
	GROUP_FIELDS(FIELD, minimum_, least) \
	FIELD(maximum, exact ? count(row->maximum.count) : ez_json_real(all.maximum)) \
	GROUP_FIELDS(FIELD, maximum_, most) \
	FIELD(intervals, count(all.callers->intervals)) \
	FIELD(counted, count(row->counted)) \
	FIELD(estimated, count(row->estimated)) \
	FIELD(failed, count(row->failed)) \
	FIELD(dropped, count(row->dropped)) \
	FIELD(interval_minimum, ez_json_whole(exact, row->interval_minimum)) \
	FIELD(interval_maximum, ez_json_whole(exact, row->interval_maximum)) \
	FIELD(flags, ez_json_flags(all.flags)) \
	TREE_FIELDS(FIELD) \
	FIELD(self, ez_json_whole(!isnan(all.self), row->self)) \
	FIELD(share, ez_json_real(index == 0 ? result->share : NAN)) \
	FIELD(threads, count(all.callers->threads)) \
	FIELD(threads_alive, count(all.callers->threads_alive)) \
	LAST_FIELDS(FIELD, all.per_call, all.cost)

#define MEDIAN_FIELDS(FIELD) \
	SUBJECT_FIELDS(FIELD) \
	FIELD(median, ez_json_real(all.median)) \
	FIELD(spread, ez_json_real(all.spread)) \
	FIELD(minimum, ez_json_real(all.minimum)) \
	FIELD(maximum, ez_json_real(all.maximum)) \
	FIELD(runs, count(all.count)) \
	FIELD(values, values) \
	FIELD(imbalance, ez_json_real(EZ_MEDIAN(result, imbalance))) \
	FIELD(intervals, ez_json_whole(!region->intervals_differ, region->intervals)) \
	FIELD(flags, ez_json_flags(result->flags)) \
	TREE_FIELDS(FIELD) \
	FIELD(self, ez_json_real(EZ_MEDIAN(result, self))) \
	FIELD(share, ez_json_real(result->share)) \
	LAST_FIELDS(FIELD, EZ_MEDIAN(result, per_call), result->cost)

#define LIST_FIELDS(FIELD) \
	FIELD(number, count(job->number)) \
	FIELD(id, ez_json_text(job->processes->job)) \
	FIELD(program, ez_json_text(job->processes->program)) \
	FIELD(command, ez_json_text(null_if_empty(job->processes->command))) \
	FIELD(started, ez_json_real(job->started)) \
	FIELD(processes, count(ez_processes_found(job))) \
	FIELD(cpu, ez_json_text(null_if_empty(job->processes->cpu)))
/* clang-format on */

static const char *const kinds[] = {
	[EZ_PER_THREAD] = "thread", [EZ_NODE_WIDE] = "node", [EZ_RATIO] = "ratio"};

static json_t *count(ez_wide number)
{
	return ez_json_whole(true, number);
}

static json_t *known(int64_t number)
{
	return number == EZ_UNKNOWN ? json_null() : json_integer(number);
}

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
	json_object_set_new(job, "hosts", count(json_object_size(run->hosts)));
	json_object_set_new(job, "unfinished", count(run->unfinished_count));
	json_object_set_new(job, "missing_ranks", missing);
	return job;
}

static json_t *values_of(json_t *object)
{
	json_t *list = json_array(), *value;
	const char *key;
	json_object_foreach(object, key, value) json_array_append(list, value);
	return list;
}

/* single may be null. */
static json_t *start_head(const struct ez_jobs *jobs, const struct ez_run *single)
{
	json_t *skipped = json_array();
	for (size_t i = 0; i < jobs->skipped.count; i++)
		json_array_append_new(
			skipped, json_pack("{so so}", "file", ez_json_text(jobs->skipped.names[i]),
					   "cause", ez_json_text(jobs->problems.names[i])));
	return json_pack("{so so* so}", "jobs", count(jobs->count), "job",
			 single ? describe_single(single) : NULL, "skipped", skipped);
}

static json_t *head_of(const struct ez_report *report)
{
	const struct ez_run *run = report->single;
	json_t *head = start_head(&report->jobs, run);
	if (run) {
		json_object_set_new(head, "failures", values_of(run->failures));
		json_object_set_new(head, "dropped", values_of(run->drops));
		json_object_set_new(head, "misuses", values_of(run->marks));
	} else {
		json_t *runs = json_array();
		for (size_t i = 0; i < report->run_count; i++)
			json_array_append_new(runs, describe_run(report->runs[i]));
		json_object_set_new(head, "runs", runs);
	}
	json_object_set_new(head, "notes", ez_names_json(&report->notes));
	return head;
}

static void put_rows(struct ez_writer *rows, const struct ez_run *run,
		     const struct ez_result *result)
{
	const struct ez_region *region = result->region;
	const struct ez_measure *measure = result->measure;
	for (size_t index = run->view != EZ_BY_REGION; index < result->row_count; index++) {
		const struct ez_figures all = ez_figures_of(run, result, index);
		const struct ez_row *row = all.row;
		const bool exact = !isnan(all.total);
		const struct ez_group *group = all.group->process ? all.group : NULL;
		const struct ez_group *least =
			isnan(all.minimum) ? NULL : &run->threads[row->minimum_at];
		const struct ez_group *most =
			isnan(all.maximum) ? NULL : &run->threads[row->maximum_at];
		EZ_PUT_ROW(rows, JOB_FIELDS);
	}
}

static void put_medians(struct ez_writer *rows, const struct ez_result *result)
{
	const struct ez_region *region = result->region;
	const struct ez_measure *measure = result->measure;
	const struct ez_statistics all = EZ_OVER_RUNS(result, value);
	json_t *values = json_array();
	for (size_t i = 0; i < result->sample_count; i++)
		if (!isnan(result->samples[i].value))
			json_array_append_new(values, ez_json_real(result->samples[i].value));
	EZ_PUT_ROW(rows, MEDIAN_FIELDS);
}

void ez_export(const struct ez_report *report, bool json)
{
	json_t *head = json ? head_of(report) : NULL;
	struct ez_writer rows = report->single ? EZ_START_ROWS(JOB_FIELDS, head)
					       : EZ_START_ROWS(MEDIAN_FIELDS, head);
	for (size_t i = 0; i < report->count; i++) {
		for (size_t j = 0; j < report->shown[i]->result_count; j++) {
			if (report->single)
				put_rows(&rows, report->single, &report->shown[i]->results[j]);
			else
				put_medians(&rows, &report->shown[i]->results[j]);
		}
	}
	ez_finish_rows(&rows);
}

void ez_export_job_list(const struct ez_jobs *jobs, bool json)
{
	struct ez_writer rows = EZ_START_ROWS(LIST_FIELDS, json ? start_head(jobs, NULL) : NULL);
	for (const struct ez_job *job = jobs->jobs; job < jobs->jobs + jobs->count; job++)
		EZ_PUT_ROW(&rows, LIST_FIELDS);
	ez_finish_rows(&rows);
}
