#include "report/regions.h"

#include <inttypes.h>

#include "common/lists.h"
#include "common/openmp_libraries.h"

#define NO_BINARY SIZE_MAX

char *ez_build_key(const struct ez_module *module)
{
	return module->build_id ? ez_copy(module->build_id)
				: ez_format("%" PRId64 " %" PRId64 " %s", module->size,
					    module->modified, module->path);
}

static size_t binary_of(struct ez_regions *regions, const struct ez_frame *frame)
{
	if (!frame->module)
		return NO_BINARY;
	EZ_AUTO char *key = ez_build_key(frame->module);
	const size_t number = ez_number_of(regions->binary_numbers, key);
	if (number == regions->binary_count)
		EZ_APPEND(regions->binaries, regions->binary_count)->path =
			ez_copy(frame->module->path);
	return number;
}

/* Takes the key. */
static struct ez_region *region_with_key(struct ez_regions *regions, enum ez_region_kind kind,
					 char *key, bool *is_new)
{
	const size_t number = ez_number_of(regions->numbers, key);
	*is_new = number == regions->count;
	if (*is_new) {
		struct ez_region *region = ez_need(malloc(sizeof(*region)));
		*region = (struct ez_region){.number = number, .kind = kind, .key = key};
		*EZ_APPEND(regions->all, regions->count) = region;
	} else {
		free(key);
	}
	return regions->all[number];
}

static struct ez_region *match_named(struct ez_regions *regions,
				     const struct ez_named_region *named, struct ez_region *parent)
{
	bool is_new;
	/* The length tells a / in a name from a level. */
	char *key = ez_format("%s/%s %zu %s", parent ? parent->key : "",
			      ez_region_kind_names[named->kind], strlen(named->name), named->name);
	struct ez_region *region = region_with_key(regions, named->kind, key, &is_new);
	if (!is_new)
		return region;
	region->name =
		parent ? ez_format("%s/%s", parent->name, named->name) : ez_copy(named->name);
	region->own_name = strchr(region->name, '\0') - strlen(named->name);
	region->parent = parent;
	region->depth = named->depth;
	if (parent)
		parent->shows_self = true;
	return region;
}

/* Such code calls the user's function, so it is the site only if that ended in a jump. */
static bool is_in_runtime(const struct ez_frame *frame)
{
	static const char *const c_libraries[] = {"libc[.-]*", "libpthread[.-]*", "ld-musl*", NULL};
	static const char *const functions[] = {"GOMP_*", "gomp_*", "__kmp*", NULL};
	const char *library = frame->module ? basename(frame->module->path) : "";

	return ez_is_openmp_library(library) || ez_matches_any(library, c_libraries) ||
	       (frame->function && ez_matches_any(frame->function, functions));
}

static struct ez_region *region_at(struct ez_regions *regions, const struct ez_frame *frame,
				   const struct ez_position *position)
{
	const size_t binary = binary_of(regions, frame);
	bool is_new;
	char *key = position->file ? ez_format("line %s:%" PRIu64, position->file, position->line)
				   : ez_format("code %zu+%" PRIu64, binary, frame->address);
	struct ez_region *region = region_with_key(regions, EZ_SOURCE_LINE, key, &is_new);
	if (position->function && region->functions.count < EZ_MOST_FUNCTIONS)
		ez_names_add_once(&region->functions, position->function);

	const bool in_runtime = is_new && is_in_runtime(frame);
	regions->has_runtime_site |= in_runtime;
	regions->has_merged_code |= position->shared && !in_runtime;
	region->merged |= in_runtime || position->shared;
	if (!is_new)
		return region;

	region->file = ez_copy(position->file);
	region->line = position->line;
	region->address = frame->address;
	if (!position->file && position->function)
		region->name = ez_format("%s+0x%" PRIx64, position->function, position->offset);
	if (binary != NO_BINARY) {
		region->binary = regions->binaries[binary].path;
		regions->binaries[binary].lacks_lines |= !position->file && !region->merged;
	}
	return region;
}

