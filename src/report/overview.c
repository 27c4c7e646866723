/* The overview: one line for each region or function, with the columns that matter most. */
#include <math.h>

#include "common/lists.h"
#include "report/cells.h"

#define FLOPS "FP_OPS_RETIRED"
#define GAP 2
#define MOST_ROOM_FOR_NAMES 32
#define WIDTH_OF_FILES 100
#define MOST_NAMED 3 /* of the events that are left out */

/* In the order of the columns. */
enum content {
	SHARE,
	TOTAL,
	SELF,
	CALLS,
	PER_CALL,
	SPREAD,
	IMBALANCE,
	EVENT,
	RATIO
};

enum need {
	ALWAYS,
	UNLESS_NARROW, /* left out only on a terminal that has no room for it */
	IF_ROOM
};

/* The others are figures of the cost. */
static bool has_own_measure(enum content content)
{
	return content == EVENT || content == RATIO;
}

struct column {
	enum content content;
	const struct ez_measure *measure;
	char *title;
};

struct overview {
	struct ez_printer *printer;
	const struct ez_ranking *ranking;
	bool of_functions;
	size_t count;
	struct column *columns;
	struct ez_names left_out;
	int room;
};

static double figure_of(const struct column *column, const struct ez_region *region)
{
	const struct ez_result *result = ez_result_of(region, column->measure);
	if (!result)
		return NAN;
	const double figures[] = {[SHARE] = result->share,
				  [TOTAL] = result->cost,
				  [SELF] = EZ_MEDIAN(result, self_cost),
				  [CALLS] = isnan(EZ_MEDIAN(result, per_call)) ||
							    region->intervals_differ
						    ? NAN
						    : (double)region->intervals,
				  [PER_CALL] = EZ_MEDIAN(result, per_call),
				  [SPREAD] = EZ_OVER_RUNS(result, cost).spread,
				  [IMBALANCE] = EZ_MEDIAN(result, imbalance),
				  [EVENT] = result->cost,
				  [RATIO] = result->cost};
	return figures[column->content];
}

static struct ez_word cell_of(const struct column *column, const struct ez_region *region)
{
	static const struct ez_measure plain_number;
	const double figure = figure_of(column, region);
	if (column->content == SHARE || column->content == SPREAD || column->content == IMBALANCE)
		return ez_percent(figure);
	return ez_amount(figure, column->content == CALLS ? &plain_number : column->measure);
}

static bool has_column(const struct overview *overview, const struct ez_measure *measure)
{
	for (size_t i = 0; i < overview->count; i++)
		if (overview->columns[i].measure == measure)
			return true;
	return false;
}

static char *title_of(enum content content, const struct ez_measure *measure)
{
	static const char *const titles[] = {
		[SHARE] = "SHARE",	   [TOTAL] = "TOTAL",	    [SELF] = "SELF",
		[CALLS] = "CALLS",	   [PER_CALL] = "PER-CALL", [SPREAD] = "SPREAD",
		[IMBALANCE] = "IMBALANCE", [EVENT] = NULL,	    [RATIO] = NULL};
	if (titles[content])
		return ez_copy(titles[content]);
	return ez_measure_is(measure, FLOPS) ? ez_copy("FLOPs") : ez_measure_title(measure);
}

/* Leaves out a column that would be empty, and a minor one of zeros. */
static void add_column(struct overview *overview, enum content content,
		       const struct ez_measure *measure, enum need need)
{
	struct column column = {content, measure, title_of(content, measure)};
	size_t width = strlen(column.title) + (measure->modelled ? strlen(" #") : 0);
	bool has_figures = false;
	for (size_t i = 0; i < overview->ranking->count; i++) {
		const struct ez_region *region = overview->ranking->shown[i];
		const size_t length = strlen(cell_of(&column, region).text);
		width = length > width ? length : width;
		const double figure = figure_of(&column, region);
		has_figures |= need == IF_ROOM ? figure > 0 : !isnan(figure);
	}
	const bool fits = (int)width + GAP <= overview->room || need == ALWAYS ||
			  (need == UNLESS_NARROW && !ez_terminal_width());
	if (has_figures && fits) {
		*EZ_APPEND(overview->columns, overview->count) = column;
		overview->room -= (int)width + GAP;
		return;
	}
	if (has_figures && has_own_measure(content))
		ez_names_add(&overview->left_out, measure->name);
	free(column.title);
}

/* FLOP/s stands for the rates of each precision, and FLOPs for their counts. */
static bool is_part_of_flops(const struct ez_report *report, const char *event)
{
	const struct ez_measure *flops = ez_find_measure(&report->measures, FLOPS);
	return flops && flops->region_count > 0 &&
	       (ez_is_event("FP_OPS_SINGLE", event, NULL) ||
		ez_is_event("FP_OPS_DOUBLE", event, NULL));
}

/* Beside the elapsed time, the job's rate is the one that agrees with it. */
static bool is_main_ratio(const struct ez_report *report, const struct ez_measure *measure)
{
	if (ez_repeats_thread_rate(report, measure) ||
	    (!report->one_thread && strcmp(measure->name, "FLOP/s") == 0))
		return false;
	return measure->ratio->main && !is_part_of_flops(report, measure->ratio->dividend);
}

