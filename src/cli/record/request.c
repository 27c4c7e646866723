/* The command line of ezpm record. */
#include "cli/record/record.h"

#include <string.h>

#include "cli/sets.h"
#include "lib/tool.h"
#include "record/job.h"
#include "record/settings.h"

static const char help[] =
	"Usage: ezpm record [OPTION]... [--] PROGRAM [ARGUMENT]...\n"
	"Run a program, and keep totals for its named regions and calls of ezpm_begin.\n\n"
	"  -o, --output DIR       write a file for each process there (" EZ_DEFAULT_FOLDER ")\n"
	"  -e, --events LIST      count these, separated by commas; may be repeated\n"
	"                         (default: $EZPM_RECORD_EVENTS, or else time,\n"
	"                         instructions and cycles for named regions)\n"
	"      --all-threads      let a region in serial code count every thread\n"
	"      --whole-run        add a region for each thread's whole life\n"
	"      --ratio [NAME=]A/B count both events, and have reports show their ratio\n"
	"      --label KEY=VALUE  keep this with the recording\n"
	"      --caller-depth N   take the region from N calls further up, for a program\n"
	"                         that wraps ezpm_begin in a helper (0)\n"
	"      --pcp              also publish the totals to Performance Co-Pilot\n"
	"  -h, --help             show this help\n\n"
	"Example:\n"
	"  mpirun -n 64 ezpm record -o run -e task-clock,context-switches -- ./app\n"
	"  ezpm report run\n\n"
	"Exit status: the program's. If it does not start: 1 for a failed check, 2 for\n"
	"bad usage, 126 if it cannot be run, 127 if it is not found.";

static struct rec_request request = {.folder = EZ_DEFAULT_FOLDER};

/* next is the following word of the command line, or null. */
static void take_events(const char *text, const char *next)
{
	ez_split_events(text, &request.events, NULL);
	if (text[strlen(text) - 1] == ',' && next && *next != '-')
		ez_usage_error("write the events without blanks, as in '%s%s'", text, next);
}

static void take_label(const char *text)
{
	const size_t key_length = strcspn(text, "=");

	if (key_length == 0 || !text[key_length])
		ez_usage_error("--label takes KEY=VALUE, not '%s'", text);
	for (size_t i = 0; i < request.labels.count; i++)
		if (strncmp(request.labels.names[i], text, key_length + 1) == 0)
			ez_usage_error("the label '%.*s' is given twice", (int)key_length, text);
	ez_names_add(&request.labels, text);
}

static void complete_events(struct ez_names *events)
{
	struct rec_job job;

	rec_job_identify(&job, NULL); /* one rank is enough to say what a set leaves out */
	ez_events_from_environment(events, NULL);
	request.default_events = events->count == 0 && request.ratios.count == 0;
	if (request.default_events)
		ez_split_events("wall-clock,task-clock,instructions,cycles", events, NULL);
	for (size_t i = 0; i < events->count; i++) {
		const struct ez_ready_set *set = ez_find_ready_set(events->names[i]);
		if (set)
			ez_names_add(&request.sets, set->name);
	}
	ez_expand_sets(events, job.rank > 0);
	ez_add_ratio_events(events, &request.ratios);
	if (events->count > EZPM_MAX_EVENTS)
		ez_usage_error("%zu extra events are too many; the limit is %d", events->count,
			       EZPM_MAX_EVENTS);
}

const struct rec_request *rec_parse_request(int argc, char **argv)
{
	static const struct option options[] = {
		{"output", required_argument, NULL, 'o'},
		{"events", required_argument, NULL, 'e'},
		{"all-threads", no_argument, &request.all_threads, true},
		{"whole-run", no_argument, &request.whole_run, true},
		{"ratio", required_argument, NULL, 'r'},
		{"label", required_argument, NULL, 'l'},
		{"caller-depth", required_argument, NULL, 'd'},
		{"pcp", no_argument, &request.pcp, true},
		{"help", no_argument, NULL, 'h'},
		{0},
	};

	for (int option; (option = ez_next_option(argc, argv, "+:o:e:h", options, help));) {
		if (option == 'o' && *optarg == '-')
			ez_usage_error("-o needs a folder before '%s'", optarg);
		else if (option == 'o')
			request.folder = optarg;
		else if (option == 'e')
			take_events(optarg, argv[optind]);
		else if (option == 'r')
			ez_names_add(&request.ratios, optarg);
		else if (option == 'l')
			take_label(optarg);
		else
			request.caller_depth =
				ez_number_option("--caller-depth", 0, REC_MAX_CALLER_DEPTH);
	}
	complete_events(&request.events);
	if (!*request.folder)
		ez_usage_error("the output folder's name is empty");
	if (optind == argc)
		ez_usage_error("name the program to run");
	request.command = argv + optind;
	return &request;
}
