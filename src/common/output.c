#include "common/output.h"

#include <locale.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define USUAL_WIDTH 80
#define WIDEST_PARAGRAPH 100
#define STATUS_WIDTH 8
#define TOPIC_WIDTH 17

static bool markdown;

void ez_use_markdown(void)
{
	markdown = true;
	setlocale(LC_CTYPE, "C.UTF-8");
}

bool ez_is_markdown(void)
{
	return markdown;
}

/* The dot of "www." and the colon of "://" would start a link. */
static bool is_markup(const char *text, const char *at)
{
	return strchr("\\`*_[]>#|~$@", *at) || strncmp(at, "://", 3) == 0 ||
	       (*at == '.' && at - text >= 3 && strncasecmp(at - 3, "www", 3) == 0);
}

/* Takes text that is safe for a terminal. */
static void print_escaped(const char *text)
{
	for (const char *at = text; *at; at++) {
		if (*at == '<' || *at == '&')
			fputs(*at == '<' ? "&lt;" : "&amp;", stdout);
		else
			printf(is_markup(text, at) ? "\\%c" : "%c", *at);
	}
}

/* At the start of a line, blanks would make it code, and "- " or "1. " a list. */
static void print_markdown_paragraph(const char *label, const char *text)
{
	text += strspn(text, " ");
	const int digits = (int)strspn(text, "0123456789");
	const bool lists = text[digits] && strchr(digits ? ".)" : "+-", text[digits]);
	fputs(*label ? "- " : "", stdout);
	if (*label && strcmp(label, "-") != 0) {
		print_escaped(label);
		putchar(' ');
	}
	printf("%.*s%s", digits, text, lists ? "\\" : "");
	print_escaped(text + digits);
	puts("\n");
}

static bool wants_colour(void)
{
	const char *refusal = getenv("NO_COLOR");
	const char *terminal = getenv("TERM");
	return !markdown && isatty(STDOUT_FILENO) && !(refusal && *refusal) && terminal &&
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
	return !markdown && ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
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

void ez_gap(void)
{
	if (!markdown)
		putchar('\n');
}

void ez_heading(const char *text, const char *detail)
{
	EZ_AUTO char *safe = ez_terminal_safe(text);
	EZ_AUTO char *safe_detail = ez_terminal_safe(detail ? detail : "");
	if (markdown) {
		fputs("### ", stdout);
		print_escaped(safe);
		fputs(detail ? ": " : "", stdout);
		print_escaped(safe_detail);
		puts("\n");
	} else {
		printf("\n%s%s%s%s%s\n", ez_colour_code(EZ_BOLD), safe, ez_colour_code(EZ_PLAIN),
		       detail ? ": " : "", safe_detail);
	}
}

/* A word is never cut, so that names and commands can be copied. */
static void print_wrapped(const char *label, int indent, char *safe)
{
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
}

void ez_paragraph(const char *label, int indent, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	EZ_AUTO char *text = ez_vformat(format, arguments);
	va_end(arguments);
	EZ_AUTO char *safe = ez_terminal_safe(text);
	if (markdown)
		print_markdown_paragraph(label, safe);
	else
		print_wrapped(label, indent, safe);
}

void ez_term_paragraph(const char *term, int indent, const char *text)
{
	EZ_AUTO char *label = ez_format("  %s ", term);
	ez_paragraph(label, indent, "%s", text);
}

void ez_status_paragraph(enum ez_colour colour, const char *status, const char *topic,
			 const char *text)
{
	EZ_AUTO char *label = ez_format("%s%-*s%s%s", ez_colour_code(colour), STATUS_WIDTH, status,
					ez_colour_code(EZ_PLAIN), topic);
	ez_paragraph(label, STATUS_WIDTH + TOPIC_WIDTH, "%s", text);
}

struct libscols_table *ez_new_table(void)
{
	struct libscols_table *table = ez_need(scols_new_table());
	scols_table_enable_colors(table, wants_colour());
	/* ez_add_cells escapes more than libsmartcols would. */
	scols_table_enable_noencoding(table, 1);
	scols_table_set_column_separator(table, "  ");
	return table;
}

void ez_colour_cell(struct libscols_line *row, size_t column, enum ez_colour colour)
{
	scols_cell_set_color(scols_line_get_cell(row, column), sequences[colour]);
}

struct libscols_table *ez_new_plain_table(void)
{
	struct libscols_table *table = ez_new_table();
	scols_table_set_termforce(table, SCOLS_TERMFORCE_NEVER);
	return table;
}

struct libscols_line *ez_add_cells(struct libscols_table *table, struct libscols_line *parent,
				   const struct ez_cell *cells, size_t count)
{
	for (size_t i = 0; scols_table_is_empty(table) && i < count; i++) {
		EZ_AUTO char *title = ez_terminal_safe(cells[i].title ? cells[i].title : "");
		if (cells[i].title)
			ez_need(scols_table_new_column(table, title, 0, cells[i].flags));
	}
	struct libscols_line *row = ez_need(scols_table_new_line(table, parent));
	for (size_t i = 0, column = 0; i < count; i++)
		if (cells[i].title)
			scols_line_refer_data(row, column++, ez_terminal_safe(cells[i].text));
	return row;
}

/* A null row stands for the titles. */
static void print_markdown_row(struct libscols_table *table, struct libscols_line *row)
{
	for (size_t i = 0; i < scols_table_get_ncols(table); i++) {
		const char *text = scols_cell_get_data(
			row ? scols_line_get_cell(row, i)
			    : scols_column_get_header(scols_table_get_column(table, i)));
		fputs("| ", stdout);
		print_escaped(text ? text : "");
		putchar(' ');
	}
	puts("|");
}

static void print_markdown_table(struct libscols_table *table)
{
	print_markdown_row(table, NULL);
	for (size_t i = 0; i < scols_table_get_ncols(table); i++)
		fputs(scols_column_is_right(scols_table_get_column(table, i)) ? "|--:" : "|---",
		      stdout);
	puts("|");
	struct libscols_iter *rows = ez_need(scols_new_iter(SCOLS_ITER_FORWARD));
	for (struct libscols_line *row; scols_table_next_line(table, rows, &row) == 0;)
		print_markdown_row(table, row);
	scols_free_iter(rows);
	putchar('\n');
}

void ez_print_table(struct libscols_table *table)
{
	if (markdown && !scols_table_is_empty(table))
		print_markdown_table(table);
	else if (!scols_table_is_empty(table))
		scols_print_table(table);
	scols_unref_table(table);
}
