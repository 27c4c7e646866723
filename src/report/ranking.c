/* Puts a report's regions in the order of their cost. */
#include <math.h>

#include "common/lists.h"
#include "report/report.h"

#define NO_VALUE (-1) /* below any count */

static size_t nearness_to_time(const struct ez_measure *event)
{
	static const char *const nearest_last[] = {"instructions", "cycles", "task-clock",
						   "wall-clock"};
	for (size_t i = sizeof(nearest_last) / sizeof(*nearest_last); i-- > 0;)
		if (ez_measure_is(event, nearest_last[i]))
			return i + 2;
	return event->kind == EZ_PER_THREAD;
}

/* The event that most regions have. Among equals, the nearest to elapsed time. */
static const struct ez_measure *usual_cost(const struct ez_measures *measures)
{
	const struct ez_measure *best = NULL;
	for (size_t i = 0; i < measures->count; i++) {
		const struct ez_measure *each = measures->all[i];
		if (each->kind == EZ_RATIO || each->region_count == 0)
			continue;
		if (!best || each->region_count > best->region_count ||
		    (each->region_count == best->region_count &&
		     nearness_to_time(each) > nearness_to_time(best)))
			best = each;
	}
	return best;
}

/* A region with no value, as one that was left open, stands where its costliest child would. */
static void set_sort_values(struct ez_report *report)
{
	for (size_t i = 0; i < report->count; i++)
		report->shown[i]->sort_value = NO_VALUE;
	for (size_t i = report->count; i-- > 0;) {
		struct ez_region *region = report->shown[i], *parent = region->parent;
		const struct ez_result *result = ez_result_of(region, report->key);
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

void ez_rank(struct ez_report *report, const struct ez_measure *key, size_t top)
{
	report->cost = key && key->kind != EZ_RATIO ? key : usual_cost(&report->measures);
	report->key = key ? key : report->cost;
	set_sort_values(report);

	EZ_SORT(report->shown, report->count, by_value);
	bool *kept = EZ_ZEROED(report->regions.count, bool);
	for (size_t i = 0; i < report->count && top > 0; i++) {
		top -= report->shown[i]->kind != EZ_WHOLE_RUN;
		for (const struct ez_region *at = report->shown[i]; at; at = at->parent)
			kept[at->number] = true;
	}
	size_t count = 0;
	for (size_t i = 0; i < report->count; i++)
		if (kept[report->shown[i]->number])
			report->shown[count++] = report->shown[i];
	free(kept);
	report->hidden_count = report->count - count;
	report->count = count;
	EZ_SORT(report->shown, report->count, by_value_in_tree);
}
