/*
 * The roofline as a picture. A region has two marks, since the roofs count two kinds of bytes:
 * a ring for those that it loads and stores, and a dot for those that come from or go to memory.
 */
#include <math.h>

#include "common/json.h"
#include "common/lists.h"
#include "common/messages.h"
#include "report/print.h"
#include "report/roofline_layout.h"
#include "report/svg.h"
#include "report/titles.h"

#define LEFT 76 /* pixels before the plot */
#define RADIUS 5
#define MOST_SHOWN 15 /* of the regions, and of the functions */

/* The axes reach no farther than these FLOPs for each byte, and this share of the peak. */
#define LEAST_INTENSITY 1e-3
#define MOST_INTENSITY 1e3
#define LEAST_RATE 1e-5

#define CACHE_COLOUR "#1f6fb5"
#define MEMORY_COLOUR "#c2500a"
#define PEAK_COLOUR "#333333"
#define GRID_COLOUR "#e8e8e8"
#define GREY "#888888"

struct mark {
	struct ez_word label;
	double rate;			    /* NaN for a function */
	double intensity, memory_intensity; /* the latter may be NaN */
};

struct axis {
	double low, high;
};

struct plot {
	struct ez_svg svg;
	struct ez_roofs roofs;
	double peak; /* in single precision, if a region mostly uses that */
	size_t count, region_count, left_out;
	struct mark marks[2 * MOST_SHOWN]; /* the regions', and then the functions' */
	struct axis x, y;
	struct ez_layout layout;
};

static void add_mark(struct plot *plot, const struct ez_report *report,
		     const struct ez_region *region)
{
	const struct ez_roofline_point point = ez_point_of(report, region);
	const bool is_function = region->kind == EZ_FUNCTION;
	struct mark mark = {.rate = is_function ? NAN : point.flops / point.seconds,
			    point.flops / point.bytes,
			    point.flops / point.memory_bytes};
	const bool has_rate = isfinite(mark.rate) && mark.rate >= LEAST_RATE * plot->roofs.vector;
	if (plot->count == MOST_SHOWN + (is_function ? plot->region_count : 0) ||
	    !(mark.intensity >= LEAST_INTENSITY) || !(has_rate || is_function)) {
		plot->left_out++;
		return;
	}
	mark.intensity = fmin(mark.intensity, MOST_INTENSITY);
	if (!(mark.memory_intensity <= MOST_INTENSITY))
		mark.memory_intensity = NAN;
	if (point.single_flops > point.flops / 2)
		plot->peak = 2 * plot->roofs.vector;
	EZ_AUTO char *name = ez_short_name(region);
	mark.label = ez_svg_shorten(name, !is_function);
	plot->marks[plot->count++] = mark;
	plot->region_count += !is_function;
}

static void include(struct axis *axis, double value)
{
	axis->low = fmin(axis->low, value / 2);
	axis->high = fmax(axis->high, value * 2);
}

static void choose_axes(struct plot *plot)
{
	plot->x = plot->y = (struct axis){NAN, NAN};
	include(&plot->x, 1.0 / 32);
	include(&plot->x, 8 * plot->peak / plot->roofs.memory);
	for (const struct mark *mark = plot->marks; mark < plot->marks + plot->count; mark++) {
		include(&plot->x, mark->intensity);
		include(&plot->x, mark->memory_intensity);
		include(&plot->y, mark->rate);
	}
	include(&plot->y, plot->peak);
	include(&plot->y, plot->roofs.scalar);
	include(&plot->y, plot->x.low * plot->roofs.memory);
}

static struct ez_xy at(const struct plot *plot, double intensity, double rate)
{
	return (struct ez_xy){
		EZ_PLOT_WIDTH * log(intensity / plot->x.low) / log(plot->x.high / plot->x.low),
		EZ_PLOT_HEIGHT * log(plot->y.high / rate) / log(plot->y.high / plot->y.low)};
}

/* The picture's numbers are whole, so that they are the same in any locale. */
static void draw_line(const struct plot *plot, struct ez_xy from, struct ez_xy to,
		      const char *colour, const char *more)
{
	fprintf(plot->svg.out, "<path d='M%.0f %.0fL%.0f %.0f' stroke='%s' %s/>\n", from.x, from.y,
		to.x, to.y, colour, more);
}

