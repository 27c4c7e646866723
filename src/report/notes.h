/* What the reader has to know before trusting the numbers. */
#ifndef EZ_REPORT_NOTES_H
#define EZ_REPORT_NOTES_H

#include "report/report.h"

/* Notes failures only with EZ_FLAG_FAILED in flags, and dropped events with EZ_FLAG_PARTIAL. */
void ez_note_run(const struct ez_run *run, unsigned flags, struct ez_names *notes);

/* These add to a finished report: its runs' notes, each once; and what concerns no single run. */
void ez_note_runs(struct ez_report *report);
void ez_note_report(struct ez_report *report);

#endif
