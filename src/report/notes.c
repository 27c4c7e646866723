/* What the reader has to know before trusting the numbers. */
#include <inttypes.h>

#include "common/json.h"
#include "common/lists.h"
#include "report/titles.h"

#define MOST_LISTED 8
#define MOST_SHARED 12 /* of the notes of several runs */

/* Adds item number index to a list of at most MOST_LISTED. */
static void list_item(char **list, size_t index, const char *item)
{
	if (index <= MOST_LISTED)
		ez_append_item(list, "%s", index < MOST_LISTED ? item : "and more");
}

static void note_emptiness(const struct ez_run *run, struct ez_names *notes)
{
	const struct ez_process *first = run->job->processes;
	if (run->job->process_count == 0)
		ez_names_format(notes,
				"The run of '%s' recorded nothing. Its program must call "
				"ezpm_begin or ezpm_region_begin, or be recorded with --whole-run.",
				ez_command_text(first));
	else if (run->thread_count == 0 && first->has_reset)
		ez_names_add(notes, "No interval is left: the program reset its tags.");
	else if (run->thread_count == 0 && !first->outside)
		ez_names_add(notes, "No interval was recorded: the run completed no pair of "
				    "ezpm_begin and ezpm_end, and no region.");
}

static void note_identity(const struct ez_run *run, struct ez_names *notes)
{
	const struct ez_process *first = run->job->processes;
	if (run->job->repeated)
		ez_names_format(notes,
				"Ranks ran more than once under this job's id. This is run %zu of "
				"each rank, by their commands and the order in which they started.",
				first->run + 1);
	else if (!first->job_certain && !*first->series)
		ez_names_add(notes,
			     "The launcher gave no job id, so ranks of different runs may be "
			     "mixed here. Record each run into a folder of its own.");
}

static void note_missing(const struct ez_run *run, struct ez_names *notes)
{
	EZ_AUTO char *list = NULL;
	uint64_t count = 0;
	for (size_t i = 0; i < run->missing_count; i++) {
		const struct ez_range *range = &run->missing[i];
		const struct ez_word item =
			range->first == range->last
				? ez_word_of("%" PRId64, range->first)
				: ez_word_of("%" PRId64 "-%" PRId64, range->first, range->last);
		list_item(&list, i, item.text);
		count += (uint64_t)(range->last - range->first + 1);
	}
	if (list)
		ez_names_format(
			notes,
			"%s missing: %s. A rank has no file if it was not started through "
			"ezpm record, if it wrote to a folder that only its own node sees, or "
			"if it has no marks and no whole run of its own.",
			ez_counted(count, "rank").text, list);
	for (size_t i = 0, listed = 0; i < run->job->file_count; i++) {
		const struct ez_names *gaps = &run->job->processes[i].incomplete;
		for (size_t j = 0; j < gaps->count && listed++ < MOST_LISTED; j++)
			ez_names_add(notes, gaps->names[j]);
	}
	if (run->wraps_launcher)
		ez_names_add(notes,
			     "The whole run has only the launcher and its children on one node. "
			     "To count each rank, put the launcher in front of 'ezpm record', or "
			     "give it to 'ezpm measure' as --launcher.");
	else if (run->lacks_programs)
		ez_names_add(
			notes,
			"The whole run lacks a program that it started. One cannot be recorded if "
			"it is static or set-user-ID, or is started with an empty environment.");
	if (run->unrecorded)
		ez_names_format(notes,
				"Intervals that are in no total, as the recorder ran out of "
				"memory: %s. Check ulimit -f, and the free space in /dev/shm.",
				ez_digits(run->unrecorded).text);
}

