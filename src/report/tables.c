/* A report for people, as text or Markdown: which tables it has, and its notes. */
#include "common/lists.h"
#include "report/cells.h"
#include "report/print.h"

/* The first notes are the report's. The others hold for every table of their kind. */
static void print_notes(const struct ez_printer *printer)
{
	const struct ez_report *report = printer->report;
	EZ_AUTO_NAMES notes = {0};
	for (size_t i = 0; i < report->notes.count; i++)
		ez_names_add_once(&notes, report->notes.names[i]);
	if (printer->shows_job_rate && !report->one_thread)
		ez_names_add(
			&notes,
			"A job's rates assume that its threads were in a region at the same time.");
	bool has_lines = false;
	for (size_t i = 0; i < report->count; i++)
		has_lines |= report->shown[i]->kind == EZ_SOURCE_LINE;
	if (has_lines)
		ez_names_add(&notes,
			     "An optimizer may merge calls of ezpm_begin, so that a line carries "
			     "other lines' counts. Named regions are safe from that.");

	if (printer->flags_shown || notes.count)
		ez_gap();
	ez_print_legend(printer);
	for (size_t i = 0; i < notes.count; i++)
		ez_paragraph("Note:", 6, "%s", notes.names[i]);
}

static void print_summary(struct ez_printer *printer)
{
	ez_print_overview(printer, &printer->report->ranked_regions);
	ez_print_overview(printer, &printer->report->ranked_functions);
}

void ez_print_tables(const struct ez_report *report, bool details)
{
	/* A lone region's table fits a screen, and says more than one line would. */
	const bool is_lone = report->count + report->ranked_regions.hidden_count +
				     report->ranked_functions.hidden_count ==
			     1;
	struct ez_printer printer = {.report = report,
				     .details = details || is_lone || !report->ranked_regions.cost};
	EZ_AUTO char *title = ez_report_title(report);
	if (ez_is_markdown())
		ez_heading(title, NULL);
	else
		ez_paragraph("", 0, "%s", title);

	/* On a terminal, the tables would scroll the overview away. */
	const bool overview_last = ez_terminal_width() > 0;
	if (!is_lone && !overview_last)
		print_summary(&printer);
	for (size_t i = 0; printer.details && i < report->count; i++)
		ez_print_details(&printer, report->shown[i]);
	if (!is_lone && overview_last)
		print_summary(&printer);
	ez_print_limits(report);
	print_notes(&printer);
}

void ez_print_job_list(const struct ez_jobs *jobs)
{
	struct libscols_table *table = ez_new_table();
	for (size_t i = 0; i < jobs->count; i++) {
		const struct ez_job *job = &jobs->jobs[i];
		EZ_AUTO char *program = ez_format("%s%s", basename(job->processes->program),
						  job->processes->simulated ? " (simulated)" : "");
		EZ_ADD_CELLS(table, {"JOB", ez_digits(job->number).text, SCOLS_FL_RIGHT},
			     {"STARTED", ez_date(job->started).text, 0},
			     {"PROCESSES", ez_digits(ez_processes_found(job)).text, SCOLS_FL_RIGHT},
			     {"PROGRAM", program, 0}, {"ID", job->processes->job, 0});
	}
	ez_print_table(table);
}
