#include "report/notes.h"

#include <inttypes.h>

#include "common/lists.h"
#include "report/words.h"

#define MOST_LISTED 8

/* Adds item number index to a list of at most MOST_LISTED. */
static void list_item(char **list, size_t index, const char *item)
{
	if (index <= MOST_LISTED)
		ez_append(list, "%s%s", index ? ", " : "", index < MOST_LISTED ? item : "and more");
}

static void note_emptiness(const struct ez_report *report, struct ez_names *notes)
{
	const struct ez_process *first = report->job->processes;
	if (report->job->process_count == 0)
		ez_names_format(notes,
				"The run of '%s' recorded nothing. Its program must call "
				"ezpm_begin or ezpm_region_begin, or be recorded with --whole-run.",
				*first->command ? first->command : first->program);
	else if (report->thread_count == 0)
		ez_names_add(notes, "No interval was recorded: the run completed no pair of "
				    "ezpm_begin and ezpm_end, and no region.");
}

static void note_identity(const struct ez_report *report, struct ez_names *notes)
{
	const struct ez_process *first = report->job->processes;
	if (report->job->repeated)
		ez_names_format(notes,
				"Ranks ran more than once under this job's id. This is run %zu of "
				"each rank, by their commands and the order in which they started.",
				first->run + 1);
	else if (!first->job_certain && !*first->series)
		ez_names_add(notes,
			     "The launcher gave no job id, so ranks of different runs may be "
			     "mixed here. Record each run into a folder of its own.");
}

static void note_missing(const struct ez_report *report, struct ez_names *notes)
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
		ez_names_format(notes,
				"%s missing: %s. A rank has no file if it never called "
				"ezpm_initialize, or if "
				"it wrote to a folder that only its own node sees.",
				ez_counted(count, "rank").text, list);
	free(list);
	if (report->lacks_programs)
		ez_names_add(
			notes,
			"The whole run lacks a program that it started. One cannot be recorded if "
			"it is static or set-user-ID, or is started with an empty environment.");
	if (report->unrecorded)
		ez_names_format(
			notes,
			"Intervals that are in no total, as the recorder ran out of memory: %s.",
			ez_digits(report->unrecorded).text);
}

static void note_unfinished(const struct ez_report *report, struct ez_names *notes)
{
	char *list = NULL;
	size_t listed = 0;
	bool all_ended = true;
	for (size_t i = 0; i < report->job->process_count; i++) {
		const struct ez_thread_id whole = {&report->job->processes[i], EZ_UNKNOWN, true};
		if (!whole.process->finished) {
			list_item(&list, listed++, ez_thread_name(report, &whole).text);
			all_ended &= whole.process->ended;
		}
	}
	if (list && all_ended)
		ez_names_format(
			notes,
			"%s unfinished (killed, crashed or ended without calling exit): %s. "
			"All intervals that had ended by then are counted.",
			ez_counted(listed, "process").text, list);
	else if (list)
		ez_names_format(notes,
				"%s unfinished (killed, crashed or still running): %s. What came "
				"after the last snapshot is not counted.",
				ez_counted(listed, "process").text, list);
	free(list);
}

static void note_marks(const struct ez_troubles *marks, struct ez_names *notes)
{
	for (size_t i = 0; i < marks->count && i < MOST_LISTED; i++)
		ez_names_format(notes, "%s: %s",
				marks->all[i].count == 1
					? "Once"
					: ez_counted(marks->all[i].count, "time").text,
				marks->all[i].cause);
	if (marks->count > MOST_LISTED)
		ez_names_format(notes, "--json lists all %zu misuses of regions.", marks->count);
}

static void note_threads(const struct ez_report *report, struct ez_names *notes)
{
	if (report->may_spin)
		ez_names_add(notes,
			     "OpenMP threads spin while they wait. Where a region includes "
			     "a wait, that adds CPU time, cycles and instructions, and hides "
			     "their imbalance. Run with OMP_WAIT_POLICY=passive.");
	if (report->has_helpers)
		ez_names_add(notes,
			     "The MPI library's own threads add to the totals, except that of "
			     "wall-clock. They are in no mean, extreme, imbalance or ratio.");
	if (report->shares_threads)
		ez_names_add(notes,
			     "A process had so many threads that later ones share the totals "
			     "of earlier ones. Each such set counts as one thread here.");
}

