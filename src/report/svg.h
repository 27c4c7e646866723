/* Draws boxes and text, from the top down. */
#ifndef EZ_REPORT_SVG_H
#define EZ_REPORT_SVG_H

#include <stdio.h>

#include "report/words.h"

/* In pixels. The font is monospaced, so a text's width is known. */
#define EZ_SVG_CHARACTER 7.3
#define EZ_SVG_LINE 20
#define EZ_SVG_MARGIN 16

struct ez_svg {
	int width;
	int y;	   /* the top of the line that is being drawn */
	FILE *out; /* gathers the body, since the height comes first in the file */
	char *body;
	size_t size;
};

void ez_svg_start(struct ez_svg *svg, int width);

/* Writes any text as the content of an element. */
void ez_svg_text(const struct ez_svg *svg, const char *text);

/* A name that is short enough for a label, with its start or its end. */
struct ez_word ez_svg_shorten(const char *name, bool keep_end);

/* style: "start", "middle" or "end", for the side of the text that is at x; or "bold". */
void ez_svg_label(const struct ez_svg *svg, int x, const char *style, const char *text);

/* Takes as many lines as it needs, and moves y past them. */
void ez_svg_paragraph(struct ez_svg *svg, const char *style, const char *text);

void ez_svg_box(const struct ez_svg *svg, int x, int width, const char *fill);

/* A short black bar at the foot of the line. */
void ez_svg_underline(const struct ez_svg *svg, int x, int width);

/* Prints the picture, and releases it. */
void ez_svg_finish(struct ez_svg *svg);

#endif
