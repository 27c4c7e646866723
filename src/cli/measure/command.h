/* Starts a series' program once, after the command of --prepare and through the launcher. */
#ifndef EZ_MEASURE_COMMAND_H
#define EZ_MEASURE_COMMAND_H

#include "cli/measure/series.h"

/* These return an exit status, which is not 0 after an interruption. */

/* Under ezpm record, into the series' pass_folder. index is the pass's place in the plan. */
int ez_record_pass(const struct ez_series *series, size_t index, const struct ez_pass *pass,
		   const struct ez_names *labels);

int ez_warm_up(const struct ez_series *series);

#endif
