#include "cli/event_list.h"

#include <stdlib.h>
#include <string.h>

#include "common/lists.h"
#include "common/messages.h"
#include "lib/tool.h"

#define BLANKS " \t\n\v\f\r"

/* The slash of a breakpoint (mem:0x1000/8) follows a colon, and opens no list of terms. */
static size_t first_event_length(const char *text)
{
	size_t length = strcspn(text, ",{}/:");
	const char *closing = text[length] == '/' ? strchr(text + length + 1, '/') : NULL;
	if (closing)
		length = (size_t)(closing - text);
	return length + strcspn(text + length, ",{}");
}

static void add_event(const char *list, const char *name, size_t length, const char *modes,
		      struct ez_names *events)
{
	name = ez_trim(name, &length);
	if (length == 0)
		ez_usage_error("an event name is empty in '%s'", list);
	if (length + strlen(modes) > EZ_MAX_NAME)
		ez_usage_error("the event name '%.40s...' is over %d bytes long", name,
			       EZ_MAX_NAME);
	ez_names_format(events, "%.*s%s", (int)length, name, modes);
}

static _Noreturn void refuse_braces(const char *list)
{
	ez_usage_error("the braces in '%s' make no group; write one as '{a,b}', in quotes", list);
}

/* A group's modes go to each of its events. perf's other modifiers only say how to schedule it. */
static const char *group_modes(const char *list, const char *suffix, size_t length)
{
	if (length == 1 || (length > 0 && strspn(suffix + 1, "ukUKSDW") < length - 1))
		ez_usage_error("in '%s', only :u and :k can follow a group", list);

	const bool user = strcspn(suffix, "uU") < length, kernel = strcspn(suffix, "kK") < length;
	return user && kernel ? ":uk" : user ? ":u" : kernel ? ":k" : "";
}

/* name follows the opening brace. Returns where the group and its modes end. */
static const char *add_group(const char *list, const char *name, struct ez_names *events,
			     struct ez_groups *groups)
{
	const char *closing = name + strcspn(name, "{}");
	if (*closing != '}')
		refuse_braces(list);
	const size_t suffix_length = closing[1] == ':' ? strcspn(closing + 1, "," BLANKS) : 0;
	const char *modes = group_modes(list, closing + 1, suffix_length);

	struct ez_names *group = groups ? EZ_APPEND(groups->all, groups->count) : NULL;
	for (size_t length; name <= closing; name += length + 1) {
		length = first_event_length(name);
		if (name + length > closing)
			refuse_braces(list);
		add_event(list, name, length, modes, events);
		if (group)
			add_event(list, name, length, modes, group);
	}
	return closing + 1 + suffix_length;
}

void ez_split_events(const char *text, struct ez_names *events, struct ez_groups *groups)
{
	const char *rest = text + strspn(text, BLANKS);
	/* "cycles, instructions" reaches us as two arguments, the first with a comma at its end. */
	do {
		const size_t length = first_event_length(rest);
		if (*rest == '{')
			rest = add_group(text, rest + 1, events, groups);
		else
			add_event(text, rest, length, "", events);
		rest += length;
		rest += strspn(rest, BLANKS);
		if (*rest && *rest++ != ',')
			refuse_braces(text);
		rest += strspn(rest, BLANKS);
	} while (*rest);
}

void ez_event_arguments(char *const *arguments, struct ez_names *events, struct ez_groups *groups)
{
	if (!*arguments)
		ez_usage_error("name at least one event");
	while (*arguments)
		ez_split_events(*arguments++, events, groups);
}

void ez_events_from_environment(struct ez_names *events, struct ez_groups *groups)
{
	const char *listed = getenv("EZPM_RECORD_EVENTS");
	if (events->count == 0 && listed && listed[strspn(listed, " \t\r\n")])
		ez_split_events(listed, events, groups);
}
