/* The tables of a single region. */
#include <inttypes.h>
#include <math.h>

#include "common/lists.h"
#include "report/cells.h"

#define RIGHT SCOLS_FL_RIGHT
#define WIDE_TERMINAL 100

static const char *title_if(bool shown, const char *title)
{
	return shown ? title : NULL;
}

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
	return result->has_value || result->flags & EZ_FLAG_FAILED ||
	       result->measure->kind == EZ_RATIO;
}

/* What became of a row's intervals; "" if all are exact. */
struct outcomes {
	char text[256];
};

static struct outcomes outcomes_of(const struct ez_figures *figures)
{
	const struct ez_row *row = figures->row;
	const uint64_t counts[] = {
		row->counted - row->estimated, row->estimated, row->failed, row->dropped,
		figures->callers->intervals - row->counted - row->failed - row->dropped};
	const char *const names[] = {"exact", "estimated", "failed", "dropped", "not counted"};
	struct outcomes outcomes = {""};
	for (size_t i = 0;
	     counts[0] < figures->callers->intervals && i < sizeof(counts) / sizeof(*counts); i++)
		if (counts[i])
			sprintf(outcomes.text + strlen(outcomes.text), "%s%" PRIu64 " %s",
				*outcomes.text ? ", " : "", counts[i], names[i]);
	return outcomes;
}

/* Neighbours with the same outcomes share a line. */
static void print_outcomes(const struct ez_figures *rows, size_t count)
{
	char *names = NULL;
	for (size_t i = 0; i < count; i++) {
		const struct outcomes outcomes = outcomes_of(&rows[i]);
		EZ_AUTO char *title = ez_measure_title(rows[i].measure);
		ez_append_item(&names, "%s", title);
		if (i + 1 < count && strcmp(outcomes.text, outcomes_of(&rows[i + 1]).text) == 0)
			continue;
		if (*outcomes.text)
			ez_paragraph("", 2, "Intervals of %s: %s", names, outcomes.text);
		free(names);
		names = NULL;
	}
}

static struct ez_word callers_of(const struct ez_callers *all)
{
	const struct ez_word intervals = ez_counted(all->intervals, "interval");
	if (all->threads < all->threads_alive)
		return ez_word_of("%s, %" PRIu64 " of %" PRIu64 " threads counted", intervals.text,
				  all->threads, all->threads_alive);
	return ez_word_of("%s in %s", intervals.text, ez_counted(all->threads, "thread").text);
}

static struct ez_word thread_name(const struct ez_run *run, const struct ez_figures *figures,
				  uint32_t thread)
{
	return isnan(figures->maximum) ? (struct ez_word){""}
				       : ez_group_name(run, &run->threads[thread]);
}

/* The last cells of a row that is over threads. Where room is short, MIN loses its AT. */
#define CELLS_OVER_THREADS(run, figures, is_narrow)                                                \
	{"MEAN", ez_amount((figures)->mean, (figures)->measure).text, RIGHT},                      \
		{"MIN", ez_amount((figures)->minimum, (figures)->measure).text, RIGHT},            \
		{title_if(!(is_narrow), "AT"),                                                     \
		 thread_name(run, figures, (figures)->row->minimum_at).text, 0},                   \
		{"MAX", ez_amount((figures)->maximum, (figures)->measure).text, RIGHT},            \
		{"AT", thread_name(run, figures, (figures)->row->maximum_at).text, 0},             \
	{                                                                                          \
		"IMBALANCE", ez_imbalance((figures)->imbalance).text, 0                            \
	}

/* Functions, and whole runs that were counted from outside, have no known calls or threads. */
static bool lacks_calls(const struct ez_report *report, const struct ez_region *region)
{
	return region->kind == EZ_FUNCTION ||
	       (region->kind == EZ_WHOLE_RUN && report->latest->outside_count > 0);
}

static bool repeats(const struct ez_region *region)
{
	for (size_t i = 0; i < region->result_count; i++)
		if (region->results[i].repeats)
			return true;
	return false;
}

