/*
 * The calls of libezpm-regions. A begin reads the counters last and an end reads them first, so the
 * recorder's work falls to the enclosing region.
 */
#include <math.h>
#include <string.h>

#include "record/recorder/lifecycle.h"
#include "record/recorder/log.h"
#include "record/recorder/sites.h"
#include "record/recorder/tally.h"
#include "record/recorder/thread_list.h"
#include "regions/recorder_table.h"

#define INLINE static inline __attribute__((always_inline))
#define APART static __attribute__((noinline))

struct name {
	const char *text;
	size_t length; /* REC_MAX_NAME + 1 for any that is too long */
	size_t given_length;
};

static struct name measure(const char *text, size_t length)
{
	const size_t most = length <= REC_MAX_NAME ? length : REC_MAX_NAME + 1;

	return (struct name){text, text ? strnlen(text, most) : 0, length};
}

static bool is_valid(struct name name)
{
	return name.length >= 1 && name.length <= REC_MAX_NAME;
}

static bool is_called(const struct rec_node *node, const char *text, size_t length)
{
	if (length == EZ_NAME_TERMINATED)
		return strcmp(node->name, text) == 0;
	return node->length == length && memcmp(node->name, text, length) == 0;
}

static int refuse(struct rec_state *self, enum rec_misuse misuse, struct name name,
		  const struct rec_node *affected)
{
	static const int codes[REC_MISUSES] = {
		[REC_BAD_NAME] = EZPM_ERR_ARGUMENT,	[REC_WRONG_END] = EZPM_ERR_NOT_COUNTING,
		[REC_ALREADY_OPEN] = EZPM_ERR_COUNTING, [REC_TOO_DEEP] = EZPM_ERR_RESOURCES,
		[REC_TOO_MANY] = EZPM_ERR_RESOURCES,
	};

	rec_mark(self, misuse, name.text, name.length < REC_MAX_NAME ? name.length : REC_MAX_NAME,
		 affected ? affected : self->roots[REC_NESTED]);
	return codes[misuse];
}

static int refuse_at_limit(struct rec_state *self, struct name name, const struct rec_node *parent)
{
	if (parent->depth == REC_MAX_NESTING)
		return refuse(self, REC_TOO_DEEP, name, parent);
	if (rec_regions_are_full())
		return refuse(self, REC_TOO_MANY, name, parent);
	rec_log_count_unrecorded();
	return EZPM_ERR_RESOURCES;
}

/* LIKWID's programs may ask for a tag's time, whatever the events are. */
static uint64_t clock_unless_counted(void)
{
	return rec_wall_clock == REC_NONE ? rec_nanoseconds(CLOCK_MONOTONIC) : 0;
}

static void start(struct rec_state *self, struct rec_node *node)
{
	if (node->subject.all_threads)
		rec_begin_in_others(node);
	rec_counters_read(&self->counters, REC_AT_BEGIN);
	rec_open_node(self, node);
}

static int stop(struct rec_state *self, struct rec_node *node)
{
	if (node->subject.all_threads)
		rec_end_in_others(node, rec_close_node);
	rec_close_node(self, node);
	return 0;
}

INLINE struct rec_node **recent_node(struct rec_state *self, const struct rec_node *parent,
				     const char *text)
{
	return &self->recent[((uintptr_t)text ^ (uintptr_t)parent / REC_ALIGNMENT) % REC_RECENT];
}

static void remember(struct rec_state *self, struct rec_node *node, struct name name)
{
	*recent_node(self, node->parent, name.text) = node;
	node->literal = rec_is_literal(name.text) ? name.text : node->name;
	node->literal_length = name.given_length;
}

/*
 * After a refused end the program takes that region for closed, as when an early return has skipped
 * an inner end. Were it left open, all later regions would nest in it, and soon reach the limit.
 */
static void abandon_unended(struct rec_state *self)
{
	rec_counters_read(&self->counters, REC_AT_END);
	for (struct rec_node *node = NULL; node != self->open.end_refused;
	     self->innermost = node->outer) {
		node = self->innermost;
		if (node->subject.all_threads)
			rec_end_in_others(node, rec_abandon_node);
		rec_abandon_node(self, node);
	}
	self->open.end_refused = NULL;
}

static int begin_nested(struct rec_state *self, struct name name)
{
	if (self->open.end_refused)
		abandon_unended(self);
	struct rec_node *parent = rec_parent_for_next(self), *node = NULL;

	/* A region inside a refused one has no path. */
	if (!self->open.past_limit && parent->depth < REC_MAX_NESTING)
		node = rec_child_node(self, parent, name.text, name.length,
				      rec_counts_all_threads(self));
	if (!node) {
		self->open.past_limit++;
		self->open.past_limit_like_innermost +=
			is_called(self->innermost, name.text, name.length);
		return refuse_at_limit(self, name, parent);
	}
	remember(self, node, name);
	node->outer = self->innermost;
	self->innermost = node;
	start(self, node);
	return 0;
}

