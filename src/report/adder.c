/* Folds one file's tallies after another into a run's rows. */
#include "common/json.h"
#include "common/lists.h"
#include "report/report.h"

/* A thread's tallies are sorted by region, as it may have several in one. */
struct sorted_tally {
	struct ez_region *region;
	const struct ez_tally *tally;
};

/* The sum of one thread's tallies, for one measure in one region. */
struct own_row {
	struct ez_measure *measure;
	const struct ez_tally *latest_tally;
	bool is_helper;
	struct ez_row row;
};

struct adder {
	struct ez_run *run;
	struct ez_measures *measures;

	/* The file, and what its indexes stand for */
	const struct ez_process *process;
	size_t host;
	struct ez_region **regions;
	struct ez_measure **events, **drops;

	/* The thread and the region that are being added */
	const struct ez_recorded_thread *thread;
	struct ez_region *region;
	bool joins_job, joins_group; /* whether it adds to their rows */
	size_t own_count;
	struct own_row *own; /* has room for each measure of the file, and no_events */
};

/* Adds to the member unit of the key's entry. Takes error, which is that entry if there is none. */
static void count_error(json_t *errors, const char *key, json_t *error, const char *unit,
			uint64_t times)
{
	if (!json_object_get(errors, key))
		json_object_set_nocheck(errors, key, error);
	json_decref(error);
	error = json_object_get(errors, key);
	times += (uint64_t)ez_json_number_at(error, unit);
	json_object_set_new(error, unit, json_integer((json_int_t)times));
}

/* Makes sure that the run has the region. */
static struct ez_region *add_to_run(struct ez_region *region)
{
	if (region->in_run.callers_count == 0)
		EZ_APPEND(region->in_run.callers, region->in_run.callers_count);
	return region;
}

/* Makes sure that the run has the result. */
static struct ez_result *result_for(struct ez_region *region, struct ez_measure *measure)
{
	struct ez_result *result = ez_add_result(region, measure);
	if (result->row_count == 0)
		EZ_APPEND(result->rows, result->row_count);
	return result;
}

/* Whether the region took in every thread of the process, and not just those that called it. */
static bool takes_all_threads(const struct ez_region *region, const struct ez_tally *tally)
{
	return tally->all_threads || region->kind == EZ_WHOLE_RUN || region->kind == EZ_FUNCTION;
}

static void add_callers(struct ez_callers *sum, const struct ez_callers *more)
{
	sum->intervals += more->intervals;
	sum->threads++;
	sum->threads_alive += more->threads_alive;
	sum->has_workers |= more->has_workers;
}

static void count_callers(const struct adder *adder, bool takes_all, uint64_t intervals)
{
	const struct ez_run *run = adder->run;
	struct ez_region_in_run *in_run = &add_to_run(adder->region)->in_run;
	struct ez_callers more = {.intervals = intervals, .has_workers = adder->thread->number > 0};
	if (in_run->process != adder->process) {
		in_run->process = adder->process;
		const int64_t alive = adder->process->thread_count;
		in_run->threads_unseen = takes_all || alive < 0 ? 0 : (uint64_t)alive;
		more.threads_alive = in_run->threads_unseen;
	}
	if (in_run->threads_unseen > 0)
		in_run->threads_unseen--;
	else
		more.threads_alive++;
	if (adder->joins_job)
		add_callers(in_run->callers, &more);
	if (!adder->joins_group)
		return;

	const uint32_t group = (uint32_t)run->group_count - 1;
	if (in_run->callers[in_run->callers_count - 1].group != group)
		EZ_APPEND(in_run->callers, in_run->callers_count)->group = group;
	if (run->view == EZ_BY_THREAD)
		more.threads_alive = 1;
	add_callers(&in_run->callers[in_run->callers_count - 1], &more);
}

static void add_row(struct adder *adder, const struct ez_tally *tally, struct ez_measure *measure,
		    const struct ez_row *row)
{
	size_t index = 0;
	while (index < adder->own_count && adder->own[index].measure != measure)
		index++;
	if (index == adder->own_count)
		adder->own[adder->own_count++] =
			(struct own_row){.measure = measure,
					 .is_helper = adder->thread->of_mpi &&
						      takes_all_threads(adder->region, tally)};
	/* A tally may have an event twice, under two spellings; or both counted and dropped. */
	struct own_row *own = &adder->own[index];
	if (own->latest_tally != tally)
		ez_add_tally(&own->row, row);
	own->latest_tally = tally;
}

