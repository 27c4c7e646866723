#include "record/collector/process_file.h"

#include "common/lists.h"
#include "record/collector/file.h"

#define MAX_OPENMP_NUMBER 65535

typedef unsigned __int128 wide;

/* Threads that have a number of their own get it first. The others follow, role by role. */
static int64_t *number_threads(const struct rec_list *threads)
{
	int64_t *numbers = EZ_ZEROED(threads->count, int64_t), lowest_free = 1;
	bool *taken = EZ_ZEROED(MAX_OPENMP_NUMBER + 1 + threads->count, bool);

	for (size_t i = 0; i < threads->count; i++) {
		const struct rec_thread *thread = &threads->items[i].copy->thread;
		const uint32_t own = thread->role == REC_MAIN ? 0 : thread->openmp_number;
		numbers[i] = REC_NONE;
		if ((own || thread->role == REC_MAIN) && own <= MAX_OPENMP_NUMBER && !taken[own]) {
			numbers[i] = own;
			taken[own] = true;
		}
	}
	for (enum rec_role role = 0; role < REC_ROLES; role++) {
		for (size_t i = 0; i < threads->count; i++) {
			if (threads->items[i].copy->thread.role != role || numbers[i] != REC_NONE)
				continue;
			while (taken[lowest_free])
				lowest_free++;
			numbers[i] = lowest_free++;
		}
	}
	free(taken);
	return numbers;
}

static const struct rec_region *region_at(const struct rec_recording *recording, int32_t index)
{
	return index == REC_NONE ? NULL : &rec_at(recording, REC_REGION, index)->region;
}

static json_t *column_json(const struct rec_tally *tally, unsigned index, bool has_self)
{
	const struct rec_column *column = &tally->columns[index];
	const struct rec_sums *sums = rec_valid_sums(tally, index);

	if (column->quality == REC_FAILED)
		return json_pack("[ii]", column->event, column->cause);
	return json_pack("[ioooo*]", column->event,
			 rec_count_json((wide)sums->total_carries << 64 | sums->total),
			 rec_count_json(column->minimum), rec_count_json(column->maximum),
			 has_self ? rec_count_json((wide)sums->self_carries << 64 | sums->self)
				  : NULL);
}

static json_t *tally_json(const struct rec_recording *recording, const struct rec_tally *tally)
{
	static const char *const lists[] = {"exact", "estimated", "failed"};
	const struct rec_node *node = rec_node_of(recording, tally);
	const struct rec_region *region =
		node->site == REC_NONE ? region_at(recording, node->region) : NULL;
	json_t *object =
		json_pack("{si sI}", region ? "region" : "site", region ? node->region : node->site,
			  "intervals", (json_int_t)rec_intervals(tally));

	if (node->all_threads)
		json_object_set_new(object, "all_threads", json_true());
	if (tally->cause != REC_NONE)
		json_object_set_new(object, "cause", json_integer(tally->cause));
	for (enum rec_quality quality = 0; quality < REC_ABSENT; quality++) {
		json_t *list = json_array();
		for (unsigned i = 0; i < tally->column_count; i++)
			if (tally->columns[i].quality == quality)
				json_array_append_new(
					list, column_json(tally, i,
							  region && region->kind == REC_NESTED));
		if (json_array_size(list))
			json_object_set(object, lists[quality], list);
		json_decref(list);
	}
	return object;
}

static char *sentence_for(enum rec_misuse misuse, const char *name, const struct rec_region *region)
{
	if (!name || !*name)
		return ez_format("a region's name was %s. Give it 1 to %d bytes",
				 name ? "empty" : "a null pointer", REC_MAX_NAME);
	switch (misuse) {
	case REC_BAD_NAME:
		return ez_format("the name '%.40s...' is too long. Give it 1 to %d bytes", name,
				 REC_MAX_NAME);
	case REC_WRONG_END:
		return ez_format(
			region && region->kind == REC_NESTED
				? "'%s' was ended while a region inside it was open, and "
				  "the end was refused. End the inner region first"
				: "'%s' was ended but was not open. Begin and end a region "
				  "in one thread, with exactly the same name",
			name);
	case REC_LEFT_OPEN:
		return ez_format("'%s' was left open, so that interval is missing. End it on every "
				 "way out",
				 name);
	case REC_ALREADY_OPEN:
		return ez_format("'%s' was started while it was running, and the second start was "
				 "refused. Stop it first",
				 name);
	case REC_TOO_DEEP:
		return ez_format("'%s' was not counted, because regions nest only %d deep. Look "
				 "for a missing end, or mark a recursion from outside",
				 name, REC_MAX_NESTING);
	default:
		return ez_format("'%s' and later new regions were not counted, because a process "
				 "may have only %d. Leave the loop's counter out of the name",
				 name, REC_MAX_REGIONS);
	}
}

