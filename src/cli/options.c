/* The options that several subcommands share. */
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "cli/cli.h"
#include "lib/tool.h"

int ez_bad_option(int returned, char *const *argv)
{
	const char *typed = argv[optind - 1];
	if (returned == ':')
		return ez_usage_error("option '%s' needs a value", typed);
	if (!optopt)
		return ez_usage_error("unknown or ambiguous option '%s'", typed);
	if (strncmp(typed, "--", 2) == 0 && strchr(typed, '='))
		return ez_usage_error("option '%.*s' takes no value", (int)strcspn(typed, "="),
				      typed);
	return ez_usage_error("unknown option '-%c'", optopt);
}

int ez_number_option(const char *option, uint64_t least, uint64_t most, uint64_t *number)
{
	const char *rest = optarg;
	if (ez_take_number(&rest, 10, number) && !*rest && *number >= least && *number <= most)
		return 0;
	return ez_usage_error("%s takes a number from %" PRIu64 " to %" PRIu64 ", not '%s'", option,
			      least, most, optarg);
}

int ez_plain_options(int argc, char **argv, const char *help, bool *json, const char **cpu)
{
	static const struct option options[] = {{"cpu", required_argument, NULL, 'c'},
						{"json", no_argument, NULL, 'j'},
						{"help", no_argument, NULL, 'h'},
						{0}};
	for (;;) {
		const int option = getopt_long(argc, argv, ":h", cpu ? options : options + 1, NULL);
		if (option == -1)
			return EZ_GO_ON;
		if (option == 'h') {
			puts(help);
			return EZ_EXIT_YES;
		}
		if (option == 'j')
			*json = true;
		else if (option == 'c' && cpu)
			*cpu = optarg;
		else
			return ez_bad_option(option, argv);
	}
}
