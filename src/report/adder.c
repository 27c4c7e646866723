#include "report/adder.h"

#include <stdlib.h>
#include <string.h>

#include "lib/text.h"
#include "report/lists.h"
#include "report/rows.h"

enum meaning {
	CYCLES,
	INSTRUCTIONS,
	FLOPS,
	FLOPS_SINGLE,
	FLOPS_DOUBLE,
	WALL_CLOCK,
	TASK_CLOCK,
	MEANINGS /* also for an event with none */
};

static const char *const meanings[MEANINGS] = {"cycles",       "instructions", "flops",
					       "flops-single", "flops-double", "wall-clock",
					       "task-clock"};

static const struct ratio {
	const char *name;
	enum meaning dividend, divisor;
} ratios[] = {
	{"IPC", INSTRUCTIONS, CYCLES},
	{"FLOP/s", FLOPS, WALL_CLOCK},
	{"FLOP/CPU-s", FLOPS, TASK_CLOCK},
	{"SP-FLOP/s", FLOPS_SINGLE, WALL_CLOCK},
	{"SP-FLOP/CPU-s", FLOPS_SINGLE, TASK_CLOCK},
	{"DP-FLOP/s", FLOPS_DOUBLE, WALL_CLOCK},
	{"DP-FLOP/CPU-s", FLOPS_DOUBLE, TASK_CLOCK},
};

/* The measures start with the ratios, and then this one. */
#define RATIOS (sizeof(ratios) / sizeof(*ratios))
#define NO_EVENTS RATIOS

struct ez_adder {
	struct ez_report *report;
	json_t *measure_numbers, *host_numbers, *drop_numbers, *failure_numbers;
	size_t tally_number, touched_count;
	struct ez_series **touched; /* by the thread that is being added */

	/* What the indexes of the file that is being added stand for. */
	const struct ez_recording *recording;
	size_t host, *region_of_site, *measure_of_event, *measure_of_drop;
	enum meaning *meaning_of_event;
};

static size_t measure_of(struct ez_adder *adder, const char *name)
{
	struct ez_report *report = adder->report;
	char *key = ez_copy(name);
	ez_lower(key, name, strlen(name));
	size_t number = NO_EVENTS + 1 + ez_number_of(adder->measure_numbers, key);
	free(key);
	if (number == report->measure_count)
		EZ_APPEND(report->measures, report->measure_count)->name = ez_copy(name);
	return number;
}

static bool has_intervals(const struct ez_row *row)
{
	return row->counted || row->failed || row->dropped;
}

static struct ez_row *pending_row(struct ez_adder *adder, struct ez_series *series)
{
	if (!has_intervals(&series->pending))
		*EZ_APPEND(adder->touched, adder->touched_count) = series;
	return &series->pending;
}

/* Null if the tally has had this measure already, under another spelling. */
static struct ez_row *row_for(struct ez_adder *adder, struct ez_region_totals *totals,
			      size_t measure)
{
	while (totals->series_count <= measure)
		*EZ_APPEND(totals->series, totals->series_count) = NULL;
	if (!totals->series[measure])
		totals->series[measure] = ez_need(calloc(1, sizeof(struct ez_series)));
	struct ez_series *series = totals->series[measure];
	if (series->last_tally == adder->tally_number)
		return NULL;
	series->measure = measure;
	series->last_tally = adder->tally_number;
	return pending_row(adder, series);
}

static void note_trouble(json_t *numbers, struct ez_trouble **troubles, size_t *count,
			 const char *event, const char *cause, uint64_t times)
{
	size_t number = ez_number_of(numbers, event ? event : cause);
	if (number == *count)
		*EZ_APPEND(*troubles, *count) =
			(struct ez_trouble){ez_copy(event), ez_copy(cause), 0};
	(*troubles)[number].count += times;
}

static void add_count(struct ez_row *row, const struct ez_count *count, uint64_t intervals)
{
	struct ez_row more = {.failed = intervals};
	if (count->outcome != EZ_FAILED)
		more = (struct ez_row){.counted = intervals,
				       .estimated = count->outcome == EZ_ESTIMATED ? intervals : 0,
				       .interval_minimum = count->minimum,
				       .interval_maximum = count->maximum};
	ez_add_intervals(row, &more);
	row->total += count->total;
}