static int end_nested(struct rec_state *self, struct name name)
{
	struct rec_node *node = self->innermost;
	const bool innermost = is_called(node, name.text, name.length);

	if (innermost && !self->open.past_limit_like_innermost) {
		self->open.past_limit = 0;
		if (node == self->open.end_refused)
			self->open.end_refused = NULL;
		self->innermost = node->outer;
		return stop(self, node);
	}
	if (innermost || self->open.past_limit > self->open.past_limit_like_innermost) {
		self->open.past_limit--;
		self->open.past_limit_like_innermost -= innermost;
		return EZPM_ERR_NOT_COUNTING;
	}
	if (!node->parent && rec_end_inherited(REC_NESTED))
		return 0;
	while (node->parent && !is_called(node, name.text, name.length))
		node = node->outer;
	if (node->parent &&
	    (!self->open.end_refused || node->depth < self->open.end_refused->depth))
		self->open.end_refused = node;
	return refuse(self, REC_WRONG_END, name, node);
}

/* A tag has two nodes if the main thread uses it both in serial and in parallel code. */
static struct rec_node *find_tag(struct rec_state *self, struct name name, bool all_threads)
{
	if (all_threads && self->role != REC_MAIN)
		return NULL;
	return rec_find_node(self, self->roots[REC_TAG], name.text, name.length, all_threads);
}

static struct rec_node *find_open_tag(struct rec_state *self, struct name name)
{
	struct rec_node *node = find_tag(self, name, false);

	if ((!node || !node->open) && rec_settings.all_threads)
		node = find_tag(self, name, true);
	return node && node->open ? node : NULL;
}

static int begin_tag_slowly(struct rec_state *self, struct name name)
{
	struct rec_node *root = self->roots[REC_TAG], *node = find_open_tag(self, name);

	if (node)
		return refuse(self, REC_ALREADY_OPEN, name, node);
	if (!(node = rec_child_node(self, root, name.text, name.length,
				    rec_counts_all_threads(self))))
		return refuse_at_limit(self, name, root);
	remember(self, node, name);
	self->open.tags++;
	node->begin_ns = clock_unless_counted();
	start(self, node);
	return 0;
}

static int end_tag_slowly(struct rec_state *self, struct name name)
{
	struct rec_node *node = find_open_tag(self, name);

	if (node) {
		self->open.tags--;
		node->total_ns += clock_unless_counted() - node->begin_ns;
		return stop(self, node);
	}
	if (rec_end_inherited(REC_TAG))
		return 0;
	node = find_tag(self, name, false);
	if (!node && rec_regions_are_full())
		return EZPM_ERR_NOT_COUNTING; /* its begin has the mark */
	return refuse(self, REC_WRONG_END, name, node);
}

static int reset_tag_slowly(struct rec_state *self, struct name name)
{
	struct rec_node *own = find_tag(self, name, false), *serial = find_tag(self, name, true);

	if (own)
		rec_tally_reset(own);
	if (serial)
		rec_reset_in_all(serial);
	return 0;
}

enum counters {
	READ_FIRST,
	NO_READ_FIRST
};

/* The way that every call can take. */
APART int call(int (*act)(struct rec_state *, struct name), enum counters counters,
	       const char *text, size_t length)
{
	struct rec_state *self = rec_enter();
	int result = EZPM_ERR_RESOURCES;

	if (!self)
		return 0;
	if (rec_prepare_regions(self)) {
		if (counters == READ_FIRST)
			rec_counters_read(&self->counters, REC_AT_END);
		const struct name name = measure(text, length);
		result = is_valid(name) ? act(self, name) : refuse(self, REC_BAD_NAME, name, NULL);
	} else {
		rec_log_count_unrecorded();
	}
	rec_leave(self);
	return result;
}

/* The quick ways do what rec_open_node and rec_close_node do, where nothing is unusual. */

INLINE int start_quickly(struct rec_state *self, struct rec_node *node)
{
	struct rec_counters *counters = &self->counters;

	atomic_store_explicit(&node->open, true, memory_order_relaxed);
	rec_counters_read_differences(counters, REC_AT_BEGIN);
	node->begin_generation = counters->generation;
	size_t event = rec_chosen_count;
	while (event-- > 0) {
		counters->now[event] += counters->differences[event];
		node->events[event].start = counters->now[event];
		node->events[event].inner = 0;
	}
	return 0;
}

INLINE void add_interval(struct rec_counters *counters, struct rec_node *node, unsigned valid)
{
	struct rec_column *column = node->quick_tally->columns;
	struct rec_node *parent = node->parent;
	const size_t count = rec_chosen_count;
	size_t event = 0;

	do {
		counters->now[event] += counters->differences[event];
		const uint64_t total = counters->now[event] - node->events[event].start;
		parent->events[event].inner += total;
		rec_add_count(column++, valid, total, total - node->events[event].inner);
	} while (++event < count);
}

