#include "report/cells.h"

#include <langinfo.h>
#include <math.h>
#include <string.h>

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
	{'+', EZ_FLAG_SPINNING, "includes the spinning of threads or ranks that wait"},
	{'&', EZ_FLAG_RUNS_DIFFER, "combines runs that did different work"},
	{'=', EZ_FLAG_INCONSISTENT,
	 "the top-down shares do not add up; a hypervisor may hide an event"},
	{'#', EZ_FLAG_MODELLED, "comes from the simulator's model of the caches and the core"},
	{'^', NODE_WIDE, "node-wide: the largest total of each host stands for that host"},
	{0, 0, NULL},
};

struct ez_word ez_bar(double share)
{
	static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
	const bool blocks = strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
	int left = isnan(share) ? 0 : (int)((share < 1 ? share : 1) * BAR_WIDTH * 8 + 0.5);
	struct ez_word word = {""};
	char *end = word.text;
	for (int column = 0; column < BAR_WIDTH; column++, left -= 8)
		if (left >= (blocks ? 1 : 4))
			end = stpcpy(end, blocks ? eighths[left < 8 ? left : 8] : "#");
	return word;
}

struct ez_word ez_marks(struct ez_printer *printer, unsigned flags,
			const struct ez_measure *measure)
{
	flags |= measure->kind == EZ_NODE_WIDE ? NODE_WIDE : 0;
	printer->flags_shown |= flags;
	printer->shows_job_rate |=
		measure->ratio && measure->ratio->scale == EZ_RATIO_JOB_PER_SECOND;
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
	const bool by_thread = report->single && report->single->view == EZ_BY_THREAD;
	return (report->one_thread || by_thread) && measure->ratio &&
	       strcmp(measure->name, "job-FLOP/s") == 0;
}

struct ez_word ez_imbalance(double imbalance)
{
	if (isnan(imbalance))
		return (struct ez_word){"   -"};
	const struct ez_word bar = ez_bar(imbalance);
	return ez_word_of("%3.0f%%%s%s", 100 * imbalance, *bar.text ? " " : "", bar.text);
}
