/* A gate passes only what it has shown to be within its limit. */
#include <math.h>

#include "common/lists.h"
#include "report/diff/scope.h"

/* So that a change of just the limit passes, though neither has an exact binary form. */
#define ROUNDING 1e-15

/* A gate may fail in thousands of regions. */
#define MOST_REASONS 10
#define MOST_FUNCTIONS 3

struct judge {
	const struct ez_comparison *comparison;
	struct ez_gate *gate;
	struct ez_scope scope;
	double short_regions_rise; /* of those that are not within the limit, in nanoseconds */

	struct ez_names other_reasons;	      /* they follow the regressions among the reasons */
	double limit_needed;		      /* for the unsettled rows to pass */
	size_t compared, only_new, too_short; /* regions */
};

static enum ez_gate_result worse(enum ez_gate_result first, enum ez_gate_result second)
{
	return first > second ? first : second;
}

/* The ends of the interval, as the gate sees them: higher is worse. */
static double best_case(const struct ez_gate *gate, const struct ez_difference *difference)
{
	return gate->below ? -difference->interval.high : difference->interval.low;
}

static double worst_case(const struct ez_gate *gate, const struct ez_difference *difference)
{
	return gate->below ? -difference->interval.low : difference->interval.high;
}

static enum ez_gate_result result_of(const struct ez_gate *gate,
				     const struct ez_difference *difference)
{
	const double limit = gate->limit + ROUNDING * (1 + gate->limit);

	if (!difference || worst_case(gate, difference) <= limit)
		return EZ_PASSED;
	return best_case(gate, difference) > limit ? EZ_REGRESSED : EZ_CANNOT_JUDGE;
}

static enum ez_gate_result result_of_row(const struct ez_gate *gate, const struct ez_change *change)
{
	return worse(result_of(gate, &change->total), result_of(gate, change->per_call));
}

/* The time that a region loses, if its time rises or its rate falls by this share. */
static double time_lost(const struct ez_gate *gate, const struct ez_change *change, double share)
{
	return change->duration * (gate->below ? share / (1 - share) : share);
}

static bool is_too_short_to_matter(const struct judge *judge, const struct ez_change *change)
{
	const double allowed = judge->gate->limit * judge->scope.longest;

	return change->too_short && judge->short_regions_rise <= allowed &&
	       time_lost(judge->gate, change, worst_case(judge->gate, &change->total)) <= allowed &&
	       change->duration < judge->scope.longest;
}

/* Whether the count outside the gated regions rose by enough to hide a regression of this one. */
static bool may_have_moved_out(const struct judge *judge, const struct ez_change *change)
{
	const struct ez_scope *scope = &judge->scope;
	const struct ez_difference *outside = &scope->outside;
	const double limit = judge->gate->limit, before = outside->sides[EZ_BASE].median;
	const double rise =
		before > 0 ? before * outside->interval.low : outside->sides[EZ_NEW].minimum;
	const double size =
		change->too_short ? scope->longest : change->total.sides[EZ_BASE].median;
	const bool fell = change->total.interval.high < -limit;

	if (judge->gate->below || change->measure->ratio || outside->finding != EZ_HIGHER ||
	    rise <= limit * size)
		return false;
	if (scope->has_whole_run)
		return fell && outside->interval.low > limit;
	/* Otherwise the rise is in code that the user chose not to gate. */
	return fell || change->flags & EZ_FLAG_ONE_THREAD ||
	       (judge->comparison->sides[EZ_NEW].has_children && !change->measure->is_wall_clock);
}

/* Why the region may no longer hold the same work; or null. */
static const char *sign_of_moved_work(const struct judge *judge, const struct ez_change *change)
{
	const struct ez_side *base = judge->comparison->sides, *new = base + EZ_NEW;
	const enum ez_region_kind kind = change->pair->region->kind;

	if (kind == EZ_WHOLE_RUN)
		return NULL;
	if (change->calls[EZ_BASE] != change->calls[EZ_NEW] &&
	    (base->has_misuses || new->has_misuses))
		return "the number of its calls changed, and some region was not ended properly";
	if (change->calls[EZ_NEW] < change->calls[EZ_BASE] && judge->scope.has_new_region)
		return "it had fewer calls, and there is a new region";
	if (base->has_children != new->has_children && kind != EZ_FUNCTION &&
	    !change->measure->is_wall_clock && change->measure->kind != EZ_NODE_WIDE)
		return "only one side started child processes, which a region does not count";
	if (may_have_moved_out(judge, change))
		return "the count outside the gated regions rose";
	return NULL;
}

