/* Folds one file's tallies after another into a run's rows. */
#ifndef EZ_REPORT_ADDER_H
#define EZ_REPORT_ADDER_H

#include "report/report.h"

/* With --by rank, the process belongs to the last of the run's groups. */
void ez_add_process(struct ez_report *report, struct ez_run *run, const struct ez_process *process);

/* After the last process. */
void ez_complete_rows(struct ez_report *report, const struct ez_run *run);

#endif
