/* ezpm measure: from a program to a report, over as many runs as the events need. */
#include "cli/measure/series.h"

static const char help[] =
	"Usage: ezpm measure [OPTION]... [--] PROGRAM [ARGUMENT]...\n"
	"Run a program and report its counts, for the whole run and for each region.\n"
	"If the events do not fit together, run it once for each pass that they need.\n\n"
	"  -n, --runs N          repeat it all N times, for a median and a spread (1)\n"
	"  -o, --output DIR      add the recordings to this folder (" EZ_DEFAULT_FOLDER ")\n" //
	EZ_MEASURE_HELP
	"      --whole-run       has no effect here: the whole run is always counted\n"
	"      --sort EVENT      rank the regions by this event or ratio\n"
	"      --top N           show only the first N regions\n"
	"      --details         add a table for each region\n"
	"      --flat            add up each name over all of its paths\n"
	"      --json            print JSON; the program's output goes to stderr\n"
	"      --csv             print CSV, likewise\n"
	"      --markdown        print Markdown, likewise\n"
	"  -h, --help            show this help\n\n"
	"Each run gets the same input, unless that is a terminal.\n"
	"Exit status: 0, the status of a run that failed, 1 for another failure, or 2 for\n"
	"bad usage.\n"
	"Example: ezpm measure -e @flops -n 5 --launcher 'mpirun -n 4' -- ./app";

static const struct option options[] = {
	EZ_MEASURE_OPTIONS,
	{"whole-run", no_argument, NULL, 'w'},
	{"sort", required_argument, NULL, 's'},
	{"top", required_argument, NULL, 't'},
	{"details", no_argument, NULL, 'd'},
	{"flat", no_argument, NULL, 'f'},
	{"json", no_argument, NULL, 'j'},
	{"csv", no_argument, NULL, 'c'},
	{"markdown", no_argument, NULL, 'm'},
	{"help", no_argument, NULL, 'h'},
	{0},
};

static struct ez_measurement wanted;
static struct ez_series series = {.wanted = &wanted, .alone = true};
static struct ez_names report_command;

/* The report would refuse bad options only after all the runs, so they are checked here. */
static void take_report_option(int letter)
{
	const struct option *option = options;

	if (letter == 't')
		ez_number_option("--top", 1, EZ_MOST_TOP);
	if (letter == 'j' || letter == 'c' || letter == 'm') {
		if (series.output == EZ_OUTPUT_TO_STDERR)
			ez_usage_error("choose one of --json, --csv and --markdown");
		series.output = EZ_OUTPUT_TO_STDERR;
	}
	while (option->val != letter)
		option++;
	if (option->has_arg)
		ez_names_format(&report_command, "--%s=%s", option->name, optarg);
	else
		ez_names_format(&report_command, "--%s", option->name);
}

static void parse_options(int argc, char **argv)
{
	const char *letters = "+:" EZ_MEASURE_LETTERS "h";

	ez_names_add(&report_command, "report");
	ez_names_add(&report_command, "--all-jobs");
	for (int option; (option = ez_next_option(argc, argv, letters, options, help));)
		if (!ez_take_measure_option(&wanted, option) && option != 'w')
			take_report_option(option);
	if (optind == argc)
		ez_usage_error("name the program to run");
	if (wanted.prepare.count > 1)
		ez_usage_error("give --prepare once, and join its commands with &&");
	if (wanted.runs == 0)
		wanted.runs = 1;
	ez_complete_measurement(&wanted);
	series.program = argv + optind;
	series.folder = wanted.folder ? wanted.folder : EZ_DEFAULT_FOLDER;
	series.prepare = wanted.prepare.count ? wanted.prepare.names[0] : NULL;
}

/* The folder may hold earlier measurements, so the report gets this one's files. */
static int report(void)
{
	for (size_t i = 0; i < series.files.count; i++)
		ez_names_add(&report_command, series.files.names[i]);
	optind = 0;
	return ez_report_main((int)report_command.count, report_command.names);
}

int ez_measure_main(int argc, char **argv)
{
	parse_options(argc, argv);
	ez_start_runs();
	int status = ez_plan_series(&series);
	while (status == 0 && series.runs_done < wanted.runs)
		status = ez_take_run(&series, NULL);
	ez_end_runs();

	const int reported = series.files.count > 0 ? report() : 0;
	ez_die_if_interrupted();
	return status ? status : reported;
}