/* Only within a tally do two events cover the same intervals. */
static void add_ratios(struct ez_adder *adder, struct ez_region_totals *totals,
		       const struct ez_count *const *having, uint64_t intervals)
{
	for (size_t i = 0; i < RATIOS; i++) {
		const struct ez_count *dividend = having[ratios[i].dividend];
		const struct ez_count *divisor = having[ratios[i].divisor];
		if (!dividend || !divisor)
			continue;
		struct ez_row *row = row_for(adder, totals, i);
		row->total += dividend->total;
		row->divisor += divisor->total;
		row->counted += intervals;
		if (dividend->outcome == EZ_ESTIMATED || divisor->outcome == EZ_ESTIMATED)
			row->estimated += intervals;
	}
}

static void add_tally(struct ez_adder *adder, const struct ez_tally *tally)
{
	struct ez_report *report = adder->report;
	struct ez_region_totals *totals = &report->totals[adder->region_of_site[tally->site]];
	adder->tally_number++;
	pending_row(adder, &totals->calls)->counted += tally->intervals;
	if (tally->cause)
		note_trouble(adder->failure_numbers, &report->failures, &report->failure_count,
			     NULL, tally->cause, tally->intervals);
	if (tally->count_count == 0) {
		row_for(adder, totals, NO_EVENTS)->failed += tally->intervals;
		return;
	}

	const struct ez_count *having[MEANINGS + 1] = {0};
	for (size_t i = 0; i < tally->count_count; i++) {
		const struct ez_count *count = &tally->counts[i];
		struct ez_row *row = row_for(adder, totals, adder->measure_of_event[count->event]);
		if (row)
			add_count(row, count, tally->intervals);
		const enum meaning meaning = adder->meaning_of_event[count->event];
		if (count->outcome != EZ_FAILED && !having[meaning])
			having[meaning] = count;
	}
	add_ratios(adder, totals, having, tally->intervals);

	for (size_t i = 0; i < adder->recording->drop_count; i++) {
		struct ez_row *row = row_for(adder, totals, adder->measure_of_drop[i]);
		if (row)
			row->dropped += tally->intervals;
	}
}

static void close_group(struct ez_series *series)
{
	if (has_intervals(&series->latest))
		ez_pack_row(&series->rows, &series->latest);
	series->latest = (struct ez_row){0};
}

static void close_thread(struct ez_adder *adder, struct ez_series *series)
{
	const struct ez_report *report = adder->report;
	const enum ez_kind kind = report->measures[series->measure].kind;
	const uint32_t thread = (uint32_t)report->thread_count - 1;
	const uint32_t group = (uint32_t)report->group_count - 1;
	const struct ez_row *own = &series->pending;

	if (kind == EZ_NODE_WIDE) {
		if (!series->by_host)
			series->by_host = EZ_ZEROED(report->host_count, struct ez_row *);
		if (!series->by_host[adder->host])
			series->by_host[adder->host] = ez_need(calloc(1, sizeof(*own)));
		ez_add_thread(series->by_host[adder->host], own, kind, thread);
	} else {
		ez_add_thread(&series->all, own, kind, thread);
	}
	if (report->view != EZ_BY_REGION) {
		if (series->latest.group != group)
			close_group(series);
		series->latest.group = group;
		ez_add_thread(&series->latest, own, kind, thread);
	}
	series->pending = (struct ez_row){0};
}

static void add_thread(struct ez_adder *adder, const struct ez_process *process,
		       const struct ez_recorded_thread *thread)
{
	struct ez_report *report = adder->report;
	const struct ez_thread_id id = {process, (int64_t)thread->number, !process->finished};
	*EZ_APPEND(report->threads, report->thread_count) = id;
	if (report->view == EZ_BY_THREAD)
		*EZ_APPEND(report->groups, report->group_count) = id;
	report->needs_threads |= thread->number > 0;
	report->shares_threads |= thread->shared_by > 1;

	adder->touched_count = 0;
	for (size_t i = 0; i < thread->tally_count; i++)
		add_tally(adder, &thread->tallies[i]);
	for (size_t i = 0; i < adder->touched_count; i++)
		close_thread(adder, adder->touched[i]);
}

