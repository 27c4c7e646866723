/* The C library's calls that the recorder wraps, to see threads and programs come and go. */
#include <dlfcn.h>
#include <errno.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <threads.h>
#include <unistd.h>

#include "record/recorder/lifecycle.h"
#include "record/recorder/log.h"
#include "record/recorder/openmp.h"
#include "record/recorder/sites.h"
#include "record/recorder/thread_list.h"

static const char *const wrapped[] = {
	"pthread_create", "thrd_create",  "_exit",  "execve", "execvpe", "fexecve",
	"posix_spawn",	  "posix_spawnp", "system", "popen",  "dlclose",
#if __GLIBC_PREREQ(2, 34)
	"execveat",
#endif
};
#define WRAPPED_COUNT (sizeof(wrapped) / sizeof(*wrapped))

/* Another library's constructor may need one before ours has found them all. */
static void *real(const char *name)
{
	static void *_Atomic found[WRAPPED_COUNT];
	size_t i = 0;

	while (strcmp(wrapped[i], name) != 0)
		i++;
	if (!found[i])
		found[i] = dlsym(RTLD_NEXT, name);
	return found[i];
}

#define REAL(name) ((__typeof__(name) *)real(#name))

static void finish(void)
{
	rec_conclude(true);
	rec_log_warn_if_empty();
}

static void finish_with(int status, void *unused)
{
	(void)status;
	(void)unused;
	finish();
}

__attribute__((constructor)) static void load(void)
{
	int error = errno;

	/* dlsym is not safe later, in a signal handler or after vfork. */
	for (size_t i = 0; i < WRAPPED_COUNT; i++)
		real(wrapped[i]);
	if (rec_recording()) {
		/* Unlike atexit's, this handler runs after the destructors of all libraries. */
		on_exit(finish_with, NULL);
		at_quick_exit(finish);
	}
	errno = error;
}

/* AddressSanitizer stops a program in which it is not the first library, for fear of its malloc. */
const char *__asan_default_options(void);
EZ_EXPORT const char *__asan_default_options(void)
{
	return "verify_asan_link_order=0";
}

EZ_EXPORT void _exit(int status)
{
	finish();
	REAL(_exit)(status);
	__builtin_unreachable();
}

EZ_EXPORT void _Exit(int status)
{
	_exit(status);
}

/* The report compares the programs that were started with those that left a file. */
static void before_exec(void)
{
	rec_log_count_program(1);
	rec_conclude(true);
}

static int exec_failed(int result)
{
	rec_log_count_program(-1);
	rec_conclude(false);
	return result;
}

EZ_EXPORT int execve(const char *path, char *const argv[], char *const envp[])
{
	before_exec();
	return exec_failed(REAL(execve)(path, argv, envp));
}

EZ_EXPORT int execvpe(const char *file, char *const argv[], char *const envp[])
{
	before_exec();
	return exec_failed(REAL(execvpe)(file, argv, envp));
}

EZ_EXPORT int fexecve(int fd, char *const argv[], char *const envp[])
{
	before_exec();
	return exec_failed(REAL(fexecve)(fd, argv, envp));
}

#if __GLIBC_PREREQ(2, 34)
EZ_EXPORT int execveat(int fd, const char *path, char *const argv[], char *const envp[], int flags)
{
	before_exec();
	return exec_failed(REAL(execveat)(fd, path, argv, envp, flags));
}
#endif

EZ_EXPORT int execv(const char *path, char *const argv[])
{
	return execve(path, argv, environ);
}

EZ_EXPORT int execvp(const char *file, char *const argv[])
{
	return execvpe(file, argv, environ);
}

static int exec_list(__typeof__(execve) *exec, const char *path, const char *first, va_list rest,
		     bool with_environment)
{
	size_t count = 0;
	va_list counted;

	va_copy(counted, rest);
	for (const char *word = first; word; word = va_arg(counted, const char *))
		count++;
	va_end(counted);

	char *words[count + 1];
	words[0] = (char *)first;
	for (size_t i = 1; i <= count; i++)
		words[i] = va_arg(rest, char *);
	return exec(path, words, with_environment ? va_arg(rest, char *const *) : environ);
}

