/* Programs that fork, exec, signal and end in every way, for process.sh to record. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "record/subject.h"

REGION(region)

static void start(size_t pages)
{
	CHECK_OK(ezpm_initialize());
	CHECK_OK(SET_EVENTS("page-faults"));
	CHECK_OK(region(pages));
}

static void await(pid_t child)
{
	int status;

	CHECK_EQUAL(waitpid(child, &status, 0), child);
	CHECK_OK(status);
}

static void forks(char **unused)
{
	(void)unused;
	start(1000);
	CHECK_OK(ezpm_begin());
	pid_t child = fork();
	if (child == 0) {
		CHECK_OK(region(2000));
		_exit(0);
	}
	await(child);
	if ((child = fork()) == 0)
		exit(0); /* counts nothing */
	await(child);
	CHECK_OK(system("true"));
	CHECK_OK(ezpm_finalize());
	start(3000);
	CHECK(wait(NULL) < 0 && errno == ECHILD);
}

static void exit_from_handler(int signal)
{
	_exit(signal);
}

static void *outlive_main(void *main_thread)
{
	CHECK_OK(pthread_join((pthread_t)main_thread, NULL));
	start(0);
	setvbuf(stdout, NULL, _IOFBF, 0);
	printf("last words");
	return NULL;
}

static bool region_at_exit;

__attribute__((destructor)) static void last_region(void)
{
	if (region_at_exit)
		CHECK_OK(region(0));
}

/* HOW: counts 7 faults, and ends that way. Each exec runs a shell that exits with 9. */
static void leave(char **arguments)
{
	const char *how = arguments[0];
	char *words[] = {"sh", "-c", "exit $0", "9", NULL};
	char *environment[] = {"STATUS=9", NULL};
	pthread_t thread;

	start(7);
	CHECK(execl("/nonexistent", "x", NULL) < 0 && errno == ENOENT);
	region_at_exit = strcmp(how, "destructor") == 0;
	if (strcmp(how, "_exit") == 0)
		_exit(9);
	if (strcmp(how, "_Exit") == 0)
		_Exit(9);
	if (strcmp(how, "quick_exit") == 0)
		quick_exit(9);
	if (strcmp(how, "execl") == 0)
		execl("/bin/sh", "sh", "-c", "exit $0", "9", NULL);
	if (strcmp(how, "execle") == 0)
		execle("/bin/sh", "sh", "-c", "exit $STATUS", NULL, environment);
	if (strcmp(how, "execlp") == 0)
		execlp("sh", "sh", "-c", "exit $0", "9", NULL);
	if (strcmp(how, "execv") == 0)
		execv("/bin/sh", words);
	if (strcmp(how, "execvp") == 0)
		execvp("sh", words);
	if (strcmp(how, "fexecve") == 0)
		fexecve(open("/bin/sh", O_RDONLY), words, environ);
	if (strcmp(how, "handler") == 0) {
		signal(SIGALRM, exit_from_handler);
		ualarm(20000, 0);
		while (ezpm_begin() == 0)
			ezpm_end(counts);
	}
	if (strcmp(how, "exit_group") == 0)
		syscall(SYS_exit_group, 9);
	if (strcmp(how, "killed") == 0)
		raise(SIGKILL);
	if (strcmp(how, "terminated") == 0)
		raise(SIGTERM);
	if (strcmp(how, "pthread_exit") == 0) {
		CHECK_OK(pthread_create(&thread, NULL, outlive_main, (void *)pthread_self()));
		pthread_exit(NULL);
	}
}

static void replace(char **command)
{
	start(11);
	execv(command[0], command);
	FAIL("cannot run %s", command[0]);
}

/* A signal that the program blocks after the recorder has started must wait for it. */
static void signals(char **unused)
{
	sigset_t blocked, mask;
	struct sigaction action;
	int received;

	(void)unused;
	start(0);
	CHECK_OK(pthread_sigmask(SIG_BLOCK, NULL, &mask));
	for (int signal = 1; signal < SIGSYS; signal++) {
		CHECK_OK(sigaction(signal, NULL, &action));
		printf("%d %d\n", sigismember(&mask, signal), action.sa_handler == SIG_DFL);
	}
	printf("%d\n", open_descriptors());
	sigemptyset(&blocked);
	sigaddset(&blocked, SIGUSR1);
	CHECK_OK(pthread_sigmask(SIG_BLOCK, &blocked, NULL));
	CHECK_OK(kill(getpid(), SIGUSR1));
	usleep(20000);
	CHECK_OK(sigwait(&blocked, &received));
}

