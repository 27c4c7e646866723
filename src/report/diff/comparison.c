#include "report/diff/comparison.h"

#include <math.h>

#include "common/lists.h"

static const char *const work[] = {"instructions", "flops",  "flops-single", "flops-double",
				   "loads",	   "stores", "branches",     NULL};

static bool is_time(const struct ez_measure *measure)
{
	return measure && measure->unit && strcmp(measure->unit, "ns") == 0;
}

static const struct ez_measure *clock_of(const struct ez_report *report,
					 const struct ez_measure *measure)
{
	if (measure->ratio) {
		const struct ez_ratio *ratio = measure->ratio;
		measure = ez_find_measure(&report->measures, ratio->divisor);
		if (!is_time(measure))
			measure = ez_find_measure(&report->measures, ratio->dividend);
	}
	return is_time(measure) ? measure : NULL;
}

/* A folder may hold measurements of different events, so not every run need have this one. */
static struct ez_side_measure source_of(const struct ez_side *side,
					const struct ez_measure *measure)
{
	const struct ez_report *report = &side->report;
	const struct ez_ratio *ratio = measure->ratio;
	const struct ez_side_measure source = {
		measure, clock_of(report, measure), EZ_ZEROED(side->run_count, unsigned),
		ratio ? ez_is_any_event(work, ratio->dividend, NULL) &&
				ez_is_any_event(work, ratio->divisor, NULL)
		      : ez_is_any_event(work, measure->name, measure->meaning)};

	for (size_t i = 0; i < report->count; i++) {
		const struct ez_result *result = ez_result_of(report->shown[i], measure);
		for (size_t j = 0; result && j < result->sample_count; j++)
			if (ez_is_compared(side, result->samples[j].run))
				source.kinds[side->run_of[result->samples[j].run -
							  report->tried]] |=
					1U << report->shown[i]->kind;
	}
	for (size_t i = 0; i < report->tried_count; i++) {
		const struct ez_run *run = &report->tried[i];
		const char *name;
		json_t *drop;
		json_object_foreach(run->drops, name, drop)
		{
			if (ez_is_compared(side, run) && ez_measure_is(measure, name))
				source.kinds[side->run_of[i]] |= 1U << EZ_NESTED;
		}
	}
	return source;
}

/* A gate needs its event and its own regions, whatever -e and --region say. */
static bool is_wanted_measure(const struct ez_comparison *comparison,
			      const struct ez_measure *measure, struct ez_names *patterns)
{
	const struct ez_diff_request *request = comparison->request;
	const struct ez_measures *all = &comparison->sides[EZ_NEW].report.measures;
	bool wanted = request->events.count == 0;

	for (size_t i = 0; i < request->events.count; i++)
		wanted |= ez_find_measure(all, request->events.names[i]) == measure;
	for (size_t i = 0; i < request->gate_count; i++) {
		if (request->gates[i].measure != measure)
			continue;
		wanted = true;
		if (request->gates[i].region)
			ez_names_add(patterns, request->gates[i].region);
	}
	return wanted;
}

static int by_weight(const void *one, const void *other)
{
	const struct ez_change *first = one, *second = other;
	const int order = EZ_COMPARE(second->weight, first->weight);

	return order ? order : EZ_COMPARE(first->pair, second->pair);
}

/* A ratio has no value where its divisor is 0. */
static void add_change(struct ez_comparison *comparison, struct ez_change change)
{
	change.weight = change.pair->region->kind == EZ_FUNCTION
				? fmax(fabs(ez_rise_of(&change)), 0)
				: INFINITY;
	if (change.total.sides[EZ_BASE].count || change.total.sides[EZ_NEW].count || change.inexact)
		*EZ_APPEND(comparison->changes, comparison->change_count) = change;
}

static void compare_measure(struct ez_comparison *comparison, const struct ez_measure *measure)
{
	const struct ez_names *patterns = &comparison->request->patterns;
	const struct ez_measure *base =
		ez_find_measure(&comparison->sides[EZ_BASE].report.measures, measure->name);
	EZ_AUTO_NAMES gated = {0};

	if (!base || (measure->ratio && measure->region_count + base->region_count == 0) ||
	    !is_wanted_measure(comparison, measure, &gated))
		return;

	const struct ez_side_measure sources[EZ_SIDES] = {
		source_of(&comparison->sides[EZ_BASE], base),
		source_of(&comparison->sides[EZ_NEW], measure)};
	const size_t first = comparison->change_count;
	for (size_t i = 0; i < comparison->pair_count; i++) {
		const struct ez_pair *pair = &comparison->pairs[i];
		const bool has_row =
			measure->ratio ||
			(pair->sides[EZ_BASE] && ez_result_of(pair->sides[EZ_BASE], base)) ||
			(pair->sides[EZ_NEW] && ez_result_of(pair->sides[EZ_NEW], measure));
		if (has_row && (patterns->count == 0 || ez_pair_matches_any(pair, patterns) ||
				ez_pair_matches_any(pair, &gated)))
			add_change(comparison, ez_change_of(comparison->sides, sources, pair));
	}
	EZ_SORT(comparison->changes + first, comparison->change_count - first, by_weight);
	free(sources[EZ_BASE].kinds);
	free(sources[EZ_NEW].kinds);
}

static void compare_measures(struct ez_comparison *comparison)
{
	const struct ez_measures *all = &comparison->sides[EZ_NEW].report.measures;

	for (size_t i = 0; i < all->count; i++)
		if (all->all[i]->name && all->all[i]->kind != EZ_RATIO)
			compare_measure(comparison, all->all[i]);
	for (size_t i = 0; i < all->ratio_count; i++)
		compare_measure(comparison, all->ratios[i]);
}

bool ez_compare(struct ez_comparison *comparison)
{
	struct ez_side *sides = comparison->sides;

	if (!ez_read_side(&sides[EZ_BASE]) || !ez_read_side(&sides[EZ_NEW]))
		return false;
	sides[EZ_BASE].took_turns = sides[EZ_NEW].took_turns = ez_took_turns(sides);
	for (size_t i = 0; i < comparison->request->gate_count; i++) {
		struct ez_gate *gate = &comparison->request->gates[i];
		gate->measure = ez_find_measure(&sides[EZ_NEW].report.measures, gate->event);
	}
	comparison->pairs = ez_pair_regions(sides, &comparison->pair_count);
	if (sides[EZ_BASE].report.latest && sides[EZ_NEW].report.latest)
		compare_measures(comparison);
	ez_note_comparison(comparison);
	ez_apply_gates(comparison);
	return true;
}

void ez_comparison_free(struct ez_comparison *comparison)
{
	for (size_t i = 0; i < comparison->change_count; i++)
		free(comparison->changes[i].per_call);
	for (int side = 0; side < EZ_SIDES; side++)
		ez_side_free(&comparison->sides[side]);
	free(comparison->pairs);
	free(comparison->changes);
	ez_names_free(&comparison->notes);
	ez_names_free(&comparison->verdicts);
}
