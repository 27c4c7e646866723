/* What events and regions are called in PCP. */
#ifndef REC_PCP_NAMES_H
#define REC_PCP_NAMES_H

#include "record/collector/recording.h"
#include "record/pcp/mapped.h"

/* Each fills MMV_STRINGMAX bytes. Attempts from the second on add their number to the name. */

void rec_event_metric_name(char *name, pid_t pid, const char *event, unsigned attempt);
void rec_region_name(char *name, const struct rec_recording *recording, const struct rec_node *node,
		     unsigned attempt);

/* Keeps what a terminal simply shows, and turns other bytes into '?'. */
void rec_printable(char *text);

pmUnits rec_units(const char *unit);

#endif
