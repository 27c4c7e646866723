/* The options that several subcommands share. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "cli/cli.h"
#include "common/ratios.h"
#include "lib/tool.h"

static _Noreturn void refuse_option(const char *typed)
{
	if (!optopt)
		ez_usage_error("unknown or ambiguous option '%s'", typed);
	if (strncmp(typed, "--", 2) == 0 && strchr(typed, '='))
		ez_usage_error("option '%.*s' takes no value", (int)strcspn(typed, "="), typed);
	ez_usage_error("unknown option '-%c'", optopt);
}

int ez_next_option(int argc, char **argv, const char *letters, const struct option *options,
		   const char *help)
{
	int option = 0;
	while (option == 0)
		option = getopt_long(argc, argv, letters, options, NULL);
	if (option == ':')
		ez_usage_error("option '%s' needs a value", argv[optind - 1]);
	if (option == '?')
		refuse_option(argv[optind - 1]);
	if (option == 'h' && help) {
		puts(help);
		ez_exit(EZ_EXIT_YES);
	}
	return option == -1 ? 0 : option;
}

bool ez_plain_options(int argc, char **argv, const char *help, const char **cpu)
{
	int json = false;
	const struct option options[] = {{"cpu", required_argument, NULL, 'c'},
					 {"json", no_argument, &json, true},
					 {"help", no_argument, NULL, 'h'},
					 {0}};
	while (ez_next_option(argc, argv, ":h", cpu ? options : options + 1, help) && cpu)
		*cpu = optarg;
	return json;
}

uint64_t ez_number_option(const char *option, uint64_t least, uint64_t most)
{
	const char *rest = optarg;
	uint64_t number;
	if (!ez_take_number(&rest, 10, &number) || *rest || number < least || number > most)
		ez_usage_error("%s takes a number from %" PRIu64 " to %" PRIu64 ", not '%s'",
			       option, least, most, optarg);
	return number;
}

const struct ez_ratio *ez_ratio_option(const char *text)
{
	const struct ez_ratio *ratio = ez_define_ratio(text);
	if (!ratio)
		exit(EZ_EXIT_USAGE);
	return ratio;
}
