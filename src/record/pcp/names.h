/* What events and regions are called in PCP. */
#ifndef REC_PCP_NAMES_H
#define REC_PCP_NAMES_H

#include "record/collector/recording.h"
#include "record/pcp/mapped.h"

/* Each fills MMV_STRINGMAX bytes. Attempts from the second on add their number to the name. */

void rec_event_metric_name(char *name, pid_t pid, const char *event, unsigned attempt);
void rec_region_name(char *name, const json_t *tables, const json_t *tally, unsigned attempt);

/* Adds at most so many bytes of a recording's text, if there is any, and something before it. */
void rec_add_text(char *name, const char *before, const json_t *text, size_t most);

pmUnits rec_units(const json_t *text);

#endif
