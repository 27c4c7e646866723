/* A comparison for people: one table, on a terminal or in Markdown. */
#include <math.h>

#include "common/lists.h"
#include "common/output.h"
#include "report/diff/comparison.h"

#define MOST_FUNCTIONS 5     /* for each event, without --details */
#define SMALLEST_CHANGE 1e-4 /* a PMU's count of instructions varies by less */

struct printer {
	const struct ez_comparison *comparison;
	struct libscols_table *table;
	const struct ez_measure *measure; /* of the last row that was added */
	size_t functions;		  /* that were added for it */
	double largest;			  /* of their changes */
	size_t unchanged, lesser;	  /* rows that were left out */
};

static char *region_cell(const struct ez_pair *pair)
{
	char *text = ez_short_name(pair->region);

	if (pair->region->kind == EZ_FUNCTION)
		ez_append(&text, " (function)");
	if (ez_is_paired(pair) && strcmp(pair->sides[EZ_BASE]->name, pair->region->name) != 0)
		ez_append(&text, " (was %s)", pair->sides[EZ_BASE]->name);
	return text;
}

static char *finding_cell(const struct ez_change *change, const struct ez_difference *difference)
{
	static const char *const words[] = {[EZ_NOISE] = "noise",
					    [EZ_HIGHER] = "higher",
					    [EZ_LOWER] = "lower",
					    [EZ_TOO_FEW_RUNS] = "too few runs",
					    [EZ_NOT_EXACT] = "not exact",
					    [EZ_NOT_COMPARABLE] = "not comparable",
					    [EZ_ONLY_BASE] = "only in base",
					    [EZ_ONLY_NEW] = "only in new"};
	const bool same = difference->finding == EZ_NOISE && difference->interval.low == 0 &&
			  difference->interval.high == 0;
	char *text = ez_copy(same ? "the same" : words[difference->finding]);

	if (difference->finding == EZ_NOT_EXACT)
		ez_append(&text, " (%s)", ez_flag_list(change->inexact).text);
	if (difference == &change->total && ez_fails_gate(change))
		ez_append(&text, ": %s", change->gate == EZ_REGRESSED ? "FAILS" : "NOT JUDGED");
	return text;
}

static void add_line(struct printer *printer, const struct ez_change *change,
		     const struct ez_difference *difference, const char *region)
{
	const struct ez_measure *measure = change->measure;
	const bool continues = printer->measure == measure;
	EZ_AUTO char *event =
		ez_format("%s%s", continues ? "" : measure->name,
			  !continues && change->flags & EZ_FLAG_MODELLED ? " (modelled)" : "");
	EZ_AUTO char *finding = finding_cell(change, difference);
	struct libscols_line *line = EZ_ADD_CELLS(
		printer->table, {"EVENT", event, 0}, {"REGION", region, 0},
		{"BASE", ez_full_amount(difference->sides[EZ_BASE].median, measure).text,
		 SCOLS_FL_RIGHT},
		{"NEW", ez_full_amount(difference->sides[EZ_NEW].median, measure).text,
		 SCOLS_FL_RIGHT},
		{"CHANGE", ez_change_text(difference->interval.change).text, SCOLS_FL_RIGHT},
		{"INTERVAL", ez_interval_text(&difference->interval).text, SCOLS_FL_RIGHT},
		{"FINDING", finding, 0});
	const size_t last = scols_line_get_ncells(line) - 1;

	if (ez_fails_gate(change))
		ez_colour_cell(line, last, EZ_RED);
	else if (difference->finding == EZ_HIGHER || difference->finding == EZ_LOWER)
		ez_colour_cell(line, last, EZ_BOLD);
	printer->measure = measure;
}

static void add_change(struct printer *printer, const struct ez_change *change)
{
	EZ_AUTO char *region = region_cell(change->pair);

	add_line(printer, change, &change->total, region);
	if (change->per_call)
		add_line(printer, change, change->per_call,
			 ez_word_of("  each call (%.0f, now %.0f)", change->calls[EZ_BASE],
				    change->calls[EZ_NEW])
				 .text);
}

