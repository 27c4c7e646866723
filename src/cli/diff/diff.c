/* ezpm diff: what changed between two folders of runs, and whether that should fail a build. */
#include "cli/diff/options.h"

static const char help[] =
	"Usage: ezpm diff [OPTION]... BASE NEW\n"
	"Compare two folders of runs, region by region: the medians, the change, and its\n"
	"confidence interval. That takes 4 runs on each side, or one for a count that\n"
	"repeats, such as instructions. 'ezpm compare' also takes the runs.\n\n"
	"  -e, --events LIST     compare only these events and ratios\n"
	"      --ratio [NAME=]EVENT/EVENT\n"
	"                        compare this ratio too\n" //
	EZ_DIFF_HELP
	"Exit status: 0, 1 if a gate fails or nothing can be compared, 2 for bad usage.\n"
	"Example: ezpm diff --fail-above instructions=1% base new";

int ez_diff_main(int argc, char **argv)
{
	static const struct option options[] = {{"events", required_argument, NULL, 'e'},
						{"ratio", required_argument, NULL, 'r'},
						EZ_DIFF_OPTIONS,
						{"help", no_argument, NULL, 'h'},
						{0}};
	static struct ez_diff_options wanted;
	static struct ez_comparison comparison = {.request = &wanted.request};

	for (int option; (option = ez_next_option(argc, argv, ":e:h", options, help));) {
		if (option == 'e')
			ez_split_events(optarg, &wanted.request.events, NULL);
		else if (option == 'r')
			ez_ratio_option(optarg);
		else
			ez_take_diff_option(&wanted, option);
	}
	if (argc - optind != EZ_SIDES)
		ez_usage_error("name two folders: the runs before a change, and those after");
	for (int side = 0; side < EZ_SIDES; side++)
		comparison.sides[side].name = comparison.sides[side].folder = argv[optind + side];

	return ez_compare(&comparison) ? ez_print_judgement(&comparison, wanted.form) : EZ_EXIT_NO;
}