static struct ez_row row_of(const struct ez_count *count, uint64_t intervals)
{
	if (count->kind == EZ_FAILED)
		return (struct ez_row){.failed = intervals};
	return (struct ez_row){.total = count->total,
			       .self = count->self,
			       .lacks_self = count->lacks_self,
			       .counted = intervals,
			       .estimated = count->kind == EZ_ESTIMATED ? intervals : 0,
			       .interval_minimum = count->minimum,
			       .interval_maximum = count->maximum};
}

/* Adds the tally's count of one term of a ratio to the row. Returns false if it has none. */
static bool add_term(const struct adder *adder, const struct ez_tally *tally, size_t ratio,
		     enum ez_ratio_term term, struct ez_row *row)
{
	for (size_t i = 0; i < tally->count_count; i++) {
		const struct ez_count *count = &tally->counts[i];
		if (count->kind != EZ_FAILED && adder->events[count->event]->terms[ratio] & term) {
			*(term == EZ_DIVIDEND ? &row->total : &row->divisor) += count->total;
			if (count->kind == EZ_ESTIMATED)
				row->estimated = tally->intervals;
			return true;
		}
	}
	return false;
}

/* Only within a tally do two events cover the same intervals. */
static void add_ratios(struct adder *adder, const struct ez_tally *tally)
{
	for (size_t i = 0; i < adder->measures->ratio_count; i++) {
		struct ez_measure *measure = adder->measures->ratios[i];
		if (!(measure->terms_seen & EZ_DIVIDEND && measure->terms_seen & EZ_DIVISOR))
			continue;
		struct ez_row row = {.counted = tally->intervals};
		if (add_term(adder, tally, i, EZ_DIVIDEND, &row) &&
		    add_term(adder, tally, i, EZ_DIVISOR, &row) &&
		    (!measure->ratio->second_divisor ||
		     add_term(adder, tally, i, EZ_SECOND_DIVISOR, &row)))
			add_row(adder, tally, measure, &row);
	}
}

static void add_tally(struct adder *adder, const struct ez_tally *tally)
{
	if (tally->count_count == 0) {
		add_row(adder, tally, adder->measures->no_events,
			&(struct ez_row){.failed = tally->intervals});
		return;
	}

	const struct ez_process *process = adder->process;
	const bool openmp = process->openmp_spins && (adder->thread->of_openmp || process->outside);
	adder->region->in_run.includes_spinning |= (openmp || process->mpi_spins) &&
						   takes_all_threads(adder->region, tally) &&
						   adder->region->kind != EZ_FUNCTION;
	for (size_t i = 0; i < tally->count_count; i++) {
		struct ez_measure *event = adder->events[tally->counts[i].event];
		const struct ez_row row = row_of(&tally->counts[i], tally->intervals);
		add_row(adder, tally, event, &row);
		adder->run->openmp_spins |= openmp && event->grows_while_spinning;
		adder->run->mpi_spins |= process->mpi_spins && event->grows_while_spinning;
	}
	add_ratios(adder, tally);
	for (size_t i = 0; i < adder->process->recording->drop_count; i++)
		add_row(adder, tally, adder->drops[i],
			&(struct ez_row){.dropped = tally->intervals});
}

/* Adds the thread to the row of the whole job, or of its host; and to that of its group. */
static void add_own_row(const struct adder *adder, const struct own_row *own)
{
	struct ez_run *run = adder->run;
	struct ez_result *result = result_for(adder->region, own->measure);
	const uint32_t thread = (uint32_t)run->thread_count - 1;
	run->has_helpers |= own->is_helper;

	/* Only the totals of a per-thread event are sums over the threads' lives. */
	const bool by_host = own->measure->kind == EZ_NODE_WIDE;
	const bool of_life = !adder->joins_job && own->measure->kind == EZ_PER_THREAD &&
			     !own->measure->is_wall_clock;
	if ((by_host || of_life) && !result->parts)
		result->parts = EZ_ZEROED(json_object_size(run->hosts), struct ez_row);
	if (adder->joins_job || of_life)
		ez_add_thread(by_host	? &result->parts[adder->host]
			      : of_life ? result->parts
					: result->rows,
			      &own->row, own->measure, thread, own->is_helper);
	if (!adder->joins_group)
		return;

	const uint32_t callers = (uint32_t)adder->region->in_run.callers_count - 1;
	if (result->rows[result->row_count - 1].callers != callers)
		EZ_APPEND(result->rows, result->row_count)->callers = callers;
	ez_add_thread(&result->rows[result->row_count - 1], &own->row, own->measure, thread,
		      own->is_helper && run->view != EZ_BY_THREAD);
}