/* Apart from its callers, so that its registers are not saved inside the region. */
APART int stop_quickly(struct rec_state *self, struct rec_node *node)
{
	const uint64_t version = rec_update_start(node->quick_tally);

	/* With a loop for each case, both copies of the sums are at fixed distances. */
	if (version & 1)
		add_interval(&self->counters, node, 1);
	else
		add_interval(&self->counters, node, 0);
	rec_update_end(node->quick_tally, version);
	atomic_store_explicit(&node->open, false, memory_order_relaxed);
	return 0;
}

INLINE struct rec_node *recall(struct rec_state *self, const struct rec_node *parent,
			       const char *text)
{
	struct rec_node *node = *recent_node(self, parent, text);

	return node && node->parent == parent ? node : NULL;
}

INLINE bool matches(const struct rec_node *node, const char *text, size_t length)
{
	return (node->literal == text && node->literal_length == length) ||
	       (text && is_called(node, text, length));
}

static int region_begin(const char *text, size_t length)
{
	struct rec_state *self = rec_self;
	struct rec_node *node;

	if (!self->quick || !(node = recall(self, self->innermost, text)) ||
	    !matches(node, text, length))
		return call(begin_nested, NO_READ_FIRST, text, length);
	self->innermost = node;
	return start_quickly(self, node);
}

APART int end_after_reading(int (*act)(struct rec_state *, struct name), const char *text,
			    size_t length)
{
	rec_counters_add_differences(&rec_self->counters);
	return call(act, NO_READ_FIRST, text, length);
}

static int region_end(const char *text, size_t length)
{
	struct rec_state *self = rec_self;

	if (!self->quick)
		return call(end_nested, READ_FIRST, text, length);
	rec_counters_read_differences(&self->counters, REC_AT_END);
	struct rec_node *node = self->innermost;
	if (node->quick_generation != self->counters.generation || !matches(node, text, length))
		return end_after_reading(end_nested, text, length);
	self->innermost = node->parent;
	return stop_quickly(self, node);
}

static int tag_begin(const char *text, size_t length)
{
	struct rec_state *self = rec_self;
	struct rec_node *node;

	if (!self->quick || !(node = recall(self, self->roots[REC_TAG], text)) || node->open ||
	    !matches(node, text, length))
		return call(begin_tag_slowly, NO_READ_FIRST, text, length);
	self->open.tags++;
	node->begin_ns = clock_unless_counted();
	return start_quickly(self, node);
}

static int tag_end(const char *text, size_t length)
{
	struct rec_state *self = rec_self;

	if (!self->quick)
		return call(end_tag_slowly, READ_FIRST, text, length);
	rec_counters_read_differences(&self->counters, REC_AT_END);
	struct rec_node *node = recall(self, self->roots[REC_TAG], text);
	if (!node || !node->open || node->quick_generation != self->counters.generation ||
	    !matches(node, text, length))
		return end_after_reading(end_tag_slowly, text, length);
	self->open.tags--;
	node->total_ns += clock_unless_counted() - node->begin_ns;
	return stop_quickly(self, node);
}

static int tag_reset(const char *text, size_t length)
{
	return call(reset_tag_slowly, NO_READ_FIRST, text, length);
}

/* Adds to sums, with NaN for an event that some interval lacks. Returns the intervals. */
static uint64_t add_up(const struct rec_node *node, double *sums)
{
	uint64_t all = 0;

	for (const struct rec_tally *tally = node ? node->tallies : NULL; tally;
	     tally = tally->next) {
		const uint64_t intervals = tally->version & REC_INTERVALS;
		for (unsigned event = 0; intervals && event < tally->column_count; event++) {
			const struct rec_column *column = &tally->columns[event];
			sums[event] += column->quality == REC_EXACT
					       ? (double)column->sums[intervals & 1].total
					       : (double)NAN;
		}
		all += intervals;
	}
	return all;
}

static int tag_read(const char *text, size_t length, int *event_count, double *counts,
		    double *seconds, int *intervals)
{
	const struct name name = measure(text, length);
	double sums[EZPM_MAX_EVENTS] = {0};
	uint64_t ended = 0, nanoseconds = 0;
	struct rec_state *self = rec_enter();

	for (int serial = 0; self && self->has_regions && is_valid(name) && serial <= 1; serial++) {
		const struct rec_node *node = find_tag(self, name, serial);
		ended += add_up(node, sums);
		nanoseconds += node ? node->total_ns : 0;
	}
	if (self)
		rec_leave(self);

	*intervals = ended < INT_MAX ? (int)ended : INT_MAX;
	*seconds = (rec_wall_clock == REC_NONE ? (double)nanoseconds : sums[rec_wall_clock]) / 1e9;
	if (*event_count > (int)rec_chosen_count)
		*event_count = (int)rec_chosen_count;
	for (int i = 0; i < *event_count; i++)
		counts[i] = sums[i];
	return is_valid(name) ? 0 : EZPM_ERR_ARGUMENT;
}

EZ_EXPORT const struct ez_recorder_table ezpm_recorder_table_1 = {
	region_begin, region_end, tag_begin, tag_end, tag_read, tag_reset};
