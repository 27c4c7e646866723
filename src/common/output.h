/*
 * Headings, paragraphs and tables on stdout, as text or as Markdown. There is colour only on a
 * terminal, and never with NO_COLOR.
 */
#ifndef EZ_OUTPUT_H
#define EZ_OUTPUT_H

#include <libsmartcols/libsmartcols.h>

#include "common/strings.h"

enum ez_colour {
	EZ_PLAIN, /* also ends the others */
	EZ_BOLD,
	EZ_RED,
	EZ_GREEN,
	EZ_YELLOW
};

/* From now on, all that is printed here is Markdown in UTF-8, with its text escaped. */
void ez_use_markdown(void);
bool ez_is_markdown(void);

/* The escape sequence, or "". */
const char *ez_colour_code(enum ez_colour colour);

/* In columns; 0 if stdout is no terminal. */
int ez_terminal_width(void);

/* Sets off what follows by an empty line, unless Markdown has one there already. */
void ez_gap(void);

/* After a gap. detail may be null. */
void ez_heading(const char *text, const char *detail);

/*
 * Prints text, made safe, beside a label (which may be "", or coloured) and wrapped to the
 * terminal. In Markdown, a label makes it an item of a list.
 */
void ez_paragraph(const char *label, int indent, const char *format, ...) EZ_PRINTF(3);

/* The same beside a term that it explains, as in a list of commands. */
void ez_term_paragraph(const char *term, int indent, const char *text);

/* The same beside a coloured status and a topic, either of which may be "". */
void ez_status_paragraph(enum ez_colour colour, const char *status, const char *topic,
			 const char *text);

/* Tables make their cells safe by themselves. */
struct libscols_table *ez_new_table(void);

/* A table that is never cut to the terminal's width, where whole columns would vanish. */
struct libscols_table *ez_new_plain_table(void);

struct ez_cell {
	const char *title; /* of its column; null leaves the cell out */
	const char *text;
	int flags; /* of its column: SCOLS_FL_RIGHT, SCOLS_FL_TREE and so on */
};

/* Adds a row. The first row makes the columns, and all others must have the same titles. */
struct libscols_line *ez_add_cells(struct libscols_table *table, struct libscols_line *parent,
				   const struct ez_cell *cells, size_t count);

/* Takes the initializers of the cells, such as {"EVENT", name, 0}. */
#define EZ_ADD_CELLS(table, ...)                                                                   \
	ez_add_cells(table, NULL, (const struct ez_cell[]){__VA_ARGS__},                           \
		     sizeof((const struct ez_cell[]){__VA_ARGS__}) / sizeof(struct ez_cell))

void ez_colour_cell(struct libscols_line *row, size_t column, enum ez_colour colour);

/* Writes the table to stdout, and releases it. */
void ez_print_table(struct libscols_table *table);

#endif
