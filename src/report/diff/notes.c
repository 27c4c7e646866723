/* What the reader has to know of a comparison's two sides. */
#include <math.h>

#include "common/lists.h"
#include "report/diff/comparison.h"

#define MOST_LISTED 8

/* A note of both sides needs no side's name. */
static void note_side(struct ez_comparison *comparison, enum ez_side_number number)
{
	const struct ez_side *side = &comparison->sides[number];
	const struct ez_names *notes = &side->report.notes;

	for (size_t i = 0; i < notes->count; i++) {
		if (!ez_names_have(&comparison->sides[!number].report.notes, notes->names[i]))
			ez_names_format(&comparison->notes, "%s: %s", side->name, notes->names[i]);
		else if (number == EZ_BASE)
			ez_names_add(&comparison->notes, notes->names[i]);
	}
	if (side->earlier_count > 0)
		ez_names_format(
			&comparison->notes,
			"%s: Only the runs of the latest %s are compared, %zu of %zu.", side->name,
			side->report.latest->job->processes->of_compare ? "'ezpm compare'"
									: "build and command",
			side->run_count, side->run_count + side->earlier_count);
}

static void note_lone_events(struct ez_comparison *comparison, enum ez_side_number number)
{
	const struct ez_side *side = &comparison->sides[number];
	EZ_AUTO char *names = NULL;

	for (size_t i = 0; i < side->report.measures.count; i++) {
		const struct ez_measure *measure = side->report.measures.all[i];
		if (measure->name && measure->kind != EZ_RATIO &&
		    !ez_find_measure(&comparison->sides[!number].report.measures, measure->name))
			ez_append_item(&names, "%s", measure->name);
	}
	if (names)
		ez_names_format(&comparison->notes, "Only %s has %s.", side->name, names);
}

static void note_labels(struct ez_comparison *comparison, const struct ez_side *side)
{
	EZ_AUTO char *list = ez_names_join(&side->report.latest->job->processes->labels, SIZE_MAX);

	if (list)
		ez_names_format(&comparison->notes, "Labels of %s: %s.", side->name, list);
}

static void note_commands(struct ez_comparison *comparison)
{
	const struct ez_side *base = &comparison->sides[EZ_BASE], *new = &comparison->sides[EZ_NEW];
	const struct ez_process *before = base->report.latest->job->processes;
	const struct ez_process *after = new->report.latest->job->processes;
	if (!*before->command || !*after->command || strcmp(before->command, after->command) == 0)
		return;

	const char *first = ez_command_text(before), *second = ez_command_text(after);
	if (strcmp(first, second) == 0)
		ez_names_format(&comparison->notes, "The commands differ, though both run %s.",
				first);
	else
		ez_names_format(&comparison->notes,
				"The commands differ: the base ran '%s', and the new side '%s'.",
				first, second);
}

static void note_simulation(struct ez_comparison *comparison, const struct ez_side *side)
{
	const char *caches = side->report.latest->job->simulation;

	if (*caches)
		ez_names_format(&comparison->notes, "%s was simulated with caches of %s.",
				side->name, caches);
}

static int by_name(const void *first, const void *second)
{
	return strcmp(*(char *const *)first, *(char *const *)second);
}

/* The models of a side's CPUs, sorted and joined; null if the recordings do not say. */
static char *cpus_of(const struct ez_side *side)
{
	EZ_AUTO_NAMES cpus = {0};
	char *text = NULL;

	for (size_t i = 0; i < side->report.run_count; i++) {
		const struct ez_run *run = side->report.runs[i];
		for (size_t j = 0; ez_is_compared(side, run) && j < run->job->process_count; j++)
			if (*run->job->processes[j].cpu)
				ez_names_add_once(&cpus, run->job->processes[j].cpu);
	}
	EZ_SORT(cpus.names, cpus.count, by_name);
	for (size_t i = 0; i < cpus.count; i++)
		ez_append(&text, "%s%s", i ? " and " : "", cpus.names[i]);
	return text;
}

