#include "report/svg.h"

#include "common/lists.h"

#define BASELINE 14
#define LONGEST_LABEL 48

void ez_svg_start(struct ez_svg *svg, int width)
{
	*svg = (struct ez_svg){.width = width, .y = EZ_SVG_MARGIN};
	svg->out = ez_need(open_memstream(&svg->body, &svg->size));
}

void ez_svg_text(const struct ez_svg *svg, const char *text)
{
	EZ_AUTO char *plain = ez_plain_text(text);
	for (text = plain; *text; text++) {
		if (strchr("<>&", *text))
			fprintf(svg->out, "&#%d;", *text);
		else
			putc(*text, svg->out);
	}
}

struct ez_word ez_svg_shorten(const char *name, bool keep_end)
{
	EZ_AUTO char *text = ez_plain_text(name);
	const size_t tail = keep_end ? LONGEST_LABEL : 0;
	EZ_AUTO char *label = ez_shorten(text, LONGEST_LABEL, LONGEST_LABEL - tail, tail);
	return ez_word_of("%s", label);
}

void ez_svg_label(const struct ez_svg *svg, int x, const char *style, const char *text)
{
	fprintf(svg->out, "<text x='%d' y='%d' class='%s'>", x, svg->y + BASELINE, style);
	ez_svg_text(svg, text);
	fputs("</text>\n", svg->out);
}

void ez_svg_paragraph(struct ez_svg *svg, const char *style, const char *text)
{
	const size_t most = (size_t)((svg->width - 2 * EZ_SVG_MARGIN) / EZ_SVG_CHARACTER) - 1;
	EZ_AUTO char *plain = ez_plain_text(text);
	for (const char *rest = plain; *rest; svg->y += EZ_SVG_LINE) {
		size_t length = strlen(rest);
		if (length > most) {
			const char *blank = memrchr(rest + 1, ' ', most);
			length = blank ? (size_t)(blank - rest) : most;
			while ((rest[length] & 0xc0) == 0x80)
				length++;
		}
		EZ_AUTO char *line = ez_format("%.*s", (int)length, rest);
		ez_svg_label(svg, EZ_SVG_MARGIN, style, line);
		rest += length + strspn(rest + length, " ");
	}
}

void ez_svg_box(const struct ez_svg *svg, int x, int width, const char *fill)
{
	fprintf(svg->out, "<rect x='%d' y='%d' width='%d' height='%d' fill='%s'/>\n", x, svg->y,
		width, EZ_SVG_LINE - 1, fill);
}

void ez_svg_underline(const struct ez_svg *svg, int x, int width)
{
	fprintf(svg->out, "<rect x='%d' y='%d' width='%d' height='3'/>\n", x,
		svg->y + EZ_SVG_LINE - 4, width);
}

void ez_svg_finish(struct ez_svg *svg)
{
	const int height = svg->y + EZ_SVG_MARGIN;
	EZ_AUTO char *body = ez_need(fclose(svg->out) == 0 ? svg->body : NULL);
	printf("<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
	       "font-family='DejaVu Sans Mono,Menlo,Consolas,monospace' font-size='12' "
	       "shape-rendering='crispEdges'>\n"
	       "<style>text{pointer-events:none}.end{text-anchor:end}.middle{text-anchor:middle}"
	       ".bold{font-weight:bold}.halo{stroke:white;stroke-width:3;paint-order:stroke}"
	       "</style>\n"
	       "<rect width='100%%' height='100%%' fill='white'/>\n",
	       svg->width, height, svg->width, height);
	fputs(body, stdout);
	puts("</svg>");
}
