/* Reports for a terminal. */
#ifndef EZ_REPORT_TABLES_H
#define EZ_REPORT_TABLES_H

#include "report/ranking.h"

/* report is that of the summary's only job; or null, for medians over all its runs. */
void ez_print_tables(const struct ez_ranking *ranking, const struct ez_report *report);

void ez_print_job_list(const struct ez_jobs *jobs);

#endif