static void note_unfinished(const struct ez_run *run, struct ez_names *notes)
{
	EZ_AUTO char *list = NULL;
	size_t listed = 0;
	bool all_ended = true;
	for (size_t i = 0; i < run->job->process_count; i++) {
		const struct ez_group whole = {&run->job->processes[i], EZ_UNKNOWN, true};
		const bool is_listed =
			i > 0 && whole.process->is_also_outside && !whole.process[-1].finished;
		if (!whole.process->finished && !is_listed) {
			/* A pid would give each run of a measurement a note of its own. */
			const bool by_program =
				*whole.process->series && whole.process->rank == EZ_UNKNOWN;
			list_item(&list, listed++,
				  by_program ? basename(whole.process->program)
					     : ez_group_name(run, &whole).text);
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
}

static void note_status(const struct ez_run *run, struct ez_names *notes)
{
	for (size_t i = 0; i < run->job->file_count; i++) {
		if (run->job->processes[i].status > 0) {
			ez_names_format(notes, "The program failed with status %" PRId64 ".",
					run->job->processes[i].status);
			return;
		}
	}
}

static void note_marks(json_t *marks, struct ez_names *notes)
{
	const char *key;
	json_t *mark;
	size_t listed = 0;
	json_object_foreach(marks, key, mark)
	{
		const uint64_t count = (uint64_t)ez_json_number_at(mark, "count");
		if (listed++ < MOST_LISTED)
			ez_names_format(notes, "%s: %s",
					count == 1 ? "Once" : ez_counted(count, "time").text,
					ez_json_text_at(mark, "cause"));
	}
	if (listed > MOST_LISTED)
		ez_names_format(notes, "--json lists all %zu misuses of regions.", listed);
}

static void note_threads(const struct ez_run *run, struct ez_names *notes)
{
	if (run->openmp_spins)
		ez_names_add(notes,
			     "OpenMP threads spin while they wait. Where a region includes "
			     "a wait, that adds CPU time, cycles and instructions, and hides "
			     "their imbalance. Run with OMP_WAIT_POLICY=passive.");
	if (run->mpi_spins)
		ez_names_add(notes,
			     "MPI ranks spin while they wait. Where a region includes a wait, that "
			     "adds CPU time, cycles and instructions, and hides their imbalance. "
			     "Mark a region that has the work and none of the MPI calls.");
	if (run->has_helpers)
		ez_names_add(notes,
			     "The MPI library's own threads add to the totals, except that of "
			     "wall-clock. They are in no mean, extreme, imbalance or ratio.");
	if (run->shares_threads)
		ez_names_add(notes,
			     "A process had so many threads that later ones share the totals "
			     "of earlier ones. Each such set counts as one thread here.");
}

static void note_failures(json_t *failures, struct ez_names *notes)
{
	const char *cause;
	json_t *failure;
	size_t listed = 0;
	json_object_foreach(failures, cause, failure)
	{
		const uint64_t count = (uint64_t)ez_json_number_at(failure, "intervals");
		if (listed++ < MOST_LISTED)
			ez_names_format(notes, "%s failed: %s", ez_counted(count, "interval").text,
					cause);
	}
	if (listed > MOST_LISTED)
		ez_names_format(notes, "--json lists all %zu causes of failure.", listed);
}

static void note_drops(json_t *drops, struct ez_names *notes)
{
	const char *name;
	json_t *drop;
	json_object_foreach(drops, name, drop)
	{
		const uint64_t count = (uint64_t)ez_json_number_at(drop, "processes");
		const char *cause = ez_json_text_at(drop, "cause");
		const size_t length = strlen(name);
		/* Recordings of every release have a whole sentence, at times after the name. */
		if (strncasecmp(cause, name, length) == 0 && strncmp(cause + length, ": ", 2) == 0)
			cause += length + 2;
		ez_names_format(notes, "%s was dropped in %s: %s", name,
				ez_counted(count, "process").text, cause);
	}
}

/* Notes failures only with EZ_FLAG_FAILED in flags, and dropped events with EZ_FLAG_PARTIAL. */
static void note_run(const struct ez_run *run, unsigned flags, struct ez_names *notes)
{
	note_emptiness(run, notes);
	note_identity(run, notes);
	note_missing(run, notes);
	note_status(run, notes);
	note_unfinished(run, notes);
	note_marks(run->marks, notes);
	note_threads(run, notes);
	if (flags & EZ_FLAG_FAILED)
		note_failures(run->failures, notes);
	if (flags & EZ_FLAG_PARTIAL)
		note_drops(run->drops, notes);
}

static void note_runs(struct ez_report *report)
{
	EZ_AUTO_NAMES notes = {0};
	json_auto_t *numbers = json_object();
	struct {
		const char *text;
		size_t first_job, jobs;
	} shared[MOST_SHARED] = {0};
	for (size_t i = 0, next = 0; i < report->tried_count; i++) {
		note_run(&report->tried[i], report->flags, &notes);
		for (; next < notes.count; next++) {
			const size_t number = ez_number_of(numbers, notes.names[next]);
			if (number < MOST_SHARED && shared[number].jobs++ == 0) {
				shared[number].text = notes.names[next];
				shared[number].first_job = report->tried[i].job->number;
			}
		}
	}

	for (size_t i = 0; i < MOST_SHARED && shared[i].text; i++) {
		if (shared[i].jobs == report->tried_count)
			ez_names_add(&report->notes, shared[i].text);
		else
			ez_names_format(&report->notes, "Job %zu%s: %s", shared[i].first_job,
					ez_and_more(shared[i].jobs, 1, "other").text,
					shared[i].text);
	}
	if (json_object_size(numbers) > MOST_SHARED)
		ez_names_add(&report->notes, "--job NUMBER shows each job's other notes.");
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

static void note_users_ratios(struct ez_report *report)
{
	for (size_t i = 0; report->count > 0 && i < report->measures.ratio_count; i++) {
		const struct ez_measure *measure = report->measures.ratios[i];
		if (ez_ratio_is_users(measure->ratio) && measure->region_count == 0)
			ez_names_format(&report->notes,
					"The ratio %s has no value: either no interval counted "
					"both %s and %s, or the latter is 0.",
					measure->name, measure->ratio->dividend,
					measure->ratio->divisor);
	}
}

void ez_note_report(struct ez_report *report)
{
	struct ez_names *notes = &report->notes;
	if (report->single)
		note_run(report->single, ~0U, notes);
	else
		note_runs(report);
	if (report->flags & EZ_FLAG_ONE_THREAD)
		ez_names_add(notes,
			     "Some regions counted only the main thread of a process that had "
			     "more. If they hold parallel work, mark them in each thread, or "
			     "mark them in serial code and record with --all-threads.");
	note_users_ratios(report);
	note_sites(&report->regions, notes);
	if (report->jobs.copies)
		ez_names_format(notes, "Left out %s of processes that are counted already.",
				ez_counted(report->jobs.copies, "duplicate file").text);
	if (report->jobs.skipped.count)
		ez_names_format(notes, "Skipped %s that could not be read.",
				ez_counted(report->jobs.skipped.count, "file").text);
}
