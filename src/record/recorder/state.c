#include "record/recorder/state.h"

#include <string.h>

#include "record/recorder/log.h"
#include "record/recorder/tally.h"
#include "record/recorder/tree.h"

/* Of one thread. Beyond these, a mark joins one of its kind. */
#define SEPARATE_MARKS 64

static const struct ez_failure other_threads_plugin = {
	.code = EZPM_ERR_UNSUPPORTED,
	.cause = "a plug-in's event can be read only by the thread that it counts",
	.remedy = "Mark a region in each thread",
};

struct rec_state rec_no_thread;
REC_THREAD_LOCAL struct rec_state *rec_self = &rec_no_thread;

static struct rec_node *new_node(const struct rec_node *model, unsigned event_count)
{
	return rec_log_add(&model->entry, NULL, event_count * sizeof(*model->events));
}

bool rec_record_thread(struct rec_state *thread)
{
	const struct rec_thread model = {.entry.type = REC_THREAD,
					 .tid = thread->tid,
					 .role = thread->role,
					 .openmp_number = thread->openmp_number,
					 .shared_by = 1};

	if (!thread->record)
		thread->record = rec_log_add(&model.entry, NULL, 0);
	return thread->record;
}

static bool add_roots(struct rec_state *thread)
{
	for (enum rec_kind kind = 0; kind < REC_KINDS; kind++) {
		const struct rec_node root = {.entry = {.type = REC_NODE, .key = rec_mix(kind)},
					      .subject = {thread->record->entry.index, REC_NONE,
							  REC_NONE, .kind = (uint8_t)kind},
					      .name = "",
					      .path_key = rec_mix(kind)};
		if (!thread->roots[kind] &&
		    !(thread->roots[kind] = new_node(&root, rec_chosen_count)))
			return false;
	}
	return true;
}

bool rec_prepare_regions(struct rec_state *thread)
{
	if (thread->has_regions)
		return true;
	if (!rec_record_thread(thread) || !add_roots(thread))
		return false;
	thread->innermost = thread->roots[REC_NESTED];
	thread->has_regions = true;
	rec_counters_choose(&thread->counters, REC_ALL_CHOSEN);
	return true;
}

static uint64_t child_key(const struct rec_node *parent, const char *name, size_t length,
			  bool all_threads)
{
	return rec_hash(parent->entry.key + all_threads, name, length);
}

struct rec_node *rec_find_node(struct rec_state *thread, const struct rec_node *parent,
			       const char *name, size_t length, bool all_threads)
{
	return *rec_link_to(&thread->nodes, child_key(parent, name, length, all_threads));
}

struct rec_node *rec_child_node(struct rec_state *thread, struct rec_node *parent, const char *name,
				size_t length, bool all_threads)
{
	const uint64_t key = child_key(parent, name, length, all_threads);
	void **link = rec_link_to(&thread->nodes, key);

	if (*link)
		return *link;
	const struct rec_region path = {
		.entry = {.type = REC_REGION, .key = rec_hash(parent->path_key, name, length)},
		.parent = parent->subject.region,
		.kind = parent->subject.kind};
	const struct rec_region *region = rec_log_share(&path.entry, name, length);
	if (!region)
		return NULL;
	const struct rec_node model = {.entry = {.type = REC_NODE, .key = key},
				       .subject = {parent->subject.thread, REC_NONE,
						   region->entry.index, parent->subject.kind,
						   all_threads},
				       .parent = parent,
				       .name = region->name,
				       .length = length,
				       .path_key = path.entry.key,
				       .depth = parent->depth + 1};
	return *link = new_node(&model, rec_chosen_count);
}

struct rec_node *rec_site_node(struct rec_state *thread, uint64_t key, int32_t site,
			       bool all_threads)
{
	void **link = rec_link_to(&thread->nodes, key + all_threads);

	if (*link || site == REC_NONE)
		return *link;
	/* In another thread it is opened and closed as a tag is. */
	const struct rec_node model = {
		.entry = {.type = REC_NODE, .key = key + all_threads},
		.subject = {thread->record->entry.index, site, REC_NONE, REC_TAG, all_threads},
		.parent = thread->roots[REC_TAG],
		.path_key = key};
	return *link = new_node(&model, all_threads ? rec_chosen_count : 0);
}

