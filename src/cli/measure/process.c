#include "cli/measure/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/messages.h"

static enum ez_input classify_input(void)
{
	struct stat file;

	if (isatty(STDIN_FILENO))
		return EZ_INPUT_TERMINAL;
	if (fstat(STDIN_FILENO, &file) != 0 || S_ISCHR(file.st_mode))
		return EZ_INPUT_NONE;
	return lseek(STDIN_FILENO, 0, SEEK_CUR) < 0 ? EZ_INPUT_PIPE : EZ_INPUT_FILE;
}

void ez_runner_open(struct ez_runner *runner, bool output_to_stderr)
{
	struct sigaction hangup;

	*runner = (struct ez_runner){.input = classify_input(),
				     .input_start = lseek(STDIN_FILENO, 0, SEEK_CUR),
				     .output_to_stderr = output_to_stderr};
	sigemptyset(&runner->awaited);
	sigaddset(&runner->awaited, SIGCHLD);
	sigaddset(&runner->awaited, SIGINT);
	sigaddset(&runner->awaited, SIGTERM);
	if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) /* no nohup */
		sigaddset(&runner->awaited, SIGHUP);
	signal(SIGCHLD, SIG_DFL); /* were it ignored, there would be no status to wait for */
	sigprocmask(SIG_BLOCK, &runner->awaited, &runner->original_mask);
}

void ez_runner_close(struct ez_runner *runner)
{
	ez_runner_interrupted(runner);
	sigprocmask(SIG_SETMASK, &runner->original_mask, NULL);
	if (runner->saved_input)
		fclose(runner->saved_input);
}

bool ez_runner_interrupted(struct ez_runner *runner)
{
	for (int got; (got = sigtimedwait(&runner->awaited, NULL, &(struct timespec){0})) > 0;)
		if (got != SIGCHLD)
			runner->interruption = got;
	return runner->interruption != 0;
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
static pid_t start_feeder(struct ez_runner *runner, int *input)
{
	int ends[2];

	if (!runner->saved_input && (runner->saved_input = tmpfile()))
		fcntl(fileno(runner->saved_input), F_SETFD, FD_CLOEXEC);
	if (!runner->saved_input || pipe2(ends, O_CLOEXEC) != 0)
		return -1;
	const pid_t feeder = fork();
	if (feeder == 0) {
		close(ends[0]);
		_exit(feed(fileno(runner->saved_input), ends[1]));
	}
	close(ends[1]);
	*input = ends[0];
	return feeder;
}

static int execute(const struct ez_runner *runner, char *const *command, int input)
{
	if (input != STDIN_FILENO)
		dup2(input, STDIN_FILENO);
	if (runner->output_to_stderr)
		dup2(STDERR_FILENO, STDOUT_FILENO);
	sigprocmask(SIG_SETMASK, &runner->original_mask, NULL);
	execvp(command[0], command);
	const int error = errno;
	ez_error("cannot run '%s': %s", command[0], strerror(error));
	return error == ENOENT ? EZ_EXIT_NOT_FOUND : EZ_EXIT_CANNOT_RUN;
}

static int await(struct ez_runner *runner, pid_t child)
{
	int status = 0;

	while (waitpid(child, &status, WNOHANG) == 0) {
		siginfo_t signal;
		if (sigwaitinfo(&runner->awaited, &signal) < 0 || signal.si_signo == SIGCHLD)
			continue;
		runner->interruption = signal.si_signo;
		/* The terminal sends Ctrl-C to the child too. */
		if (signal.si_signo != SIGINT || signal.si_code != SI_KERNEL)
			kill(child, signal.si_signo);
	}
	return WIFEXITED(status) ? WEXITSTATUS(status) : EZ_EXIT_SIGNALLED + WTERMSIG(status);
}

int ez_run_command(struct ez_runner *runner, char *const *command)
{
	int input = STDIN_FILENO;

	if (runner->input == EZ_INPUT_FILE)
		lseek(STDIN_FILENO, runner->input_start, SEEK_SET);
	const pid_t feeder = runner->input == EZ_INPUT_PIPE ? start_feeder(runner, &input) : 0;
	const pid_t child = feeder < 0 ? -1 : fork();
	if (child == 0)
		_exit(execute(runner, command, input));
	if (child < 0)
		ez_error("cannot start a run: %s", strerror(errno));
	if (input != STDIN_FILENO)
		close(input);

	const int status = child < 0 ? EZ_EXIT_NO : await(runner, child);
	const int fed = feeder > 0 ? await(runner, feeder) : 0;
	return status ? status : fed;
}
