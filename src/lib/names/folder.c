#include "lib/names/folder.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/sys.h"
#include "lib/text.h"

struct reading {
	struct ez_folder *folder;
	const char *suffix;
};

static int add_entry(const char *entry, void *context)
{
	const struct reading *reading = context;
	struct ez_folder *folder = reading->folder;
	size_t length = strlen(entry), suffix_length = strlen(reading->suffix);

	if (length < suffix_length ||
	    !ez_same_name(entry + length - suffix_length, reading->suffix))
		return 0;
	/* The array is full at each power of two. */
	if ((folder->count & (folder->count - 1)) == 0) {
		size_t size = folder->count * sizeof(*folder->names);
		void *larger = ez_sys_allocate(size ? 2 * size : sizeof(*folder->names));

		if (!larger)
			return -ENOMEM;
		if (size)
			memcpy(larger, folder->names, size);
		free(folder->names);
		folder->names = larger;
	}
	snprintf(folder->names[folder->count++], sizeof(*folder->names), "%s", entry);
	return 0;
}

static int by_name(const void *first, const void *second)
{
	return strcmp(first, second);
}

int ez_folder_read(const char *path, const char *suffix, struct ez_folder *folder)
{
	*folder = (struct ez_folder){0};
	int error = ez_sys_list(path, add_entry, &(struct reading){folder, suffix});

	if (error < 0) {
		free(folder->names);
		*folder = (struct ez_folder){0};
	} else if (folder->count > 0) {
		qsort(folder->names, folder->count, sizeof(*folder->names), by_name);
	}
	return error;
}
