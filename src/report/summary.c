#include "report/summary.h"

#include <math.h>
#include <stddef.h>

#include "common/lists.h"
#include "report/rows.h"

static int by_text(const void *first, const void *second)
{
	return strcmp(*(const char *const *)first, *(const char *const *)second);
}

static char *list_builds(json_t *builds)
{
	struct ez_names keys = {0};
	for (void *at = json_object_iter(builds); at; at = json_object_iter_next(builds, at))
		ez_names_add(&keys, json_object_iter_key(at));
	EZ_SORT(keys.names, keys.count, by_text);
	char *list = ez_copy("");
	for (size_t i = 0; i < keys.count; i++)
		ez_append(&list, "%s\n", keys.names[i]);
	ez_names_free(&keys);
	return list;
}

const struct ez_result *ez_result_of(const struct ez_region_results *region,
				     const struct ez_measure *measure)
{
	for (size_t i = 0; i < region->result_count; i++)
		if (region->results[i].measure == measure)
			return &region->results[i];
	return NULL;
}

size_t ez_regions_with(const struct ez_summary *summary, const struct ez_measure *measure)
{
	size_t count = 0;
	for (size_t i = 0; i < summary->count; i++) {
		const struct ez_result *result = ez_result_of(&summary->results[i], measure);
		count += result && result->value_count > 0;
	}
	return count;
}

static void add_sample(struct ez_region_results *region, size_t run,
		       const struct ez_figures *figures)
{
	struct ez_result *result = (struct ez_result *)ez_result_of(region, figures->measure);
	if (!result)
		result = EZ_APPEND(region->results, region->result_count);
	result->measure = figures->measure;

	/* Summed over threads, a parallel second would outweigh a serial one. */
	const bool elapsed = figures->measure->is_wall_clock;
	*EZ_APPEND(result->samples, result->sample_count) = (struct ez_sample){
		.run = run,
		.value = figures->value,
		.self = figures->self,
		.imbalance = figures->imbalance,
		.cost = elapsed ? figures->maximum : figures->value,
		.self_cost = elapsed && !isnan(figures->self) ? figures->row->self_of_maximum
							      : figures->self,
		.intervals = figures->attendance->intervals,
		.flags = figures->flags};
}

static bool is_further_pass(const struct ez_summary *summary, const struct ez_process *process)
{
	if (summary->run_count == 0 || !*process->series)
		return false;
	const struct ez_process *previous = summary->runs[summary->run_count - 1].job->processes;
	return strcmp(previous->series, process->series) == 0 &&
	       strcmp(previous->repetition, process->repetition) == 0;
}

void ez_add_run(struct ez_summary *summary, const struct ez_job *job, enum ez_view view,
		struct ez_report *report)
{
	*report = (struct ez_report){.jobs = &summary->jobs,
				     .job = job,
				     .view = view,
				     .regions = &summary->regions,
				     .measures = &summary->measures};
	ez_add_up(report);
	summary->latest_is_empty = report->thread_count == 0;
	summary->empty_count += summary->latest_is_empty;
	summary->has_misuses |= report->marks.count > 0;
	if (summary->latest_is_empty)
		return;

	summary->repetitions += !is_further_pass(summary, job->processes);
	*EZ_APPEND(summary->runs, summary->run_count) =
		(struct ez_run){job, report->rank_count, report->process_count,
				report->thread_count, list_builds(report->builds)};
	/* Until the summary is finished, the results are at their regions' numbers. */
	while (summary->count < report->total_count)
		EZ_APPEND(summary->results, summary->count);
	for (size_t i = 0; i < report->total_count; i++) {
		const struct ez_region_totals *totals = &report->totals[i];
		struct ez_region_results *region = &summary->results[i];
		if (!totals->region)
			continue;
		region->region = totals->region;
		if (region->run_count++ == 0)
			region->intervals = totals->all.intervals;
		region->intervals_differ |= region->intervals != totals->all.intervals;
		for (size_t j = 0; j < totals->series_count; j++) {
			const struct ez_figures figures =
				ez_figures_of(report, totals, &totals->series[j]);
			add_sample(region, summary->run_count - 1, &figures);
		}
	}
}

static int by_value(const void *first, const void *second)
{
	return EZ_COMPARE(*(const double *)first, *(const double *)second);
}

double ez_median(double *values, size_t count)
{
	size_t kept = 0;
	for (size_t i = 0; i < count; i++)
		if (!isnan(values[i]))
			values[kept++] = values[i];
	EZ_SORT(values, kept, by_value);
	return kept ? (values[(kept - 1) / 2] + values[kept / 2]) / 2 : NAN;
}

double ez_spread_around(double median, double minimum, double maximum, size_t count)
{
	const double farthest = fmax(maximum - median, median - minimum);
	if (count < 2 || (farthest > 0 && median == 0))
		return NAN;
	return farthest == 0 ? 0 : farthest / median;
}

/* offset is that of a double in a sample. */
static double median_at(const struct ez_result *result, size_t offset)
{
	double *values = EZ_ZEROED(result->sample_count, double);
	for (size_t i = 0; i < result->sample_count; i++)
		memcpy(&values[i], (const char *)&result->samples[i] + offset, sizeof(double));
	const double median = ez_median(values, result->sample_count);
	free(values);
	return median;
}

/* ezpm measure counts an event again, in another pass, if it did not fit. */
static void prefer_whole_samples(struct ez_result *result)
{
	size_t whole = 0;
	for (size_t i = 0; i < result->sample_count; i++)
		if (!(result->samples[i].flags & EZ_FLAG_PARTIAL))
			result->samples[whole++] = result->samples[i];
	result->sample_count = whole ? whole : result->sample_count;
}

