/* Making, listing and removing folders. */
#ifndef EZ_FOLDERS_H
#define EZ_FOLDERS_H

#include <sys/types.h>

#include "common/strings.h"

/* With its parents, even while others do the same. Returns 0 or an errno. */
int ez_make_folder(const char *path, mode_t mode);

/* Adds the names that match the pattern, as a shell does, and sorted. Returns 0 or an errno. */
int ez_list_folder(const char *path, const char *pattern, struct ez_names *names);

/* With all that is in it, as far as it can. It follows no link. */
void ez_remove_folder(const char *path);

#endif
