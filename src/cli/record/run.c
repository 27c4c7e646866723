/* The parent: it starts the program and the collector, passes signals on, and waits. */
#include "cli/record/record.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/simulate/simulation.h"
#include "common/proc.h"
#include "loader/loader.h"

#define MOST_EARLIER_CHILDREN 64

static sigset_t handled, original_mask;
static struct sigaction original_child_action;
static pid_t collector;

/* Children that are no part of the run: a shell that has called exec may have left some. */
static int earlier_children[MOST_EARLIER_CHILDREN];
static size_t earlier_count;

/* Those that stop a job must stop us too, or the shell would not notice. */
static void take_signals(void)
{
	sigfillset(&handled);
	sigdelset(&handled, SIGTSTP);
	sigdelset(&handled, SIGTTIN);
	sigdelset(&handled, SIGTTOU);
	sigprocmask(SIG_BLOCK, &handled, &original_mask);
	sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &original_child_action);
}

/* For a program that was not found. */
static const char *advice(const struct rec_request *request)
{
	char **command = request->command;

	if (!strchr(command[0], '/') && access(command[0], X_OK) == 0)
		return "; put ./ before the name of a program in this folder";
	if (strchr(command[0], '='))
		return "; set variables before 'ezpm record', or through env";
	if (!strchr(command[0], '/') && !request->default_events && command[1])
		return "; if it is an event, join it to the others with a comma";
	return "";
}

/* Returns only after a failure, with the exit status for it. */
static int exec_program(const struct rec_launch *launch)
{
	const struct rec_request *request = launch->request;
	struct ez_simulation simulation = {.caches = request->caches,
					   .functions = request->functions,
					   .totals = launch->simulator_folder};

	for (unsigned i = 0; i < launch->total_count; i++)
		if (launch->totals[i].event)
			simulation.models |= ez_is_modelled(launch->totals[i].event);
	if (request->caches)
		return ez_exec_simulated(&simulation, request->command);
	execvp(request->command[0], request->command);
	const int error = errno;
	return ez_cannot_run(request->command[0], error, advice(request));
}

/* The child waits until the gate is closed. SIGKILL cannot be passed on, so the kernel sends it. */
static pid_t fork_program(struct rec_launch *launch, const int gate[2])
{
	const pid_t parent = getpid(), child = fork();

	if (child != 0)
		return child;
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	close(gate[1]);
	if (read(gate[0], &(char){0}, 1) != 0 || getppid() != parent)
		_exit(EZ_EXIT_NO);
	sigaction(SIGCHLD, &original_child_action, NULL);
	sigprocmask(SIG_SETMASK, &original_mask, NULL);
	launch->start_ns = rec_nanoseconds(CLOCK_MONOTONIC);
	getrusage(RUSAGE_SELF, &launch->start_usage);
	const int status = exec_program(launch);
	launch->not_started = true;
	_exit(status);
}

static void add_usage(struct rusage *sum, const struct rusage *more)
{
	timeradd(&sum->ru_utime, &more->ru_utime, &sum->ru_utime);
	timeradd(&sum->ru_stime, &more->ru_stime, &sum->ru_stime);
	sum->ru_minflt += more->ru_minflt;
	sum->ru_majflt += more->ru_majflt;
	sum->ru_nvcsw += more->ru_nvcsw;
	sum->ru_nivcsw += more->ru_nivcsw;
	sum->ru_maxrss = more->ru_maxrss > sum->ru_maxrss ? more->ru_maxrss : sum->ru_maxrss;
}

/* The program's orphans come to us, and count too. Returns whether the program has ended. */
static bool reap(struct rec_launch *launch, struct rusage *sum)
{
	struct rusage usage;
	bool has_ended = false;
	int status;

	for (pid_t child; (child = wait4(-1, &status, WNOHANG, &usage)) > 0;) {
		bool counts = child != collector;
		for (size_t i = 0; i < earlier_count; i++)
			counts &= child != earlier_children[i];
		if (counts)
			add_usage(sum, &usage);
		if (child == collector)
			collector = 0;
		if (child == launch->identity.pid) {
			launch->status = status;
			has_ended = true;
		}
	}
	return has_ended;
}

/* A terminal signals the program too, but for a hangup, which goes to a session's leader. */
static bool is_for_program(const siginfo_t *signal, pid_t program)
{
	if (signal->si_code == SI_KERNEL)
		return signal->si_signo == SIGALRM ||
		       (signal->si_signo == SIGHUP && getsid(0) == getpid());
	return signal->si_code <= 0 && signal->si_pid != program && signal->si_pid != getpid();
}

