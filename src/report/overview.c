/* The overview: one line for each region, as a tree. */
#include <math.h>

#include "common/lists.h"
#include "common/output.h"
#include "report/cells.h"

#define GAP 2
#define MOST_ROOM_FOR_NAMES 28

enum content {
	SHARE,
	TOTAL,
	SELF,
	SPREAD,
	IMBALANCE,
	RATIO
};

struct column {
	enum content content;
	const struct ez_measure *measure;
	const char *title;
};

struct overview {
	const struct ez_report *report;
	size_t count;
	struct column *columns;
	int room; /* left on the terminal */
};

static double figure_of(const struct column *column, const struct ez_region *region)
{
	const struct ez_result *result = ez_result_of(region, column->measure);
	if (!result)
		return NAN;
	const double figures[] = {[SHARE] = result->share,	   [TOTAL] = result->cost,
				  [SELF] = result->self_cost,	   [SPREAD] = result->values.spread,
				  [IMBALANCE] = result->imbalance, [RATIO] = result->values.median};
	return figures[column->content];
}

static struct ez_word cell_of(const struct column *column, const struct ez_region *region)
{
	const double figure = figure_of(column, region);
	if (column->content == SHARE || column->content == SPREAD || column->content == IMBALANCE)
		return ez_percent(figure);
	return ez_amount(figure, column->measure);
}

/* Leaves out a column that would be empty, and an optional one that would not fit. */
static void add_column(struct overview *overview, struct column column, bool optional)
{
	int width = ez_width_of(column.title);
	bool has_figures = false;
	for (size_t i = 0; i < overview->report->count; i++) {
		const struct ez_region *region = overview->report->shown[i];
		ez_widen(&width, strlen(cell_of(&column, region).text));
		has_figures |= !isnan(figure_of(&column, region));
	}
	if (has_figures && (!optional || width + GAP <= overview->room)) {
		*EZ_APPEND(overview->columns, overview->count) = column;
		overview->room -= width + GAP;
	}
}

static const char *name_of(const struct ez_region *region)
{
	return region->own_name ? region->own_name : region->title;
}

static int room_for_figures(const struct ez_report *report)
{
	const int terminal = ez_terminal_width();
	int names = 0;
	for (size_t i = 0; terminal && i < report->count; i++) {
		const struct ez_region *region = report->shown[i];
		ez_widen(&names,
			 2 * region->depth + (size_t)ez_width_of(name_of(region)) + strlen(" ~!"));
	}
	return terminal ? terminal - (names < MOST_ROOM_FOR_NAMES ? names : MOST_ROOM_FOR_NAMES)
			: INT32_MAX;
}

/* The ratios that the user asked for, or else the other main ones. */
static void add_ratios(struct overview *overview, bool asked_for)
{
	const struct ez_report *report = overview->report;
	for (size_t i = 0; i < report->measures.ratio_count; i++) {
		const struct ez_measure *measure = report->measures.ratios[i];
		if (measure->region_count == 0 ||
		    asked_for != (measure == report->key || ez_ratio_is_users(measure->ratio)))
			continue;
		if (asked_for || (measure->ratio->main && !ez_repeats_thread_rate(report, measure)))
			add_column(overview, (struct column){RATIO, measure, measure->name},
				   !asked_for);
	}
}

static void choose_columns(struct overview *overview)
{
	const struct ez_report *report = overview->report;
	add_column(overview, (struct column){SHARE, report->cost, "SHARE"}, false);
	add_column(overview, (struct column){TOTAL, report->cost, "TOTAL"}, false);
	bool with_self = false;
	for (size_t i = 0; i < report->count; i++)
		with_self |= report->shown[i]->shows_self;
	if (with_self)
		add_column(overview, (struct column){SELF, report->cost, "SELF"}, false);
	if (report->repetitions > 1)
		add_column(overview, (struct column){SPREAD, report->cost, "SPREAD"}, false);
	add_column(overview, (struct column){IMBALANCE, report->cost, "IMBALANCE"}, false);

	add_ratios(overview, true);
	add_ratios(overview, false);
}

static bool shows_slowest_thread(const struct ez_report *report)
{
	return report->cost->is_wall_clock && report->runs[0]->thread_count > 1;
}

static void print_caption(const struct ez_report *report)
{
	char *text = ez_measure_title(report->cost);
	if (shows_slowest_thread(report))
		ez_append(&text, " of each region's slowest thread");
	if (report->repetitions > 1)
		ez_append(&text, ", median of the runs");
	ez_append(&text, ", and its share of %s",
		  report->has_whole_run ? "the whole run" : "all regions");
	if (report->key != report->cost)
		ez_append(&text, "; sorted by %s", report->key->name);
	putchar('\n');
	ez_paragraph("", 0, "%s:", text);
	free(text);
}

static struct ez_word marks_of(struct ez_printer *printer, const struct overview *overview,
			       const struct ez_region *region)
{
	/* A region with no result here may still be marked. */
	unsigned flags = region->results[0].flags & (EZ_FLAG_MISUSED | EZ_FLAG_MERGED);
	for (size_t i = 0; i < overview->count; i++) {
		const struct ez_result *result = ez_result_of(region, overview->columns[i].measure);
		flags |= result ? result->flags : 0;
	}
	return ez_marks(printer, flags, overview->report->cost);
}

void ez_print_overview(struct ez_printer *printer)
{
	const struct ez_report *report = printer->report;
	if (!report->cost ||
	    (report->count + report->hidden_count < 2 && !shows_slowest_thread(report)))
		return;
	struct overview overview = {.report = report, .room = room_for_figures(report)};
	choose_columns(&overview);
	struct libscols_table *table = ez_new_table();
	/* On a narrow terminal, whole columns would vanish. */
	scols_table_set_termforce(table, SCOLS_TERMFORCE_NEVER);
	for (size_t i = 0; i < overview.count; i++) {
		char *title = ez_terminal_safe(overview.columns[i].title);
		ez_add_column(table, title, SCOLS_FL_RIGHT);
		free(title);
	}
	ez_add_column(table, "REGION", SCOLS_FL_TREE);

	struct libscols_line **lines = EZ_ZEROED(report->regions.count, struct libscols_line *);
	for (size_t i = 0; i < report->count; i++) {
		const struct ez_region *region = report->shown[i];
		struct libscols_line *line =
			ez_add_row(table, region->parent ? lines[region->parent->number] : NULL);
		lines[region->number] = line;
		for (size_t j = 0; j < overview.count; j++)
			ez_fill_cell(line, j, "%s", cell_of(&overview.columns[j], region).text);
		ez_fill_cell(line, overview.count, "%s%s", name_of(region),
			     marks_of(printer, &overview, region).text);
	}
	print_caption(report);
	ez_print_table(table);
	if (report->hidden_count > 0)
		printf("and %s\n", ez_counted(report->hidden_count, "more region").text);
	free(lines);
	free(overview.columns);
}
