#include "report/diff/comparison.h"

#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/lists.h"
#include "report/diff/rank_test.h"

/* The flags that keep a count from being compared. */
#define INEXACT_FLAGS                                                                              \
	(EZ_FLAG_ESTIMATED | EZ_FLAG_FAILED | EZ_FLAG_DROPPED | EZ_FLAG_PARTIAL |                  \
	 EZ_FLAG_UNFINISHED | EZ_FLAG_JOB_INCOMPLETE | EZ_FLAG_MISUSED)

bool ez_is_paired(const struct ez_pair *pair)
{
	return pair->sides[EZ_BASE] && pair->sides[EZ_NEW];
}

bool ez_pair_matches(const struct ez_pair *pair, const char *pattern)
{
	return fnmatch(pattern, pair->region->name, 0) == 0;
}

struct ez_word ez_change_text(double change)
{
	const double size = fabs(change);

	if (!isfinite(change))
		return ez_word_of("%s", isnan(change) ? "" : "up from 0");
	if (size < 0.0001)
		return ez_word_of("%s", size == 0 ? "0%" : "<0.01%");
	return ez_word_of("%+.*f%%", (size < 1) + (size < 0.1), 100 * change);
}

/* Of the current runs that lack the excluded flags. Leaves their values in the array, sorted. */
static struct ez_side_figures sum_up(const struct ez_result *result, unsigned excluded,
				     double *values)
{
	size_t count = 0;
	unsigned flags = 0;

	for (size_t i = 0; result && i < result->sample_count; i++) {
		const struct ez_sample *sample = &result->samples[i];
		if (sample->run->is_current && !(sample->flags & excluded)) {
			flags |= sample->flags;
			values[count++] = sample->cost;
		}
	}
	return (struct ez_side_figures){ez_statistics_of(values, count), flags};
}

static bool was_tried(const struct ez_side_figures *figures)
{
	return figures->runs.count > 0 || figures->flags & INEXACT_FLAGS;
}

static bool is_clock(const char *event)
{
	return ez_is_event("wall-clock", event, NULL) || ez_is_event("task-clock", event, NULL);
}

static bool depends_on_time(const struct ez_measure *measure)
{
	if (measure->ratio)
		return is_clock(measure->ratio->dividend) || is_clock(measure->ratio->divisor);
	return measure->unit && strcmp(measure->unit, "ns") == 0;
}

static double interquartile_range(const double *values, size_t count)
{
	return values[count - 1 - count / 4] - values[count / 4];
}

/*
 * The rank test takes runs to be independent, but a busy machine's speed drifts between one side's
 * runs and the other's. So times must also lie clearly apart; docs/measuring.md has the figures.
 */
static bool beyond_drift(const struct ez_change *change, double *const values[EZ_SIDES])
{
	const enum ez_side low = change->change > 0 ? EZ_BASE : EZ_NEW, high = !low;
	const struct ez_statistics *lower = &change->sides[low].runs;
	const struct ez_statistics *higher = &change->sides[high].runs;
	const double widths = interquartile_range(values[low], lower->count) +
			      interquartile_range(values[high], higher->count);

	return lower->maximum < higher->minimum || higher->median - lower->median > widths;
}

static enum ez_finding judge(struct ez_change *change, double *const values[EZ_SIDES])
{
	const struct ez_side_figures *base = &change->sides[EZ_BASE], *new = &change->sides[EZ_NEW];

	change->change = new->runs.median == base->runs.median
				 ? 0
				 : new->runs.median / base->runs.median - 1;
	if (!was_tried(base) || !was_tried(new))
		return was_tried(base) ? EZ_ONLY_BASE : EZ_ONLY_NEW;
	/* Work that has moved to threads which the region does not count would look like a gain. */
	change->inexact = ((base->flags | new->flags) & INEXACT_FLAGS) |
			  ((base->flags ^ new->flags) & EZ_FLAG_ONE_THREAD);
	if (change->inexact)
		return EZ_NOT_EXACT;
	if (base->runs.count < EZ_RUNS_NEEDED || new->runs.count < EZ_RUNS_NEEDED)
		return EZ_TOO_FEW_RUNS;
	change->p =
		ez_rank_test(values[EZ_BASE], base->runs.count, values[EZ_NEW], new->runs.count);
	if (change->p > EZ_SIGNIFICANCE || change->change == 0 ||
	    (change->timed && !beyond_drift(change, values)))
		return EZ_NOISE;
	return change->change > 0 ? EZ_HIGHER : EZ_LOWER;
}

