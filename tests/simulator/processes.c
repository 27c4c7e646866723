/* Does a known number of FLOPs in threads and children: 1,111,000 in all. */
#include <pthread.h>
#include <signal.h>

#include "support/check.h"

static volatile double sum;

static void add(long count)
{
	for (long i = 0; i < count; i++)
		sum += 1;
}

static void *add_in_thread(void *count)
{
	unsigned long flops;

	CHECK_OK(ezpm_initialize());
	CHECK_OK(SET_EVENTS("FP_OPS_DOUBLE"));
	CHECK_OK(ezpm_begin());
	add((long)count);
	CHECK_OK(ezpm_end(&flops));
	CHECK_EQUAL(flops, (long)count);
	return NULL;
}

/* Long ones outlast a time slice, and the later ones get the slots of those that have ended. */
static void run_threads(long count)
{
	pthread_t threads[4];

	for (size_t i = 0; i < LENGTH(threads); i++)
		CHECK_OK(pthread_create(&threads[i], NULL, add_in_thread, (void *)count));
	for (size_t i = 0; i < LENGTH(threads); i++)
		CHECK_OK(pthread_join(threads[i], NULL));
}

static char *self;

static void add_and_exec(void)
{
	add(10000);
	execl("/no/such/program", "none", NULL);
	add(20000);
	execl(self, self, "again", NULL);
	FAIL("exec");
}

/* Valgrind cannot see SIGKILL coming, unless a process sends it to itself. */
static void fail_exec_and_get_killed(void)
{
	pid_t parent = getpid();

	execl("/no/such/program", "none", NULL);
	if (fork() == 0)
		_exit(kill(parent, SIGKILL));
	for (;;)
		pause();
}

int main(int argc, char **argv)
{
	self = argv[0];
	if (argc == 2 && strcmp(argv[1], "killed") == 0)
		fail_exec_and_get_killed();
	if (argc == 2) {
		add(70000);
		return 0;
	}
	add(1000);
	run_threads(250000);
	run_threads(2500);
	in_child(add_and_exec);
	return 0;
}
