/* The tables of --by. They may have a million lines, for which libsmartcols takes 8 s. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "report/cells.h"

struct columns {
	int name, host, intervals; /* widths */
	double largest;
	bool over_threads; /* the spread; where a row is just one thread, it is over intervals */
};

static void widen(int *width, size_t needed)
{
	if ((int)needed > *width)
		*width = (int)needed;
}

static size_t host_length(const struct ez_figures *figures)
{
	return strcspn(figures->group->process->host, ".");
}

static void measure(struct ez_printer *printer, const struct ez_figures *figures,
		    struct columns *columns)
{
	widen(&columns->name, strlen(ez_thread_name(printer->report, figures->group).text) +
				      strlen(ez_marks(printer, figures).text));
	widen(&columns->host, host_length(figures));
	widen(&columns->intervals, strlen(ez_digits(figures->row->counted).text));
	if (figures->value > columns->largest)
		columns->largest = figures->value;
}

static void print_titles(const struct ez_printer *printer, const struct columns *columns,
			 const char *group, bool is_ratio)
{
	printf("%-*s %-*s %*s %s ", columns->name, group, columns->host, "HOST", EZ_AMOUNT_WIDTH,
	       is_ratio ? "RATIO" : "TOTAL", ez_bar(0, true).text);
	if (columns->over_threads)
		puts(ez_spread_titles(printer).text);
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
	       ez_marks(printer, figures).text, columns->host, host, EZ_AMOUNT_WIDTH,
	       ez_amount(figures->value, figures->measure).text,
	       ez_bar(columns->largest > 0 ? figures->value / columns->largest : 0, true).text);
	free(host);
	if (columns->over_threads)
		puts(ez_spread(printer, figures).text);
	else
		print_intervals(columns, figures);
}

void ez_print_groups(struct ez_printer *printer, const struct ez_region_totals *totals,
		     const struct ez_series *series)
{
	const struct ez_report *report = printer->report;
	const struct ez_figures all = ez_figures_of(report, totals, series);
	char *detail = ez_measure_title(all.measure);
	ez_print_heading(totals, detail);
	free(detail);

	const char *group = report->view == EZ_BY_RANK ? "RANK" : "THREAD";
	struct columns columns = {.name = (int)strlen(group),
				  .host = (int)strlen("HOST"),
				  .intervals = (int)strlen("INTERVALS"),
				  .over_threads = report->view == EZ_BY_RANK &&
						  (report->needs_threads || report->needs_pids)};
	struct ez_breakdown groups = ez_break_down(report, totals, series);
	for (size_t i = 0; i < groups.count; i++)
		measure(printer, &groups.figures[i], &columns);
	print_titles(printer, &columns, group, all.measure->kind == EZ_RATIO);
	for (size_t i = 0; i < groups.count; i++)
		print_group(printer, &columns, &groups.figures[i]);
	ez_breakdown_free(&groups);
	ez_print_fates(&all, 1);
}
