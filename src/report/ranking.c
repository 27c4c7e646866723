#include "report/ranking.h"

#include <math.h>

#include "common/lists.h"

#define NO_KEY (-1) /* below any count */

struct entry {
	const struct ez_region_results *results;
	const double *keys; /* of all regions, by number; qsort passes nothing else */
};

/* The event that most regions have. Among equals, the nearest to elapsed time. */
static const struct ez_measure *usual_cost(const struct ez_summary *summary)
{
	static const char *const preferred[] = {"instructions", "cycles", "task-clock",
						"wall-clock"};
	const size_t levels = sizeof(preferred) / sizeof(*preferred) + 2;
	const struct ez_measure *best = NULL;
	size_t best_score = levels - 1;
	for (size_t i = 0; i < summary->measures.count; i++) {
		const struct ez_measure *measure = summary->measures.all[i];
		if (measure->kind == EZ_RATIO)
			continue;
		size_t level = measure->kind == EZ_PER_THREAD;
		for (size_t j = 0; j + 2 < levels; j++)
			level = ez_measure_is(measure, preferred[j]) ? j + 2 : level;
		const size_t score = ez_regions_with(summary, measure) * levels + level;
		if (score > best_score) {
			best = measure;
			best_score = score;
		}
	}
	return best;
}

struct ez_ranking ez_start_ranking(const struct ez_summary *summary, const struct ez_measure *key)
{
	struct ez_ranking ranking = {.summary = summary, .count = summary->count};
	ranking.cost = key && key->kind != EZ_RATIO ? key : usual_cost(summary);
	ranking.key = key ? key : ranking.cost;
	ranking.regions = EZ_ZEROED(summary->count, const struct ez_region_results *);
	for (size_t i = 0; i < summary->count; i++)
		ranking.regions[i] = &summary->results[i];
	return ranking;
}

static int compare_keys(const double *keys, const struct ez_region *first,
			const struct ez_region *second)
{
	const int order = EZ_COMPARE(second->kind == EZ_WHOLE_RUN, first->kind == EZ_WHOLE_RUN);
	return order ? order : EZ_COMPARE(keys[second->number], keys[first->number]);
}

static int by_key(const void *left, const void *right)
{
	const struct entry *first = left, *second = right;
	const int order =
		compare_keys(first->keys, first->results->region, second->results->region);
	return order ? order : ez_compare_regions(first->results->region, second->results->region);
}

static int by_key_in_tree(const void *left, const void *right)
{
	const struct entry *first = left, *second = right;
	const struct ez_region *one = first->results->region, *other = second->results->region;
	ez_climb_to_siblings(&one, &other);
	const int order = compare_keys(first->keys, one, other);
	return order ? order : ez_compare_regions(first->results->region, second->results->region);
}

/* A region with no value, as one that was left open, stands where its costliest child would. */
static double *list_keys(const struct ez_ranking *ranking)
{
	double *keys = EZ_ZEROED(ranking->summary->regions.count, double);
	for (size_t i = 0; i < ranking->summary->regions.count; i++)
		keys[i] = NO_KEY;
	for (size_t i = ranking->count; i-- > 0;) {
		const struct ez_region *region = ranking->regions[i]->region;
		const struct ez_result *result = ez_result_of(ranking->regions[i], ranking->key);
		if (result && !isnan(result->cost))
			keys[region->number] = result->cost;
		if (region->parent)
			keys[region->parent->number] =
				fmax(keys[region->parent->number], keys[region->number]);
	}
	return keys;
}

void ez_rank(struct ez_ranking *ranking, size_t top)
{
	double *keys = list_keys(ranking);
	struct entry *entries = EZ_ZEROED(ranking->count, struct entry);
	for (size_t i = 0; i < ranking->count; i++)
		entries[i] = (struct entry){ranking->regions[i], keys};

	EZ_SORT(entries, ranking->count, by_key);
	bool *kept = EZ_ZEROED(ranking->summary->regions.count, bool);
	for (size_t i = 0; i < ranking->count && top > 0; i++) {
		top -= entries[i].results->region->kind != EZ_WHOLE_RUN;
		for (const struct ez_region *at = entries[i].results->region; at; at = at->parent)
			kept[at->number] = true;
	}

	EZ_SORT(entries, ranking->count, by_key_in_tree);
	const size_t count = ranking->count;
	ranking->count = 0;
	for (size_t i = 0; i < count; i++)
		if (kept[entries[i].results->region->number])
			ranking->regions[ranking->count++] = entries[i].results;
	free(kept);
	free(entries);
	free(keys);
}
