/* A descriptor that a plug-in keeps open, in a program that may close it and reuse its number. */
#ifndef EZ_PLUGIN_DESCRIPTOR_H
#define EZ_PLUGIN_DESCRIPTOR_H

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

struct descriptor {
	int fd;
	int mark;
	dev_t device;
	ino_t inode;
};

/*
 * Takes what open or socket returned, and returns 0 or an errno. The descriptor moves to a high
 * number. Its mark tells it from another opening of the same file; it is the signal for O_ASYNC,
 * which is never set. Call it from the plug-in's open only.
 */
static inline int keep_descriptor(int fd, struct descriptor *kept)
{
	static int last_mark;
	struct rlimit limit = {0};
	struct stat status;

	*kept = (struct descriptor){.fd = -1};
	if (fd < 0)
		return errno;
	last_mark = last_mark % (NSIG - 1) + 1;
	if (fstat(fd, &status) < 0 || fcntl(fd, F_SETSIG, last_mark) < 0) {
		int error = errno;

		close(fd);
		return error;
	}
	getrlimit(RLIMIT_NOFILE, &limit);
	int high = fcntl(fd, F_DUPFD_CLOEXEC,
			 (int)(limit.rlim_cur < 1024 ? limit.rlim_cur : 1024) / 2);
	if (high >= 0)
		close(fd);
	*kept = (struct descriptor){high < 0 ? fd : high, last_mark, status.st_dev, status.st_ino};
	return 0;
}

/* If it is not, a read fails with EBADF, and the library opens the plug-in afresh. */
static inline bool is_still_ours(const struct descriptor *kept)
{
	struct stat status;

	return fcntl(kept->fd, F_GETSIG) == kept->mark && fstat(kept->fd, &status) == 0 &&
	       status.st_dev == kept->device && status.st_ino == kept->inode;
}

static inline void close_descriptor(const struct descriptor *kept)
{
	if (is_still_ours(kept))
		close(kept->fd);
}

#endif
