/* ezpm compare: runs two commands in turns, until there is a verdict. */
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <time.h>
#include <unistd.h>

#include "cli/diff/options.h"
#include "cli/measure/series.h"
#include "cli/sets.h"
#include "common/folders.h"
#include "lib/tool.h"

#define SECONDS_WITH_GATES 300
#define SECONDS_WITHOUT 30
#define NARROW 0.02	   /* an interval's width; or a quarter of the change, if that is more */
#define PAIRS_TO_REPORT 10 /* if more could not help a gate to pass */

static const char help[] =
	"Usage: ezpm compare [OPTION]... 'BASE COMMAND' 'NEW COMMAND'\n"
	"Run two commands in turns, and print what 'ezpm diff' prints. Add pairs of runs\n"
	"until the gates are settled, or without one until the interval is narrow.\n\n"
	"  -n, --runs N          take just N pairs of runs\n"
	"      --max-time SECONDS\n"
	"                        stop after this long (300 with a gate, or else 30)\n"
	"  -o, --output DIR      keep the recordings in DIR/base and DIR/new\n" //
	EZ_MEASURE_HELP EZ_DIFF_HELP
	"A gate's event is always counted. Give --prepare twice for one command a side.\n"
	"Commands are split into words as by a shell, and their output is discarded.\n"
	"Exit status: 0, 1 if a gate fails, the status of a run that failed, or 2 for bad\n"
	"usage.\n"
	"Example: ezpm compare --fail-above task-clock=2% './app-old 100' './app 100'";

static const char *const side_names[EZ_SIDES] = {"base", "new"};

static struct ez_measurement wanted;
static struct ez_diff_options judged;
static double max_time;
static struct ez_names commands[EZ_SIDES];
static struct ez_series series[EZ_SIDES];
static char *folders[EZ_SIDES];

static double seconds_option(void)
{
	char *rest;
	const double seconds = strtod(optarg, &rest);

	if (!(seconds > 0) || (*rest && strcmp(rest, "s") != 0))
		ez_usage_error("--max-time takes a number of seconds above 0, not '%s'", optarg);
	return seconds;
}

static void take_command(int side, const char *text)
{
	struct ez_names *words = &commands[side];

	*words = ez_split_command("each side", text);
	if (words->count == 0)
		ez_usage_error("the %s command is empty", side_names[side]);
	if (words->names[0][strcspn(words->names[0], "=/")] == '=')
		ez_usage_error("no shell runs the commands, so set a variable with 'env NAME=VALUE "
			       "PROGRAM'");
	*EZ_APPEND(words->names, words->count) = NULL;
}

/* A user's ratio goes before a share of the same name. Null for an event. */
static const struct ez_ratio *ratio_named(const char *name)
{
	for (size_t i = ez_ratio_count(); i-- > 0;)
		if (ez_same_name(ez_ratio_at(i)->name, name))
			return ez_ratio_at(i);
	return NULL;
}

static void add_gated_event(const char *name)
{
	const struct ez_ratio *ratio = ratio_named(name);
	if (!ratio || ratio->scale == EZ_RATIO_TOP_DOWN) {
		ez_add_event_once(&wanted.events, ratio ? "@topdown" : name);
		return;
	}

	const char *terms[] = {ratio->dividend, ratio->second_dividend, ratio->divisor,
			       ratio->second_divisor};
	for (size_t i = 0; i < sizeof(terms) / sizeof(*terms); i++)
		if (terms[i])
			ez_add_event_once(&wanted.events, terms[i]);
}

static void add_gated_events(void)
{
	for (size_t i = 0; i < wanted.ratios.count; i++)
		ez_ratio_option(wanted.ratios.names[i]);
	ez_events_from_environment(&wanted.events, &wanted.braced);
	for (size_t i = 0; i < judged.request.gate_count; i++)
		add_gated_event(judged.request.gates[i].event);
}

static void parse_options(int argc, char **argv)
{
	static const struct option options[] = {EZ_MEASURE_OPTIONS,
						EZ_DIFF_OPTIONS,
						{"max-time", required_argument, NULL, 't'},
						{"help", no_argument, NULL, 'h'},
						{0}};

	for (int option;
	     (option = ez_next_option(argc, argv, ":" EZ_MEASURE_LETTERS "h", options, help));) {
		if (option == 't')
			max_time = seconds_option();
		else if (!ez_take_measure_option(&wanted, option))
			ez_take_diff_option(&judged, option);
	}
	if (argc - optind != EZ_SIDES)
		ez_usage_error("give two commands, each in quotes: the one before a change, and "
			       "the one after");
	if (wanted.prepare.count > EZ_SIDES)
		ez_usage_error("give --prepare once for both commands, or once for each");
	for (int side = 0; side < EZ_SIDES; side++)
		take_command(side, argv[optind + side]);
	if (max_time == 0)
		max_time = wanted.runs		       ? INFINITY
			   : judged.request.gate_count ? SECONDS_WITH_GATES
						       : SECONDS_WITHOUT;
	add_gated_events();
	ez_complete_measurement(&wanted);
}

/* A launcher's nodes are more likely to see the working folder than our /tmp. */
static char *make_temporary_folder(void)
{
	const char *parent = wanted.launcher.count ? "." : getenv("TMPDIR");
	char *path = ez_format("%s/.ezpm-compare-XXXXXX", parent && *parent ? parent : "/tmp");

	if (mkdtemp(path))
		return path;
	ez_error("cannot make the folder '%s': %s; name another with -o", path, strerror(errno));
	free(path);
	return NULL;
}

