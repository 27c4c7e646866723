#include "report/recording.h"

#include "common/lists.h"
#include "report/file.h"

#define MOST_DEPTH 64

const char *const ez_region_kind_names[EZ_REGION_KINDS] = {"whole-run", "nested", "tag", "line",
							   "function"};

#define NEW(count, type) ((type *)ez_own(reader, EZ_ZEROED(count, type)))

#define READ_TABLE(object, name, array, size, read_entry)                                          \
	do {                                                                                       \
		const json_t *entries = ez_read_list(reader, EZ_MEMBER(object, name));             \
		(size) = json_array_size(entries);                                                 \
		(array) = NEW(size, __typeof__(*(array)));                                         \
		for (size_t i = 0; i < (size); i++)                                                \
			read_entry(reader, recording, json_array_get(entries, i), &(array)[i]);    \
	} while (0)

static uint64_t read_count(struct ez_reader *reader, const json_t *value, const char *name)
{
	return ez_read_number(reader, UINT64_MAX, value, name);
}

/* Every table has a spare element, so 0 is harmless even in an empty one. */
static size_t read_index(struct ez_reader *reader, size_t size, const json_t *value,
			 const char *name)
{
	const uint64_t index = read_count(reader, value, name);
	return ez_require(reader, index < size, name) ? index : 0;
}

static int64_t read_optional_index(struct ez_reader *reader, size_t size, const json_t *value,
				   const char *name)
{
	return ez_is_absent(value) ? EZ_UNKNOWN : (int64_t)read_index(reader, size, value, name);
}

static const char *look_up_cause(struct ez_reader *reader, const struct ez_recording *recording,
				 const json_t *value, const char *name)
{
	return recording->causes[read_index(reader, recording->cause_count, value, name)];
}

static void read_module(struct ez_reader *reader, struct ez_recording *recording,
			const json_t *entry, struct ez_module *module)
{
	(void)recording;
	module->path = ez_read_text(reader, EZ_MEMBER(entry, "path"));
	module->build_id = ez_read_optional_text(reader, EZ_MEMBER(entry, "build_id"));
	module->size = ez_read_optional_number(reader, EZ_MEMBER(entry, "size"));
	module->modified = ez_read_optional_number(reader, EZ_MEMBER(entry, "modified"));
}

static void read_site(struct ez_reader *reader, struct ez_recording *recording,
		      const json_t *frames, struct ez_site *site)
{
	site->frame_count = json_array_size(frames);
	site->frames = NEW(site->frame_count, struct ez_frame);
	ez_require(reader, site->frame_count > 0, "sites");
	for (size_t i = 0; i < site->frame_count; i++) {
		const json_t *entry = json_array_get(frames, i);
		struct ez_frame *frame = &site->frames[i];
		const int64_t module = read_optional_index(reader, recording->module_count,
							   json_array_get(entry, 0), "sites");
		frame->module = module == EZ_UNKNOWN ? NULL : &recording->modules[module];
		frame->address = read_count(reader, json_array_get(entry, 1), "sites");
		frame->function = ez_read_optional_text(reader, json_array_get(entry, 2), "sites");
		if (frame->function)
			frame->offset = read_count(reader, json_array_get(entry, 3), "sites");
	}
}

static void read_place(struct ez_reader *reader, const json_t *entry, struct ez_site *site)
{
	if (ez_is_absent(entry))
		return;
	const struct ez_frame *frame =
		&site->frames[read_index(reader, site->frame_count, EZ_MEMBER(entry, "frame"))];
	site->place_frame = frame;
	site->place.file = ez_read_optional_text(reader, EZ_MEMBER(entry, "file"));
	site->place.shared = json_is_true(json_object_get(entry, "shared"));
	if (site->place.file) {
		site->place.line = read_count(reader, EZ_MEMBER(entry, "line"));
		site->place.function = ez_read_optional_text(reader, EZ_MEMBER(entry, "function"));
	} else {
		site->place.function = frame->function;
		site->place.offset = frame->offset;
	}
}

