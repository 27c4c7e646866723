#include "report/adder.h"

#include "common/lists.h"
#include "report/formulas.h"
#include "report/rows.h"

/* The sum of one thread's tallies, for one series. */
struct pending {
	struct ez_region_totals *totals;
	size_t series;
	const struct ez_tally *latest_tally;
	bool is_helper;
	struct ez_row row;
};

struct ez_adder {
	struct ez_report *report;
	struct ez_formulas *formulas;
	const struct ez_measure *no_events;
	json_t *host_numbers;

	/* The file that is being added, and what its indexes stand for */
	const struct ez_process *process;
	const struct ez_recording *recording;
	size_t host;
	struct ez_region **regions;
	struct ez_measure **events, **drops;

	/* The thread that is being added */
	const struct ez_recorded_thread *thread;
	size_t pending_count;
	struct pending *pending;
};

static struct ez_trouble *count_trouble(struct ez_troubles *troubles, const char *key,
					const char *cause, const char *name, uint64_t times)
{
	if (!troubles->numbers)
		troubles->numbers = json_object();
	const size_t number = ez_number_of(troubles->numbers, key);
	if (number == troubles->count)
		*EZ_APPEND(troubles->all, troubles->count) =
			(struct ez_trouble){.cause = ez_copy(cause), .name = ez_copy(name)};
	troubles->all[number].count += times;
	return &troubles->all[number];
}

static struct ez_series *series_of(struct ez_region_totals *totals,
				   const struct ez_measure *measure)
{
	for (size_t i = 0; i < totals->series_count; i++)
		if (totals->series[i].measure == measure)
			return &totals->series[i];
	struct ez_series *series = EZ_APPEND(totals->series, totals->series_count);
	series->measure = measure;
	return series;
}

static struct ez_region_totals *totals_of(const struct ez_adder *adder, size_t index_in_file)
{
	const struct ez_region *region = adder->regions[index_in_file];
	adder->report->totals[region->number].region = region;
	return &adder->report->totals[region->number];
}

/* Whether the region took in every thread of the process, and not just those that called it. */
static bool takes_all_threads(const struct ez_region_totals *totals, const struct ez_tally *tally)
{
	return tally->all_threads || totals->region->kind == EZ_WHOLE_RUN;
}

static void add_row(struct ez_adder *adder, struct ez_region_totals *totals,
		    const struct ez_tally *tally, const struct ez_measure *measure,
		    const struct ez_row *row)
{
	struct ez_series *series = series_of(totals, measure);
	if (!series->pending) {
		*EZ_APPEND(adder->pending, adder->pending_count) = (struct pending){
			.totals = totals,
			.series = (size_t)(series - totals->series),
			.is_helper = adder->thread->of_mpi && takes_all_threads(totals, tally)};
		series->pending = adder->pending_count;
	}
	/* A tally may have an event twice, under two spellings; or both counted and dropped. */
	struct pending *pending = &adder->pending[series->pending - 1];
	if (pending->latest_tally == tally)
		return;
	pending->latest_tally = tally;
	ez_add_intervals(&pending->row, row);
	pending->row.total += row->total;
	pending->row.self += row->self; /* or a ratio's divisor */
}

static void count_attendance(struct ez_adder *adder, struct ez_region_totals *totals,
			     const struct ez_tally *tally)
{
	const struct ez_report *report = adder->report;
	const bool takes_all = takes_all_threads(totals, tally);
	struct ez_attendance more = {.intervals = tally->intervals};
	if (totals->latest_process != adder->process) {
		totals->latest_process = adder->process;
		const int64_t alive = adder->process->thread_count;
		totals->threads_unseen = takes_all || alive < 0 ? 0 : alive;
		more.threads_alive = (uint64_t)totals->threads_unseen;
	}
	if (totals->latest_thread != report->thread_count) {
		more.threads = 1;
		more.threads_alive += totals->threads_unseen-- <= 0;
		more.has_workers = adder->thread->number > 0;
	}
	totals->latest_thread = report->thread_count;

	struct ez_attendance *sums[] = {&totals->all, NULL};
	if (report->view != EZ_BY_REGION) {
		const uint32_t group = (uint32_t)report->group_count - 1;
		if (totals->group_count == 0 ||
		    totals->groups[totals->group_count - 1].group != group)
			EZ_APPEND(totals->groups, totals->group_count)->group = group;
		sums[1] = &totals->groups[totals->group_count - 1];
	}
	for (size_t i = 0; i < 2 && sums[i]; i++) {
		sums[i]->intervals += more.intervals;
		sums[i]->threads += more.threads;
		sums[i]->threads_alive += more.threads_alive;
		sums[i]->has_workers |= more.has_workers;
	}
	if (report->view == EZ_BY_THREAD)
		sums[1]->threads = sums[1]->threads_alive = 1;
}

