#include "record/recorder/state.h"

#include <string.h>

#include "record/recorder/log.h"
#include "record/recorder/tally.h"

/* Of one thread. Beyond these, a mark joins one of its kind. */
#define SEPARATE_MARKS 64

static const struct ez_failure other_threads_plugin = {
	.code = EZPM_ERR_UNSUPPORTED,
	.cause = "a plug-in's event can be read only by the thread that it counts",
	.remedy = "Mark a region in each thread",
};

REC_THREAD_LOCAL struct rec_state *rec_self;

static void *add_record(enum rec_type type, const void *model, size_t tail_size)
{
	struct rec_entry *entry = rec_log_start_record(type, model, tail_size);

	if (entry)
		rec_log_publish(entry);
	return entry;
}

static struct rec_node *new_node(const struct rec_node *model, unsigned event_count)
{
	return add_record(REC_NODE, model, event_count * sizeof(*model->events));
}

bool rec_record_thread(struct rec_state *thread)
{
	const struct rec_thread model = {.tid = thread->tid,
					 .role = thread->role,
					 .openmp_number = thread->openmp_number,
					 .shared_by = 1};

	if (!thread->record)
		thread->record = add_record(REC_THREAD, &model, 0);
	return thread->record;
}

static bool add_roots(struct rec_state *thread)
{
	for (enum rec_kind kind = 0; kind < REC_KINDS; kind++) {
		const struct rec_node root = {.thread = thread->record->entry.index,
					      .site = REC_NONE,
					      .region = REC_NONE,
					      .name = "",
					      .path_hash = kind,
					      .kind = kind};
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

struct rec_node *rec_find_node(const struct rec_state *thread, const struct rec_node *parent,
			       const char *name, size_t length, bool all_threads)
{
	const uint64_t key = rec_hash(parent->path_hash, name, length);
	struct rec_node *node;

	REC_EACH_MATCH (node, &thread->nodes, key) {
		if (node->parent == parent && node->all_threads == all_threads &&
		    node->length == length && memcmp(node->name, name, length) == 0)
			break;
	}
	return node;
}

struct rec_node *rec_child_node(struct rec_state *thread, struct rec_node *parent, const char *name,
				size_t length, bool all_threads)
{
	struct rec_node *node = rec_find_node(thread, parent, name, length, all_threads);

	if (node)
		return node;
	const union rec_record *region = rec_log_share(
		REC_REGION, &(struct rec_region){.parent = parent->region, .kind = parent->kind},
		name, length);
	if (!region)
		return NULL;
	const struct rec_node model = {.thread = parent->thread,
				       .site = REC_NONE,
				       .region = region->entry.index,
				       .all_threads = all_threads,
				       .parent = parent,
				       .name = region->region.name,
				       .length = length,
				       .path_hash = rec_hash(parent->path_hash, name, length),
				       .kind = parent->kind,
				       .depth = parent->depth + 1};
	node = new_node(&model, rec_chosen_count);
	return node && rec_table_add(&thread->nodes, node->path_hash, node) ? node : NULL;
}

struct rec_node *rec_site_node(struct rec_state *thread, int32_t site, bool all_threads)
{
	const uint64_t key = rec_mix((uint64_t)site);
	struct rec_node *node;

	REC_EACH_MATCH (node, &thread->nodes, key) {
		if (node->site == site && node->all_threads == all_threads)
			return node;
	}
	/* In another thread it is opened and closed as a tag is. */
	const struct rec_node model = {.thread = thread->record->entry.index,
				       .site = site,
				       .region = REC_NONE,
				       .all_threads = all_threads,
				       .parent = thread->roots[REC_TAG],
				       .path_hash = key,
				       .kind = REC_TAG};
	node = new_node(&model, all_threads ? rec_chosen_count : 0);
	return node && rec_table_add(&thread->nodes, key, node) ? node : NULL;
}

struct rec_node *rec_counterpart(struct rec_state *thread, const struct rec_node *of_main)
{
	if (of_main->site != REC_NONE)
		return rec_site_node(thread, of_main->site, true);
	if (!of_main->parent)
		return thread->roots[of_main->kind];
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

/* Where plain threads all run the same marked code, each one's own marks already count it. */
static bool counts_itself(const struct rec_state *thread, const struct rec_node *counterpart)
{
	const struct rec_node *node;

	REC_EACH_MATCH (node, &thread->nodes, counterpart->path_hash) {
		if (node->region == counterpart->region && node->site == counterpart->site &&
		    !node->all_threads)
			return thread->role != REC_OPENMP;
	}
	return false;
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
	const bool is_counterpart = node->all_threads && thread->role != REC_MAIN;
	struct rec_count counts[EZPM_MAX_EVENTS];

	atomic_store_explicit(&node->open, false, memory_order_relaxed);
	if (is_counterpart && counts_itself(thread, node))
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

static bool is_about(const struct rec_mark *mark, const char *name, size_t length, int32_t region)
{
	if (mark->region != region || mark->has_name != (name != NULL))
		return false;
	/* At a limit, the names are as many as the calls. */
	return !name || mark->misuse == REC_TOO_DEEP || mark->misuse == REC_TOO_MANY ||
	       (strlen(mark->name) == length && memcmp(mark->name, name, length) == 0);
}

static struct rec_mark *find_mark(const struct rec_state *thread, enum rec_misuse misuse,
				  const char *name, size_t length, int32_t region)
{
	struct rec_mark *of_its_kind = NULL;
	unsigned count = 0;

	for (struct rec_mark *mark = thread->marks; mark; mark = mark->next, count++) {
		if (mark->misuse != misuse)
			continue;
		if (is_about(mark, name, length, region))
			return mark;
		of_its_kind = mark;
	}
	return count < SEPARATE_MARKS ? NULL : of_its_kind;
}

void rec_mark(struct rec_state *thread, enum rec_misuse misuse, const char *name, size_t length,
	      const struct rec_node *node)
{
	const int32_t region = node ? node->region : REC_NONE;

	length = length < REC_MAX_NAME ? length : REC_MAX_NAME;
	struct rec_mark *mark = find_mark(thread, misuse, name, length, region);
	if (mark) {
		atomic_fetch_add(&mark->count, 1);
		return;
	}
	const struct rec_mark model = {.thread = thread->record->entry.index,
				       .region = region,
				       .misuse = misuse,
				       .has_name = name != NULL,
				       .count = 1,
				       .next = thread->marks};
	if (!(mark = rec_log_start_record(REC_MARK, &model, length + 1))) {
		rec_log_count_unrecorded();
		return;
	}
	memcpy(mark->name, name ? name : "", length);
	rec_log_publish(&mark->entry);
	thread->marks = mark;
}
