/* The report as heat maps: one for each event, with ranks across and regions down. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "report/lists.h"
#include "report/words.h"

/* In pixels. The font is monospaced, so a text's width is known. */
#define CHARACTER 7.3
#define LINE 20
#define BASELINE 14
#define MARGIN 16
#define MAP_WIDTH 750
#define WIDEST_CELL 90
#define LABELLED_CELL 60
#define SUMMARY_WIDTH 250

#define MOST_COLUMNS 250
#define LONGEST_LABEL 48
#define FULL_COLOUR 0.5 /* the distance from the mean that gets the strongest colour */
#define NO_DATA "#999999"
#define DOUBTFUL (EZ_FLAG_ESTIMATED | EZ_FLAG_PARTIAL | EZ_FLAG_UNFINISHED)

/* Groups stand in slots, which leave room for missing ranks. A column holds one slot or more. */
struct map {
	const struct ez_report *report;
	uint64_t *slot_of_group;
	uint64_t slots, slots_per_column;
	int columns, cell_width, left, width;
	int y;
	bool lacks_rank[MOST_COLUMNS];
};

struct cell {
	struct ez_figures farthest; /* from the mean; its row is null if the column is empty */
	double distance;
	unsigned flags;
};

/* Prints at most so many characters, and returns the rest. */
static const char *print_characters(const char *text, int most)
{
	for (; *text && ((*text & 0xc0) == 0x80 || most-- > 0); text++) {
		if (strchr("<>&", *text))
			printf("&#%d;", *text);
		else
			putchar(*text);
	}
	return text;
}

static void print_text(const char *text, int most)
{
	json_t *plain = ez_plain_text(text);
	if (*print_characters(json_string_value(plain), most))
		fputs("&#8230;", stdout);
	json_decref(plain);
}

static void label(int x, int y, const char *style, const char *text, int most)
{
	printf("<text x='%d' y='%d' class='%s'>", x, y + BASELINE, style);
	print_text(text, most);
	puts("</text>");
}

static int characters_in_line(const struct map *map)
{
	return (int)((map->width - 2 * MARGIN) / CHARACTER) - 1;
}

/* Takes up the lines, and draws them if asked. */
static void paragraph(struct map *map, const char *text, bool draw)
{
	const size_t most = (size_t)characters_in_line(map);
	json_t *plain = ez_plain_text(text);
	for (const char *rest = json_string_value(plain); *rest; map->y += LINE) {
		size_t length = strlen(rest);
		if (length > most) {
			const char *blank = memrchr(rest + 1, ' ', most);
			length = blank ? (size_t)(blank - rest) : 1 + strcspn(rest + 1, " ");
		}
		char *line = ez_format("%.*s", (int)length, rest);
		if (draw)
			label(MARGIN, map->y, "start", line, (int)most);
		free(line);
		rest += length + strspn(rest + length, " ");
	}
	json_decref(plain);
}

static struct ez_word colour(double distance)
{
	static const int middle[] = {0xf4, 0xf2, 0xec}, above[] = {0xd6, 0x3f, 0x2e},
			 below[] = {0x3b, 0x83, 0xc4};
	const int *end = distance > 0 ? above : below;
	const double share = fabs(distance) < FULL_COLOUR ? fabs(distance) / FULL_COLOUR : 1;
	struct ez_word word = {"#"};
	for (int i = 0; i < 3; i++)
		snprintf(word.text + 1 + 2 * i, 3, "%02x",
			 (unsigned char)(middle[i] + share * (end[i] - middle[i])));
	return word;
}

static void box(int x, int y, int width, const char *fill)
{
	printf("<rect x='%d' y='%d' width='%d' height='%d' fill='%s'/>\n", x, y, width, LINE - 1,
	       fill);
}

static void draw_cell(const struct map *map, int column, const struct cell *cell)
{
	const struct ez_figures *figures = &cell->farthest;
	const int x = map->left + column * map->cell_width;
	const int width = map->cell_width - (map->cell_width > LINE / 2);
	const struct ez_word amount = ez_amount(figures->value, figures->measure);
	printf("<rect x='%d' y='%d' width='%d' height='%d' fill='%s'><title>%s: %s%s", x, map->y,
	       width, LINE - 1, isnan(figures->value) ? NO_DATA : colour(cell->distance).text,
	       ez_thread_name(map->report, figures->group).text, amount.text,
	       cell->flags ? ", " : "");
	ez_print_flags(cell->flags, "", ", ");
	puts("</title></rect>");
	if (map->cell_width >= LABELLED_CELL)
		label(x + width - 4, map->y, "end", amount.text, LONGEST_LABEL);
	if (cell->flags & DOUBTFUL || map->lacks_rank[column])
		printf("<rect x='%d' y='%d' width='%d' height='3'/>\n", x, map->y + LINE - 4,
		       width);
}

