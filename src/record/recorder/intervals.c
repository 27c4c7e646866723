/*
 * The six calls, as the recorder takes them over. All its work for an interval comes before the
 * library's begin or after the library's end, and so stays out of the program's counts.
 */
#include <execinfo.h>
#include <string.h>

#include "record/event_record.h"
#include "record/recorder/lifecycle.h"
#include "record/recorder/log.h"
#include "record/recorder/sites.h"
#include "record/recorder/tally.h"
#include "record/recorder/thread_list.h"
#include "record/recorder/tree.h"

#define SLOW static __attribute__((noinline))

/* The most frames of ours that a backtrace starts with, in a build without optimization. */
#define OWN_FRAMES 8

static const struct rec_refusal nested_begin = {
	EZPM_ERR_COUNTING,
	"ezpm_begin was called again inside this interval, so the inner ezpm_end may have cut it "
	"short. The six calls do not nest: use ezpm_region_begin and ezpm_region_end"};

static const struct rec_refusal new_set = {
	EZPM_ERR_ARGUMENT, "ezpm_set_events was called inside this interval. Call ezpm_end first"};

extern EZ_EXPORT struct ez_recorder_calls ezpm_recorder_calls_1;

/* How many of the chosen events are counted in intervals. */
static unsigned extra_count(void)
{
	return rec_settings.only_regions ? 0 : rec_chosen_count;
}

static bool is_open(const struct rec_interval *interval)
{
	return (intptr_t)interval->callers > 0;
}

static inline struct rec_recent_site *recent_site(struct rec_state *self)
{
	return &self->recent_sites[self->interval.callers / 4 % REC_RECENT];
}

/* The node of the open interval, or null if memory has run out. */
static struct rec_node *find_node(struct rec_state *self, bool all_threads)
{
	struct rec_interval *interval = &self->interval;
	const uint64_t key =
		rec_settings.caller_depth ? interval->callers : rec_key_of(interval->callers);
	struct rec_node *node = rec_site_node(self, key, REC_NONE, all_threads);

	if (node)
		return node;
	if (rec_settings.caller_depth == 0) {
		interval->frames[0] = (void *)interval->callers;
		interval->frame_count = 1;
	}
	return rec_site_node(self, key, rec_site_at(key, interval->frames, interval->frame_count),
			     all_threads);
}

static struct rec_count own_count(const struct ez_event *event, unsigned long total, bool estimated)
{
	/* Only hardware counters take turns. */
	const bool scaled = estimated && event->family == EZ_FAMILY_CORE;

	return (struct rec_count){
		.event = event, .total = total, .quality = scaled ? REC_ESTIMATED : REC_EXACT};
}

/* Ends the open interval. own is null if the program got no counts; refusal may be null. */
static void tally(struct rec_state *self, const unsigned long *own,
		  const struct rec_refusal *refusal)
{
	struct rec_interval *interval = &self->interval;
	const unsigned own_size = interval->own_count, size = own_size + extra_count();
	const bool estimated = own && ez_thread_status().estimated;
	struct rec_count counts[size + 1];

	for (unsigned i = 0; i < own_size; i++)
		counts[i] = own_count(interval->own[i], own ? own[i] : 0, estimated);
	for (unsigned i = 0; own_size + i < size; i++) {
		struct rec_count *count = &counts[own_size + i];
		if (interval->shared & REC_BIT(i)) {
			*count = counts[interval->own_places[i]];
			count->event = rec_chosen[i].event;
		} else {
			*count = rec_count_since(&self->counters, i, interval->begin_generation,
						 interval->start[i]);
		}
	}
	for (unsigned i = 0; refusal && i < size; i++)
		if (counts[i].quality != REC_ABSENT)
			counts[i] = (struct rec_count){counts[i].event, .quality = REC_FAILED};

	struct rec_node *node = interval->serial ? interval->serial : find_node(self, false);
	struct rec_tally *quick = node ? rec_tally_interval(node, refusal, counts, size) : NULL;
	if (!node)
		rec_log_count_unrecorded();
	if (quick && interval->plain && !refusal && rec_is_in_program(interval->callers))
		*recent_site(self) = (struct rec_recent_site){interval->callers, quick};
	if (interval->serial)
		rec_end_in_others(interval->serial, refusal ? rec_abandon_node : rec_close_node);
	interval->serial = NULL;
	interval->callers = interval->plain ? REC_NEXT_IS_PLAIN : 0;
	interval->nested = false;
	interval->without_set = false;
}

