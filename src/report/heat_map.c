/* A report as heat maps: one for each event, with ranks across and regions down. */
#include <inttypes.h>
#include <math.h>

#include "common/lists.h"
#include "report/print.h"
#include "report/svg.h"
#include "report/titles.h"

/* In pixels */
#define MAP_WIDTH 750
#define WIDEST_CELL 90
#define LABELLED_CELL 60
#define SUMMARY_WIDTH 310

#define MOST_COLUMNS 250
#define LEAST_SCALE 0.1 /* of the largest mean, so that noise stays pale */
#define RATIO_SCALE 0.5 /* of its mean, in the costliest region */
#define NO_DATA "#999999"

/* Groups stand in slots, which leave room for missing ranks. A column holds one slot or more. */
struct map {
	const struct ez_report *report;
	const struct ez_run *run;
	const struct ez_measure *cost; /* may be null */
	struct ez_svg svg;
	uint64_t slots, slots_per_column;
	int columns, cell_width, left, right;
	bool lacks_rank[MOST_COLUMNS];
	double largest_share;
};

/* One region's line in one map. */
struct line {
	const struct ez_result *result;	   /* null if the region has no line there */
	const struct ez_group *largest_at; /* null if no group has a value */
	double mean, largest, farthest;	   /* the last is a distance from the mean */
};

/* It shows the group that is farthest from the mean. */
struct cell {
	const struct ez_group *group; /* null if the column is empty */
	double value;
	unsigned flags; /* of all its groups */
};

/* heat: from -1 to 1. */
static struct ez_word colour(double heat)
{
	static const int middle[] = {0xf4, 0xf2, 0xec}, above[] = {0xd6, 0x3f, 0x2e},
			 below[] = {0x3b, 0x83, 0xc4};
	const int *end = heat > 0 ? above : below;
	const double share = fmin(fabs(heat), 1);
	struct ez_word word = {"#"};
	for (int i = 0; i < 3; i++)
		snprintf(word.text + 1 + 2 * i, 3, "%02x",
			 (unsigned char)(middle[i] + share * (end[i] - middle[i])));
	return word;
}

static double share_of(const struct ez_region *region, const struct ez_measure *measure)
{
	const struct ez_result *result = ez_result_of(region, measure);
	return result ? result->share : NAN;
}

static struct line line_of(const struct map *map, const struct ez_region *region,
			   const struct ez_measure *measure)
{
	const struct ez_result *result = ez_result_of(region, measure);
	if (!result || !(result->has_value || result->flags & EZ_FLAG_FAILED))
		return (struct line){0};
	struct line line = {.result = result, .mean = NAN};
	double sum = 0, count = 0, smallest = INFINITY;
	for (size_t i = 1; i < result->row_count; i++) {
		const struct ez_figures figures = ez_figures_of(map->run, result, i);
		if (isnan(figures.value))
			continue;
		if (count++ == 0 || figures.value > line.largest) {
			line.largest = figures.value;
			line.largest_at = figures.group;
		}
		smallest = fmin(smallest, figures.value);
		sum += figures.value;
	}
	if (count > 0) {
		line.mean = sum / count;
		line.farthest = fmax(line.largest - line.mean, line.mean - smallest);
	}
	return line;
}

/* A ratio says nothing of a region's size, so its colour fades with the region's cost. */
static double ratio_scale_of(const struct map *map, const struct line *line)
{
	const double weight = share_of(line->result->region, map->cost) / map->largest_share;
	return RATIO_SCALE * line->mean / (isnan(weight) ? 1 : weight);
}

/* A long path keeps its end. */
static struct ez_word label_of(const struct ez_region *region)
{
	return ez_svg_shorten(region->title, region->parent);
}

/* Threads, and processes without a rank, fill the last slots. */
static uint64_t slot_of(const struct map *map, const struct ez_group *group)
{
	const struct ez_run *run = map->run;
	if (run->view == EZ_BY_RANK && group->process->rank != EZ_UNKNOWN)
		return (uint64_t)group->process->rank;
	return map->slots - (uint64_t)(run->groups + run->group_count - group);
}