static int plan(int side, const char *folder)
{
	const struct ez_names *prepare = &wanted.prepare;

	folders[side] = ez_format("%s/%s", folder, side_names[side]);
	series[side] = (struct ez_series){
		.wanted = &wanted,
		.program = commands[side].names,
		.folder = folders[side],
		.prepare = prepare->count ? prepare->names[(size_t)side % prepare->count] : NULL,
		.output = EZ_OUTPUT_DISCARDED,
		.temporary = !wanted.folder};
	return ez_plan_series(&series[side]);
}

/* Each side goes first in every other pair, so that neither gains by its place or by a trend. */
static int take_pair(uint64_t number)
{
	int status = 0;

	for (uint64_t turn = 0; status == 0 && turn < EZ_SIDES; turn++) {
		const uint64_t side = (number + turn) % EZ_SIDES;
		EZ_AUTO_NAMES labels = {0};
		ez_names_format(&labels, "compare=%s", side_names[side]);
		status = ez_take_run(&series[side], &labels);
		if (status != 0 && !ez_interruption())
			ez_error("that was the %s command", side_names[side]);
	}
	return status;
}

static bool is_narrow(const struct ez_change *change)
{
	const struct ez_interval *interval = &change->total.interval;

	return !ez_is_comparable(&change->total) || interval->low == interval->high ||
	       interval->high - interval->low <= fmax(NARROW, fabs(interval->change) / 4);
}

/*
 * Small counts, such as of context switches, may never get a narrow interval. So it is the first
 * region's time that decides; or if there is none, or this is a simulation, its first event.
 */
static bool has_narrow_interval(const struct ez_comparison *comparison)
{
	const struct ez_change *chosen = NULL;

	for (size_t i = 0; i < comparison->change_count; i++) {
		const struct ez_change *change = &comparison->changes[i];
		if (wanted.simulate ? change->repeats : !isnan(change->duration))
			return is_narrow(change);
		chosen = chosen ? chosen : change;
	}
	return !chosen || is_narrow(chosen);
}

static bool is_settled(const struct ez_comparison *comparison, uint64_t pairs)
{
	for (size_t i = 0; i < judged.request.gate_count; i++) {
		const struct ez_gate *gate = &judged.request.gates[i];
		if (gate->result == EZ_CANNOT_JUDGE && gate->unsettled &&
		    (!gate->incomplete || pairs < PAIRS_TO_REPORT))
			return false;
	}
	return judged.request.gate_count > 0 || has_narrow_interval(comparison);
}

static double seconds_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* The next line of any kind overwrites it. */
static void show_progress(uint64_t pairs, double seconds)
{
	if (!isatty(STDERR_FILENO))
		return;
	if (wanted.runs)
		fprintf(stderr, "Pair %" PRIu64 " of %" PRIu64 "\033[K\r", pairs + 1, wanted.runs);
	else
		fprintf(stderr, "Pair %" PRIu64 ", %.0f s of %g\033[K\r", pairs + 1, seconds,
			max_time);
}

static bool judge_runs_so_far(struct ez_comparison *comparison)
{
	ez_comparison_free(comparison);
	*comparison = (struct ez_comparison){.request = &judged.request};
	for (int side = 0; side < EZ_SIDES; side++) {
		comparison->sides[side].folder = folders[side];
		comparison->sides[side].name = wanted.folder ? folders[side] : side_names[side];
	}
	return series[EZ_BASE].runs_done > 0 && series[EZ_NEW].runs_done > 0 &&
	       ez_compare(comparison);
}

/* Returns the status of a run that failed, or 0; and sets whether there is a comparison to print.
 */
static int take_pairs(struct ez_comparison *comparison, bool *compared)
{
	const double start = seconds_now();

	for (uint64_t pairs = 0;;) {
		const double pair_start = seconds_now();
		show_progress(pairs, pair_start - start);
		const int status = take_pair(pairs++);
		const double now = seconds_now();
		const bool out_of_time = now - start + (now - pair_start) > max_time;
		const bool last = status != 0 || pairs == wanted.runs || out_of_time;
		if (!last && (wanted.runs || !ez_is_time_to_look(pairs)))
			continue;

		*compared = judge_runs_so_far(comparison);
		if (status != 0 || !*compared)
			return status ? status : EZ_EXIT_NO;
		/* The next pair stops at once, and marks the folder, so that no gate passes. */
		if (ez_interruption())
			continue;
		if (pairs == wanted.runs || (!wanted.runs && is_settled(comparison, pairs)))
			return 0;
		if (out_of_time) {
			ez_names_format(&comparison->notes,
					"The time was up after %s; --max-time allows more.",
					ez_counted(pairs, "pair").text);
			return 0;
		}
	}
}

int ez_compare_main(int argc, char **argv)
{
	struct ez_comparison comparison = {0};
	bool compared = false;
	int status = 0;

	parse_options(argc, argv);
	EZ_AUTO char *folder = wanted.folder ? ez_copy(wanted.folder) : make_temporary_folder();
	if (!folder)
		return EZ_EXIT_NO;

	ez_start_runs();
	for (int side = 0; status == 0 && side < EZ_SIDES; side++)
		status = plan(side, folder);
	if (status == 0)
		status = take_pairs(&comparison, &compared);
	if (!wanted.folder)
		ez_remove_folder(folder);
	ez_end_runs();

	if (isatty(STDERR_FILENO))
		fputs("\033[K", stderr);
	const int verdict = compared ? ez_print_judgement(&comparison, judged.form) : EZ_EXIT_NO;
	ez_comparison_free(&comparison);
	ez_die_if_interrupted();
	return status ? status : verdict;
}
