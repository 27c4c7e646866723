#include "record/collector/locate.h"

#include "common/lists.h"

/* Null unless the file is still the one that ran. */
static struct ez_binary *binary_of(const struct rec_module *module)
{
	static json_t *numbers;
	static struct ez_binary **binaries;
	static size_t count;
	const struct rec_binary *build = &module->binary;
	const char *problem;

	numbers = numbers ? numbers : json_object();
	char *key = ez_format("%s %jd %jd %s", build->build_id, (intmax_t)build->size,
			      (intmax_t)build->modified, module->path);
	const size_t number = ez_number_of(numbers, key);
	const struct ez_module wanted = {module->path, *build->build_id ? build->build_id : NULL,
					 build->size, build->modified};
	if (!binaries || number == count)
		*EZ_APPEND(binaries, count) = ez_open_binary(&wanted, &problem);
	free(key);
	return binaries[number];
}

void rec_open_binaries(struct rec_recording *recording)
{
	for (size_t i = recording->binary_count; i < recording->lists[REC_MODULE].count; i++)
		*EZ_APPEND(recording->binaries, recording->binary_count) =
			binary_of(&recording->lists[REC_MODULE].items[i].copy->module);
}

static struct rec_place locate(const struct rec_recording *recording, const struct rec_site *site,
			       uint64_t depth)
{
	struct rec_place place = {.symbols = EZ_ZEROED(site->frame_count, struct ez_position)};
	bool arrived = false;

	for (unsigned i = 0; i < site->frame_count; i++) {
		const struct rec_frame *frame = &site->frames[i];
		struct ez_binary *binary =
			frame->module == REC_NONE ? NULL : recording->binaries[frame->module];
		if (binary)
			ez_locate_symbol(binary, frame->address, &place.symbols[i]);
		if (arrived)
			continue;
		place.frame = i;
		place.position = (struct ez_position){0};
		if (binary)
			ez_locate_call(binary, frame->address, &depth, &place.position);
		arrived = depth == 0;
		depth--;
	}
	return place;
}

void rec_locate_sites(struct rec_recording *recording, unsigned caller_depth)
{
	const struct rec_list *sites = &recording->lists[REC_SITE];

	rec_open_binaries(recording);
	for (size_t i = recording->place_count; i < sites->count; i++)
		*EZ_APPEND(recording->places, recording->place_count) =
			locate(recording, &sites->items[i].copy->site, caller_depth);
}