static void draw_cell(const struct map *map, int column, const struct cell *cell,
		      const struct ez_measure *measure, double heat)
{
	const int x = map->left + column * map->cell_width;
	const int width = map->cell_width - (map->cell_width > EZ_SVG_LINE / 2);
	if (!cell->group) {
		ez_svg_box(&map->svg, x, width, NO_DATA);
		return;
	}
	const struct ez_word amount = ez_amount(cell->value, measure);
	fprintf(map->svg.out,
		"<rect x='%d' y='%d' width='%d' height='%d' fill='%s'><title>%s: "
		"%s%s%s</title></rect>\n",
		x, map->svg.y, width, EZ_SVG_LINE - 1,
		isnan(cell->value) ? NO_DATA : colour(heat).text,
		ez_group_name(map->run, cell->group).text, amount.text, cell->flags ? ", " : "",
		ez_flag_list(cell->flags).text);
	if (map->cell_width >= LABELLED_CELL)
		ez_svg_label(&map->svg, x + width - 4, "end", amount.text);
	if (cell->flags || map->lacks_rank[column])
		ez_svg_underline(&map->svg, x, width);
}

static void draw_line(const struct map *map, const struct line *line, double scale)
{
	const struct ez_result *result = line->result;
	struct cell cells[MOST_COLUMNS] = {0};
	for (size_t i = 1; i < result->row_count; i++) {
		const struct ez_figures figures = ez_figures_of(map->run, result, i);
		struct cell *cell = &cells[slot_of(map, figures.group) / map->slots_per_column];
		if (!cell->group || isnan(cell->value) ||
		    fabs(figures.value - line->mean) > fabs(cell->value - line->mean)) {
			cell->group = figures.group;
			cell->value = figures.value;
		}
		cell->flags |= figures.flags & ~(unsigned)EZ_FLAG_JOB_INCOMPLETE;
	}

	const struct ez_svg *svg = &map->svg;
	const struct ez_measure *measure = result->measure;
	ez_svg_label(svg, map->left - 8, "end", label_of(result->region).text);
	for (int i = 0; i < map->columns; i++)
		draw_cell(map, i, &cells[i], measure,
			  scale > 0 ? (cells[i].value - line->mean) / scale : 0);
	if (!line->largest_at)
		return;
	ez_svg_label(svg, map->right + 55, "end", ez_percent(result->share).text);
	ez_svg_label(svg, map->right + 130, "end", ez_amount(line->mean, measure).text);
	ez_svg_label(svg, map->right + 205, "end", ez_amount(line->largest, measure).text);
	ez_svg_label(svg, map->right + 213, "start",
		     ez_group_name(map->run, line->largest_at).text);
}

static struct ez_word slot_name(const struct map *map, uint64_t slot)
{
	const struct ez_run *run = map->run;
	if (run->view == EZ_BY_RANK && slot < (uint64_t)run->size)
		return ez_word_of("r%" PRIu64, slot);
	return ez_group_name(run, &run->groups[run->group_count - (map->slots - slot)]);
}

static void draw_axis(struct map *map)
{
	/* Steps of 1, 2, 5, 10 and so on, until the names have room. */
	const double room =
		EZ_SVG_CHARACTER * (double)(strlen(slot_name(map, map->slots - 1).text) + 2);
	const double slot_width = map->cell_width / (double)map->slots_per_column;
	uint64_t step = 1;
	for (int i = 0; (double)step * slot_width < room; i++)
		step = i % 3 == 1 ? step / 2 * 5 : step * 2;
	for (uint64_t slot = 0; slot < map->slots; slot += step) {
		const int x = map->left + (int)(((double)slot + 0.5) * slot_width);
		ez_svg_label(&map->svg, x, "middle", slot_name(map, slot).text);
		ez_svg_underline(&map->svg, x, 1);
	}
	ez_svg_label(&map->svg, map->right + 55, "end", "share");
	ez_svg_label(&map->svg, map->right + 130, "end", "mean");
	ez_svg_label(&map->svg, map->right + 205, "end", "max");
	map->svg.y += EZ_SVG_LINE;
}

static void draw_title(struct map *map, const struct ez_measure *measure, double scale)
{
	EZ_AUTO char *title = ez_measure_title(measure);
	ez_append(&title, "%s", measure->kind == EZ_NODE_WIDE ? ", node-wide" : "");
	if (measure->kind == EZ_RATIO)
		ez_append(&title, " (full colour: %.0f%% from the mean; paler in cheaper regions)",
			  100 * RATIO_SCALE);
	else if (scale > 0)
		ez_append(&title, " (full colour: %s from the mean)",
			  ez_amount(scale, measure).text);
	map->svg.y += EZ_SVG_LINE / 2;
	ez_svg_paragraph(&map->svg, "bold", title);
	draw_axis(map);
}