/* place is halfway up the text. */
static void draw_text(const struct plot *plot, struct ez_xy place, double degrees,
		      const char *style, const char *colour, const char *text)
{
	fprintf(plot->svg.out,
		"<text transform='translate(%.0f %.0f) rotate(%.0f)' y='4' class='halo %s' "
		"fill='%s'>",
		place.x, place.y, degrees, style, colour);
	ez_svg_text(&plot->svg, text);
	fputs("</text>\n", plot->svg.out);
}

static void draw_circle(const struct plot *plot, struct ez_xy centre, bool is_memory)
{
	fprintf(plot->svg.out, "<circle cx='%.0f' cy='%.0f' r='%d' %s/>\n", centre.x, centre.y,
		RADIUS,
		is_memory ? "fill='" MEMORY_COLOUR "'"
			  : "fill='none' stroke='" CACHE_COLOUR "' stroke-width='2'");
}

static double width_of(const char *text)
{
	return EZ_SVG_CHARACTER * (double)strlen(text) + 1;
}

/* Powers of ten, with twos and fives between them where those have room. */
static void draw_ticks(const struct plot *plot, bool is_x)
{
	static const int digits[] = {1, 2, 5};
	const struct axis axis = is_x ? plot->x : plot->y;
	const int per_power = axis.high / axis.low < 1e5 ? 3 : 1;
	for (int power = (int)floor(log10(axis.low)); pow(10, power) <= axis.high; power++) {
		for (int i = 0; i < per_power; i++) {
			const double value = digits[i] * pow(10, power);
			const struct ez_xy place = at(plot, value, value);
			if (value < axis.low || value > axis.high)
				continue;
			if (is_x) {
				draw_line(plot, (struct ez_xy){place.x, 0},
					  (struct ez_xy){place.x, EZ_PLOT_HEIGHT}, GRID_COLOUR, "");
				draw_text(plot, (struct ez_xy){place.x, EZ_PLOT_HEIGHT + 12}, 0,
					  "middle", "black", ez_word_of("%g", value).text);
			} else {
				draw_line(plot, (struct ez_xy){0, place.y},
					  (struct ez_xy){EZ_PLOT_WIDTH, place.y}, GRID_COLOUR, "");
				draw_text(plot, (struct ez_xy){-6, place.y}, 0, "end", "black",
					  ez_word_of("%g", value / 1e9).text);
			}
		}
	}
}

static void draw_axes(const struct plot *plot)
{
	draw_ticks(plot, true);
	draw_ticks(plot, false);
	fprintf(plot->svg.out, "<rect width='%d' height='%d' fill='none' stroke='" GREY "'/>\n",
		EZ_PLOT_WIDTH, EZ_PLOT_HEIGHT);
	draw_text(plot, (struct ez_xy){EZ_PLOT_WIDTH / 2.0, EZ_PLOT_HEIGHT + 30}, 0, "middle",
		  "black", "FLOP/byte");
	draw_text(plot, (struct ez_xy){22 - LEFT, EZ_PLOT_HEIGHT / 2.0}, -90, "middle", "black",
		  "GFLOP/s");
}

struct roof {
	struct ez_xy from, to;
	const char *colour;
	struct ez_word label;
};

static struct ez_word roof_label(const char *name, double rate, const char *unit)
{
	return ez_word_of("%s %.*f G%s/s", name, rate < 99.95e9, rate / 1e9, unit);
}

static struct roof sloped_roof(const struct plot *plot, const char *name, double bandwidth,
			       const char *colour)
{
	const double end = plot->peak / bandwidth, start = fmin(plot->x.low, end);
	return (struct roof){at(plot, start, start * bandwidth), at(plot, end, plot->peak), colour,
			     roof_label(name, bandwidth, "B")};
}

static struct roof level_roof(const struct plot *plot, const char *name, double rate)
{
	const double fastest = fmax(plot->roofs.caches[0].bandwidth, plot->roofs.memory);
	return (struct roof){at(plot, fmax(rate / fastest, plot->x.low), rate),
			     at(plot, plot->x.high, rate), PEAK_COLOUR,
			     roof_label(name, rate, "FLOP")};
}

