#include "cli/record/request.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "common/sets.h"
#include "lib/tool.h"
#include "record/job.h"
#include "record/settings.h"

#define EVENTS_VARIABLE "EZPM_RECORD_EVENTS"

static int help(void)
{
	puts("Usage: ezpm record [OPTION]... [--] PROGRAM [ARGUMENT]...\n"
	     "Run a program, and keep totals for its named regions and calls of ezpm_begin.\n\n"
	     "  -o, --output DIR       write a file for each process there (" EZ_DEFAULT_FOLDER
	     ")\n"
	     "  -e, --events LIST      count these, separated by commas; may be repeated\n"
	     "                         (default: $" EVENTS_VARIABLE ", or else time,\n"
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
	     "bad usage, 126 if it cannot be run, 127 if it is not found.");
	return EZ_EXIT_YES;
}

/* next is the following word of the command line, or null. */
static int take_events(const char *text, const char *next, struct rec_request *request)
{
	int status = ez_split_events(text, &request->events);

	if (!status && text[strlen(text) - 1] == ',' && next && *next != '-')
		return ez_usage_error("write the events without blanks, as in '%s%s'", text, next);
	return status;
}

static int take_label(const char *text, struct rec_request *request)
{
	const size_t key_length = strcspn(text, "=");

	if (key_length == 0 || !text[key_length])
		return ez_usage_error("--label takes KEY=VALUE, not '%s'", text);
	for (size_t i = 0; i < request->labels.count; i++)
		if (strncmp(request->labels.names[i], text, key_length + 1) == 0)
			return ez_usage_error("the label '%.*s' is given twice", (int)key_length,
					      text);
	ez_names_add(&request->labels, text);
	return 0;
}

static int take_option(int option, char **argv, struct rec_request *request)
{
	switch (option) {
	case 'o':
		request->folder = optarg;
		return *optarg == '-' ? ez_usage_error("-o needs a folder before '%s'", optarg) : 0;
	case 'e':
		return take_events(optarg, argv[optind], request);
	case 'd':
		request->caller_depth = optarg;
		return ez_number_option("--caller-depth", 0, REC_MAX_CALLER_DEPTH, &(uint64_t){0});
	case 'l':
		return take_label(optarg, request);
	case 'r':
		ez_names_add(&request->ratios, optarg);
		return 0;
	case 'a':
		request->all_threads = true;
		return 0;
	case 'w':
		request->whole_run = true;
		return 0;
	case 'p':
		request->pcp = true;
		return 0;
	default:
		return ez_bad_option(option, argv);
	}
}

static int complete_events(struct rec_request *request)
{
	const char *listed = getenv(EVENTS_VARIABLE);
	struct ez_names *events = &request->events;
	struct rec_job job;
	int status = 0;

	rec_job_identify(&job, NULL); /* one rank is enough to say what a set leaves out */
	if (events->count == 0 && listed && listed[strspn(listed, " \t\r\n")])
		status = ez_split_events(listed, events);
	request->default_events = events->count == 0 && request->ratios.count == 0;
	for (size_t i = 0; i < events->count; i++) {
		const struct ez_ready_set *set = ez_find_ready_set(events->names[i]);
		if (set)
			ez_names_add(&request->sets, set->name);
	}
	if (status || (status = ez_expand_sets(events, job.rank > 0)) ||
	    (status = ez_add_ratio_events(events, &request->ratios)))
		return status;
	if (events->count > EZPM_MAX_EVENTS)
		return ez_usage_error("%zu extra events are too many; the limit is %d",
				      events->count, EZPM_MAX_EVENTS);
	return request->default_events
		       ? ez_split_events("wall-clock,task-clock,instructions,cycles", events)
		       : 0;
}

int rec_parse_request(int argc, char **argv, struct rec_request *request)
{
	static const struct option options[] = {
		{"output", required_argument, NULL, 'o'},
		{"events", required_argument, NULL, 'e'},
		{"all-threads", no_argument, NULL, 'a'},
		{"whole-run", no_argument, NULL, 'w'},
		{"ratio", required_argument, NULL, 'r'},
		{"label", required_argument, NULL, 'l'},
		{"caller-depth", required_argument, NULL, 'd'},
		{"pcp", no_argument, NULL, 'p'},
		{"help", no_argument, NULL, 'h'},
		{0},
	};
	int status = 0;

	*request = (struct rec_request){.folder = EZ_DEFAULT_FOLDER};
	for (int option;
	     !status && (option = getopt_long(argc, argv, "+:o:e:h", options, NULL)) != -1;) {
		if (option == 'h')
			return help();
		status = take_option(option, argv, request);
	}
	if (status || (status = complete_events(request)))
		return status;
	if (!*request->folder)
		return ez_usage_error("the output folder's name is empty");
	request->command = argv + optind;
	return optind < argc ? EZ_GO_ON : ez_usage_error("name the program to run");
}

void rec_free_request(struct rec_request *request)
{
	ez_names_free(&request->events);
	ez_names_free(&request->sets);
	ez_names_free(&request->ratios);
	ez_names_free(&request->labels);
}
