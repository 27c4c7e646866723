/* Names the regions of source lines, once all are known. */
#include <inttypes.h>

#include "common/lists.h"
#include "report/regions.h"

static char *name_of(const struct ez_region *region, bool in_full)
{
	const char *path = region->file ? region->file : region->binary ? region->binary : "";
	const char *shown = in_full ? path : basename(path);
	if (region->file)
		return ez_format("%s:%" PRIu64, shown, region->line);
	if (region->name && !in_full)
		return ez_copy(region->name);
	return ez_format("%s%s0x%" PRIx64, shown, *shown ? "+" : "", region->address);
}

/* A line that several functions have, as a template's instances do, is not named after one. */
static char *function_of(const struct ez_region *region)
{
	const struct ez_names *functions = &region->functions;
	if (functions->count == 0)
		return NULL;
	const char *first = functions->names[0];
	const size_t stem = strcspn(first, "<");
	bool is_template = first[stem] && strchr(first, '>');
	for (size_t i = 1; i < functions->count; i++)
		is_template &= strncmp(first, functions->names[i], stem + 1) == 0;
	if (is_template && (functions->count > 1 || region->merged))
		return ez_format("%.*s<...>", (int)stem, first);
	return ez_format("%s%s", first, functions->count > 1 ? " and others" : "");
}

static char *title_of(const struct ez_region *region)
{
	if (region->function &&
	    (region->file || strstr(region->name, region->function) != region->name))
		return ez_format("%s %s", region->name, region->function);
	return ez_copy(region->name);
}

void ez_name_regions(struct ez_regions *regions)
{
	json_auto_t *numbers = json_object();
	EZ_AUTO size_t *number_of_region = EZ_ZEROED(regions->count, size_t);
	EZ_AUTO size_t *uses = EZ_ZEROED(regions->count, size_t);
	for (size_t i = 0; i < regions->count; i++) {
		EZ_AUTO char *name = name_of(regions->all[i], false);
		number_of_region[i] = ez_number_of(numbers, name);
		uses[number_of_region[i]]++;
	}
	for (size_t i = 0; i < regions->count; i++) {
		struct ez_region *region = regions->all[i];
		if (region->kind == EZ_SOURCE_LINE) {
			char *name = name_of(region, uses[number_of_region[i]] > 1);
			free(region->name);
			region->name = name;
			region->function = function_of(region);
		}
		region->title = title_of(region);
	}
}
