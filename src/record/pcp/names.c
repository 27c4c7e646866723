#include "record/pcp/names.h"

#include <stdio.h>
#include <string.h>
#include <sys/param.h>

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

void rec_add_text(char *name, const char *before, const json_t *text, size_t most)
{
	const char *rest = json_is_string(text) ? json_string_value(text) : "";

	strncat(name, *rest ? before : "", LONGEST - MIN(strlen(name), LONGEST));
	char *end = name + strlen(name);
	/* The file has %XX for '%', and for each byte that a terminal does not simply show. */
	for (; *rest && most-- > 0 && end < name + LONGEST; rest += *rest == '%' ? 3 : 1)
		*end++ = (char)(*rest != '%' || strncmp(rest, "%25", 3) == 0 ? *rest : '?');
	*end = '\0';
}

static void name_site(char *name, const json_t *tables, const json_t *frames)
{
	for (size_t i = json_array_size(frames); i-- > 0;) {
		const json_t *frame = json_array_get(frames, i);
		const json_t *module = rec_entry(tables, "modules", json_array_get(frame, 0));
		const bool has_function = json_array_size(frame) > 2;
		const char *path = json_string_value(json_object_get(module, "path"));
		const char *slash = path ? strrchr(path, '/') : NULL;
		json_t *file = json_string(slash ? slash + 1 : path ? path : "unknown");
		rec_add_text(name, *name ? ">" : "", has_function ? json_array_get(frame, 2) : file,
			     100);
		snprintf(name + strlen(name), LONGEST + 1 - strlen(name), "+0x%llx",
			 json_integer_value(json_array_get(frame, has_function ? 3 : 1)));
		json_decref(file);
	}
}

static void name_path(char *name, const json_t *tables, const json_t *index)
{
	const json_t *region = rec_entry(tables, "regions", index);
	const json_t *parent = json_object_get(region, "parent");

	if (json_is_integer(parent) && json_integer_value(parent) < json_integer_value(index))
		name_path(name, tables, parent);
	rec_add_text(name, *name ? "/" : "", json_object_get(region, "name"), LONGEST);
}

void rec_region_name(char *name, const json_t *tables, const json_t *tally, unsigned attempt)
{
	*name = '\0';
	name_site(name, tables, rec_entry(tables, "sites", json_object_get(tally, "site")));
	name_path(name, tables, json_object_get(tally, "region"));
	/* PCP tells instances apart by what comes before the first space. */
	for (char *space; (space = strchr(name, ' '));)
		*space = '_';
	number(name, '#', attempt);
}

pmUnits rec_units(const json_t *text)
{
	const char *unit = json_is_string(text) ? json_string_value(text) : "";

	if (strcmp(unit, "ns") == 0)
		return (pmUnits){.dimTime = 1, .scaleTime = PM_TIME_NSEC};
	if (strcmp(unit, "bytes") == 0)
		return (pmUnits){.dimSpace = 1, .scaleSpace = PM_SPACE_BYTE};
	/* PCP has no other dimension than a count; the help text names any unit. */
	return (pmUnits){.dimCount = 1};
}
