#include "cli/measure/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/messages.h"

static enum input {
	FROM_NOTHING,
	FROM_TERMINAL,
	FROM_FILE,
	FROM_PIPE
} input_kind;
static off_t input_start; /* of a file */
static FILE *saved_input; /* what has come from a pipe so far */
static sigset_t awaited, original_mask;
static int interruption;

static enum input classify_input(void)
{
	struct stat file;

	if (isatty(STDIN_FILENO))
		return FROM_TERMINAL;
	if (fstat(STDIN_FILENO, &file) != 0 || S_ISCHR(file.st_mode))
		return FROM_NOTHING;
	return lseek(STDIN_FILENO, 0, SEEK_CUR) < 0 ? FROM_PIPE : FROM_FILE;
}

const char *ez_describe_input(void)
{
	static const char *const descriptions[] = {
		[FROM_NOTHING] = "there is no input to repeat",
		[FROM_TERMINAL] = "if it reads the terminal, it will ask again each time",
		[FROM_FILE] = "it reads the input file from the start each time",
		[FROM_PIPE] = "the piped input is saved, and given to it again each time",
	};
	return descriptions[input_kind];
}

void ez_start_runs(void)
{
	struct sigaction hangup;

	input_kind = classify_input();
	input_start = lseek(STDIN_FILENO, 0, SEEK_CUR);
	sigemptyset(&awaited);
	sigaddset(&awaited, SIGCHLD);
	sigaddset(&awaited, SIGINT);
	sigaddset(&awaited, SIGTERM);
	if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) /* no nohup */
		sigaddset(&awaited, SIGHUP);
	signal(SIGCHLD, SIG_DFL); /* were it ignored, there would be no status to wait for */
	sigprocmask(SIG_BLOCK, &awaited, &original_mask);
}

void ez_end_runs(void)
{
	ez_interruption();
	sigprocmask(SIG_SETMASK, &original_mask, NULL);
	if (saved_input)
		fclose(saved_input);
}

int ez_interruption(void)
{
	for (int got; (got = sigtimedwait(&awaited, NULL, &(struct timespec){0})) > 0;)
		if (got != SIGCHLD)
			interruption = got;
	return interruption;
}

static bool write_all(int fd, const char *bytes, ssize_t size)
{
	for (ssize_t done; size > 0; bytes += done, size -= done)
		if ((done = write(fd, bytes, (size_t)size)) < 0)
			return false;
	return true;
}

/*
 * Gives the run the saved input, and then saves and gives more. Reading only on demand suits an
 * input that never ends. It stops when the run has closed its end. Returns an exit status.
 */
static int feed(int saved, int run)
{
	char buffer[65536];

	signal(SIGPIPE, SIG_IGN);
	lseek(saved, 0, SEEK_SET);
	for (;;) {
		ssize_t size = read(saved, buffer, sizeof(buffer));
		if (size == 0) {
			struct pollfd ends[] = {{STDIN_FILENO, POLLIN, 0}, {run, 0, 0}};
			if (poll(ends, 2, -1) < 0 || ends[1].revents)
				return 0;
			size = read(STDIN_FILENO, buffer, sizeof(buffer));
			if (size > 0 && !write_all(saved, buffer, size))
				size = -1;
		}
		if (size < 0)
			return ez_error("cannot keep the input for later runs: %s; give it as a "
					"file, with <",
					strerror(errno));
		if (size == 0 || !write_all(run, buffer, size))
			return 0;
	}
}

/* Returns the feeder's pid, or -1. *input is what the run should read. */
static pid_t start_feeder(int *input)
{
	int ends[2];

	if (!saved_input && (saved_input = tmpfile()))
		fcntl(fileno(saved_input), F_SETFD, FD_CLOEXEC);
	if (!saved_input || pipe2(ends, O_CLOEXEC) != 0)
		return -1;
	const pid_t feeder = fork();
	if (feeder == 0) {
		close(ends[0]);
		_exit(feed(fileno(saved_input), ends[1]));
	}
	close(ends[1]);
	*input = ends[0];
	return feeder;
}

static int execute(char *const *command, int input, bool output_to_stderr)
{
	if (input != STDIN_FILENO)
		dup2(input, STDIN_FILENO);
	if (output_to_stderr)
		dup2(STDERR_FILENO, STDOUT_FILENO);
	sigprocmask(SIG_SETMASK, &original_mask, NULL);
	execvp(command[0], command);
	const int error = errno;
	ez_error("cannot run '%s': %s", command[0], strerror(error));
	return error == ENOENT ? EZ_EXIT_NOT_FOUND : EZ_EXIT_CANNOT_RUN;
}

static int await(pid_t child)
{
	int status = 0;

	while (waitpid(child, &status, WNOHANG) == 0) {
		siginfo_t signal;
		if (sigwaitinfo(&awaited, &signal) < 0 || signal.si_signo == SIGCHLD)
			continue;
		interruption = signal.si_signo;
		/* The terminal sends Ctrl-C to the child too. */
		if (signal.si_signo != SIGINT || signal.si_code != SI_KERNEL)
			kill(child, signal.si_signo);
	}
	return WIFEXITED(status) ? WEXITSTATUS(status) : EZ_EXIT_SIGNALLED + WTERMSIG(status);
}

int ez_run_command(char *const *command, bool output_to_stderr)
{
	int input = STDIN_FILENO;

	if (input_kind == FROM_FILE)
		lseek(STDIN_FILENO, input_start, SEEK_SET);
	const pid_t feeder = input_kind == FROM_PIPE ? start_feeder(&input) : 0;
	const pid_t child = feeder < 0 ? -1 : fork();
	if (child == 0)
		_exit(execute(command, input, output_to_stderr));
	if (child < 0)
		ez_error("cannot start a run: %s", strerror(errno));
	if (input != STDIN_FILENO)
		close(input);

	const int status = child < 0 ? EZ_EXIT_NO : await(child);
	const int fed = feeder > 0 ? await(feeder) : 0;
	return status ? status : fed;
}
