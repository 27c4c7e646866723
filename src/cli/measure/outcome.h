/* What one run of the program has left in its folder. */
#ifndef EZ_MEASURE_OUTCOME_H
#define EZ_MEASURE_OUTCOME_H

#include <stdbool.h>

#include "common/strings.h"

/* Starts as {0}. */
struct ez_pass_outcome {
	struct ez_names dropped; /* events of -e that some thread had no room for */
	struct ez_names refused; /* the program's own events, if they did not fit together */
};

/*
 * Moves the recordings from one folder to the other, and adds their new paths to the list. Fills in
 * the outcome unless it is null. Returns an exit status.
 */
int ez_collect_pass(const char *from, const char *to, struct ez_names *paths,
		    struct ez_pass_outcome *outcome);

/* Leaves a failed run's folder, even if empty, for ezpm diff to see. Returns whether it has counts.
 */
bool ez_mark_unfinished(const char *folder);

#endif
