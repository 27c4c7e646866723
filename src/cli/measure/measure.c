/* ezpm measure: from a program to a report, over as many runs as the events need. */
#include <wordexp.h>

#include "cli/cli.h"
#include "cli/measure/series.h"
#include "cli/sets.h"

#define MOST_RUNS 1000000
#define MOST_EVENTS 256 /* the trials for a split grow with the square of this */

static const char help[] =
	"Usage: ezpm measure [OPTION]... [--] PROGRAM [ARGUMENT]...\n"
	"Run a program and report its counts, for the whole run and for each region.\n"
	"If the events do not fit together, run it once for each pass that they need.\n\n"
	"  -e, --events LIST     count these events, or sets like @flops; may be repeated\n"
	"  -n, --runs N          repeat it all N times, for a median and a spread (1)\n"
	"  -o, --output DIR      add the recordings to this folder (" EZ_DEFAULT_FOLDER ")\n"
	"      --launcher WORDS  start each run through these, as in 'mpirun -n 4'\n"
	"      --ratio [NAME=]EVENT/EVENT\n"
	"                        count both events in one pass, and report their ratio\n"
	"      --all-threads     let a serial named region count every thread\n"
	"      --whole-run       has no effect here: the whole run is always counted\n"
	"      --caller-depth N  take the region from N calls above ezpm_begin (0)\n"
	"      --label KEY=VALUE keep this with the recordings\n"
	"      --pcp             also publish the totals to Performance Co-Pilot\n"
	"      --sort EVENT      rank the regions by this event or ratio\n"
	"      --top N           show only the first N regions\n"
	"      --json            print JSON; the program's output goes to stderr\n"
	"      --csv             print CSV, likewise\n"
	"  -h, --help            show this help\n\n"
	"Each run gets the same input, unless that is a terminal.\n"
	"Exit status: 0, the status of a run that failed, 1 for another failure, or 2 for\n"
	"bad usage.\n"
	"Example: ezpm measure -e @flops -n 5 --launcher 'mpirun -n 4' -- ./app";

static const struct option options[] = {
	{"events", required_argument, NULL, 'e'},
	{"runs", required_argument, NULL, 'n'},
	{"output", required_argument, NULL, 'o'},
	{"launcher", required_argument, NULL, 'L'},
	{"ratio", required_argument, NULL, 'r'},
	{"all-threads", no_argument, NULL, 'a'},
	{"caller-depth", required_argument, NULL, 'd'},
	{"label", required_argument, NULL, 'l'},
	{"pcp", no_argument, NULL, 'p'},
	{"whole-run", no_argument, NULL, 'w'},
	{"sort", required_argument, NULL, 's'},
	{"top", required_argument, NULL, 't'},
	{"json", no_argument, NULL, 'j'},
	{"csv", no_argument, NULL, 'c'},
	{"help", no_argument, NULL, 'h'},
	{0},
};

/* Adds the option that was just read to the command line of ezpm record or ezpm report. */
static void pass_on(struct ez_names *words, int letter)
{
	const struct option *option = options;
	while (option->val != letter)
		option++;
	if (option->has_arg)
		ez_names_format(words, "--%s=%s", option->name, optarg);
	else
		ez_names_format(words, "--%s", option->name);
}

static void take_launcher(const char *text, struct ez_names *launcher)
{
	wordexp_t words;

	if (wordexp(text, &words, WRDE_NOCMD) != 0)
		ez_usage_error("--launcher takes a command and its arguments, with no pipe, "
			       "redirection or open quote; not '%s'",
			       text);
	ez_names_free(launcher);
	for (size_t i = 0; i < words.we_wordc; i++)
		ez_names_add(launcher, words.we_wordv[i]);
	wordfree(&words);
}

static void take_option(int option, struct ez_measurement *measurement)
{
	switch (option) {
	case 'e':
		ez_split_events(optarg, &measurement->events, &measurement->braced);
		break;
	case 'n':
		measurement->runs = ez_number_option("-n", 1, MOST_RUNS);
		break;
	case 'o':
		if (!*optarg || *optarg == '-')
			ez_usage_error("-o needs a folder");
		measurement->folder = optarg;
		break;
	case 'L':
		take_launcher(optarg, &measurement->launcher);
		break;
	case 'r':
		ez_names_add(&measurement->ratios, optarg);
		break;
	/* The report would refuse bad options only after all the runs. */
	case 'j':
	case 'c':
		if (measurement->output_to_stderr)
			ez_usage_error("choose one of --json and --csv");
		measurement->output_to_stderr = true;
		pass_on(&measurement->report_command, option);
		break;
	case 't':
		ez_number_option("--top", 1, EZ_MOST_TOP);
		pass_on(&measurement->report_command, option);
		break;
	case 's':
		pass_on(&measurement->report_command, option);
		break;
	default:
		pass_on(&measurement->record_options, option);
	}
}

int ez_measure_main(int argc, char **argv)
{
	static struct ez_measurement measurement = {.folder = EZ_DEFAULT_FOLDER, .runs = 1};
	struct ez_names *events = &measurement.events;

	ez_names_add(&measurement.report_command, "report");
	ez_names_add(&measurement.report_command, "--all-jobs");
	for (int option; (option = ez_next_option(argc, argv, "+:e:n:o:h", options, help));)
		take_option(option, &measurement);
	if (optind == argc)
		ez_usage_error("name the program to run");
	measurement.program = argv + optind;
	ez_events_from_environment(events, &measurement.braced);
	ez_expand_sets(events, false);
	ez_add_ratio_events(events, &measurement.ratios);
	if (events->count > MOST_EVENTS)
		ez_usage_error("%zu events are too many; give at most %d", events->count,
			       MOST_EVENTS);
	return ez_run_series(&measurement);
}