static struct ez_row row_of(const struct ez_count *count, uint64_t intervals)
{
	if (count->outcome == EZ_FAILED)
		return (struct ez_row){.failed = intervals};
	return (struct ez_row){.total = count->total,
			       .self = count->self,
			       .counted = intervals,
			       .estimated = count->outcome == EZ_ESTIMATED ? intervals : 0,
			       .interval_minimum = count->minimum,
			       .interval_maximum = count->maximum};
}

static void add_tally(struct ez_adder *adder, const struct ez_tally *tally)
{
	struct ez_report *report = adder->report;
	struct ez_region_totals *totals = totals_of(adder, tally->region);
	count_attendance(adder, totals, tally);
	report->lacks_programs |=
		totals->region->kind == EZ_WHOLE_RUN && adder->process->launch_lacks_programs;
	if (tally->cause)
		count_trouble(&report->failures, tally->cause, tally->cause, NULL,
			      tally->intervals);
	if (tally->count_count == 0) {
		add_row(adder, totals, tally, adder->no_events,
			&(struct ez_row){.failed = tally->intervals});
		return;
	}

	const bool spins = adder->process->openmp_spins && adder->thread->of_openmp;
	totals->includes_spinning |= spins && takes_all_threads(totals, tally);
	struct ez_row row;
	for (size_t i = 0; i < tally->count_count; i++) {
		const struct ez_measure *event = adder->events[tally->counts[i].event];
		row = row_of(&tally->counts[i], tally->intervals);
		add_row(adder, totals, tally, event, &row);
		report->may_spin |= spins && event->grows_while_spinning;
	}
	const struct ez_measure *ratio;
	for (size_t at = 0; (ratio = ez_next_ratio(adder->formulas, tally, &at, &row));)
		add_row(adder, totals, tally, ratio, &row);
	for (size_t i = 0; i < adder->recording->drop_count; i++)
		add_row(adder, totals, tally, adder->drops[i],
			&(struct ez_row){.dropped = tally->intervals});
}

static void add_own_row(struct ez_row *row, const struct ez_row *own,
			const struct ez_measure *measure, uint32_t thread, bool is_helper)
{
	if (is_helper)
		ez_add_helper(row, own, measure);
	else if (measure->kind == EZ_NODE_WIDE)
		ez_keep_largest(row, own, measure, thread);
	else
		ez_add_part(row, own, measure, thread);
}

static void add_pending(struct ez_adder *adder, const struct pending *pending)
{
	struct ez_report *report = adder->report;
	struct ez_series *series = &pending->totals->series[pending->series];
	const uint32_t thread = (uint32_t)report->thread_count - 1;
	series->pending = 0;
	report->has_helpers |= pending->is_helper;

	struct ez_row *sum = &series->all;
	if (series->measure->kind == EZ_NODE_WIDE) {
		if (!series->by_host)
			series->by_host = EZ_ZEROED(report->host_count, struct ez_row);
		sum = &series->by_host[adder->host];
	}
	add_own_row(sum, &pending->row, series->measure, thread, pending->is_helper);
	if (report->view == EZ_BY_REGION)
		return;
	const uint32_t group = (uint32_t)report->group_count - 1;
	if (series->row_count == 0 || series->rows[series->row_count - 1].group != group)
		EZ_APPEND(series->rows, series->row_count)->group = group;
	add_own_row(&series->rows[series->row_count - 1], &pending->row, series->measure, thread,
		    pending->is_helper && report->view != EZ_BY_THREAD);
}

static void add_thread(struct ez_adder *adder, const struct ez_recorded_thread *thread)
{
	struct ez_report *report = adder->report;
	const struct ez_thread_id id = {adder->process, (int64_t)thread->number,
					!adder->process->finished};
	*EZ_APPEND(report->threads, report->thread_count) = id;
	if (report->view == EZ_BY_THREAD)
		*EZ_APPEND(report->groups, report->group_count) = id;
	report->needs_threads |= thread->number > 0;
	report->shares_threads |= thread->shared_by > 1;

	adder->thread = thread;
	adder->pending_count = 0;
	for (size_t i = 0; i < thread->tally_count; i++)
		add_tally(adder, &thread->tallies[i]);
	for (size_t i = 0; i < adder->pending_count; i++)
		add_pending(adder, &adder->pending[i]);
}

