#include "report/diff/comparison.h"

#include <fnmatch.h>
#include <math.h>

#include "common/lists.h"

/* The flags that keep a count from being compared. */
#define INEXACT_FLAGS                                                                              \
	(EZ_FLAG_ESTIMATED | EZ_FLAG_FAILED | EZ_FLAG_DROPPED | EZ_FLAG_PARTIAL |                  \
	 EZ_FLAG_UNFINISHED | EZ_FLAG_JOB_INCOMPLETE | EZ_FLAG_MISUSED)

/* In nanoseconds for a run. One interrupt can change a shorter time by several percent. */
#define SHORTEST_TIME 1e6

/* One measure, as a side has it. */
struct source {
	const struct ez_measure *measure;
	const struct ez_measure *clock; /* the measure itself or a rate's time; or null */
	unsigned *kinds;		/* by run: a bit for each kind of region that counted it */
};

bool ez_is_paired(const struct ez_pair *pair)
{
	return pair->sides[EZ_BASE] && pair->sides[EZ_NEW];
}

/* A function's name may hold brackets and stars of its own. */
bool ez_pair_matches(const struct ez_pair *pair, const char *pattern)
{
	return strcmp(pattern, pair->region->name) == 0 ||
	       fnmatch(pattern, pair->region->name, 0) == 0;
}

