#include "report/recording.h"

#include "common/lists.h"

#define MOST_DEPTH 64

const char *const ez_region_kind_names[EZ_REGION_KINDS] = {"whole-run", "nested", "tag", "line",
							   "function"};

/* Runs the statements for each entry of an object's list, and its record in the array. */
#define READ_TABLE(object, name, array, size, ...)                                                 \
	do {                                                                                       \
		const json_t *entries = ez_read_list(reader, EZ_MEMBER(object, name));             \
		(size) = json_array_size(entries);                                                 \
		(array) = EZ_OWNED(reader, size, __typeof__(*(array)));                            \
		for (__typeof__(array) record = (array); record < (array) + (size); record++) {    \
			const json_t *entry = json_array_get(entries, (size_t)(record - (array))); \
			__VA_ARGS__;                                                               \
		}                                                                                  \
	} while (0)

static int64_t read_optional_index(struct ez_reader *reader, size_t size, const json_t *value,
				   const char *name)
{
	return ez_is_absent(value) ? EZ_UNKNOWN : (int64_t)ez_read_below(reader, size, value, name);
}

static int64_t ez_read_optional_region(struct ez_reader *reader, const json_t *value,
				       const char *name)
{
	return read_optional_index(reader, reader->recording->named_count, value, name);
}

static const char *ez_read_cause(struct ez_reader *reader, const json_t *value, const char *name)
{
	const struct ez_names *causes = &reader->recording->causes;
	const size_t index = ez_read_below(reader, causes->count, value, name);
	return index < causes->count ? causes->names[index] : "";
}

static void read_module(struct ez_reader *reader, const json_t *entry, struct ez_module *module)
{
	module->path = ez_read_text(reader, EZ_MEMBER(entry, "path"));
	module->build_id = ez_read_optional_text(reader, EZ_MEMBER(entry, "build_id"));
	module->size = ez_read_optional_number(reader, EZ_MEMBER(entry, "size"));
	module->modified = ez_read_optional_number(reader, EZ_MEMBER(entry, "modified"));
}

static void read_site(struct ez_reader *reader, const json_t *frames, struct ez_site *site)
{
	site->frame_count = json_array_size(frames);
	site->frames = EZ_OWNED(reader, site->frame_count, struct ez_frame);
	ez_require(reader, site->frame_count > 0, "sites");
	for (size_t i = 0; i < site->frame_count; i++) {
		const json_t *entry = json_array_get(frames, i);
		struct ez_frame *frame = &site->frames[i];
		const int64_t module = read_optional_index(reader, reader->recording->module_count,
							   json_array_get(entry, 0), "sites");
		frame->module = module == EZ_UNKNOWN ? NULL : &reader->recording->modules[module];
		frame->address = ez_read_count(reader, json_array_get(entry, 1), "sites");
		frame->function = ez_read_optional_text(reader, json_array_get(entry, 2), "sites");
		if (frame->function)
			frame->offset = ez_read_count(reader, json_array_get(entry, 3), "sites");
	}
}

static void read_place(struct ez_reader *reader, const json_t *entry, struct ez_site *site)
{
	if (ez_is_absent(entry))
		return;
	const struct ez_frame *frame =
		&site->frames[ez_read_below(reader, site->frame_count, EZ_MEMBER(entry, "frame"))];
	site->place_frame = frame;
	site->place.file = ez_read_optional_text(reader, EZ_MEMBER(entry, "file"));
	site->place.shared = ez_read_optional_flag(reader, EZ_MEMBER(entry, "shared"));
	if (site->place.file) {
		site->place.line = ez_read_count(reader, EZ_MEMBER(entry, "line"));
		site->place.function = ez_read_optional_text(reader, EZ_MEMBER(entry, "function"));
	} else {
		site->place.function = frame->function;
		site->place.offset = frame->offset;
	}
}