static double mean_of_groups(const struct ez_breakdown *groups, struct ez_figures *largest)
{
	double sum = 0, count = 0;
	for (size_t i = 0; i < groups->count; i++) {
		const struct ez_figures figures = groups->figures[i];
		if (isnan(figures.value))
			continue;
		if (count++ == 0 || figures.value > largest->value)
			*largest = figures;
		sum += figures.value;
	}
	return count > 0 ? sum / count : NAN;
}

static void draw_region(const struct map *map, const struct ez_region_totals *totals,
			const struct ez_breakdown *groups)
{
	struct ez_figures largest = {0};
	const double mean = mean_of_groups(groups, &largest);
	struct cell cells[MOST_COLUMNS] = {0};
	for (size_t i = 0; i < groups->count; i++) {
		const struct ez_row *row = &groups->rows[i];
		const struct ez_figures figures = groups->figures[i];
		struct cell *cell = &cells[map->slot_of_group[row->group] / map->slots_per_column];
		const double distance = mean > 0 ? figures.value / mean - 1 : 0;
		if (!cell->farthest.row || isnan(cell->farthest.value) ||
		    fabs(distance) > fabs(cell->distance)) {
			cell->farthest = figures;
			cell->distance = distance;
		}
		cell->flags |= figures.flags & ~(unsigned)EZ_FLAG_JOB_INCOMPLETE;
	}

	char *title = ez_region_title(totals->region);
	label(map->left - 8, map->y, "end", title, LONGEST_LABEL);
	free(title);
	for (int i = 0; i < map->columns; i++) {
		if (cells[i].farthest.row)
			draw_cell(map, i, &cells[i]);
		else
			box(map->left + i * map->cell_width, map->y,
			    map->cell_width - (map->cell_width > LINE / 2), NO_DATA);
	}
	if (!largest.row)
		return;
	const int right = map->left + map->columns * map->cell_width;
	label(right + 75, map->y, "end", ez_amount(mean, largest.measure).text, LONGEST_LABEL);
	label(right + 150, map->y, "end", ez_amount(largest.value, largest.measure).text,
	      LONGEST_LABEL);
	label(right + 158, map->y, "start", ez_thread_name(map->report, largest.group).text,
	      LONGEST_LABEL);
}

static struct ez_word slot_name(const struct map *map, uint64_t slot)
{
	const struct ez_report *report = map->report;
	struct ez_word name;
	if (report->view == EZ_BY_THREAD)
		return ez_thread_name(report, &report->groups[slot]);
	if (slot >= (uint64_t)report->size)
		return ez_thread_name(report,
				      &report->groups[report->group_count - (map->slots - slot)]);
	snprintf(name.text, sizeof(name.text), "r%" PRIu64, slot);
	return name;
}

static void draw_axis(const struct map *map)
{
	/* Steps of 1, 2, 5, 10 and so on, until the names have room. */
	const double room = CHARACTER * (double)(strlen(slot_name(map, map->slots - 1).text) + 2);
	const double slot_width = map->cell_width / (double)map->slots_per_column;
	uint64_t step = 1;
	for (int i = 0; (double)step * slot_width < room; i++)
		step = i % 3 == 1 ? step / 2 * 5 : step * 2;
	for (uint64_t slot = 0; slot < map->slots; slot += step) {
		const int x = map->left + (int)(((double)slot + 0.5) * slot_width);
		label(x, map->y - 3, "middle", slot_name(map, slot).text, LONGEST_LABEL);
		printf("<rect x='%d' y='%d' width='1' height='4'/>\n", x, map->y + LINE - 5);
	}
	const int right = map->left + map->columns * map->cell_width;
	label(right + 75, map->y, "end", "mean", LONGEST_LABEL);
	label(right + 150, map->y, "end", "max", LONGEST_LABEL);
}

static void draw_measure(struct map *map, size_t number, bool draw)
{
	const struct ez_report *report = map->report;
	const struct ez_measure *measure = &report->measures[number];
	bool started = false;
	for (size_t i = 0; i < report->total_count; i++) {
		const struct ez_region_totals *totals = &report->totals[i];
		for (size_t j = 0; j < totals->series_count; j++) {
			const struct ez_series *series = totals->series[j];
			if (series->measure != number || !ez_was_tried(series))
				continue;
			if (!started) {
				char *name = ez_measure_title(measure);
				char *title = ez_format(
					"%s%s", name,
					measure->kind == EZ_NODE_WIDE ? ", node-wide" : "");
				if (draw)
					label(MARGIN, map->y + LINE / 2, "bold", title,
					      characters_in_line(map));
				free(title);
				free(name);
				map->y += LINE + LINE / 2;
				if (draw)
					draw_axis(map);
				map->y += LINE;
				started = true;
			}
			if (draw) {
				struct ez_breakdown groups = ez_break_down(report, totals, series);
				draw_region(map, totals, &groups);
				ez_breakdown_free(&groups);
			}
			map->y += LINE;
		}
	}
}

