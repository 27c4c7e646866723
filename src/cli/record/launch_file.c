/* The launch's own file: the whole run and the simulator's functions, or else a placeholder. */
#include "cli/record/record.h"

#include "cli/simulate/simulation.h"
#include "record/collector/file.h"
#include "record/event_record.h"
#include "record/usage_events.h"

#define WHOLE_RUN_NAME "(whole run)"

/* What the outermost nested regions have counted of each event. */
static struct in_regions {
	uint64_t count;
	bool unknown;
} in_regions[EZPM_MAX_EVENTS];

static bool has_marks;

/* Threads that run at the same time all see the same clock, and the same node. */
static bool is_shared_by_threads(const struct ez_event *event)
{
	return event->node_wide ||
	       (event->family == EZ_FAMILY_ACCOUNT && event->account == EZ_WALL_CLOCK);
}

/* Returns false if the tally has no exact count of the event. */
static bool add_count(const struct rec_recording *recording, const struct rec_tally *tally,
		      const struct ez_event *event, uint64_t *sum)
{
	for (unsigned i = 0; event && i < tally->column_count; i++) {
		const struct rec_column *column = &tally->columns[i];
		if (column->quality == REC_EXACT &&
		    ez_same_name(rec_at(recording, REC_EVENT, column->event)->event.name,
				 rec_event_name(event))) {
			*sum += rec_valid_sums(tally, i)->total;
			return true;
		}
	}
	return false;
}

static uint64_t count_in_thread(const struct rec_recording *recording, size_t thread,
				const struct ez_event *event, bool *unknown)
{
	const struct rec_list *tallies = &recording->by_thread[thread].tallies;
	uint64_t own = 0, serial = 0;

	for (size_t i = 0; i < tallies->count; i++) {
		const struct rec_tally *tally = &tallies->items[i].copy->tally;
		const struct rec_node *node = rec_node_of(recording, tally);
		if (node->region == REC_NONE || rec_intervals(tally) == 0)
			continue;
		const struct rec_region *region =
			&rec_at(recording, REC_REGION, node->region)->region;
		if (region->kind == REC_NESTED && region->parent == REC_NONE)
			*unknown |= !add_count(recording, tally, event,
					       node->all_threads ? &serial : &own);
	}
	/* Only in a plain thread can its own regions overlap those of the main thread. */
	*unknown |= own && serial &&
		    rec_at(recording, REC_THREAD, (int64_t)thread)->thread.role == REC_OTHER;
	return own + serial;
}

void rec_note_regions(const struct rec_launch *launch, const struct rec_recording *recording)
{
	has_marks |= recording->lists[REC_THREAD].count > 0;
	for (unsigned i = 0; launch->request->whole_run && i < launch->total_count; i++) {
		const struct ez_event *event = launch->totals[i].event;
		const bool shared = event && is_shared_by_threads(event);
		struct in_regions *sum = &in_regions[i];
		uint64_t count = 0;
		for (size_t thread = 0; thread < recording->lists[REC_THREAD].count; thread++) {
			const uint64_t own =
				count_in_thread(recording, thread, event, &sum->unknown);
			count = !shared ? count + own : own > count ? own : count;
		}
		/* Nothing tells whether two processes ran side by side. */
		sum->unknown |= shared && count && sum->count;
		sum->count += count;
	}
}

static json_t *event_json(const struct rec_total *total)
{
	if (total->event) {
		const struct rec_event record = rec_describe_event(total->event);
		return rec_event_json(rec_event_name(total->event), &record);
	}
	struct rec_event record = {0};
	snprintf(record.unit, sizeof(record.unit), "%s",
		 ez_same_name(total->name, REC_PEAK_MEMORY) ? "bytes" : "ns");
	for (size_t i = 0; total->name[i]; i++)
		record.meaning[i] = ez_lower_character(total->name[i]);
	return rec_event_json(record.meaning, &record);
}

/* self may be null. */
static json_t *count_json(json_int_t event, uint64_t count, const uint64_t *self)
{
	json_t *number = rec_count_json(count);

	return json_pack("[IOOoo*]", event, number, number, number,
			 self ? rec_count_json(*self) : NULL);
}

static json_int_t append(json_t *tables, const char *table, json_t *entry)
{
	json_t *list = json_object_get(tables, table);

	json_array_append_new(list, entry);
	return (json_int_t)json_array_size(list) - 1;
}

static json_t *start_tally(json_t *tables, const char *name, const char *kind)
{
	return json_pack("{sI si s[]}", "region",
			 append(tables, "regions", rec_region_json(name, REC_NONE, kind)),
			 "intervals", 1, "exact");
}