/* [FOLDER]: renames that, so that no file can be written there. */
static void full_disk(char **arguments)
{
	CHECK_OK(setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, 100}));
	start(0);
	if (arguments[0]) {
		char unique[] = "movedXXXXXX";
		CHECK(mkdtemp(unique));
		CHECK_OK(rename(arguments[0], unique));
	}
}

static void crash(char **unused)
{
	(void)unused;
	CHECK_OK(ezpm_initialize());
	raise(SIGKILL);
}

static void *count_once(void *ids)
{
	CHECK_OK(ezpm_initialize());
	CHECK_OK(ezpm_set_events(ids, 1));
	CHECK_OK(region(0));
	return NULL;
}

static void small_stack(char **unused)
{
	pthread_attr_t attributes;
	pthread_t thread;

	(void)unused;
	CHECK_OK(ezpm_initialize());
	int id = ezpm_lookup("page-faults");
	CHECK_OK(pthread_attr_init(&attributes));
	if (pthread_attr_setstacksize(&attributes, 24576) != 0)
		puts("threads have larger stacks here");
	CHECK_OK(pthread_create(&thread, &attributes, count_once, &id));
	CHECK_OK(pthread_join(thread, NULL));
}

static void *keep_loading(void *path)
{
	for (void *library; (library = dlopen(path, RTLD_NOW));)
		dlclose(library);
	FAIL("%s", dlerror());
}

/* LIBRARY */
static void fork_while_loading(char **arguments)
{
	pthread_t thread;

	CHECK_OK(ezpm_initialize());
	CHECK_OK(SET_EVENTS("wall-clock"));
	CHECK_OK(pthread_create(&thread, NULL, keep_loading, arguments[0]));
	for (int i = 0; i < 100; i++) {
		pid_t child = fork();
		if (child == 0) {
			alarm(30);
			_exit(region(0));
		}
		await(child);
	}
	_exit(0);
}

static void hang(char **unused)
{
	(void)unused;
	start(5);
	CHECK_OK(ezpm_begin());
	pause();
}

/* Prints what would betray a recorder. */
static void alone(char **unused)
{
	struct stat tasks;

	(void)unused;
	start(0);
	CHECK_OK(stat("/proc/self/task", &tasks));
	printf("%d threads, descriptor %d, wait %d\n", (int)tasks.st_nlink - 2, dup(0),
	       waitpid(-1, NULL, WNOHANG));
}

static void adopt(char **command)
{
	CHECK_OK(prctl(PR_SET_CHILD_SUBREAPER, 1));
	execv(command[0], command);
	FAIL("cannot run %s", command[0]);
}

/* [nobody | namespaces FOLDER]: gives up what it can. Then it and a child count an interval each.
 */
static void confine(char **arguments)
{
	if (arguments[0] && strcmp(arguments[0], "nobody") == 0) {
		CHECK_OK(setuid(getuid() == 0 ? 65534 : getuid()));
	} else if (arguments[0]) {
		CHECK_OK(unshare(CLONE_NEWUSER | CLONE_NEWNET | CLONE_NEWIPC | CLONE_NEWPID));
		CHECK_OK(chroot(arguments[1]));
	}
	for (int descriptor = STDERR_FILENO + 1; descriptor < 1024; descriptor++)
		close(descriptor);
	CHECK_OK(setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, 0}));
	CHECK_OK(setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, 0}));
	pid_t child = fork();
	if (child != 0)
		await(child);
	start(1);
	_exit(0); /* a leak checker would need descriptors */
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{"forks", forks},
		{"leave", leave},
		{"replace", replace},
		{"signals", signals},
		{"full-disk", full_disk},
		{"crash", crash},
		{"small-stack", small_stack},
		{"fork-while-loading", fork_while_loading},
		{"hang", hang},
		{"alone", alone},
		{"adopt", adopt},
		{"confine", confine},
		{0},
	};

	(void)argc;
	return run_scenario(scenarios, argv);
}