static void read_named(struct ez_reader *reader, struct ez_recording *recording,
		       const json_t *entry, struct ez_named_region *region)
{
	region->name = ez_read_text(reader, EZ_MEMBER(entry, "name"));
	region->parent = read_optional_index(reader, (size_t)(region - recording->named),
					     EZ_MEMBER(entry, "parent"));
	const char *kind = ez_read_text(reader, EZ_MEMBER(entry, "kind"));
	/* A kind that a later version adds is taken for a tag, which promises the least. */
	region->of_thread = strcmp(kind, "thread-life") == 0;
	region->kind = region->of_thread ? EZ_WHOLE_RUN : EZ_TAG;
	for (enum ez_region_kind known = 0; known < EZ_REGION_KINDS; known++)
		if (known != EZ_SOURCE_LINE && strcmp(kind, ez_region_kind_names[known]) == 0)
			region->kind = known;
	if (region->parent != EZ_UNKNOWN)
		region->depth = recording->named[region->parent].depth + 1;
	ez_require(reader, region->depth <= MOST_DEPTH, "parent");
}

static void read_event(struct ez_reader *reader, struct ez_recording *recording,
		       const json_t *entry, struct ez_event_info *event)
{
	(void)recording;
	event->name = ez_read_text(reader, EZ_MEMBER(entry, "name"));
	event->unit = ez_read_optional_text(reader, EZ_MEMBER(entry, "unit"));
	event->meaning = ez_read_optional_text(reader, EZ_MEMBER(entry, "meaning"));
	event->node_wide = ez_read_flag(reader, EZ_MEMBER(entry, "node_wide"));
	event->modelled = json_is_true(json_object_get(entry, "modelled"));
}

static void read_totals(struct ez_reader *reader, const json_t *entry, const char *name,
			uint64_t intervals, struct ez_count *count)
{
	const json_t *self = json_array_get(entry, 4);
	count->total = ez_read_wide(reader, json_array_get(entry, 1), name);
	count->minimum = read_count(reader, json_array_get(entry, 2), name);
	count->maximum = read_count(reader, json_array_get(entry, 3), name);
	count->lacks_self = !self;
	count->self = self ? ez_read_wide(reader, self, name) : count->total;
	/* These bounds also keep the sums of a whole job from overflowing. */
	ez_require(reader,
		   count->total >= (ez_wide)count->minimum * intervals &&
			   count->total <= (ez_wide)count->maximum * intervals &&
			   count->self <= count->total,
		   name);
}

static void read_tally(struct ez_reader *reader, struct ez_recording *recording,
		       const json_t *entry, struct ez_tally *tally)
{
	static const char *const names[EZ_COUNT_KINDS] = {"exact", "estimated", "failed"};
	tally->intervals = read_count(reader, EZ_MEMBER(entry, "intervals"));
	ez_require(reader, tally->intervals > 0, "intervals");
	recording->intervals += tally->intervals;
	tally->all_threads = json_is_true(json_object_get(entry, "all_threads"));
	if (json_object_get(entry, "cause"))
		tally->cause = look_up_cause(reader, recording, EZ_MEMBER(entry, "cause"));

	const json_t *lists[EZ_COUNT_KINDS];
	for (enum ez_count_kind kind = 0; kind < EZ_COUNT_KINDS; kind++) {
		lists[kind] = ez_read_list(reader, EZ_MEMBER(entry, names[kind]));
		tally->count_count += json_array_size(lists[kind]);
	}
	tally->counts = NEW(tally->count_count, struct ez_count);
	struct ez_count *count = tally->counts;
	for (enum ez_count_kind kind = 0; kind < EZ_COUNT_KINDS; kind++) {
		for (size_t i = 0; i < json_array_size(lists[kind]); i++, count++) {
			const json_t *numbers = json_array_get(lists[kind], i);
			const char *name = names[kind];
			count->kind = kind;
			count->event = read_index(reader, recording->event_count,
						  json_array_get(numbers, 0), name);
			if (kind != EZ_FAILED)
				read_totals(reader, numbers, name, tally->intervals, count);
			else if (!tally->cause)
				tally->cause = look_up_cause(reader, recording,
							     json_array_get(numbers, 1), name);
		}
	}
}

static void read_tallies(struct ez_reader *reader, struct ez_recording *recording,
			 const json_t *entry, struct ez_recorded_thread *thread)
{
	const json_t *of_sites = ez_read_list(reader, EZ_MEMBER(entry, "tallies"));
	const json_t *of_named = ez_read_list(reader, EZ_MEMBER(entry, "region_tallies"));
	thread->tally_count = json_array_size(of_sites) + json_array_size(of_named);
	thread->tallies = NEW(thread->tally_count, struct ez_tally);
	struct ez_tally *tally = thread->tallies;
	for (size_t i = 0; i < json_array_size(of_sites); i++, tally++) {
		const json_t *each = json_array_get(of_sites, i);
		tally->region = read_index(reader, recording->site_count, EZ_MEMBER(each, "site"));
		read_tally(reader, recording, each, tally);
	}
	for (size_t i = 0; i < json_array_size(of_named); i++, tally++) {
		const json_t *each = json_array_get(of_named, i);
		tally->region = recording->site_count + read_index(reader, recording->named_count,
								   EZ_MEMBER(each, "region"));
		read_tally(reader, recording, each, tally);
	}
}

