#include "report/roofline_layout.h"

#include <math.h>
#include <stdbool.h>

#define GAP 9 /* between a label and what it names */
#define DIRECTIONS 16

double ez_layout_cover(struct ez_layout *layout, struct ez_xy from, struct ez_xy to, int thickness,
		       unsigned short cost)
{
	const double length = fmax(hypot(to.x - from.x, to.y - from.y), 1);
	const struct ez_xy along = {(to.x - from.x) / length, (to.y - from.y) / length};
	double sum = 0;
	for (int step = 0; step <= (int)length; step++) {
		for (int side = -thickness / 2; side <= thickness / 2; side++) {
			const long x = lround(from.x + step * along.x - side * along.y);
			const long y = lround(from.y + step * along.y + side * along.x);
			const bool inside =
				x >= 0 && x < EZ_PLOT_WIDTH && y >= 0 && y < EZ_PLOT_HEIGHT;
			sum += inside ? layout->cost[y][x] : EZ_COVER_TEXT;
			if (inside && layout->cost[y][x] < cost)
				layout->cost[y][x] = cost;
		}
	}
	return sum;
}

struct choice {
	struct ez_xy span; /* from the text's start to its end */
	struct ez_xy start;
	double cost;
};

static struct ez_xy moved(struct ez_xy point, struct ez_xy by, double times)
{
	return (struct ez_xy){point.x + times * by.x, point.y + times * by.y};
}

static void consider(struct ez_layout *layout, struct choice *best, struct ez_xy start, double cost)
{
	if (cost < best->cost)
		cost += ez_layout_cover(layout, start, moved(start, best->span, 1), EZ_TEXT_HEIGHT,
					0);
	if (cost < best->cost)
		*best = (struct choice){best->span, start, cost};
}

static struct ez_xy take(struct ez_layout *layout, const struct choice *best)
{
	const double margin = 4 / hypot(best->span.x, best->span.y);
	ez_layout_cover(layout, moved(best->start, best->span, -margin),
			moved(best->start, best->span, 1 + margin), EZ_TEXT_HEIGHT, EZ_COVER_TEXT);
	return best->start;
}

struct ez_xy ez_layout_near(struct ez_layout *layout, struct ez_xy point, double width)
{
	struct choice best = {.span = {width, 0}, .cost = INFINITY};
	for (int distance = GAP; distance < EZ_PLOT_HEIGHT; distance += GAP) {
		for (int i = 0; i < DIRECTIONS; i++) {
			const double x = cos(2 * M_PI * i / DIRECTIONS);
			const double y = sin(2 * M_PI * i / DIRECTIONS);
			/* The label grows away from the point. */
			const double shift = x > 0.1 ? 0 : x < -0.1 ? width : width / 2;
			consider(layout, &best,
				 (struct ez_xy){point.x + distance * x - shift,
						point.y + (distance + EZ_TEXT_HEIGHT / 2.0) * y},
				 2 * distance);
		}
	}
	return take(layout, &best);
}

struct ez_xy ez_layout_along(struct ez_layout *layout, struct ez_xy from, struct ez_xy to,
			     double width)
{
	const double length = fmax(hypot(to.x - from.x, to.y - from.y), 1);
	const struct ez_xy along = {(to.x - from.x) / length, (to.y - from.y) / length};
	const struct ez_xy above = {along.y, -along.x};
	struct choice best = {.span = {width * along.x, width * along.y}, .cost = INFINITY};
	for (int step = GAP; step == GAP || step + width < length; step += GAP) {
		const struct ez_xy on_line = moved(from, along, step);
		/* A level line's label goes to its far end, where there are the fewest points. */
		const double cost = (along.y == 0 ? length - step : step) / 10;
		consider(layout, &best, moved(on_line, above, GAP + 1), cost);
		consider(layout, &best, moved(on_line, above, -GAP - 1), cost + 100);
	}
	return take(layout, &best);
}
