/* Reports as JSON and CSV. docs/report.md explains each field. */
#ifndef EZ_REPORT_EXPORT_H
#define EZ_REPORT_EXPORT_H

#include "report/ranking.h"

enum ez_syntax {
	EZ_JSON,
	EZ_CSV
};

void ez_export_job(const struct ez_ranking *ranking, const struct ez_report *report,
		   enum ez_syntax syntax);
void ez_export_runs(const struct ez_ranking *ranking, enum ez_syntax syntax);
void ez_export_job_list(const struct ez_jobs *jobs, enum ez_syntax syntax);

#endif