/* Why more runs would not help, as a sentence to be freed; or null. */
static char *why_no_verdict(const struct judge *judge, const struct ez_change *change)
{
	const struct ez_side *sides = judge->comparison->sides;
	const char *region = change->pair->region->name;
	const enum ez_finding finding = change->total.finding;
	const bool on_one_side = finding == EZ_ONLY_BASE || finding == EZ_ONLY_NEW;

	if (finding == EZ_NOT_COMPARABLE)
		return ez_format("%s was not simulated alike on both sides.", region);
	if (on_one_side && !ez_is_paired(change->pair))
		return ez_format("Only %s has %s; choose other regions with --region.",
				 sides[finding == EZ_ONLY_NEW].name, region);
	if (on_one_side)
		return ez_format("%s has no count of it in %s.", region,
				 sides[finding != EZ_ONLY_NEW].name);
	if (change->inexact == EZ_FLAG_ONE_THREAD)
		return ez_format("Only one side has threads that %s does not count (one-thread); "
				 "measure both with --all-threads.",
				 region);
	if (finding == EZ_NOT_EXACT)
		return ez_format("The count in %s is not exact in every run (%s).", region,
				 ez_flag_list(change->inexact).text);
	if (judge->comparison->cpus_differ && !change->repeats)
		return ez_format("%s was counted on different CPUs.", region);

	const char *sign = sign_of_moved_work(judge, change);
	if (!sign || result_of_row(judge->gate, change) == EZ_REGRESSED)
		return NULL;
	return ez_format("Work may have left %s: %s.", region, sign);
}

static void explain(struct judge *judge, const struct ez_change *change,
		    const struct ez_difference *difference)
{
	const enum ez_gate_result result = result_of(judge->gate, difference);
	const char *region = change->pair->region->name;
	if (result == EZ_PASSED)
		return;

	const struct ez_word amount = ez_change_text(difference->interval.change);
	const struct ez_word interval = ez_interval_text(&difference->interval);
	const char *each = difference == change->per_call ? " for each call" : "";
	if (result == EZ_REGRESSED)
		ez_names_format(&judge->gate->reasons, "%s: %s%s (%s).", region, amount.text, each,
				interval.text);
	else if (difference->finding != EZ_TOO_FEW_RUNS)
		ez_names_format(&judge->other_reasons, "%s is unsettled at %s%s (%s).", region,
				amount.text, each, interval.text);
	else if (difference == &change->total || change->total.finding != EZ_TOO_FEW_RUNS)
		ez_names_format(&judge->other_reasons,
				"%s needs %d runs on each side, and has %zu and %zu.", region,
				EZ_RUNS_NEEDED, difference->sides[EZ_BASE].count,
				difference->sides[EZ_NEW].count);
	if (result == EZ_CANNOT_JUDGE) {
		judge->gate->unsettled = true;
		judge->limit_needed =
			fmax(judge->limit_needed, worst_case(judge->gate, difference));
	}
}

/* Whether a new region's work is in a count that the gate compares. */
static bool is_counted_elsewhere(const struct judge *judge, const struct ez_change *change)
{
	for (const struct ez_region *outer = change->pair->region->parent; outer;
	     outer = outer->parent)
		if (judge->scope.gated[EZ_NEW][outer->number])
			return true;
	return judge->scope.has_whole_run;
}

static enum ez_gate_result judge_row(struct judge *judge, const struct ez_change *change)
{
	if (!change->pair->sides[EZ_BASE] && is_counted_elsewhere(judge, change)) {
		judge->only_new++;
		return EZ_NOT_GATED;
	}

	EZ_AUTO char *reason = why_no_verdict(judge, change);
	if (reason) {
		ez_names_add(&judge->other_reasons, reason);
		judge->gate->incomplete = true;
		return EZ_CANNOT_JUDGE;
	}

	const enum ez_gate_result result = result_of_row(judge->gate, change);
	if (result != EZ_PASSED && is_too_short_to_matter(judge, change)) {
		judge->too_short++;
		return EZ_NOT_GATED;
	}
	explain(judge, change, &change->total);
	explain(judge, change, change->per_call);
	judge->compared++;
	return result;
}

/* A region that was misspelt or renamed would otherwise go unwatched. */
static void check_pattern(struct judge *judge, const char *pattern)
{
	for (size_t i = 0; i < judge->comparison->change_count; i++) {
		const struct ez_change *change = &judge->comparison->changes[i];
		if (change->measure == judge->gate->measure && ez_is_paired(change->pair) &&
		    (pattern ? ez_pair_matches(change->pair, pattern)
			     : change->pair->region->kind != EZ_FUNCTION))
			return;
	}
	if (pattern)
		ez_names_format(&judge->other_reasons,
				"No region that matches '%s' has it on both sides.", pattern);
	else
		ez_names_add(&judge->other_reasons, "No region has it on both sides.");
	judge->gate->incomplete = true;
}

/* The changes have the most changed function first. */
static void name_functions(const struct judge *judge)
{
	const struct ez_measure *measure = judge->gate->measure;
	EZ_AUTO char *list = NULL;
	size_t count = 0;
	double largest = 0;

	for (size_t i = 0; count < MOST_FUNCTIONS && i < judge->comparison->change_count; i++) {
		const struct ez_change *change = &judge->comparison->changes[i];
		const double rise = judge->gate->below ? -ez_rise_of(change) : ez_rise_of(change);
		if (change->measure != measure || measure->ratio ||
		    change->pair->region->kind != EZ_FUNCTION || !(rise > largest / 100))
			continue;
		largest = fmax(largest, rise);
		count++;
		ez_append_item(&list, "%s (by %s)", change->pair->region->name,
			       ez_full_amount(rise, measure).text);
	}
	if (list)
		ez_names_format(&judge->gate->reasons, "It %s most in %s.",
				judge->gate->below ? "fell" : "rose", list);
}