struct rec_node *rec_counterpart(struct rec_state *thread, const struct rec_node *of_main)
{
	if (of_main->subject.site != REC_NONE)
		return rec_site_node(thread, of_main->path_key, of_main->subject.site, true);
	if (!of_main->parent)
		return thread->roots[of_main->subject.kind];
	struct rec_node *parent = rec_counterpart(thread, of_main->parent);
	return parent ? rec_child_node(thread, parent, of_main->name, of_main->length, true) : NULL;
}

void rec_open_node(struct rec_state *thread, struct rec_node *node)
{
	for (unsigned event = 0; event < rec_chosen_count; event++)
		node->events[event] = (struct rec_progress){.start = thread->counters.now[event]};
	node->begin_generation = thread->counters.generation;
	atomic_store_explicit(&node->open, true, memory_order_relaxed);
}

void rec_abandon_node(struct rec_state *thread, struct rec_node *node)
{
	atomic_store_explicit(&node->open, false, memory_order_relaxed);
	atomic_fetch_add(&node->left_open, 1);
	for (unsigned event = 0; event < rec_chosen_count; event++)
		node->parent->events[event].inner +=
			thread->counters.now[event] - node->events[event].start;
}

void rec_close_node(struct rec_state *thread, struct rec_node *node)
{
	const struct rec_counters *counters = &thread->counters;
	const bool is_counterpart = node->subject.all_threads && thread->role != REC_MAIN;
	struct rec_count counts[EZPM_MAX_EVENTS];

	atomic_store_explicit(&node->open, false, memory_order_relaxed);
	/* Where plain threads all run the same marked code, each one's own marks count it. */
	if (is_counterpart && thread->role != REC_OPENMP &&
	    *rec_link_to(&thread->nodes, node->path_key))
		return;

	for (unsigned event = 0; event < rec_chosen_count; event++) {
		const struct rec_progress *progress = &node->events[event];
		struct rec_count *count = &counts[event];
		*count = rec_count_since(counters, event, node->begin_generation, progress->start);
		if (count->event && count->event->family == EZ_FAMILY_PLUGIN &&
		    (is_counterpart || thread != rec_self))
			*count = (struct rec_count){count->event, &other_threads_plugin,
						    .quality = REC_FAILED};
		/* Under --all-threads, a child may have begun before this interval did. */
		count->self = count->total > progress->inner ? count->total - progress->inner : 0;
		node->parent->events[event].inner += count->total;
	}
	node->quick_tally = rec_tally_interval(node, NULL, counts, rec_chosen_count);
	node->quick_generation = node->quick_tally && node->begin_generation == counters->generation
					 ? counters->generation
					 : 0;
}

void rec_mark(struct rec_state *thread, enum rec_misuse misuse, const char *name, size_t length,
	      const struct rec_node *node)
{
	/* At a limit, the names are as many as the calls. */
	const size_t distinct =
		!name || misuse == REC_TOO_DEEP || misuse == REC_TOO_MANY ? 0 : length;
	const uint64_t seed = node->path_key + 2 * (uint64_t)misuse + !name;
	const struct rec_mark model = {
		.entry = {.type = REC_MARK, .key = rec_hash(seed, name, distinct)},
		.subject = node->subject,
		.misuse = misuse,
		.has_name = name != NULL};
	void **link = rec_link_to(&thread->marks, model.entry.key);
	struct rec_mark **latest = &thread->latest_marks[misuse];

	if (!*link && (thread->mark_count < SEPARATE_MARKS || !*latest)) {
		*latest = rec_log_add(&model.entry, name, length);
		*link = *latest;
		thread->mark_count++;
	}
	struct rec_mark *mark = *link ? *link : *latest;
	if (mark)
		mark->count++;
	else
		rec_log_count_unrecorded();
}
