/* One line for each region, as a tree. */
#ifndef EZ_REPORT_OVERVIEW_H
#define EZ_REPORT_OVERVIEW_H

#include "report/cells.h"
#include "report/ranking.h"

/* Prints nothing if it would only repeat the table of a single region. */
void ez_print_overview(struct ez_printer *printer, const struct ez_ranking *ranking);

#endif
