/* A report for a terminal: a table for each region, and the notes. */
#include <inttypes.h>

#include "common/lists.h"
#include "common/output.h"
#include "report/cells.h"
#include "report/print.h"

#define WIDEST_SHARED_NAME 24

static char *marked_name(struct ez_printer *printer, const struct ez_result *result)
{
	char *name = ez_measure_title(result->measure);
	ez_append(&name, "%s", ez_marks(printer, result->flags, result->measure).text);
	return name;
}

/* For an event that was dropped from the whole region, a note says more than an empty row. */
static bool has_row(const struct ez_printer *printer, const struct ez_result *result)
{
	if (ez_repeats_thread_rate(printer->report, result->measure))
		return false;
	return result->values.count > 0 || result->flags & EZ_FLAG_FAILED ||
	       result->measure->kind == EZ_RATIO;
}

/* At least as wide as the printer's, and wide enough for the names that are at most so wide. */
static int name_width(struct ez_printer *printer, const struct ez_region *region, int most)
{
	int widest = printer->name_width;
	for (size_t i = 0; i < region->result_count; i++) {
		if (!has_row(printer, &region->results[i]))
			continue;
		char *name = marked_name(printer, &region->results[i]);
		const int width = ez_width_of(name);
		widest = width > widest && width <= most ? width : widest;
		free(name);
	}
	return widest;
}

static void print_name(struct ez_printer *printer, const struct ez_result *result, int width)
{
	char *name = marked_name(printer, result);
	char *safe = ez_terminal_safe(name);
	printf("%s%*s ", safe, width - ez_width_of(name), "");
	free(safe);
	free(name);
}

static void print_functions(const struct ez_region *region)
{
	const struct ez_names *functions = &region->functions;
	char *list = NULL;
	for (size_t i = 0; functions->count > 1 && i < functions->count; i++)
		ez_append(&list, "%s%s", i ? ", " : "", functions->names[i]);
	if (list)
		ez_paragraph("", 2, "Adds up this line in %s%s", list,
			     functions->count == EZ_MOST_FUNCTIONS ? " and any others" : "");
	free(list);
}

static struct ez_word attendance_of(const struct ez_attendance *all)
{
	const struct ez_word intervals = ez_counted(all->intervals, "interval");
	if (all->threads < all->threads_alive)
		return ez_word_of("%s, %" PRIu64 " of %" PRIu64 " threads counted", intervals.text,
				  all->threads, all->threads_alive);
	return ez_word_of("%s in %s", intervals.text, ez_counted(all->threads, "thread").text);
}

static void print_totals(struct ez_printer *printer, const struct ez_region *region)
{
	ez_print_heading(region, attendance_of(region->in_run.attendances).text);
	const int width = name_width(printer, region, INT32_MAX);
	struct ez_figures *shown = EZ_ZEROED(region->result_count, struct ez_figures);
	size_t count = 0;
	for (size_t i = 0; i < region->result_count; i++) {
		const struct ez_result *result = &region->results[i];
		if (!has_row(printer, result))
			continue;
		if (count == 0) {
			printf("%-*s %*s %s", width, "EVENT", EZ_AMOUNT_WIDTH, "TOTAL",
			       region->shows_self ? "    SELF " : "");
			ez_print_spread_titles(printer, region->shows_self);
		}
		struct ez_figures *figures = &shown[count++];
		*figures = ez_figures_of(printer->report->single, result, 0);
		print_name(printer, result, width);
		printf("%*s ", EZ_AMOUNT_WIDTH, ez_amount(figures->total, result->measure).text);
		if (region->shows_self)
			printf("%*s ", EZ_AMOUNT_WIDTH,
			       ez_amount(figures->self, result->measure).text);
		ez_print_spread(printer, figures, region->shows_self);
	}
	ez_print_outcomes(shown, count);
	free(shown);
}

static void print_medians(struct ez_printer *printer, const struct ez_region *region)
{
	const struct ez_report *report = printer->report;
	struct ez_word detail = ez_counted(region->intervals, "interval");
	if (region->run_count < report->run_count)
		detail = ez_word_of("in %zu of %zu runs", region->run_count, report->run_count);
	else if (region->intervals_differ)
		detail = ez_word_of("a varying number of intervals");
	ez_print_heading(region, detail.text);

	const bool repeated = report->repetitions > 1;
	const int self_width = 1 + (repeated ? EZ_AMOUNT_WIDTH : printer->median_width);
	const int width = name_width(printer, region, INT32_MAX);
	for (size_t i = 0, count = 0; i < region->result_count; i++) {
		const struct ez_result *result = &region->results[i];
		const struct ez_measure *measure = result->measure;
		if (!has_row(printer, result))
			continue;
		if (count++ == 0)
			printf("%-*s %*s%*s%s%s\n", width, "EVENT", printer->median_width,
			       repeated ? "MEDIAN" : "VALUE", region->shows_self ? self_width : 0,
			       region->shows_self ? "SELF" : "",
			       repeated ? " SPREAD      MIN      MAX RUNS" : "",
			       report->one_thread ? "" : " IMBALANCE");
		print_name(printer, result, width);
		printf("%*s", printer->median_width,
		       ez_full_amount(result->values.median, measure).text);
		if (region->shows_self)
			printf("%*s", self_width,
			       (repeated ? ez_amount : ez_full_amount)(result->self, measure).text);
		if (repeated)
			printf(" %6s %*s %*s %4zu", ez_percent(result->values.spread).text,
			       EZ_AMOUNT_WIDTH, ez_amount(result->values.minimum, measure).text,
			       EZ_AMOUNT_WIDTH, ez_amount(result->values.maximum, measure).text,
			       result->values.count);
		if (!report->one_thread)
			printf(" %s", ez_imbalance(result->imbalance).text);
		putchar('\n');
	}
}