void ez_note_job(const struct ez_report *report, struct ez_names *notes)
{
	note_emptiness(report, notes);
	note_identity(report, notes);
	note_missing(report, notes);
	note_unfinished(report, notes);
	note_marks(&report->marks, notes);
	note_threads(report, notes);
}

void ez_note_failures(const struct ez_report *report, struct ez_names *notes)
{
	const struct ez_troubles *failures = &report->failures;
	for (size_t i = 0; i < failures->count && i < MOST_LISTED; i++)
		ez_names_format(notes, "%s failed: %s",
				ez_counted(failures->all[i].count, "interval").text,
				failures->all[i].cause);
	if (failures->count > MOST_LISTED)
		ez_names_format(notes, "--json lists all %zu causes of failure.", failures->count);
}

/* Some of the library's messages start with the event's name. */
static const char *cause_of_drop(const struct ez_trouble *drop)
{
	const size_t length = strlen(drop->name);
	const bool named = strncasecmp(drop->cause, drop->name, length) == 0 &&
			   strncmp(drop->cause + length, ": ", 2) == 0;
	return drop->cause + (named ? length + 2 : 0);
}

void ez_note_drops(const struct ez_report *report, struct ez_names *notes)
{
	for (size_t i = 0; i < report->drops.count; i++) {
		const struct ez_trouble *drop = &report->drops.all[i];
		ez_names_format(notes, "%s was dropped in %s: %s", drop->name,
				ez_counted(drop->count, "process").text, cause_of_drop(drop));
	}
}

static void note_sites(const struct ez_regions *regions, struct ez_names *notes)
{
	if (regions->has_runtime_site)
		ez_names_add(notes,
			     "A region lies in a runtime library, such as OpenMP's: "
			     "ezpm_begin came last in a parallel region or function, and the "
			     "compiler made the call a jump. All such calls look alike. Use "
			     "named regions, or compile with -fno-optimize-sibling-calls.");
	if (regions->has_merged_code)
		ez_names_add(notes,
			     "The compiler made one piece of code out of several calls of "
			     "ezpm_begin, or several functions. Named regions keep them apart.");
	for (size_t i = 0; i < regions->binary_count; i++) {
		const struct ez_known_binary *binary = &regions->binaries[i];
		if (binary->lacks_lines)
			ez_names_format(notes, "No source lines: %s %s.", binary->path,
					binary->problem
						? binary->problem
						: "lacks debug information; compile with -g");
	}
}

static void note_users_ratios(struct ez_summary *summary)
{
	for (size_t i = 0; summary->count > 0 && i < summary->measures.count; i++) {
		const struct ez_measure *measure = summary->measures.all[i];
		if (measure->ratio && ez_ratio_is_users(measure->ratio) &&
		    ez_regions_with(summary, measure) == 0)
			ez_names_format(&summary->notes,
					"The ratio %s has no value: either no interval counted "
					"both %s and %s, or the latter is 0.",
					measure->name, measure->ratio->dividend,
					measure->ratio->divisor);
	}
}

void ez_note_summary(struct ez_summary *summary)
{
	struct ez_names *notes = &summary->notes;
	if (summary->flags & EZ_FLAG_ONE_THREAD)
		ez_names_add(notes,
			     "Some regions counted only the main thread of a process that had "
			     "more. If they hold parallel work, mark them in each thread, or "
			     "use named regions and record with --all-threads.");
	note_users_ratios(summary);
	note_sites(&summary->regions, notes);
	if (summary->jobs.copies)
		ez_names_format(notes, "Left out %s of processes that are counted already.",
				ez_counted(summary->jobs.copies, "duplicate file").text);
	if (summary->jobs.skipped.count)
		ez_names_format(notes, "Skipped %s that could not be read.",
				ez_counted(summary->jobs.skipped.count, "file").text);
}