/* The measures are the same one, as each side has it. */
static void compare_measure(struct ez_comparison *comparison,
			    const struct ez_measure *const measures[EZ_SIDES])
{
	const bool timed = depends_on_time(measures[EZ_NEW]);
	double *values[EZ_SIDES];

	for (int side = 0; side < EZ_SIDES; side++)
		values[side] = EZ_ZEROED(comparison->reports[side].run_count, double);
	for (size_t i = 0; i < comparison->pair_count; i++) {
		struct ez_change change = {.pair = &comparison->pairs[i],
					   .measure = measures[EZ_NEW],
					   .timed = timed,
					   .p = NAN};
		for (int side = 0; side < EZ_SIDES; side++) {
			const struct ez_region *region = change.pair->sides[side];
			const struct ez_result *result =
				region ? ez_result_of(region, measures[side]) : NULL;
			change.sides[side] = sum_up(result, INEXACT_FLAGS, values[side]);
			/* Inexact counts are shown only if there are no others. */
			if (change.sides[side].runs.count == 0)
				change.sides[side] = sum_up(result, 0, values[side]);
		}
		if (!was_tried(&change.sides[EZ_BASE]) && !was_tried(&change.sides[EZ_NEW]))
			continue;
		change.finding = judge(&change, values);
		*EZ_APPEND(comparison->changes, comparison->change_count) = change;
	}
	for (int side = 0; side < EZ_SIDES; side++)
		free(values[side]);
}

/* A gate needs its event, whatever -e says. */
static bool is_wanted_measure(const struct ez_comparison *comparison,
			      const struct ez_measure *measure)
{
	const struct ez_measures *all = &comparison->reports[EZ_NEW].measures;

	for (size_t i = 0; i < comparison->events.count; i++)
		if (ez_find_measure(all, comparison->events.names[i]) == measure)
			return true;
	for (size_t i = 0; i < comparison->gate_count; i++)
		if (ez_find_measure(all, comparison->gates[i].event) == measure)
			return true;
	return comparison->events.count == 0;
}

static void compare_measures(struct ez_comparison *comparison, bool ratios)
{
	const struct ez_measures *all = &comparison->reports[EZ_NEW].measures;

	for (size_t i = 0; i < all->count; i++) {
		const struct ez_measure *new = all->all[i];
		if (!new->name || (new->kind == EZ_RATIO) != ratios ||
		    !is_wanted_measure(comparison, new))
			continue;
		const struct ez_measure *base =
			ez_find_measure(&comparison->reports[EZ_BASE].measures, new->name);
		if (base)
			compare_measure(comparison, (const struct ez_measure *[]){base, new});
	}
}

static void note_lone_events(struct ez_comparison *comparison, enum ez_side side)
{
	const struct ez_report *report = &comparison->reports[side];
	char *names = NULL;

	for (size_t i = 0; i < report->measures.count; i++) {
		const struct ez_measure *measure = report->measures.all[i];
		if (measure->name && measure->kind != EZ_RATIO &&
		    !ez_find_measure(&comparison->reports[!side].measures, measure->name))
			ez_append(&names, "%s%s", names ? ", " : "", measure->name);
	}
	if (names)
		ez_names_format(&comparison->notes, "Only %s has %s.", comparison->folders[side],
				names);
	free(names);
}

static bool is_wanted_region(const struct ez_names *patterns, const struct ez_pair *pair)
{
	for (size_t i = 0; i < patterns->count; i++)
		if (ez_pair_matches(pair, patterns->names[i]))
			return true;
	return patterns->count == 0;
}

static void choose_pairs(struct ez_comparison *comparison)
{
	size_t all;

	comparison->pairs = ez_pair_regions(comparison->reports, &all);
	for (size_t i = 0; i < all; i++)
		if (is_wanted_region(&comparison->patterns, &comparison->pairs[i]))
			comparison->pairs[comparison->pair_count++] = comparison->pairs[i];
}

static void note_side(struct ez_comparison *comparison, enum ez_side side)
{
	const struct ez_report *report = &comparison->reports[side];
	size_t earlier = 0;

	for (size_t i = 0; i < report->notes.count; i++)
		ez_names_format(&comparison->notes, "%s: %s", comparison->folders[side],
				report->notes.names[i]);
	for (size_t i = 0; i < report->run_count; i++)
		earlier += !report->runs[i]->is_current;
	if (earlier > 0)
		ez_names_format(&comparison->notes,
				"%s: Only the runs of the latest build and command are compared, "
				"%zu of %zu.",
				comparison->folders[side], report->run_count - earlier,
				report->run_count);
}

