#include "report/adder.h"

#include "common/lists.h"
#include "report/results.h"

/* The sum of one thread's tallies, for one result. */
struct pending {
	struct ez_region *region;
	size_t result;
	const struct ez_tally *latest_tally;
	bool is_helper;
	struct ez_row row;
};

struct ez_adder {
	struct ez_run *run;
	struct ez_regions *all_regions;
	struct ez_measures *measures;
	struct ez_measure *no_events;

	/* The file that is being added, and what its indexes stand for */
	const struct ez_process *process;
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

/* Makes sure that the run has the region. */
static struct ez_region *enter(struct ez_region *region)
{
	if (region->latest.attendance_count == 0)
		EZ_APPEND(region->latest.attendances, region->latest.attendance_count);
	return region;
}

/* Makes sure that the run has the result. */
static struct ez_result *result_for(struct ez_region *region, struct ez_measure *measure)
{
	struct ez_result *result = ez_result_of(region, measure);
	if (!result) {
		result = EZ_APPEND(region->results, region->result_count);
		*result = (struct ez_result){.region = region, .measure = measure};
	}
	if (result->row_count == 0)
		EZ_APPEND(result->rows, result->row_count);
	return result;
}

/* Whether the region took in every thread of the process, and not just those that called it. */
static bool takes_all_threads(const struct ez_region *region, const struct ez_tally *tally)
{
	return tally->all_threads || region->kind == EZ_WHOLE_RUN;
}

static void attend(struct ez_attendance *sum, const struct ez_attendance *more)
{
	sum->intervals += more->intervals;
	sum->threads += more->threads;
	sum->threads_alive += more->threads_alive;
	sum->has_workers |= more->has_workers;
}

static void count_attendance(const struct ez_adder *adder, struct ez_region *region,
			     const struct ez_tally *tally)
{
	const struct ez_run *run = adder->run;
	struct ez_region_in_run *latest = &region->latest;
	struct ez_attendance more = {.intervals = tally->intervals};
	if (latest->process != adder->process) {
		latest->process = adder->process;
		const int64_t alive = adder->process->thread_count;
		latest->threads_unseen = takes_all_threads(region, tally) || alive < 0 ? 0 : alive;
		more.threads_alive = (uint64_t)latest->threads_unseen;
	}
	if (latest->thread != run->thread_count) {
		latest->thread = run->thread_count;
		more.threads = 1;
		more.threads_alive += latest->threads_unseen-- <= 0;
		more.has_workers = adder->thread->number > 0;
	}
	attend(latest->attendances, &more);
	if (run->view == EZ_BY_REGION)
		return;

	const uint32_t group = (uint32_t)run->group_count - 1;
	if (latest->attendances[latest->attendance_count - 1].group != group)
		EZ_APPEND(latest->attendances, latest->attendance_count)->group = group;
	if (run->view == EZ_BY_THREAD)
		more.threads_alive = more.threads;
	attend(&latest->attendances[latest->attendance_count - 1], &more);
}

static void add_row(struct ez_adder *adder, const struct ez_tally *tally,
		    struct ez_measure *measure, const struct ez_row *row)
{
	struct ez_region *region = adder->regions[tally->region];
	struct ez_result *result = result_for(region, measure);
	if (!result->pending) {
		*EZ_APPEND(adder->pending, adder->pending_count) = (struct pending){
			.region = region,
			.result = (size_t)(result - region->results),
			.is_helper = adder->thread->of_mpi && takes_all_threads(region, tally)};
		result->pending = adder->pending_count;
	}
	/* A tally may have an event twice, under two spellings; or both counted and dropped. */
	struct pending *pending = &adder->pending[result->pending - 1];
	if (pending->latest_tally != tally)
		ez_add_tally(&pending->row, row);
	pending->latest_tally = tally;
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

/* Adds the tally's count of one term of a ratio to the row. Returns false if it has none. */
static bool add_term(const struct ez_adder *adder, const struct ez_tally *tally, size_t ratio,
		     enum ez_ratio_term term, struct ez_row *row)
{
	for (size_t i = 0; i < tally->count_count; i++) {
		const struct ez_count *count = &tally->counts[i];
		if (count->outcome != EZ_FAILED &&
		    adder->events[count->event]->terms[ratio] & term) {
			*(term == EZ_DIVIDEND ? &row->total : &row->divisor) += count->total;
			if (count->outcome == EZ_ESTIMATED)
				row->estimated = tally->intervals;
			return true;
		}
	}
	return false;
}

/* Only within a tally do two events cover the same intervals. */
static void add_ratios(struct ez_adder *adder, const struct ez_tally *tally)
{
	for (size_t i = 0; i < adder->measures->ratio_count; i++) {
		struct ez_measure *measure = adder->measures->ratios[i];
		struct ez_row row = {.counted = tally->intervals};
		if (add_term(adder, tally, i, EZ_DIVIDEND, &row) &&
		    add_term(adder, tally, i, EZ_DIVISOR, &row) &&
		    (!measure->ratio->second_divisor ||
		     add_term(adder, tally, i, EZ_SECOND_DIVISOR, &row)))
			add_row(adder, tally, measure, &row);
	}
}

static void add_tally(struct ez_adder *adder, const struct ez_tally *tally)
{
	struct ez_run *run = adder->run;
	const struct ez_process *process = adder->process;
	struct ez_region *region = enter(adder->regions[tally->region]);
	count_attendance(adder, region, tally);
	run->lacks_programs |= region->kind == EZ_WHOLE_RUN && process->launch_lacks_programs;
	if (tally->cause)
		count_trouble(&run->failures, tally->cause, tally->cause, NULL, tally->intervals);
	if (tally->count_count == 0) {
		add_row(adder, tally, adder->no_events,
			&(struct ez_row){.failed = tally->intervals});
		return;
	}

	const bool spins = process->openmp_spins && adder->thread->of_openmp;
	region->latest.includes_spinning |= spins && takes_all_threads(region, tally);
	for (size_t i = 0; i < tally->count_count; i++) {
		struct ez_measure *event = adder->events[tally->counts[i].event];
		const struct ez_row row = row_of(&tally->counts[i], tally->intervals);
		add_row(adder, tally, event, &row);
		run->may_spin |= spins && event->grows_while_spinning;
	}
	add_ratios(adder, tally);
	for (size_t i = 0; i < process->recording->drop_count; i++)
		add_row(adder, tally, adder->drops[i],
			&(struct ez_row){.dropped = tally->intervals});
}

/* Adds the thread to the row of the whole job, or of its host; and to that of its group. */
static void add_pending(const struct ez_adder *adder, const struct pending *pending)
{
	struct ez_run *run = adder->run;
	struct ez_result *result = &pending->region->results[pending->result];
	const struct ez_measure *measure = result->measure;
	const uint32_t thread = (uint32_t)run->thread_count - 1;
	result->pending = 0;
	run->has_helpers |= pending->is_helper;

	if (measure->kind == EZ_NODE_WIDE && !result->by_host)
		result->by_host = EZ_ZEROED(run->host_count, struct ez_row);
	ez_add_thread(result->by_host ? &result->by_host[adder->host] : result->rows, &pending->row,
		      measure, thread, pending->is_helper);
	if (run->view == EZ_BY_REGION)
		return;

	const uint32_t attendance = (uint32_t)pending->region->latest.attendance_count - 1;
	if (result->rows[result->row_count - 1].attendance != attendance)
		EZ_APPEND(result->rows, result->row_count)->attendance = attendance;
	ez_add_thread(&result->rows[result->row_count - 1], &pending->row, measure, thread,
		      pending->is_helper && run->view != EZ_BY_THREAD);
}

static void add_thread(struct ez_adder *adder, const struct ez_recorded_thread *thread)
{
	struct ez_run *run = adder->run;
	const struct ez_group group = {adder->process, (int64_t)thread->number,
				       !adder->process->finished};
	*EZ_APPEND(run->threads, run->thread_count) = group;
	if (run->view == EZ_BY_THREAD)
		*EZ_APPEND(run->groups, run->group_count) = group;
	run->needs_threads |= thread->number > 0;
	run->shares_threads |= thread->shared_by > 1;

	adder->thread = thread;
	adder->pending_count = 0;
	for (size_t i = 0; i < thread->tally_count; i++)
		add_tally(adder, &thread->tallies[i]);
	for (size_t i = 0; i < adder->pending_count; i++)
		add_pending(adder, &adder->pending[i]);
}

static void add_mark(struct ez_run *run, const struct ez_mark *mark, struct ez_region *const *named)
{
	struct ez_region *region =
		mark->named_region == EZ_UNKNOWN ? NULL : named[mark->named_region];
	if (region)
		region->latest.misused = true;
	char *key = ez_format("%zu %s", region ? region->number : SIZE_MAX, mark->cause);
	struct ez_trouble *trouble =
		count_trouble(&run->marks, key, mark->cause, mark->name, mark->count);
	free(key);
	trouble->region = region;
	if (!trouble->kind)
		trouble->kind = ez_copy(mark->kind);
}

static void match_events(struct ez_adder *adder, const struct ez_recording *recording)
{
	adder->events = EZ_ZEROED(recording->event_count, struct ez_measure *);
	for (size_t i = 0; i < recording->event_count; i++)
		adder->events[i] = ez_event_measure(adder->measures, &recording->events[i]);

	adder->drops = EZ_ZEROED(recording->drop_count, struct ez_measure *);
	for (size_t i = 0; i < recording->drop_count; i++) {
		const struct ez_drop *drop = &recording->drops[i];
		adder->drops[i] = ez_event_measure(adder->measures,
						   &(struct ez_event_info){.name = drop->name});
		const char *name = adder->drops[i]->name;
		count_trouble(&adder->run->drops, name, drop->cause, name, 1);
	}
}

void ez_add_process(struct ez_adder *adder, const struct ez_process *process, size_t host)
{
	const struct ez_recording *recording = process->recording;
	adder->process = process;
	adder->host = host;
	adder->regions = ez_match_regions(adder->all_regions, process);
	match_events(adder, recording);

	/* One that is still open has no tally, but its children may. */
	struct ez_region *const *named = adder->regions + recording->site_count;
	for (size_t i = 0; i < recording->named_count; i++)
		enter(named[i]);
	for (size_t i = 0; i < recording->thread_count; i++) {
		const struct ez_recorded_thread *thread = &recording->threads[i];
		if (thread->tally_count > 0)
			add_thread(adder, thread);
		for (size_t j = 0; j < thread->mark_count; j++)
			add_mark(adder->run, &thread->marks[j], named);
	}
	free(adder->regions);
	free(adder->events);
	free(adder->drops);
}

struct ez_adder *ez_start_adding(struct ez_run *run, struct ez_regions *regions,
				 struct ez_measures *measures)
{
	struct ez_adder *adder = EZ_ZEROED(1, struct ez_adder);
	*adder = (struct ez_adder){.run = run, .all_regions = regions, .measures = measures};
	adder->no_events = ez_event_measure(measures, &(struct ez_event_info){0});
	return adder;
}

static void add_hosts(const struct ez_run *run, struct ez_result *result)
{
	for (size_t i = 0; result->by_host && i < run->host_count; i++)
		ez_add_part(result->rows, &result->by_host[i], result->measure,
			    result->by_host[i].maximum_at);
	free(result->by_host);
	result->by_host = NULL;
}

void ez_finish_adding(struct ez_adder *adder)
{
	/* A run that recorded nothing has no rows at all. */
	for (size_t i = 0; adder->run->thread_count > 0 && i < adder->all_regions->count; i++) {
		struct ez_region *region = adder->all_regions->all[i];
		if (region->latest.attendances && region->latest.attendances->intervals == 0)
			result_for(region, adder->no_events);
		for (size_t j = 0; j < region->result_count; j++)
			add_hosts(adder->run, &region->results[j]);
	}
	free(adder->pending);
	free(adder);
}