static void print_totals(struct ez_printer *printer, const struct ez_region *region)
{
	const struct ez_run *run = printer->report->single;
	const struct ez_callers *all = region->in_run.callers;
	const int terminal = ez_terminal_width();
	const bool is_narrow = terminal > 0 && terminal < WIDE_TERMINAL;
	const bool has_calls = repeats(region) && !is_narrow;
	ez_heading(region->title,
		   lacks_calls(printer->report, region) ? NULL : callers_of(all).text);
	struct libscols_table *table = ez_new_plain_table();
	EZ_AUTO struct ez_figures *shown = EZ_ZEROED(region->result_count, struct ez_figures);
	size_t count = 0;
	for (size_t i = 0; i < region->result_count; i++) {
		const struct ez_result *result = &region->results[i];
		const struct ez_measure *measure = result->measure;
		if (!has_row(printer, result))
			continue;
		struct ez_figures *figures = &shown[count++];
		*figures = ez_figures_of(run, result, 0);
		EZ_AUTO char *name = marked_name(printer, result);
		EZ_ADD_CELLS(table, {"EVENT", name, 0},
			     {"TOTAL",
			      ez_amount(measure->ratio ? NAN : figures->cost, measure).text, RIGHT},
			     {title_if(region->shows_self, "SELF"),
			      ez_amount(figures->self_cost, measure).text, RIGHT},
			     {title_if(has_calls, "PER-CALL"),
			      ez_amount(figures->per_call, measure).text, RIGHT},
			     CELLS_OVER_THREADS(run, figures, region->shows_self || is_narrow));
	}
	ez_print_table(table);
	print_outcomes(shown, count);
}

static void print_medians_heading(const struct ez_report *report, const struct ez_region *region)
{
	struct ez_word detail = ez_counted(region->intervals, "interval");
	if (region->run_count < report->runs_with_regions)
		detail = ez_word_of("in %zu of %zu runs", region->run_count,
				    report->runs_with_regions);
	else if (region->intervals_differ)
		detail = ez_word_of("a varying number of intervals");
	ez_heading(region->title, lacks_calls(report, region) ? NULL : detail.text);
}

static void print_medians(struct ez_printer *printer, const struct ez_region *region)
{
	const struct ez_report *report = printer->report;
	const bool repeated = report->repetitions > 1;
	bool has_imbalance = false;
	for (size_t i = 0; i < region->result_count; i++)
		has_imbalance |= !isnan(EZ_MEDIAN(&region->results[i], imbalance));
	print_medians_heading(report, region);
	struct libscols_table *table = ez_new_plain_table();
	for (size_t i = 0; i < region->result_count; i++) {
		const struct ez_result *result = &region->results[i];
		const struct ez_measure *measure = result->measure;
		const struct ez_statistics costs = EZ_OVER_RUNS(result, cost);
		if (!has_row(printer, result))
			continue;
		EZ_AUTO char *name = marked_name(printer, result);
		EZ_ADD_CELLS(
			table, {"EVENT", name, 0},
			{repeated ? "MEDIAN" : "VALUE", ez_full_amount(costs.median, measure).text,
			 RIGHT},
			{title_if(region->shows_self, "SELF"),
			 (repeated ? ez_amount : ez_full_amount)(EZ_MEDIAN(result, self_cost),
								 measure)
				 .text,
			 RIGHT},
			{title_if(repeats(region), "PER-CALL"),
			 ez_amount(EZ_MEDIAN(result, per_call), measure).text, RIGHT},
			{title_if(repeated, "SPREAD"), ez_percent(costs.spread).text, RIGHT},
			{title_if(repeated, "MIN"), ez_amount(costs.minimum, measure).text, RIGHT},
			{title_if(repeated, "MAX"), ez_amount(costs.maximum, measure).text, RIGHT},
			{title_if(repeated, "RUNS"), ez_digits(costs.count).text, RIGHT},
			{title_if(has_imbalance, "IMBALANCE"),
			 ez_imbalance(EZ_MEDIAN(result, imbalance)).text, 0});
	}
	ez_print_table(table);
}

