#include "report/diff/scope.h"

#include <math.h>

#include "common/lists.h"

/* Whether a gate on the same event, and in the same direction, names the region itself. */
static bool has_own_gate(const struct ez_comparison *comparison, const struct ez_change *change,
			 bool below)
{
	for (size_t i = 0; i < comparison->request->gate_count; i++) {
		const struct ez_gate *gate = &comparison->request->gates[i];
		if (gate->region && gate->below == below &&
		    ez_pair_matches(change->pair, gate->region) && gate->measure == change->measure)
			return true;
	}
	return false;
}

static bool covers(const struct ez_comparison *comparison, const struct ez_gate *gate,
		   const struct ez_change *change)
{
	const struct ez_names *patterns = &comparison->request->patterns;

	if (gate->region)
		return ez_pair_matches(change->pair, gate->region);
	if (has_own_gate(comparison, change, gate->below))
		return false;
	/* Any inlining moves work between functions, so they are gated only by name. */
	return patterns->count ? ez_pair_matches_any(change->pair, patterns)
			       : change->pair->region->kind != EZ_FUNCTION;
}

static bool is_gated(const struct ez_comparison *comparison, const struct ez_change *change,
		     bool below)
{
	for (size_t i = 0; i < comparison->request->gate_count; i++) {
		const struct ez_gate *gate = &comparison->request->gates[i];
		if (gate->below == below && covers(comparison, gate, change) &&
		    gate->measure == change->measure)
			return true;
	}
	return false;
}

static bool is_inside_another(const struct ez_region *region, const struct ez_measure *measure,
			      const bool *chosen)
{
	for (region = region->parent; region; region = region->parent)
		if ((!chosen || chosen[region->number]) && ez_result_of(region, measure))
			return true;
	return false;
}

/*
 * What the chosen regions, or all, counted in each run. Regions of different kinds overlap, so this
 * is the largest sum of one kind. To be freed.
 */
static double *sum_of(const struct ez_side *side, const struct ez_measure *measure,
		      const bool *chosen)
{
	double *sums = EZ_ZEROED(side->run_count * EZ_REGION_KINDS, double);

	for (size_t i = 0; i < side->report.count; i++) {
		const struct ez_region *region = side->report.shown[i];
		if ((chosen && !chosen[region->number]) ||
		    is_inside_another(region, measure, chosen))
			continue;
		struct ez_counts counts = ez_counts_of(side, region, measure);
		for (size_t run = 0; run < side->run_count; run++)
			sums[region->kind * side->run_count + run] += fmax(counts.totals[run], 0);
		free(counts.totals);
	}
	for (size_t i = side->run_count; i < side->run_count * EZ_REGION_KINDS; i++)
		sums[i % side->run_count] = fmax(sums[i % side->run_count], sums[i]);
	return sums;
}

static double *count_outside(const struct ez_side *side, const struct ez_measure *measure,
			     const bool *gated)
{
	double *all = sum_of(side, measure, NULL);
	EZ_AUTO double *inside = sum_of(side, measure, gated);

	/* A run with no count at all measured other events. */
	for (size_t run = 0; run < side->run_count; run++)
		all[run] = all[run] > 0 ? fmax(all[run] - inside[run], 0) : NAN;
	return all;
}

struct ez_scope ez_scope_of(const struct ez_comparison *comparison, const struct ez_gate *gate,
			    const struct ez_measure *const measures[EZ_SIDES])
{
	const struct ez_side *sides = comparison->sides;
	struct ez_scope scope = {0};
	bool repeat = true;
	double *outside[EZ_SIDES];

	for (int side = 0; side < EZ_SIDES; side++)
		scope.gated[side] = EZ_ZEROED(sides[side].report.regions.count, bool);
	for (size_t i = 0; i < comparison->change_count; i++) {
		struct ez_change *change = &comparison->changes[i];
		if (change->measure != measures[EZ_NEW])
			continue;
		if (covers(comparison, gate, change)) {
			*EZ_APPEND(scope.changes, scope.count) = change;
			scope.longest = fmax(scope.longest, change->duration);
			repeat &= change->repeats || !ez_is_paired(change->pair);
		}
		if (!is_gated(comparison, change, gate->below))
			continue;
		if (change->pair->region->kind == EZ_WHOLE_RUN)
			scope.has_whole_run = ez_is_paired(change->pair);
		else if (ez_is_paired(change->pair))
			for (int side = 0; side < EZ_SIDES; side++)
				scope.gated[side][change->pair->sides[side]->number] = true;
	}
	for (size_t i = 0; i < comparison->pair_count; i++)
		scope.has_new_region |= !comparison->pairs[i].sides[EZ_BASE] &&
					comparison->pairs[i].region->kind != EZ_FUNCTION;

	for (int side = 0; side < EZ_SIDES; side++)
		outside[side] = count_outside(&sides[side], measures[side], scope.gated[side]);
	scope.outside = ez_difference_of(sides, outside, repeat);
	for (int side = 0; side < EZ_SIDES; side++)
		free(outside[side]);
	return scope;
}

void ez_scope_free(struct ez_scope *scope)
{
	free(scope->changes);
	free(scope->gated[EZ_BASE]);
	free(scope->gated[EZ_NEW]);
}