static json_t *whole_run_json(const struct rec_launch *launch, json_t *tables)
{
	json_t *tally = start_tally(tables, WHOLE_RUN_NAME, "whole-run");

	json_object_set_new(tally, "failed", json_array());
	for (unsigned i = 0; i < launch->total_count; i++) {
		const struct rec_total *total = &launch->totals[i];
		const uint64_t self = total->count - in_regions[i].count;
		const bool has_self = !in_regions[i].unknown && self <= total->count;
		const json_int_t cause =
			total->quality == REC_EXACT
				? REC_NONE
				: append(tables, "causes", rec_text_json(total->cause.text));
		if (total->quality == REC_ABSENT) {
			const char *name =
				total->event ? rec_event_name(total->event) : total->name;
			append(tables, "dropped",
			       json_pack("{so sI sb}", "name", rec_text_json(name), "cause", cause,
					 "conflict", total->conflict));
			continue;
		}
		const json_int_t event = append(tables, "events", event_json(total));
		if (total->quality == REC_EXACT)
			append(tally, "exact",
			       count_json(event, total->count, has_self ? &self : NULL));
		else
			append(tally, "failed", json_pack("[II]", event, cause));
	}
	return tally;
}

/* The events have the indexes that whole_run_json has given them. */
static json_t *function_json(const struct rec_launch *launch,
			     const struct ez_simulated_counts *function, json_t *tables)
{
	json_t *tally = start_tally(tables, function->name, "function");
	json_int_t event = 0;

	for (unsigned i = 0; i < launch->total_count; i++) {
		if (launch->totals[i].quality == REC_ABSENT)
			continue;
		const uint64_t count =
			ez_simulated_count(launch->totals[i].event, function->counts);
		append(tally, "exact", count_json(event++, count, &count));
	}
	return tally;
}

static struct ez_simulated_totals take_simulated(struct rec_launch *launch, json_t *head)
{
	const struct ez_simulated_totals simulated =
		ez_read_simulated_totals(launch->simulator_folder);

	for (unsigned i = 0; i < launch->total_count; i++) {
		struct rec_total *total = &launch->totals[i];
		if (total->quality == REC_EXACT)
			total->count = ez_simulated_count(total->event, simulated.whole_run.counts);
	}
	if (simulated.unfinished)
		append(head, "incomplete",
		       json_sprintf(
			       "the whole run lacks %zu simulated process(es), killed or still "
			       "running at the end",
			       simulated.unfinished));
	json_object_set_new(head, "busy_threads", rec_count_json(simulated.busy_threads));
	return simulated;
}

static bool is_crowded(struct rec_launch *launch)
{
	bool crowded = false;

	for (struct rec_total *total = launch->totals; total < launch->totals + launch->total_count;
	     total++) {
		if (launch->cannot_share && has_marks && total->quality == REC_EXACT &&
		    total->event && total->event->family == EZ_FAMILY_CORE)
			rec_crowd_out(total);
		crowded |= total->crowded;
	}
	return crowded;
}

int rec_write_launch_file(struct rec_launch *launch, json_t *head, const char *path)
{
	const bool whole_run = launch->request->whole_run;
	const bool has_counts = whole_run && launch->has_ended && !launch->not_started;
	json_t *tables = json_pack("{s[] s[] s[] s[] s[] s[] s[] s[]}", "places", "modules",
				   "sites", "regions", "events", "causes", "dropped", "refused");
	struct ez_simulated_totals simulated = {0};
	struct rec_file file;

	if (has_counts && launch->simulator_folder)
		simulated = take_simulated(launch, head);
	json_object_set_new(head, "placeholder", json_boolean(!whole_run));
	json_object_set_new(head, "outside", json_boolean(whole_run));
	json_object_set_new(head, "crowded", json_boolean(has_counts && is_crowded(launch)));
	rec_file_start(&file, head);
	if (has_counts) {
		json_t *tallies = json_pack("[o]", whole_run_json(launch, tables));
		for (size_t i = 0; i < simulated.function_count; i++)
			json_array_append_new(
				tallies, function_json(launch, &simulated.functions[i], tables));
		rec_file_add_thread(&file,
				    json_pack("{si si si ss s[] so s[]}", "thread", 0, "tid",
					      launch->identity.pid, "shared_by", 1, "role", "main",
					      "tallies", "region_tallies", tallies, "marks"));
	}
	ez_simulated_totals_free(&simulated);
	return rec_file_finish(&file, tables, path);
}
