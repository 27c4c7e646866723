#include "report/results.h"

#include <math.h>

#include "common/lists.h"

struct ez_result *ez_result_of(const struct ez_region *region, const struct ez_measure *measure)
{
	for (size_t i = 0; i < region->result_count; i++)
		if (region->results[i].measure == measure)
			return &region->results[i];
	return NULL;
}

/* With many regions, EZ_APPEND's spare room would add up. */
void ez_reserve_results(struct ez_region *region, size_t count)
{
	if (count <= region->result_room)
		return;
	region->results = ez_need(reallocarray(region->results, count, sizeof(*region->results)));
	region->result_room = count;
}

struct ez_result *ez_add_result(struct ez_region *region, struct ez_measure *measure)
{
	struct ez_result *result = ez_result_of(region, measure);
	if (result)
		return result;
	ez_reserve_results(region, region->result_count + 1);
	result = &region->results[region->result_count++];
	*result = (struct ez_result){.region = region, .measure = measure, .share = NAN};
	return result;
}

void ez_take_samples(struct ez_region *region, const struct ez_run *run)
{
	if (!region->in_run.callers)
		return;
	const uint64_t intervals = region->in_run.callers->intervals;
	region->intervals_differ |= region->run_count > 0 && region->intervals != intervals;
	region->intervals = intervals;
	region->run_count++;

	for (size_t i = 0; i < region->result_count; i++) {
		struct ez_result *result = &region->results[i];
		if (result->row_count == 0)
			continue;
		const struct ez_figures all = ez_figures_of(run, result, 0);
		result->repeats |=
			!isnan(all.per_call) && all.callers->intervals > all.callers->threads;
		result->measure->simulated |= run->simulated && !all.row->of_native_pass;
		*EZ_APPEND(result->samples, result->sample_count) = (struct ez_sample){
			.run = run,
			.value = all.value,
			.self = all.self,
			.mean_self = all.self / all.row->parts,
			.imbalance = all.imbalance,
			.per_call = all.per_call,
			.cost = all.cost,
			.self_cost = all.self_cost,
			.calls = region->kind == EZ_FUNCTION ? 0 : all.row->counted,
			.flags = all.flags};
	}
}

struct ez_statistics ez_statistics_of(double *values, size_t count)
{
	size_t kept = 0;
	for (size_t i = 0; i < count; i++)
		if (!isnan(values[i]))
			values[kept++] = values[i];
	if (kept == 0)
		return (struct ez_statistics){0, NAN, NAN, NAN, NAN};
	qsort(values, kept, sizeof(*values), ez_compare_doubles);
	const double median = (values[(kept - 1) / 2] + values[kept / 2]) / 2;
	struct ez_statistics all = {kept, median, values[0], values[kept - 1], NAN};
	const double farthest = fmax(all.maximum - median, median - all.minimum);
	if (kept > 1 && (farthest == 0 || median > 0))
		all.spread = farthest == 0 ? 0 : farthest / median;
	return all;
}

struct ez_statistics ez_over_runs(const struct ez_result *result, size_t offset)
{
	/* There may be a million results, and mostly they have one sample. */
	double only;
	EZ_AUTO double *several =
		result->sample_count > 1 ? EZ_ZEROED(result->sample_count, double) : NULL;
	double *values = several ? several : &only;
	for (size_t i = 0; i < result->sample_count; i++)
		memcpy(&values[i], (const char *)&result->samples[i] + offset, sizeof(double));
	return ez_statistics_of(values, result->sample_count);
}

static bool has_current_sample(const struct ez_result *result)
{
	for (size_t i = 0; i < result->sample_count; i++)
		if (result->samples[i].run->is_current)
			return true;
	return false;
}

/*
 * ezpm measure counts an event again, in another pass, if it did not fit. But an earlier build's
 * count does not replace one that the current build failed to get.
 */
static void prefer_whole_samples(struct ez_result *result)
{
	bool any_whole = false, current_whole = false;
	for (size_t i = 0; i < result->sample_count; i++) {
		const bool whole = !(result->samples[i].flags & EZ_FLAG_PARTIAL);
		any_whole |= whole;
		current_whole |= whole && result->samples[i].run->is_current;
	}
	size_t kept = 0;
	for (size_t i = 0; i < result->sample_count; i++) {
		const struct ez_sample *sample = &result->samples[i];
		const bool replaced = sample->run->is_current ? current_whole : any_whole;
		if (!(sample->flags & EZ_FLAG_PARTIAL && replaced))
			result->samples[kept++] = *sample;
	}
	result->sample_count = kept;
}

static void finish_result(struct ez_result *result)
{
	prefer_whole_samples(result);
	for (size_t i = 0; i < result->sample_count; i++)
		result->flags |= result->samples[i].flags;
	result->has_value = EZ_OVER_RUNS(result, value).count > 0;
	result->cost = EZ_MEDIAN(result, cost);
	result->measure->region_count += result->has_value;
}

/* Events as they came, and then ratios. */
static int by_measure(const void *left, const void *right)
{
	const struct ez_measure *first = ((const struct ez_result *)left)->measure;
	const struct ez_measure *second = ((const struct ez_result *)right)->measure;
	const int order = EZ_COMPARE(first->kind == EZ_RATIO, second->kind == EZ_RATIO);
	return order ? order : EZ_COMPARE(first->number, second->number);
}

void ez_finish_results(struct ez_region *region)
{
	/* A report of one pass reads the others only for its ratios. */
	size_t kept = 0;
	for (size_t i = 0; i < region->result_count; i++)
		if (region->results[i].sample_count > 0)
			region->results[kept++] = region->results[i];
	region->result_count = kept;

	EZ_SORT(region->results, region->result_count, by_measure);
	bool has_whole = false;
	for (size_t i = 0; i < region->result_count; i++) {
		struct ez_result *result = &region->results[i];
		finish_result(result);
		has_whole |= result->has_value && !(result->flags & EZ_FLAG_PARTIAL) &&
			     (has_current_sample(result) || !has_current_sample(region->results));
	}
	/*
	 * A pass in which nothing could be counted says nothing once another had whole counts, with
	 * the same exception. Its measure is made before any event's, and so comes first.
	 */
	if (has_whole && !region->results->measure->name) {
		free(region->results->samples);
		region->result_count--;
		memmove(region->results, region->results + 1,
			region->result_count * sizeof(*region->results));
	}
}