static void sum_up(const struct judge *judge)
{
	struct ez_gate *gate = judge->gate;
	const double percent = ceil(1000 * judge->limit_needed) / 10;

	if (gate->result == EZ_REGRESSED)
		name_functions(judge);
	if (gate->result == EZ_CANNOT_JUDGE && !gate->incomplete)
		ez_names_format(&gate->reasons, "To settle it, take more runs%s, or %s.",
				percent > 0 && isfinite(percent)
					? ez_word_of(", widen the limit to %g%%", percent).text
					: "",
				"gate on a count that repeats, such as cycles with --simulate");
	for (size_t i = 0; i < judge->other_reasons.count; i++)
		ez_names_add(&gate->reasons, judge->other_reasons.names[i]);
	if (gate->result == EZ_PASSED)
		ez_names_format(&gate->reasons, "It compared %s.",
				ez_counted(judge->compared, "region").text);
	if (judge->too_short > 0)
		ez_names_format(&gate->reasons, "It left out %s too short to time or to matter.",
				ez_counted(judge->too_short, "region").text);
	if (judge->only_new > 0)
		ez_names_format(&gate->reasons, "It left out %s.",
				ez_counted(judge->only_new, "new region").text);
}

static void judge_scope(struct judge *judge)
{
	const struct ez_names *patterns = &judge->comparison->request->patterns;
	struct ez_gate *gate = judge->gate;

	for (size_t i = 0; i < judge->scope.count; i++) {
		const struct ez_change *change = judge->scope.changes[i];
		const double share = change->total.interval.change;
		if (change->too_short && result_of_row(gate, change) != EZ_PASSED)
			judge->short_regions_rise +=
				fmax(time_lost(gate, change, gate->below ? -share : share), 0);
	}
	if (gate->region || patterns->count == 0)
		check_pattern(judge, gate->region);
	for (size_t i = 0; !gate->region && i < patterns->count; i++)
		check_pattern(judge, patterns->names[i]);

	gate->result = gate->incomplete ? EZ_CANNOT_JUDGE : EZ_PASSED;
	for (size_t i = 0; i < judge->scope.count; i++) {
		struct ez_change *change = judge->scope.changes[i];
		const enum ez_gate_result result = judge_row(judge, change);
		change->gate = worse(change->gate, result);
		gate->result = worse(gate->result, result);
	}
	sum_up(judge);
}

static void apply(const struct ez_comparison *comparison, struct ez_gate *gate)
{
	const struct ez_measure *measures[EZ_SIDES];

	for (int i = 0; i < EZ_SIDES; i++) {
		const struct ez_side *side = &comparison->sides[i];
		EZ_AUTO char *problem = ez_side_problem(side);
		measures[i] = ez_find_measure(&side->report.measures, gate->event);
		if (problem)
			ez_names_add_once(&gate->reasons, problem);
		else if (!measures[i])
			ez_names_format(&gate->reasons, "It was not counted in %s.", side->name);
	}
	if (gate->reasons.count > 0) {
		gate->result = EZ_CANNOT_JUDGE;
		gate->incomplete = true;
		return;
	}

	struct judge judge = {comparison, gate, .scope = ez_scope_of(comparison, gate, measures)};
	judge_scope(&judge);
	ez_names_free(&judge.other_reasons);
	ez_scope_free(&judge.scope);
}

static void add_verdict(struct ez_names *verdicts, const struct ez_gate *gate)
{
	static const char *const words[] = {[EZ_PASSED] = "passes",
					    [EZ_CANNOT_JUDGE] = "fails, since it cannot judge",
					    [EZ_REGRESSED] = "fails"};
	EZ_AUTO char *text = ez_format("The gate %s=%g%%%s%s%s %s.", gate->event, 100 * gate->limit,
				       gate->region ? "@" : "", gate->region ? gate->region : "",
				       gate->below ? " on a fall" : "", words[gate->result]);

	for (size_t i = 0; i < gate->reasons.count && i < MOST_REASONS; i++)
		ez_append(&text, " %s", gate->reasons.names[i]);
	if (gate->reasons.count > MOST_REASONS)
		ez_append(&text, " And %zu more.", gate->reasons.count - MOST_REASONS);
	ez_names_add(verdicts, text);
}

void ez_apply_gates(struct ez_comparison *comparison)
{
	for (size_t i = 0; i < comparison->request->gate_count; i++) {
		struct ez_gate *gate = &comparison->request->gates[i];
		ez_names_free(&gate->reasons);
		gate->unsettled = gate->incomplete = false;
		apply(comparison, gate);
		add_verdict(&comparison->verdicts, gate);
	}
}
