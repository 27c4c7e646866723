/* The caller may have threads and fork handlers, so the children make only plain system calls. */
#include "record/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/tool.h"
#include "record/settings.h"

/* Older headers lack it; the number is the same on all architectures. */
#define SYSCALL_CLOSE_RANGE 436

/* A child whose end raises no signal, and which only a wait with __WALL can see. */
static pid_t fork_unseen(void)
{
	return (pid_t)syscall(SYS_clone, 0, 0, 0, 0, 0);
}

__attribute__((noreturn)) static void leave(int error)
{
	if (error)
		syscall(SYS_write, STDOUT_FILENO, &error, sizeof(error));
	syscall(SYS_exit_group, 0);
	__builtin_unreachable();
}

/* Whoever reads the job's pipes must not have to wait for the collector. */
static void close_from(int first)
{
	if (syscall(SYSCALL_CLOSE_RANGE, first, ~0U, 0) != 0)
		for (int descriptor = first, end = getdtablesize(); descriptor < end; descriptor++)
			close(descriptor);
}

/* An orphan goes to the nearest process that adopts, and that must not be the program. */
__attribute__((noreturn)) static void run_middle(int arena, int answer, char **environment,
						 bool stays)
{
	char *arguments[] = {"ezpm", "record", REC_COLLECTOR_OPTION, NULL};

	if (answer == STDIN_FILENO)
		answer = dup(answer);
	dup2(arena, STDIN_FILENO);
	dup2(answer, STDOUT_FILENO);
	fcntl(STDIN_FILENO, F_SETFD, 0);
	fcntl(STDOUT_FILENO, F_SETFD, 0);
	close_from(STDERR_FILENO);
	setsid();

	pid_t collector = fork_unseen();
	if (collector == 0)
		syscall(SYS_execve, rec_settings.text[REC_EZPM], arguments, environment);
	if (collector <= 0)
		leave(errno);
	close_from(0);
	if (stays)
		waitpid(collector, NULL, __WALL);
	leave(0);
}

/* The settings as they were, and the rest of the environment without the recorder. */
static char **collector_environment(void)
{
	size_t count = 0;

	while (environ && environ[count])
		count++;
	char **environment = calloc(REC_SETTINGS + count + 1, sizeof(*environment));
	if (!environment)
		return NULL;
	char **next = environment;
	for (enum rec_setting setting = 0; setting < REC_SETTINGS; setting++)
		if (rec_settings.assignments[setting])
			*next++ = rec_settings.assignments[setting];
	for (size_t i = 0; i < count; i++)
		if (!ez_starts_with(environ[i], "LD_PRELOAD="))
			*next++ = environ[i];
	return environment;
}

int rec_spawn_collector(int arena)
{
	int answer[2], adopts = getpid() == 1;
	sigset_t all, before;

	if (!adopts)
		prctl(PR_GET_CHILD_SUBREAPER, &adopts);
	char **environment = collector_environment();
	if (!environment || pipe2(answer, O_CLOEXEC) != 0) {
		int error = errno;
		free(environment);
		return error;
	}
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	pid_t middle = fork_unseen();
	if (middle == 0)
		run_middle(arena, answer[1], environment, adopts);

	int error = middle < 0 ? errno : 0;
	close(answer[1]);
	if (middle > 0 && read(answer[0], &error, sizeof(error)) != sizeof(error))
		error = ECHILD;
	if (middle > 0 && (!adopts || error))
		waitpid(middle, NULL, __WALL);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	close(answer[0]);
	free(environment);
	return error;
}
