#include "report/fields.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LARGEST_EXACT 1e15

/* clang-format off */
const char *const ez_field_names[EZ_FIELDS] = {
	"region", "file", "line", "function", "event", "unit", "kind",
	"rank", "host", "pid", "thread",
	"total", "mean", "parts", "imbalance",
	"minimum", "minimum_rank", "minimum_host", "minimum_pid", "minimum_thread",
	"maximum", "maximum_rank", "maximum_host", "maximum_pid", "maximum_thread",
	"intervals", "counted", "estimated", "failed", "dropped",
	"interval_minimum", "interval_maximum", "flags"};
/* clang-format on */

struct writer {
	const struct ez_report *report;
	const struct ez_row_format *format;
	size_t rows, column;
	char *keys[EZ_FIELDS]; /* all that comes between two fields */
	/* Most texts are those of the row before. */
	const char *plain[EZ_FIELDS];
	char *encoded[EZ_FIELDS];
};

/* For pieces this short, fputs takes twice as long. */
static void print(const char *text)
{
	FILE *out = stdout;
	while (*text)
		putc_unlocked(*text++, out);
}

/* Null for a field that does not apply. */
static void put(struct writer *writer, const char *text)
{
	print(writer->keys[writer->column++]);
	print(text ? text : writer->format->empty);
}

static void put_text(struct writer *writer, const char *text)
{
	const size_t column = writer->column;
	if (text && text != writer->plain[column]) {
		if (!writer->plain[column] || strcmp(text, writer->plain[column]) != 0) {
			free(writer->encoded[column]);
			writer->encoded[column] = writer->format->encode(text);
		}
		writer->plain[column] = text;
	}
	put(writer, text ? writer->encoded[column] : NULL);
}

static void put_whole(struct writer *writer, bool exists, ez_wide whole)
{
	if (exists && whole > INT64_MAX) {
		put(writer, writer->format->quote);
		printf("%s%s", ez_digits(whole).text, writer->format->quote);
	} else {
		put(writer, exists ? ez_digits(whole).text : NULL);
	}
}

static void put_real(struct writer *writer, double real)
{
	/* Most means are whole, and those print many times faster. */
	if (real < LARGEST_EXACT && real == (double)(uint64_t)real) {
		put_whole(writer, true, (uint64_t)real);
	} else if (isnan(real)) {
		put(writer, NULL);
	} else {
		put(writer, "");
		printf("%.15g", real);
	}
}

static void put_flags(struct writer *writer, unsigned flags)
{
	const bool keyed = writer->format->keyed;
	put(writer, keyed ? "[" : "");
	ez_print_flags(flags, writer->format->quote, keyed ? "," : " ");
	print(keyed ? "]" : "");
}

static void put_thread(struct writer *writer, const struct ez_thread_id *thread)
{
	const struct ez_process *process = thread ? thread->process : NULL;
	put_whole(writer, process && process->rank != EZ_UNKNOWN,
		  process ? (uint64_t)process->rank : 0);
	put_text(writer, process ? process->host : NULL);
	put_whole(writer, process, process ? (uint64_t)process->pid : 0);
	put_whole(writer, thread && thread->number != EZ_UNKNOWN,
		  thread ? (uint64_t)thread->number : 0);
}

static void put_extreme(struct writer *writer, const struct ez_figures *figures, ez_wide whole,
			double real, uint32_t thread)
{
	if (figures->measure->kind == EZ_RATIO)
		put_real(writer, real);
	else
		put_whole(writer, figures->row->parts, whole);
	put_thread(writer, figures->row->parts ? &writer->report->threads[thread] : NULL);
}

static void put_row(struct writer *writer, const struct ez_region_totals *totals,
		    const struct ez_figures *figures)
{
	static const char *const kinds[] = {
		[EZ_PER_THREAD] = "thread", [EZ_NODE_WIDE] = "node", [EZ_RATIO] = "ratio"};
	const struct ez_row *row = figures->row;
	const bool has_counts = row->parts && figures->measure->kind != EZ_RATIO;
	if (writer->rows++ > 0)
		print(writer->format->separator);
	writer->column = 0;

	put_text(writer, totals->region->name);
	put_text(writer, totals->region->file);
	put_whole(writer, totals->region->file, totals->region->line);
	put_text(writer, totals->region->function);
	put_text(writer, figures->measure->name);
	put_text(writer, figures->measure->unit);
	put_text(writer, kinds[figures->measure->kind]);
	put_thread(writer, figures->group);
	put_whole(writer, has_counts, row->total);
	put_real(writer, figures->mean);
	put_whole(writer, true, row->parts);
	put_real(writer, figures->imbalance);
	put_extreme(writer, figures, row->minimum, figures->minimum, row->minimum_at);
	put_extreme(writer, figures, row->maximum, figures->maximum, row->maximum_at);
	put_whole(writer, true, figures->intervals);
	put_whole(writer, true, row->counted);
	put_whole(writer, true, row->estimated);
	put_whole(writer, true, row->failed);
	put_whole(writer, true, row->dropped);
	put_whole(writer, has_counts, row->interval_minimum);
	put_whole(writer, has_counts, row->interval_maximum);
	put_flags(writer, figures->flags);
	print(writer->format->closing);
}

void ez_print_rows(const struct ez_report *report, const struct ez_row_format *format)
{
	struct writer writer = {.report = report, .format = format};
	for (size_t i = 0; i < EZ_FIELDS; i++) {
		writer.keys[i] = ez_copy(i > 0 ? "," : format->opening);
		if (format->keyed)
			ez_append(&writer.keys[i], "\"%s\":", ez_field_names[i]);
	}
	for (size_t i = 0; i < report->total_count; i++) {
		const struct ez_region_totals *totals = &report->totals[i];
		for (size_t j = 0; j < totals->series_count; j++) {
			const struct ez_series *series = totals->series[j];
			const struct ez_figures all = ez_figures_of(report, totals, series);
			struct ez_breakdown groups = ez_break_down(report, totals, series);
			if (report->view == EZ_BY_REGION)
				put_row(&writer, totals, &all);
			for (size_t k = 0; k < groups.count; k++)
				put_row(&writer, totals, &groups.figures[k]);
			ez_breakdown_free(&groups);
		}
	}
	for (size_t i = 0; i < EZ_FIELDS; i++) {
		free(writer.keys[i]);
		free(writer.encoded[i]);
	}
}