bool ez_matches_any(const struct ez_pair *pair, const struct ez_names *patterns)
{
	for (size_t i = 0; i < patterns->count; i++)
		if (ez_pair_matches(pair, patterns->names[i]))
			return true;
	return false;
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
static struct ez_values values_of(const struct ez_comparison *comparison,
				  double *const values[EZ_SIDES], int side, size_t *unpaired)
{
	const size_t count = comparison->sides[side].run_count;
	struct ez_values kept = {0, EZ_ZEROED(count, double)};

	for (size_t run = 0; run < count; run++) {
		if (isnan(values[side][run]))
			continue;
		kept.all[kept.count++] = values[side][run];
		*unpaired += run < comparison->sides[!side].run_count && isnan(values[!side][run]);
	}
	return kept;
}

struct ez_difference ez_difference_of(const struct ez_comparison *comparison,
				      double *const values[EZ_SIDES], bool repeat)
{
	size_t unpaired = 0;
	const struct ez_values base = values_of(comparison, values, EZ_BASE, &unpaired);
	const struct ez_values new = values_of(comparison, values, EZ_NEW, &unpaired);
	const size_t runs = base.count < new.count ? base.count : new.count;
	struct ez_interval interval = {NAN, NAN, NAN, NAN};

	if (comparison->took_turns && unpaired == 0 && runs >= EZ_PAIRS_NEEDED)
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

/* These count the program's own work, which the state of the machine does not change. */
static bool counts_work(const char *event, const char *meaning)
{
	static const char *const events[] = {"instructions", "flops", "flops-single",
					     "flops-double", "loads", "stores",
					     "branches"};

	for (size_t i = 0; i < sizeof(events) / sizeof(*events); i++)
		if (ez_is_event(events[i], event, meaning))
			return true;
	return false;
}

static bool is_known_to_repeat(const struct ez_side *side, const struct source *source,
			       const struct ez_counts *counts)
{
	const struct ez_measure *measure = source->measure;

	/* MPI's ranks spin while they wait, as OpenMP's threads may. */
	if (source->clock || counts->flags & EZ_FLAG_SPINNING ||
	    (measure->grows_while_spinning && side->report.latest->rank_count > 1))
		return false;
	if (counts->simulated)
		return true;
	return measure->ratio ? counts_work(measure->ratio->dividend, NULL) &&
					counts_work(measure->ratio->divisor, NULL)
			      : counts_work(measure->name, measure->meaning);
}

/* By chance, a count that varies shows a change in this way at most one time in 64. */
static bool is_seen_to_repeat(const struct ez_statistics *runs)
{
	return runs->count >= EZ_RUNS_NEEDED - 1 && runs->minimum == runs->maximum;
}

static struct ez_difference compare_values(const struct ez_comparison *comparison,
					   double *const values[EZ_SIDES], bool timed, bool *repeat)
{
	const struct ez_difference first = ez_difference_of(comparison, values, *repeat);

	if (*repeat || timed || !is_seen_to_repeat(&first.sides[EZ_BASE]) ||
	    !is_seen_to_repeat(&first.sides[EZ_NEW]))
		return first;
	*repeat = true;
	return ez_difference_of(comparison, values, true);
}

/* A function that did not run counted 0. Any other gap is a count that was lost or left out. */
static struct ez_counts counts_with_gaps_marked(const struct ez_side *side,
						const struct source *source,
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
	return counts;
}

static void take_duration(const struct ez_comparison *comparison,
			  const struct source sources[EZ_SIDES], struct ez_change *change)
{
	double medians[EZ_SIDES];

	for (int i = 0; i < EZ_SIDES; i++) {
		const struct ez_side *side = &comparison->sides[i];
		struct ez_counts times =
			ez_counts_of(side, change->pair->sides[i], sources[i].clock);
		medians[i] = ez_statistics_of(times.totals, side->run_count).median;
		ez_counts_free(&times);
	}
	change->duration = medians[EZ_BASE];
	change->too_short = medians[EZ_BASE] < SHORTEST_TIME && medians[EZ_NEW] < SHORTEST_TIME;
}

bool ez_are_simulated_alike(const struct ez_side sides[EZ_SIDES])
{
	return strcmp(sides[EZ_BASE].report.latest->job->simulation,
		      sides[EZ_NEW].report.latest->job->simulation) == 0;
}

/* Replaces the finding if the two sides' counts do not stand for the same thing. */
static void check_likeness(const struct ez_comparison *comparison,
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
	if (in_base && in_new && may_be_simulated && !ez_are_simulated_alike(comparison->sides)) {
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
	return change->total.finding <= EZ_TOO_FEW_RUNS && !change->measure->ratio &&
	       change->pair->region->kind != EZ_WHOLE_RUN && base->least_calls > 0 &&
	       new->least_calls > 0 &&
	       fmin(base->least_calls, new->least_calls) != fmax(base->most_calls, new->most_calls);
}

static void compare_region(struct ez_comparison *comparison, const struct source sources[EZ_SIDES],
			   const struct ez_pair *pair)
{
	struct ez_change change = {pair, sources[EZ_NEW].measure, .duration = NAN, .repeats = true};
	const bool timed = sources[EZ_NEW].clock;
	struct ez_counts counts[EZ_SIDES], *base = &counts[EZ_BASE], *new = &counts[EZ_NEW];

	for (int i = 0; i < EZ_SIDES; i++) {
		counts[i] = counts_with_gaps_marked(&comparison->sides[i], &sources[i], pair, i);
		change.flags |= counts[i].flags;
		change.calls[i] = counts[i].least_calls;
		change.repeats &=
			is_known_to_repeat(&comparison->sides[i], &sources[i], &counts[i]);
	}
	bool call_repeats = change.repeats;
	change.total = compare_values(comparison, (double *[]){base->totals, new->totals}, timed,
				      &change.repeats);
	check_likeness(comparison, counts, &change);
	if (calls_differ(&change, counts)) {
		change.per_call = EZ_ZEROED(0, struct ez_difference);
		*change.per_call =
			compare_values(comparison, (double *[]){base->per_call, new->per_call},
				       timed, &call_repeats);
	}
	if (timed)
		take_duration(comparison, sources, &change);
	if (change.total.sides[EZ_BASE].count || change.total.sides[EZ_NEW].count || change.inexact)
		*EZ_APPEND(comparison->changes, comparison->change_count) = change;
	ez_counts_free(base);
	ez_counts_free(new);
}

static bool is_time(const struct ez_measure *measure)
{
	return measure && measure->unit && strcmp(measure->unit, "ns") == 0;
}

static const struct ez_measure *clock_of(const struct ez_report *report,
					 const struct ez_measure *measure)
{
	if (measure->ratio) {
		const struct ez_ratio *ratio = measure->ratio;
		measure = ez_find_measure(&report->measures, ratio->divisor);
		if (!is_time(measure))
			measure = ez_find_measure(&report->measures, ratio->dividend);
	}
	return is_time(measure) ? measure : NULL;
}

/* A folder may hold measurements of different events, so not every run need have this one. */
static struct source source_of(const struct ez_side *side, const struct ez_measure *measure)
{
	const struct ez_report *report = &side->report;
	const struct source source = {measure, clock_of(report, measure),
				      EZ_ZEROED(side->run_count, unsigned)};

	for (size_t i = 0; i < report->count; i++) {
		const struct ez_result *result = ez_result_of(report->shown[i], measure);
		for (size_t j = 0; result && j < result->sample_count; j++)
			if (ez_is_compared(side, result->samples[j].run))
				source.kinds[side->run_of[result->samples[j].run -
							  report->tried]] |=
					1U << report->shown[i]->kind;
	}
	for (size_t i = 0; i < report->tried_count; i++) {
		const struct ez_run *run = &report->tried[i];
		for (size_t j = 0; ez_is_compared(side, run) && j < run->drops.count; j++)
			if (ez_measure_is(measure, run->drops.all[j].name))
				source.kinds[side->run_of[i]] |= 1U << EZ_NESTED;
	}
	return source;
}

/* A gate needs its event and its own regions, whatever -e and --region say. */
static bool is_wanted_measure(const struct ez_comparison *comparison,
			      const struct ez_measure *measure, struct ez_names *patterns)
{
	const struct ez_diff_request *request = comparison->request;
	const struct ez_measures *all = &comparison->sides[EZ_NEW].report.measures;
	bool wanted = request->events.count == 0;

	for (size_t i = 0; i < request->events.count; i++)
		wanted |= ez_find_measure(all, request->events.names[i]) == measure;
	for (size_t i = 0; i < request->gate_count; i++) {
		if (ez_find_measure(all, request->gates[i].event) != measure)
			continue;
		wanted = true;
		if (request->gates[i].region)
			ez_names_add(patterns, request->gates[i].region);
	}
	return wanted;
}

static int by_function_change(const void *one, const void *other)
{
	const struct ez_change *first = one, *second = other;
	const bool is_function = first->pair->region->kind == EZ_FUNCTION;
	int order = EZ_COMPARE(is_function, second->pair->region->kind == EZ_FUNCTION);

	if (order == 0 && is_function)
		order = EZ_COMPARE(fmax(fabs(ez_rise_of(second)), 0),
				   fmax(fabs(ez_rise_of(first)), 0));
	return order ? order : EZ_COMPARE(first->pair, second->pair);
}

static void compare_measure(struct ez_comparison *comparison, const struct ez_measure *measure)
{
	const struct ez_names *patterns = &comparison->request->patterns;
	const struct ez_measure *base =
		ez_find_measure(&comparison->sides[EZ_BASE].report.measures, measure->name);
	struct ez_names gated = {0};

	if (!base || !is_wanted_measure(comparison, measure, &gated))
		return;

	const struct source sources[EZ_SIDES] = {source_of(&comparison->sides[EZ_BASE], base),
						 source_of(&comparison->sides[EZ_NEW], measure)};
	const size_t first = comparison->change_count;
	for (size_t i = 0; i < comparison->pair_count; i++) {
		const struct ez_pair *pair = &comparison->pairs[i];
		const bool has_result =
			(pair->sides[EZ_BASE] && ez_result_of(pair->sides[EZ_BASE], base)) ||
			(pair->sides[EZ_NEW] && ez_result_of(pair->sides[EZ_NEW], measure));
		if (has_result && (patterns->count == 0 || ez_matches_any(pair, patterns) ||
				   ez_matches_any(pair, &gated)))
			compare_region(comparison, sources, pair);
	}
	EZ_SORT(comparison->changes + first, comparison->change_count - first, by_function_change);
	free(sources[EZ_BASE].kinds);
	free(sources[EZ_NEW].kinds);
	ez_names_free(&gated);
}

bool ez_compare(struct ez_comparison *comparison)
{
	if (!ez_read_side(&comparison->sides[EZ_BASE]) || !ez_read_side(&comparison->sides[EZ_NEW]))
		return false;
	comparison->took_turns = ez_took_turns(comparison->sides);
	comparison->pairs = ez_pair_regions(comparison->sides, &comparison->pair_count);

	const struct ez_measures *all = &comparison->sides[EZ_NEW].report.measures;
	if (!comparison->sides[EZ_BASE].report.latest || !comparison->sides[EZ_NEW].report.latest)
		return true;
	for (size_t i = 0; i < all->count; i++)
		if (all->all[i]->name && all->all[i]->kind != EZ_RATIO)
			compare_measure(comparison, all->all[i]);
	for (size_t i = 0; i < all->ratio_count; i++)
		compare_measure(comparison, all->ratios[i]);
	return true;
}

void ez_comparison_free(struct ez_comparison *comparison)
{
	for (size_t i = 0; i < comparison->change_count; i++)
		free(comparison->changes[i].per_call);
	for (int side = 0; side < EZ_SIDES; side++)
		ez_side_free(&comparison->sides[side]);
	free(comparison->pairs);
	free(comparison->changes);
	ez_names_free(&comparison->notes);
	ez_names_free(&comparison->verdicts);
}