static void read_named(struct ez_reader *reader, const json_t *entry,
		       struct ez_named_region *region)
{
	region->name = ez_read_text(reader, EZ_MEMBER(entry, "name"));
	region->parent = read_optional_index(reader, (size_t)(region - reader->recording->named),
					     EZ_MEMBER(entry, "parent"));
	const char *kind = ez_read_text(reader, EZ_MEMBER(entry, "kind"));
	/* A kind that a later version adds is taken for a tag, which promises the least. */
	region->of_thread = strcmp(kind, "thread-life") == 0;
	region->kind = region->of_thread ? EZ_WHOLE_RUN : EZ_TAG;
	for (enum ez_region_kind known = 0; known < EZ_REGION_KINDS; known++)
		if (known != EZ_SOURCE_LINE && strcmp(kind, ez_region_kind_names[known]) == 0)
			region->kind = known;
	if (region->parent != EZ_UNKNOWN)
		region->depth = reader->recording->named[region->parent].depth + 1;
	ez_require(reader, region->depth <= MOST_DEPTH, "parent");
}

static void read_totals(struct ez_reader *reader, const json_t *entry, const char *name,
			uint64_t intervals, struct ez_count *count)
{
	const json_t *self = json_array_get(entry, 4);
	count->total = ez_read_wide(reader, json_array_get(entry, 1), name);
	count->minimum = ez_read_count(reader, json_array_get(entry, 2), name);
	count->maximum = ez_read_count(reader, json_array_get(entry, 3), name);
	count->lacks_self = !self;
	count->self = self ? ez_read_wide(reader, self, name) : count->total;
	/* These bounds also keep the sums of a whole job from overflowing. */
	ez_require(reader,
		   count->total >= (ez_wide)count->minimum * intervals &&
			   count->total <= (ez_wide)count->maximum * intervals &&
			   count->self <= count->total,
		   name);
}

static void read_tally(struct ez_reader *reader, const json_t *entry, struct ez_tally *tally)
{
	static const char *const names[EZ_COUNT_KINDS] = {"exact", "estimated", "failed"};
	tally->intervals = ez_read_count(reader, EZ_MEMBER(entry, "intervals"));
	ez_require(reader, tally->intervals > 0, "intervals");
	reader->recording->intervals += tally->intervals;
	tally->all_threads = ez_read_optional_flag(reader, EZ_MEMBER(entry, "all_threads"));
	if (json_object_get(entry, "cause"))
		tally->cause = ez_read_cause(reader, EZ_MEMBER(entry, "cause"));

	const json_t *lists[EZ_COUNT_KINDS];
	for (enum ez_count_kind kind = 0; kind < EZ_COUNT_KINDS; kind++) {
		lists[kind] = ez_read_list(reader, EZ_MEMBER(entry, names[kind]));
		tally->count_count += json_array_size(lists[kind]);
	}
	tally->counts = EZ_OWNED(reader, tally->count_count, struct ez_count);
	struct ez_count *count = tally->counts;
	for (enum ez_count_kind kind = 0; kind < EZ_COUNT_KINDS; kind++) {
		for (size_t i = 0; i < json_array_size(lists[kind]); i++, count++) {
			const json_t *numbers = json_array_get(lists[kind], i);
			const char *name = names[kind];
			count->kind = kind;
			count->event = ez_read_below(reader, reader->recording->event_count,
						     json_array_get(numbers, 0), name);
			if (kind != EZ_FAILED)
				read_totals(reader, numbers, name, tally->intervals, count);
			else if (!tally->cause)
				tally->cause =
					ez_read_cause(reader, json_array_get(numbers, 1), name);
		}
	}
}

static void read_thread(struct ez_reader *reader, const json_t *object,
			struct ez_recorded_thread *thread)
{
	const struct ez_recording *recording = reader->recording;
	thread->number = ez_read_below(reader, INT32_MAX, EZ_MEMBER(object, "thread"));
	thread->shared_by = ez_read_count(reader, EZ_MEMBER(object, "shared_by"));
	const char *role = ez_read_optional_text(reader, EZ_MEMBER(object, "role"));
	thread->of_openmp = role && strcmp(role, "openmp") == 0;
	thread->of_mpi = role && strcmp(role, "mpi") == 0;

