#include "record/collector/locate.h"

#include "common/lists.h"
#include "record/collector/symbols.h"

struct rec_known_binary {
	struct rec_known_binary *next;
	char *path;
	struct rec_binary build;
	struct ez_binary *lines; /* or null */
	struct rec_functions functions;
};

static struct rec_known_binary *binary_of(const struct rec_module *module)
{
	static struct rec_known_binary *known;
	const struct rec_binary *build = &module->binary;
	const char *problem;

	for (struct rec_known_binary *each = known; each; each = each->next)
		if (strcmp(each->path, module->path) == 0 &&
		    strcmp(each->build.build_id, build->build_id) == 0 &&
		    each->build.size == build->size && each->build.modified == build->modified)
			return each;

	struct rec_known_binary *binary = ez_need(malloc(sizeof(*binary)));
	*binary = (struct rec_known_binary){known, ez_need(strdup(module->path)), *build, NULL,
					    rec_read_functions(module)};
	binary->lines = ez_open_binary(
		&(struct ez_module){binary->path, *build->build_id ? binary->build.build_id : NULL,
				    build->size, build->modified},
		&problem);
	known = binary;
	return binary;
}

void rec_open_binaries(struct rec_recording *recording)
{
	for (size_t i = recording->binary_count; i < recording->lists[REC_MODULE].count; i++)
		*EZ_APPEND(recording->binaries, recording->binary_count) =
			binary_of(rec_at(recording, REC_MODULE, (int64_t)i));
}

static struct rec_place locate(const struct rec_recording *recording, const struct rec_site *site)
{
	struct rec_place place = {.symbols = EZ_ZEROED(site->frame_count, struct rec_symbol)};
	uint64_t depth = rec_settings.caller_depth;
	bool arrived = false;

	for (unsigned i = 0; i < site->frame_count; i++) {
		const struct rec_frame *frame = &site->frames[i];
		const struct rec_known_binary *binary =
			frame->module == REC_NONE ? NULL : recording->binaries[frame->module];
		if (binary)
			place.symbols[i] = rec_function_before(&binary->functions, frame->address);
		if (arrived)
			continue;
		place.frame = i;
		place.position = (struct ez_position){.function = place.symbols[i].function};
		if (binary && binary->lines)
			ez_locate_call(binary->lines, frame->address, &depth, &place.position);
		arrived = depth-- == 0;
	}
	return place;
}

void rec_locate_sites(struct rec_recording *recording)
{
	rec_open_binaries(recording);
	for (size_t i = recording->place_count; i < recording->lists[REC_SITE].count; i++)
		*EZ_APPEND(recording->places, recording->place_count) =
			locate(recording, rec_at(recording, REC_SITE, (int64_t)i));
}
