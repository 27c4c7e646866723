/* ezpm diff: what changed between two folders of runs, and whether that should fail a build. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "report/diff/comparison.h"

static const char help[] =
	"Usage: ezpm diff [OPTION]... BASE NEW\n"
	"Compare two folders of runs, region by region: the medians, their spreads, the\n"
	"change, and whether it is more than noise. That takes 4 runs on each side.\n\n"
	"  -e, --events LIST          compare only these events and ratios\n"
	"      --fail-above EVENT=N%  fail if the event rose by more than that in a\n"
	"                             region, or cannot be judged; may be repeated\n"
	"      --region PATTERN       compare only regions that match, as 'solve/*' does;\n"
	"                             may be repeated\n"
	"      --ratio [NAME=]EVENT/EVENT\n"
	"                             compare this ratio too\n"
	"      --json                 print JSON\n"
	"      --csv                  print CSV\n"
	"      --markdown             print Markdown, for a pull request\n"
	"  -h, --help                 show this help\n\n"
	"Exit status: 0, 1 if a gate fails or nothing can be compared, 2 for bad usage.\n"
	"Example: ezpm diff --fail-above instructions=1% base new";

enum form {
	TABLES,
	JSON,
	CSV,
	MARKDOWN
};

/* An event may have a = of its own, so the last one counts. */
static void add_gate(struct ez_comparison *comparison, const char *text)
{
	const char *equals = strrchr(text, '=');
	struct ez_gate *gate = EZ_APPEND(comparison->gates, comparison->gate_count);
	double percent = NAN;
	int end = 0;

	gate->event = ez_copy_trimmed(text, equals ? (size_t)(equals - text) : 0);
	if (!equals || !*gate->event || sscanf(equals + 1, "%lf %% %n", &percent, &end) != 1 ||
	    end == 0 || equals[1 + end] || !isfinite(percent) || percent < 0)
		ez_usage_error("--fail-above takes an event and a percentage, as in "
			       "instructions=1.5%%; not '%s'",
			       text);
	gate->limit = percent / 100;
}

static enum form parse(int argc, char **argv, struct ez_comparison *comparison)
{
	static const struct option options[] = {{"events", required_argument, NULL, 'e'},
						{"fail-above", required_argument, NULL, 'f'},
						{"region", required_argument, NULL, 'g'},
						{"ratio", required_argument, NULL, 'r'},
						{"json", no_argument, NULL, JSON},
						{"csv", no_argument, NULL, CSV},
						{"markdown", no_argument, NULL, MARKDOWN},
						{"help", no_argument, NULL, 'h'},
						{0}};
	enum form form = TABLES;

	for (int option; (option = ez_next_option(argc, argv, ":e:h", options, help));) {
		if (option == 'e')
			ez_split_events(optarg, &comparison->events, NULL);
		else if (option == 'f')
			add_gate(comparison, optarg);
		else if (option == 'g')
			ez_names_add(&comparison->patterns, optarg);
		else if (option == 'r')
			ez_ratio_option(optarg);
		else if (form == TABLES || form == (enum form)option)
			form = (enum form)option;
		else
			ez_usage_error("choose one of --json, --csv and --markdown");
	}
	if (argc - optind != EZ_SIDES)
		ez_usage_error("name two folders: the runs before a change, and those after");
	comparison->folders[EZ_BASE] = argv[optind];
	comparison->folders[EZ_NEW] = argv[optind + 1];
	return form;
}

static bool compared_anything(const struct ez_comparison *comparison)
{
	for (size_t i = 0; i < comparison->change_count; i++)
		if (!isnan(comparison->changes[i].change))
			return true;
	return false;
}

static int diff(struct ez_comparison *comparison, enum form form)
{
	if (!ez_compare(comparison))
		return EZ_EXIT_NO;
	const bool passed = ez_apply_gates(comparison) <= EZ_PASSED;
	if (form == TABLES)
		ez_print_diff_tables(comparison);
	else if (form == MARKDOWN)
		ez_print_diff_markdown(comparison);
	else
		ez_export_diff(comparison, form == JSON);
	/* The output may be going to a file, and a failed build's log should say why. */
	for (size_t i = 0; form != TABLES && i < comparison->notes.count; i++)
		ez_error("%s", comparison->notes.names[i]);
	for (size_t i = 0; form != TABLES && i < comparison->verdicts.count; i++)
		ez_error("%s", comparison->verdicts.names[i]);
	const bool whole = comparison->reports[EZ_BASE].jobs.skipped.count == 0 &&
			   comparison->reports[EZ_NEW].jobs.skipped.count == 0;
	return passed && whole && compared_anything(comparison) ? EZ_EXIT_YES : EZ_EXIT_NO;
}

int ez_diff_main(int argc, char **argv)
{
	struct ez_comparison comparison = {0};
	const enum form form = parse(argc, argv, &comparison);
	const int status = diff(&comparison, form);

	ez_comparison_free(&comparison);
	return status;
}
