/* The ezpm command: picks the subcommand. */
#include "config.h"

#include <ctype.h>
#include <langinfo.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/simulate/simulation.h"
#include "ezpm.h"

#define HELP_INDENT 17

#ifdef HAVE_RECORD
#define WITH_RECORDER(run) run
#else
#define WITH_RECORDER(run) explain_missing_recorder

static int explain_missing_recorder(int argc, char **argv)
{
	(void)argc;
	return ez_error("this ezpm was built without '%s'. To get it, leave out "
			"--disable-shared, then configure and build again",
			argv[0]);
}
#endif

static const struct subcommand {
	const char *name;
	int (*run)(int argc, char **argv);
	const char *summary;
} subcommands[] = {
	{"doctor", ez_doctor_main, "check what this machine can count, and how well"},
	{"list", ez_list_main, "show the events, or those that fit beside others"},
	{"check", ez_check_main, "tell whether events count together"},
	{"explain", ez_explain_main, "show what an event means and how it is encoded"},
	{"import-events", ez_import_events_main,
	 "take the vendor's event names from perf or its lists"},
	{"test-source", ez_test_source_main, "test a plug-in"},
	{"simulate", ez_simulate_main, "run a program so that it counts with no PMU"},
	{"record", WITH_RECORDER(ez_record_main),
	 "run a program, and keep totals for each of its regions"},
	{"report", ez_report_main, "add up a recorded job, region by region"},
	{"measure", WITH_RECORDER(ez_measure_main), "run a program as often as needed, and report"},
	{"compare", WITH_RECORDER(ez_compare_main),
	 "run two commands in turns, and judge the change"},
	{"diff", ez_diff_main, "compare two measurements, and fail on a regression"},
	{NULL, NULL, NULL},
};

static int help(void)
{
	puts("Usage: ezpm COMMAND [OPTION]... [ARGUMENT]...\n"
	     "Choose events for libezpm, and see what programs count with it.\n\n"
	     "Commands:");
	for (const struct subcommand *each = subcommands; each->name; each++)
		ez_term_paragraph(each->name, HELP_INDENT, each->summary);
	puts("\nOptions:\n"
	     "  -h, --help     show this help; each command has its own\n"
	     "  -V, --version  show the version\n\n"
	     "Exit status: 0 for yes, 1 for no or a failure, 2 for bad usage.\n"
	     "On a new machine, start with 'ezpm doctor'.");
	return EZ_EXIT_YES;
}

static int dispatch(int argc, char **argv)
{
	static const struct option options[] = {
		{"help", no_argument, NULL, 'h'}, {"version", no_argument, NULL, 'V'}, {0}};
	const int option = ez_next_option(argc, argv, "+:hV", options, NULL);
	if (option == 'h')
		return help();
	if (option == 'V') {
		puts("ezpm " EZPM_VERSION);
		return EZ_EXIT_YES;
	}
	if (optind >= argc)
		ez_usage_error("name a command, such as doctor or list");

	argc -= optind;
	argv += optind;
	optind = 0;
	if (strcmp(argv[0], "help") == 0) {
		if (argc == 1)
			return help();
		argv[0] = argv[1];
		argv[1] = "--help";
	}
	for (const struct subcommand *each = subcommands; each->name; each++) {
		if (strcmp(argv[0], each->name) == 0) {
			ez_command = ez_format("ezpm %s", each->name);
			return each->run(argc, argv);
		}
	}
	ez_usage_error("unknown command '%s'", argv[0]);
}

static void *allocate(size_t size)
{
	return ez_need(malloc(size));
}

/* Only the terminal's encoding is wanted, and not Turkish rules of case, where I is not i. */
static void follow_locale(void)
{
	setlocale(LC_CTYPE, "");
	if (tolower('I') == 'i')
		return;
	if (strcmp(nl_langinfo(CODESET), "UTF-8") != 0 || !setlocale(LC_CTYPE, "C.UTF-8"))
		setlocale(LC_CTYPE, "C");
}

int main(int argc, char **argv)
{
	if (argc > 1 && strcmp(argv[1], EZ_TOOL_OPTION) == 0)
		return ez_exec_simulator(argv);
	follow_locale();
	json_set_alloc_funcs(allocate, free);
	ez_exit(dispatch(argc, argv));
}
