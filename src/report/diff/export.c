/* A comparison as JSON or CSV. docs/formats.md explains each field. */
#include <math.h>

#include "common/json.h"
#include "report/diff/comparison.h"
#include "report/fields.h"

static const char *const gate_results[] = {[EZ_NOT_GATED] = NULL,
					   [EZ_PASSED] = "passed",
					   [EZ_CANNOT_JUDGE] = "cannot-judge",
					   [EZ_REGRESSED] = "regressed"};

static const char *const findings[] = {
	[EZ_NOISE] = "noise",	      [EZ_HIGHER] = "higher",
	[EZ_LOWER] = "lower",	      [EZ_TOO_FEW_RUNS] = "too-few-runs",
	[EZ_NOT_EXACT] = "not-exact", [EZ_NOT_COMPARABLE] = "not-comparable",
	[EZ_ONLY_BASE] = "only-base", [EZ_ONLY_NEW] = "only-new"};

static json_t *labels_of(const struct ez_side *side)
{
	const struct ez_run *latest = side->report.latest;

	return latest ? ez_names_json(&latest->job->processes->labels) : json_array();
}

static json_t *head_of(const struct ez_comparison *comparison)
{
	const struct ez_side *base = &comparison->sides[EZ_BASE], *new = &comparison->sides[EZ_NEW];
	json_t *head = ez_json_document(), *gates = json_array();

	for (size_t i = 0; i < comparison->request->gate_count; i++) {
		const struct ez_gate *gate = &comparison->request->gates[i];
		json_array_append_new(gates,
				      json_pack("{s:o, s:o, s:s, s:f, s:s, s:o}", "event",
						ez_json_text(gate->event), "region",
						ez_json_text(gate->region), "fails",
						gate->below ? "below" : "above", "limit",
						gate->limit, "result", gate_results[gate->result],
						"reasons", ez_names_json(&gate->reasons)));
	}
	json_object_set_new(head, "base", ez_json_text(base->name));
	json_object_set_new(head, "new", ez_json_text(new->name));
	json_object_set_new(head, "base_labels", labels_of(base));
	json_object_set_new(head, "new_labels", labels_of(new));
	json_object_set_new(head, "took_turns", json_boolean(comparison->sides->took_turns));
	json_object_set_new(head, "runs_needed", json_integer(EZ_RUNS_NEEDED));
	json_object_set_new(head, "gates", gates);
	json_object_set_new(head, "notes", ez_names_json(&comparison->notes));
	return head;
}

static void put_calls(struct ez_writer *rows, const struct ez_change *change)
{
	const struct ez_difference *call = change->per_call;
	const bool has_calls = change->pair->region->kind != EZ_FUNCTION &&
			       change->pair->region->kind != EZ_WHOLE_RUN;

	for (int side = 0; side < EZ_SIDES; side++)
		ez_put_real(rows, has_calls ? change->calls[side] : NAN);
	ez_put_real(rows, call ? call->interval.change : NAN);
	ez_put_real(rows, call ? call->interval.low : NAN);
	ez_put_real(rows, call ? call->interval.high : NAN);
}

void ez_export_diff(const struct ez_comparison *comparison, bool json)
{
	static const char *const fields[] = {"region",
					     "base_region",
					     "event",
					     "unit",
					     "base_runs",
					     "base_median",
					     "base_spread",
					     "new_runs",
					     "new_median",
					     "new_spread",
					     "change",
					     "p",
					     "finding",
					     "gate",
					     "flags",
					     "kind",
					     "change_low",
					     "change_high",
					     "base_calls",
					     "new_calls",
					     "call_change",
					     "call_change_low",
					     "call_change_high",
					     NULL};
	struct ez_writer *rows = ez_start_rows(fields, json ? head_of(comparison) : NULL);

	for (size_t i = 0; i < comparison->change_count; i++) {
		const struct ez_change *change = &comparison->changes[i];
		const struct ez_difference *total = &change->total;
		const struct ez_region *base = change->pair->sides[EZ_BASE];
		ez_put_text(rows, change->pair->region->name);
		ez_put_text(rows, base ? base->name : NULL);
		ez_put_text(rows, change->measure->name);
		ez_put_text(rows, change->measure->unit);
		for (int side = 0; side < EZ_SIDES; side++) {
			ez_put_whole(rows, true, total->sides[side].count);
			ez_put_real(rows, total->sides[side].median);
			ez_put_real(rows, total->sides[side].spread);
		}
		ez_put_real(rows, total->interval.change);
		ez_put_real(rows, total->interval.p);
		ez_put_text(rows, findings[total->finding]);
		ez_put_text(rows, gate_results[change->gate]);
		ez_put_flags(rows, change->flags);
		ez_put_text(rows, ez_region_kind_names[change->pair->region->kind]);
		ez_put_real(rows, total->interval.low);
		ez_put_real(rows, total->interval.high);
		put_calls(rows, change);
	}
	ez_finish_rows(rows);
}
