/* Folders, and paths whose parts users type in any case. */
#ifndef EZ_PATH_H
#define EZ_PATH_H

#include <limits.h>
#include <stddef.h>

/*
 * Appends to path the entry of that folder which has this name in any case. Only listed entries
 * match, so no name leads outside the folder. Returns 0 or a negated errno.
 */
int ez_path_descend(char *path, size_t size, const char *name);

/* Visits each folder of a list with colons (or null), until a visit returns other than 0. */
int ez_path_each(const char *list, int (*visit)(const char *folder, void *context), void *context);

struct ez_folder {
	size_t count;
	char (*names)[NAME_MAX + 1]; /* released with free */
};

/*
 * The entries that end with suffix, in any case, and are not hidden; sorted. Returns 0 or a negated
 * errno, and then the folder is empty.
 */
int ez_folder_read(const char *path, const char *suffix, struct ez_folder *folder);

#endif