static bool has_changed(const struct ez_difference *difference)
{
	return difference && difference->finding != EZ_NOISE &&
	       (!ez_is_comparable(difference) ||
		!(fabs(difference->interval.change) < SMALLEST_CHANGE));
}

/* An event's first row stays if the reader came for it, since its interval is the answer. */
static bool is_headline(const struct printer *printer, const struct ez_change *change)
{
	return change == printer->comparison->changes || change->gate ||
	       (!change->measure->ratio && !isnan(change->duration));
}

/* Functions come in the order of their change. */
static bool is_lesser(struct printer *printer, const struct ez_change *change)
{
	const bool is_function = change->pair->region->kind == EZ_FUNCTION;

	/* A ratio does not say how much a function matters, and its events have rows of their own.
	 */
	if (change->measure->ratio)
		return is_function || change->total.finding == EZ_TOO_FEW_RUNS;
	if (!is_function)
		return false;
	if (printer->functions++ == 0)
		printer->largest = fabs(ez_rise_of(change));
	return printer->functions > MOST_FUNCTIONS ||
	       fabs(ez_rise_of(change)) < printer->largest / 100;
}

static void add_or_fold(struct printer *printer, const struct ez_change *change, bool first)
{
	const bool stays = printer->comparison->request->details || ez_fails_gate(change) ||
			   (first && is_headline(printer, change));

	if (first)
		printer->functions = 0;
	if (!stays && !has_changed(&change->total) && !has_changed(change->per_call))
		printer->unchanged++;
	else if (!stays && is_lesser(printer, change))
		printer->lesser++;
	else
		add_change(printer, change);
}

static void print_table(const struct ez_comparison *comparison)
{
	struct printer printer = {comparison, .table = ez_new_plain_table()};
	const size_t base = comparison->sides[EZ_BASE].run_count,
		     new = comparison->sides[EZ_NEW].run_count;

	for (size_t i = 0; i < comparison->change_count; i++) {
		const struct ez_change *change = &comparison->changes[i];
		add_or_fold(&printer, change, i == 0 || change[-1].measure != change->measure);
	}
	ez_print_table(printer.table);
	ez_gap();

	EZ_AUTO char *text = comparison->sides->took_turns && base == new
				     ? ez_format("From %s of runs.", ez_counted(base, "pair").text)
				     : ez_format("From %zu and %zu runs.", base, new);
	if (printer.unchanged > 0)
		ez_append(&text, " No change was found in %s.",
			  ez_counted(printer.unchanged, "more row").text);
	if (printer.lesser > 0)
		ez_append(&text, " Lesser changes fill %s.",
			  ez_counted(printer.lesser, "more row").text);
	ez_paragraph("", 0, "%s%s", text,
		     printer.unchanged + printer.lesser > 0 ? " --details shows all." : "");
}

static void print_paragraphs(const struct ez_names *paragraphs)
{
	for (size_t i = 0; i < paragraphs->count; i++)
		ez_paragraph(ez_is_markdown() ? "-" : "", 0, "%s", paragraphs->names[i]);
}

/* A reviewer wants the outcome first; on a terminal, the last line is the one in sight. */
void ez_print_diff(const struct ez_comparison *comparison)
{
	if (ez_is_markdown()) {
		EZ_AUTO char *title = ez_format("%s against %s", comparison->sides[EZ_NEW].name,
						comparison->sides[EZ_BASE].name);
		ez_heading(title, NULL);
		print_paragraphs(&comparison->verdicts);
	}
	if (comparison->change_count > 0)
		print_table(comparison);
	print_paragraphs(&comparison->notes);
	if (!ez_is_markdown())
		print_paragraphs(&comparison->verdicts);
}
