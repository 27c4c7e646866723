/* What the library says to a program that ignores every error. */
#include <pthread.h>
#include <signal.h>

#include "support/check.h"

static unsigned long counts[4];

static void intervals(void)
{
	for (int i = 0; i < 3; i++) {
		ezpm_begin();
		ezpm_end(counts);
	}
}

static void check_one_line(void (*body)(void), const char *cause)
{
	const char *text = in_child(body);

	CHECK(strncmp(text, "ezpm: ", 6) == 0);
	CHECK_CONTAINS(text, cause);
	if (strchr(text, '\n') != text + strlen(text) - 1)
		FAIL("not one line: %s", text);
	for (; *text != '\n'; text++)
		CHECK(*text >= ' ' && *text <= '~');

	setenv("EZPM_QUIET", " Yes\r", 1);
	CHECK_EQUAL(strlen(in_child(body)), 0);
	unsetenv("EZPM_QUIET");
}

static void probing(void)
{
	int never_issued = 0;

	ezpm_initialize();
	CHECK(ezpm_lookup("task-clok") < 0);
	CHECK(ezpm_set_events(&never_issued, 1) < 0);
	CHECK(ezpm_begin() < 0);
	CHECK_OK(SET_EVENTS("task-clock"));
	intervals();
}

static void failed_lookup(void)
{
	ezpm_initialize();
	SET_EVENTS("task-clock", "page-falts");
	intervals();
	CHECK(counts[0] == EZPM_NO_COUNT && counts[1] == EZPM_NO_COUNT);
	CHECK_CONTAINS(ezpm_last_error(), "page-falts");
}

static void failed_lookup_alone(void)
{
	ezpm_initialize();
	SET_EVENTS("page-falts");
}

static void typo_among_probes(void)
{
	char probe[32];

	ezpm_initialize();
	for (int i = 0; i < 60; i++) {
		snprintf(probe, sizeof(probe), "OPTIONAL_PROBE_%d", i);
		CHECK_EQUAL(ezpm_lookup(i == 30 ? "page-falts" : probe), EZPM_ERR_UNKNOWN_EVENT);
	}
	CHECK_EQUAL(ezpm_set_events((int[]){EZPM_ERR_UNKNOWN_EVENT}, 1), EZPM_ERR_UNKNOWN_EVENT);
	CHECK_CONTAINS(ezpm_last_error(), "OPTIONAL_PROBE_0, ");
	CHECK_CONTAINS(ezpm_last_error(), "OPTIONAL_PROBE_59, and others");
	CHECK_CONTAINS(ezpm_last_error(), "page-faults");
}

static void *failing_thread(void *unused)
{
	failed_lookup_alone();
	return unused;
}

static void many_threads(void)
{
	pthread_t threads[16];

	for (size_t i = 0; i < LENGTH(threads); i++)
		CHECK_OK(pthread_create(&threads[i], NULL, failing_thread, NULL));
	for (size_t i = 0; i < LENGTH(threads); i++)
		CHECK_OK(pthread_join(threads[i], NULL));
}

static void control_characters(void)
{
	ezpm_initialize();
	SET_EVENTS("a\nb\033[2J\xff%s%n");
}

static void failed_set(void)
{
	ezpm_initialize();
	ezpm_set_events(&(int){0}, 1);
	intervals();
}

static void no_set(void)
{
	ezpm_initialize();
	intervals();
}

static void no_begin(void)
{
	ezpm_initialize();
	SET_EVENTS("task-clock");
	ezpm_end(counts);
}

static void no_initialize(void)
{
	SET_EVENTS("task-clock");
	intervals();
}

static void nested(void)
{
	ezpm_initialize();
	SET_EVENTS("task-clock");
	ezpm_begin();
	intervals();
}

static void mistyped_setting(void)
{
	setenv("EZPM_MULTIPLEX", "ja", 1);
	ezpm_initialize();
	CHECK_OK(SET_EVENTS("task-clock"));
}

static void mistyped_quiet(void)
{
	setenv("EZPM_QUIET", "2", 1);
	no_set();
}

static void nobody_reads_stderr(void)
{
	int ends[2];
	sigset_t blocked;

	signal(SIGPIPE, SIG_DFL);
	CHECK_OK(pipe(ends));
	CHECK_OK(close(ends[0]));
	CHECK_EQUAL(dup2(ends[1], STDERR_FILENO), STDERR_FILENO);
	no_set();
	CHECK_OK(pthread_sigmask(SIG_BLOCK, NULL, &blocked));
	CHECK(!sigismember(&blocked, SIGPIPE));
}

static void end_alone(void)
{
	ezpm_end(counts);
}

static void fork_after_a_nested_begin(void)
{
	ezpm_initialize();
	SET_EVENTS("task-clock");
	ezpm_begin();
	ezpm_begin();
	check_one_line(end_alone, "A fork leaves none open");
}

static void minus_one_as_an_id(void)
{
	ezpm_initialize();
	ezpm_set_events(&(int){-1}, 1);
}

static void lookup_before_initialize(void)
{
	int id = ezpm_lookup("task-clock");

	ezpm_initialize();
	ezpm_set_events(&id, 1);
}

static void two_causes(void)
{
	no_set();
	failed_lookup();
}

static void child_speaks_for_itself(void)
{
	no_set();
	CHECK_CONTAINS(in_child(intervals), "no events");
}

int main(void)
{
	unsetenv("EZPM_QUIET");
	CHECK_EQUAL(strlen(in_child(probing)), 0);
	check_one_line(failed_lookup, "page-falts: no such event; the nearest name is page-faults");
	check_one_line(failed_lookup_alone, "page-falts");
	check_one_line(typo_among_probes, "page-falts");
	check_one_line(many_threads, "page-falts");
	check_one_line(control_characters, "a?b?[2J?%s%n");
	check_one_line(failed_set, "never issued");
	check_one_line(no_set, "Call ezpm_set_events");
	check_one_line(no_begin, "Call ezpm_begin");
	check_one_line(no_initialize, "ezpm_initialize");
	check_one_line(nested, "do not nest");
	check_one_line(mistyped_setting, "EZPM_MULTIPLEX=ja");
	check_one_line(minus_one_as_an_id, "Pass only what ezpm_lookup returned");
	check_one_line(lookup_before_initialize, "Call ezpm_initialize before ezpm_lookup");
	CHECK_CONTAINS(in_child(mistyped_quiet), "EZPM_QUIET=2 is ignored");
	in_child(nobody_reads_stderr);
	in_child(fork_after_a_nested_begin);

	const char *text = in_child(two_causes);
	CHECK_CONTAINS(text, "no events");
	CHECK_CONTAINS(text, "\nezpm: page-falts");
	in_child(child_speaks_for_itself);
	return 0;
}
