/* A folder's entries, in order. */
#ifndef EZ_FOLDER_H
#define EZ_FOLDER_H

#include <limits.h>
#include <stddef.h>

struct ez_folder {
	size_t count;
	char (*names)[NAME_MAX + 1]; /* released with free */
};

/*
 * Those that end with suffix, in any case, and are not hidden. Returns 0 or a negated errno, and
 * then the folder is empty.
 */
int ez_folder_read(const char *path, const char *suffix, struct ez_folder *folder);

#endif
