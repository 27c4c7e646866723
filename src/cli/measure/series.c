#include "cli/measure/series.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

#include "cli/measure/outcome.h"
#include "cli/measure/plan.h"
#include "cli/measure/process.h"
#include "cli/sets.h"
#include "record/job.h"
#include "report/diff/comparison.h"

struct series {
	const struct ez_measurement *wanted;
	char self[PATH_MAX];
	uint64_t id;
	char *run_folder; /* a run's files wait here, out of every report, until it has succeeded */
	struct ez_plan plan;
	struct ez_runner runner;
	size_t announced_passes;
	struct ez_names *files;
};

static void announce(struct series *series)
{
	static const char *const inputs[] = {
		[EZ_INPUT_NONE] = "there is no input to repeat",
		[EZ_INPUT_TERMINAL] = "if it reads the terminal, it will ask again each time",
		[EZ_INPUT_FILE] = "it reads the input file from the start each time",
		[EZ_INPUT_PIPE] = "the piped input is saved, and given to it again each time",
	};
	const struct ez_plan *plan = &series->plan;
	const uint64_t runs = series->wanted->runs;

	series->announced_passes = plan->pass_count;
	if (runs == 1 && plan->pass_count == 1)
		return;
	char *split = NULL;
	if (plan->pass_count > 1 && runs > 1)
		split = ez_format(" (%zu passes, %" PRIu64 " times each)", plan->pass_count, runs);
	else if (plan->pass_count > 1)
		split = ez_copy(", once for each pass");
	ez_error("%s will run %" PRIu64 " times%s; %s", series->wanted->program[0],
		 runs * plan->pass_count, split ? split : "", inputs[series->runner.input]);
	free(split);
}

static void show_progress(const struct series *series, uint64_t run, size_t pass,
			  const struct ez_names *events)
{
	char *text = NULL;

	if (series->wanted->runs > 1)
		ez_append(&text, "run %" PRIu64 " of %" PRIu64, run + 1, series->wanted->runs);
	if (series->plan.pass_count > 1) {
		ez_append(&text, "%spass %zu of %zu", text ? ", " : "", pass + 1,
			  series->plan.pass_count);
		for (size_t i = 0; i < events->count; i++)
			ez_append(&text, "%s%s", i ? "," : ": ", events->names[i]);
	}
	if (text && isatty(STDERR_FILENO))
		ez_error("%s", text);
	free(text);
}

/* ezpm record counts a ratio's events, so a pass must be given only the ratios that it has. */
static void add_ratios(struct ez_names *words, const struct ez_names *ratios,
		       const struct ez_names *events)
{
	for (size_t i = 0; i < ratios->count; i++) {
		const struct ez_ratio *ratio = ez_ratio_option(ratios->names[i]);
		if (ez_has_event(events, ratio->dividend) && ez_has_event(events, ratio->divisor))
			ez_names_format(words, "--ratio=%s", ratios->names[i]);
	}
}

static int record(struct series *series, uint64_t run, size_t pass)
{
	const struct ez_measurement *wanted = series->wanted;
	struct ez_names events = ez_pass_events(&series->plan, pass), words = {0};

	for (size_t i = 0; i < wanted->launcher.count; i++)
		ez_names_add(&words, wanted->launcher.names[i]);
	ez_names_add(&words, series->self);
	ez_names_add(&words, "record");
	ez_names_add(&words, "--whole-run");
	for (size_t i = 0; i < wanted->record_options.count; i++)
		ez_names_add(&words, wanted->record_options.names[i]);
	ez_names_format(&words, "--output=%s", series->run_folder);
	for (size_t i = 0; i < events.count; i++)
		ez_names_format(&words, "--events=%s", events.names[i]);
	add_ratios(&words, &wanted->ratios, &events);
	ez_names_format(&words, "--label=series=%016" PRIx64, series->id);
	ez_names_format(&words, "--label=run=%" PRIu64, run + 1);
	ez_names_format(&words, "--label=runs=%" PRIu64, wanted->runs);
	ez_names_format(&words, "--label=pass=%zu", pass + 1);
	ez_names_format(&words, "--label=passes=%zu", series->plan.pass_count);
	ez_names_add(&words, "--");
	for (char *const *word = wanted->program; *word; word++)
		ez_names_add(&words, *word);
	words.names = ez_grow(words.names, words.count, sizeof(char *));
	words.names[words.count] = NULL;

	show_progress(series, run, pass, &events);
	const int status = ez_run_command(&series->runner, words.names);
	ez_names_free(&words);
	ez_names_free(&events);
	return status;
}

