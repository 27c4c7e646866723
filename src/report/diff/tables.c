/* A comparison for people: one table, on a terminal or in Markdown. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/output.h"
#include "report/diff/comparison.h"

enum column {
	EVENT,
	REGION,
	BASE,
	BASE_SPREAD,
	NEW,
	NEW_SPREAD,
	CHANGE,
	FINDING,
	COLUMNS
};

static const char *const titles[COLUMNS] = {"EVENT", "REGION", "BASE",	 "SPREAD",
					    "NEW",   "SPREAD", "CHANGE", "FINDING"};

static bool is_figure(enum column column)
{
	return column > REGION && column != FINDING;
}

static char *region_cell(const struct ez_pair *pair)
{
	const struct ez_region *region = pair->region;
	char *text = ez_copy(region->title);

	if (ez_is_paired(pair) && strcmp(pair->sides[EZ_BASE]->name, region->name) != 0)
		ez_append(&text, " (was %s)", pair->sides[EZ_BASE]->name);
	return text;
}

static char *finding_cell(const struct ez_change *change)
{
	static const char *const words[] = {
		[EZ_NOISE] = "noise",	      [EZ_HIGHER] = "higher",
		[EZ_LOWER] = "lower",	      [EZ_TOO_FEW_RUNS] = "too few runs",
		[EZ_NOT_EXACT] = "not exact", [EZ_ONLY_BASE] = "only in base",
		[EZ_ONLY_NEW] = "only in new"};
	const size_t base = change->sides[EZ_BASE].runs.count,
		     new = change->sides[EZ_NEW].runs.count;
	const bool same = change->change == 0 && change->finding != EZ_NOT_EXACT;
	char *text = ez_copy(change->gate == EZ_REGRESSED ? "FAILS"
			     : same			  ? "the same"
							  : words[change->finding]);

	if (change->finding == EZ_NOT_EXACT) {
		ez_append(&text, " (%s)", ez_flag_list(change->inexact, ", ").text);
	} else if (change->finding == EZ_TOO_FEW_RUNS) {
		ez_append(&text, " (n=%zu+%zu)", base, new);
	} else if (!isnan(change->p)) {
		ez_append(&text, " (p%s%.3f, n=%zu+%zu)", change->p < 0.001 ? "<" : "=",
			  fmax(change->p, 0.001), base, new);
	}
	return text;
}

/* The cells are released with free. */
static void fill_cells(const struct ez_comparison *comparison, const struct ez_change *change,
		       char *cells[COLUMNS])
{
	const bool continues =
		change > comparison->changes && change[-1].measure == change->measure;

	cells[EVENT] = ez_copy(continues ? "" : change->measure->name);
	cells[REGION] = region_cell(change->pair);
	cells[BASE] =
		ez_copy(ez_full_amount(change->sides[EZ_BASE].runs.median, change->measure).text);
	cells[BASE_SPREAD] = ez_copy(ez_percent(change->sides[EZ_BASE].runs.spread).text);
	cells[NEW] =
		ez_copy(ez_full_amount(change->sides[EZ_NEW].runs.median, change->measure).text);
	cells[NEW_SPREAD] = ez_copy(ez_percent(change->sides[EZ_NEW].runs.spread).text);
	cells[CHANGE] = ez_copy(ez_change_text(change->change).text);
	cells[FINDING] = finding_cell(change);
}

static void print_table(const struct ez_comparison *comparison)
{
	struct libscols_table *table = ez_new_table();

	for (enum column column = 0; column < COLUMNS; column++)
		ez_add_column(table, titles[column], is_figure(column) ? SCOLS_FL_RIGHT : 0);
	for (size_t i = 0; i < comparison->change_count; i++) {
		const struct ez_change *change = &comparison->changes[i];
		struct libscols_line *row = ez_add_row(table, NULL);
		char *cells[COLUMNS];
		fill_cells(comparison, change, cells);
		for (size_t column = 0; column < COLUMNS; column++) {
			ez_fill_cell(row, column, "%s", cells[column]);
			free(cells[column]);
		}
		if (change->gate > EZ_PASSED)
			ez_colour_cell(row, FINDING, EZ_RED);
		else if (change->finding == EZ_HIGHER || change->finding == EZ_LOWER)
			ez_colour_cell(row, FINDING, EZ_BOLD);
	}
	ez_print_table(table);
	putchar('\n');
}

void ez_print_diff_tables(const struct ez_comparison *comparison)
{
	if (comparison->change_count > 0)
		print_table(comparison);
	for (size_t i = 0; i < comparison->notes.count; i++)
		ez_paragraph("", 0, "%s", comparison->notes.names[i]);
	for (size_t i = 0; i < comparison->verdicts.count; i++)
		ez_paragraph("", 0, "%s", comparison->verdicts.names[i]);
}

static void print_escaped(const char *text)
{
	char *plain = ez_plain_text(text);

	for (const char *each = plain; *each; each++) {
		if (*each == '<' || *each == '&')
			fputs(*each == '<' ? "&lt;" : "&amp;", stdout);
		else
			printf(strchr("\\`*_[]>#|~$", *each) ? "\\%c" : "%c", *each);
	}
	free(plain);
}

static void print_items(const struct ez_names *items)
{
	for (size_t i = 0; i < items->count; i++) {
		fputs("- ", stdout);
		print_escaped(items->names[i]);
		putchar('\n');
	}
}

static void print_markdown_table(const struct ez_comparison *comparison)
{
	puts("\n| Event | Region | Base | Spread | New | Spread | Change | Finding |\n"
	     "|---|---|--:|--:|--:|--:|--:|---|");
	for (size_t i = 0; i < comparison->change_count; i++) {
		const struct ez_change *change = &comparison->changes[i];
		char *cells[COLUMNS];
		fill_cells(comparison, change, cells);
		for (size_t column = 0; column < COLUMNS; column++) {
			fputs("| ", stdout);
			print_escaped(cells[column]);
			putchar(' ');
			free(cells[column]);
		}
		puts("|");
	}
}

/* A reviewer wants the outcome first. */
void ez_print_diff_markdown(const struct ez_comparison *comparison)
{
	fputs("### ", stdout);
	print_escaped(comparison->folders[EZ_NEW]);
	fputs(" against ", stdout);
	print_escaped(comparison->folders[EZ_BASE]);
	puts("\n");
	print_items(&comparison->verdicts);
	print_items(&comparison->notes);
	if (comparison->change_count > 0)
		print_markdown_table(comparison);
}
