/* How the libraries that hold marks load the recorder, if ezpm record has asked for it. */
#ifndef EZ_LOADER_H
#define EZ_LOADER_H

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

/* The libraries and the command may come from different releases, so these cannot change. */
#define EZ_RECORDER_VARIABLE "_EZPM_RECORDER"		 /* the path of recorder.so */
#define EZ_UNREACHED_VARIABLE "_EZPM_RECORDER_UNREACHED" /* a file for those who cannot record */

/*
 * For a process that has lost its environment, or may not trust it. Linux ignores the limit on file
 * locks but hands it down, so ezpm record puts this number plus its pid there. Such a process sends
 * it the signal, which does nothing by default.
 */
#define EZ_RECORD_LIMIT ((rlim_t)0x657a706d << 32)
#define EZ_UNREACHED_SIGNAL SIGURG

/* A closed pipe or a limit on the size of files must not kill the program. */
static inline bool ez_write_unreached(int file, const char *prefix, const char *cause)
{
	sigset_t fatal, blocked;

	sigemptyset(&fatal);
	sigaddset(&fatal, SIGPIPE);
	sigaddset(&fatal, SIGXFSZ);
	sigprocmask(SIG_BLOCK, &fatal, &blocked);
	const bool written = dprintf(file, "%s'%.200s' is not recorded: %.600s\n", prefix,
				     program_invocation_short_name, cause) >= 0;
	if (!written && (errno == EPIPE || errno == EFBIG))
		sigtimedwait(&fatal, NULL, &(struct timespec){0});
	sigprocmask(SIG_SETMASK, &blocked, NULL);
	return written;
}

/* Leaves a line for ezpm record, which marks the run with it. Failing that, it tells the user. */
static inline void ez_report_unreached(const char *cause)
{
	const char *path = secure_getenv(EZ_UNREACHED_VARIABLE);
	const int flags = O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC;
	const int file = path ? open(path, flags, 0666) : -1;

	if (file < 0 || !ez_write_unreached(file, "", cause))
		ez_write_unreached(STDERR_FILENO, "libezpm: ", cause);
	if (file >= 0)
		close(file);
}

/* The pid of the ezpm record that this process runs under, or 0. */
static inline pid_t ez_recording_parent(void)
{
	struct rlimit limit = {0};

	getrlimit(RLIMIT_LOCKS, &limit);
	return limit.rlim_cur - EZ_RECORD_LIMIT <= INT_MAX ? (pid_t)(limit.rlim_cur & INT_MAX) : 0;
}

#define EZ_NO_ENVIRONMENT                                                                          \
	"its environment was cleared, or it is set-user-ID. Pass on the variables that start "     \
	"with " EZ_RECORDER_VARIABLE

/*
 * One of the recorder's tables of functions, or null. It is for a constructor, since the program
 * may later change its environment, user or root folder. A set-user-ID program never loads it.
 */
static inline const void *ez_load_recorder(const char *table_name)
{
	const char *path = secure_getenv(EZ_RECORDER_VARIABLE);
	const int error = errno;
	void *(*open_library)(const char *, int);

	if (!path) {
		const pid_t parent = ez_recording_parent();
		if (parent && sigqueue(parent, EZ_UNREACHED_SIGNAL, (union sigval){parent}) != 0)
			ez_report_unreached(EZ_NO_ENVIRONMENT);
		errno = error;
		return NULL;
	}
	/* To name dlopen would make the linker warn about every static program. */
	*(void **)&open_library = dlsym(RTLD_DEFAULT, "dlopen");
	void *recorder = open_library ? open_library(path, RTLD_NOW) : NULL;
	const void *table = recorder ? dlsym(recorder, table_name) : NULL;
	if (!table)
		ez_report_unreached(open_library ? dlerror()
						 : "it is linked statically; leave out -static");
	errno = error;
	return table;
}

#endif