static void match_events(struct ez_adder *adder)
{
	struct ez_report *report = adder->report;
	const struct ez_recording *recording = adder->recording;
	for (size_t i = 0; i < recording->event_count; i++) {
		const struct ez_event_info *event = &recording->events[i];
		adder->measure_of_event[i] = measure_of(adder, event->name);
		struct ez_measure *measure = &report->measures[adder->measure_of_event[i]];
		if (!measure->unit)
			measure->unit = ez_copy(event->unit);
		if (event->node_wide)
			measure->kind = EZ_NODE_WIDE;

		enum meaning meaning = event->meaning ? 0 : MEANINGS;
		while (meaning < MEANINGS && strcmp(event->meaning, meanings[meaning]) != 0)
			meaning++;
		adder->meaning_of_event[i] = meaning;
	}
	for (size_t i = 0; i < recording->drop_count; i++) {
		adder->measure_of_drop[i] = measure_of(adder, recording->drops[i].name);
		note_trouble(adder->drop_numbers, &report->drops, &report->drop_count,
			     report->measures[adder->measure_of_drop[i]].name,
			     recording->drops[i].cause, 1);
	}
}

void ez_add_recording(struct ez_adder *adder, const struct ez_process *process,
		      const struct ez_recording *recording)
{
	struct ez_report *report = adder->report;
	adder->recording = recording;
	adder->host = ez_number_of(adder->host_numbers, process->host);
	adder->region_of_site = EZ_ZEROED(recording->site_count, size_t);
	adder->measure_of_event = EZ_ZEROED(recording->event_count, size_t);
	adder->meaning_of_event = EZ_ZEROED(recording->event_count, enum meaning);
	adder->measure_of_drop = EZ_ZEROED(recording->drop_count, size_t);

	for (size_t i = 0; i < recording->site_count; i++)
		adder->region_of_site[i] =
			ez_region_of(&report->regions, &recording->sites[i], process->caller_depth);
	while (report->total_count < report->regions.count)
		EZ_APPEND(report->totals, report->total_count)->calls.measure = NO_EVENTS;
	match_events(adder);
	for (size_t i = 0; i < recording->thread_count; i++)
		if (recording->threads[i].tally_count > 0)
			add_thread(adder, process, &recording->threads[i]);

	free(adder->region_of_site);
	free(adder->measure_of_event);
	free(adder->meaning_of_event);
	free(adder->measure_of_drop);
	adder->recording = NULL;
}

struct ez_adder *ez_start_adding(struct ez_report *report)
{
	struct ez_adder *adder = EZ_ZEROED(1, struct ez_adder);
	*adder = (struct ez_adder){.report = report,
				   .measure_numbers = json_object(),
				   .host_numbers = json_object(),
				   .drop_numbers = json_object(),
				   .failure_numbers = json_object()};
	for (size_t i = 0; i < report->job->process_count; i++)
		ez_number_of(adder->host_numbers, report->job->processes[i].host);
	report->host_count = json_object_size(adder->host_numbers);

	for (size_t i = 0; i < RATIOS; i++)
		*EZ_APPEND(report->measures, report->measure_count) = (struct ez_measure){
			ez_copy(ratios[i].name), NULL, EZ_RATIO, ratios[i].divisor != CYCLES};
	EZ_APPEND(report->measures, report->measure_count)->kind = EZ_PER_THREAD;
	return adder;
}

static void add_hosts(const struct ez_report *report, struct ez_series *series)
{
	for (size_t i = 0; series->by_host && i < report->host_count; i++) {
		const struct ez_row *host = series->by_host[i];
		if (host)
			ez_add_thread(&series->all, host, EZ_PER_THREAD, host->maximum_at);
		free(series->by_host[i]);
	}
	free(series->by_host);
}

/* Closes the gaps, and moves the ratios behind the events. */
static void finish_region(const struct ez_report *report, struct ez_region_totals *totals)
{
	struct ez_series **by_measure = totals->series;
	const size_t size = totals->series_count;
	totals->series = NULL;
	totals->series_count = 0;
	close_group(&totals->calls);
	for (size_t i = 0; i < size; i++) {
		struct ez_series *series = by_measure[(i + RATIOS) % size];
		if (series) {
			close_group(series);
			add_hosts(report, series);
			*EZ_APPEND(totals->series, totals->series_count) = series;
		}
	}
	free(by_measure);
}

void ez_finish_adding(struct ez_adder *adder)
{
	for (size_t i = 0; i < adder->report->total_count; i++)
		finish_region(adder->report, &adder->report->totals[i]);
	json_decref(adder->measure_numbers);
	json_decref(adder->host_numbers);
	json_decref(adder->drop_numbers);
	json_decref(adder->failure_numbers);
	free(adder->touched);
	free(adder);
}
