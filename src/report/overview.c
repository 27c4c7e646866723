#include "report/overview.h"

#include <math.h>

#include "common/lists.h"
#include "common/output.h"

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
	const struct ez_ranking *ranking;
	size_t count;
	struct column *columns;
	int room; /* left on the terminal */
};

static double figure_of(const struct column *column, const struct ez_region_results *region)
{
	const struct ez_result *result = ez_result_of(region, column->measure);
	if (!result)
		return NAN;
	const double figures[] = {[SHARE] = result->share,	   [TOTAL] = result->cost,
				  [SELF] = result->self_cost,	   [SPREAD] = result->spread,
				  [IMBALANCE] = result->imbalance, [RATIO] = result->median};
	return figures[column->content];
}

static struct ez_word cell_of(const struct column *column, const struct ez_region_results *region)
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
	for (size_t i = 0; i < overview->ranking->count; i++) {
		const struct ez_region_results *region = overview->ranking->regions[i];
		ez_widen(&width, strlen(cell_of(&column, region).text));
		has_figures |= !isnan(figure_of(&column, region));
	}
	if (has_figures && (!optional || width + GAP <= overview->room)) {
		*EZ_APPEND(overview->columns, overview->count) = column;
		overview->room -= width + GAP;
	}
}

static char *name_of(const struct ez_region *region)
{
	return region->own_name ? ez_copy(region->own_name) : ez_region_title(region);
}

static int room_for_figures(const struct ez_ranking *ranking)
{
	int names = 0;
	for (size_t i = 0; i < ranking->count; i++) {
		const struct ez_region *region = ranking->regions[i]->region;
		char *name = name_of(region);
		const int width = 2 * (int)region->depth + ez_width_of(name) + (int)strlen(" ~!");
		names = width > names ? width : names;
		free(name);
	}
	const int terminal = ez_terminal_width();
	return terminal ? terminal - (names < MOST_ROOM_FOR_NAMES ? names : MOST_ROOM_FOR_NAMES)
			: INT32_MAX;
}

static void choose_columns(const struct ez_printer *printer, struct overview *overview)
{
	const struct ez_ranking *ranking = overview->ranking;
	const struct ez_summary *summary = ranking->summary;
	add_column(overview, (struct column){SHARE, ranking->cost, "SHARE"}, false);
	add_column(overview, (struct column){TOTAL, ranking->cost, "TOTAL"}, false);
	bool with_self = false;
	for (size_t i = 0; i < ranking->count; i++)
		with_self |= ez_shows_self(summary, ranking->regions[i]->region);
	if (with_self)
		add_column(overview, (struct column){SELF, ranking->cost, "SELF"}, false);
	if (summary->repetitions > 1)
		add_column(overview, (struct column){SPREAD, ranking->cost, "SPREAD"}, false);
	add_column(overview, (struct column){IMBALANCE, ranking->cost, "IMBALANCE"}, false);

	for (int optional = 0; optional <= 1; optional++) {
		for (size_t i = 0; i < summary->measures.count; i++) {
			const struct ez_measure *measure = summary->measures.all[i];
			const struct ez_ratio *ratio = measure->ratio;
			const bool asked_for =
				ratio && (measure == ranking->key || ez_ratio_is_users(ratio));
			if (ratio &&
			    (optional ? ratio->main && !asked_for &&
						!ez_repeats_thread_rate(printer, measure)
				      : asked_for) &&
			    ez_regions_with(summary, measure) > 0)
				add_column(overview, (struct column){RATIO, measure, measure->name},
					   optional);
		}
	}
}

static bool shows_slowest_thread(const struct ez_ranking *ranking)
{
	return ranking->cost->is_wall_clock && ranking->summary->runs[0].threads > 1;
}

static void print_caption(const struct ez_ranking *ranking)
{
	const struct ez_summary *summary = ranking->summary;
	char *text = ez_measure_title(ranking->cost);
	if (shows_slowest_thread(ranking))
		ez_append(&text, " of each region's slowest thread");
	if (summary->repetitions > 1)
		ez_append(&text, ", median of the runs");
	ez_append(&text, ", and its share of %s",
		  summary->has_whole_run ? "the whole run" : "all regions");
	if (ranking->key != ranking->cost)
		ez_append(&text, "; sorted by %s", ranking->key->name);
	putchar('\n');
	ez_paragraph("", 0, "%s:", text);
	free(text);
}

static struct ez_word marks_of(struct ez_printer *printer, const struct overview *overview,
			       const struct ez_region_results *region)
{
	/* A region with no result here may still be marked. */
	unsigned flags = region->results[0].flags & (EZ_FLAG_MISUSED | EZ_FLAG_MERGED);
	for (size_t i = 0; i < overview->count; i++) {
		const struct ez_result *result = ez_result_of(region, overview->columns[i].measure);
		flags |= result ? result->flags : 0;
	}
	return ez_marks(printer, flags, overview->ranking->cost);
}

void ez_print_overview(struct ez_printer *printer, const struct ez_ranking *ranking)
{
	if (!ranking->cost || (ranking->summary->count < 2 && !shows_slowest_thread(ranking)))
		return;
	struct overview overview = {.ranking = ranking, .room = room_for_figures(ranking)};
	choose_columns(printer, &overview);
	struct libscols_table *table = ez_new_table();
	/* On a narrow terminal, whole columns would vanish. */
	scols_table_set_termforce(table, SCOLS_TERMFORCE_NEVER);
	for (size_t i = 0; i < overview.count; i++) {
		char *title = ez_terminal_safe(overview.columns[i].title);
		ez_add_column(table, title, SCOLS_FL_RIGHT);
		free(title);
	}
	ez_add_column(table, "REGION", SCOLS_FL_TREE);

	struct libscols_line **lines =
		EZ_ZEROED(ranking->summary->regions.count, struct libscols_line *);
	for (size_t i = 0; i < ranking->count; i++) {
		const struct ez_region_results *results = ranking->regions[i];
		const struct ez_region *region = results->region;
		struct libscols_line *line =
			ez_add_row(table, region->parent ? lines[region->parent->number] : NULL);
		lines[region->number] = line;
		for (size_t j = 0; j < overview.count; j++)
			ez_fill_cell(line, j, "%s", cell_of(&overview.columns[j], results).text);
		char *name = name_of(region);
		ez_fill_cell(line, overview.count, "%s%s", name,
			     marks_of(printer, &overview, results).text);
		free(name);
	}
	print_caption(ranking);
	ez_print_table(table);
	const size_t hidden = ranking->summary->count - ranking->count;
	if (hidden > 0)
		printf("and %s\n", ez_counted(hidden, "more region").text);
	free(lines);
	free(overview.columns);
}
