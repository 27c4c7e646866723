/* Starting the collector, so that the program has no sign of it. */
#ifndef REC_SPAWN_H
#define REC_SPAWN_H

#define REC_COLLECTOR_OPTION "--collector" /* of ezpm record */

/*
 * The collector gets the arena as its input, and has all signals blocked. It writes 0 or an errno
 * to its output, as an int, once it is ready. That is what this returns.
 */
int rec_spawn_collector(int arena);

#endif
