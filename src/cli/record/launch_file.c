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

/* Returns false if the tally has no exact count of the event. Its name is as a file has it. */
static bool add_count(const json_t *tables, const json_t *tally, const char *event, uint64_t *sum)
{
	const json_t *count;
	size_t i;

	json_array_foreach(json_object_get(tally, "exact"), i, count)
	{
		const json_t *counted = rec_entry(tables, "events", json_array_get(count, 0));
		const json_t *total = json_array_get(count, 1);
		if (event && counted && ez_same_name(ez_json_text_at(counted, "name"), event)) {
			*sum += (uint64_t)json_integer_value(total);
			return json_is_integer(total);
		}
	}
	return false;
}

static uint64_t count_in_thread(const json_t *tables, const json_t *thread, const char *event,
				bool *unknown)
{
	uint64_t own = 0, serial = 0;
	const json_t *tally;
	size_t i;

	json_array_foreach(json_object_get(thread, "region_tallies"), i, tally)
	{
		const json_t *region =
			rec_entry(tables, "regions", json_object_get(tally, "region"));
		if (json_is_null(json_object_get(region, "parent")) &&
		    strcmp(ez_json_text_at(region, "kind"), "nested") == 0)
			*unknown |=
				!add_count(tables, tally, event,
					   json_object_get(tally, "all_threads") ? &serial : &own);
	}
	/* Only in a plain thread can its own regions overlap those of the main thread. */
	*unknown |= own && serial && strcmp(ez_json_text_at(thread, "role"), "other") == 0;
	return own + serial;
}

void rec_note_regions(const struct rec_launch *launch, const struct rec_recording *recording)
{
	const json_t *threads = json_object_get(recording->tables, "threads");

	has_marks |= json_array_size(threads) > 0;
	for (unsigned i = 0; launch->request->whole_run && i < launch->total_count; i++) {
		const struct ez_event *event = launch->totals[i].event;
		const bool shared = event && is_shared_by_threads(event);
		json_auto_t *name = rec_text_json(event ? rec_event_name(event) : NULL);
		struct in_regions *sum = &in_regions[i];
		uint64_t count = 0;
		for (size_t thread = 0; thread < json_array_size(threads); thread++) {
			const uint64_t own =
				count_in_thread(recording->tables, json_array_get(threads, thread),
						json_string_value(name), &sum->unknown);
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

static json_t *start_tally(json_t *tables, const char *name, const char *kind)
{
	return json_pack("{sI si s[]}", "region",
			 rec_append(tables, "regions", rec_region_json(name, REC_NONE, kind)),
			 "intervals", 1, "exact");
}

static json_t *whole_run_json(const struct rec_launch *launch, json_t *tables)
{
	json_t *tally = start_tally(tables, WHOLE_RUN_NAME, "whole-run");

	for (unsigned i = 0; i < launch->total_count; i++) {
		const struct rec_total *total = &launch->totals[i];
		const uint64_t self = total->count - in_regions[i].count;
		const bool has_self = !in_regions[i].unknown && self <= total->count;
		const json_int_t cause =
			total->quality == REC_EXACT
				? REC_NONE
				: rec_append(tables, "causes", rec_text_json(total->cause.text));
		if (total->quality == REC_ABSENT) {
			const char *name =
				total->event ? rec_event_name(total->event) : total->name;
			rec_append(tables, "dropped", rec_drop_json(name, cause, total->conflict));
			continue;
		}
		const json_int_t event = rec_append(tables, "events", event_json(total));
		if (total->quality == REC_EXACT)
			rec_append(tally, "exact",
				   count_json(event, total->count, has_self ? &self : NULL));
		else
			rec_append(tally, "failed", json_pack("[II]", event, cause));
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
		rec_append(tally, "exact", count_json(event++, count, &count));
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
		rec_append(head, "incomplete",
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
	json_auto_t *tables = rec_empty_tables();
	struct ez_simulated_totals simulated = {0};

	if (has_counts && launch->simulator_folder)
		simulated = take_simulated(launch, head);
	json_object_set_new(head, "placeholder", json_boolean(!whole_run));
	json_object_set_new(head, "outside", json_boolean(whole_run));
	json_object_set_new(head, "crowded", json_boolean(has_counts && is_crowded(launch)));
	if (has_counts) {
		json_t *tallies = json_pack("[o]", whole_run_json(launch, tables));
		for (size_t i = 0; i < simulated.function_count; i++)
			json_array_append_new(
				tallies, function_json(launch, &simulated.functions[i], tables));
		rec_append(tables, "threads",
			   json_pack("{si si si ss s[] so s[]}", "thread", 0, "tid",
				     launch->identity.pid, "shared_by", 1, "role", "main",
				     "tallies", "region_tallies", tallies, "marks"));
	}
	ez_simulated_totals_free(&simulated);
	return rec_write_file(path, head, tables);
}
