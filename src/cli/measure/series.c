#include "cli/measure/series.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <sys/random.h>
#include <unistd.h>

#include "cli/measure/input.h"
#include "cli/measure/outcome.h"
#include "cli/sets.h"
#include "record/job.h"
#include "report/diff/comparison.h"

static char self[PATH_MAX];

static void announce(struct ez_series *series)
{
	const uint64_t runs = series->wanted->runs;
	const size_t passes = series->plan.pass_count;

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
	if (series->plan.pass_count > 1) {
		ez_append(&text, "%spass %zu of %zu", text ? ", " : "", pass + 1,
			  series->plan.pass_count);
		for (size_t i = 0; i < events->count; i++)
			ez_append(&text, "%s%s", i ? "," : ": ", events->names[i]);
	}
	if (text)
		ez_error("%s", text);
	free(text);
}

static void add_words(struct ez_names *words, const struct ez_names *more)
{
	for (size_t i = 0; i < more->count; i++)
		ez_names_add(words, more->names[i]);
}

/* Runs --prepare, and then the launcher, the wrapper's words and the program as one command. */
static int start_program(const struct ez_series *series, const struct ez_names *wrapper)
{
	struct ez_names words = {0};
	int status = series->prepare && !ez_interruption() ? ez_run_script(series->prepare) : 0;

	if (status != 0 && !ez_interruption())
		ez_error("the command of --prepare failed: %s", series->prepare);
	if (status != 0 || ez_interruption())
		return status ? status : EZ_EXIT_NO;
	add_words(&words, &series->wanted->launcher);
	add_words(&words, wrapper);
	for (char *const *word = series->program; *word; word++)
		ez_names_add(&words, *word);
	*EZ_APPEND(words.names, words.count) = NULL;
	status = ez_run_command(words.names, series->output);
	ez_names_free(&words);
	/* A program may handle Ctrl-C and exit with 0, but has not done its work. */
	return status == 0 && ez_interruption() ? EZ_EXIT_NO : status;
}

static void add_labels(const struct ez_series *series, size_t pass, const struct ez_names *labels,
		       struct ez_names *words)
{
	ez_names_format(words, "--label=series=%016" PRIx64, series->id);
	ez_names_format(words, "--label=run=%" PRIu64, series->runs_done + 1);
	if (series->wanted->runs > 0)
		ez_names_format(words, "--label=runs=%" PRIu64, series->wanted->runs);
	ez_names_format(words, "--label=pass=%zu", pass + 1);
	ez_names_format(words, "--label=passes=%zu", series->plan.pass_count);
	for (size_t i = 0; labels && i < labels->count; i++)
		ez_names_format(words, "--label=%s", labels->names[i]);
}

static int record(const struct ez_series *series, size_t pass, const struct ez_names *labels)
{
	const struct ez_measurement *wanted = series->wanted;
	struct ez_names events = ez_pass_events(&series->plan, pass), words = {0};

	ez_names_add(&words, self);
	ez_names_add(&words, "record");
	ez_names_add(&words, "--whole-run");
	add_words(&words, &wanted->record_options);
	ez_names_format(&words, "--output=%s", series->pass_folder);
	for (size_t i = 0; i < events.count; i++)
		ez_names_format(&words, "--events=%s", events.names[i]);
	/* ezpm record counts a ratio's events, so a pass is given only the ratios that it has. */
	for (size_t i = 0; i < wanted->ratios.count; i++) {
		const struct ez_ratio *ratio = ez_ratio_option(wanted->ratios.names[i]);
		if (ez_has_event(&events, ratio->dividend) && ez_has_event(&events, ratio->divisor))
			ez_names_format(&words, "--ratio=%s", wanted->ratios.names[i]);
	}
	add_labels(series, pass, labels, &words);
	ez_names_add(&words, "--");

	show_progress(series, pass, &events);
	const int status = start_program(series, &words);
	ez_names_free(&words);
	ez_names_free(&events);
	return status;
}

/* Only a run shows how many counters the program leaves, and whether its own events fit. */
static int collect_and_revise_plan(struct ez_series *series)
{
	struct ez_plan *plan = &series->plan;
	struct ez_pass_outcome outcome = {0};
	const bool defaults = plan->tried_count == 0 && series->wanted->events.count == 0;

	int status = ez_collect_pass(series->pass_folder, series->folder, &series->files, &outcome);
	if (status == 0)
		status = ez_plan_after_pass(plan, &outcome.dropped);
	const char *reason = "some events found no counter beside the program's own";
	if (status == 0 && defaults && outcome.refused.count > 0) {
		reason = "the program's own events do not fit together";
		ez_names_add(&outcome.refused, "wall-clock");
		status = ez_plan_events(plan, &outcome.refused, &(struct ez_groups){0});
	}
	if (status == 0 && plan->pass_count > series->announced_passes) {
		ez_error("%s, so they get further passes", reason);
		announce(series);
	}
	ez_names_free(&outcome.dropped);
	ez_names_free(&outcome.refused);
	return status;
}

static int report_stop(const struct ez_series *series, const char *kind, uint64_t run, int status)
{
	const bool left_files = ez_mark_unfinished(series->pass_folder);
	char *text = ez_interruption() ? ez_format("interrupted in %s %" PRIu64, kind, run + 1)
				       : ez_format("%s %" PRIu64 " failed with status %d", kind,
						   run + 1, status);

	if (series->files.count > 0)
		ez_append(&text, "; what was done before is kept in %s", series->folder);
	if (left_files)
		ez_append(&text, "; 'ezpm report %s' shows the run that did not finish",
			  series->pass_folder);
	ez_error("%s", text);
	free(text);
	return status;
}

int ez_take_run(struct ez_series *series, const struct ez_names *labels)
{
	int status = 0;

	for (uint64_t i = 0; series->runs_done == 0 && i < series->wanted->warmups; i++)
		if ((status = start_program(series, &(struct ez_names){0})) != 0)
			return report_stop(series, "warm-up run", i, status);
	for (size_t pass = 0; status == 0 && pass < series->plan.pass_count;) {
		if ((status = record(series, pass, labels)) != 0)
			return report_stop(series, "run", series->runs_done, status);
		if (series->runs_done == 0) {
			status = collect_and_revise_plan(series);
			pass = series->plan.tried_count;
		} else {
			status = ez_collect_pass(series->pass_folder, series->folder,
						 &series->files, NULL);
			pass++;
		}
	}
	series->runs_done += status == 0;
	return status;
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
	if (!realpath("/proc/self/exe", self))
		return ez_error("cannot find the ezpm command itself: %s", strerror(errno));
	if (getrandom(&series->id, sizeof(series->id), 0) < 0)
		return ez_error("cannot get a random number: %s", strerror(errno));
	series->pass_folder =
		ez_format("%s/" EZ_UNFINISHED "%08" PRIx32, series->folder, (uint32_t)series->id);

	const int status = ez_plan_events(&series->plan, &wanted->events, &wanted->braced);
	if (status != 0)
		return status;
	/* A launcher's nodes may count what this one cannot. */
	if (wanted->events.count > 0 && series->plan.names.count == 0 &&
	    wanted->launcher.count == 0)
		return ez_error("none of these events can be counted here; 'ezpm list' shows those "
				"that can");
	if (!series->alone || wanted->runs + wanted->warmups > 1 || series->plan.pass_count > 1)
		ez_repeat_input();
	announce(series);
	return 0;
}