static void add_mark(struct ez_adder *adder, const struct ez_mark *mark)
{
	struct ez_region_totals *totals = NULL;
	if (mark->named_region != EZ_UNKNOWN) {
		totals =
			totals_of(adder, adder->recording->site_count + (size_t)mark->named_region);
		totals->misused = true;
	}
	char *key = ez_format("%zu %s", totals ? totals->region->number : SIZE_MAX, mark->cause);
	struct ez_trouble *trouble =
		count_trouble(&adder->report->marks, key, mark->cause, mark->name, mark->count);
	free(key);
	trouble->region = totals ? totals->region : NULL;
	if (!trouble->kind)
		trouble->kind = ez_copy(mark->kind);
}

static void match_events(struct ez_adder *adder)
{
	struct ez_report *report = adder->report;
	const struct ez_recording *recording = adder->recording;
	adder->events = EZ_ZEROED(recording->event_count, struct ez_measure *);
	for (size_t i = 0; i < recording->event_count; i++)
		adder->events[i] = ez_event_measure(report->measures, &recording->events[i]);
	ez_formulas_use_events(adder->formulas, adder->events, recording->event_count);

	adder->drops = EZ_ZEROED(recording->drop_count, struct ez_measure *);
	for (size_t i = 0; i < recording->drop_count; i++) {
		const struct ez_drop *drop = &recording->drops[i];
		adder->drops[i] = ez_event_measure(report->measures,
						   &(struct ez_event_info){.name = drop->name});
		const char *name = adder->drops[i]->name;
		count_trouble(&report->drops, name, drop->cause, name, 1);
	}
}

void ez_add_recording(struct ez_adder *adder, const struct ez_process *process,
		      const struct ez_recording *recording)
{
	struct ez_report *report = adder->report;
	adder->process = process;
	adder->recording = recording;
	adder->host = ez_number_of(adder->host_numbers, process->host);
	adder->regions = ez_match_regions(report->regions, recording, process->caller_depth);
	while (report->total_count < report->regions->count)
		EZ_APPEND(report->totals, report->total_count);
	/* One that is still open has no tally, but its children may. */
	for (size_t i = 0; i < recording->named_count; i++)
		totals_of(adder, recording->site_count + i);
	match_events(adder);

	for (size_t i = 0; i < recording->thread_count; i++) {
		const struct ez_recorded_thread *thread = &recording->threads[i];
		if (thread->tally_count > 0)
			add_thread(adder, thread);
		for (size_t j = 0; j < thread->mark_count; j++)
			add_mark(adder, &thread->marks[j]);
	}
	free(adder->regions);
	free(adder->events);
	free(adder->drops);
}

struct ez_adder *ez_start_adding(struct ez_report *report)
{
	struct ez_adder *adder = EZ_ZEROED(1, struct ez_adder);
	adder->report = report;
	adder->formulas = ez_formulas_new(report->measures);
	adder->no_events = ez_event_measure(report->measures, &(struct ez_event_info){0});
	adder->host_numbers = json_object();
	for (size_t i = 0; i < report->job->process_count; i++)
		ez_number_of(adder->host_numbers, report->job->processes[i].host);
	report->host_count = json_object_size(adder->host_numbers);
	return adder;
}

static int by_measure(const void *first, const void *second)
{
	return ez_compare_measures(((const struct ez_series *)first)->measure,
				   ((const struct ez_series *)second)->measure);
}

static void add_hosts(const struct ez_report *report, struct ez_series *series)
{
	for (size_t i = 0; series->by_host && i < report->host_count; i++)
		ez_add_part(&series->all, &series->by_host[i], series->measure,
			    series->by_host[i].maximum_at);
	free(series->by_host);
}

void ez_finish_adding(struct ez_adder *adder)
{
	for (size_t i = 0; i < adder->report->total_count; i++) {
		struct ez_region_totals *totals = &adder->report->totals[i];
		if (totals->region && totals->series_count == 0)
			series_of(totals, adder->no_events);
		for (size_t j = 0; j < totals->series_count; j++)
			add_hosts(adder->report, &totals->series[j]);
		EZ_SORT(totals->series, totals->series_count, by_measure);
	}
	ez_formulas_free(adder->formulas);
	json_decref(adder->host_numbers);
	free(adder->pending);
	free(adder);
}
