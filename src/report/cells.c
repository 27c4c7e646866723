#include "report/cells.h"

#include <inttypes.h>
#include <langinfo.h>
#include <math.h>
#include <stdio.h>
#include <wchar.h>

#include "common/lists.h"
#include "common/output.h"

#define BAR_WIDTH 5
#define NODE_WIDE (1U << EZ_FLAGS)

static const struct mark {
	char sign;
	unsigned flags;
	const char *meaning;
} marks[] = {
	{'~', EZ_FLAG_ESTIMATED, "includes estimates, scaled from shared counters"},
	{'!', EZ_FLAG_PARTIAL, "lacks some of the region's intervals"},
	{'%', EZ_FLAG_MISUSED, "the region was misused, or passed a limit, as a note says"},
	{'*', EZ_FLAG_UNFINISHED | EZ_FLAG_JOB_INCOMPLETE, "lacks unfinished or missing work"},
	{'?', EZ_FLAG_MERGED, "may carry the counts of other calls of ezpm_begin"},
	{'<', EZ_FLAG_ONE_THREAD, "only the main thread was counted, though the process had more"},
	{'+', EZ_FLAG_SPINNING, "includes the spinning of OpenMP threads that wait"},
	{'&', EZ_FLAG_RUNS_DIFFER, "combines runs that did different work"},
	{'^', NODE_WIDE, "node-wide: the largest total of each host stands for that host"},
	{0, 0, NULL},
};

void ez_widen(int *width, size_t needed)
{
	if ((int)needed > *width)
		*width = (int)needed;
}

int ez_width_of(const char *text)
{
	char *safe = ez_terminal_safe(text);
	wchar_t *wide = EZ_ZEROED(strlen(safe) + 1, wchar_t);
	const int width = wcswidth(wide, mbstowcs(wide, safe, strlen(safe)));
	free(wide);
	free(safe);
	return width;
}

struct ez_word ez_bar(double share, bool padded)
{
	static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
	const bool blocks = strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
	int left = isnan(share) ? 0 : (int)((share < 1 ? share : 1) * BAR_WIDTH * 8 + 0.5);
	struct ez_word word = {""};
	char *end = word.text;
	for (int column = 0; column < BAR_WIDTH; column++, left -= 8) {
		if (left >= (blocks ? 1 : 4))
			end = stpcpy(end, blocks ? eighths[left < 8 ? left : 8] : "#");
		else if (padded)
			*end++ = ' ';
	}
	return word;
}

struct ez_word ez_marks(struct ez_printer *printer, unsigned flags,
			const struct ez_measure *measure)
{
	flags |= measure->kind == EZ_NODE_WIDE ? NODE_WIDE : 0;
	printer->flags_shown |= flags;
	struct ez_word signs = {" "};
	size_t length = 1;
	for (const struct mark *mark = marks; mark->sign; mark++)
		if (flags & mark->flags)
			signs.text[length++] = mark->sign;
	return length > 1 ? signs : (struct ez_word){""};
}

void ez_print_legend(const struct ez_printer *printer)
{
	for (const struct mark *mark = marks; mark->sign; mark++)
		if (printer->flags_shown & mark->flags)
			ez_paragraph((char[]){mark->sign, '\0'}, 2, "%s", mark->meaning);
}

bool ez_repeats_thread_rate(const struct ez_report *report, const struct ez_measure *measure)
{
	return report->one_thread && measure->ratio &&
	       measure->ratio->scale == EZ_RATIO_JOB_PER_SECOND;
}

static void print_spread(const struct ez_printer *printer, const struct ez_word cells[6],
			 bool with_self)
{
	printf("%*s %*s ", EZ_AMOUNT_WIDTH, cells[0].text, EZ_AMOUNT_WIDTH, cells[1].text);
	if (!with_self)
		printf("%-*s ", printer->thread_width, cells[2].text);
	printf("%*s %-*s %s\n", EZ_AMOUNT_WIDTH, cells[3].text, printer->thread_width,
	       cells[4].text, cells[5].text);
}

void ez_print_spread_titles(const struct ez_printer *printer, bool with_self)
{
	static const struct ez_word titles[] = {{"MEAN"}, {"MIN"}, {"AT"},
						{"MAX"},  {"AT"},  {"IMBALANCE"}};
	print_spread(printer, titles, with_self);
}

struct ez_word ez_imbalance(double imbalance)
{
	if (isnan(imbalance))
		return (struct ez_word){"   -"};
	const struct ez_word bar = ez_bar(imbalance, false);
	return ez_word_of("%3.0f%%%s%s", 100 * imbalance, *bar.text ? " " : "", bar.text);
}

void ez_print_spread(const struct ez_printer *printer, const struct ez_figures *figures,
		     bool with_self)
{
	const struct ez_run *run = printer->report->single;
	const struct ez_row *row = figures->row;
	const struct ez_word nobody = {""};
	const bool exist = !isnan(figures->maximum);
	const struct ez_word cells[] = {
		ez_amount(figures->mean, figures->measure),
		ez_amount(figures->minimum, figures->measure),
		exist ? ez_group_name(run, &run->threads[row->minimum_at]) : nobody,
		ez_amount(figures->maximum, figures->measure),
		exist ? ez_group_name(run, &run->threads[row->maximum_at]) : nobody,
		ez_imbalance(figures->imbalance),
	};
	print_spread(printer, cells, with_self);
}

/* What became of a row's intervals; "" if all are exact. */
struct outcomes {
	char text[256];
};

static struct outcomes outcomes_of(const struct ez_figures *figures)
{
	const struct ez_row *row = figures->row;
	const uint64_t counts[] = {
		row->counted - row->estimated, row->estimated, row->failed, row->dropped,
		figures->attendance->intervals - row->counted - row->failed - row->dropped};
	const char *const names[] = {"exact", "estimated", "failed", "dropped", "not counted"};
	struct outcomes outcomes = {""};
	for (size_t i = 0;
	     counts[0] < figures->attendance->intervals && i < sizeof(counts) / sizeof(*counts);
	     i++)
		if (counts[i])
			sprintf(outcomes.text + strlen(outcomes.text), "%s%" PRIu64 " %s",
				*outcomes.text ? ", " : "", counts[i], names[i]);
	return outcomes;
}

/* Neighbours with the same outcomes share a line. */
void ez_print_outcomes(const struct ez_figures *rows, size_t count)
{
	char *names = NULL;
	for (size_t i = 0; i < count; i++) {
		const struct outcomes outcomes = outcomes_of(&rows[i]);
		char *title = ez_measure_title(rows[i].measure);
		ez_append(&names, "%s%s", names ? ", " : "", title);
		free(title);
		if (i + 1 < count && strcmp(outcomes.text, outcomes_of(&rows[i + 1]).text) == 0)
			continue;
		if (*outcomes.text)
			ez_paragraph("", 2, "Intervals of %s: %s", names, outcomes.text);
		free(names);
		names = NULL;
	}
	free(names);
}

void ez_print_heading(const struct ez_region *region, const char *detail)
{
	char *safe_title = ez_terminal_safe(region->title), *safe_detail = ez_terminal_safe(detail);
	printf("\n%s%s%s: %s\n", ez_colour_code(EZ_BOLD), safe_title, ez_colour_code(EZ_PLAIN),
	       safe_detail);
	free(safe_detail);
	free(safe_title);
}
