#include "report/derived.h"

#include <math.h>

#include "common/lists.h"
#include "common/top_down.h"

#define SHARE_DIVISOR (UINT64_C(1) << 53) /* a row holds a ratio as two whole numbers */

/* Passes have other pids, so a group is known by its process's place in the job. */
struct kept_row {
	ptrdiff_t process;
	int64_t thread;
	double total, maximum;
	uint64_t intervals;
	struct ez_row row; /* with all its flags */
};

struct kept_result {
	struct ez_measure *measure;
	bool simulated;
	size_t thread_count; /* of its pass */
	size_t count;
	struct kept_row *rows; /* in the order of by_group */
};

struct ez_kept_region {
	uint64_t native_intervals, simulated_intervals;
	size_t count;
	struct kept_result *results;
};

/* The row that is being worked out. */
struct derivation {
	const struct ez_kept_region *kept;
	struct kept_row group;
	struct ez_row row;
	bool has_native_term, has_simulated_term;
};

static struct kept_row key_of(const struct ez_run *run, const struct ez_group *group)
{
	if (!group->process)
		return (struct kept_row){.process = -1};
	return (struct kept_row){.process = group->process - run->job->processes,
				 .thread = group->thread};
}

static int by_group(const void *left, const void *right)
{
	const struct kept_row *first = left, *second = right;
	const int order = EZ_COMPARE(first->process, second->process);
	return order ? order : EZ_COMPARE(first->thread, second->thread);
}

static struct kept_result *find_kept(const struct ez_kept_region *kept,
				     const struct ez_measure *measure)
{
	for (size_t i = 0; i < kept->count; i++)
		if (kept->results[i].measure == measure)
			return &kept->results[i];
	return NULL;
}

static bool is_whole(const struct kept_result *result)
{
	return result && !(result->rows->row.flags & EZ_FLAG_PARTIAL);
}

static void keep_result(struct ez_kept_region *kept, const struct ez_run *run,
			const struct ez_result *result)
{
	struct kept_result *copy = find_kept(kept, result->measure);
	if (is_whole(copy) && ez_figures_of(run, result, 0).flags & EZ_FLAG_PARTIAL)
		return;
	if (!copy)
		copy = EZ_APPEND(kept->results, kept->count);
	struct kept_row *rows = EZ_ZEROED(result->row_count, struct kept_row);
	free(copy->rows);
	*copy = (struct kept_result){result->measure, run->simulated, run->thread_count,
				     result->row_count, rows};
	for (size_t i = 0; i < result->row_count; i++) {
		const struct ez_figures figures = ez_figures_of(run, result, i);
		struct kept_row *row = &rows[i];
		*row = key_of(run, figures.group);
		row->total = figures.total;
		row->maximum = figures.maximum;
		row->intervals = figures.callers->intervals;
		row->row = *figures.row;
		row->row.flags = figures.flags;
	}
}

void ez_keep_pass(struct ez_passes *passes, const struct ez_regions *regions,
		  const struct ez_run *run)
{
	if (!run->no_regions)
		*(run->simulated ? &passes->simulated_processes : &passes->native_processes) =
			run->process_count;
	while (passes->count < regions->count)
		EZ_APPEND(passes->regions, passes->count);
	for (size_t i = 0; i < regions->count; i++) {
		const struct ez_region *region = regions->all[i];
		struct ez_kept_region *kept = &passes->regions[i];
		if (region->kind == EZ_FUNCTION || !region->in_run.callers)
			continue;
		*(run->simulated ? &kept->simulated_intervals : &kept->native_intervals) =
			region->in_run.callers->intervals;
		for (size_t j = 0; j < region->result_count; j++) {
			const struct ez_result *result = &region->results[j];
			if (result->row_count > 0 &&
			    (*run->job->simulation || result->measure->top_down_event))
				keep_result(kept, run, result);
		}
	}
}

/* Null if the group has no such count. The row takes on the term's flags. */
static const struct kept_row *take_term(struct derivation *derivation,
					const struct kept_result *result)
{
	const struct kept_row *term = bsearch(&derivation->group, result->rows, result->count,
					      sizeof(*result->rows), by_group);
	if (!term || isnan(term->total))
		return NULL;
	derivation->has_native_term |= !result->simulated;
	derivation->has_simulated_term |= result->simulated;
	derivation->row.parts = term->row.parts;
	derivation->row.flags |= term->row.flags;
	if (term->intervals != derivation->row.counted)
		derivation->row.flags |= EZ_FLAG_RUNS_DIFFER;
	return term;
}

static bool add_term(struct derivation *derivation, size_t index, const struct ez_ratio *ratio,
		     enum ez_ratio_term part)
{
	for (size_t i = 0; i < derivation->kept->count; i++) {
		const struct kept_result *result = &derivation->kept->results[i];
		const struct ez_measure *event = result->measure;
		const struct kept_row *term =
			index < event->term_count && event->terms[index] & part
				? take_term(derivation, result)
				: NULL;
		if (!term)
			continue;
		if (part & (EZ_DIVIDEND | EZ_SECOND_DIVIDEND))
			derivation->row.total += (ez_wide)term->total;
		else if (ratio->scale == EZ_RATIO_JOB_PER_SECOND)
			derivation->row.divisor += (ez_wide)term->maximum;
		else
			derivation->row.divisor += (ez_wide)term->total;
		return true;
	}
	return false;
}

