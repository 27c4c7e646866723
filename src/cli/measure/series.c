#include "cli/measure/series.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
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

static const struct ez_measurement *wanted;
static struct ez_plan plan;
static size_t announced_passes;
static char self[PATH_MAX];
static uint64_t series_id;
static char *run_folder; /* a run's files wait here, out of every report, until it has succeeded */
static struct ez_names files; /* of the runs that have succeeded */

static void announce(void)
{
	const uint64_t runs = wanted->runs;

	announced_passes = plan.pass_count;
	if (runs == 1 && plan.pass_count == 1)
		return;
	char *split = NULL;
	if (plan.pass_count > 1 && runs > 1)
		split = ez_format(" (%zu passes, %" PRIu64 " times each)", plan.pass_count, runs);
	else if (plan.pass_count > 1)
		split = ez_copy(", once for each pass");
	ez_error("%s will run %" PRIu64 " times%s; %s", wanted->program[0], runs * plan.pass_count,
		 split ? split : "", ez_describe_input());
	free(split);
}

static void show_progress(uint64_t run, size_t pass, const struct ez_names *events)
{
	char *text = NULL;

	if (wanted->runs > 1)
		ez_append(&text, "run %" PRIu64 " of %" PRIu64, run + 1, wanted->runs);
	if (plan.pass_count > 1) {
		ez_append(&text, "%spass %zu of %zu", text ? ", " : "", pass + 1, plan.pass_count);
		for (size_t i = 0; i < events->count; i++)
			ez_append(&text, "%s%s", i ? "," : ": ", events->names[i]);
	}
	if (text && isatty(STDERR_FILENO))
		ez_error("%s", text);
	free(text);
}

static int record(uint64_t run, size_t pass)
{
	struct ez_names events = ez_pass_events(&plan, pass), words = {0};

	for (size_t i = 0; i < wanted->launcher.count; i++)
		ez_names_add(&words, wanted->launcher.names[i]);
	ez_names_add(&words, self);
	ez_names_add(&words, "record");
	ez_names_add(&words, "--whole-run");
	for (size_t i = 0; i < wanted->record_options.count; i++)
		ez_names_add(&words, wanted->record_options.names[i]);
	ez_names_format(&words, "--output=%s", run_folder);
	for (size_t i = 0; i < events.count; i++)
		ez_names_format(&words, "--events=%s", events.names[i]);
	/* ezpm record counts a ratio's events, so a pass is given only the ratios that it has. */
	for (size_t i = 0; i < wanted->ratios.count; i++) {
		const struct ez_ratio *ratio = ez_ratio_option(wanted->ratios.names[i]);
		if (ez_has_event(&events, ratio->dividend) && ez_has_event(&events, ratio->divisor))
			ez_names_format(&words, "--ratio=%s", wanted->ratios.names[i]);
	}
	ez_names_format(&words, "--label=series=%016" PRIx64, series_id);
	ez_names_format(&words, "--label=run=%" PRIu64, run + 1);
	ez_names_format(&words, "--label=runs=%" PRIu64, wanted->runs);
	ez_names_format(&words, "--label=pass=%zu", pass + 1);
	ez_names_format(&words, "--label=passes=%zu", plan.pass_count);
	ez_names_add(&words, "--");
	for (char *const *word = wanted->program; *word; word++)
		ez_names_add(&words, *word);
	*EZ_APPEND(words.names, words.count) = NULL;

	show_progress(run, pass, &events);
	const int status = ez_run_command(words.names, wanted->output_to_stderr);
	ez_names_free(&words);
	ez_names_free(&events);
	return status;
}