SLOW void tally_failure(struct rec_state *self, int code)
{
	tally(self, NULL, &(struct rec_refusal){code, ez_thread_cause().text});
}

/* The library's begin returns straight to the program, so its failure shows only later. */
static void tally_failed_begin(struct rec_state *self)
{
	if (is_open(&self->interval) && !self->interval.without_set && !ez_thread_status().counting)
		tally_failure(self, EZPM_ERR_NOT_COUNTING);
}

/* Catches up with the thread's present set in the library, or with its having none. */
static void follow_set(struct rec_state *self)
{
	struct rec_interval *interval = &self->interval;

	interval->own_count = ez_thread_events(interval->own);
	interval->shared = 0;
	for (unsigned i = 0; i < extra_count(); i++) {
		for (unsigned place = 0; rec_chosen[i].event && place < interval->own_count;
		     place++) {
			if (rec_same_count(interval->own[place], rec_chosen[i].event)) {
				interval->shared |= REC_BIT(i);
				interval->own_places[i] = (unsigned char)place;
			}
		}
	}
	if (self->has_regions)
		rec_counters_choose(&self->counters, REC_ALL_CHOSEN);
	else if (extra_count())
		rec_counters_choose(&self->counters, ~interval->shared);
	memset(self->recent_sites, 0, sizeof(self->recent_sites));
	interval->callers = 0;
	interval->set_is_known = true;
	interval->plain = interval->own_count > 0 && !rec_settings.caller_depth && !extra_count() &&
			  !ez_thread_is_multiplexed();
}

static int initialize(void)
{
	int result = ez_initialize();
	struct rec_state *self = rec_enter();

	if (self)
		rec_leave(self);
	return result;
}

static int end(unsigned long *count);
static int end_with_or_without_set(unsigned long *count);
SLOW int end_slowly(int result, const unsigned long *count);

/* An interval must not be the first to touch the code that ends it. */
static void warm_up(void)
{
	(void)*(const volatile char *)end;
	(void)*(const volatile char *)end_slowly;
	(void)*(const volatile char *)rec_enter;
	(void)*(const volatile char *)rec_counters_read_parts;
}

static int set_events(const int *event_id, int num_events)
{
	struct rec_state *self = ez_thread_status().initialized ? rec_enter() : NULL;

	if (!self)
		return ez_set_events(event_id, num_events);
	tally_failed_begin(self);
	const bool same =
		self->interval.set_is_known && ez_set_is_open_already(event_id, num_events);
	if (!same)
		rec_counters_yield(&self->counters);

	int result = ez_set_events(event_id, num_events);
	if (is_open(&self->interval))
		tally(self, NULL, &new_set);
	if (!same || result != 0)
		follow_set(self);
	self->interval.refused_count = result == EZPM_ERR_CONFLICT ? (unsigned)num_events : 0;
	for (unsigned i = 0; i < self->interval.refused_count; i++)
		self->interval.own[i] = ez_event_with_id(event_id[i]);
	warm_up();
	rec_leave(self);
	return result;
}

static int finalize(void)
{
	struct rec_state *self = rec_self->tid ? rec_enter() : NULL;

	if (!self)
		return ez_finalize();
	tally_failed_begin(self);
	if (self->interval.serial)
		rec_end_in_others(self->interval.serial, rec_abandon_node);
	self->interval = (struct rec_interval){0};

	int result = ez_finalize();
	if (self->has_regions)
		follow_set(self);
	else
		rec_counters_choose(&self->counters, 0);
	rec_leave(self);
	return result;
}

/* Returns a positive hash of the frames. */
static uintptr_t note_callers(struct rec_interval *interval, void *return_address)
{
	void *frames[OWN_FRAMES + REC_MAX_CALLER_DEPTH + 1];
	int count = backtrace(frames, OWN_FRAMES + (int)rec_settings.caller_depth + 1);
	int at = 0;
	uintptr_t hash = 0;

	while (at < count && frames[at] != return_address)
		at++;
	interval->frames[0] = return_address;
	interval->frame_count = 1;
	while (++at < count && interval->frame_count <= rec_settings.caller_depth)
		interval->frames[interval->frame_count++] = frames[at];
	for (unsigned i = 0; i < interval->frame_count; i++)
		hash = rec_mix(hash) ^ rec_key_of((uintptr_t)interval->frames[i]);
	return hash >> 1 | 1;
}

