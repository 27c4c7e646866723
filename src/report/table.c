/* The report for a terminal. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "report/cells.h"

#define WIDEST_SHARED_NAME 24

static char *marked_measure(struct ez_printer *printer, const struct ez_figures *figures)
{
	char *name = ez_measure_title(figures->measure);
	ez_append(&name, "%s", ez_marks(printer, figures).text);
	return name;
}

static struct libscols_table *region_table(const struct ez_printer *printer)
{
	struct libscols_table *table = ez_new_table();
	scols_table_set_column_separator(table, " ");
	/* On a narrow terminal, whole columns would vanish. */
	scols_table_set_termforce(table, SCOLS_TERMFORCE_NEVER);
	/* A padded title sets the least width; libsmartcols ignores its hint for narrow cells. */
	char *names = ez_format("%-*s", printer->name_width, "EVENT");
	char *figures =
		ez_format("%*s %s", EZ_AMOUNT_WIDTH, "TOTAL", ez_spread_titles(printer).text);
	ez_add_column(table, names, 0);
	ez_add_column(table, figures, 0);
	free(names);
	free(figures);
	return table;
}

static void print_region(struct ez_printer *printer, const struct ez_region_totals *totals)
{
	char *detail = ez_format("%s in %s", ez_counted(totals->calls.all.counted, "interval").text,
				 ez_counted(totals->calls.all.parts, "thread").text);
	ez_print_heading(totals, detail);
	free(detail);

	struct libscols_table *table = region_table(printer);
	struct ez_figures *shown = EZ_ZEROED(totals->series_count, struct ez_figures);
	size_t count = 0;
	for (size_t i = 0; i < totals->series_count; i++) {
		const struct ez_series *series = totals->series[i];
		if (!ez_was_tried(series))
			continue;
		struct ez_figures *figures = &shown[count++];
		*figures = ez_figures_of(printer->report, totals, series);
		char *name = marked_measure(printer, figures);
		struct libscols_line *row = ez_add_row(table, NULL);
		ez_set_cell(row, 0, "%s", name);
		ez_set_cell(row, 1, "%*s %s", EZ_AMOUNT_WIDTH,
			    ez_amount(figures->total, figures->measure).text,
			    ez_spread(printer, figures).text);
		free(name);
	}
	ez_print_table(table);
	ez_print_fates(shown, count);
	free(shown);
}

static void measure_columns(struct ez_printer *printer)
{
	const struct ez_report *report = printer->report;
	for (size_t i = 0; i < report->thread_count; i++) {
		int width = (int)strlen(ez_thread_name(report, &report->threads[i]).text);
		printer->thread_width =
			width > printer->thread_width ? width : printer->thread_width;
	}
	for (size_t i = 0; report->view == EZ_BY_REGION && i < report->total_count; i++) {
		const struct ez_region_totals *totals = &report->totals[i];
		for (size_t j = 0; j < totals->series_count; j++) {
			const struct ez_series *series = totals->series[j];
			if (!ez_was_tried(series))
				continue;
			const struct ez_figures all = ez_figures_of(report, totals, series);
			char *name = marked_measure(printer, &all);
			if ((int)strlen(name) > printer->name_width &&
			    strlen(name) <= WIDEST_SHARED_NAME)
				printer->name_width = (int)strlen(name);
			free(name);
		}
	}
}

void ez_print_tables(const struct ez_report *report)
{
	struct ez_printer printer = {.report = report, .thread_width = (int)strlen("AT")};
	measure_columns(&printer);
	char *title = ez_report_title(report);
	ez_paragraph("", 0, "%s", title);
	free(title);

	for (size_t i = 0; i < report->total_count; i++) {
		const struct ez_region_totals *totals = &report->totals[i];
		if (report->view == EZ_BY_REGION)
			print_region(&printer, totals);
		else
			for (size_t j = 0; j < totals->series_count; j++)
				if (ez_was_tried(totals->series[j]))
					ez_print_groups(&printer, totals, totals->series[j]);
	}

	if (printer.flags_shown || report->notes.count)
		putchar('\n');
	ez_print_legend(&printer);
	for (size_t i = 0; i < report->notes.count; i++)
		ez_paragraph("Note:", 6, "%s", report->notes.names[i]);
}

void ez_print_jobs(const struct ez_jobs *jobs)
{
	struct libscols_table *table = ez_new_table();
	ez_add_column(table, "JOB", SCOLS_FL_RIGHT);
	ez_add_column(table, "STARTED", 0);
	ez_add_column(table, "PROCESSES", SCOLS_FL_RIGHT);
	ez_add_column(table, "PROGRAM", 0);
	ez_add_column(table, "ID", 0);
	for (size_t i = 0; i < jobs->count; i++) {
		const struct ez_job *job = &jobs->jobs[i];
		struct libscols_line *row = ez_add_row(table, NULL);
		ez_set_cell(row, 0, "%zu", i + 1);
		ez_set_cell(row, 1, "%s", ez_date(job->started).text);
		ez_set_cell(row, 2, "%zu", job->process_count);
		ez_set_cell(row, 3, "%s", basename(job->processes->program));
		ez_set_cell(row, 4, "%s", job->processes->job);
	}
	ez_print_table(table);
}
