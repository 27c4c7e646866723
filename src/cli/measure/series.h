/* All the runs and passes of one ezpm measure. */
#ifndef EZ_MEASURE_SERIES_H
#define EZ_MEASURE_SERIES_H

#include <stdbool.h>
#include <stdint.h>

#include "cli/event_list.h"

struct ez_measurement {
	const char *folder;
	uint64_t runs;
	struct ez_names events, ratios;
	struct ez_groups braced;
	struct ez_names launcher, record_options; /* words of the command line */
	char *const *program;
	bool output_to_stderr;
};

/*
 * Runs the program, and lists the files of the runs that succeeded. Returns an exit status. If a
 * signal stopped it, that is in *interruption.
 */
int ez_run_series(const struct ez_measurement *measurement, struct ez_names *files,
		  int *interruption);

#endif
