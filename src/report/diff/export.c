/* A comparison as JSON or CSV. docs/formats.md explains each field. */
#include <math.h>

#include "report/diff/comparison.h"
#include "report/fields.h"

/* clang-format off */
#define SIDE_FIELDS(FIELD, prefix, side) \
	FIELD(prefix##runs, ez_json_whole(true, total->sides[side].count)) \
	FIELD(prefix##median, ez_json_real(total->sides[side].median)) \
	FIELD(prefix##spread, ez_json_real(total->sides[side].spread))

#define CHANGE_FIELDS(FIELD) \
	FIELD(region, ez_json_text(region->name)) \
	FIELD(base_region, ez_json_text(base ? base->name : NULL)) \
	FIELD(event, ez_json_text(change->measure->name)) \
	FIELD(unit, ez_json_text(change->measure->unit)) \
	SIDE_FIELDS(FIELD, base_, EZ_BASE) \
	SIDE_FIELDS(FIELD, new_, EZ_NEW) \
	FIELD(change, ez_json_real(total->interval.change)) \
	FIELD(p, ez_json_real(total->interval.p)) \
	FIELD(finding, json_string(findings[total->finding])) \
	FIELD(gate, ez_json_text(gate_results[change->gate])) \
	FIELD(flags, ez_json_flags(change->flags)) \
	FIELD(kind, json_string(ez_region_kind_names[region->kind])) \
	FIELD(change_low, ez_json_real(total->interval.low)) \
	FIELD(change_high, ez_json_real(total->interval.high)) \
	FIELD(base_calls, ez_json_real(has_calls ? change->calls[EZ_BASE] : NAN)) \
	FIELD(new_calls, ez_json_real(has_calls ? change->calls[EZ_NEW] : NAN)) \
	FIELD(call_change, ez_json_real(call ? call->interval.change : NAN)) \
	FIELD(call_change_low, ez_json_real(call ? call->interval.low : NAN)) \
	FIELD(call_change_high, ez_json_real(call ? call->interval.high : NAN))
/* clang-format on */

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
	json_t *head = json_object(), *gates = json_array();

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

void ez_export_diff(const struct ez_comparison *comparison, bool json)
{
	struct ez_writer rows = EZ_START_ROWS(CHANGE_FIELDS, json ? head_of(comparison) : NULL);

	for (size_t i = 0; i < comparison->change_count; i++) {
		const struct ez_change *change = &comparison->changes[i];
		const struct ez_difference *total = &change->total, *call = change->per_call;
		const struct ez_region *region = change->pair->region;
		const struct ez_region *base = change->pair->sides[EZ_BASE];
		const bool has_calls = region->kind != EZ_FUNCTION && region->kind != EZ_WHOLE_RUN;
		EZ_PUT_ROW(&rows, CHANGE_FIELDS);
	}
	ez_finish_rows(&rows);
}
