#include "cli/measure/options.h"

#include <wordexp.h>

#include "cli/sets.h"
#include "cli/simulate/simulation.h"

#define MOST_RUNS 1000000
#define MOST_EVENTS 256 /* the trials for a split grow with the square of this */

/* The modelled events are left out, since they slow the simulator. */
#define SIMULATED_BY_DEFAULT                                                                       \
	"wall-clock,task-clock,instructions,FP_OPS_RETIRED,BYTES_LOADED,BYTES_STORED"

struct ez_names ez_split_command(const char *what, const char *text)
{
	struct ez_names command = {0};
	wordexp_t words;

	if (wordexp(text, &words, WRDE_NOCMD) != 0)
		ez_usage_error("%s takes a command and its arguments, with no pipe, redirection or "
			       "open quote; not '%s'",
			       what, text);
	for (size_t i = 0; i < words.we_wordc; i++)
		ez_names_add(&command, words.we_wordv[i]);
	wordfree(&words);
	return command;
}

bool ez_take_measure_option(struct ez_measurement *measurement, int option)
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
	case EZ_OPTION_LAUNCHER:
		ez_names_free(&measurement->launcher);
		measurement->launcher = ez_split_command("--launcher", optarg);
		break;
	case EZ_OPTION_RATIO:
		ez_names_add(&measurement->ratios, optarg);
		break;
	case EZ_OPTION_WARMUP:
		measurement->warmups = ez_number_option("--warmup", 0, MOST_RUNS);
		break;
	case EZ_OPTION_PREPARE:
		ez_names_add(&measurement->prepare, optarg);
		break;
	case EZ_OPTION_SIMULATE:
		measurement->simulate = true;
		break;
	case EZ_OPTION_CACHES:
		measurement->caches = ez_caches_option(optarg);
		break;
	case EZ_OPTION_FUNCTIONS:
		measurement->functions = true;
		break;
	case EZ_OPTION_ALL_THREADS:
		ez_names_add(&measurement->record_options, "--all-threads");
		break;
	case EZ_OPTION_CALLER_DEPTH:
		ez_names_format(&measurement->record_options, "--caller-depth=%s", optarg);
		break;
	case EZ_OPTION_LABEL:
		ez_names_format(&measurement->record_options, "--label=%s", optarg);
		break;
	case EZ_OPTION_PCP:
		ez_names_add(&measurement->record_options, "--pcp");
		break;
	default:
		return false;
	}
	return true;
}

static void expand_sets(struct ez_measurement *measurement)
{
	struct ez_names *events = &measurement->events, simulated = {0};

	if (measurement->simulate) {
		ez_expand_sets(events, EZ_BY_BOTH, false);
		return;
	}
	for (size_t i = 0; i < events->count; i++)
		ez_names_add(&simulated, events->names[i]);
	ez_expand_sets(events, EZ_BY_MACHINE, false);
	ez_expand_sets(&simulated, EZ_BY_BOTH, true);
	for (size_t i = 0; i < simulated.count; i++)
		measurement->simulation_helps |= !ez_has_event(events, simulated.names[i]);
	ez_names_free(&simulated);
}

void ez_complete_measurement(struct ez_measurement *measurement)
{
	struct ez_names *events = &measurement->events;

	if (!measurement->simulate && (measurement->caches || measurement->functions))
		ez_usage_error("%s needs --simulate",
			       measurement->caches ? "--caches" : "--functions");
	if (measurement->simulate && !measurement->caches)
		measurement->caches = EZ_DEFAULT_CACHES;

	ez_events_from_environment(events, &measurement->braced);
	if (measurement->simulate && events->count == 0 && measurement->ratios.count == 0)
		ez_split_events(measurement->functions ? "@roofline" : SIMULATED_BY_DEFAULT, events,
				NULL);
	if (measurement->functions) /* they are ranked by it */
		ez_add_event_once(events, "instructions");
	measurement->roofs = ez_has_event(events, "@roofline");
	expand_sets(measurement);
	ez_add_ratio_events(events, &measurement->ratios);
	if (events->count > MOST_EVENTS)
		ez_usage_error("%zu events are too many; give at most %d", events->count,
			       MOST_EVENTS);
}
