/* Paragraphs and tables on stdout. There is colour only on a terminal, and never with NO_COLOR. */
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

/* The escape sequence, or "". */
const char *ez_colour_code(enum ez_colour colour);

/* In columns; 0 if stdout is no terminal. */
int ez_terminal_width(void);

/* Prints text, made safe, beside a label (which may be "", or coloured) and wrapped to the
 * terminal. */
void ez_paragraph(const char *label, int indent, const char *format, ...) EZ_PRINTF(3);

/* Tables make their cells safe by themselves. flags: SCOLS_FL_RIGHT, SCOLS_FL_TREE and so on. */
struct libscols_table *ez_new_table(void);
struct libscols_column *ez_add_column(struct libscols_table *table, const char *title, int flags);
struct libscols_line *ez_add_row(struct libscols_table *table, struct libscols_line *parent);
void ez_fill_cell(struct libscols_line *row, size_t column, const char *format, ...) EZ_PRINTF(3);
void ez_colour_cell(struct libscols_line *row, size_t column, enum ez_colour colour);

/* Writes the table to stdout, and releases it. */
void ez_print_table(struct libscols_table *table);

#endif
