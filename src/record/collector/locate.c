#include "record/collector/locate.h"

#include "common/lists.h"
#include "record/collector/file.h"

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

void rec_open_module(struct rec_sites *sites, const struct rec_module *module)
{
	if ((size_t)module->entry.index == sites->binary_count)
		*EZ_APPEND(sites->binaries, sites->binary_count) = binary_of(module);
}

static json_t *frame_json(struct ez_binary *binary, const struct rec_frame *frame)
{
	struct ez_position symbol = {0};

	if (binary)
		ez_locate_symbol(binary, frame->address, &symbol);
	return json_pack("[ooo*o*]", rec_number_json(frame->module),
			 rec_count_json(frame->address & INT64_MAX),
			 symbol.function ? rec_text_json(symbol.function) : NULL,
			 symbol.function ? rec_count_json(symbol.offset) : NULL);
}

static json_t *place_json(unsigned frame, const struct ez_position *position)
{
	if (!position->file && !position->shared)
		return json_null();
	return json_pack("{si so so so sb}", "frame", frame, "file", rec_text_json(position->file),
			 "line", rec_count_json(position->line), "function",
			 rec_text_json(position->function), "shared", position->shared);
}

void rec_locate_site(struct rec_sites *sites, const struct rec_site *site)
{
	if ((size_t)site->entry.index != json_array_size(sites->frames))
		return;
	json_t *frames = json_array(), *place = NULL;
	uint64_t depth = sites->caller_depth;

	for (unsigned i = 0; i < site->frame_count; i++) {
		const struct rec_frame *frame = &site->frames[i];
		struct ez_binary *binary = (uint64_t)frame->module < sites->binary_count
						   ? sites->binaries[frame->module]
						   : NULL;
		struct ez_position position = {0};
		json_array_append_new(frames, frame_json(binary, frame));
		if (binary && !place)
			ez_locate_call(binary, frame->address, &depth, &position);
		if (!place && (depth-- == 0 || i + 1 == site->frame_count))
			place = place_json(i, &position);
	}
	json_array_append_new(sites->frames, frames);
	json_array_append_new(sites->places, place);
}
