/* Folds one file's tallies after another into a run's rows. */
#ifndef EZ_REPORT_ADDER_H
#define EZ_REPORT_ADDER_H

#include "report/run.h"

struct ez_adder *ez_start_adding(struct ez_run *run, struct ez_regions *regions,
				 struct ez_measures *measures);

/* host is below the run's host_count. With --by rank, the process belongs to the last group. */
void ez_add_process(struct ez_adder *adder, const struct ez_process *process, size_t host);

/* Completes the rows, and releases the adder. */
void ez_finish_adding(struct ez_adder *adder);

#endif
