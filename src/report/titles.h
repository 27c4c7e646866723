/* What threads, regions and reports are called. A char * is released with free. */
#ifndef EZ_REPORT_TITLES_H
#define EZ_REPORT_TITLES_H

#include "report/report.h"
#include "report/words.h"

/* As in "r3.t1", with only the parts that this job needs. */
struct ez_word ez_group_name(const struct ez_run *run, const struct ez_group *group);

/* Its title, cut down for a table if it has a long function name. */
char *ez_short_name(const struct ez_region *region);

/* The command, or else the program. Markdown is often public, so there it has no arguments. */
const char *ez_command_text(const struct ez_process *process);

char *ez_report_title(const struct ez_report *report);

#endif
