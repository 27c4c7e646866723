#include "report/diff/side.h"

#include <dirent.h>
#include <math.h>
#include <sys/stat.h>

#include "common/lists.h"
#include "lib/tool.h"
#include "report/words.h"

/* ezpm compare has judged its own runs alone, and ezpm diff is to agree with it. */
static bool may_be_of_latest_build(const struct ez_report *report, const struct ez_run *run)
{
	const struct ez_run *latest = report->latest;
	const struct ez_process *own = run->job->processes, *other = latest->job->processes;

	return ez_are_one_series(run->job, latest->job) ||
	       (!other->of_compare && strcmp(own->command, other->command) == 0 &&
		strcmp(own->build, other->build) == 0 &&
		strcmp(run->job->simulation, latest->job->simulation) == 0);
}

/* A total over other ranks is that of other work. A pass without regions may not know its ranks. */
static bool has_latest_ranks(const struct ez_report *report, const struct ez_run *run)
{
	return run->size == report->latest->size || run->no_regions != report->latest->no_regions;
}

static void add_pass(struct ez_side *side, const struct ez_run *pass, const struct ez_run *previous)
{
	const char *build = pass->job->processes->build;

	if (!previous || !ez_are_passes(previous->job, pass->job))
		*EZ_APPEND(side->started, side->run_count) = pass->job->started;
	side->run_of[pass - side->report.tried] = side->run_count - 1;
	side->has_misuses |= json_object_size(pass->marks) > 0;
	for (size_t i = 0; i < pass->job->process_count; i++)
		side->has_children |= pass->job->processes[i].has_children;
	side->build_unknown |= !pass->is_current;
	if (!ez_are_one_series(pass->job, side->report.latest->job)) {
		side->build_unknown |= !*build;
		side->script_repeated |= ez_starts_with(build, "script-");
	}
}

bool ez_read_side(struct ez_side *side)
{
	struct ez_report *report = &side->report;
	const struct ez_run *previous = NULL;

	if (!ez_find_jobs(&report->jobs, &side->folder, 1))
		return false;
	ez_report_runs(report, &report->jobs.jobs[report->jobs.count - 1], EZ_ITS_PROGRAM);
	side->run_of = EZ_ZEROED(report->tried_count, size_t);
	for (size_t i = 0; report->latest && i < report->tried_count; i++) {
		const struct ez_run *pass = &report->tried[i];
		const bool belongs = may_be_of_latest_build(report, pass);
		side->run_of[i] = SIZE_MAX;
		side->failed_count += belongs && (pass->failed || pass->thread_count == 0);
		if (pass->thread_count == 0)
			continue;
		if (ez_are_one_series(pass->job, report->latest->job) ||
		    (belongs && pass->is_current && has_latest_ranks(report, pass))) {
			add_pass(side, pass, previous);
			previous = pass;
		} else {
			side->earlier_count += i == 0 || !ez_are_passes(pass[-1].job, pass->job);
		}
	}
	return true;
}

void ez_side_free(struct ez_side *side)
{
	ez_report_free(&side->report);
	free(side->started);
	free(side->run_of);
	*side = (struct ez_side){.folder = side->folder, .name = side->name};
}

bool ez_is_compared(const struct ez_side *side, const struct ez_run *run)
{
	return side->run_of[run - side->report.tried] != SIZE_MAX;
}

bool ez_took_turns(const struct ez_side sides[EZ_SIDES])
{
	const struct ez_side *base = &sides[EZ_BASE], *new = &sides[EZ_NEW];
	double previous = -INFINITY;

	/* The last pair may have been cut short. */
	if (base->run_count > new->run_count + 1 || new->run_count > base->run_count + 1)
		return false;
	for (size_t i = 0; i < base->run_count || i < new->run_count; i++) {
		const double first = i < base->run_count ? base->started[i] : NAN;
		const double second = i < new->run_count ? new->started[i] : NAN;
		if (fmin(first, second) < previous || first == second)
			return false;
		previous = fmax(first, second);
	}
	return true;
}

/* Whether ezpm measure has stopped early since the first run that is compared. */
static bool has_unfinished_run(const struct ez_side *side)
{
	DIR *entries = opendir(side->folder);
	bool found = false;
	struct stat status;

	if (!entries)
		return false;
	for (const struct dirent *entry; !found && (entry = readdir(entries));)
		found = ez_starts_with(entry->d_name, EZ_UNFINISHED) &&
			fstatat(dirfd(entries), entry->d_name, &status, 0) == 0 &&
			(double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec / 1e9 >=
				side->started[0];
	closedir(entries);
	return found;
}

char *ez_side_problem(const struct ez_side *side)
{
	if (side->report.ends_empty)
		return ez_format("The latest run in %s recorded nothing.", side->name);
	if (has_unfinished_run(side))
		return ez_format(
			"A measurement in %s failed or was interrupted; to judge the other "
			"runs, remove its subfolder " EZ_UNFINISHED "*.",
			side->name);
	if (side->failed_count > 0)
		return ez_format("In %s, %s failed or recorded nothing.", side->name,
				 ez_counted(side->failed_count, "run").text);
	if (side->report.has_steps)
		return ez_format("The latest run in %s started ranks more than once; measure each "
				 "step by itself.",
				 side->name);
	if (side->report.jobs.skipped.count > 0)
		return ez_format("%s has files that cannot be read.", side->name);
	if (side->build_unknown || (side->script_repeated && !side->took_turns))
		return ez_format(
			"The runs in %s are not known to be of one build; take them with one "
			"'ezpm compare', or one 'ezpm measure -n' into a new folder.",
			side->name);
	return NULL;
}

struct ez_counts ez_counts_of(const struct ez_side *side, const struct ez_region *region,
			      const struct ez_measure *measure)
{
	const struct ez_result *result = region ? ez_result_of(region, measure) : NULL;
	double *totals = EZ_ZEROED(3 * side->run_count, double), *passes = totals + side->run_count;
	struct ez_counts counts = {totals, passes + side->run_count, .least_calls = NAN,
				   .most_calls = NAN};

	for (size_t i = 0; result && i < result->sample_count; i++) {
		const struct ez_sample *sample = &result->samples[i];
		if (!ez_is_compared(side, sample->run))
			continue;
		const size_t run = side->run_of[sample->run - side->report.tried];
		passes[run]++;
		counts.totals[run] += sample->cost;
		counts.per_call[run] += sample->value / (double)sample->calls;
		counts.least_calls = fmin(counts.least_calls, (double)sample->calls);
		counts.most_calls = fmax(counts.most_calls, (double)sample->calls);
		counts.flags |= sample->flags;
		counts.simulated |= sample->run->simulated != NULL;
	}
	/* Passes that follow each other are too alike to count as separate runs. */
	for (size_t run = 0; run < side->run_count; run++) {
		counts.totals[run] /= passes[run] > 0 ? passes[run] : NAN;
		counts.per_call[run] /= passes[run] > 0 ? passes[run] : NAN;
	}
	return counts;
}

bool ez_are_simulated_alike(const struct ez_side sides[EZ_SIDES])
{
	return strcmp(sides[EZ_BASE].report.latest->job->simulation,
		      sides[EZ_NEW].report.latest->job->simulation) == 0;
}
