/* The subcommands, and the options that they share. */
#ifndef EZ_CLI_H
#define EZ_CLI_H

#include <getopt.h>
#include <stdbool.h>
#include <stdint.h>

#include "cli/event_list.h"
#include "common/json.h"
#include "common/lists.h"
#include "common/messages.h"
#include "common/output.h"

#define EZ_DEFAULT_FOLDER "ezpm-run" /* of record and report */
#define EZ_MOST_TOP 1000000000	     /* for --top */

/*
 * argv[0] is the subcommand's name, getopt is fresh and silent, and only LC_CTYPE follows the
 * user's locale. main reports a failure to write stdout.
 */
int ez_doctor_main(int argc, char **argv);
int ez_list_main(int argc, char **argv);
int ez_check_main(int argc, char **argv);
int ez_explain_main(int argc, char **argv);
int ez_import_events_main(int argc, char **argv);
int ez_test_source_main(int argc, char **argv);
int ez_record_main(int argc, char **argv);
int ez_report_main(int argc, char **argv);
int ez_measure_main(int argc, char **argv);
int ez_simulate_main(int argc, char **argv);
int ez_diff_main(int argc, char **argv);
int ez_compare_main(int argc, char **argv);

/*
 * getopt_long, whose letters must start with ':' (after any '+' or '-'). Returns 0 after the last
 * option, and passes over those that set a flag. A bad option ends the process. So does 'h', after
 * printing help, unless that is null.
 */
int ez_next_option(int argc, char **argv, const char *letters, const struct option *options,
		   const char *help);

/* Takes --help, --json and, unless cpu is null, --cpu. Returns whether there was a --json. */
bool ez_plain_options(int argc, char **argv, const char *help, const char **cpu);

/* These take a value, or end the process with a usage error. */
uint64_t ez_number_option(const char *option, uint64_t least, uint64_t most); /* from optarg */
const struct ez_ratio *ez_ratio_option(const char *text);

#endif