static void draw_legend(const struct map *map)
{
	const int steps = 10, step_width = 14, start = MARGIN + 40;
	label(start - 4, map->y, "end", "-50%", LONGEST_LABEL);
	for (int i = 0; i <= steps; i++)
		box(start + i * step_width, map->y, step_width,
		    colour(FULL_COLOUR * (2.0 * i / steps - 1)).text);
	label(start + 160, map->y, "start", "+50% from the region's mean", LONGEST_LABEL);
	box(start + 380, map->y, step_width, NO_DATA);
	label(start + 400, map->y, "start", "no count", LONGEST_LABEL);
	printf("<rect x='%d' y='%d' width='%d' height='3'/>\n", start + 480, map->y + LINE - 7,
	       step_width);
	label(start + 500, map->y, "start", "estimated or incomplete", LONGEST_LABEL);
}

/* Runs twice, as the height has to be known first. */
static void lay_out(struct map *map, bool draw)
{
	const struct ez_report *report = map->report;
	char *title = ez_report_title(report);
	if (draw)
		label(MARGIN, MARGIN, "bold", title, characters_in_line(map));
	free(title);
	map->y = MARGIN + LINE + LINE / 4;
	if (draw)
		draw_legend(map);
	map->y += LINE + LINE / 4;
	if (map->slots_per_column > 1) {
		char *text = ez_format(
			"A column holds %" PRIu64 " %s, and shows the one farthest from the mean.",
			map->slots_per_column, report->view == EZ_BY_THREAD ? "threads" : "ranks");
		paragraph(map, text, draw);
		free(text);
	}
	for (size_t i = 0; i < report->notes.count; i++)
		paragraph(map, report->notes.names[i], draw);
	for (int ratios = 0; ratios <= 1; ratios++)
		for (size_t i = 0; i < report->measure_count; i++)
			if ((report->measures[i].kind == EZ_RATIO) == ratios)
				draw_measure(map, i, draw);
}

static void place_groups(struct map *map)
{
	const struct ez_report *report = map->report;
	const bool by_rank = report->view != EZ_BY_THREAD;
	map->slot_of_group = EZ_ZEROED(report->group_count, uint64_t);
	map->slots = by_rank ? (uint64_t)report->size : 0;
	for (size_t i = 0; i < report->group_count; i++) {
		const int64_t rank = report->groups[i].process->rank;
		map->slot_of_group[i] =
			by_rank && rank != EZ_UNKNOWN ? (uint64_t)rank : map->slots++;
	}
	const uint64_t last = map->slots ? map->slots - 1 : 0;
	map->slots_per_column = last / MOST_COLUMNS + 1;
	map->columns = (int)(last / map->slots_per_column) + 1;
	for (size_t i = 0; by_rank && i < report->missing_count; i++)
		for (uint64_t column = (uint64_t)report->missing[i].first / map->slots_per_column;
		     column <= (uint64_t)report->missing[i].last / map->slots_per_column; column++)
			map->lacks_rank[column] = true;
	map->cell_width = MAP_WIDTH / map->columns;
	if (map->cell_width > WIDEST_CELL)
		map->cell_width = WIDEST_CELL;

	size_t longest = 0;
	for (size_t i = 0; i < report->total_count; i++) {
		char *title = ez_region_title(report->totals[i].region);
		char *safe = ez_terminal_safe(title);
		longest = strlen(safe) > longest ? strlen(safe) : longest;
		free(safe);
		free(title);
	}
	longest = longest > LONGEST_LABEL ? LONGEST_LABEL + 1 : longest;
	map->left = MARGIN + (int)(CHARACTER * (double)longest) + 8;
	map->width = map->left + map->columns * map->cell_width + SUMMARY_WIDTH;
	if (map->width < MAP_WIDTH)
		map->width = MAP_WIDTH;
}

void ez_print_svg(const struct ez_report *report)
{
	struct map map = {.report = report};
	place_groups(&map);
	lay_out(&map, false);
	const int height = map.y + MARGIN;
	printf("<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
	       "font-family='DejaVu Sans Mono,Menlo,Consolas,monospace' font-size='12' "
	       "shape-rendering='crispEdges'>\n"
	       "<style>text{pointer-events:none}.end{text-anchor:end}.middle{text-anchor:middle}"
	       ".bold{font-weight:bold}</style>\n"
	       "<rect width='100%%' height='100%%' fill='white'/>\n",
	       map.width, height, map.width, height);
	lay_out(&map, true);
	puts("</svg>");
	free(map.slot_of_group);
}