/* Under --by thread, the threads' own rows stand in for the outside file's, if there are any. */
static bool has_group(const struct ez_run *run, const struct ez_process *process)
{
	return run->view == EZ_BY_RANK ||
	       (run->view == EZ_BY_THREAD && !(process->outside && process->all_threads));
}

static void choose_rows(struct adder *adder, const struct ez_tally *tally)
{
	const struct ez_recording *recording = adder->process->recording;
	const bool of_thread = tally->region >= recording->site_count &&
			       recording->named[tally->region - recording->site_count].of_thread;

	adder->joins_job = !of_thread;
	adder->joins_group = of_thread ? adder->run->view == EZ_BY_THREAD
				       : has_group(adder->run, adder->process);
	adder->region->in_run.thread_lives += of_thread;
}

/* Takes the tallies of the first one's region, and returns how many those were. */
static size_t add_region(struct adder *adder, const struct sorted_tally *sorted, size_t count)
{
	struct ez_region *region = sorted->region;
	adder->region = region;
	adder->run->lacks_programs |=
		region->kind == EZ_WHOLE_RUN && adder->process->launch_lacks_programs;
	choose_rows(adder, sorted->tally);
	adder->own_count = 0;
	uint64_t intervals = 0;
	size_t taken = 0;
	for (; taken < count && sorted[taken].region == region; taken++) {
		intervals += sorted[taken].tally->intervals;
		add_tally(adder, sorted[taken].tally);
	}
	count_callers(adder, takes_all_threads(region, sorted->tally), intervals);
	ez_reserve_results(region, adder->own_count);
	for (size_t i = 0; i < adder->own_count; i++)
		add_own_row(adder, &adder->own[i]);
	return taken;
}

static int by_region(const void *left, const void *right)
{
	const struct sorted_tally *first = left, *second = right;
	const int order = EZ_COMPARE(first->region->number, second->region->number);
	return order ? order : EZ_COMPARE(first->tally, second->tally);
}

static void add_thread(struct adder *adder, const struct ez_recorded_thread *thread)
{
	struct ez_run *run = adder->run;
	const struct ez_process *process = adder->process;
	const struct ez_group group = {process,
				       process->outside ? EZ_UNKNOWN : (int64_t)thread->number,
				       !process->finished};
	*EZ_APPEND(run->threads, run->thread_count) = group;
	run->outside_count += process->outside;
	if (run->view == EZ_BY_THREAD && has_group(run, process))
		*EZ_APPEND(run->groups, run->group_count) = group;
	run->needs_threads |= thread->number > 0;
	run->shares_threads |= thread->shared_by > 1;

	adder->thread = thread;
	EZ_AUTO struct sorted_tally *sorted = EZ_ZEROED(thread->tally_count, struct sorted_tally);
	for (size_t i = 0; i < thread->tally_count; i++) {
		const struct ez_tally *tally = &thread->tallies[i];
		sorted[i] = (struct sorted_tally){adder->regions[tally->region], tally};
		if (tally->cause)
			count_error(run->failures, tally->cause,
				    json_pack("{so}", "cause", ez_json_text(tally->cause)),
				    "intervals", tally->intervals);
	}
	EZ_SORT(sorted, thread->tally_count, by_region);
	for (size_t done = 0; done < thread->tally_count;)
		done += add_region(adder, sorted + done, thread->tally_count - done);
}

static void add_mark(struct ez_run *run, const struct ez_mark *mark, struct ez_region *const *named)
{
	struct ez_region *region = mark->region == EZ_UNKNOWN ? NULL : named[mark->region];
	if (region)
		region->in_run.misused = true;
	EZ_AUTO char *key = ez_format("%zu %s", region ? region->number : SIZE_MAX, mark->cause);
	count_error(run->marks, key,
		    json_pack("{so so so so}", "name", ez_json_text(mark->name), "kind",
			      ez_json_text(mark->kind), "region",
			      ez_json_text(region ? region->name : NULL), "cause",
			      ez_json_text(mark->cause)),
		    "count", mark->count);
}

/*
 * Under --all-threads, a region may be opened both in serial code and under "omp master". The other
 * threads then have its serial calls, and so seem to have been counted throughout.
 */
