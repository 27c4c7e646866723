#include "report/tables.h"

#include <inttypes.h>
#include <math.h>

#include "common/lists.h"
#include "common/output.h"
#include "report/overview.h"
#include "report/table_by.h"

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
	if (ez_repeats_thread_rate(printer, result->measure))
		return false;
	return result->value_count > 0 || result->flags & EZ_FLAG_FAILED ||
	       result->measure->kind == EZ_RATIO;
}

/* At least as wide as the printer's, and wide enough for the names that are at most so wide. */
static int name_width(struct ez_printer *printer, const struct ez_region_results *region, int most)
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
	ez_print_padded(name, width);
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

static void print_totals(struct ez_printer *printer, const struct ez_region_results *region,
			 bool with_self)
{
	const struct ez_region_totals *totals = &printer->report->totals[region->region->number];
	ez_print_heading(region->region, attendance_of(&totals->all).text);
	const int width = name_width(printer, region, INT32_MAX);
	struct ez_figures *shown = EZ_ZEROED(totals->series_count, struct ez_figures);
	size_t count = 0;
	for (size_t i = 0; i < totals->series_count; i++) {
		if (!has_row(printer, &region->results[i]))
			continue;
		if (count == 0)
			printf("%-*s %*s%s %s\n", width, "EVENT", EZ_AMOUNT_WIDTH, "TOTAL",
			       with_self ? "     SELF" : "",
			       ez_spread_titles(printer, with_self).text);
		struct ez_figures *figures = &shown[count++];
		*figures = ez_figures_of(printer->report, totals, &totals->series[i]);
		print_name(printer, &region->results[i], width);
		printf(" %*s", EZ_AMOUNT_WIDTH, ez_amount(figures->total, figures->measure).text);
		if (with_self)
			printf(" %*s", EZ_AMOUNT_WIDTH,
			       ez_amount(figures->self, figures->measure).text);
		printf(" %s\n", ez_spread(printer, figures, with_self).text);
	}
	ez_print_fates(shown, count);
	free(shown);
}

static void print_medians(struct ez_printer *printer, const struct ez_summary *summary,
			  const struct ez_region_results *region, bool with_self)
{
	struct ez_word detail = ez_counted(region->intervals, "interval");
	if (region->run_count < summary->run_count)
		detail = ez_word_of("in %zu of %zu runs", region->run_count, summary->run_count);
	else if (region->intervals_differ)
		detail = ez_word_of("a varying number of intervals");
	ez_print_heading(region->region, detail.text);

	const bool repeated = summary->repetitions > 1;
	const int self_width =
		!with_self ? 0 : 1 + (repeated ? EZ_AMOUNT_WIDTH : printer->median_width);
	const int width = name_width(printer, region, INT32_MAX);
	for (size_t i = 0, count = 0; i < region->result_count; i++) {
		const struct ez_result *result = &region->results[i];
		if (!has_row(printer, result))
			continue;
		if (count++ == 0)
			printf("%-*s %*s%*s%s%s\n", width, "EVENT", printer->median_width,
			       repeated ? "MEDIAN" : "VALUE", self_width, with_self ? "SELF" : "",
			       repeated ? " SPREAD      MIN      MAX RUNS" : "",
			       printer->one_thread ? "" : " IMBALANCE");
		print_name(printer, result, width);
		printf(" %*s", printer->median_width,
		       ez_full_amount(result->median, result->measure).text);
		if (with_self)
			printf("%*s", self_width,
			       (repeated ? ez_amount : ez_full_amount)(result->self,
								       result->measure)
				       .text);
		if (repeated)
			printf(" %6s %*s %*s %4zu", ez_percent(result->spread).text,
			       EZ_AMOUNT_WIDTH, ez_amount(result->minimum, result->measure).text,
			       EZ_AMOUNT_WIDTH, ez_amount(result->maximum, result->measure).text,
			       result->value_count);
		if (!printer->one_thread)
			printf(" %s", ez_imbalance(result->imbalance).text);
		putchar('\n');
	}
}