static void draw_roofs(struct plot *plot)
{
	const struct ez_roofs *rates = &plot->roofs;
	struct roof roofs[EZ_ROOF_CACHES + 4];
	size_t count = 0;
	for (size_t i = 0; i < EZ_ROOF_CACHES; i++)
		if (!isnan(rates->caches[i].bandwidth))
			roofs[count++] =
				sloped_roof(plot, ez_word_of("L%lld", rates->caches[i].level).text,
					    rates->caches[i].bandwidth, CACHE_COLOUR);
	roofs[count++] = sloped_roof(plot, "memory", rates->memory, MEMORY_COLOUR);
	roofs[count++] = level_roof(plot, "scalar", rates->scalar);
	roofs[count++] = level_roof(plot, "vector", rates->vector);
	if (plot->peak > rates->vector)
		roofs[count++] = level_roof(plot, "vector, single precision", plot->peak);

	for (const struct roof *roof = roofs; roof < roofs + count; roof++) {
		draw_line(plot, roof->from, roof->to, roof->colour, "stroke-width='2'");
		ez_layout_cover(&plot->layout, roof->from, roof->to, 2, EZ_COVER_LINE);
	}
	for (const struct roof *roof = roofs; roof < roofs + count; roof++) {
		const double slope = atan2(roof->to.y - roof->from.y, roof->to.x - roof->from.x);
		draw_text(plot,
			  ez_layout_along(&plot->layout, roof->from, roof->to,
					  width_of(roof->label.text)),
			  slope * 180 / M_PI, "start", roof->colour, roof->label.text);
	}
}

/* Without a dot, it is where the ring is. */
static struct ez_xy dot_of(const struct plot *plot, const struct mark *mark)
{
	return at(plot, isnan(mark->memory_intensity) ? mark->intensity : mark->memory_intensity,
		  mark->rate);
}

static void draw_marks(const struct plot *plot, const struct mark *mark, double y)
{
	const struct ez_xy ring = {at(plot, mark->intensity, 1).x, y};
	const struct ez_xy dot = {dot_of(plot, mark).x, y};
	draw_line(plot, ring, dot, GREY, "stroke-dasharray='2 3'");
	draw_circle(plot, ring, false);
	if (!isnan(mark->memory_intensity))
		draw_circle(plot, dot, true);
}

static void keep_marks_clear(struct plot *plot, const struct mark *mark)
{
	const struct ez_xy ends[] = {at(plot, mark->intensity, mark->rate), dot_of(plot, mark)};
	ez_layout_cover(&plot->layout, ends[0], ends[1], 2, EZ_COVER_LINE);
	for (int i = 0; i < 2; i++)
		ez_layout_cover(&plot->layout, (struct ez_xy){ends[i].x - RADIUS, ends[i].y},
				(struct ez_xy){ends[i].x + RADIUS, ends[i].y}, 2 * RADIUS + 2,
				EZ_COVER_TEXT);
}

static void draw_regions(struct plot *plot)
{
	struct ez_xy starts[MOST_SHOWN];
	for (size_t i = 0; i < plot->region_count; i++) {
		const struct mark *mark = &plot->marks[i];
		const struct ez_xy dot = dot_of(plot, mark);
		const double width = width_of(mark->label.text);
		const struct ez_xy start = starts[i] = ez_layout_near(&plot->layout, dot, width);
		const struct ez_xy nearest = {
			fmin(fmax(dot.x, start.x - 1), start.x + width),
			fmin(fmax(dot.y, start.y - RADIUS - 1), start.y + RADIUS + 1)};
		draw_line(plot, dot, nearest, GREY, "");
		ez_layout_cover(&plot->layout, dot, nearest, 2, EZ_COVER_LINE);
	}
	for (size_t i = 0; i < plot->region_count; i++) {
		const struct mark *mark = &plot->marks[i];
		draw_marks(plot, mark, dot_of(plot, mark).y);
		draw_text(plot, starts[i], 0, "start", "black", mark->label.text);
	}
}

/* The name goes beside the marks, or else on a line above them. Returns the next line's y. */
static int draw_function(const struct plot *plot, const struct mark *mark, int y)
{
	const double ring = at(plot, mark->intensity, 1).x, dot = dot_of(plot, mark).x;
	const double left = fmin(ring, dot) - 2 * RADIUS, right = fmax(ring, dot) + 2 * RADIUS;
	const double width = width_of(mark->label.text);
	const bool fits_right = right + width <= EZ_PLOT_WIDTH, fits_left = left - width >= -LEFT;
	const double x = fits_right ? right : fits_left ? left - width : left + RADIUS;
	draw_text(plot, (struct ez_xy){x, y}, 0, "start", "black", mark->label.text);
	if (!fits_right && !fits_left)
		y += EZ_TEXT_HEIGHT;
	draw_marks(plot, mark, y);
	return y + EZ_SVG_LINE;
}

