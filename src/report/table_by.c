#include "report/table_by.h"

#include <inttypes.h>
#include <math.h>

#include "common/lists.h"

struct columns {
	int name, host, intervals; /* widths */
	double largest;
	bool with_self;
	bool over_threads; /* the spread; where a row is just one thread, it is over intervals */
};

static size_t host_length(const struct ez_figures *figures)
{
	return strcspn(figures->group->process->host, ".");
}

static struct ez_word marks_of(struct ez_printer *printer, const struct ez_figures *figures)
{
	/* One rank's numbers do not suffer from the absence of another. */
	const unsigned hidden = printer->report->lacks_programs ? 0 : EZ_FLAG_JOB_INCOMPLETE;
	return ez_marks(printer, figures->flags & ~hidden, figures->measure);
}

static void measure(struct ez_printer *printer, const struct ez_figures *figures,
		    struct columns *columns)
{
	ez_widen(&columns->name, strlen(ez_thread_name(printer->report, figures->group).text) +
					 strlen(marks_of(printer, figures).text));
	ez_widen(&columns->host, host_length(figures));
	ez_widen(&columns->intervals, strlen(ez_digits(figures->row->counted).text));
	if (figures->value > columns->largest)
		columns->largest = figures->value;
}

static void print_titles(const struct ez_printer *printer, const struct columns *columns,
			 const char *group, bool is_ratio)
{
	printf("%-*s %-*s %*s %s %s", columns->name, group, columns->host, "HOST", EZ_AMOUNT_WIDTH,
	       is_ratio ? "RATIO" : "TOTAL", ez_bar(0, true).text,
	       columns->with_self ? "    SELF " : "");
	if (columns->over_threads)
		puts(ez_spread_titles(printer, columns->with_self).text);
	else if (is_ratio)
		printf("%*s\n", columns->intervals, "INTERVALS");
	else
		printf("%*s %*s %*s %*s\n", columns->intervals, "INTERVALS", EZ_AMOUNT_WIDTH,
		       "MEAN", EZ_AMOUNT_WIDTH, "MIN", EZ_AMOUNT_WIDTH, "MAX");
}

static void print_intervals(const struct columns *columns, const struct ez_figures *figures)
{
	const struct ez_row *row = figures->row;
	const double amounts[] = {(double)row->total / (double)(row->counted ? row->counted : 1),
				  (double)row->interval_minimum, (double)row->interval_maximum};
	printf("%*" PRIu64, columns->intervals, row->counted);
	for (size_t i = 0; figures->measure->kind != EZ_RATIO && i < 3; i++)
		printf(" %*s", EZ_AMOUNT_WIDTH,
		       ez_amount(row->counted ? amounts[i] : NAN, figures->measure).text);
	putchar('\n');
}

static void print_group(struct ez_printer *printer, const struct columns *columns,
			const struct ez_figures *figures)
{
	const struct ez_word name = ez_thread_name(printer->report, figures->group);
	char *host = ez_terminal_safe(figures->group->process->host);
	host[strcspn(host, ".")] = '\0';
	printf("%s%-*s %-*s %*s %s ", name.text, columns->name - (int)strlen(name.text),
	       marks_of(printer, figures).text, columns->host, host, EZ_AMOUNT_WIDTH,
	       ez_amount(figures->value, figures->measure).text,
	       ez_bar(columns->largest > 0 ? figures->value / columns->largest : 0, true).text);
	free(host);
	if (columns->with_self)
		printf("%*s ", EZ_AMOUNT_WIDTH, ez_amount(figures->self, figures->measure).text);
	if (columns->over_threads)
		puts(ez_spread(printer, figures, columns->with_self).text);
	else
		print_intervals(columns, figures);
}

void ez_print_groups(struct ez_printer *printer, const struct ez_region_totals *totals,
		     const struct ez_series *series, bool with_self)
{
	const struct ez_report *report = printer->report;
	const struct ez_figures all = ez_figures_of(report, totals, series);
	char *detail = ez_measure_title(all.measure);
	if (totals->all.threads < totals->all.threads_alive)
		ez_append(&detail, ", %" PRIu64 " of %" PRIu64 " threads counted",
			  totals->all.threads, totals->all.threads_alive);
	ez_print_heading(totals->region, detail);
	free(detail);

	const char *group = report->view == EZ_BY_RANK ? "RANK" : "THREAD";
	struct columns columns = {.name = (int)strlen(group),
				  .host = (int)strlen("HOST"),
				  .intervals = (int)strlen("INTERVALS"),
				  .with_self = with_self && all.measure->kind != EZ_RATIO,
				  .over_threads = report->view == EZ_BY_RANK &&
						  (report->needs_threads || report->needs_pids)};
	struct ez_figures *groups = ez_break_down(report, totals, series);
	for (size_t i = 0; i < series->row_count; i++)
		measure(printer, &groups[i], &columns);
	print_titles(printer, &columns, group, all.measure->kind == EZ_RATIO);
	for (size_t i = 0; i < series->row_count; i++)
		print_group(printer, &columns, &groups[i]);
	free(groups);
	ez_print_fates(&all, 1);
}
