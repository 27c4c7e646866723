#include "cli/measure/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/measure/input.h"
#include "common/messages.h"

static sigset_t original_mask;
static int signals = -1; /* a signalfd */
static int interruption;

void ez_start_runs(void)
{
	struct sigaction hangup;
	sigset_t awaited;

	sigemptyset(&awaited);
	sigaddset(&awaited, SIGCHLD);
	sigaddset(&awaited, SIGINT);
	sigaddset(&awaited, SIGTERM);
	if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) /* no nohup */
		sigaddset(&awaited, SIGHUP);
	signal(SIGCHLD, SIG_DFL); /* were it ignored, there would be no status to wait for */
	sigprocmask(SIG_BLOCK, &awaited, &original_mask);
	signals = signalfd(-1, &awaited, SFD_NONBLOCK | SFD_CLOEXEC);
	if (signals < 0)
		exit(ez_error("cannot wait for signals: %s", strerror(errno)));
}

/* Passes them on to the child, unless that is 0. */
static void note_signals(pid_t child)
{
	for (struct signalfd_siginfo got; signals >= 0 && read(signals, &got, sizeof(got)) > 0;) {
		if (got.ssi_signo == SIGCHLD)
			continue;
		interruption = (int)got.ssi_signo;
		/* The terminal sends Ctrl-C to the child too. */
		if (child && (interruption != SIGINT || got.ssi_code != SI_KERNEL))
			kill(child, interruption);
	}
}

void ez_end_runs(void)
{
	note_signals(0);
	close(signals);
	signals = -1;
	sigprocmask(SIG_SETMASK, &original_mask, NULL);
}

int ez_interruption(void)
{
	note_signals(0);
	return interruption;
}

void ez_die_if_interrupted(void)
{
	if (ez_interruption()) {
		fflush(stdout);
		signal(interruption, SIG_DFL);
		raise(interruption);
	}
}

static int execute(char *const *command, int input, enum ez_program_output output)
{
	if (input != STDIN_FILENO)
		dup2(input, STDIN_FILENO);
	if (output == EZ_OUTPUT_TO_STDERR)
		dup2(STDERR_FILENO, STDOUT_FILENO);
	if (output == EZ_OUTPUT_DISCARDED)
		dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
	sigprocmask(SIG_SETMASK, &original_mask, NULL);
	execvp(command[0], command);
	return ez_cannot_run(command[0], errno, "");
}

static int run(char *const *command, int input, enum ez_program_output output)
{
	const pid_t child = input < 0 ? -1 : fork();
	int status = 0;

	if (child == 0)
		_exit(execute(command, input, output));
	if (child < 0)
		return ez_error("cannot start '%s': %s", command[0], strerror(errno));
	while (waitpid(child, &status, WNOHANG) == 0) {
		ez_feed_input(signals);
		note_signals(child);
	}
	return WIFEXITED(status) ? WEXITSTATUS(status) : EZ_EXIT_SIGNALLED + WTERMSIG(status);
}

int ez_run_command(char *const *command, enum ez_program_output output)
{
	const int status = run(command, ez_open_input(), output);
	const int saved = ez_close_input();

	return status ? status : saved;
}

int ez_run_script(const char *script)
{
	const int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
	const int status = run((char *[]){"/bin/sh", "-c", (char *)script, NULL}, nothing,
			       EZ_OUTPUT_TO_STDERR);

	if (nothing >= 0)
		close(nothing);
	return status;
}
