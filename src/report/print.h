/* The forms of a report on stdout. docs/report.md and docs/formats.md explain them. */
#ifndef EZ_REPORT_PRINT_H
#define EZ_REPORT_PRINT_H

#include "report/report.h"
#include "report/roofline.h"

/* These take a report that is ranked, and the heat map one of a single job. */
void ez_print_tables(const struct ez_report *report, bool details);
void ez_print_heat_map(const struct ez_report *report);
void ez_print_limits(const struct ez_report *report);

/* If there is nothing to draw, it says what to run and returns false. */
bool ez_print_roofline(const struct ez_report *report);
struct ez_roofline_point ez_point_of(const struct ez_report *report,
				     const struct ez_region *region);

void ez_print_job_list(const struct ez_jobs *jobs);

/* As JSON, or else as CSV. */
void ez_export(const struct ez_report *report, bool json);
void ez_export_job_list(const struct ez_jobs *jobs, bool json);

#endif
