/* What ezpm diff and ezpm compare share: the options that say how to judge, and the output. */
#ifndef EZ_DIFF_OPTIONS_H
#define EZ_DIFF_OPTIONS_H

#include "cli/cli.h"
#include "report/diff/comparison.h"

/* Above every letter and every option of ezpm measure. */
enum ez_diff_option {
	EZ_OPTION_FAIL_ABOVE = 2000,
	EZ_OPTION_FAIL_BELOW,
	EZ_OPTION_REGION,
	EZ_OPTION_DETAILS,
	EZ_OPTION_JSON,
	EZ_OPTION_CSV,
	EZ_OPTION_MARKDOWN
};

/* clang-format off */
#define EZ_DIFF_OPTIONS \
	{"fail-above", required_argument, NULL, EZ_OPTION_FAIL_ABOVE}, \
	{"fail-below", required_argument, NULL, EZ_OPTION_FAIL_BELOW}, \
	{"region", required_argument, NULL, EZ_OPTION_REGION}, \
	{"details", no_argument, NULL, EZ_OPTION_DETAILS}, \
	{"json", no_argument, NULL, EZ_OPTION_JSON}, \
	{"csv", no_argument, NULL, EZ_OPTION_CSV}, \
	{"markdown", no_argument, NULL, EZ_OPTION_MARKDOWN}
/* clang-format on */

#define EZ_DIFF_HELP                                                                               \
	"      --fail-above EVENT=N%[@PATTERN]\n"                                                  \
	"                        fail unless the event is shown to have risen by at most\n"        \
	"                        N% in each region, or each that matches; may be repeated\n"       \
	"      --fail-below EVENT=N%[@PATTERN]\n"                                                  \
	"                        the same for a fall, as of FLOP/s\n"                              \
	"      --region PATTERN  compare only regions that match, as 'solve/*' does;\n"            \
	"                        may be repeated\n"                                                \
	"      --details         also show the rows that did not change\n"                         \
	"      --json            print JSON\n"                                                     \
	"      --csv             print CSV\n"                                                      \
	"      --markdown        print Markdown, for a pull request\n"                             \
	"  -h, --help            show this help\n\n"

/* Starts as {0}. */
struct ez_diff_options {
	struct ez_diff_request request;
	enum ez_diff_option form; /* JSON, CSV or Markdown; or 0 for a table */
};

/* Takes what ez_next_option returned, which must be one of the above. */
void ez_take_diff_option(struct ez_diff_options *options, int option);

/* Returns the exit status. */
int ez_print_judgement(const struct ez_comparison *comparison, enum ez_diff_option form);

#endif
