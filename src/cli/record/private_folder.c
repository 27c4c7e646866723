/* The folder that holds a launch's totals while it runs. */
#include "cli/record/record.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <inttypes.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define PATTERN "%s/ezpm-record-%u-%s"
#define LEAST_AGE_SECONDS 60 /* a younger one may not be locked yet */

/* A launch holds a lock on its folder. One that was killed outright has left the folder behind. */
static void remove_abandoned(const char *base)
{
	char *pattern = ez_format(PATTERN, base, geteuid(), "??????");
	struct stat status;
	glob_t found = {0};

	glob(pattern, GLOB_NOSORT, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		const int folder = open(found.gl_pathv[i], O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
		if (folder < 0)
			continue;
		if (fstat(folder, &status) == 0 && status.st_uid == geteuid() &&
		    status.st_mtime < time(NULL) - LEAST_AGE_SECONDS &&
		    flock(folder, LOCK_EX | LOCK_NB) == 0)
			ez_remove_folder(found.gl_pathv[i]);
		close(folder);
	}
	globfree(&found);
	free(pattern);
}

static char *make_in(const char *base)
{
	if (!base || *base != '/')
		return NULL;
	char *path = ez_format(PATTERN, base, geteuid(), "XXXXXX");
	if (!mkdtemp(path)) {
		free(path);
		return NULL;
	}
	/* The descriptor stays open, in the collector too. */
	flock(open(path, O_DIRECTORY | O_CLOEXEC), LOCK_SH | LOCK_NB);
	if (geteuid() == 0)
		chmod(path, 0711); /* for programs that change their user, and know the names */
	remove_abandoned(base);
	return path;
}

/* Memory comes first: after a disk has written a page back, the next store to it faults. */
void rec_make_private_folder(struct rec_launch *launch)
{
	const char *const bases[] = {"/dev/shm", getenv("TMPDIR"), "/tmp"};
	uint64_t secret[2];
	char *folder = NULL;

	if (getrandom(secret, sizeof(secret), 0) < 0)
		exit(ez_error("cannot get a random number: %s", strerror(errno)));
	for (size_t i = 0; !folder && i < sizeof(bases) / sizeof(*bases); i++)
		folder = make_in(bases[i]);
	if (!folder)
		exit(ez_error("cannot make a folder in /dev/shm or /tmp: %s; set TMPDIR",
			      strerror(errno)));
	launch->private_folder = folder;
	launch->arena_path =
		ez_format("%s/%016" PRIx64 "%016" PRIx64, folder, secret[0], secret[1]);
	if (launch->request->caches && launch->request->whole_run) {
		launch->simulator_folder = ez_format("%s/simulator", folder);
		mkdir(launch->simulator_folder, 0700);
	}
}
