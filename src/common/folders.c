#include "common/folders.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int ez_make_folder(const char *path, mode_t mode)
{
	EZ_AUTO char *parent = ez_copy(path);
	char *slash = strrchr(parent, '/');
	int error = mkdir(path, mode) != 0 ? errno : 0;

	if (error == ENOENT && slash && slash > parent) {
		*slash = '\0';
		error = ez_make_folder(parent, mode);
		if (!error && mkdir(path, mode) != 0)
			error = errno;
	}
	return error == EEXIST ? 0 : error;
}

int ez_list_folder(const char *path, const char *pattern, struct ez_names *names)
{
	struct dirent **entries;
	const int count = scandir(path, &entries, NULL, alphasort);

	if (count < 0)
		return errno;
	for (int i = 0; i < count; i++) {
		if (fnmatch(pattern, entries[i]->d_name, FNM_PERIOD) == 0)
			ez_names_add(names, entries[i]->d_name);
		free(entries[i]);
	}
	free(entries);
	return 0;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
	(void)status;
	(void)type;
	(void)place;
	remove(path);
	return 0;
}

void ez_remove_folder(const char *path)
{
	nftw(path, remove_entry, 4, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}
