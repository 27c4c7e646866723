#include "record/pcp/names.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Leaves room for the number of the attempt. */
#define LONGEST (MMV_STRINGMAX - 16)

static void number(char *name, char separator, unsigned attempt)
{
	if (attempt > 1)
		sprintf(name + strlen(name), "%c%u", separator, attempt);
}

void rec_event_metric_name(char *name, pid_t pid, const char *event, unsigned attempt)
{
	char *start = name + sprintf(name, "ezpm.pid%d.events.", pid), *end = start;

	for (; *event && end < name + LONGEST; event++) {
		char letter = (char)(*event | ('a' - 'A'));
		bool is_letter = letter >= 'a' && letter <= 'z';
		if (end == start && !is_letter)
			*end++ = 'e';
		if (is_letter)
			*end++ = letter;
		else if (*event >= '0' && *event <= '9')
			*end++ = *event;
		else if (end[-1] != '_')
			*end++ = '_';
	}
	end[end[-1] == '_' ? -1 : 0] = '\0';
	number(name, '_', attempt);
}

void rec_printable(char *text)
{
	for (; *text; text++)
		if ((unsigned char)*text < ' ' || (unsigned char)*text > '~')
			*text = '?';
}

static void name_site(char *name, const struct rec_recording *recording, int32_t index)
{
	const struct rec_site *site = &rec_at(recording, REC_SITE, index)->site;

	for (unsigned i = site->frame_count; i-- > 0;) {
		const struct rec_frame *frame = &site->frames[i];
		struct ez_position symbol = recording->places[index].symbols[i];
		if (!symbol.function && frame->module != REC_NONE) {
			const char *path =
				rec_at(recording, REC_MODULE, frame->module)->module.path;
			const char *slash = strrchr(path, '/');
			symbol.function = slash ? slash + 1 : path;
			symbol.offset = frame->address;
		} else if (!symbol.function) {
			symbol = (struct ez_position){.function = "unknown",
						      .offset = frame->address};
		}
		size_t length = strlen(name);
		snprintf(name + length, LONGEST - length, "%s%.100s+0x%" PRIx64, length ? ">" : "",
			 symbol.function, symbol.offset);
	}
}

static void name_path(char *name, const struct rec_recording *recording, int32_t index)
{
	const struct rec_region *region = &rec_at(recording, REC_REGION, index)->region;

	if (region->parent != REC_NONE)
		name_path(name, recording, region->parent);
	size_t length = strlen(name);
	snprintf(name + length, LONGEST - length, "%s%s", length ? "/" : "", region->name);
}

void rec_region_name(char *name, const struct rec_recording *recording, const struct rec_node *node,
		     unsigned attempt)
{
	*name = '\0';
	if (node->site != REC_NONE)
		name_site(name, recording, node->site);
	else
		name_path(name, recording, node->region);
	rec_printable(name);
	/* PCP tells instances apart by what comes before the first space. */
	for (char *space; (space = strchr(name, ' '));)
		*space = '_';
	number(name, '#', attempt);
}

pmUnits rec_units(const char *unit)
{
	if (strcmp(unit, "ns") == 0)
		return (pmUnits){.dimTime = 1, .scaleTime = PM_TIME_NSEC};
	if (strcmp(unit, "bytes") == 0)
		return (pmUnits){.dimSpace = 1, .scaleSpace = PM_SPACE_BYTE};
	/* PCP has no other dimension than a count; the help text names any unit. */
	return (pmUnits){.dimCount = 1};
}