static void note_machines(struct ez_comparison *comparison)
{
	const struct ez_side *base = &comparison->sides[EZ_BASE], *new = &comparison->sides[EZ_NEW];
	EZ_AUTO char *base_cpus = cpus_of(base), *new_cpus = cpus_of(new);

	comparison->cpus_differ = base_cpus && new_cpus && strcmp(base_cpus, new_cpus) != 0;
	if (comparison->cpus_differ)
		ez_names_format(&comparison->notes,
				"The CPUs differ, which alone can change any count: %s in %s, and "
				"%s in %s.",
				base_cpus, base->name, new_cpus, new->name);

	const size_t base_ranks = base->report.latest->rank_count;
	const size_t new_ranks = new->report.latest->rank_count;
	if (base_ranks != new_ranks)
		ez_names_format(&comparison->notes,
				"The figures are totals over %zu ranks in %s, but over %zu in %s.",
				base_ranks, base->name, new_ranks, new->name);
}

/* Only a region whose times are all short, since system-time is so in many long ones. */
static void note_short_regions(struct ez_comparison *comparison)
{
	enum {
		SHORT = 1,
		LONG = 2
	};
	EZ_AUTO unsigned *times = EZ_ZEROED(comparison->pair_count, unsigned);
	EZ_AUTO char *list = NULL;
	size_t count = 0;

	for (size_t i = 0; i < comparison->change_count; i++) {
		const struct ez_change *change = &comparison->changes[i];
		if (!isnan(change->duration))
			times[change->pair - comparison->pairs] |= change->too_short ? SHORT : LONG;
	}
	for (size_t i = 0; i < comparison->pair_count; i++)
		if (times[i] == SHORT && count++ < MOST_LISTED)
			ez_append_item(&list, "%s", comparison->pairs[i].region->name);
	if (list)
		ez_names_format(&comparison->notes, "Too short to time, at under 1 ms a run: %s%s.",
				list, ez_and_more(count, MOST_LISTED, "other").text);
}

static void note_runs(struct ez_comparison *comparison)
{
	bool lacks_runs = false, may_drift = false;

	for (size_t i = 0; i < comparison->change_count; i++) {
		const struct ez_change *change = &comparison->changes[i];
		lacks_runs |= change->total.finding == EZ_TOO_FEW_RUNS;
		may_drift |= !isnan(change->total.interval.low) &&
			     ez_is_comparable(&change->total) && !change->repeats;
	}
	if (lacks_runs)
		ez_names_format(
			&comparison->notes,
			"It takes at least %d runs on each side to tell a change from noise, as "
			"from 'ezpm compare -n 10'.",
			EZ_RUNS_NEEDED);
	if (may_drift && !comparison->sides->took_turns)
		ez_names_add(
			&comparison->notes,
			"The sides did not take turns, so a drift in the machine's speed can pass "
			"for a change. 'ezpm compare' runs them in turns.");
}

static void note_choices(struct ez_comparison *comparison)
{
	const struct ez_diff_request *request = comparison->request;
	const struct ez_side *new = &comparison->sides[EZ_NEW];
	bool any_paired = false;

	for (size_t i = 0; i < comparison->pair_count; i++)
		any_paired |= ez_is_paired(&comparison->pairs[i]) &&
			      (request->patterns.count == 0 ||
			       ez_pair_matches_any(&comparison->pairs[i], &request->patterns));
	if (!any_paired)
		ez_names_format(&comparison->notes, "The sides have no region in common%s.",
				request->patterns.count ? " that --region matches" : "");
	for (size_t i = 0; i < request->events.count; i++)
		if (!ez_find_measure(&new->report.measures, request->events.names[i]))
			ez_names_format(&comparison->notes, "There is no %s in %s.",
					request->events.names[i], new->name);
}

void ez_note_comparison(struct ez_comparison *comparison)
{
	const struct ez_side *sides = comparison->sides;

	note_side(comparison, EZ_BASE);
	note_side(comparison, EZ_NEW);
	note_choices(comparison);
	if (!sides[EZ_BASE].report.latest || !sides[EZ_NEW].report.latest)
		return;

	note_commands(comparison);
	for (enum ez_side_number side = 0; side < EZ_SIDES; side++) {
		note_labels(comparison, &sides[side]);
		note_lone_events(comparison, side);
		if (!ez_are_simulated_alike(sides))
			note_simulation(comparison, &sides[side]);
	}
	note_machines(comparison);
	note_short_regions(comparison);
	note_runs(comparison);
}
