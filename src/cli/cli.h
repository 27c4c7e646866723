/* The subcommands, and the options that they share. */
#ifndef EZ_CLI_H
#define EZ_CLI_H

#include <stdbool.h>
#include <stdint.h>

#include "common/event_list.h"
#include "common/json.h"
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
int ez_diff_main(int argc, char **argv);

/* For getopt_long's '?' and ':'; put ':' at the front of its option string. EZ_EXIT_USAGE. */
int ez_bad_option(int returned, char *const *argv);

/* Takes optarg as the value of this option. Returns 0 or EZ_EXIT_USAGE. */
int ez_number_option(const char *option, uint64_t least, uint64_t most, uint64_t *number);

/* Takes --help, --json and, unless cpu is null, --cpu. Returns an exit status, or EZ_GO_ON. */
#define EZ_GO_ON (-1)
int ez_plain_options(int argc, char **argv, const char *help, bool *json, const char **cpu);

#endif