static void read_start(struct rec_state *self)
{
	if (!extra_count())
		return;
	rec_counters_read(&self->counters, REC_AT_BEGIN);
	self->interval.begin_generation = self->counters.generation;
	for (unsigned i = 0; i < rec_chosen_count; i++)
		self->interval.start[i] = self->counters.now[i];
}

/* Returns 0 if the library's begin is due next. Without a set it is called here, for its error. */
static int prepare(struct rec_state *self, void *return_address)
{
	struct rec_interval *interval = &self->interval;

	tally_failed_begin(self);
	if (is_open(interval)) {
		interval->nested = true;
		*recent_site(self) = (struct rec_recent_site){0};
		return 0;
	}
	/* After a fork. Left to the library's begin, the program's set would open after ours. */
	if (!interval->set_is_known) {
		rec_counters_yield(&self->counters);
		ez_thread_reopen();
		follow_set(self);
		warm_up();
	}
	interval->callers = rec_settings.caller_depth ? note_callers(interval, return_address)
						      : (uintptr_t)return_address;
	for (unsigned i = 0; i < interval->refused_count; i++)
		if (interval->own[i])
			rec_text_index(REC_REFUSED, rec_event_name(interval->own[i]));
	interval->refused_count = 0;
	int result = interval->own_count ? 0 : ez_begin();
	if (result != 0 && !(extra_count() && self->counters.counted)) {
		tally_failure(self, result);
		return result;
	}
	interval->without_set = result != 0;
	if (interval->without_set)
		__atomic_store_n(&ezpm_recorder_calls_1.end, end_with_or_without_set,
				 __ATOMIC_RELAXED);
	if (rec_counts_all_threads(self) && (interval->serial = find_node(self, true)))
		rec_begin_in_others(interval->serial);
	read_start(self);
	return result;
}

SLOW int begin_slowly(void *return_address)
{
	struct rec_state *self = rec_enter();

	if (self) {
		const int error = prepare(self, return_address);
		rec_leave(self);
		if (error)
			return error;
	}
	return ez_begin();
}

static inline int begin(void *return_address)
{
	struct rec_state *self = rec_self;

	if ((intptr_t)self->interval.callers >= 0)
		return begin_slowly(return_address);
	self->interval.callers = (uintptr_t)return_address;
	return ez_begin();
}

SLOW int end_slowly(int result, const unsigned long *count)
{
	struct rec_state *self = rec_self;

	/* A null array leaves the interval open. */
	if (!is_open(&self->interval) || !count || !(self = rec_enter()))
		return result;
	if (extra_count() && !self->interval.without_set)
		rec_counters_read(&self->counters, REC_AT_END);
	if (self->interval.nested)
		tally(self, NULL, &nested_begin);
	else if (self->interval.without_set)
		tally(self, NULL, NULL);
	else if (result != 0)
		tally_failure(self, result);
	else
		tally(self, count, NULL);
	rec_leave(self);
	return result;
}

static inline void add_totals(struct rec_tally *quick, unsigned valid, const unsigned long *count)
{
	struct rec_column *column = quick->columns;
	const struct rec_column *last = quick->end_of_columns;

	do
		rec_add_total(column, valid, *count++);
	while (++column != last);
}

static int end(unsigned long *count)
{
	const int result = ez_end(count);
	struct rec_state *self = rec_self;

	if (result != 0)
		return end_slowly(result, count);
	const struct rec_recent_site *recent = recent_site(self);
	struct rec_tally *quick = recent->tally;
	if (recent->callers != self->interval.callers || !quick)
		return end_slowly(result, count);

	const uint64_t version = rec_update_start(quick);
	/* With a loop for each case, both copies of the sums are at fixed distances. */
	if (version & 1)
		add_totals(quick, 1, count);
	else
		add_totals(quick, 0, count);
	rec_update_end(quick, version);
	self->interval.callers = REC_NEXT_IS_PLAIN;
	return 0;
}

/*
 * Without a set the library's end fails, and its work on the message must not be counted. Others
 * would count this test, so it comes into use only once a thread needs it.
 */
static int end_with_or_without_set(unsigned long *count)
{
	struct rec_state *self = rec_self;

	if (self->interval.without_set && (self = rec_enter())) {
		rec_counters_read(&self->counters, REC_AT_END);
		rec_leave(self);
	}
	return end(count);
}

struct ez_recorder_calls ezpm_recorder_calls_1 = {initialize, ez_lookup,     set_events, begin, end,
						  finalize,   ez_last_error, ez_coverage};