static json_t *mark_json(const struct rec_recording *recording, const struct rec_mark *mark,
			 const char *name, json_t *causes)
{
	static const char *const kinds[REC_MISUSES] = {"bad-name",     "wrong-end", "left-open",
						       "already-open", "too-deep",  "too-many"};
	char *sentence = sentence_for(mark->misuse, name, region_at(recording, mark->region));

	json_array_append_new(causes, rec_text_json(sentence));
	free(sentence);
	return json_pack("{ss so so so sI}", "kind", kinds[mark->misuse], "name",
			 rec_text_json(name), "region", rec_number_json(mark->region), "count",
			 rec_count_json(mark->count), "cause",
			 (json_int_t)json_array_size(causes) - 1);
}

static json_t *marks_json(const struct rec_recording *recording,
			  const struct rec_thread_lists *lists, bool is_main, json_t *causes)
{
	json_t *marks = json_array();

	for (size_t i = 0; i < lists->marks.count; i++) {
		const struct rec_mark *mark = &lists->marks.items[i].copy->mark;
		json_array_append_new(marks, mark_json(recording, mark,
						       mark->has_name ? mark->name : NULL, causes));
	}
	for (size_t i = 0; i < lists->nodes.count; i++) {
		const struct rec_node *node = &lists->nodes.items[i].copy->node;
		const struct rec_region *region = region_at(recording, node->region);
		const struct rec_mark mark = {.misuse = REC_LEFT_OPEN,
					      .region = node->region,
					      .count = node->left_open +
						       (recording->ended && node->open)};
		/* A region of all threads has its mark in the one that began it. */
		if (mark.count && region && region->kind != REC_LIFETIME &&
		    (!node->all_threads || is_main))
			json_array_append_new(marks,
					      mark_json(recording, &mark, region->name, causes));
	}
	return marks;
}

static json_t *thread_json(const struct rec_recording *recording, size_t index, int64_t number,
			   json_t *causes)
{
	static const char *const roles[REC_ROLES] = {"main", "openmp", "other", "mpi"};
	const struct rec_thread *thread = &rec_at(recording, REC_THREAD, (int64_t)index)->thread;
	const struct rec_thread_lists *lists = &recording->by_thread[index];
	json_t *of_sites = json_array(), *of_regions = json_array();

	for (size_t i = 0; i < lists->tallies.count; i++) {
		const struct rec_tally *tally = &lists->tallies.items[i].copy->tally;
		const bool has_site = rec_node_of(recording, tally)->site != REC_NONE;
		if (rec_intervals(tally))
			json_array_append_new(has_site ? of_sites : of_regions,
					      tally_json(recording, tally));
	}
	return json_pack("{sI si sI ss so so so}", "thread", (json_int_t)number, "tid", thread->tid,
			 "shared_by", (json_int_t)thread->shared_by, "role", roles[thread->role],
			 "tallies", of_sites, "region_tallies", of_regions, "marks",
			 marks_json(recording, lists, thread->role == REC_MAIN, causes));
}

static json_t *site_json(const struct rec_site *site, const struct ez_position *symbols)
{
	json_t *frames = json_array();

	for (unsigned i = 0; i < site->frame_count; i++) {
		const char *function = symbols[i].function;
		json_array_append_new(
			frames, json_pack("[ooo*o*]", rec_number_json(site->frames[i].module),
					  rec_count_json(site->frames[i].address & INT64_MAX),
					  function ? rec_text_json(function) : NULL,
					  function ? rec_count_json(symbols[i].offset) : NULL));
	}
	return frames;
}

static json_t *place_json(const struct rec_place *place)
{
	const struct ez_position *position = &place->position;

	if (!position->file && !position->shared)
		return json_null();
	return json_pack("{si so so so sb}", "frame", place->frame, "file",
			 rec_text_json(position->file), "line", rec_count_json(position->line),
			 "function", rec_text_json(position->function), "shared", position->shared);
}

