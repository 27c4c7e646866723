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
	struct ez_names launcher, record_options, report_command; /* words of command lines */
	char *const *program;
	bool output_to_stderr;
};

/* Runs the program, and reports the runs that succeeded. Returns an exit status. */
int ez_run_series(struct ez_measurement *measurement);

#endif
