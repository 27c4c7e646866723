/* A comparison as JSON or CSV. docs/measuring.md explains each field. */
#include "common/json.h"
#include "report/diff/comparison.h"
#include "report/diff/rank_test.h"
#include "report/fields.h"

static const char *const gate_results[] = {[EZ_NOT_GATED] = NULL,
					   [EZ_PASSED] = "passed",
					   [EZ_CANNOT_JUDGE] = "cannot-judge",
					   [EZ_REGRESSED] = "regressed"};

static json_t *head_of(const struct ez_comparison *comparison)
{
	json_t *head = ez_json_document(), *gates = json_array();

	for (size_t i = 0; i < comparison->gate_count; i++) {
		const struct ez_gate *gate = &comparison->gates[i];
		json_array_append_new(
			gates, json_pack("{s:o, s:f, s:s, s:o}", "event", ez_json_text(gate->event),
					 "limit", gate->limit, "result", gate_results[gate->result],
					 "reasons", ez_names_json(&gate->reasons)));
	}
	json_object_set_new(head, "base", ez_json_text(comparison->folders[EZ_BASE]));
	json_object_set_new(head, "new", ez_json_text(comparison->folders[EZ_NEW]));
	json_object_set_new(head, "runs_needed", json_integer(EZ_RUNS_NEEDED));
	json_object_set_new(head, "gates", gates);
	json_object_set_new(head, "notes", ez_names_json(&comparison->notes));
	return head;
}

void ez_export_diff(const struct ez_comparison *comparison, bool json)
{
	static const char *const fields[] = {"region",	   "base_region", "event",	 "unit",
					     "base_runs",  "base_median", "base_spread", "new_runs",
					     "new_median", "new_spread",  "change",	 "p",
					     "finding",	   "gate",	  "flags",	 NULL};
	static const char *const findings[] = {
		[EZ_NOISE] = "noise",	      [EZ_HIGHER] = "higher",
		[EZ_LOWER] = "lower",	      [EZ_TOO_FEW_RUNS] = "too-few-runs",
		[EZ_NOT_EXACT] = "not-exact", [EZ_ONLY_BASE] = "only-base",
		[EZ_ONLY_NEW] = "only-new"};
	struct ez_writer *rows = ez_start_rows(fields, json ? head_of(comparison) : NULL);

	for (size_t i = 0; i < comparison->change_count; i++) {
		const struct ez_change *change = &comparison->changes[i];
		const struct ez_region *base = change->pair->sides[EZ_BASE];
		ez_put_text(rows, change->pair->region->name);
		ez_put_text(rows, base ? base->name : NULL);
		ez_put_text(rows, change->measure->name);
		ez_put_text(rows, change->measure->unit);
		for (int side = 0; side < EZ_SIDES; side++) {
			ez_put_whole(rows, true, change->sides[side].runs.count);
			ez_put_real(rows, change->sides[side].runs.median);
			ez_put_real(rows, change->sides[side].runs.spread);
		}
		ez_put_real(rows, change->change);
		ez_put_real(rows, change->p);
		ez_put_text(rows, findings[change->finding]);
		ez_put_text(rows, gate_results[change->gate]);
		ez_put_flags(rows, change->sides[EZ_BASE].flags | change->sides[EZ_NEW].flags);
	}
	ez_finish_rows(rows);
}
