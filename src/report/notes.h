/* What the reader has to know before trusting the numbers. */
#ifndef EZ_REPORT_NOTES_H
#define EZ_REPORT_NOTES_H

#include "report/summary.h"

void ez_note_job(const struct ez_report *report, struct ez_names *notes);
void ez_note_failures(const struct ez_report *report, struct ez_names *notes);
void ez_note_drops(const struct ez_report *report, struct ez_names *notes);

/* Adds to a finished summary's notes what concerns no single job. */
void ez_note_summary(struct ez_summary *summary);

#endif
