/* ezpm simulate: becomes the program, under the simulator. */
#include "cli/cli.h"
#include "cli/simulate/simulation.h"

static const char help[] =
	"Usage: ezpm simulate [OPTION]... [--] PROGRAM [ARGUMENT]...\n"
	"Run a program on a simulated CPU, where libezpm counts with no PMU.\n"
	"Instructions, FLOPs, loads, stores, bytes and branches are exact. Cycles and\n"
	"misses are modelled.\n\n"
	"      --caches L1,L2,L3  the sizes of the modelled caches (" EZ_DEFAULT_CACHES ")\n"
	"  -h, --help             show this help\n\n"
	"For a program that does not call libezpm, use 'ezpm measure --simulate'.\n"
	"Exit status: the program's, 1 if there is no simulator, or 2 for bad usage.\n"
	"Example: mpirun -n 4 ezpm simulate ./app";

int ez_simulate_main(int argc, char **argv)
{
	static const struct option options[] = {
		{"caches", required_argument, NULL, 'c'}, {"help", no_argument, NULL, 'h'}, {0}};
	struct ez_simulation simulation = {0};

	while (ez_next_option(argc, argv, "+:h", options, help))
		simulation.caches = ez_caches_option(optarg);
	if (optind == argc)
		ez_usage_error("name the program to run");
	return ez_exec_simulated(&simulation, argv + optind);
}
