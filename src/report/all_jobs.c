#include "report/all_jobs.h"

#include "common/lists.h"
#include "report/notes.h"
#include "report/words.h"

#define MOST_NOTES 12

/* The runs' notes, each once. */
struct shared_notes {
	json_t *numbers;
	size_t count;
	struct shared_note {
		char *text;
		unsigned flag; /* if not 0, the note matters only if some result has this */
		size_t first_job, jobs;
	} * all;
};

static void share_notes(struct shared_notes *shared, const struct ez_report *report,
			void (*write_notes)(const struct ez_report *, struct ez_names *),
			unsigned flag)
{
	struct ez_names notes = {0};
	write_notes(report, &notes);
	for (size_t i = 0; i < notes.count; i++) {
		const size_t number = ez_number_of(shared->numbers, notes.names[i]);
		if (number >= shared->count)
			*EZ_APPEND(shared->all, shared->count) =
				(struct shared_note){ez_copy(notes.names[i]), flag,
						     ez_job_number(report->jobs, report->job), 0};
		shared->all[number].jobs++;
	}
	ez_names_free(&notes);
}

static void pass_on_notes(struct ez_summary *summary, struct shared_notes *shared)
{
	const size_t jobs = summary->run_count + summary->empty_count;
	for (size_t i = 0, listed = 0; i < shared->count; i++) {
		const struct shared_note *note = &shared->all[i];
		if (!note->flag || summary->flags & note->flag) {
			if (++listed == MOST_NOTES + 1)
				ez_names_add(&summary->notes,
					     "--job NUMBER shows each job's other notes.");
			else if (listed <= MOST_NOTES && note->jobs == jobs)
				ez_names_add(&summary->notes, note->text);
			else if (listed <= MOST_NOTES)
				ez_names_format(&summary->notes, "Job %zu%s%s: %s", note->first_job,
						note->jobs > 1 ? " and " : "",
						note->jobs > 1
							? ez_counted(note->jobs - 1, "other").text
							: "",
						note->text);
		}
		free(note->text);
	}
	free(shared->all);
	json_decref(shared->numbers);
}

/* As of a measured script that calls mpirun twice. Takes the jobs' first processes. */
static bool are_steps(const struct ez_process *first, const struct ez_process *second)
{
	return first != second && *first->series && first->rank != EZ_UNKNOWN &&
	       second->rank != EZ_UNKNOWN && strcmp(first->launch, second->launch) == 0;
}

/* How the run differs from the first, to be freed; null if it does not. */
static char *difference_of(const struct ez_run *first, const struct ez_run *run)
{
	const struct ez_process *one = first->job->processes, *other = run->job->processes;
	if (first->ranks != run->ranks)
		return ez_format("had %zu and %zu ranks", first->ranks, run->ranks);
	if (are_steps(one, other))
		return ez_format("are two steps of one run of '%s'", one->command);
	if (strcmp(first->binaries, run->binaries) != 0)
		return ez_copy("ran different binaries");
	if (*one->command && *other->command && strcmp(one->command, other->command) != 0)
		return ez_format("ran '%s' and '%s'", one->command, other->command);
	if (*one->cpu && *other->cpu && strcmp(one->cpu, other->cpu) != 0)
		return ez_format("ran on different CPUs, %s and %s", one->cpu, other->cpu);
	return NULL;
}

static void compare_runs(struct ez_summary *summary)
{
	for (size_t i = 1; i < summary->run_count && !summary->runs_differ; i++) {
		char *difference = difference_of(&summary->runs[0], &summary->runs[i]);
		summary->runs_differ = difference;
		if (difference)
			ez_names_format(
				&summary->notes,
				"The runs did different work: jobs %zu and %zu %s. Keep such "
				"runs in separate folders, and compare them with 'ezpm diff'.",
				ez_job_number(&summary->jobs, summary->runs[0].job),
				ez_job_number(&summary->jobs, summary->runs[i].job), difference);
		free(difference);
	}
}

static void compare_intervals(struct ez_summary *summary)
{
	const struct ez_region *example = NULL;
	size_t count = 0;
	for (size_t i = 0; i < summary->count; i++)
		if (summary->results[i].intervals_differ && count++ == 0)
			example = summary->results[i].region;
	if (example)
		ez_names_format(&summary->notes,
				"The runs did different work: the number of intervals differs in "
				"%s%s%s.",
				example->name, count > 1 ? " and " : "",
				count > 1 ? ez_counted(count - 1, "other region").text : "");
}

/* As from "ezpm measure -- mpirun app", which records mpirun too. */
static bool started_ranks(const json_t *launches_of_ranks, const struct ez_job *job)
{
	return job->processes->rank == EZ_UNKNOWN &&
	       json_object_get(launches_of_ranks, job->processes->launch);
}

/* A run of a script that recorded nothing is known only by its command. */
static bool run_one_program(const struct ez_job *first, const struct ez_job *second)
{
	return strcmp(basename(first->processes->program), basename(second->processes->program)) ==
		       0 ||
	       (!(first->process_count && second->process_count) && *first->processes->command &&
		strcmp(first->processes->command, second->processes->command) == 0);
}

void ez_add_all_jobs(struct ez_summary *summary, const struct ez_job *chosen)
{
	struct shared_notes shared = {.numbers = json_object()};
	json_t *launches = json_object();
	for (size_t i = 0; i < summary->jobs.process_count; i++)
		if (summary->jobs.processes[i].rank != EZ_UNKNOWN)
			ez_number_of(launches, summary->jobs.processes[i].launch);
	size_t others = 0;
	for (size_t i = 0; i < summary->jobs.count; i++) {
		const struct ez_job *job = &summary->jobs.jobs[i];
		summary->has_steps |= are_steps(job->processes, chosen->processes);
		if (!run_one_program(job, chosen) ||
		    started_ranks(launches, job) != started_ranks(launches, chosen)) {
			others++;
			continue;
		}
		struct ez_report report;
		ez_add_run(summary, job, EZ_BY_REGION, &report);
		share_notes(&shared, &report, ez_note_job, 0);
		share_notes(&shared, &report, ez_note_failures, EZ_FLAG_FAILED);
		share_notes(&shared, &report, ez_note_drops, EZ_FLAG_PARTIAL);
		ez_report_free(&report);
	}
	json_decref(launches);
	compare_runs(summary);
	ez_finish_summary(summary);
	compare_intervals(summary);
	if (others)
		ez_names_format(&summary->notes,
				"Left out %s of other programs than %s. 'ezpm report --jobs' lists "
				"them; --job NUMBER picks the program.",
				ez_counted(others, "job").text,
				basename(chosen->processes->program));
	pass_on_notes(summary, &shared);
	ez_note_summary(summary);
}

bool ez_summarize(struct ez_summary *summary, char *const *paths, size_t path_count)
{
	if (!ez_find_jobs(&summary->jobs, paths, path_count))
		return false;
	ez_add_all_jobs(summary, &summary->jobs.jobs[summary->jobs.count - 1]);
	return true;
}
