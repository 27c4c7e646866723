#include "report/report.h"

#include "common/lists.h"
#include "common/output.h"
#include "report/titles.h"

static struct ez_run *add_run(struct ez_report *report, const struct ez_job *job, enum ez_view view)
{
	/* Samples point to their runs, so these must not move. */
	if (!report->tried)
		report->tried = EZ_ZEROED(report->jobs.count, struct ez_run);
	struct ez_run *run = &report->tried[report->tried_count++];
	*run = (struct ez_run){.job = job, .view = view};
	ez_add_up(report, run);
	report->has_misuses |= json_object_size(run->marks) > 0;
	report->ends_empty = run->thread_count == 0;
	if (report->ends_empty)
		return run;

	const bool is_further_pass = report->latest && ez_are_passes(report->latest->job, job);
	if (report->latest && !is_further_pass)
		ez_forget_passes(report);
	ez_keep_pass(report, run);
	ez_derive_rows(report, run);

	report->repetitions += !is_further_pass;
	report->roofs = run->roofs ? run->roofs : report->roofs;
	*EZ_APPEND(report->runs, report->run_count) = run;
	report->latest = run;
	for (size_t i = 0; i < report->regions.count; i++)
		ez_take_samples(report->regions.all[i], run);
	return run;
}

/* Makes way for the next run. */
static void forget_rows(struct ez_regions *regions)
{
	for (size_t i = 0; i < regions->count; i++) {
		struct ez_region *region = regions->all[i];
		for (size_t j = 0; j < region->result_count; j++) {
			free(region->results[j].rows);
			region->results[j].rows = NULL;
			region->results[j].row_count = 0;
		}
		free(region->in_run.callers);
		region->in_run = (struct ez_region_in_run){0};
	}
}

static void finish_region(struct ez_report *report, struct ez_region *region)
{
	/* Only a simulated pass has functions, and their calls are not counted. */
	region->intervals_differ |= region->run_count < report->runs_with_regions;
	region->intervals_differ &= region->kind != EZ_FUNCTION;
	ez_finish_results(region);
	for (size_t i = 0; i < region->result_count; i++) {
		if (report->runs_differ || region->intervals_differ)
			region->results[i].flags |= EZ_FLAG_RUNS_DIFFER;
		report->flags |= region->results[i].flags;
		region->shows_self |= report->flat && EZ_MEDIAN(&region->results[i], self) <
							      EZ_MEDIAN(&region->results[i], value);
	}
	report->has_whole_run |= region->kind == EZ_WHOLE_RUN;
	*EZ_APPEND(report->shown, report->count) = region;
}

static int by_source(const void *first, const void *second)
{
	return ez_compare_regions(*(struct ez_region *const *)first,
				  *(struct ez_region *const *)second);
}

static void finish(struct ez_report *report)
{
	const struct ez_run *latest = report->latest;
	ez_forget_passes(report);
	report->one_thread = true;
	for (size_t i = 0; i < report->run_count; i++) {
		struct ez_run *run = report->runs[i];
		report->one_thread &= ez_threads_found(run) == 1;
		report->runs_with_regions += !run->no_regions;
		run->is_current =
			json_equal(run->builds, latest->builds) &&
			strcmp(run->job->processes->command, latest->job->processes->command) == 0;
	}

	ez_name_regions(&report->regions);
	/* A file may list sites that none of its intervals began at. */
	for (size_t i = 0; i < report->regions.count; i++)
		if (report->regions.all[i]->run_count > 0)
			finish_region(report, report->regions.all[i]);
	EZ_SORT(report->shown, report->count, by_source);
	/* In source order, nested regions follow the whole run. */
	for (size_t i = 0; report->count > 1 && i < report->count; i++)
		report->shown[i]->shows_self |= report->shown[i]->kind == EZ_WHOLE_RUN &&
						report->shown[1]->kind == EZ_NESTED;
}

/* A simulated pass needs the native one's times for its rates, and the other way round. */
static void keep_other_passes(struct ez_report *report, const struct ez_job *job, enum ez_view view)
{
	for (size_t i = 0; i < report->jobs.count; i++) {
		struct ez_run other = {.job = &report->jobs.jobs[i], .view = view};
		if (!ez_are_passes(job, other.job) ||
		    !job->processes->simulated == !other.job->processes->simulated)
			continue;
		ez_add_up(report, &other);
		ez_keep_pass(report, &other);
		forget_rows(&report->regions);
		ez_run_free(&other);
	}
}

void ez_report_job(struct ez_report *report, const struct ez_job *job, enum ez_view view)
{
	keep_other_passes(report, job, view);
	report->tried = EZ_ZEROED(1, struct ez_run);
	report->single = report->tried;
	add_run(report, job, view);
	finish(report);
	ez_note_report(report);
}

/* As 1.1.0 recorded a script that calls mpirun twice. Takes the jobs' first processes. */
static bool are_steps(const struct ez_process *first, const struct ez_process *second)
{
	return first != second && *first->series && first->rank != EZ_UNKNOWN &&
	       second->rank != EZ_UNKNOWN && strcmp(first->launch, second->launch) == 0;
}

