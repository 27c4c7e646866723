#include "lib/path.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "lib/sys.h"
#include "lib/text.h"

struct search {
	const char *name;
	unsigned matches;
	char found[NAME_MAX + 1];
};

static int note_match(const char *entry, void *context)
{
	struct search *search = context;

	if (ez_same_name(entry, search->name) && search->matches++ == 0)
		snprintf(search->found, sizeof(search->found), "%s", entry);
	return 0;
}

int ez_path_descend(char *path, size_t size, const char *name)
{
	struct search search = {.name = name};
	size_t length = strlen(path);
	int error = ez_sys_list(path, note_match, &search);

	if (error < 0)
		return error;
	if (search.matches != 1)
		return search.matches ? -ENOTUNIQ : -ENOENT;
	snprintf(path + length, size - length, "/%s", search.found);
	return 0;
}

int ez_path_each(const char *list, int (*visit)(const char *folder, void *context), void *context)
{
	while (list && *list) {
		size_t length = strcspn(list, ":");
		const char *entry = list;
		char folder[PATH_MAX];

		list += length + (list[length] == ':');
		entry = ez_trim(entry, &length);
		/* Unlike in PATH, an empty entry does not mean the current directory. */
		if (length == 0 || length >= sizeof(folder))
			continue;
		snprintf(folder, sizeof(folder), "%.*s", (int)length, entry);
		int result = visit(folder, context);
		if (result)
			return result;
	}
	return 0;
}
