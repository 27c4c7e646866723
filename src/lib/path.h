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

#endif