static json_t *record_json(const struct rec_recording *recording, enum rec_type type, size_t index)
{
	static const char *const kinds[REC_KINDS] = {"nested", "tag", "thread-life"};
	const union rec_record *record = rec_at(recording, type, (int64_t)index);

	switch (type) {
	case REC_MODULE:
		return json_pack("{so so so so}", "path", rec_text_json(record->module.path),
				 "build_id", rec_optional_json(record->module.binary.build_id),
				 "size", rec_number_json(record->module.binary.size), "modified",
				 rec_number_json(record->module.binary.modified));
	case REC_SITE:
		return site_json(&record->site, recording->places[index].symbols);
	case REC_REGION:
		return rec_region_json(record->region.name, record->region.parent,
				       kinds[record->region.kind]);
	case REC_EVENT:
		return rec_event_json(record->event.name, &record->event);
	case REC_DROP:
		return json_pack("{so si sb}", "name", rec_text_json(record->drop.name), "cause",
				 record->drop.cause, "conflict", record->drop.conflict);
	case REC_REFUSED:
		return rec_text_json(record->refused.name);
	default:
		return rec_text_json(record->cause.text);
	}
}

static json_t *tables_json(const struct rec_recording *recording)
{
	static const char *const names[REC_THREAD] = {
		[REC_MODULE] = "modules", [REC_SITE] = "sites",	  [REC_REGION] = "regions",
		[REC_EVENT] = "events",	  [REC_CAUSE] = "causes", [REC_DROP] = "dropped",
		[REC_REFUSED] = "refused"};
	json_t *places = json_array(), *tables = json_pack("{so}", "places", places);

	for (size_t i = 0; i < recording->place_count; i++)
		json_array_append_new(places, place_json(&recording->places[i]));
	for (enum rec_type type = 0; type < REC_THREAD; type++) {
		json_t *table = json_array();
		for (size_t i = 0; i < recording->lists[type].count; i++)
			json_array_append_new(table, record_json(recording, type, i));
		json_object_set_new(tables, names[type], table);
	}
	return tables;
}

static void complete_head(json_t *head, const struct rec_recording *recording)
{
	const struct rec_list *threads = &recording->lists[REC_THREAD];
	const struct rec_list *tallies = &recording->lists[REC_TALLY];
	const struct rec_head *live = recording->head;
	json_int_t count = 1;
	bool has_reset = false;

	for (size_t i = 0; i < threads->count; i++) {
		const struct rec_thread *thread = &threads->items[i].copy->thread;
		count +=
			thread->role == REC_MAIN || thread->role == REC_MPI ? 0 : thread->shared_by;
	}
	if (!live->all_threads && count < recording->thread_count)
		count = recording->thread_count;
	for (size_t i = 0; i < tallies->count; i++)
		has_reset |= tallies->items[i].copy->tally.version > REC_INTERVALS;

	/* What is missing from a damaged log is as good as lost in a crash. */
	json_object_set_new(head, "finished",
			    json_boolean(recording->finished && !recording->cut_short));
	json_object_set_new(head, "ended", json_boolean(recording->ended && !recording->cut_short));
	json_object_set_new(head, "unrecorded", rec_count_json(recording->unrecorded));
	json_object_set_new(head, "all_threads", json_boolean(live->all_threads));
	json_object_set_new(head, "thread_count", json_integer(count));
	json_object_set_new(head, "openmp_spins", json_boolean(live->openmp_spins && count > 1));
	json_object_set_new(head, "has_children", json_boolean(live->has_children));
	json_object_set_new(head, "has_reset", json_boolean(has_reset));
}

int rec_write_process_file(const char *path, json_t *head, const struct rec_recording *recording)
{
	int64_t *numbers = number_threads(&recording->lists[REC_THREAD]);
	json_t *tables = tables_json(recording), *causes = json_object_get(tables, "causes");
	struct rec_file file;

	complete_head(head, recording);
	rec_file_start(&file, head);
	for (size_t i = 0; i < recording->lists[REC_THREAD].count; i++)
		rec_file_add_thread(&file, thread_json(recording, i, numbers[i], causes));
	free(numbers);
	return rec_file_finish(&file, tables, path);
}