/* How the run differs from the first, to be freed; null if it does not. */
static char *difference_of(const struct ez_run *first, const struct ez_run *run)
{
	const struct ez_process *one = first->job->processes, *other = run->job->processes;
	if (first->rank_count != run->rank_count && first->no_regions == run->no_regions)
		return ez_format("had %zu and %zu ranks", first->rank_count, run->rank_count);
	if (are_steps(one, other))
		return ez_format("are two steps of one run of '%s'", ez_command_text(one));
	if (!json_equal(first->builds, run->builds))
		return ez_copy("ran different binaries");
	if (*one->command && *other->command && strcmp(one->command, other->command) != 0)
		return ez_is_markdown()
			       ? ez_copy("ran different commands")
			       : ez_format("ran '%s' and '%s'", one->command, other->command);
	if (*one->cpu && *other->cpu && strcmp(one->cpu, other->cpu) != 0)
		return ez_format("ran on different CPUs, %s and %s", one->cpu, other->cpu);
	return NULL;
}

static void compare_runs(struct ez_report *report)
{
	for (size_t i = 1; i < report->run_count && !report->runs_differ; i++) {
		EZ_AUTO char *difference = difference_of(report->runs[0], report->runs[i]);
		report->runs_differ = difference;
		if (difference)
			ez_names_format(
				&report->notes,
				"The runs did different work: jobs %zu and %zu %s. Keep such "
				"runs in separate folders, and compare them with 'ezpm diff'.",
				report->runs[0]->job->number, report->runs[i]->job->number,
				difference);
	}
}

static void compare_intervals(struct ez_report *report)
{
	const struct ez_region *example = NULL;
	size_t count = 0;
	for (size_t i = 0; i < report->count; i++)
		if (report->shown[i]->intervals_differ && count++ == 0)
			example = report->shown[i];
	if (example)
		ez_names_format(&report->notes,
				"The runs did different work: the number of intervals differs in "
				"%s%s.",
				example->name, ez_and_more(count, 1, "other region").text);
}

/* For "ezpm measure -- mpirun app", 1.1.0 recorded mpirun as a job of its own. */
static bool started_ranks(const json_t *launches_of_ranks, const struct ez_job *job)
{
	return job->processes->rank == EZ_UNKNOWN &&
	       json_object_get(launches_of_ranks, job->processes->launch);
}

/* Without the files of its processes, a run of a script or launcher is known only by its command.
 */
static bool is_known_by_command(const struct ez_job *job)
{
	return *job->processes->command && (job->process_count == 0 || job->processes->no_regions);
}

static bool run_one_program(const struct ez_job *first, const struct ez_job *second)
{
	const struct ez_process *one = first->processes, *other = second->processes;
	return strcmp(basename(one->program), basename(other->program)) == 0 ||
	       ((is_known_by_command(first) || is_known_by_command(second)) &&
		strcmp(one->command, other->command) == 0);
}

void ez_report_runs(struct ez_report *report, const struct ez_job *chosen, enum ez_runs which)
{
	size_t other_programs = 0, other_simulations = 0, other_series = 0;
	json_auto_t *launches = json_object();
	for (size_t i = 0; i < report->jobs.process_count; i++)
		if (report->jobs.processes[i].rank != EZ_UNKNOWN)
			ez_number_of(launches, report->jobs.processes[i].launch);
	for (size_t i = 0; i < report->jobs.count; i++) {
		const struct ez_job *job = &report->jobs.jobs[i];
		report->has_steps |= are_steps(job->processes, chosen->processes);
		if (which == EZ_ITS_SERIES && !ez_are_one_series(job, chosen)) {
			other_series++;
		} else if (!run_one_program(job, chosen) ||
			   started_ranks(launches, job) != started_ranks(launches, chosen)) {
			other_programs++;
		} else if (strcmp(job->simulation, chosen->simulation) != 0) {
			other_simulations++;
		} else {
			struct ez_run *run = add_run(report, job, EZ_BY_REGION);
			forget_rows(&report->regions);
			free(run->threads); /* only rows refer to them */
			run->threads = NULL;
		}
	}

	compare_runs(report);
	finish(report);
	compare_intervals(report);
	if (other_series)
		ez_names_format(&report->notes,
				"This is the latest measurement. --jobs also lists %s, and "
				"--all-jobs combines them.",
				ez_counted(other_series, "earlier job").text);
	if (other_programs)
		ez_names_format(&report->notes,
				"Left out %s of other programs than %s. 'ezpm report --jobs' lists "
				"them; --job NUMBER picks the program.",
				ez_counted(other_programs, "job").text,
				basename(chosen->processes->program));
	if (other_simulations)
		ez_names_format(
			&report->notes,
			"Left out %s, since simulated counts are never combined with real ones, or "
			"with those for other caches. --job NUMBER picks the kind.",
			ez_counted(other_simulations, "job").text);
	ez_note_report(report);
}

void ez_report_free(struct ez_report *report)
{
	forget_rows(&report->regions);
	for (size_t i = 0; i < report->regions.count; i++) {
		struct ez_region *region = report->regions.all[i];
		for (size_t j = 0; j < region->result_count; j++)
			free(region->results[j].samples);
		free(region->results);
	}
	for (size_t i = 0; i < report->tried_count; i++)
		ez_run_free(&report->tried[i]);
	free(report->tried);
	free(report->runs);
	free(report->shown);
	ez_names_free(&report->notes);
	ez_measures_free(&report->measures);
	ez_regions_free(&report->regions);
	ez_jobs_free(&report->jobs);
}
