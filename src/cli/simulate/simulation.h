/* Running programs under the simulator, for the commands that do. */
#ifndef EZ_SIMULATION_H
#define EZ_SIMULATION_H

#include <stdint.h>

#include "common/json.h"
#include "common/strings.h"
#include "simulator/protocol.h"

struct ez_simulation {
	const char *caches; /* from ez_caches_option, or null for the default sizes */
	bool models;	    /* from the start, and not only once the program asks for them */
	bool functions;
	const char *totals; /* an empty folder for ez_read_simulated_totals, or null */
};

/*
 * Takes the value of --caches, or ends the process with a usage error. Equal sizes give equal
 * text, which lasts until the next call.
 */
const char *ez_caches_option(const char *text);

/* Why the simulator cannot run here, and what to install; or null. The second says it. */
const char *ez_simulator_obstacle(void);
bool ez_can_simulate(void);

/* In place of execvp. It returns only after saying what failed, with the exit status for that. */
int ez_exec_simulated(const struct ez_simulation *simulation, char *const *program);

/* To follow an exec, Valgrind starts ezpm with its own command line, which begins with this. */
#define EZ_TOOL_OPTION "--tool=ezpm"
int ez_exec_simulator(char **arguments);

struct ez_simulated_counts {
	char *name; /* a function's, or null */
	uint64_t counts[EZ_SIM_COUNTERS];
};

/* Of all processes that ran with one folder. ez_simulated_count gives an event's share. */
struct ez_simulated_totals {
	struct ez_simulated_counts whole_run;
	size_t function_count;
	struct ez_simulated_counts *functions; /* each name once */
	size_t busy_threads; /* with at least a twentieth of the busiest one's instructions */
	size_t unfinished;   /* processes whose counts are missing */
};

struct ez_simulated_totals ez_read_simulated_totals(const char *folder);
void ez_simulated_totals_free(struct ez_simulated_totals *totals);

#endif