static struct ez_region *locate(struct ez_regions *regions, const struct ez_site *site,
				uint64_t depth)
{
	for (const struct ez_frame *frame = site->frames;; frame++, depth--) {
		struct ez_position position = {.function = frame->function,
					       .offset = frame->offset};
		if (frame->module) {
			const size_t number = binary_of(regions, frame);
			struct ez_known_binary *binary = &regions->binaries[number];
			if (!binary->opened && !binary->problem)
				binary->opened = ez_open_binary(frame->module, &binary->problem);
			if (binary->opened)
				ez_locate_call(binary->opened, frame->address, &depth, &position);
		}
		if (depth == 0 || frame + 1 == site->frames + site->frame_count)
			return region_at(regions, frame, &position);
	}
}

static struct ez_region *match_site(struct ez_regions *regions, const struct ez_site *site,
				    uint64_t caller_depth)
{
	if (site->place_frame)
		return region_at(regions, site->place_frame, &site->place);

	EZ_AUTO char *key = ez_format("%" PRIu64, caller_depth);
	for (size_t i = 0; i < site->frame_count && i <= caller_depth; i++)
		ez_append(&key, " %zu+%" PRIu64, binary_of(regions, &site->frames[i]),
			  site->frames[i].address);
	const size_t number = ez_number_of(regions->site_numbers, key);
	if (number == regions->site_count)
		*EZ_APPEND(regions->of_site, regions->site_count) =
			locate(regions, site, caller_depth);
	return regions->of_site[number];
}

struct ez_region **ez_match_regions(struct ez_regions *regions, const struct ez_process *process)
{
	const struct ez_recording *recording = process->recording;
	if (!regions->numbers) {
		regions->numbers = json_object();
		regions->binary_numbers = json_object();
		regions->site_numbers = json_object();
	}
	struct ez_region **matches =
		EZ_ZEROED(recording->site_count + recording->named_count, struct ez_region *);
	for (size_t i = 0; i < recording->site_count; i++)
		matches[i] = match_site(regions, &recording->sites[i], process->caller_depth);
	struct ez_region **named = matches + recording->site_count;
	for (size_t i = 0; i < recording->named_count; i++) {
		const int64_t parent = recording->named[i].parent;
		named[i] = match_named(regions, &recording->named[i],
				       parent == EZ_UNKNOWN ? NULL : named[parent]);
	}
	return matches;
}

void ez_climb_to_siblings(const struct ez_region **first, const struct ez_region **second)
{
	while ((*first)->parent != (*second)->parent) {
		const struct ez_region **deeper =
			(*first)->depth > (*second)->depth ? first : second;
		*deeper = (*deeper)->parent;
	}
}

static int compare_text(const char *first, const char *second)
{
	return first && second ? strcmp(first, second) : !first - !second;
}

int ez_compare_regions(const struct ez_region *first, const struct ez_region *second)
{
	const int by_depth = EZ_COMPARE(first->depth, second->depth);
	ez_climb_to_siblings(&first, &second);
	int order = EZ_COMPARE(first->kind, second->kind);
	order = order ? order : compare_text(first->file, second->file);
	order = order ? order : EZ_COMPARE(first->line, second->line);
	order = order ? order : compare_text(first->binary, second->binary);
	order = order ? order : EZ_COMPARE(first->address, second->address);
	order = order ? order : EZ_COMPARE(first->number, second->number);
	return order ? order : by_depth;
}

void ez_regions_free(struct ez_regions *regions)
{
	for (size_t i = 0; i < regions->count; i++) {
		struct ez_region *region = regions->all[i];
		free(region->title);
		free(region->name);
		free(region->key);
		free(region->file);
		free(region->function);
		ez_names_free(&region->functions);
		free(region);
	}
	for (size_t i = 0; i < regions->binary_count; i++) {
		free(regions->binaries[i].path);
		if (regions->binaries[i].opened)
			ez_close_binary(regions->binaries[i].opened);
	}
	free(regions->all);
	free(regions->binaries);
	free(regions->of_site);
	json_decref(regions->numbers);
	json_decref(regions->binary_numbers);
	json_decref(regions->site_numbers);
}