/* The models of a side's CPUs, sorted and joined; null if the recordings do not say. */
static char *cpus_of(const struct ez_report *report)
{
	char *text = NULL;

	for (const char *last = "";;) {
		const char *next = NULL;
		for (size_t i = 0; i < report->run_count; i++) {
			const struct ez_job *job = report->runs[i]->job;
			for (size_t j = 0; report->runs[i]->is_current && j < job->process_count;
			     j++) {
				const char *cpu = job->processes[j].cpu;
				if (strcmp(cpu, last) > 0 && (!next || strcmp(cpu, next) < 0))
					next = cpu;
			}
		}
		if (!next)
			return text;
		ez_append(&text, "%s%s", text ? " and " : "", next);
		last = next;
	}
}

static void note_differences(struct ez_comparison *comparison)
{
	const struct ez_report *base = &comparison->reports[EZ_BASE];
	const struct ez_report *new = &comparison->reports[EZ_NEW];
	if (!base->latest || !new->latest)
		return;

	char *base_cpus = cpus_of(base), *new_cpus = cpus_of(new);
	if (base_cpus && new_cpus && strcmp(base_cpus, new_cpus) != 0)
		ez_names_format(&comparison->notes,
				"The CPUs differ, which alone can change any count: %s in %s, and "
				"%s in %s.",
				base_cpus, comparison->folders[EZ_BASE], new_cpus,
				comparison->folders[EZ_NEW]);
	free(base_cpus);
	free(new_cpus);

	const size_t base_ranks = base->latest->rank_count;
	const size_t new_ranks = new->latest->rank_count;
	if (base_ranks != new_ranks)
		ez_names_format(&comparison->notes,
				"The figures are totals over %zu ranks in %s, but over %zu in %s.",
				base_ranks, comparison->folders[EZ_BASE], new_ranks,
				comparison->folders[EZ_NEW]);
}

static void note_findings(struct ez_comparison *comparison)
{
	size_t paired = 0;

	for (size_t i = 0; i < comparison->pair_count; i++)
		paired += ez_is_paired(&comparison->pairs[i]);
	if (paired == 0)
		ez_names_format(&comparison->notes, "The folders have no region in common%s.",
				comparison->patterns.count ? " that --region matches" : "");
	for (size_t i = 0; i < comparison->events.count; i++)
		if (!ez_find_measure(&comparison->reports[EZ_NEW].measures,
				     comparison->events.names[i]))
			ez_names_format(&comparison->notes, "There is no %s in %s.",
					comparison->events.names[i], comparison->folders[EZ_NEW]);
	for (size_t i = 0; i < comparison->change_count; i++) {
		if (comparison->changes[i].finding != EZ_TOO_FEW_RUNS)
			continue;
		ez_names_format(
			&comparison->notes,
			"It takes at least %d runs on each side to tell a change from noise, as "
			"from 'ezpm measure -n %d'; 10 are better.",
			EZ_RUNS_NEEDED, EZ_RUNS_NEEDED);
		break;
	}
}

bool ez_compare(struct ez_comparison *comparison)
{
	for (enum ez_side side = 0; side < EZ_SIDES; side++) {
		struct ez_report *report = &comparison->reports[side];
		if (!ez_find_jobs(&report->jobs, &comparison->folders[side], 1))
			return false;
		ez_report_all_jobs(report, &report->jobs.jobs[report->jobs.count - 1]);
		note_side(comparison, side);
	}
	choose_pairs(comparison);
	compare_measures(comparison, false);
	compare_measures(comparison, true);
	note_lone_events(comparison, EZ_BASE);
	note_lone_events(comparison, EZ_NEW);
	note_differences(comparison);
	note_findings(comparison);
	return true;
}

void ez_comparison_free(struct ez_comparison *comparison)
{
	for (size_t i = 0; i < comparison->gate_count; i++) {
		free(comparison->gates[i].event);
		ez_names_free(&comparison->gates[i].reasons);
	}
	for (int side = 0; side < EZ_SIDES; side++)
		ez_report_free(&comparison->reports[side]);
	free(comparison->gates);
	free(comparison->pairs);
	free(comparison->changes);
	ez_names_free(&comparison->patterns);
	ez_names_free(&comparison->events);
	ez_names_free(&comparison->notes);
	ez_names_free(&comparison->verdicts);
}