static void draw_measure(struct map *map, const struct ez_measure *measure)
{
	const struct ez_report *report = map->report;
	EZ_AUTO struct line *lines = EZ_ZEROED(report->count, struct line);
	double scale = NAN; /* the distance from a region's mean that gets the strongest colour */
	for (size_t i = 0; i < report->count; i++) {
		lines[i] = line_of(map, report->shown[i], measure);
		if (lines[i].result)
			scale = fmax(scale, fmax(lines[i].farthest, LEAST_SCALE * lines[i].mean));
	}
	if (!isnan(scale))
		draw_title(map, measure, scale);
	for (size_t i = 0; i < report->count; i++) {
		if (lines[i].result) {
			draw_line(map, &lines[i],
				  measure->ratio ? ratio_scale_of(map, &lines[i]) : scale);
			map->svg.y += EZ_SVG_LINE;
		}
	}
}

static void draw_top(struct map *map)
{
	struct ez_svg *svg = &map->svg;
	EZ_AUTO char *title = ez_report_title(map->report);
	ez_svg_paragraph(svg, "bold", title);

	const int steps = 10, step_width = 14, start = EZ_SVG_MARGIN + 42;
	svg->y += EZ_SVG_LINE / 4;
	ez_svg_label(svg, start - 6, "end", "below");
	for (int i = 0; i <= steps; i++)
		ez_svg_box(svg, start + i * step_width, step_width,
			   colour(2.0 * i / steps - 1).text);
	ez_svg_label(svg, start + 160, "start", "above the region's mean");
	ez_svg_box(svg, start + 360, step_width, NO_DATA);
	ez_svg_label(svg, start + 380, "start", "no count");
	ez_svg_underline(svg, start + 470, step_width);
	ez_svg_label(svg, start + 490, "start", "marked: point at the cell");
	svg->y += EZ_SVG_LINE + EZ_SVG_LINE / 4;

	if (map->slots_per_column > 1)
		ez_svg_paragraph(svg, "start",
				 ez_word_of("A column holds %" PRIu64
					    " %s, and shows the one farthest from the mean.",
					    map->slots_per_column,
					    map->run->view == EZ_BY_THREAD ? "threads" : "ranks")
					 .text);
	const struct ez_names *notes = &map->report->notes;
	for (size_t i = 0; i < notes->count; i++)
		ez_svg_paragraph(svg, "start", notes->names[i]);
}

static void place_groups(struct map *map)
{
	const struct ez_run *run = map->run;
	const bool by_rank = run->view != EZ_BY_THREAD;
	map->slots = run->group_count - 1 + (by_rank ? (uint64_t)run->size - run->rank_count : 0);
	const uint64_t last = map->slots ? map->slots - 1 : 0;
	map->slots_per_column = last / MOST_COLUMNS + 1;
	map->columns = (int)(last / map->slots_per_column) + 1;
	for (size_t i = 0; by_rank && i < run->missing_count; i++)
		for (uint64_t column = (uint64_t)run->missing[i].first / map->slots_per_column;
		     column <= (uint64_t)run->missing[i].last / map->slots_per_column; column++)
			map->lacks_rank[column] = true;
	map->cell_width = MAP_WIDTH / map->columns;
	if (map->cell_width > WIDEST_CELL)
		map->cell_width = WIDEST_CELL;
}

void ez_print_heat_map(const struct ez_report *report)
{
	struct map map = {
		.report = report, .run = report->single, .cost = report->ranked_regions.cost};
	place_groups(&map);
	double longest = 0;
	for (size_t i = 0; i < report->count; i++) {
		longest = fmax(longest, (double)strlen(label_of(report->shown[i]).text));
		map.largest_share = fmax(map.largest_share, share_of(report->shown[i], map.cost));
	}
	map.left = EZ_SVG_MARGIN + (int)(EZ_SVG_CHARACTER * longest) + 8;
	map.right = map.left + map.columns * map.cell_width;
	ez_svg_start(&map.svg,
		     map.right + SUMMARY_WIDTH > MAP_WIDTH ? map.right + SUMMARY_WIDTH : MAP_WIDTH);
	draw_top(&map);

	const struct ez_measures *measures = &report->measures;
	if (map.cost)
		draw_measure(&map, map.cost);
	for (size_t i = 0; i < measures->count; i++)
		if (measures->all[i]->kind != EZ_RATIO && measures->all[i] != map.cost)
			draw_measure(&map, measures->all[i]);
	for (size_t i = 0; i < measures->ratio_count; i++)
		draw_measure(&map, measures->ratios[i]);
	ez_svg_finish(&map.svg);
}