/* Returns whether that is what the signal says. */
static bool note_unreached(struct rec_launch *launch, const siginfo_t *signal)
{
	if (signal->si_signo != EZ_UNREACHED_SIGNAL || signal->si_code != SI_QUEUE ||
	    signal->si_value.sival_int != getpid())
		return false;
	launch->unreached = signal->si_pid;
	return true;
}

static void wait_for_program(struct rec_launch *launch)
{
	struct rusage usage = {0};
	siginfo_t signal;

	do {
		const uint64_t pause = rec_poll_totals();
		const struct timespec timeout = {(time_t)(pause / 1000000000),
						 (long)(pause % 1000000000)};
		if (sigtimedwait(&handled, &signal, pause ? &timeout : NULL) > 0 &&
		    !note_unreached(launch, &signal) &&
		    is_for_program(&signal, launch->identity.pid))
			kill(launch->identity.pid, signal.si_signo);
	} while (!reap(launch, &usage));
	launch->not_started |= launch->start_ns == 0;
	rec_close_totals(rec_nanoseconds(CLOCK_MONOTONIC), &usage);
	while (sigtimedwait(&handled, &signal, &(struct timespec){0}) > 0)
		note_unreached(launch, &signal);
}

/* Shells and launchers tell a signal from an exit. The program has left any core already. */
static int end_as_program_did(int status)
{
	sigset_t only;

	if (WIFEXITED(status))
		return WEXITSTATUS(status);
	prctl(PR_SET_DUMPABLE, 0);
	signal(WTERMSIG(status), SIG_DFL);
	sigemptyset(&only);
	sigaddset(&only, WTERMSIG(status));
	sigprocmask(SIG_UNBLOCK, &only, NULL);
	raise(WTERMSIG(status));
	return EZ_EXIT_SIGNALLED + WTERMSIG(status);
}

/* If the program closes its input or output, the other end must see that. */
static void release_input_and_output(void)
{
	const int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);

	for (int stream = STDIN_FILENO; nothing > STDERR_FILENO && stream <= STDOUT_FILENO;
	     stream++)
		if (fcntl(stream, F_GETFD) == 0)
			dup2(nothing, stream);
}

static int give_up(struct rec_launch *launch, const char *what, int error)
{
	if (launch->identity.pid > 0)
		kill(launch->identity.pid, SIGKILL);
	ez_remove_folder(launch->private_folder);
	return what ? ez_error("cannot start %s: %s; check ulimit -a", what, strerror(error))
		    : EZ_EXIT_NO;
}

int rec_run(struct rec_launch *launch)
{
	int gate[2], news[2];
	char byte;

	earlier_count = rec_list_children(getpid(), earlier_children, MOST_EARLIER_CHILDREN);
	take_signals();
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	launch->identity.parent = getpid();
	const pid_t program = pipe2(gate, O_CLOEXEC) == 0 ? fork_program(launch, gate) : -1;
	launch->identity.pid = program;
	if (program < 0)
		return give_up(launch, "the program", errno);
	release_input_and_output();

	/* A process of its own, so that whatever befalls it leaves the program running. */
	const pid_t forked = pipe2(news, O_CLOEXEC) == 0 ? fork() : -1;
	if (forked < 0)
		return give_up(launch, "the process that writes the files", errno);
	if (forked == 0) {
		close(gate[1]);
		rec_collect(launch, news[1]);
	}
	collector = forked;
	close(news[1]);
	if (read(news[0], &byte, 1) != 1)
		return give_up(launch, NULL, 0);
	rec_open_totals(launch);
	close(gate[1]);

	wait_for_program(launch);
	launch->has_ended = true;
	if (collector)
		kill(collector, REC_END_SIGNAL);
	/* It sends a second byte if it stays, for processes that outlive the program. */
	if (read(news[0], &byte, 1) != 1 && collector)
		waitpid(collector, NULL, 0);
	if (!launch->has_concluded) {
		ez_error("the latest totals are lost: the process ezpm-collector was killed");
		ez_remove_folder(launch->private_folder);
	}
	const int status = end_as_program_did(launch->status);
	return status == 0 && (launch->file_error || !launch->has_concluded) ? EZ_EXIT_NO : status;
}