#define DEFINE_EXEC_LIST(name, path, exec, with_environment)                                       \
	EZ_EXPORT int name(const char *(path), const char *arg, ...)                               \
	{                                                                                          \
		va_list rest;                                                                      \
		va_start(rest, arg);                                                               \
		int result = exec_list(exec, path, arg, rest, with_environment);                   \
		va_end(rest);                                                                      \
		return result;                                                                     \
	}

DEFINE_EXEC_LIST(execl, path, execve, false)
DEFINE_EXEC_LIST(execle, path, execve, true)
DEFINE_EXEC_LIST(execlp, file, execvpe, false)

EZ_EXPORT int posix_spawn(pid_t *pid, const char *path,
			  const posix_spawn_file_actions_t *file_actions,
			  const posix_spawnattr_t *attrp, char *const argv[], char *const envp[])
{
	int error = REAL(posix_spawn)(pid, path, file_actions, attrp, argv, envp);

	rec_log_count_program(error == 0);
	return error;
}

EZ_EXPORT int posix_spawnp(pid_t *pid, const char *file,
			   const posix_spawn_file_actions_t *file_actions,
			   const posix_spawnattr_t *attrp, char *const argv[], char *const envp[])
{
	int error = REAL(posix_spawnp)(pid, file, file_actions, attrp, argv, envp);

	rec_log_count_program(error == 0);
	return error;
}

EZ_EXPORT int system(const char *command)
{
	rec_log_count_program(1);
	return REAL(system)(command);
}

EZ_EXPORT FILE *popen(const char *command, const char *modes)
{
	FILE *stream = REAL(popen)(command, modes);

	rec_log_count_program(stream != NULL);
	return stream;
}

EZ_EXPORT int dlclose(void *handle)
{
	int result = REAL(dlclose)(handle);

	atomic_fetch_add(&rec_unloads, 1);
	return result;
}

struct start {
	void *(*routine)(void *);
	thrd_start_t c11_routine;
	void *argument;
	enum rec_role role;
	unsigned openmp_number;
};

static struct start report_start(void *allocated)
{
	const struct start start = *(struct start *)allocated;

	free(allocated);
	rec_thread_starts(start.role, start.openmp_number);
	return start;
}

static void *run_thread(void *allocated)
{
	const struct start start = report_start(allocated);

	return start.routine(start.argument);
}

static int run_c11_thread(void *allocated)
{
	const struct start start = report_start(allocated);

	return start.c11_routine(start.argument);
}

extern void __tsan_init(void) __attribute__((weak));

/* ThreadSanitizer in the executable starts its threads through us, and they must reach it first. */
static bool belongs_to_sanitizer(const void *routine)
{
	return __tsan_init && !*rec_library_at(routine) &&
	       !*rec_library_at((const void *)__tsan_init);
}

/* Counts the thread to come. Returns what it needs to report its start, or null if it won't. */
static struct start *expect_thread(const void *routine, struct start start)
{
	if (!rec_recording())
		return NULL;
	start.role = rec_role_of(routine);
	if (start.role != REC_MPI)
		rec_log_count_thread(start.role == REC_OPENMP && rec_openmp_spins());
	if (!rec_follows_threads() || belongs_to_sanitizer(routine))
		return NULL;

	struct start *allocated = malloc(sizeof(*allocated));
	if (allocated) {
		start.openmp_number = start.role == REC_OPENMP ? rec_next_openmp_number() : 0;
		*allocated = start;
	}
	return allocated;
}

EZ_EXPORT int pthread_create(pthread_t *newthread, const pthread_attr_t *attr,
			     void *(*start_routine)(void *), void *arg)
{
	struct start *start =
		expect_thread((const void *)start_routine,
			      (struct start){.routine = start_routine, .argument = arg});
	int result = REAL(pthread_create)(newthread, attr, start ? run_thread : start_routine,
					  start ? start : arg);

	if (result != 0)
		free(start);
	return result;
}

EZ_EXPORT int thrd_create(thrd_t *thr, thrd_start_t func, void *arg)
{
	struct start *start = expect_thread((const void *)func,
					    (struct start){.c11_routine = func, .argument = arg});
	int result = REAL(thrd_create)(thr, start ? run_c11_thread : func, start ? start : arg);

	if (result != thrd_success)
		free(start);
	return result;
}
