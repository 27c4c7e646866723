/* The tables of --by. They may have a million lines, for which libsmartcols takes 8 s. */
#ifndef EZ_REPORT_TABLE_BY_H
#define EZ_REPORT_TABLE_BY_H

#include "report/cells.h"

/* For one region and measure. */
void ez_print_groups(struct ez_printer *printer, const struct ez_region_totals *totals,
		     const struct ez_series *series, bool with_self);

#endif
