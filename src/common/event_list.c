#include "common/event_list.h"

#include <stdlib.h>
#include <string.h>

#include "common/messages.h"
#include "lib/tool.h"

#define BLANKS " \t\n\v\f\r"

/* The slash of a breakpoint (mem:0x1000/8) follows a colon, and opens no list of terms. */
static size_t first_event_length(const char *text)
{
	size_t length = strcspn(text, ",/:");
	const char *closing = text[length] == '/' ? strchr(text + length + 1, '/') : NULL;
	if (closing)
		length = (size_t)(closing - text);
	return length + strcspn(text + length, ",");
}

int ez_split_events(const char *text, struct ez_names *events)
{
	for (const char *rest = text;; rest++) {
		rest += strspn(rest, BLANKS);
		const char *start = rest;
		size_t length = first_event_length(start);
		rest += length;
		while (length > 0 && strchr(BLANKS, start[length - 1]))
			length--;
		if (length > EZ_MAX_NAME)
			return ez_usage_error("the event name '%.40s...' is over %d bytes long",
					      start, EZ_MAX_NAME);
		/* "cycles, instructions" reaches us as two arguments, the first with a comma. */
		if (length == 0 && (*rest || start == text + strspn(text, BLANKS)))
			return ez_usage_error("an event name is empty in '%s'", text);
		if (length > 0) {
			char *name = ez_format("%.*s", (int)length, start);
			ez_names_add(events, name);
			free(name);
		}
		if (!*rest)
			return 0;
	}
}

int ez_event_arguments(char *const *arguments, struct ez_names *events)
{
	int status = *arguments ? 0 : ez_usage_error("name at least one event");
	while (status == 0 && *arguments)
		status = ez_split_events(*arguments++, events);
	return status;
}
