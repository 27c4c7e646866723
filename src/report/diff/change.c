#include "report/diff/change.h"

#include <math.h>

#include "common/lists.h"

/* The flags that keep a count from being compared. */
#define INEXACT_FLAGS                                                                              \
	(EZ_FLAG_ESTIMATED | EZ_FLAG_FAILED | EZ_FLAG_DROPPED | EZ_FLAG_PARTIAL |                  \
	 EZ_FLAG_UNFINISHED | EZ_FLAG_JOB_INCOMPLETE | EZ_FLAG_MISUSED | EZ_FLAG_RUNS_DIFFER |     \
	 EZ_FLAG_INCONSISTENT)

/* In nanoseconds for a run. One interrupt can change a shorter time by several percent. */
#define SHORTEST_TIME 1e6

bool ez_is_comparable(const struct ez_difference *difference)
{
	const enum ez_finding finding = difference->finding;

	return finding == EZ_NOISE || finding == EZ_HIGHER || finding == EZ_LOWER ||
	       finding == EZ_TOO_FEW_RUNS;
}

bool ez_fails_gate(const struct ez_change *change)
{
	return change->gate == EZ_CANNOT_JUDGE || change->gate == EZ_REGRESSED;
}

double ez_rise_of(const struct ez_change *change)
{
	return change->total.sides[EZ_NEW].median - change->total.sides[EZ_BASE].median;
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

struct ez_word ez_interval_text(const struct ez_interval *interval)
{
	if (isnan(interval->low) || interval->low == interval->high)
		return ez_word_of("%s", isnan(interval->low) ? "" : "exactly");
	if (isinf(interval->high))
		return ez_word_of("%s or more", ez_change_text(interval->low).text);
	return ez_word_of("%s to %s", ez_change_text(interval->low).text,
			  ez_change_text(interval->high).text);
}

/* The values that exist, to be freed. Counts those whose run has no counterpart with a value. */
static struct ez_values values_of(const struct ez_side sides[EZ_SIDES],
				  double *const values[EZ_SIDES], int side, size_t *unpaired)
{
	const size_t count = sides[side].run_count;
	struct ez_values kept = {0, EZ_ZEROED(count, double)};

	for (size_t run = 0; run < count; run++) {
		if (isnan(values[side][run]))
			continue;
		kept.all[kept.count++] = values[side][run];
		*unpaired += run < sides[!side].run_count && isnan(values[!side][run]);
	}
	return kept;
}

struct ez_difference ez_difference_of(const struct ez_side sides[EZ_SIDES],
				      double *const values[EZ_SIDES], bool repeat)
{
	size_t unpaired = 0;
	const struct ez_values base = values_of(sides, values, EZ_BASE, &unpaired);
	const struct ez_values new = values_of(sides, values, EZ_NEW, &unpaired);
	const size_t runs = base.count < new.count ? base.count : new.count;
	struct ez_interval interval = {NAN, NAN, NAN, NAN};

	if (sides->took_turns && unpaired == 0 && runs >= EZ_PAIRS_NEEDED)
		interval = ez_paired_interval(base, new);
	else if (runs > 0)
		interval = ez_unpaired_interval(base, new, repeat);

	const struct ez_difference difference = {
		{ez_statistics_of(base.all, base.count), ez_statistics_of(new.all, new.count)},
		interval,
		isnan(interval.low) ? EZ_TOO_FEW_RUNS
		: interval.low > 0  ? EZ_HIGHER
		: interval.high < 0 ? EZ_LOWER
				    : EZ_NOISE};
	free(base.all);
	free(new.all);
	return difference;
}

static bool is_known_to_repeat(const struct ez_side *side, const struct ez_side_measure *source,
			       const struct ez_counts *counts)
{
	/* MPI's ranks spin while they wait, as OpenMP's threads may. */
	if (source->clock || counts->flags & EZ_FLAG_SPINNING ||
	    (source->measure->grows_while_spinning && side->report.latest->rank_count > 1))
		return false;
	return counts->simulated || source->counts_work;
}

/* By chance, a count that varies shows a change in this way at most one time in 64. */
static bool is_seen_to_repeat(const struct ez_statistics *runs)
{
	return runs->count >= EZ_RUNS_NEEDED - 1 && runs->minimum == runs->maximum;
}

static struct ez_difference compare_values(const struct ez_side sides[EZ_SIDES],
					   double *const values[EZ_SIDES], bool timed, bool *repeat)
{
	const struct ez_difference first = ez_difference_of(sides, values, *repeat);

	if (*repeat || timed || !is_seen_to_repeat(&first.sides[EZ_BASE]) ||
	    !is_seen_to_repeat(&first.sides[EZ_NEW]))
		return first;
	*repeat = true;
	return ez_difference_of(sides, values, true);
}

/* A ratio has no result where a term was never counted, and the term's flags then say why. */
static unsigned flags_of_lost_terms(const struct ez_side *side, const struct ez_region *region,
				    const struct ez_ratio *ratio)
{
	unsigned flags = 0;

	for (size_t i = 0; region && i < region->result_count; i++) {
		const struct ez_measure *event = region->results[i].measure;
		if (!(region->results[i].flags & EZ_FLAG_PARTIAL) ||
		    !(ez_measure_is(event, ratio->dividend) ||
		      ez_measure_is(event, ratio->divisor) ||
		      ez_measure_is(event, ratio->second_dividend) ||
		      ez_measure_is(event, ratio->second_divisor)))
			continue;
		struct ez_counts counts = ez_counts_of(side, region, event);
		flags |= counts.flags & INEXACT_FLAGS;
		free(counts.totals);
	}
	return flags;
}

/* A function that did not run counted 0. Any other gap is a count that was lost or left out. */
static struct ez_counts counts_with_gaps_marked(const struct ez_side *side,
						const struct ez_side_measure *source,
						const struct ez_pair *pair, int number)
{
	struct ez_counts counts = ez_counts_of(side, pair->sides[number], source->measure);
	const bool is_function = pair->region->kind == EZ_FUNCTION;
	const bool was_tried = !isnan(counts.most_calls);
	bool has_gap = false, has_value = false;

	for (size_t run = 0; run < side->run_count; run++) {
		if (is_function && isnan(counts.totals[run]) && !source->measure->ratio &&
		    source->kinds[run] & 1U << EZ_FUNCTION) {
			counts.totals[run] = 0;
			counts.simulated = true;
		}
		has_value |= !isnan(counts.totals[run]);
		has_gap |= isnan(counts.totals[run]) && source->kinds[run];
	}
	if (was_tried && has_value && has_gap && !is_function)
		counts.flags |= EZ_FLAG_PARTIAL;
	if (!was_tried && source->measure->ratio)
		counts.flags |=
			flags_of_lost_terms(side, pair->sides[number], source->measure->ratio);
	return counts;
}

static void take_duration(const struct ez_side sides[EZ_SIDES],
			  const struct ez_side_measure sources[EZ_SIDES], struct ez_change *change)
{
	double medians[EZ_SIDES];

	for (int i = 0; i < EZ_SIDES; i++) {
		const struct ez_side *side = &sides[i];
		struct ez_counts times =
			ez_counts_of(side, change->pair->sides[i], sources[i].clock);
		medians[i] = ez_statistics_of(times.totals, side->run_count).median;
		free(times.totals);
	}
	change->duration = medians[EZ_BASE];
	change->too_short = medians[EZ_BASE] < SHORTEST_TIME && medians[EZ_NEW] < SHORTEST_TIME;
}

/* Replaces the finding if the two sides' counts do not stand for the same thing. */
static void check_comparable(const struct ez_side sides[EZ_SIDES],
			     const struct ez_counts counts[EZ_SIDES], struct ez_change *change)
{
	const struct ez_counts *base = &counts[EZ_BASE], *new = &counts[EZ_NEW];
	const bool in_base = change->total.sides[EZ_BASE].count || base->flags & INEXACT_FLAGS;
	const bool in_new = change->total.sides[EZ_NEW].count || new->flags &INEXACT_FLAGS;
	/* A rate may take its count from a simulated pass, and its time from another. */
	const bool may_be_simulated = base->simulated || new->simulated || change->measure->ratio;

	/* Work that has moved to threads which the region does not count would look like a gain. */
	change->inexact =
		(change->flags & INEXACT_FLAGS) | ((base->flags ^ new->flags) & EZ_FLAG_ONE_THREAD);
	if (in_base && in_new && may_be_simulated && !ez_are_simulated_alike(sides)) {
		change->total.finding = EZ_NOT_COMPARABLE;
		change->total.interval = (struct ez_interval){NAN, NAN, NAN, NAN};
	} else if (!ez_is_paired(change->pair)) {
		change->total.finding = change->pair->sides[EZ_BASE] ? EZ_ONLY_BASE : EZ_ONLY_NEW;
	} else if (!in_base || !in_new) {
		change->total.finding = in_base ? EZ_ONLY_BASE : EZ_ONLY_NEW;
	} else if (change->inexact) {
		change->total.finding = EZ_NOT_EXACT;
		change->total.interval =
			(struct ez_interval){change->total.interval.change, NAN, NAN, NAN};
	}
}

static bool calls_differ(const struct ez_change *change, const struct ez_counts counts[EZ_SIDES])
{
	const struct ez_counts *base = &counts[EZ_BASE], *new = &counts[EZ_NEW];

	/* The whole run's intervals are its ranks or threads. */
	return ez_is_comparable(&change->total) && !change->measure->ratio &&
	       change->pair->region->kind != EZ_WHOLE_RUN && base->least_calls > 0 &&
	       new->least_calls > 0 &&
	       fmin(base->least_calls, new->least_calls) != fmax(base->most_calls, new->most_calls);
}

struct ez_change ez_change_of(const struct ez_side sides[EZ_SIDES],
			      const struct ez_side_measure sources[EZ_SIDES],
			      const struct ez_pair *pair)
{
	struct ez_change change = {pair, sources[EZ_NEW].measure, .duration = NAN, .repeats = true};
	const bool timed = sources[EZ_NEW].clock;
	struct ez_counts counts[EZ_SIDES], *base = &counts[EZ_BASE], *new = &counts[EZ_NEW];

	for (int i = 0; i < EZ_SIDES; i++) {
		counts[i] = counts_with_gaps_marked(&sides[i], &sources[i], pair, i);
		change.flags |= counts[i].flags;
		change.calls[i] = counts[i].least_calls;
		change.repeats &= is_known_to_repeat(&sides[i], &sources[i], &counts[i]);
	}
	bool call_repeats = change.repeats;
	change.total = compare_values(sides, (double *[]){base->totals, new->totals}, timed,
				      &change.repeats);
	check_comparable(sides, counts, &change);
	if (calls_differ(&change, counts)) {
		change.per_call = EZ_ZEROED(1, struct ez_difference);
		*change.per_call = compare_values(
			sides, (double *[]){base->per_call, new->per_call}, timed, &call_repeats);
	}
	if (timed)
		take_duration(sides, sources, &change);
	free(base->totals);
	free(new->totals);
	return change;
}
