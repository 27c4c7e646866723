#include "cli/measure/command.h"

#include <inttypes.h>

#include "cli/installed.h"
#include "cli/sets.h"

static void add_words(struct ez_names *words, const struct ez_names *more)
{
	for (size_t i = 0; i < more->count; i++)
		ez_names_add(words, more->names[i]);
}

/* The wrapper's words go between the launcher and the program. */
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

/* A pass that came to nothing gives its place in the plan to another, but not its number. */
static void add_labels(const struct ez_series *series, size_t index, const struct ez_names *labels,
		       struct ez_names *words)
{
	ez_names_format(words, "--label=series=%016" PRIx64, series->id);
	ez_names_format(words, "--label=run=%" PRIu64, series->runs_done + 1);
	if (series->wanted->runs > 0)
		ez_names_format(words, "--label=runs=%" PRIu64, series->wanted->runs);
	ez_names_format(words, "--label=pass=%zu", series->passes_done + 1);
	ez_names_format(words, "--label=passes=%zu",
			series->passes_done + ez_pass_count(&series->plan) - index);
	for (size_t i = 0; labels && i < labels->count; i++)
		ez_names_format(words, "--label=%s", labels->names[i]);
}

static void add_pass_options(const struct ez_series *series, const struct ez_pass *pass,
			     struct ez_names *words)
{
	const struct ez_measurement *wanted = series->wanted;

	if (pass->kind == EZ_PASS_SIMULATED) {
		ez_names_add(words, "--simulate");
		ez_names_format(words, "--caches=%s", wanted->caches);
		if (wanted->functions)
			ez_names_add(words, "--functions");
	}
	ez_names_add(words, pass->kind == EZ_PASS_WHOLE_RUN ? "--no-regions" : "--whole-run");
	if (series->roofs)
		ez_names_format(words, "--member=roofs=%s", series->roofs);
	for (size_t i = 0; i < pass->events.count; i++)
		ez_names_format(words, "--events=%s", pass->events.names[i]);
}

/*
 * ezpm record counts a ratio's events, so a pass is given only the ratios that it has. The
 * simulated pass also stores those that it has half of, which the report works out across passes.
 */
static void add_ratios(const struct ez_series *series, const struct ez_pass *pass,
		       struct ez_names *words)
{
	const struct ez_names *ratios = &series->wanted->ratios;

	for (size_t i = 0; i < ratios->count; i++) {
		const struct ez_ratio *ratio = ez_ratio_option(ratios->names[i]);
		const int halves = ez_has_event(&pass->events, ratio->dividend) +
				   ez_has_event(&pass->events, ratio->divisor);
		if (halves == 2 || (halves == 1 && pass->kind == EZ_PASS_SIMULATED))
			ez_names_format(words, "--ratio=%s", ratios->names[i]);
	}
}

int ez_record_pass(const struct ez_series *series, size_t index, const struct ez_pass *pass,
		   const struct ez_names *labels)
{
	struct ez_names words = {0};

	ez_names_add(&words, ez_own_path());
	ez_names_add(&words, "record");
	ez_names_format(&words, "--output=%s", series->pass_folder);
	add_words(&words, &series->wanted->record_options);
	add_pass_options(series, pass, &words);
	add_ratios(series, pass, &words);
	add_labels(series, index, labels, &words);
	ez_names_add(&words, "--");

	const int status = start_program(series, &words);
	ez_names_free(&words);
	return status;
}

int ez_warm_up(const struct ez_series *series)
{
	return start_program(series, &(struct ez_names){0});
}