/* Only a run shows how many counters the program leaves, and whether its own events fit. */
static int collect_and_revise_plan(struct series *series)
{
	struct ez_pass_outcome outcome = {0};
	const bool defaults = series->plan.tried_count == 0 && series->wanted->events.count == 0;

	int status = ez_collect_pass(series->run_folder, series->wanted->folder, series->files,
				     &outcome);
	if (status == 0)
		status = ez_plan_after_pass(&series->plan, &outcome.dropped);
	const char *reason = "some events found no counter beside the program's own";
	if (status == 0 && defaults && outcome.refused.count > 0) {
		reason = "the program's own events do not fit together";
		ez_names_add(&outcome.refused, "wall-clock");
		status = ez_plan_events(&series->plan, &outcome.refused, &(struct ez_groups){0});
	}
	if (status == 0 && series->plan.pass_count > series->announced_passes) {
		ez_error("%s, so they get further passes", reason);
		announce(series);
	}
	ez_names_free(&outcome.dropped);
	ez_names_free(&outcome.refused);
	return status;
}

static void report_stop(const struct series *series, uint64_t run, int status)
{
	const bool left_files = ez_mark_unfinished(series->run_folder);
	char *text = series->runner.interruption
			     ? ez_format("interrupted in run %" PRIu64, run + 1)
			     : ez_format("run %" PRIu64 " failed with status %d", run + 1, status);

	if (series->files->count > 0)
		ez_append(&text, "; what was done before is kept in %s", series->wanted->folder);
	if (left_files)
		ez_append(&text, "; 'ezpm report %s' shows the run that did not finish",
			  series->run_folder);
	ez_error("%s", text);
	free(text);
}

static int run_passes(struct series *series, uint64_t run)
{
	int status = 0;

	for (size_t pass = 0; status == 0 && pass < series->plan.pass_count;) {
		if (!ez_runner_interrupted(&series->runner))
			status = record(series, run, pass);
		/* A program may handle Ctrl-C and exit with 0, but has not done its work. */
		if (status != 0 || series->runner.interruption) {
			report_stop(series, run, status);
			return status ? status : EZ_EXIT_NO;
		}
		if (run == 0) {
			status = collect_and_revise_plan(series);
			pass = series->plan.tried_count;
		} else {
			status = ez_collect_pass(series->run_folder, series->wanted->folder,
						 series->files, NULL);
			pass++;
		}
	}
	return status;
}

static int prepare(struct series *series)
{
	const struct ez_measurement *wanted = series->wanted;
	const char *multiplex = getenv("EZPM_MULTIPLEX");
	struct rec_job job;

	rec_job_identify(&job, "");
	if (job.rank > 0)
		ez_usage_error("a launcher has started this as rank %d; run it once, as in "
			       "ezpm measure --launcher 'mpirun -n 4' -- PROGRAM",
			       job.rank);
	if (multiplex && ez_switch_value(multiplex) == 1)
		ez_error("EZPM_MULTIPLEX is ignored: passes give exact counts");
	unsetenv("EZPM_MULTIPLEX");
	if (!realpath("/proc/self/exe", series->self))
		return ez_error("cannot find the ezpm command itself: %s", strerror(errno));
	if (getrandom(&series->id, sizeof(series->id), 0) < 0)
		return ez_error("cannot get a random number: %s", strerror(errno));
	series->run_folder =
		ez_format("%s/" EZ_UNFINISHED "%08" PRIx32, wanted->folder, (uint32_t)series->id);

	const int status = ez_plan_events(&series->plan, &wanted->events, &wanted->braced);
	/* A launcher's nodes may count what this one cannot. */
	if (status == 0 && wanted->events.count > 0 && series->plan.names.count == 0 &&
	    wanted->launcher.count == 0)
		return ez_error("none of these events can be counted here; 'ezpm list' shows those "
				"that can");
	return status;
}

int ez_run_series(const struct ez_measurement *measurement, struct ez_names *files,
		  int *interruption)
{
	struct series series = {.wanted = measurement, .files = files};

	ez_runner_open(&series.runner, measurement->output_to_stderr);
	int status = prepare(&series);
	if (status == 0)
		announce(&series);
	for (uint64_t run = 0; status == 0 && run < measurement->runs; run++)
		status = run_passes(&series, run);
	ez_runner_close(&series.runner);
	*interruption = series.runner.interruption;
	ez_plan_free(&series.plan);
	free(series.run_folder);
	return status;
}