static void add_group(struct ez_printer *printer, struct libscols_table *table,
		      const struct ez_result *result, size_t index, double largest)
{
	const struct ez_run *run = printer->report->single;
	const struct ez_figures figures = ez_figures_of(run, result, index);
	const struct ez_measure *measure = result->measure;
	const struct ez_row *row = figures.row;
	/* One rank's numbers do not suffer from the absence of another. */
	const unsigned hidden = run->lacks_programs ? 0 : EZ_FLAG_JOB_INCOMPLETE;
	const struct ez_word name =
		ez_word_of("%s%s", ez_group_name(run, figures.group).text,
			   ez_marks(printer, figures.flags & ~hidden, measure).text);
	const char *host = figures.group->process->host;
	const bool is_event = !measure->ratio, with_self = result->region->shows_self && is_event;

#define CELLS_OF_GROUP                                                                             \
	{run->view == EZ_BY_RANK ? "RANK" : "THREAD", name.text, 0},                               \
		{"HOST", ez_word_of("%.*s", (int)strcspn(host, "."), host).text, 0},               \
		{is_event ? "TOTAL" : "RATIO", ez_amount(figures.cost, measure).text, RIGHT},      \
		{"", ez_bar(largest > 0 ? figures.cost / largest : 0).text, 0},                    \
	{                                                                                          \
		title_if(with_self, "SELF"), ez_amount(figures.self_cost, measure).text, RIGHT     \
	}

	if (run->view == EZ_BY_RANK && (run->needs_threads || run->needs_pids)) {
		EZ_ADD_CELLS(table, CELLS_OF_GROUP, CELLS_OVER_THREADS(run, &figures, with_self));
		return;
	}
	const double calls = row->counted ? (double)row->counted : NAN;
	EZ_ADD_CELLS(table, CELLS_OF_GROUP, {"INTERVALS", ez_digits(row->counted).text, RIGHT},
		     {title_if(is_event, "MEAN"),
		      ez_amount((double)row->total / calls, measure).text, RIGHT},
		     {title_if(is_event, "MIN"),
		      ez_amount(row->counted ? (double)row->interval_minimum : NAN, measure).text,
		      RIGHT},
		     {title_if(is_event, "MAX"),
		      ez_amount(row->counted ? (double)row->interval_maximum : NAN, measure).text,
		      RIGHT});
}

static void print_groups(struct ez_printer *printer, const struct ez_result *result)
{
	const struct ez_run *run = printer->report->single;
	const struct ez_figures all = ez_figures_of(run, result, 0);
	EZ_AUTO char *detail = ez_measure_title(all.measure);
	if (all.callers->threads < all.callers->threads_alive)
		ez_append(&detail, ", %" PRIu64 " of %" PRIu64 " threads counted",
			  all.callers->threads, all.callers->threads_alive);
	ez_heading(result->region->title, detail);

	double largest = 0;
	for (size_t i = 1; i < result->row_count; i++)
		largest = fmax(largest, ez_figures_of(run, result, i).cost);
	struct libscols_table *table = ez_new_plain_table();
	for (size_t i = 1; i < result->row_count; i++)
		add_group(printer, table, result, i, largest);
	ez_print_table(table);
	print_outcomes(&all, 1);
}

static void print_functions(const struct ez_region *region)
{
	const struct ez_names *functions = &region->functions;
	EZ_AUTO char *list = ez_names_join(functions, SIZE_MAX);
	if (functions->count > 1)
		ez_paragraph("", 2, "Adds up this line in %s%s", list,
			     functions->count == EZ_MOST_FUNCTIONS ? " and any others" : "");
}

void ez_print_details(struct ez_printer *printer, const struct ez_region *region)
{
	const struct ez_run *run = printer->report->single;
	if (!run || (run->view == EZ_BY_REGION && lacks_calls(printer->report, region) &&
		     region->in_run.callers->threads == 1)) {
		print_medians(printer, region);
	} else if (run->view == EZ_BY_REGION) {
		print_totals(printer, region);
	} else {
		for (size_t i = 0; i < region->result_count; i++)
			if (has_row(printer, &region->results[i]) &&
			    region->results[i].row_count > 1)
				print_groups(printer, &region->results[i]);
	}
	print_functions(region);
}
