#include "cli/installed.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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
	EZ_AUTO char *candidate =
		ez_format("%.*s/%s/%s", (int)(strrchr(file, '/') - file), file, folder, name);
	return realpath(candidate, NULL);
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

static char *if_executable(const char *file)
{
	struct stat status;

	if (stat(file, &status) != 0)
		return NULL;
	errno = EACCES;
	return S_ISREG(status.st_mode) && access(file, X_OK) == 0 ? realpath(file, NULL) : NULL;
}

char *ez_find_program(const char *command)
{
	const char *folder = getenv("PATH");

	if (strchr(command, '/'))
		return if_executable(command);
	for (folder = folder ? folder : "/bin:/usr/bin";; folder++) {
		const int length = (int)strcspn(folder, ":");
		EZ_AUTO char *candidate =
			ez_format("%.*s%s%s", length, folder, length ? "/" : "", command);
		char *path = if_executable(candidate);

		folder += length;
		errno = ENOENT;
		if (path || !*folder)
			return path;
	}
}
