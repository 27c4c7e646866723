#include "common/output.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define USUAL_WIDTH 80
#define WIDEST_PARAGRAPH 100

static bool wants_colour(void)
{
	const char *refusal = getenv("NO_COLOR");
	const char *terminal = getenv("TERM");
	return isatty(STDOUT_FILENO) && !(refusal && *refusal) && terminal &&
	       strcmp(terminal, "dumb") != 0;
}

static const char *const sequences[] = {
	[EZ_PLAIN] = "\033[0m",	 [EZ_BOLD] = "\033[1m",	   [EZ_RED] = "\033[31m",
	[EZ_GREEN] = "\033[32m", [EZ_YELLOW] = "\033[33m",
};

const char *ez_colour_code(enum ez_colour colour)
{
	return wants_colour() ? sequences[colour] : "";
}

int ez_terminal_width(void)
{
	struct winsize size;
	return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

static int paragraph_width(void)
{
	const int width = ez_terminal_width();
	return width == 0 ? USUAL_WIDTH : width < WIDEST_PARAGRAPH ? width : WIDEST_PARAGRAPH;
}

static int visible_width(const char *label)
{
	int width = 0;
	for (; *label; label++) {
		if (*label == '\033')
			label = strchr(label, 'm');
		else
			width++;
	}
	return width;
}

void ez_paragraph(const char *label, int indent, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	char *text = ez_vformat(format, arguments);
	va_end(arguments);
	char *safe = ez_terminal_safe(text);

	/* A word is never cut, so that names and commands can be copied. */
	const int width = paragraph_width();
	int column = visible_width(label);
	printf("%s%*s", label, column < indent ? indent - column : 0, "");
	column = column < indent ? indent : column;
	const char *gap = "";
	char *rest;
	for (char *word = strtok_r(safe, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
		if (*gap && column + 1 + (int)strlen(word) > width)
			column = printf("\n%*s%s", indent, "", word) - 1;
		else
			column += printf("%s%s", gap, word);
		gap = " ";
	}
	putchar('\n');
	free(safe);
	free(text);
}

struct libscols_table *ez_new_table(void)
{
	struct libscols_table *table = ez_need(scols_new_table());
	scols_table_enable_colors(table, wants_colour());
	/* ez_fill_cell escapes more than libsmartcols would. */
	scols_table_enable_noencoding(table, 1);
	scols_table_set_column_separator(table, "  ");
	return table;
}

struct libscols_column *ez_add_column(struct libscols_table *table, const char *title, int flags)
{
	return ez_need(scols_table_new_column(table, title, 0, flags));
}

struct libscols_line *ez_add_row(struct libscols_table *table, struct libscols_line *parent)
{
	return ez_need(scols_table_new_line(table, parent));
}

void ez_fill_cell(struct libscols_line *row, size_t column, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	char *text = ez_vformat(format, arguments);
	va_end(arguments);
	scols_line_refer_data(row, column, ez_terminal_safe(text));
	free(text);
}

void ez_colour_cell(struct libscols_line *row, size_t column, enum ez_colour colour)
{
	scols_cell_set_color(scols_line_get_cell(row, column), sequences[colour]);
}

void ez_print_table(struct libscols_table *table)
{
	scols_print_table(table);
	scols_unref_table(table);
}
