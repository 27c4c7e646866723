/* --fail-above: a gate passes only if it has compared something, and could compare everything. */
#include <dirent.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "lib/tool.h"
#include "report/diff/comparison.h"
#include "report/diff/rank_test.h"

/* So that a rise of just the limit passes, though neither has an exact binary form. */
#define ROUNDING 1e-15

/* A gate may fail in thousands of regions. */
#define MOST_REASONS 10

static enum ez_gate_result worse(enum ez_gate_result first, enum ez_gate_result second)
{
	return first > second ? first : second;
}

static enum ez_gate_result judge(const struct ez_comparison *comparison,
				 const struct ez_change *change, struct ez_gate *gate)
{
	const char *region = change->pair->region->name;

	if (change->finding == EZ_ONLY_BASE || change->finding == EZ_ONLY_NEW) {
		ez_names_format(
			&gate->reasons, "%s has no count of it in %s.", region,
			comparison->folders[change->finding == EZ_ONLY_BASE ? EZ_NEW : EZ_BASE]);
		return EZ_CANNOT_JUDGE;
	}
	if (change->finding == EZ_NOT_EXACT) {
		ez_names_format(&gate->reasons, "The count in %s is not exact (%s).", region,
				ez_flag_list(change->inexact, ", ").text);
		return EZ_CANNOT_JUDGE;
	}
	if (change->finding == EZ_TOO_FEW_RUNS && change->timed) {
		ez_names_format(&gate->reasons,
				"A time needs %d runs on each side, and %s has %zu and %zu.",
				EZ_RUNS_NEEDED, region, change->sides[EZ_BASE].runs.count,
				change->sides[EZ_NEW].runs.count);
		return EZ_CANNOT_JUDGE;
	}
	if (change->finding == EZ_NOISE || change->change <= gate->limit + ROUNDING)
		return EZ_PASSED;
	ez_names_format(&gate->reasons, "%s: %s.", region, ez_change_text(change->change).text);
	return EZ_REGRESSED;
}

/* Whether ezpm measure has stopped early since the latest run. */
static bool has_later_failure(const char *folder, const struct ez_report *report)
{
	const double latest = report->latest->job->started;
	DIR *entries = opendir(folder);
	bool found = false;
	struct stat status;

	if (!entries)
		return false;
	for (const struct dirent *entry; !found && (entry = readdir(entries));)
		found = ez_starts_with(entry->d_name, EZ_UNFINISHED) &&
			fstatat(dirfd(entries), entry->d_name, &status, 0) == 0 &&
			(double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec / 1e9 >=
				latest;
	closedir(entries);
	return found;
}

static bool is_whole(const struct ez_comparison *comparison, enum ez_side side,
		     struct ez_gate *gate)
{
	const struct ez_report *report = &comparison->reports[side];
	const char *folder = comparison->folders[side];

	if (report->ends_empty)
		ez_names_format(&gate->reasons, "The latest run in %s recorded nothing.", folder);
	else if (has_later_failure(folder, report))
		ez_names_format(&gate->reasons,
				"The latest measurement in %s failed or was interrupted; to judge "
				"the earlier runs, remove %s/" EZ_UNFINISHED "*.",
				folder, folder);
	else if (report->has_steps)
		ez_names_format(&gate->reasons,
				"The latest run in %s started ranks more than once; measure each "
				"step by itself.",
				folder);
	else if (report->jobs.skipped.count > 0)
		ez_names_format(&gate->reasons, "%s has files that cannot be read.", folder);
	else if (!ez_find_measure(&report->measures, gate->event))
		ez_names_format(&gate->reasons, "It was not counted in %s.", folder);
	else
		return true;
	return false;
}

/* A region that was misspelt or renamed would otherwise go unwatched. */
static bool judged_each_pattern(const struct ez_comparison *comparison,
				const struct ez_measure *measure, struct ez_gate *gate)
{
	for (size_t i = 0; i < comparison->patterns.count; i++) {
		const char *pattern = comparison->patterns.names[i];
		bool judged = false;
		for (size_t j = 0; !judged && j < comparison->change_count; j++) {
			const struct ez_change *change = &comparison->changes[j];
			judged = change->measure == measure && ez_is_paired(change->pair) &&
				 ez_pair_matches(change->pair, pattern);
		}
		if (!judged) {
			ez_names_format(&gate->reasons,
					"No region that matches '%s' has it on both sides.",
					pattern);
			return false;
		}
	}
	return true;
}

static enum ez_gate_result apply(struct ez_comparison *comparison, struct ez_gate *gate)
{
	if (!is_whole(comparison, EZ_BASE, gate) || !is_whole(comparison, EZ_NEW, gate))
		return EZ_CANNOT_JUDGE;

	const struct ez_measure *measure =
		ez_find_measure(&comparison->reports[EZ_NEW].measures, gate->event);
	enum ez_gate_result result = EZ_NOT_GATED;
	size_t compared = 0, unpaired = 0;
	for (size_t i = 0; i < comparison->change_count; i++) {
		struct ez_change *change = &comparison->changes[i];
		if (change->measure != measure)
			continue;
		if (!ez_is_paired(change->pair)) {
			unpaired++;
			continue;
		}
		const enum ez_gate_result own = judge(comparison, change, gate);
		change->gate = worse(change->gate, own);
		result = worse(result, own);
		compared++;
	}
	if (compared == 0) {
		ez_names_format(&gate->reasons, "No region has it on both sides.");
		return EZ_CANNOT_JUDGE;
	}
	if (!judged_each_pattern(comparison, measure, gate))
		result = worse(result, EZ_CANNOT_JUDGE);
	if (result == EZ_PASSED)
		ez_names_format(&gate->reasons, "It compared %s.",
				ez_counted(compared, "region").text);
	if (unpaired > 0)
		ez_names_format(&gate->reasons, "It left out %s that only one side has.",
				ez_counted(unpaired, "region").text);
	return result;
}

static void add_verdict(struct ez_names *verdicts, const struct ez_gate *gate)
{
	static const char *const words[] = {[EZ_PASSED] = "passes",
					    [EZ_CANNOT_JUDGE] = "fails, since it cannot judge",
					    [EZ_REGRESSED] = "fails"};
	char *text = ez_format("The gate %s=%g%% %s.", gate->event, 100 * gate->limit,
			       words[gate->result]);

	for (size_t i = 0; i < gate->reasons.count && i < MOST_REASONS; i++)
		ez_append(&text, " %s", gate->reasons.names[i]);
	if (gate->reasons.count > MOST_REASONS)
		ez_append(&text, " And %zu more.", gate->reasons.count - MOST_REASONS);
	ez_names_add(verdicts, text);
	free(text);
}

enum ez_gate_result ez_apply_gates(struct ez_comparison *comparison)
{
	enum ez_gate_result worst = EZ_NOT_GATED;

	for (size_t i = 0; i < comparison->gate_count; i++) {
		struct ez_gate *gate = &comparison->gates[i];
		gate->result = apply(comparison, gate);
		add_verdict(&comparison->verdicts, gate);
		worst = worse(worst, gate->result);
	}
	return worst;
}
