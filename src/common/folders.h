/* Making and removing folders. */
#ifndef EZ_FOLDERS_H
#define EZ_FOLDERS_H

#include <sys/types.h>

/* With its parents, even while others do the same. Returns 0 or an errno. */
int ez_make_folder(const char *path, mode_t mode);

/* With all that is in it, as far as it can. It follows no link. */
void ez_remove_folder(const char *path);

#endif
