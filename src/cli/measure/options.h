/* The options that say how to measure, for ezpm measure and ezpm compare. */
#ifndef EZ_MEASURE_OPTIONS_H
#define EZ_MEASURE_OPTIONS_H

#include "cli/cli.h"

/* Starts as {0}. */
struct ez_measurement {
	const char *folder; /* null without -o */
	uint64_t runs;	    /* 0 without -n */
	uint64_t warmups;
	struct ez_names prepare; /* a shell command for each --prepare */
	struct ez_names events, ratios;
	struct ez_groups braced;
	struct ez_names launcher, record_options; /* words of command lines */
	const char *caches;			  /* null without --simulate */
	bool simulate, functions;
	bool simulation_helps; /* with an event that a set had to leave out */
	bool roofs;	       /* the events include @roofline */
};

/* Above every letter, so that they do not clash with a command's other options. */
enum ez_measure_option {
	EZ_OPTION_LAUNCHER = 1000,
	EZ_OPTION_RATIO,
	EZ_OPTION_WARMUP,
	EZ_OPTION_PREPARE,
	EZ_OPTION_SIMULATE,
	EZ_OPTION_CACHES,
	EZ_OPTION_FUNCTIONS,
	EZ_OPTION_ALL_THREADS,
	EZ_OPTION_CALLER_DEPTH,
	EZ_OPTION_LABEL,
	EZ_OPTION_PCP
};

#define EZ_MEASURE_LETTERS "e:n:o:"

/* clang-format off */
#define EZ_MEASURE_OPTIONS \
	{"events", required_argument, NULL, 'e'}, \
	{"runs", required_argument, NULL, 'n'}, \
	{"output", required_argument, NULL, 'o'}, \
	{"launcher", required_argument, NULL, EZ_OPTION_LAUNCHER}, \
	{"ratio", required_argument, NULL, EZ_OPTION_RATIO}, \
	{"warmup", required_argument, NULL, EZ_OPTION_WARMUP}, \
	{"prepare", required_argument, NULL, EZ_OPTION_PREPARE}, \
	{"simulate", no_argument, NULL, EZ_OPTION_SIMULATE}, \
	{"caches", required_argument, NULL, EZ_OPTION_CACHES}, \
	{"functions", no_argument, NULL, EZ_OPTION_FUNCTIONS}, \
	{"all-threads", no_argument, NULL, EZ_OPTION_ALL_THREADS}, \
	{"caller-depth", required_argument, NULL, EZ_OPTION_CALLER_DEPTH}, \
	{"label", required_argument, NULL, EZ_OPTION_LABEL}, \
	{"pcp", no_argument, NULL, EZ_OPTION_PCP}
/* clang-format on */

/* All but -n and -o, which each command explains itself. */
#define EZ_MEASURE_HELP                                                                            \
	"  -e, --events LIST     count these events, or sets like @flops; may be repeated\n"       \
	"      --ratio [NAME=]EVENT/EVENT\n"                                                       \
	"                        count both events in one pass, and report their ratio\n"          \
	"      --simulate        count under the simulator, and time a native pass\n"              \
	"      --caches SIZES    simulate caches of these sizes (32K,1M,32M)\n"                    \
	"      --functions       with --simulate, add a row for each function\n"                   \
	"      --launcher WORDS  start each run through these, as in 'mpirun -n 4'\n"              \
	"      --warmup N        first run the program N times without counting (0)\n"             \
	"      --prepare COMMAND run this shell command before each start of the program\n"        \
	"      --all-threads     let a serial named region count every thread\n"                   \
	"      --caller-depth N  take the region from N calls above ezpm_begin (0)\n"              \
	"      --label KEY=VALUE keep this with the recordings\n"                                  \
	"      --pcp             also publish the totals to Performance Co-Pilot\n"

/* These three end the process with a usage error if something is wrong. */

/* Takes what ez_next_option returned. Returns false if it is none of the options above. */
bool ez_take_measure_option(struct ez_measurement *measurement, int option);

/* After the last option: expands the sets, and fills in the defaults but for folder and runs. */
void ez_complete_measurement(struct ez_measurement *measurement);

/* Splits a command into words as a shell would. what names it in a message. */
struct ez_names ez_split_command(const char *what, const char *text);

#endif
