/* ezpm test-source: puts a plug-in through its checks, and survives whatever it does. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/test_source/test_source.h"

#define DEFAULT_TIMEOUT 10
#define MAX_TIMEOUT 86400
#define HELP_INDENT 15

enum result {
	PASSED,
	FAILED,
	SKIPPED
};

static int help(void)
{
	puts("Usage: ezpm test-source [OPTION]... FILE.so\n"
	     "Test a plug-in. Checks run in child processes, so a crash is only a failure.\n\n"
	     "Checks:");
	for (const struct ez_source_check *check = ez_source_checks; check->name; check++)
		ez_term_paragraph(check->name, HELP_INDENT, check->claim);
	printf("\nOptions:\n"
	       "      --json             print JSON\n"
	       "      --timeout SECONDS  how long one call of the plug-in may take (%d)\n"
	       "  -h, --help             show this help\n\n"
	       "Exit status: 0 if all checks pass, 1 if not, 2 for bad usage.\n"
	       "What the plug-in prints goes to stderr.\n",
	       DEFAULT_TIMEOUT);
	return EZ_EXIT_YES;
}

static void restore_signals(void)
{
	sigset_t none;

	signal(SIGALRM, SIG_DFL);
	signal(SIGCHLD, SIG_DFL);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
}

static char *explain_ending(const struct ez_source_verdict *verdict, int status, unsigned timeout)
{
	int shown = (int)sizeof(verdict->doing);

	if (WIFEXITED(status))
		return ez_format("it ended the process with status %d, in %.*s",
				 WEXITSTATUS(status), shown, verdict->doing);
	if (WTERMSIG(status) == SIGALRM)
		return ez_format("it hung for %u s in %.*s; --timeout allows more", timeout, shown,
				 verdict->doing);
	return ez_format("it crashed (%s) in %.*s", strsignal(WTERMSIG(status)), shown,
			 verdict->doing);
}

static enum result run_check(const struct ez_source_check *check, const char *file,
			     unsigned timeout, char **detail)
{
	struct ez_source_verdict *verdict = mmap(NULL, sizeof(*verdict), PROT_READ | PROT_WRITE,
						 MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	enum result result = FAILED;
	int status = 0;

	ez_need(verdict == MAP_FAILED ? NULL : verdict);
	fflush(stdout);
	pid_t child = fork();
	if (child == 0) {
		dup2(STDERR_FILENO, STDOUT_FILENO);
		ez_source_check_run(check, file, timeout, verdict);
	}
	if (child < 0 || waitpid(child, &status, 0) < 0) {
		*detail = ez_format("cannot run a child process: %s", strerror(errno));
	} else if (verdict->reached) {
		*detail = ez_format("%.*s", (int)sizeof(verdict->detail), verdict->detail);
		result = verdict->passed ? PASSED : FAILED;
	} else {
		*detail = explain_ending(verdict, status, timeout);
	}
	munmap(verdict, sizeof(*verdict));
	return result;
}

static void print_result(const struct ez_source_check *check, enum result result,
			 const char *detail)
{
	static const char *const words[] = {"ok", "FAILED", "skipped"};
	static const enum ez_colour colours[] = {EZ_GREEN, EZ_RED, EZ_YELLOW};

	ez_status_paragraph(colours[result], words[result], check->name, check->claim);
	if (detail)
		ez_status_paragraph(EZ_PLAIN, "", "", detail);
}

static int test(const char *file, unsigned timeout, bool json)
{
	static const char *const results[] = {"passed", "failed", "skipped"};
	EZ_AUTO char *path = ez_format("%s%s", strchr(file, '/') ? "" : "./", file);
	json_auto_t *checks = json_array();
	bool passed = true, basic_failed = false;

	restore_signals();
	for (const struct ez_source_check *check = ez_source_checks; check->name; check++) {
		EZ_AUTO char *text = NULL;
		enum result result =
			basic_failed ? SKIPPED : run_check(check, path, timeout, &text);
		const char *detail = text && *text ? text : NULL;

		passed &= result == PASSED;
		basic_failed |= result == FAILED && check->basic;
		if (json)
			json_array_append_new(checks, json_pack("{ss ss so}", "name", check->name,
								"result", results[result], "detail",
								ez_json_text(detail)));
		else
			print_result(check, result, detail);
	}
	if (json)
		ez_print_json(json_pack("{s:o, s:b, s:O}", "file", ez_json_text(file), "passed",
					passed, "checks", checks));
	return passed ? EZ_EXIT_YES : EZ_EXIT_NO;
}

int ez_test_source_main(int argc, char **argv)
{
	int json = false;
	const struct option options[] = {{"json", no_argument, &json, true},
					 {"timeout", required_argument, NULL, 't'},
					 {"help", no_argument, NULL, 'h'},
					 {0}};
	uint64_t timeout = DEFAULT_TIMEOUT;

	for (int option; (option = ez_next_option(argc, argv, ":h", options, NULL));) {
		if (option == 'h')
			return help();
		timeout = ez_number_option("--timeout", 1, MAX_TIMEOUT);
	}
	if (argc - optind != 1 || !*argv[optind])
		ez_usage_error("name one plug-in's file, such as ./mine.so");
	return test(argv[optind], (unsigned)timeout, json);
}
