/* The tables of --by. They may have a million lines, for which libsmartcols takes 8 s. */
#include <inttypes.h>
#include <math.h>

#include "common/lists.h"
#include "report/cells.h"

struct columns {
	int name, host, intervals; /* widths */
	double largest;
	bool with_self;
	bool over_threads; /* the spread; where a row is just one thread, it is over intervals */
};

static struct ez_word marks_of(struct ez_printer *printer, const struct ez_figures *figures)
{
	/* One rank's numbers do not suffer from the absence of another. */
	const unsigned hidden =
		printer->report->single->lacks_programs ? 0 : EZ_FLAG_JOB_INCOMPLETE;
	return ez_marks(printer, figures->flags & ~hidden, figures->measure);
}

static void measure(struct ez_printer *printer, const struct ez_figures *figures,
		    struct columns *columns)
{
	ez_widen(&columns->name,
		 strlen(ez_group_name(printer->report->single, figures->group).text) +
			 strlen(marks_of(printer, figures).text));
	ez_widen(&columns->host, strcspn(figures->group->process->host, "."));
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
		ez_print_spread_titles(printer, columns->with_self);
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
	const struct ez_word name = ez_group_name(printer->report->single, figures->group);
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
		ez_print_spread(printer, figures, columns->with_self);
	else
		print_intervals(columns, figures);
}

void ez_print_groups(struct ez_printer *printer, const struct ez_result *result)
{
	const struct ez_run *run = printer->report->single;
	const struct ez_figures all = ez_figures_of(run, result, 0);
	char *detail = ez_measure_title(all.measure);
	if (all.attendance->threads < all.attendance->threads_alive)
		ez_append(&detail, ", %" PRIu64 " of %" PRIu64 " threads counted",
			  all.attendance->threads, all.attendance->threads_alive);
	ez_print_heading(result->region, detail);
	free(detail);

	const char *group = run->view == EZ_BY_RANK ? "RANK" : "THREAD";
	const bool is_ratio = all.measure->kind == EZ_RATIO;
	struct columns columns = {.name = (int)strlen(group),
				  .host = (int)strlen("HOST"),
				  .intervals = (int)strlen("INTERVALS"),
				  .with_self = result->region->shows_self && !is_ratio,
				  .over_threads = run->view == EZ_BY_RANK &&
						  (run->needs_threads || run->needs_pids)};
	for (size_t i = 1; i < result->row_count; i++) {
		const struct ez_figures figures = ez_figures_of(run, result, i);
		measure(printer, &figures, &columns);
	}
	print_titles(printer, &columns, group, is_ratio);
	for (size_t i = 1; i < result->row_count; i++) {
		const struct ez_figures figures = ez_figures_of(run, result, i);
		print_group(printer, &columns, &figures);
	}
	ez_print_outcomes(&all, 1);
}