static void find_calls_without_workers(const struct adder *adder)
{
	enum {
		ALL_THREADS = 1,
		MAIN_ALONE = 2,
		WORKER_ALONE = 4
	};
	const struct ez_recording *recording = adder->process->recording;
	const size_t count = recording->site_count + recording->named_count;
	EZ_AUTO unsigned *calls = EZ_ZEROED(count, unsigned);

	for (size_t i = 0; i < recording->thread_count; i++) {
		const struct ez_recorded_thread *thread = &recording->threads[i];
		const unsigned alone = thread->number == 0 ? MAIN_ALONE : WORKER_ALONE;
		for (size_t j = 0; j < thread->tally_count; j++)
			calls[thread->tallies[j].region] |=
				thread->tallies[j].all_threads ? ALL_THREADS : alone;
	}
	for (size_t i = 0; i < count; i++)
		if (calls[i] == (ALL_THREADS | MAIN_ALONE))
			adder->regions[i]->in_run.lacks_workers = true;
}

static void match_events(struct adder *adder, const struct ez_recording *recording)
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
		count_error(adder->run->drops, name,
			    json_pack("{so so}", "event", ez_json_text(name), "cause",
				      ez_json_text(drop->cause)),
			    "processes", 1);
	}
}

void ez_add_process(struct ez_report *report, struct ez_run *run, const struct ez_process *process)
{
	const struct ez_recording *recording = process->recording;
	struct adder adder = {.run = run,
			      .measures = &report->measures,
			      .process = process,
			      .host = ez_number_of(run->hosts, process->host),
			      .regions = ez_match_regions(&report->regions, process)};
	match_events(&adder, recording);
	adder.own = EZ_ZEROED(recording->event_count + recording->drop_count +
				      report->measures.ratio_count + 1,
			      struct own_row);

	/* One that is still open has no tally, but its children may. */
	struct ez_region *const *named = adder.regions + recording->site_count;
	for (size_t i = 0; i < recording->named_count; i++)
		add_to_run(named[i]);
	for (size_t i = 0; i < recording->thread_count; i++) {
		const struct ez_recorded_thread *thread = &recording->threads[i];
		if (thread->tally_count > 0)
			add_thread(&adder, thread);
		for (size_t j = 0; j < thread->mark_count; j++) {
			const int64_t region = thread->marks[j].region;
			if (region == EZ_UNKNOWN || !recording->named[region].of_thread)
				add_mark(run, &thread->marks[j], named);
		}
	}
	if (process->thread_count > 1)
		find_calls_without_workers(&adder);
	free(adder.regions);
	free(adder.events);
	free(adder.drops);
	free(adder.own);
}

/* The outside file has the whole run's totals, so the threads' lives give only mean and extremes.
 */
static void take_thread_lives(struct ez_row *row, const struct ez_row *lives)
{
	/* What no thread has, such as the loader's work, stays out of the mean as helpers do. */
	row->helpers_total = (double)row->total - ((double)lives->total - lives->helpers_total);
	row->parts = lives->parts;
	row->minimum = lives->minimum;
	row->maximum = lives->maximum;
	row->minimum_at = lives->minimum_at;
	row->maximum_at = lives->maximum_at;
}

static void add_parts(const struct ez_run *run, struct ez_result *result)
{
	EZ_AUTO const struct ez_row *parts = result->parts;
	result->parts = NULL;
	if (parts && result->measure->kind == EZ_NODE_WIDE)
		for (size_t i = 0; i < json_object_size(run->hosts); i++)
			ez_add_part(result->rows, &parts[i], result->measure, parts[i].maximum_at);
	else if (parts && result->rows->parts > 0 && parts->parts > 0 &&
		 parts->counted == result->region->in_run.thread_lives)
		take_thread_lives(result->rows, parts);
}

void ez_complete_rows(struct ez_report *report, const struct ez_run *run)
{
	/* A run that recorded nothing has no rows at all. */
	for (size_t i = 0; run->thread_count > 0 && i < report->regions.count; i++) {
		struct ez_region *region = report->regions.all[i];
		struct ez_callers *callers = region->in_run.callers;
		if (callers && callers->intervals == 0)
			result_for(region, report->measures.no_events);
		for (size_t j = 0; j < region->result_count; j++)
			add_parts(run, &region->results[j]);
		if (callers && region->in_run.thread_lives > 0)
			callers->threads = callers->threads_alive = region->in_run.thread_lives;
	}
}
