#include "cli/measure/series.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/installed.h"
#include "cli/measure/command.h"
#include "cli/measure/input.h"
#include "cli/sets.h"
#include "cli/simulate/simulation.h"
#include "record/job.h"
#include "report/diff/comparison.h"
#include "roofline/roofs.h"

static void announce(struct ez_series *series)
{
	const uint64_t runs = series->wanted->runs;
	const size_t passes = ez_pass_count(&series->plan);

	series->announced_passes = passes;
	if (!series->alone || (runs == 1 && passes == 1))
		return;
	char *split = NULL;
	if (passes > 1 && runs > 1)
		split = ez_format(" (%zu passes, %" PRIu64 " times each)", passes, runs);
	else if (passes > 1)
		split = ez_copy(", once for each pass");
	ez_error("%s will run %" PRIu64 " times%s; %s", series->program[0], runs * passes,
		 split ? split : "", ez_describe_input());
	free(split);
}

static void show_progress(const struct ez_series *series, size_t pass,
			  const struct ez_names *events)
{
	char *text = NULL;

	if (!series->alone || !isatty(STDERR_FILENO))
		return;
	if (series->wanted->runs > 1)
		ez_append(&text, "run %" PRIu64 " of %" PRIu64, series->runs_done + 1,
			  series->wanted->runs);
	if (ez_pass_count(&series->plan) > 1) {
		ez_append(&text, "%spass %zu of %zu", text ? ", " : "", pass + 1,
			  ez_pass_count(&series->plan));
		for (size_t i = 0; i < events->count; i++)
			ez_append(&text, "%s%s", i ? "," : ": ", events->names[i]);
	}
	if (text)
		ez_error("%s", text);
	free(text);
}

/* Each pass has its own, since a process that outlives one may still be recorded. */
static void name_next_folder(struct ez_series *series)
{
	free(series->pass_folder);
	series->pass_folder = ez_format("%s/" EZ_UNFINISHED "%08" PRIx32, series->folder,
					(uint32_t)(series->id + series->files.count));
}

static bool uses_papi(const char *command)
{
	char *path = ez_find_program(command);
	const int file = path ? open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC) : -1;
	const off_t size = file < 0 ? 0 : lseek(file, 0, SEEK_END);
	void *bytes =
		size > 0 ? mmap(NULL, (size_t)size, PROT_READ, MAP_PRIVATE, file, 0) : MAP_FAILED;
	bool found = false;

	if (bytes != MAP_FAILED) {
		found = memmem(bytes, (size_t)size, "PAPI_library_init",
			       strlen("PAPI_library_init")) ||
			memmem(bytes, (size_t)size, "libpapi.", strlen("libpapi."));
		munmap(bytes, (size_t)size);
	}
	if (file >= 0)
		close(file);
	free(path);
	return found;
}

static void hint_at_own_counters(const struct ez_series *series)
{
	ez_error("%s counts hardware events itself, as PAPI does, and competes with ours for the "
		 "counters; name fewer with -e, or none, as in -e @os",
		 series->program[0]);
}

/* The folder stays, even if empty, for ezpm diff to see. Returns the status. */
static int report_stop(const struct ez_series *series, const char *kind, uint64_t run, int status)
{
	const bool left_files = rmdir(series->pass_folder) != 0 && errno != ENOENT;
	char *text = ez_interruption() ? ez_format("interrupted in %s %" PRIu64, kind, run + 1)
				       : ez_format("%s %" PRIu64 " failed with status %d", kind,
						   run + 1, status);

	mkdir(series->pass_folder, 0777);
	if (series->files.count > 0 && !series->temporary)
		ez_append(&text, "; what was done before is kept in %s", series->folder);
	if (left_files && !series->temporary && status != EZ_EXIT_NOT_FOUND &&
	    status != EZ_EXIT_CANNOT_RUN)
		ez_append(&text, "; 'ezpm report %s' shows the run that did not finish",
			  series->pass_folder);
	ez_error("%s", text);
	free(text);
	return status;
}

static int report_failed_pass(const struct ez_series *series, const struct ez_pass *pass,
			      int status)
{
	struct ez_failure failure;

	if (!ez_interruption() && pass->has_hardware && uses_papi(series->program[0]) &&
	    ez_counts_here("instructions", &failure))
		hint_at_own_counters(series);
	if (!ez_interruption() && series->wanted->simulate && pass->kind != EZ_PASS_SIMULATED &&
	    series->runs_done == 0)
		ez_error("the program failed in the native pass, which takes the times; if it runs "
			 "only under the simulator, name no time in -e, as in -e instructions");
	return report_stop(series, pass->kind == EZ_PASS_SIMULATED ? "simulated run" : "run",
			   series->runs_done, status);
}

static int keep_files(struct ez_series *series, const struct ez_names *paths)
{
	int status = 0;

	for (size_t i = 0; status == 0 && i < paths->count; i++) {
		const char *path = paths->names[i];
		char *moved = ez_format("%s/%s", series->folder, basename(path));
		if (rename(path, moved) == 0)
			ez_names_add(&series->files, moved);
		else
			status = ez_error("cannot move '%s' to '%s': %s", path, series->folder,
					  strerror(errno));
		free(moved);
	}
	rmdir(series->pass_folder);
	return status;
}

