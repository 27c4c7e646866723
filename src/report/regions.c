#include "report/regions.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "report/lists.h"

#define NO_BINARY SIZE_MAX

void ez_regions_start(struct ez_regions *regions)
{
	*regions = (struct ez_regions){.region_numbers = json_object(),
				       .binary_numbers = json_object(),
				       .site_numbers = json_object()};
}

/* Copies of one build, such as a job spreads over its nodes' disks, are one binary. */
static size_t binary_of(struct ez_regions *regions, const struct ez_module *module)
{
	if (!module)
		return NO_BINARY;
	char *key = module->build_id ? ez_copy(module->build_id)
				     : ez_format("%" PRId64 " %" PRId64 " %s", module->size,
						 module->modified, module->path);
	size_t number = ez_number_of(regions->binary_numbers, key);
	free(key);
	if (number == regions->binary_count) {
		struct ez_known_binary *binary =
			EZ_APPEND(regions->binaries, regions->binary_count);
		binary->path = ez_copy(module->path);
		binary->opened = ez_open_binary(module, &binary->problem);
	}
	return number;
}

static size_t region_at(struct ez_regions *regions, size_t binary, uint64_t address,
			const struct ez_position *position)
{
	char *key = position->file ? ez_format("%s:%" PRIu64, position->file, position->line)
				   : ez_format("%zu+%" PRIu64, binary, address);
	size_t number = ez_number_of(regions->region_numbers, key);
	free(key);
	if (number < regions->count)
		return number;

	struct ez_region *region = EZ_APPEND(regions->regions, regions->count);
	region->file = ez_copy(position->file);
	region->line = position->line;
	region->function = ez_copy(position->function);
	region->address = address;
	if (!position->file && position->function)
		region->name = ez_format("%s+0x%" PRIx64, position->function, position->offset);
	if (binary != NO_BINARY) {
		region->binary = regions->binaries[binary].path;
		regions->binaries[binary].lacks_lines |= !position->file;
	}
	return number;
}

static size_t locate(struct ez_regions *regions, const struct ez_site *site, uint64_t depth)
{
	for (const struct ez_frame *frame = site->frames;; frame++, depth--) {
		struct ez_position position = {NULL, frame->function, 0, frame->offset, false};
		size_t binary = binary_of(regions, frame->module);
		if (binary != NO_BINARY && regions->binaries[binary].opened)
			ez_locate_call(regions->binaries[binary].opened, frame->address, &depth,
				       &position);
		if (depth == 0 || frame + 1 == site->frames + site->frame_count)
			return region_at(regions, binary, frame->address, &position);
	}
}

size_t ez_region_of(struct ez_regions *regions, const struct ez_site *site, uint64_t caller_depth)
{
	char *key = ez_format("%" PRIu64, caller_depth);
	for (size_t i = 0; i < site->frame_count && i <= caller_depth; i++) {
		const struct ez_frame *frame = &site->frames[i];
		ez_append(&key, " %zu+%" PRIu64, binary_of(regions, frame->module), frame->address);
	}
	size_t number = ez_number_of(regions->site_numbers, key);
	free(key);
	if (number == regions->site_count)
		*EZ_APPEND(regions->region_of_site, regions->site_count) =
			locate(regions, site, caller_depth);
	return regions->region_of_site[number];
}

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

void ez_name_regions(struct ez_regions *regions)
{
	json_t *numbers = json_object();
	size_t *number_of_region = EZ_ZEROED(regions->count, size_t);
	size_t *uses = EZ_ZEROED(regions->count, size_t);
	for (size_t i = 0; i < regions->count; i++) {
		char *name = name_of(&regions->regions[i], false);
		number_of_region[i] = ez_number_of(numbers, name);
		uses[number_of_region[i]]++;
		free(name);
	}
	for (size_t i = 0; i < regions->count; i++) {
		char *name = name_of(&regions->regions[i], uses[number_of_region[i]] > 1);
		free(regions->regions[i].name);
		regions->regions[i].name = name;
	}
	free(uses);
	free(number_of_region);
	json_decref(numbers);
}

static int compare_text(const char *first, const char *second)
{
	return first && second ? strcmp(first, second) : !first - !second;
}

int ez_compare_regions(const struct ez_region *first, const struct ez_region *second)
{
	int order = compare_text(first->file, second->file);
	order = order ? order : EZ_COMPARE(first->line, second->line);
	order = order ? order : compare_text(first->binary, second->binary);
	return order ? order : EZ_COMPARE(first->address, second->address);
}

void ez_regions_free(struct ez_regions *regions)
{
	for (size_t i = 0; i < regions->count; i++) {
		free(regions->regions[i].name);
		free(regions->regions[i].file);
		free(regions->regions[i].function);
	}
	for (size_t i = 0; i < regions->binary_count; i++) {
		free(regions->binaries[i].path);
		if (regions->binaries[i].opened)
			ez_close_binary(regions->binaries[i].opened);
	}
	free(regions->regions);
	free(regions->binaries);
	free(regions->region_of_site);
	json_decref(regions->region_numbers);
	json_decref(regions->binary_numbers);
	json_decref(regions->site_numbers);
}