static void finish_result(struct ez_result *result)
{
	prefer_whole_samples(result);
	result->minimum = result->maximum = result->share = NAN;
	for (size_t i = 0; i < result->sample_count; i++) {
		const struct ez_sample *sample = &result->samples[i];
		result->flags |= sample->flags;
		result->value_count += isnan(sample->value) ? 0 : 1;
		result->minimum = fmin(result->minimum, sample->value);
		result->maximum = fmax(result->maximum, sample->value);
	}
	result->median = median_at(result, offsetof(struct ez_sample, value));
	result->self = median_at(result, offsetof(struct ez_sample, self));
	result->imbalance = median_at(result, offsetof(struct ez_sample, imbalance));
	result->cost = median_at(result, offsetof(struct ez_sample, cost));
	result->self_cost = median_at(result, offsetof(struct ez_sample, self_cost));
	result->spread = ez_spread_around(result->median, result->minimum, result->maximum,
					  result->value_count);
}

/* Likewise, a pass in which nothing could be counted says nothing once another had whole counts. */
static void drop_eventless_result(struct ez_region_results *region)
{
	bool has_whole = false;
	for (size_t i = 0; i < region->result_count; i++)
		has_whole |= region->results[i].value_count > 0 &&
			     !(region->results[i].flags & EZ_FLAG_PARTIAL);
	size_t kept = 0;
	for (size_t i = 0; i < region->result_count; i++) {
		if (has_whole && !region->results[i].measure->name)
			free(region->results[i].samples);
		else
			region->results[kept++] = region->results[i];
	}
	region->result_count = kept;
}

static struct ez_result *result_at(struct ez_summary *summary, size_t region,
				   const struct ez_measure *measure)
{
	return (struct ez_result *)ez_result_of(&summary->results[region], measure);
}

/*
 * The whole is the whole run. Without one it is the sum of the outermost regions, but of one kind
 * only, as a line may lie in a named region. A region that was left open counts as its children.
 */
static void work_out_shares(struct ez_summary *summary, const struct ez_measure *measure)
{
	double wholes[EZ_REGION_KINDS] = {0};
	double *inside = EZ_ZEROED(summary->count, double);
	for (size_t i = summary->count; i-- > 0;) {
		const struct ez_region *region = summary->results[i].region;
		const struct ez_result *result = result_at(summary, i, measure);
		const double cost = result && !(result->flags & EZ_FLAG_MISUSED)
					    ? result->cost
					    : fmax(result ? result->cost : 0, inside[i]);
		if (region && !isnan(cost))
			*(region->parent ? &inside[region->parent->number]
					 : &wholes[region->kind]) += cost;
	}
	free(inside);

	double whole = wholes[EZ_WHOLE_RUN];
	for (size_t kind = 0; wholes[EZ_WHOLE_RUN] == 0 && kind < EZ_REGION_KINDS; kind++)
		whole = fmax(whole, wholes[kind]);
	for (size_t i = 0; whole > 0 && i < summary->count; i++) {
		struct ez_result *result = result_at(summary, i, measure);
		if (result)
			result->share = result->cost / whole;
	}
}

static int by_measure(const void *first, const void *second)
{
	return ez_compare_measures(((const struct ez_result *)first)->measure,
				   ((const struct ez_result *)second)->measure);
}

static int by_source(const void *first, const void *second)
{
	return ez_compare_regions(((const struct ez_region_results *)first)->region,
				  ((const struct ez_region_results *)second)->region);
}

void ez_finish_summary(struct ez_summary *summary)
{
	ez_name_regions(&summary->regions);
	for (size_t i = 0; i < summary->count; i++) {
		struct ez_region_results *region = &summary->results[i];
		region->intervals_differ |= region->run_count < summary->run_count;
		summary->has_whole_run |= region->region && region->region->kind == EZ_WHOLE_RUN;
		EZ_SORT(region->results, region->result_count, by_measure);
		for (size_t j = 0; j < region->result_count; j++)
			finish_result(&region->results[j]);
		drop_eventless_result(region);
		for (size_t j = 0; j < region->result_count; j++) {
			if (summary->runs_differ || region->intervals_differ)
				region->results[j].flags |= EZ_FLAG_RUNS_DIFFER;
			summary->flags |= region->results[j].flags;
		}
	}
	for (size_t i = 0; i < summary->measures.count; i++)
		if (summary->measures.all[i]->kind != EZ_RATIO)
			work_out_shares(summary, summary->measures.all[i]);

	/* A file may list sites that none of its intervals began at. */
	size_t kept = 0;
	for (size_t i = 0; i < summary->count; i++)
		if (summary->results[i].region)
			summary->results[kept++] = summary->results[i];
	summary->count = kept;
	EZ_SORT(summary->results, summary->count, by_source);
}

void ez_summary_free(struct ez_summary *summary)
{
	for (size_t i = 0; i < summary->count; i++) {
		for (size_t j = 0; j < summary->results[i].result_count; j++)
			free(summary->results[i].results[j].samples);
		free(summary->results[i].results);
	}
	for (size_t i = 0; i < summary->run_count; i++)
		free(summary->runs[i].binaries);
	free(summary->results);
	free(summary->runs);
	ez_names_free(&summary->notes);
	ez_measures_free(&summary->measures);
	ez_regions_free(&summary->regions);
	ez_jobs_free(&summary->jobs);
}
