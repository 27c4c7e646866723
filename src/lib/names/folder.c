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
	void *names = ez_array_grow(folder->names, folder->count, sizeof(*folder->names));
	if (!names)
		return -ENOMEM;
	folder->names = names;
	snprintf(folder->names[folder->count++], sizeof(*folder->names), "%s", entry);
	return 0;
}

static int by_name(const void *first, const void *second)
{
	return strcmp(first, second);
}

void *ez_array_grow(void *array, size_t count, size_t size)
{
	/* The array is full at each power of two. */
	if (count & (count - 1))
		return array;
	void *larger = ez_sys_allocate((count ? 2 * count : 1) * size);
	if (larger && array) {
		memcpy(larger, array, count * size);
		free(array);
	}
	return larger;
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
