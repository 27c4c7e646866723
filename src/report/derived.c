/*
 * The ratios that no single tally gives: a simulated count over a native one, and the top-down
 * shares. They are worked out from the rows of the passes that make up one run of ezpm measure.
 */
#include <math.h>

#include "common/lists.h"
#include "common/top_down.h"
#include "report/report.h"

#define SHARE_DIVISOR (UINT64_C(1) << 53) /* a row holds a ratio as two whole numbers */

/* Passes have other pids, so a group is known by its process's place in the job. */
struct kept_row {
	ptrdiff_t process;
	int64_t thread;
	double total, maximum;
	uint64_t intervals;
	struct ez_row row; /* with all its flags */
};

struct ez_kept_rows {
	bool simulated;
	size_t thread_count; /* of its pass */
	size_t count;
	struct kept_row rows[]; /* in the order of by_group */
};

/* The row that is being worked out. */
struct derivation {
	const struct ez_region *region;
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

static const struct kept_row *find_row(const struct ez_kept_rows *kept, const struct kept_row *key)
{
	return kept ? bsearch(key, kept->rows, kept->count, sizeof(*key), by_group) : NULL;
}

static bool is_whole(const struct ez_kept_rows *kept)
{
	return kept && !(kept->rows->row.flags & EZ_FLAG_PARTIAL);
}

static void keep_rows(const struct ez_run *run, struct ez_result *result)
{
	if (is_whole(result->kept) && ez_figures_of(run, result, 0).flags & EZ_FLAG_PARTIAL)
		return;
	struct ez_kept_rows *kept = result->kept = ez_need(
		realloc(result->kept, sizeof(*kept) + result->row_count * sizeof(*kept->rows)));
	*kept = (struct ez_kept_rows){run->simulated, run->thread_count, result->row_count};
	for (size_t i = 0; i < result->row_count; i++) {
		const struct ez_figures figures = ez_figures_of(run, result, i);
		struct kept_row *row = &kept->rows[i];
		*row = key_of(run, figures.group);
		row->total = figures.total;
		row->maximum = figures.maximum;
		row->intervals = figures.callers->intervals;
		row->row = *figures.row;
		row->row.flags = figures.flags;
	}
}

void ez_keep_pass(struct ez_report *report, const struct ez_run *run)
{
	if (!run->no_regions)
		*(run->simulated ? &report->simulated_processes : &report->native_processes) =
			run->process_count;
	for (size_t i = 0; i < report->regions.count; i++) {
		struct ez_region *region = report->regions.all[i];
		if (region->kind == EZ_FUNCTION || !region->in_run.callers)
			continue;
		*(run->simulated ? &region->simulated_intervals : &region->native_intervals) =
			region->in_run.callers->intervals;
		for (size_t j = 0; j < region->result_count; j++) {
			struct ez_result *result = &region->results[j];
			if (result->row_count > 0 &&
			    (*run->job->simulation || result->measure->top_down_event))
				keep_rows(run, result);
		}
	}
}

/* Null if the group has no such count. The row takes on the term's flags. */
static const struct kept_row *take_term(struct derivation *derivation,
					const struct ez_result *result)
{
	const struct kept_row *term = find_row(result->kept, &derivation->group);
	if (!term || isnan(term->total))
		return NULL;
	derivation->has_native_term |= !result->kept->simulated;
	derivation->has_simulated_term |= result->kept->simulated;
	derivation->row.parts = term->row.parts;
	derivation->row.flags |= term->row.flags;
	if (term->intervals != derivation->row.counted)
		derivation->row.flags |= EZ_FLAG_RUNS_DIFFER;
	return term;
}

static bool add_term(struct derivation *derivation, size_t index, const struct ez_ratio *ratio,
		     enum ez_ratio_term part)
{
	for (size_t i = 0; i < derivation->region->result_count; i++) {
		const struct ez_result *result = &derivation->region->results[i];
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
	for (size_t i = 0; i < derivation->region->result_count; i++) {
		const struct ez_result *result = &derivation->region->results[i];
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

static void derive(struct ez_region *region, const struct ez_run *run, struct ez_measure *measure,
		   size_t index, unsigned flags)
{
	const struct ez_ratio *ratio = measure->ratio;
	const bool is_top_down = ratio->scale == EZ_RATIO_TOP_DOWN;
	struct ez_result *result = ez_result_of(region, measure);
	if (result && (is_whole(result->kept) || result->row_count > 0))
		return;
	for (uint32_t i = 0; i < region->in_run.callers_count; i++) {
		const struct ez_callers *callers = &region->in_run.callers[i];
		struct derivation derivation = {.region = region,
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
		keep_rows(run, result);
}

static void add_native_rows(const struct ez_run *run, struct ez_result *result)
{
	const struct ez_region_in_run *in_run = &result->region->in_run;
	/* A row names its extremes by their places among the pass's threads. */
	if (!result->kept || result->kept->simulated ||
	    result->kept->thread_count != run->thread_count || result->row_count > 0)
		return;
	for (uint32_t i = 0; i < in_run->callers_count; i++) {
		const struct ez_callers *callers = &in_run->callers[i];
		const struct kept_row key = key_of(run, &run->groups[callers->group]);
		const struct kept_row *kept = find_row(result->kept, &key);
		if (!kept)
			continue;
		struct ez_row *row = EZ_APPEND(result->rows, result->row_count);
		*row = kept->row;
		row->callers = i;
		row->of_native_pass = true;
		row->flags |= kept->intervals != callers->intervals ? EZ_FLAG_RUNS_DIFFER : 0;
	}
}

void ez_derive_rows(struct ez_report *report, const struct ez_run *run)
{
	const struct ez_regions *regions = &report->regions;
	/* A program that picks its work by the clock does less of it under the simulator. */
	bool differ = report->native_processes != report->simulated_processes;
	for (size_t i = 0; i < regions->count; i++)
		differ |= regions->all[i]->native_intervals != regions->all[i]->simulated_intervals;

	for (size_t i = 0; i < regions->count; i++) {
		struct ez_region *region = regions->all[i];
		bool has_kept_rows = false;
		for (size_t j = 0; region->in_run.callers && j < region->result_count; j++)
			has_kept_rows |= region->results[j].kept != NULL;
		for (size_t j = 0; has_kept_rows && j < report->measures.ratio_count; j++)
			derive(region, run, report->measures.ratios[j], j,
			       differ ? EZ_FLAG_RUNS_DIFFER : 0);
		for (size_t j = 0; report->single && run->simulated && j < region->result_count;
		     j++)
			add_native_rows(run, &region->results[j]);
	}
}

void ez_forget_passes(struct ez_report *report)
{
	report->native_processes = report->simulated_processes = 0;
	for (size_t i = 0; i < report->regions.count; i++) {
		struct ez_region *region = report->regions.all[i];
		region->native_intervals = region->simulated_intervals = 0;
		for (size_t j = 0; j < region->result_count; j++) {
			free(region->results[j].kept);
			region->results[j].kept = NULL;
		}
	}
}
