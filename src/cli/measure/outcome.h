/* What one pass has left in its folder. */
#ifndef EZ_MEASURE_OUTCOME_H
#define EZ_MEASURE_OUTCOME_H

#include <stdbool.h>

#include "common/strings.h"

/* Starts as {0}. */
struct ez_pass_outcome {
	struct ez_names files;
	int status;	       /* of a rank that failed, which a launcher may not pass on */
	char *gap;	       /* why the launch was not counted whole, or null */
	bool crowded;	       /* the whole run lost its hardware counters */
	unsigned busy_threads; /* on one host, if it was simulated */

	/* Only if the tables are read */
	bool has_regions;
	struct ez_names dropped; /* events of -e that some thread had no room for */
	struct ez_names refused; /* the program's own events, if they did not fit together */
};

/* Returns false if there is no recording, or one that cannot be read, and says which. */
bool ez_read_outcome(const char *folder, bool with_tables, struct ez_pass_outcome *outcome);
void ez_outcome_free(struct ez_pass_outcome *outcome);

#endif
