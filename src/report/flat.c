#include "report/flat.h"

#include <string.h>

static bool is_recursive(const struct ez_named_region *named, size_t index)
{
	for (int64_t outer = named[index].parent; outer != EZ_UNKNOWN; outer = named[outer].parent)
		if (strcmp(named[outer].name, named[index].name) == 0)
			return true;
	return false;
}

/* The outermost call's total includes those of the calls inside it. Their self counts stay. */
static void drop_recursive_totals(const struct ez_recording *recording, struct ez_tally *tally)
{
	if (tally->region >= recording->site_count &&
	    is_recursive(recording->named, tally->region - recording->site_count))
		for (size_t i = 0; i < tally->count_count; i++)
			tally->counts[i].total = 0;
}

void ez_flatten(struct ez_recording *recording)
{
	for (size_t i = 0; i < recording->thread_count; i++)
		for (size_t j = 0; j < recording->threads[i].tally_count; j++)
			drop_recursive_totals(recording, &recording->threads[i].tallies[j]);
	for (size_t i = 0; i < recording->named_count; i++) {
		recording->named[i].parent = EZ_UNKNOWN;
		recording->named[i].depth = 0;
	}
}
