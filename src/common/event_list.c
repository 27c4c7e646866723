#include "common/event_list.h"

#include <stdlib.h>
#include <string.h>

#include "common/messages.h"
#include "lib/tool.h"

#define BLANKS " \t\n\v\f\r"

void ez_groups_free(struct ez_groups *groups)
{
	for (size_t i = 0; i < groups->count; i++)
		ez_names_free(&groups->all[i]);
	free(groups->all);
	*groups = (struct ez_groups){0};
}

/* The slash of a breakpoint (mem:0x1000/8) follows a colon, and opens no list of terms. */
static size_t first_event_length(const char *text)
{
	size_t length = strcspn(text, ",{}/:");
	const char *closing = text[length] == '/' ? strchr(text + length + 1, '/') : NULL;
	if (closing)
		length = (size_t)(closing - text);
	return length + strcspn(text + length, ",{}");
}

static int add_event(const char *list, const char *name, size_t length, const char *modes,
		     struct ez_names *events)
{
	name = ez_trim(name, &length);
	if (length == 0)
		return ez_usage_error("an event name is empty in '%s'", list);
	if (length + strlen(modes) > EZ_MAX_NAME)
		return ez_usage_error("the event name '%.40s...' is over %d bytes long", name,
				      EZ_MAX_NAME);
	ez_names_format(events, "%.*s%s", (int)length, name, modes);
	return 0;
}

static int refuse_braces(const char *list)
{
	return ez_usage_error("the braces in '%s' make no group; write one as '{a,b}', in quotes",
			      list);
}

/* A group's modes go to each of its events. perf's other modifiers only say how to schedule it. */
static int take_modes(const char *list, const char **rest, const char **modes)
{
	const size_t length = **rest == ':' ? strcspn(*rest, "," BLANKS) : 0;
	if (length == 1 || (length > 0 && strspn(*rest + 1, "ukUKSDW") < length - 1))
		return ez_usage_error("in '%s', only :u and :k can follow a group", list);

	const bool user = strcspn(*rest, "uU") < length, kernel = strcspn(*rest, "kK") < length;
	*modes = user && kernel ? ":uk" : user ? ":u" : kernel ? ":k" : "";
	*rest += length;
	return 0;
}

/* *rest is at the opening brace, and moves past the group. */
static int take_group(const char *list, const char **rest, struct ez_names *group)
{
	const char *name = *rest + 1, *closing = *rest + 1 + strcspn(*rest + 1, "{}");
	const char *modes = "";
	if (*closing != '}')
		return refuse_braces(list);
	*rest = closing + 1;

	int status = take_modes(list, rest, &modes);
	for (size_t length; status == 0 && name <= closing; name += length + 1) {
		length = first_event_length(name);
		status = name + length > closing ? refuse_braces(list)
						 : add_event(list, name, length, modes, group);
	}
	return status;
}

static int add_group(const char *list, const char **rest, struct ez_names *events,
		     struct ez_groups *groups)
{
	struct ez_names group = {0};
	const int status = take_group(list, rest, &group);
	for (size_t i = 0; i < group.count; i++)
		ez_names_add(events, group.names[i]);
	if (groups) {
		groups->all = ez_grow(groups->all, groups->count, sizeof(*groups->all));
		groups->all[groups->count++] = group;
	} else {
		ez_names_free(&group);
	}
	return status;
}

int ez_split_groups(const char *text, struct ez_names *events, struct ez_groups *groups)
{
	const char *rest = text + strspn(text, BLANKS);
	/* "cycles, instructions" reaches us as two arguments, the first with a comma at its end. */
	do {
		const size_t length = first_event_length(rest);
		const int status = *rest == '{' ? add_group(text, &rest, events, groups)
						: add_event(text, rest, length, "", events);
		if (status != 0)
			return status;
		rest += length;
		rest += strspn(rest, BLANKS);
		if (*rest && *rest++ != ',')
			return refuse_braces(text);
		rest += strspn(rest, BLANKS);
	} while (*rest);
	return 0;
}

int ez_split_events(const char *text, struct ez_names *events)
{
	return ez_split_groups(text, events, NULL);
}

int ez_event_arguments(char *const *arguments, struct ez_names *events, struct ez_groups *groups)
{
	int status = *arguments ? 0 : ez_usage_error("name at least one event");
	while (status == 0 && *arguments)
		status = ez_split_groups(*arguments++, events, groups);
	return status;
}
