/* A report as heat maps: one for each event, with ranks across and regions down. */
#ifndef EZ_REPORT_HEAT_MAP_H
#define EZ_REPORT_HEAT_MAP_H

#include "report/ranking.h"

void ez_print_heat_map(const struct ez_ranking *ranking, const struct ez_report *report);

#endif