/* Counts of two native passes are not divided, as measure can count them together. */
static bool divide(struct derivation *derivation, size_t index, const struct ez_ratio *ratio)
{
	return add_term(derivation, index, ratio, EZ_DIVIDEND) &&
	       add_term(derivation, index, ratio, EZ_DIVISOR) &&
	       (!ratio->second_dividend ||
		add_term(derivation, index, ratio, EZ_SECOND_DIVIDEND)) &&
	       (!ratio->second_divisor || add_term(derivation, index, ratio, EZ_SECOND_DIVISOR)) &&
	       derivation->has_native_term && derivation->has_simulated_term &&
	       derivation->row.divisor > 0;
}

static bool take_share(struct derivation *derivation, const char *name)
{
	double counts[EZ_TOP_DOWN_EVENTS];
	for (size_t i = 0; i < EZ_TOP_DOWN_EVENTS; i++)
		counts[i] = NAN;
	for (size_t i = 0; i < derivation->kept->count; i++) {
		const struct kept_result *result = &derivation->kept->results[i];
		const char *const *event = result->measure->top_down_event;
		const struct kept_row *term = event ? take_term(derivation, result) : NULL;
		if (term)
			counts[event - ez_top_down_events] = term->total;
	}
	const struct ez_top_down top_down = ez_top_down_of(counts);
	for (size_t i = 0; i < EZ_TOP_DOWN_SHARES; i++) {
		if (strcmp(name, ez_top_down_shares[i]) != 0 || isnan(top_down.shares[i]))
			continue;
		derivation->row.total = (ez_wide)(top_down.shares[i] * (double)SHARE_DIVISOR);
		derivation->row.divisor = SHARE_DIVISOR;
		derivation->row.flags |= top_down.inconsistent ? EZ_FLAG_INCONSISTENT : 0;
		return true;
	}
	return false;
}

static void derive(struct ez_kept_region *kept, struct ez_region *region, const struct ez_run *run,
		   struct ez_measure *measure, size_t index, unsigned flags)
{
	const struct ez_ratio *ratio = measure->ratio;
	const bool is_top_down = ratio->scale == EZ_RATIO_TOP_DOWN;
	struct ez_result *result = ez_result_of(region, measure);
	if (is_whole(find_kept(kept, measure)) || (result && result->row_count > 0))
		return;
	for (uint32_t i = 0; i < region->in_run.callers_count; i++) {
		const struct ez_callers *callers = &region->in_run.callers[i];
		struct derivation derivation = {.kept = kept,
						.group = key_of(run, &run->groups[callers->group]),
						.row = {.counted = callers->intervals,
							.minimum.ratio = NAN,
							.maximum.ratio = NAN,
							.flags = is_top_down ? 0 : flags,
							.callers = i}};
		if (is_top_down ? take_share(&derivation, ratio->name)
				: divide(&derivation, index, ratio)) {
			result = ez_add_result(region, measure);
			*EZ_APPEND(result->rows, result->row_count) = derivation.row;
		} else if (i == 0) {
			return;
		}
	}
	measure->simulated |= !is_top_down;
	if (result)
		keep_result(kept, run, result);
}

void ez_derive_ratios(struct ez_passes *passes, const struct ez_regions *regions,
		      const struct ez_measures *measures, const struct ez_run *run)
{
	/* A program that picks its work by the clock does less of it under the simulator. */
	bool differ = passes->native_processes != passes->simulated_processes;
	for (size_t i = 0; i < passes->count; i++)
		differ |= passes->regions[i].native_intervals !=
			  passes->regions[i].simulated_intervals;

	for (size_t i = 0; i < passes->count; i++)
		for (size_t j = 0; passes->regions[i].count > 0 &&
				   regions->all[i]->in_run.callers && j < measures->ratio_count;
		     j++)
			derive(&passes->regions[i], regions->all[i], run, measures->ratios[j], j,
			       differ ? EZ_FLAG_RUNS_DIFFER : 0);
}

static void add_native_result(struct ez_region *region, const struct ez_run *run,
			      const struct kept_result *native)
{
	struct ez_result *result = ez_add_result(region, native->measure);
	for (uint32_t i = 0; i < region->in_run.callers_count; i++) {
		const struct ez_callers *callers = &region->in_run.callers[i];
		const struct kept_row key = key_of(run, &run->groups[callers->group]);
		const struct kept_row *kept =
			bsearch(&key, native->rows, native->count, sizeof(key), by_group);
		if (!kept)
			continue;
		struct ez_row *row = EZ_APPEND(result->rows, result->row_count);
		*row = kept->row;
		row->callers = i;
		row->of_native_pass = true;
		row->flags |= kept->intervals != callers->intervals ? EZ_FLAG_RUNS_DIFFER : 0;
	}
}

void ez_add_native_rows(const struct ez_passes *passes, const struct ez_regions *regions,
			const struct ez_run *run)
{
	for (size_t i = 0; i < passes->count; i++) {
		struct ez_region *region = regions->all[i];
		for (size_t j = 0; region->in_run.callers && j < passes->regions[i].count; j++) {
			const struct kept_result *kept = &passes->regions[i].results[j];
			const struct ez_result *own = ez_result_of(region, kept->measure);
			/* A row names its extremes by their places among the pass's threads. */
			if (!kept->simulated && kept->thread_count == run->thread_count &&
			    !(own && own->row_count > 0))
				add_native_result(region, run, kept);
		}
	}
}

void ez_forget_passes(struct ez_passes *passes)
{
	for (size_t i = 0; i < passes->count; i++) {
		for (size_t j = 0; j < passes->regions[i].count; j++)
			free(passes->regions[i].results[j].rows);
		free(passes->regions[i].results);
	}
	free(passes->regions);
	*passes = (struct ez_passes){0};
}