static void draw_legend(struct plot *plot)
{
	const double y = plot->svg.y + EZ_SVG_LINE / 2.0;
	const int second = LEFT + EZ_PLOT_WIDTH / 2;
	draw_circle(plot, (struct ez_xy){EZ_SVG_MARGIN + RADIUS, y}, false);
	ez_svg_label(&plot->svg, EZ_SVG_MARGIN + 3 * RADIUS, "start",
		     "by bytes loaded and stored: read against the caches");
	draw_circle(plot, (struct ez_xy){second + RADIUS, y}, true);
	ez_svg_label(&plot->svg, second + 3 * RADIUS, "start",
		     "by bytes of memory (modelled): read against memory");
	plot->svg.y += EZ_SVG_LINE + EZ_SVG_LINE / 2;
}

static void draw_plot(struct plot *plot)
{
	fprintf(plot->svg.out,
		"<g transform='translate(%d %d)' shape-rendering='geometricPrecision'>\n", LEFT,
		plot->svg.y);
	choose_axes(plot);
	draw_axes(plot);
	for (size_t i = 0; i < plot->region_count; i++)
		keep_marks_clear(plot, &plot->marks[i]);
	draw_roofs(plot);
	draw_regions(plot);

	int y = EZ_PLOT_HEIGHT + 2 * EZ_SVG_LINE + EZ_SVG_LINE / 2;
	if (plot->count > plot->region_count) {
		draw_text(plot, (struct ez_xy){0, y}, 0, "bold", "black",
			  "Functions, at their FLOP/byte; they have no time of their own");
		y += EZ_SVG_LINE;
	}
	for (size_t i = plot->region_count; i < plot->count; i++)
		y = draw_function(plot, &plot->marks[i], y);
	fputs("</g>\n", plot->svg.out);
	plot->svg.y += y;
}

static int by_sort_value(const void *left, const void *right)
{
	const struct ez_region *first = *(struct ez_region *const *)left,
			       *second = *(struct ez_region *const *)right;
	const int order = EZ_COMPARE(first->kind == EZ_FUNCTION, second->kind == EZ_FUNCTION);
	return order ? order : EZ_COMPARE(second->sort_value, first->sort_value);
}

static void draw(struct plot *plot, const struct ez_report *report)
{
	const char *instructions = ez_json_text_at(report->roofs, "instructions");
	EZ_AUTO char *title = ez_report_title(report);
	ez_svg_start(&plot->svg, LEFT + EZ_PLOT_WIDTH + 2 * EZ_SVG_MARGIN);
	ez_svg_paragraph(&plot->svg, "bold", title);
	draw_legend(plot);
	draw_plot(plot);

	EZ_AUTO char *text = ez_format(
		"The roofs were measured with %s and %s, in double precision.",
		ez_counted((uint64_t)ez_json_number_at(report->roofs, "threads"), "thread").text,
		instructions ? instructions : "unknown vectors");
	if (plot->left_out > 0)
		ez_append(&text, " Left out, with few FLOPs or little cost: %zu.", plot->left_out);
	ez_svg_paragraph(&plot->svg, "start", text);
	for (size_t i = 0; i < report->notes.count; i++)
		ez_svg_paragraph(&plot->svg, "start", report->notes.names[i]);
	ez_svg_finish(&plot->svg);
}

bool ez_print_roofline(const struct ez_report *report)
{
	EZ_AUTO struct plot *plot = ez_need(calloc(1, sizeof(*plot)));
	EZ_AUTO struct ez_region **regions = EZ_ZEROED(report->count, struct ez_region *);
	plot->roofs = ez_read_roofs(report->roofs);
	plot->peak = plot->roofs.vector;
	for (size_t i = 0; i < report->count; i++)
		regions[i] = report->shown[i];
	EZ_SORT(regions, report->count, by_sort_value);
	for (size_t i = 0; i < report->count; i++)
		add_mark(plot, report, regions[i]);

	const bool has_roofs = !isnan(plot->roofs.scalar + plot->roofs.vector + plot->roofs.memory);
	if (!has_roofs)
		ez_error("this recording has no roofs; make one with "
			 "'ezpm measure --simulate -e @roofline PROGRAM'");
	else if (plot->count == 0)
		ez_error("there is nothing to draw: no region or function has a time and a FLOP "
			 "in a thousand bytes; 'ezpm report' shows what was counted");
	else
		draw(plot, report);
	return has_roofs && plot->count > 0;
}