/* An event is not, if a ratio stands for it or it was counted to divide by. */
static bool is_main_event(const struct overview *overview, const struct ez_measure *event)
{
	const struct ez_report *report = overview->printer->report;
	for (size_t i = 0; i < event->term_count; i++) {
		const struct ez_measure *ratio = report->measures.ratios[i];
		const bool divides = event->terms[i] & (EZ_DIVISOR | EZ_SECOND_DIVISOR);
		if (event->terms[i] &&
		    (has_column(overview, ratio) || (divides && ratio->region_count > 0)))
			return false;
	}
	return !is_part_of_flops(report, event->name);
}

/* As peak-memory. It would leave a column nearly empty. */
static bool only_whole_run_has(const struct overview *overview, const struct ez_measure *event)
{
	const struct ez_region *first = overview->ranking->shown[0];
	const struct ez_result *result = ez_result_of(first, event);
	return first->kind == EZ_WHOLE_RUN && event->region_count == 1 && event->kind != EZ_RATIO &&
	       result && result->has_value && event != overview->ranking->cost;
}

static void add_ratios(struct overview *overview, bool asked_for)
{
	const struct ez_report *report = overview->printer->report;
	for (size_t i = 0; i < report->measures.ratio_count; i++) {
		const struct ez_measure *measure = report->measures.ratios[i];
		if (asked_for == (measure == overview->ranking->key ||
				  ez_ratio_is_users(measure->ratio)) &&
		    (asked_for || is_main_ratio(report, measure)))
			add_column(overview, RATIO, measure, asked_for ? ALWAYS : UNLESS_NARROW);
	}
}

static void add_events(struct overview *overview, bool main)
{
	const struct ez_measures *measures = &overview->printer->report->measures;
	for (size_t i = 0; i < measures->count; i++) {
		const struct ez_measure *event = measures->all[i];
		if (event->region_count > 0 && event->kind != EZ_RATIO && !event->top_down_event &&
		    !has_column(overview, event) && !only_whole_run_has(overview, event) &&
		    is_main_event(overview, event) == main)
			add_column(overview, EVENT, event, main ? UNLESS_NARROW : IF_ROOM);
	}
}

static int by_content(const void *left, const void *right)
{
	const struct column *first = left, *second = right;
	const int order = EZ_COMPARE(first->content, second->content);
	return order ? order : EZ_COMPARE(first->measure->number, second->measure->number);
}

/* The first to be added have the first claim to the room. */
static void choose_columns(struct overview *overview)
{
	const struct ez_ranking *ranking = overview->ranking;
	const struct ez_measure *cost = ranking->cost;
	bool with_self = false, with_calls = false;
	for (size_t i = 0; i < ranking->count; i++) {
		const struct ez_result *result = ez_result_of(ranking->shown[i], cost);
		with_self |= ranking->shown[i]->shows_self;
		with_calls |= result && result->repeats;
	}
	add_column(overview, SHARE, cost, ALWAYS);
	add_column(overview, TOTAL, cost, ALWAYS);
	if (with_self)
		add_column(overview, SELF, cost, ALWAYS);
	add_ratios(overview, true);
	/* Functions have no rates, so their FLOPs take that place. */
	const struct ez_measure *flops =
		ez_find_measure(&overview->printer->report->measures, FLOPS);
	if (flops && flops != cost && overview->printer->report->ranked_functions.count > 0)
		add_column(overview, EVENT, flops, ALWAYS);
	add_ratios(overview, false);
	add_events(overview, true);
	if (overview->printer->report->repetitions > 1)
		add_column(overview, SPREAD, cost, UNLESS_NARROW);
	add_column(overview, IMBALANCE, cost, UNLESS_NARROW);
	const size_t before = overview->count;
	if (with_calls)
		add_column(overview, PER_CALL, cost, UNLESS_NARROW);
	if (overview->count > before)
		add_column(overview, CALLS, cost, IF_ROOM);
	/* The names of functions need what room is left. */
	if (overview->of_functions)
		overview->room = 0;
	add_events(overview, false);
	EZ_SORT(overview->columns, overview->count, by_content);
}

/* Markdown's tables have no tree, so there a name is a whole path. */
static char *name_of(const struct ez_region *region)
{
	return region->parent && !ez_is_markdown() ? ez_copy(region->own_name)
						   : ez_short_name(region);
}

static int room_for_figures(const struct ez_ranking *ranking)
{
	size_t names = 0;
	for (size_t i = 0; i < ranking->count; i++) {
		EZ_AUTO char *name = name_of(ranking->shown[i]);
		const size_t width = 2 * (size_t)ranking->shown[i]->depth + strlen(name);
		names = width > names ? width : names;
	}
	const int terminal = ez_terminal_width();
	return (terminal ? terminal : WIDTH_OF_FILES) -
	       (names < MOST_ROOM_FOR_NAMES ? (int)names : MOST_ROOM_FOR_NAMES);
}