static void read_mark(struct ez_reader *reader, struct ez_recording *recording, const json_t *entry,
		      struct ez_mark *mark)
{
	mark->kind = ez_read_text(reader, EZ_MEMBER(entry, "kind"));
	mark->name = ez_read_optional_text(reader, EZ_MEMBER(entry, "name"));
	mark->named_region =
		read_optional_index(reader, recording->named_count, EZ_MEMBER(entry, "region"));
	mark->count = read_count(reader, EZ_MEMBER(entry, "count"));
	mark->cause = look_up_cause(reader, recording, EZ_MEMBER(entry, "cause"));
}

static void read_thread(struct ez_reader *reader, struct ez_recording *recording,
			const json_t *entry, struct ez_recorded_thread *thread)
{
	thread->number = ez_read_number(reader, INT32_MAX, EZ_MEMBER(entry, "thread"));
	thread->shared_by = read_count(reader, EZ_MEMBER(entry, "shared_by"));
	const char *role = ez_read_optional_text(reader, EZ_MEMBER(entry, "role"));
	thread->of_openmp = role && strcmp(role, "openmp") == 0;
	thread->of_mpi = role && strcmp(role, "mpi") == 0;
	read_tallies(reader, recording, entry, thread);
	READ_TABLE(entry, "marks", thread->marks, thread->mark_count, read_mark);
}

static void read_cause(struct ez_reader *reader, struct ez_recording *recording,
		       const json_t *entry, const char **text)
{
	(void)recording;
	*text = ez_read_text(reader, entry, "causes");
}

static void read_refused(struct ez_reader *reader, struct ez_recording *recording,
			 const json_t *entry, const char **text)
{
	(void)recording;
	*text = ez_read_text(reader, entry, "refused");
}

static void read_drop(struct ez_reader *reader, struct ez_recording *recording, const json_t *entry,
		      struct ez_drop *drop)
{
	drop->name = ez_read_text(reader, EZ_MEMBER(entry, "name"));
	drop->conflict = json_is_true(json_object_get(entry, "conflict"));
	drop->cause = look_up_cause(reader, recording, EZ_MEMBER(entry, "cause"));
}

static int by_number(const void *first, const void *second)
{
	return EZ_COMPARE(((const struct ez_recorded_thread *)first)->number,
			  ((const struct ez_recorded_thread *)second)->number);
}

void ez_read_recording(struct ez_process *process)
{
	struct ez_recording *recording = EZ_ZEROED(1, struct ez_recording);
	process->recording = recording;
	json_t *file = ez_load_file(process, EZ_WHOLE_FILE);
	if (!file)
		return;

	struct ez_reader *reader = &recording->reader;
	ez_require(reader, json_object_get(file, "threads"), "threads");
	READ_TABLE(file, "modules", recording->modules, recording->module_count, read_module);
	READ_TABLE(file, "sites", recording->sites, recording->site_count, read_site);
	const json_t *places = ez_read_list(reader, EZ_MEMBER(file, "places"));
	for (size_t i = 0; i < recording->site_count; i++)
		read_place(reader, json_array_get(places, i), &recording->sites[i]);
	READ_TABLE(file, "regions", recording->named, recording->named_count, read_named);
	READ_TABLE(file, "events", recording->events, recording->event_count, read_event);
	READ_TABLE(file, "causes", recording->causes, recording->cause_count, read_cause);
	READ_TABLE(file, "threads", recording->threads, recording->thread_count, read_thread);
	READ_TABLE(file, "dropped", recording->drops, recording->drop_count, read_drop);
	READ_TABLE(file, "refused", recording->refused, recording->refused_count, read_refused);
	EZ_SORT(recording->threads, recording->thread_count, by_number);
	json_decref(file);
	process->problem = ez_problem_of(reader);
}

bool ez_has_marked_regions(const struct ez_recording *recording)
{
	for (size_t i = 0; i < recording->named_count; i++)
		if (recording->named[i].kind == EZ_NESTED || recording->named[i].kind == EZ_TAG)
			return true;
	return recording->site_count > 0;
}

void ez_recording_free(struct ez_recording *recording)
{
	ez_reader_free(&recording->reader);
	free(recording);
}
