/* What limits the costliest regions and functions, where their figures show that. */
#ifndef EZ_REPORT_LIMITS_H
#define EZ_REPORT_LIMITS_H

#include "report/report.h"

/* These take a report that is ranked. The second returns false if there is nothing to draw. */
void ez_print_limits(const struct ez_report *report);
bool ez_print_report_roofline(const struct ez_report *report);

#endif