/* Only a run shows how many counters the program leaves, and whether its own events fit. */
static int collect_and_revise_plan(void)
{
	struct ez_pass_outcome outcome = {0};
	const bool defaults = plan.tried_count == 0 && wanted->events.count == 0;

	int status = ez_collect_pass(run_folder, wanted->folder, &files, &outcome);
	if (status == 0)
		status = ez_plan_after_pass(&plan, &outcome.dropped);
	const char *reason = "some events found no counter beside the program's own";
	if (status == 0 && defaults && outcome.refused.count > 0) {
		reason = "the program's own events do not fit together";
		ez_names_add(&outcome.refused, "wall-clock");
		status = ez_plan_events(&plan, &outcome.refused, &(struct ez_groups){0});
	}
	if (status == 0 && plan.pass_count > announced_passes) {
		ez_error("%s, so they get further passes", reason);
		announce();
	}
	ez_names_free(&outcome.dropped);
	ez_names_free(&outcome.refused);
	return status;
}

static void report_stop(uint64_t run, int status)
{
	const bool left_files = ez_mark_unfinished(run_folder);
	char *text = ez_interruption()
			     ? ez_format("interrupted in run %" PRIu64, run + 1)
			     : ez_format("run %" PRIu64 " failed with status %d", run + 1, status);

	if (files.count > 0)
		ez_append(&text, "; what was done before is kept in %s", wanted->folder);
	if (left_files)
		ez_append(&text, "; 'ezpm report %s' shows the run that did not finish",
			  run_folder);
	ez_error("%s", text);
	free(text);
}

static int run_passes(uint64_t run)
{
	int status = 0;

	for (size_t pass = 0; status == 0 && pass < plan.pass_count;) {
		if (!ez_interruption())
			status = record(run, pass);
		/* A program may handle Ctrl-C and exit with 0, but has not done its work. */
		if (status != 0 || ez_interruption()) {
			report_stop(run, status);
			return status ? status : EZ_EXIT_NO;
		}
		if (run == 0) {
			status = collect_and_revise_plan();
			pass = plan.tried_count;
		} else {
			status = ez_collect_pass(run_folder, wanted->folder, &files, NULL);
			pass++;
		}
	}
	return status;
}

static int prepare(void)
{
	struct rec_job job;

	rec_job_identify(&job, "");
	if (job.rank > 0)
		ez_usage_error("a launcher has started this as rank %d; run it once, as in "
			       "ezpm measure --launcher 'mpirun -n 4' -- PROGRAM",
			       job.rank);
	if (ez_options_from_environment().multiplex)
		ez_error("EZPM_MULTIPLEX is ignored: passes give exact counts");
	unsetenv("EZPM_MULTIPLEX");
	if (!realpath("/proc/self/exe", self))
		return ez_error("cannot find the ezpm command itself: %s", strerror(errno));
	if (getrandom(&series_id, sizeof(series_id), 0) < 0)
		return ez_error("cannot get a random number: %s", strerror(errno));
	run_folder =
		ez_format("%s/" EZ_UNFINISHED "%08" PRIx32, wanted->folder, (uint32_t)series_id);

	const int status = ez_plan_events(&plan, &wanted->events, &wanted->braced);
	/* A launcher's nodes may count what this one cannot. */
	if (status == 0 && wanted->events.count > 0 && plan.names.count == 0 &&
	    wanted->launcher.count == 0)
		return ez_error("none of these events can be counted here; 'ezpm list' shows those "
				"that can");
	return status;
}

int ez_run_series(struct ez_measurement *measurement)
{
	wanted = measurement;
	ez_start_runs();
	int status = prepare();
	if (status == 0)
		announce();
	for (uint64_t run = 0; status == 0 && run < wanted->runs; run++)
		status = run_passes(run);
	ez_end_runs();

	/* The folder may hold earlier measurements, so the report gets this one's files. */
	struct ez_names *report = &measurement->report_command;
	for (size_t i = 0; i < files.count; i++)
		ez_names_add(report, files.names[i]);
	if (files.count > 0) {
		optind = 0;
		const int reported = ez_report_main((int)report->count, report->names);
		status = status ? status : reported;
	}
	/* A shell stops a loop only if its command dies of the signal. */
	if (ez_interruption()) {
		fflush(stdout);
		signal(ez_interruption(), SIG_DFL);
		raise(ez_interruption());
	}
	return status;
}
