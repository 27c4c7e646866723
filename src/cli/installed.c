#include "cli/installed.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "common/messages.h"

const char *ez_own_path(void)
{
	static char *path;

	if (!path && !(path = realpath("/proc/self/exe", NULL)))
		exit(ez_error("cannot find itself: %s; mount /proc", strerror(errno)));
	return path;
}

static char *find_beside(const char *file, const char *folder, const char *name)
{
	char *candidate =
		ez_format("%.*s/%s/%s", (int)(strrchr(file, '/') - file), file, folder, name);
	char *path = realpath(candidate, NULL);

	free(candidate);
	return path;
}

/* In the build tree, in an installation that has been moved, or where make install put it. */
char *ez_find_installed(const char *name)
{
	static const char *const folders[] = {".", ".libs", "src/simulator", "../lib/ezpm",
					      "../lib64/ezpm"};

	for (size_t i = 0; i < sizeof(folders) / sizeof(*folders); i++) {
		char *path = find_beside(ez_own_path(), folders[i], name);
		if (path)
			return path;
	}
	return find_beside(EZ_SOURCE_DIR, ".", name);
}
