/* What the reader has to know before trusting the numbers. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "report/lists.h"
#include "report/words.h"

#define MOST_LISTED 8

EZ_PRINTF(2) static void note(struct ez_report *report, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	char *text = ez_vformat(format, arguments);
	va_end(arguments);
	ez_names_add(&report->notes, text);
	free(text);
}

/* Adds item number index to a list of at most MOST_LISTED. */
static void list_item(char **list, size_t index, const char *item)
{
	if (index <= MOST_LISTED)
		ez_append(list, "%s%s", index ? ", " : "", index < MOST_LISTED ? item : "and more");
}

static void note_jobs(struct ez_report *report, bool job_was_chosen)
{
	if (report->jobs->count > 1 && !job_was_chosen)
		note(report,
		     "This is the latest of %zu jobs. --jobs lists them; --job NUMBER picks one.",
		     report->jobs->count);
	if (report->job->repeated)
		note(report,
		     "Ranks ran more than once under this job's id. This is run %zu of each rank, "
		     "by the order in which they started.",
		     report->job->processes->run + 1);
	else if (!report->job->processes->job_certain)
		note(report, "The launcher gave no job id, so ranks of different runs may be mixed "
			     "here. Record each run into a folder of its own.");
	if (report->jobs->copies)
		note(report, "Left out %s of processes that are counted already.",
		     ez_counted(report->jobs->copies, "duplicate file").text);
}

static void note_missing(struct ez_report *report)
{
	char *list = NULL;
	uint64_t count = 0;
	for (size_t i = 0; i < report->missing_count; i++) {
		const struct ez_range *range = &report->missing[i];
		char *item = range->first == range->last
				     ? ez_format("%" PRId64, range->first)
				     : ez_format("%" PRId64 "-%" PRId64, range->first, range->last);
		list_item(&list, i, item);
		free(item);
		count += (uint64_t)(range->last - range->first + 1);
	}
	if (list)
		note(report,
		     "%s missing: %s. A rank has no file if it never called ezpm_initialize, or if "
		     "it wrote to a folder that only its own node sees.",
		     ez_counted(count, "rank").text, list);
	free(list);
	if (report->jobs->skipped.count)
		note(report, "Skipped %s that could not be read.",
		     ez_counted(report->jobs->skipped.count, "file").text);
	if (report->unrecorded)
		note(report,
		     "Intervals that are in no total, as the recorder ran out of memory: %s.",
		     ez_digits(report->unrecorded).text);
}

static void note_unfinished(struct ez_report *report)
{
	char *list = NULL;
	size_t listed = 0;
	for (size_t i = 0; i < report->job->process_count; i++) {
		const struct ez_thread_id whole = {&report->job->processes[i], EZ_UNKNOWN, true};
		if (!whole.process->finished)
			list_item(&list, listed++, ez_thread_name(report, &whole).text);
	}
	if (list)
		note(report,
		     "%s unfinished (killed, crashed or still running): %s. What came after the "
		     "last snapshot is not counted.",
		     ez_counted(listed, "process").text, list);
	free(list);
}

/* Some of the library's messages start with the event's name. */
static const char *cause_of_drop(const struct ez_trouble *drop)
{
	const size_t length = strlen(drop->event);
	const bool named = strncasecmp(drop->cause, drop->event, length) == 0 &&
			   strncmp(drop->cause + length, ": ", 2) == 0;
	return drop->cause + (named ? length + 2 : 0);
}

static void note_troubles(struct ez_report *report)
{
	for (size_t i = 0; i < report->failure_count && i < MOST_LISTED; i++)
		note(report, "%s failed: %s",
		     ez_counted(report->failures[i].count, "interval").text,
		     report->failures[i].cause);
	if (report->failure_count > MOST_LISTED)
		note(report, "--json lists all %zu causes of failure.", report->failure_count);
	for (size_t i = 0; i < report->drop_count; i++)
		note(report, "%s was dropped in %s: %s", report->drops[i].event,
		     ez_counted(report->drops[i].count, "process").text,
		     cause_of_drop(&report->drops[i]));
	if (report->shares_threads)
		note(report, "A process had so many threads that later ones share the totals of "
			     "earlier ones. Each such set counts as one thread here.");
}

static void note_binaries(struct ez_report *report)
{
	for (size_t i = 0; i < report->regions.binary_count; i++) {
		const struct ez_known_binary *binary = &report->regions.binaries[i];
		if (binary->lacks_lines)
			note(report, "No source lines: %s %s.", binary->path,
			     binary->problem ? binary->problem
					     : "lacks debug information; compile with -g");
	}
}

void ez_write_notes(struct ez_report *report, bool job_was_chosen)
{
	if (report->total_count == 0)
		note(report, "No interval was recorded: the files hold no completed ezpm_begin and "
			     "ezpm_end.");
	note_jobs(report, job_was_chosen);
	note_missing(report);
	note_unfinished(report);
	note_troubles(report);
	note_binaries(report);
}