static void print_region(struct ez_printer *printer, const struct ez_region *region)
{
	const struct ez_run *run = printer->report->single;
	if (!run) {
		print_medians(printer, region);
	} else if (run->view == EZ_BY_REGION) {
		print_totals(printer, region);
	} else {
		for (size_t i = 0; i < region->result_count; i++)
			if (has_row(printer, &region->results[i]))
				ez_print_groups(printer, &region->results[i]);
	}
	print_functions(region);
}

static struct ez_printer measure_columns(const struct ez_report *report)
{
	struct ez_printer printer = {.report = report,
				     .name_width = (int)strlen("EVENT"),
				     .thread_width = (int)strlen("AT"),
				     .median_width = EZ_AMOUNT_WIDTH};
	const struct ez_run *run = report->single;
	for (size_t i = 0; run && i < run->thread_count; i++)
		ez_widen(&printer.thread_width, strlen(ez_group_name(run, &run->threads[i]).text));
	for (size_t i = 0; i < report->count; i++) {
		printer.name_width = name_width(&printer, report->shown[i], WIDEST_SHARED_NAME);
		for (size_t j = 0; !run && j < report->shown[i]->result_count; j++) {
			const struct ez_result *result = &report->shown[i]->results[j];
			ez_widen(&printer.median_width,
				 strlen(ez_full_amount(result->values.median, result->measure)
						.text));
		}
	}
	printer.flags_shown = 0;
	return printer;
}

/* What holds for every table of its kind, and so is no note in JSON. */
static struct ez_names cautions_of(const struct ez_report *report)
{
	bool has_lines = false, has_job_rate = false, has_wall_clock = false;
	for (size_t i = 0; i < report->count; i++) {
		const struct ez_region *region = report->shown[i];
		has_lines |= region->kind == EZ_SOURCE_LINE;
		for (size_t j = 0; j < region->result_count; j++) {
			const struct ez_measure *measure = region->results[j].measure;
			has_job_rate |=
				measure->ratio && measure->ratio->scale == EZ_RATIO_JOB_PER_SECOND;
			has_wall_clock |= measure->is_wall_clock;
		}
	}
	struct ez_names cautions = {0};
	/* The tables of one job have a MEAN beside the TOTAL, which shows as much. */
	if (has_wall_clock && !report->one_thread && !report->single)
		ez_names_add(&cautions, "In a region's table, wall-clock is the sum over its "
					"threads, and not the elapsed time.");
	if (has_job_rate && !report->one_thread)
		ez_names_add(&cautions,
			     "A job's rate assumes that its threads were in the region "
			     "at the same time. The other rates are those of one thread.");
	if (has_lines)
		ez_names_add(&cautions,
			     "An optimizer may merge calls of ezpm_begin, so that a line carries "
			     "other lines' counts. Named regions are safe from that.");
	return cautions;
}

static void print_notes(const struct ez_names *notes)
{
	for (size_t i = 0; i < notes->count; i++)
		ez_paragraph("Note:", 6, "%s", notes->names[i]);
}

void ez_print_tables(const struct ez_report *report)
{
	struct ez_printer printer = measure_columns(report);
	char *title = ez_report_title(report);
	ez_paragraph("", 0, "%s", title);
	free(title);

	/* On a terminal, the tables would scroll the overview away. */
	const bool overview_last = ez_terminal_width() > 0;
	if (!overview_last)
		ez_print_overview(&printer);
	for (size_t i = 0; i < report->count; i++)
		print_region(&printer, report->shown[i]);
	if (overview_last)
		ez_print_overview(&printer);

	struct ez_names cautions = cautions_of(report);
	if (printer.flags_shown || report->notes.count || cautions.count)
		putchar('\n');
	ez_print_legend(&printer);
	print_notes(&report->notes);
	print_notes(&cautions);
	ez_names_free(&cautions);
}

void ez_print_job_list(const struct ez_jobs *jobs)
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
		ez_fill_cell(row, 0, "%zu", job->number);
		ez_fill_cell(row, 1, "%s", ez_date(job->started).text);
		ez_fill_cell(row, 2, "%zu", job->process_count);
		ez_fill_cell(row, 3, "%s", basename(job->processes->program));
		ez_fill_cell(row, 4, "%s", job->processes->job);
	}
	ez_print_table(table);
}