static void print_region(struct ez_printer *printer, const struct ez_summary *summary,
			 const struct ez_region_results *region)
{
	const struct ez_report *report = printer->report;
	const bool with_self = ez_shows_self(summary, region->region);
	if (!report) {
		print_medians(printer, summary, region, with_self);
	} else if (report->view == EZ_BY_REGION) {
		print_totals(printer, region, with_self);
	} else {
		const struct ez_region_totals *totals = &report->totals[region->region->number];
		for (size_t i = 0; i < totals->series_count; i++)
			if (has_row(printer, &region->results[i]))
				ez_print_groups(printer, totals, &totals->series[i], with_self);
	}
	print_functions(region->region);
}

static void measure_columns(struct ez_printer *printer, const struct ez_ranking *ranking)
{
	const struct ez_report *report = printer->report;
	printer->one_thread = true;
	for (size_t i = 0; i < ranking->summary->run_count; i++)
		printer->one_thread &= ranking->summary->runs[i].threads == 1;
	for (size_t i = 0; report && i < report->thread_count; i++)
		ez_widen(&printer->thread_width,
			 strlen(ez_thread_name(report, &report->threads[i]).text));
	for (size_t i = 0; i < ranking->count; i++)
		printer->name_width = name_width(printer, ranking->regions[i], WIDEST_SHARED_NAME);
	for (size_t i = 0; !report && i < ranking->count; i++) {
		for (size_t j = 0; j < ranking->regions[i]->result_count; j++) {
			const struct ez_result *result = &ranking->regions[i]->results[j];
			ez_widen(&printer->median_width,
				 strlen(ez_full_amount(result->median, result->measure).text));
		}
	}
	printer->flags_shown = 0;
}

/* What holds for every table of its kind, and so is no note in JSON. */
static struct ez_names cautions_of(const struct ez_printer *printer,
				   const struct ez_ranking *ranking)
{
	bool has_lines = false, has_job_rate = false, has_wall_clock = false;
	for (size_t i = 0; i < ranking->count; i++) {
		const struct ez_region_results *region = ranking->regions[i];
		has_lines |= region->region->kind == EZ_SOURCE_LINE;
		for (size_t j = 0; j < region->result_count; j++) {
			const struct ez_measure *measure = region->results[j].measure;
			has_job_rate |=
				measure->ratio && measure->ratio->scale == EZ_RATIO_JOB_PER_SECOND;
			has_wall_clock |= measure->is_wall_clock;
		}
	}
	struct ez_names cautions = {0};
	/* The tables of one job have a MEAN beside the TOTAL, which shows as much. */
	if (has_wall_clock && !printer->one_thread && !printer->report)
		ez_names_add(&cautions, "In a region's table, wall-clock is the sum over its "
					"threads, and not the elapsed time.");
	if (has_job_rate && !printer->one_thread)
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

void ez_print_tables(const struct ez_ranking *ranking, const struct ez_report *report)
{
	const struct ez_summary *summary = ranking->summary;
	struct ez_printer printer = {.report = report,
				     .name_width = (int)strlen("EVENT"),
				     .thread_width = (int)strlen("AT"),
				     .median_width = EZ_AMOUNT_WIDTH};
	measure_columns(&printer, ranking);
	char *title = report ? ez_report_title(report) : ez_runs_title(summary);
	ez_paragraph("", 0, "%s", title);
	free(title);

	/* On a terminal, the tables would scroll the overview away. */
	const bool overview_last = ez_terminal_width() > 0;
	if (!overview_last)
		ez_print_overview(&printer, ranking);
	for (size_t i = 0; i < ranking->count; i++)
		print_region(&printer, summary, ranking->regions[i]);
	if (overview_last)
		ez_print_overview(&printer, ranking);

	struct ez_names cautions = cautions_of(&printer, ranking);
	if (printer.flags_shown || summary->notes.count || cautions.count)
		putchar('\n');
	ez_print_legend(&printer);
	print_notes(&summary->notes);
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
		ez_fill_cell(row, 0, "%zu", i + 1);
		ez_fill_cell(row, 1, "%s", ez_date(job->started).text);
		ez_fill_cell(row, 2, "%zu", job->process_count);
		ez_fill_cell(row, 3, "%s", basename(job->processes->program));
		ez_fill_cell(row, 4, "%s", job->processes->job);
	}
	ez_print_table(table);
}
