/* What the simulator shares with the library and the command. It needs no other header. */
#ifndef EZ_SIMULATOR_PROTOCOL_H
#define EZ_SIMULATOR_PROTOCOL_H

enum ez_sim_counter {
	EZ_SIM_INSTRUCTIONS,
	EZ_SIM_LOADS,
	EZ_SIM_STORES,
	EZ_SIM_BYTES_LOADED,
	EZ_SIM_BYTES_STORED,
	EZ_SIM_CONDITIONAL,
	EZ_SIM_TAKEN,	      /* of the conditional branches */
	EZ_SIM_UNCONDITIONAL, /* with calls and returns */
	EZ_SIM_FLOPS_SINGLE,
	EZ_SIM_FLOPS_DOUBLE,
	EZ_SIM_FLOPS_VECTOR, /* those of the two above that vector instructions did */

	/* These come from the models, and stand still while those are off. */
	EZ_SIM_L1_LOAD_MISSES,
	EZ_SIM_L1_STORE_MISSES,
	EZ_SIM_L2_LOAD_MISSES,
	EZ_SIM_L2_STORE_MISSES,
	EZ_SIM_L3_LOAD_MISSES,
	EZ_SIM_L3_STORE_MISSES,
	EZ_SIM_MEMORY_BYTES,
	EZ_SIM_BRANCH_MISSES,
	EZ_SIM_CYCLES,

	EZ_SIM_COUNTERS
};

#define EZ_SIM_FIRST_MODELLED EZ_SIM_L1_LOAD_MISSES

/* Valgrind's client requests. Outside the simulator, each gives 0. */
enum ez_sim_request {
	/* Gives EZ_SIM_VERSION. */
	EZ_SIM_IDENTIFY = 'E' << 24 | 'Z' << 16,
	/* Turns the models on, for the rest of the process. Gives 1. */
	EZ_SIM_START_MODELS,
	/*
	 * Takes a thread id, or 0 for the caller, and where to store its EZ_SIM_COUNTERS totals, of
	 * 64 bits each. Gives 1, or 0 if there is no such thread.
	 */
	EZ_SIM_READ,
};

/* Rises with every change to the counters or the requests. */
#define EZ_SIM_VERSION 1

/* The value of the tool's --caches: three sizes in bytes, K or M. */
#define EZ_DEFAULT_CACHES "32K,1M,32M"

/*
 * With --totals=FOLDER, each program and each forked child makes a file there as it starts, and
 * fills it in as it exits or calls exec. It has these lines, where COUNTS is EZ_SIM_COUNTERS
 * numbers:
 *
 *   thread TID COUNTS      for each thread that the process has had
 *   function COUNTS NAME   with --functions=yes; a name may come more than once
 *   end                    missing if the process is still running, or was killed
 */

#endif
