/* Gives a report's regions their shares of the cost, and puts them in its order. */
#include <math.h>

#include "common/lists.h"
#include "report/report.h"

#define NO_VALUE (-1) /* below any count */

/*
 * The whole is the whole run. Without one it is the sum of the outermost regions, but of one kind
 * only, as a line may lie in a named region. A region that was left open counts as its children.
 * In a flat report all regions are outermost, and only their self counts add up. Of elapsed
 * times it is the threads' mean, as the slowest thread differs from region to region.
 */
static void share_out(const struct ez_regions *regions, const struct ez_measure *measure, bool flat)
{
	double wholes[EZ_REGION_KINDS] = {0}, largest = 0;
	EZ_AUTO double *inside = EZ_ZEROED(regions->count, double);
	for (size_t i = regions->count; i-- > 0;) {
		const struct ez_region *region = regions->all[i];
		const struct ez_result *result = ez_result_of(region, measure);
		double cost = result ? result->cost : 0;
		largest = fmax(largest, cost);
		if (!result || result->flags & EZ_FLAG_MISUSED)
			cost = fmax(cost, inside[i]);
		else if (flat && region->kind == EZ_NESTED)
			cost = measure->is_wall_clock ? EZ_MEDIAN(result, mean_self)
						      : EZ_MEDIAN(result, self);
		if (!isnan(cost))
			*(region->parent ? &inside[region->parent->number]
					 : &wholes[region->kind]) += cost;
	}

	double whole = wholes[EZ_WHOLE_RUN];
	for (size_t kind = 0; wholes[EZ_WHOLE_RUN] == 0 && kind < EZ_REGION_KINDS; kind++)
		whole = fmax(whole, fmax(wholes[kind], flat ? largest : 0));
	for (size_t i = 0; whole > 0 && i < regions->count; i++) {
		struct ez_result *result = ez_result_of(regions->all[i], measure);
		if (result)
			result->share = result->cost / whole;
	}
}

void ez_work_out_shares(struct ez_report *report)
{
	for (size_t i = 0; i < report->measures.count; i++)
		if (report->measures.all[i]->kind != EZ_RATIO &&
		    report->measures.all[i]->region_count > 0)
			share_out(&report->regions, report->measures.all[i], report->flat);
}

static size_t nearness_to_time(const struct ez_measure *event)
{
	static const char *const nearest_last[] = {"instructions", "cycles", "task-clock",
						   "wall-clock"};
	for (size_t i = sizeof(nearest_last) / sizeof(*nearest_last); i-- > 0;)
		if (ez_measure_is(event, nearest_last[i]))
			return i + 2;
	return event->kind == EZ_PER_THREAD && !event->is_peak;
}

static size_t count_values(const struct ez_ranking *ranking, const struct ez_measure *measure)
{
	size_t count = 0;
	for (size_t i = 0; measure->region_count > 0 && i < ranking->count; i++) {
		const struct ez_result *result = ez_result_of(ranking->shown[i], measure);
		count += result && result->has_value;
	}
	return count;
}

/* The event that most regions have. Among equals, the nearest to elapsed time. */
static const struct ez_measure *usual_cost(const struct ez_ranking *ranking,
					   const struct ez_measures *measures)
{
	const struct ez_measure *best = NULL;
	size_t most = 0;
	for (size_t i = 0; i < measures->count; i++) {
		const struct ez_measure *each = measures->all[i];
		const size_t count = each->kind == EZ_RATIO ? 0 : count_values(ranking, each);
		if (count > most ||
		    (best && count == most && nearness_to_time(each) > nearness_to_time(best))) {
			best = each;
			most = count;
		}
	}
	return best;
}

/* A region with no value, as one that was left open, stands where its costliest child would. */
static void set_sort_values(const struct ez_ranking *ranking)
{
	for (size_t i = 0; i < ranking->count; i++)
		ranking->shown[i]->sort_value = NO_VALUE;
	for (size_t i = ranking->count; i-- > 0;) {
		struct ez_region *region = ranking->shown[i], *parent = region->parent;
		const struct ez_result *result = ez_result_of(region, ranking->key);
		if (result && !isnan(result->cost))
			region->sort_value = result->cost;
		if (parent)
			parent->sort_value = fmax(parent->sort_value, region->sort_value);
	}
}

static int compare(const struct ez_region *first, const struct ez_region *second, bool as_tree)
{
	const struct ez_region *one = first, *other = second;
	if (as_tree)
		ez_climb_to_siblings(&one, &other);
	int order = EZ_COMPARE(other->kind == EZ_WHOLE_RUN, one->kind == EZ_WHOLE_RUN);
	order = order ? order : EZ_COMPARE(other->sort_value, one->sort_value);
	return order ? order : ez_compare_regions(first, second);
}

static int by_value(const void *first, const void *second)
{
	return compare(*(struct ez_region *const *)first, *(struct ez_region *const *)second,
		       false);
}

static int by_value_in_tree(const void *first, const void *second)
{
	return compare(*(struct ez_region *const *)first, *(struct ez_region *const *)second, true);
}

/* Sorts the regions, and moves those that it shows to the end of the report's. */
static struct ez_ranking rank(struct ez_report *report, struct ez_ranking all,
			      const struct ez_measure *key, size_t top)
{
	key = key && count_values(&all, key) > 0 ? key : NULL;
	all.cost = key && key->kind != EZ_RATIO ? key : usual_cost(&all, &report->measures);
	all.key = key ? key : all.cost;
	set_sort_values(&all);

	EZ_SORT(all.shown, all.count, by_value);
	EZ_AUTO bool *kept = EZ_ZEROED(report->regions.count, bool);
	for (size_t i = 0; i < all.count && top > 0; i++) {
		top -= all.shown[i]->kind != EZ_WHOLE_RUN;
		for (const struct ez_region *at = all.shown[i]; at; at = at->parent)
			kept[at->number] = true;
	}
	struct ez_ranking ranking = {
		.shown = report->shown + report->count, .cost = all.cost, .key = all.key};
	for (size_t i = 0; i < all.count; i++)
		if (kept[all.shown[i]->number])
			ranking.shown[ranking.count++] = all.shown[i];
	ranking.hidden_count = all.count - ranking.count;
	report->count += ranking.count;
	EZ_SORT(ranking.shown, ranking.count, by_value_in_tree);
	return ranking;
}

void ez_rank(struct ez_report *report, const struct ez_measure *key, size_t top_regions,
	     size_t top_functions)
{
	if (report->count == 0)
		return;
	/* In source order, the functions come last. */
	struct ez_ranking regions = {.shown = report->shown};
	while (regions.count < report->count && report->shown[regions.count]->kind != EZ_FUNCTION)
		regions.count++;
	const struct ez_ranking functions = {.count = report->count - regions.count,
					     .shown = report->shown + regions.count};
	report->count = 0;
	report->ranked_regions = rank(report, regions, key, top_regions);
	report->ranked_functions = rank(report, functions, key, top_functions);
}
