/* Finds room for the labels in the roofline's plot. All positions are in pixels. */
#ifndef EZ_REPORT_ROOFLINE_LAYOUT_H
#define EZ_REPORT_ROOFLINE_LAYOUT_H

#define EZ_PLOT_WIDTH 800
#define EZ_PLOT_HEIGHT 460
#define EZ_TEXT_HEIGHT 14

/* What it costs a label to cover a pixel of these */
#define EZ_COVER_LINE 1
#define EZ_COVER_TEXT 1000

struct ez_xy {
	double x, y;
};

/* Starts as {0}. */
struct ez_layout {
	unsigned short cost[EZ_PLOT_HEIGHT][EZ_PLOT_WIDTH];
};

/* Raises the pixels of a band around a line to at least cost. Returns what they cost before. */
double ez_layout_cover(struct ez_layout *layout, struct ez_xy from, struct ez_xy to, int thickness,
		       unsigned short cost);

/* These take the room for a text of a width, and return the middle of its left edge. */
struct ez_xy ez_layout_near(struct ez_layout *layout, struct ez_xy point, double width);
struct ez_xy ez_layout_along(struct ez_layout *layout, struct ez_xy from, struct ez_xy to,
			     double width);

#endif