static void measure_roofs(struct ez_series *series, unsigned threads)
{
	json_t *roofs = ez_measure_roofs(threads > 0 ? threads : 1);

	series->roofs = roofs ? json_dumps(roofs, JSON_COMPACT | JSON_ENSURE_ASCII) : NULL;
	json_decref(roofs);
}

/* Only a run shows how many counters the program leaves, and whether its own events fit. */
static int revise_plan(struct ez_series *series, size_t *index, struct ez_pass_outcome *outcome)
{
	struct ez_plan *plan = &series->plan;
	const bool was_hinted = plan->program_competes;
	const bool adopts_refused =
		*index == 0 && outcome->refused.count > 0 && series->wanted->events.count == 0;
	const char *reason = adopts_refused ? "the program's own events do not fit together"
			     : outcome->dropped.count > 0 || !outcome->has_regions
				     ? "some events found no counter beside the program's own"
				     : "the whole run's events do not fit beside the regions'";

	if (!ez_input_repeats() &&
	    (adopts_refused || outcome->dropped.count > 0 || outcome->crowded)) {
		ez_error("%s, and a further pass would miss the piped input; give it as a file, or "
			 "add </dev/null",
			 reason);
		++*index;
		return 0;
	}
	int status = ez_revise_plan(plan, index, outcome);
	if (status == 0 && adopts_refused) {
		ez_names_add(&outcome->refused, "wall-clock");
		status = ez_plan_events(plan, &outcome->refused, &(struct ez_groups){0});
	}
	if (plan->program_competes && !was_hinted)
		hint_at_own_counters(series);
	if (status == 0 && ez_pass_count(plan) > series->announced_passes) {
		ez_error("%s, so they get further passes", reason);
		announce(series);
	}
	return status;
}

/* Sets *index to the next pass. */
static int take_pass(struct ez_series *series, size_t *index, const struct ez_names *labels)
{
	struct ez_pass pass = ez_pass_at(&series->plan, *index);
	struct ez_pass_outcome outcome = {0};
	const bool is_first = series->runs_done == 0, is_simulated = pass.kind == EZ_PASS_SIMULATED;

	name_next_folder(series);
	show_progress(series, *index, &pass.events);
	int status = ez_record_pass(series, *index, &pass, labels);
	if (status != 0) {
		report_failed_pass(series, &pass, status);
	} else if (!ez_read_outcome(series->pass_folder, is_first && !is_simulated, &outcome)) {
		status = report_stop(series, "run", series->runs_done, EZ_EXIT_NO);
	} else if (outcome.status != 0) {
		status = report_failed_pass(series, &pass, outcome.status);
	} else if (outcome.gap) {
		status = report_stop(series, "run", series->runs_done, ez_error("%s", outcome.gap));
	} else {
		status = keep_files(series, &outcome.files);
	}
	if (status == 0 && is_first && is_simulated && series->wanted->roofs)
		measure_roofs(series, outcome.busy_threads);
	if (status == 0 && is_first)
		status = revise_plan(series, index, &outcome);
	else
		++*index;
	series->passes_done++;
	ez_outcome_free(&outcome);
	ez_names_free(&pass.events);
	return status;
}

int ez_take_run(struct ez_series *series, const struct ez_names *labels)
{
	int status = 0;

	for (uint64_t i = 0; series->runs_done == 0 && i < series->wanted->warmups; i++)
		if ((status = ez_warm_up(series)) != 0)
			return report_stop(series, "warm-up run", i, status);
	series->passes_done = 0;
	for (size_t index = 0; status == 0 && index < ez_pass_count(&series->plan);)
		status = take_pass(series, &index, labels);
	series->runs_done += status == 0;
	return status;
}

static int plan_passes(struct ez_plan *plan, const struct ez_measurement *wanted)
{
	plan->simulate = wanted->simulate;
	const int status = ez_plan_events(plan, &wanted->events, &wanted->braced);

	if (plan->simulation_helps || wanted->simulation_helps)
		ez_error("add --simulate to count such events on any machine");
	if (status != 0)
		return status;
	/* A launcher's nodes may count what this one cannot. */
	if (wanted->launcher.count > 0)
		return 0;
	if (plan->uncountable.count > 0 &&
	    plan->names.count + plan->usage.count + plan->simulated.count == 0)
		return ez_error("none of these events can be counted here; 'ezpm list' shows those "
				"that can");
	return wanted->simulate && !ez_can_simulate() ? EZ_EXIT_NO : 0;
}

int ez_plan_series(struct ez_series *series)
{
	const struct ez_measurement *wanted = series->wanted;
	struct rec_job job;

	rec_job_identify(&job, "");
	if (job.rank > 0)
		ez_usage_error("a launcher has started this as rank %d; run it once, as in "
			       "%s --launcher 'mpirun -n 4' ...",
			       job.rank, ez_command);
	if (ez_options_from_environment().multiplex)
		ez_error("EZPM_MULTIPLEX is ignored: passes give exact counts");
	unsetenv("EZPM_MULTIPLEX");
	if (getrandom(&series->id, sizeof(series->id), 0) < 0)
		return ez_error("cannot get a random number: %s", strerror(errno));

	name_next_folder(series);
	const int status = plan_passes(&series->plan, wanted);
	if (status != 0)
		return status;
	if (!series->alone || wanted->runs + wanted->warmups > 1 ||
	    ez_pass_count(&series->plan) > 1)
		ez_repeat_input();
	announce(series);
	return 0;
}
