/* The command line of ezpm record. */
#include "cli/record/record.h"

#include <string.h>

#include "cli/sets.h"
#include "cli/simulate/simulation.h"
#include "record/collector/file.h"
#include "record/usage_events.h"

static const char help[] =
	"Usage: ezpm record [OPTION]... [--] PROGRAM [ARGUMENT]...\n"
	"Run a program, and keep totals for its named regions and calls of ezpm_begin.\n\n"
	"  -o, --output DIR       write a file for each process there (" EZ_DEFAULT_FOLDER ")\n"
	"  -e, --events LIST      count these, separated by commas; may be repeated\n"
	"                         (default: $EZPM_RECORD_EVENTS, or else time,\n"
	"                         instructions and cycles for named regions)\n"
	"      --all-threads      let a region in serial code count every thread\n"
	"      --whole-run        also count the program from start to end, with all its\n"
	"                         threads and children\n"
	"      --no-regions       count only the whole run\n"
	"      --simulate         count with the simulator, which needs no PMU\n"
	"      --caches SIZES     the simulator's caches (" EZ_DEFAULT_CACHES ")\n"
	"      --functions        with --simulate: also count each function\n"
	"      --ratio [NAME=]A/B count both events, and have reports show their ratio\n"
	"      --label KEY=VALUE  keep this with the recording\n"
	"      --member KEY=JSON  add this member to each file, for another tool\n"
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

/* Returns the key, as a file has it; *value is what follows the equals sign. */
static json_t *take_key(const char *option, json_t *taken, const char **value)
{
	const size_t length = strcspn(optarg, "=");

	if (length == 0 || !optarg[length])
		ez_usage_error("--%s takes KEY=VALUE, not '%s'", option, optarg);
	char *text = ez_format("%.*s", (int)length, optarg);
	json_t *key = rec_text_json(text);
	if (json_object_get(taken, json_string_value(key)))
		ez_usage_error("the %s '%s' is given twice", option, text);
	free(text);
	*value = optarg + length + 1;
	return key;
}

static void take_label(void)
{
	const char *value;
	json_t *key = take_key("label", request.labels, &value);

	json_object_set_new(request.labels, json_string_value(key), rec_text_json(value));
	json_decref(key);
}

static void take_member(void)
{
	json_auto_t *tables = rec_empty_tables();
	const char *text;
	json_error_t error;
	json_t *key = take_key("member", request.members, &text);
	const char *name = json_string_value(key);
	json_t *value = json_loads(text, JSON_DECODE_ANY, &error);

	if (!value)
		ez_usage_error("--member takes JSON after its key: %s", error.text);
	if (json_object_get(tables, name) || strcmp(name, "crc32") == 0)
		ez_usage_error("every file has a member '%s' already", name);
	json_object_set_new(request.members, name, value);
	json_decref(key);
}

static const char *default_events(void)
{
	if (request.caches)
		return "instructions";
	if (request.whole_run)
		return "wall-clock,task-clock,instructions,cycles," REC_USER_TIME
		       "," REC_SYSTEM_TIME "," REC_PEAK_MEMORY;
	return "wall-clock,task-clock,instructions,cycles";
}

/* A ratio may have one half from the simulator, and the other from a native run. */
static void add_ratio_events(struct ez_names *events)
{
	struct ez_names terms = {0};

	ez_add_ratio_events(&terms, &request.ratios);
	for (size_t i = 0; i < terms.count; i++) {
		struct ez_event *event = NULL;
		struct ez_failure failure;
		if (!request.caches || (!rec_is_usage_event(terms.names[i]) &&
					ez_resolve_simulated(terms.names[i], &event, &failure) !=
						EZPM_ERR_UNSUPPORTED))
			ez_add_event_once(events, terms.names[i]);
		free(event);
	}
	ez_names_free(&terms);
}

static void complete_events(struct ez_names *events)
{
	struct rec_job job;

	rec_job_identify(&job, NULL); /* one rank is enough to say what a set leaves out */
	ez_events_from_environment(events, NULL);
	request.default_events = events->count == 0 && request.ratios.count == 0;
	if (request.default_events)
		ez_split_events(default_events(), events, NULL);
	for (size_t i = 0; i < events->count; i++) {
		const struct ez_ready_set *set = ez_find_ready_set(events->names[i]);
		if (set)
			ez_names_add(&request.sets, set->name);
	}
	ez_expand_sets(events, request.caches ? EZ_BY_SIMULATOR : EZ_BY_MACHINE, job.rank > 0);
	add_ratio_events(events);
	if (events->count > EZPM_MAX_EVENTS)
		ez_usage_error("%zu extra events are too many; the limit is %d", events->count,
			       EZPM_MAX_EVENTS);
}

const struct rec_request *rec_parse_request(int argc, char **argv)
{
	static int simulate;
	static const struct option options[] = {
		{"output", required_argument, NULL, 'o'},
		{"events", required_argument, NULL, 'e'},
		{"all-threads", no_argument, &request.all_threads, true},
		{"whole-run", no_argument, &request.whole_run, true},
		{"no-regions", no_argument, &request.no_regions, true},
		{"simulate", no_argument, &simulate, true},
		{"caches", required_argument, NULL, 'c'},
		{"functions", no_argument, &request.functions, true},
		{"member", required_argument, NULL, 'm'},
		{"ratio", required_argument, NULL, 'r'},
		{"label", required_argument, NULL, 'l'},
		{"caller-depth", required_argument, NULL, 'd'},
		{"pcp", no_argument, &request.pcp, true},
		{"help", no_argument, NULL, 'h'},
		{0},
	};

	request.labels = json_object();
	request.members = json_object();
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
			take_label();
		else if (option == 'm')
			take_member();
		else if (option == 'c')
			request.caches = ez_caches_option(optarg);
		else
			request.caller_depth =
				ez_number_option("--caller-depth", 0, REC_MAX_CALLER_DEPTH);
	}
	if (!simulate && (request.caches || request.functions))
		ez_usage_error("--%s needs --simulate", request.caches ? "caches" : "functions");
	if (request.no_regions && (request.all_threads || request.pcp))
		ez_usage_error("--no-regions leaves nothing for --%s to do",
			       request.pcp ? "pcp" : "all-threads");
	if (simulate && !request.caches)
		request.caches = EZ_DEFAULT_CACHES;
	request.whole_run |= request.no_regions || request.functions;
	complete_events(&request.events);
	if (!*request.folder)
		ez_usage_error("the output folder's name is empty");
	if (optind == argc)
		ez_usage_error("name the program to run");
	request.command = argv + optind;
	return &request;
}