static void print_caption(const struct overview *overview)
{
	const struct ez_report *report = overview->printer->report;
	const struct ez_ranking *ranking = overview->ranking;
	EZ_AUTO char *text = ez_measure_title(ranking->cost);
	if (overview->of_functions)
		ez_append(&text, " of each function by itself");
	else if (ranking->cost->is_wall_clock && !report->one_thread)
		ez_append(&text, " of each region's slowest thread");
	if (report->repetitions > 1)
		ez_append(&text, ", median of the runs");
	ez_append(&text, ", and its share of %s",
		  report->has_whole_run ? "the whole run" : "all regions");
	if (ranking->key != ranking->cost)
		ez_append(&text, "; sorted by %s", ranking->key->name);
	ez_gap();
	ez_paragraph("", 0, "%s:", text);
}

static struct libscols_line *add_line(const struct overview *overview, struct libscols_table *table,
				      const struct ez_region *region, struct libscols_line *parent)
{
	EZ_AUTO struct ez_cell *cells = EZ_ZEROED(overview->count + 1, struct ez_cell);
	EZ_AUTO struct ez_word *texts = EZ_ZEROED(overview->count, struct ez_word);
	/* A region with no result here may still be marked. */
	unsigned flags = region->results[0].flags & (EZ_FLAG_MISUSED | EZ_FLAG_MERGED);
	for (size_t i = 0; i < overview->count; i++) {
		const struct column *column = &overview->columns[i];
		const struct ez_result *result = ez_result_of(region, column->measure);
		flags |= result ? result->flags & ~(unsigned)EZ_FLAG_MODELLED : 0;
		texts[i] = cell_of(column, region);
		cells[i] = (struct ez_cell){column->title, texts[i].text, SCOLS_FL_RIGHT};
	}
	EZ_AUTO char *name = name_of(region);
	ez_append(&name, "%s", ez_marks(overview->printer, flags, overview->ranking->cost).text);
	cells[overview->count] = (struct ez_cell){overview->of_functions ? "FUNCTION" : "REGION",
						  name, SCOLS_FL_TREE};
	return ez_add_cells(table, parent, cells, overview->count + 1);
}

static void print_table(const struct overview *overview)
{
	/* What holds for a whole column is marked in its title. */
	for (size_t i = 0; i < overview->count; i++) {
		struct column *column = &overview->columns[i];
		const unsigned flags = column->measure->modelled ? EZ_FLAG_MODELLED : 0;
		if (has_own_measure(column->content) || (column->content == TOTAL && flags))
			ez_append(&column->title, "%s",
				  ez_marks(overview->printer, flags, column->measure).text);
	}
	struct libscols_table *table = ez_new_plain_table();
	EZ_AUTO struct libscols_line **lines =
		EZ_ZEROED(overview->printer->report->regions.count, struct libscols_line *);
	for (size_t i = 0; i < overview->ranking->count; i++) {
		const struct ez_region *region = overview->ranking->shown[i];
		lines[region->number] =
			add_line(overview, table, region,
				 region->parent ? lines[region->parent->number] : NULL);
	}
	ez_print_table(table);
}

static void print_whole_run_events(const struct overview *overview)
{
	const struct ez_region *whole = overview->ranking->shown[0];
	EZ_AUTO char *list = NULL;
	for (size_t i = 0; i < whole->result_count; i++) {
		const struct ez_result *result = &whole->results[i];
		if (only_whole_run_has(overview, result->measure))
			ez_append_item(
				&list, "%s %s%s", result->measure->name,
				ez_amount(result->cost, result->measure).text,
				ez_marks(overview->printer, result->flags, result->measure).text);
	}
	if (list)
		ez_paragraph("", 0, "Whole run: %s", list);
}

static void print_left_out(const struct ez_names *names)
{
	EZ_AUTO char *list = ez_names_join(names, MOST_NAMED);
	if (list)
		ez_paragraph("", 0, "--details also shows %s%s.", list,
			     ez_and_more(names->count, MOST_NAMED, "other").text);
}

void ez_print_overview(struct ez_printer *printer, const struct ez_ranking *ranking)
{
	if (!ranking->cost)
		return;
	struct overview overview = {.printer = printer,
				    .ranking = ranking,
				    .of_functions = ranking->shown[0]->kind == EZ_FUNCTION,
				    .room = room_for_figures(ranking)};
	choose_columns(&overview);
	print_caption(&overview);
	print_table(&overview);
	if (ranking->hidden_count > 0)
		ez_paragraph("", 0, "and %s; --top N shows more",
			     ez_counted(ranking->hidden_count,
					overview.of_functions ? "more function" : "more region")
				     .text);
	if (!printer->details) {
		print_whole_run_events(&overview);
		/* Once is enough. */
		if (overview.of_functions || printer->report->ranked_functions.count == 0)
			print_left_out(&overview.left_out);
	}
	for (size_t i = 0; i < overview.count; i++)
		free(overview.columns[i].title);
	free(overview.columns);
	ez_names_free(&overview.left_out);
}
