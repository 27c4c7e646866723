/*
 * A named region has the same key on both sides. A source line may have moved, even to where
 * another used to be, so the lines of one function are paired as a group.
 */
#include "report/diff/pairs.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "common/lists.h"

struct entry {
	char *group;
	enum ez_side_number side;
	const struct ez_region *region;
	struct ez_pair *pair;
};

static bool has_compared_run(const struct ez_side *side, const struct ez_region *region)
{
	for (size_t i = 0; i < region->result_count; i++)
		for (size_t j = 0; j < region->results[i].sample_count; j++)
			if (ez_is_compared(side, region->results[i].samples[j].run))
				return true;
	return false;
}

/* The two sides may have been built in different folders. */
static char *group_of(const struct ez_region *region)
{
	if (region->kind != EZ_SOURCE_LINE)
		return ez_format("named %s", region->key);
	if (!region->function)
		return ez_format("alone %s", region->name);
	return ez_format("within %s/%s", region->file ? basename(region->file) : "",
			 region->function);
}

static uint64_t position(const struct entry *entry)
{
	return entry->region->file ? entry->region->line : entry->region->address;
}

/* Within a side, the pairs are in source order already. */
static int compare_entries(const void *one, const void *other)
{
	const struct entry *first = one, *second = other;
	const int order = strcmp(first->group, second->group);

	if (order != 0 || first->side != second->side)
		return order ? order : EZ_COMPARE(first->side, second->side);
	return EZ_COMPARE(first->pair, second->pair);
}

static void join(const struct entry *base, const struct entry *new)
{
	new->pair->sides[EZ_BASE] = base->region;
	base->pair->sides[EZ_BASE] = NULL;
}

static bool run_equally_often(const struct entry *base, const struct entry *new)
{
	return base->region->intervals == new->region->intervals;
}

/* Equally many regions are the same ones if they moved as a block, or each ran as often. */
static bool correspond(const struct entry *base, const struct entry *new, size_t count)
{
	bool one_shift = true, same_intervals = true;

	for (size_t i = 0; i < count; i++) {
		one_shift &=
			position(&new[i]) - position(&base[i]) == position(new) - position(base);
		same_intervals &= run_equally_often(&base[i], &new[i]);
	}
	return one_shift || same_intervals;
}

static void pair_group(const struct entry *base, size_t base_count, const struct entry *new,
		       size_t new_count, bool same_build)
{
	if (base_count == new_count && !same_build && correspond(base, new, new_count)) {
		for (size_t i = 0; i < new_count; i++)
			join(&base[i], &new[i]);
		return;
	}
	/* Regions came or went. Only those that stayed in place, and ran as often, are sure. */
	for (size_t i = 0, j = 0; i < base_count && j < new_count;) {
		const int order = EZ_COMPARE(position(&base[i]), position(&new[j]));
		if (order == 0 && (same_build || run_equally_often(&base[i], &new[j])))
			join(&base[i], &new[j]);
		i += order <= 0;
		j += order >= 0;
	}
}

static size_t group_size(const struct entry *entries, const struct entry *end, const char *group,
			 enum ez_side_number side)
{
	const struct entry *each = entries;
	while (each < end && each->side == side && strcmp(each->group, group) == 0)
		each++;
	return (size_t)(each - entries);
}

struct ez_pair *ez_pair_regions(const struct ez_side sides[EZ_SIDES], size_t *count)
{
	const size_t most = sides[EZ_BASE].report.count + sides[EZ_NEW].report.count;
	struct ez_pair *pairs = EZ_ZEROED(most, struct ez_pair);
	EZ_AUTO struct entry *entries = EZ_ZEROED(most, struct entry);
	size_t total = 0;

	for (int side = EZ_NEW; side >= EZ_BASE; side--) {
		for (size_t i = 0; i < sides[side].report.count; i++) {
			const struct ez_region *region = sides[side].report.shown[i];
			if (!has_compared_run(&sides[side], region))
				continue;
			pairs[total].region = region;
			pairs[total].sides[side] = region;
			entries[total] = (struct entry){group_of(region), (enum ez_side_number)side,
							region, &pairs[total]};
			total++;
		}
	}
	qsort(entries, total, sizeof(*entries), compare_entries);

	const struct ez_run *before = sides[EZ_BASE].report.latest,
			    *after = sides[EZ_NEW].report.latest;
	const bool same_build = before && after && json_equal(before->builds, after->builds);
	for (const struct entry *base = entries, *end = entries + total; base < end;) {
		const size_t base_count = group_size(base, end, base->group, EZ_BASE);
		const size_t new_count = group_size(base + base_count, end, base->group, EZ_NEW);
		pair_group(base, base_count, base + base_count, new_count, same_build);
		base += base_count + new_count;
	}

	*count = 0;
	for (size_t i = 0; i < total; i++) {
		free(entries[i].group);
		if (pairs[i].sides[EZ_BASE] || pairs[i].sides[EZ_NEW])
			pairs[(*count)++] = pairs[i];
	}
	return pairs;
}

bool ez_is_paired(const struct ez_pair *pair)
{
	return pair->sides[EZ_BASE] && pair->sides[EZ_NEW];
}

/* A function's name may hold brackets and stars of its own. */
bool ez_pair_matches(const struct ez_pair *pair, const char *pattern)
{
	return strcmp(pattern, pair->region->name) == 0 ||
	       fnmatch(pattern, pair->region->name, 0) == 0;
}

bool ez_pair_matches_any(const struct ez_pair *pair, const struct ez_names *patterns)
{
	for (size_t i = 0; i < patterns->count; i++)
		if (ez_pair_matches(pair, patterns->names[i]))
			return true;
	return false;
}
