/* Measures the most FLOPs and bytes that this machine gets through in a second. */
#ifndef EZ_ROOFS_H
#define EZ_ROOFS_H

#include <jansson.h>

/*
 * Takes a second or two, on the CPUs that this process may use, and with no more threads than
 * those. The result is a recording's "roofs". It is null after a failure, which has been reported.
 */
json_t *ez_measure_roofs(unsigned threads);

#endif