	const json_t *of_sites = ez_read_list(reader, EZ_MEMBER(object, "tallies"));
	const json_t *of_named = ez_read_list(reader, EZ_MEMBER(object, "region_tallies"));
	const size_t first_named = json_array_size(of_sites);
	thread->tally_count = first_named + json_array_size(of_named);
	thread->tallies = EZ_OWNED(reader, thread->tally_count, struct ez_tally);
	for (size_t i = 0; i < thread->tally_count; i++) {
		const json_t *entry = i < first_named ? json_array_get(of_sites, i)
						      : json_array_get(of_named, i - first_named);
		thread->tallies[i].region =
			i < first_named ? ez_read_below(reader, recording->site_count,
							EZ_MEMBER(entry, "site"))
					: recording->site_count +
						  ez_read_below(reader, recording->named_count,
								EZ_MEMBER(entry, "region"));
		read_tally(reader, entry, &thread->tallies[i]);
	}
	READ_TABLE(object, "marks", thread->marks, thread->mark_count,
		   EZ_MARK_MEMBERS(EZ_READ_MEMBER));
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
	json_auto_t *file = ez_load_file(process, EZ_WHOLE_FILE);
	if (!file)
		return;

	struct ez_reader *reader = &recording->reader;
	reader->recording = recording;
	ez_require(reader, json_object_get(file, "threads"), "threads");
	READ_TABLE(file, "modules", recording->modules, recording->module_count,
		   read_module(reader, entry, record));
	READ_TABLE(file, "sites", recording->sites, recording->site_count,
		   read_site(reader, entry, record));
	const json_t *places = ez_read_list(reader, EZ_MEMBER(file, "places"));
	for (size_t i = 0; i < recording->site_count; i++)
		read_place(reader, json_array_get(places, i), &recording->sites[i]);
	READ_TABLE(file, "regions", recording->named, recording->named_count,
		   read_named(reader, entry, record));
	READ_TABLE(file, "events", recording->events, recording->event_count,
		   EZ_EVENT_MEMBERS(EZ_READ_MEMBER));
	recording->causes = ez_read_texts(reader, EZ_MEMBER(file, "causes"));
	READ_TABLE(file, "threads", recording->threads, recording->thread_count,
		   read_thread(reader, entry, record));
	READ_TABLE(file, "dropped", recording->drops, recording->drop_count,
		   EZ_DROP_MEMBERS(EZ_READ_MEMBER));
	recording->refused = ez_read_texts(reader, EZ_MEMBER(file, "refused"));
	EZ_SORT(recording->threads, recording->thread_count, by_number);
	process->problem = ez_problem_of(reader);
}

bool ez_has_marked_regions(const struct ez_recording *recording)
{
	for (size_t i = 0; i < recording->named_count; i++)
		if (recording->named[i].kind == EZ_NESTED || recording->named[i].kind == EZ_TAG)
			return true;
	return recording->site_count > 0;
}

static bool is_recursive(const struct ez_named_region *named, size_t index)
{
	for (int64_t outer = named[index].parent; outer != EZ_UNKNOWN; outer = named[outer].parent)
		if (strcmp(named[outer].name, named[index].name) == 0)
			return true;
	return false;
}

/* The outermost call's total includes those of the calls inside it. Their self counts stay. */
static void drop_recursive_totals(const struct ez_recording *recording, struct ez_tally *tally)
{
	if (tally->region >= recording->site_count &&
	    is_recursive(recording->named, tally->region - recording->site_count))
		for (size_t i = 0; i < tally->count_count; i++)
			tally->counts[i].total = 0;
}

void ez_flatten(struct ez_recording *recording)
{
	for (size_t i = 0; i < recording->thread_count; i++)
		for (size_t j = 0; j < recording->threads[i].tally_count; j++)
			drop_recursive_totals(recording, &recording->threads[i].tallies[j]);
	for (size_t i = 0; i < recording->named_count; i++) {
		recording->named[i].parent = EZ_UNKNOWN;
		recording->named[i].depth = 0;
	}
}

void ez_recording_free(struct ez_recording *recording)
{
	ez_reader_free(&recording->reader);
	free(recording);
}
