/* How the libraries that hold marks load the recorder, if ezpm record has asked for it. */
#ifndef EZ_LOADER_H
#define EZ_LOADER_H

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* The libraries and the command may come from different releases, so these two cannot change. */
#define EZ_RECORDER_VARIABLE "_EZPM_RECORDER"		 /* the path of recorder.so */
#define EZ_UNREACHED_VARIABLE "_EZPM_RECORDER_UNREACHED" /* a file for those who cannot record */

/* Leaves a line for ezpm record, which marks the run with it. Failing that, it tells the user. */
static inline void ez_report_unreached(const char *cause)
{
	const char *path = secure_getenv(EZ_UNREACHED_VARIABLE);
	const int flags = O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC;
	const int file = path ? open(path, flags, 0666) : -1;

	if (file < 0 || dprintf(file, "'%.200s' is not recorded: %.600s\n",
				program_invocation_short_name, cause) < 0)
		dprintf(STDERR_FILENO, "libezpm: '%.200s' is not recorded: %.600s\n",
			program_invocation_short_name, cause);
	if (file >= 0)
		close(file);
}

/*
 * One of the recorder's tables of functions, or null. It is for a constructor, since the program
 * may later change its environment, user or root folder. A set-user-ID program never loads it.
 */
static inline const void *ez_load_recorder(const char *table_name)
{
	const char *path = secure_getenv(EZ_RECORDER_VARIABLE);
	const int error = errno;
	void *(*open_library)(const char *, int);

	if (!path)
		return NULL;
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
