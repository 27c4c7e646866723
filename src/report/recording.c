#include "report/recording.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "report/file.h"
#include "report/lists.h"

#define WIDE_MAX (~(ez_wide)0)
#define LAST_DATE 1e11

/* After a bad value, reading goes on with a harmless one, and the first bad member is reported. */
struct reader {
	const char *bad;
	struct ez_pool *memory;
	struct ez_recording *recording;
};

/* The arguments that read an object's member. */
#define MEMBER(object, name) reader, json_object_get(object, name), name
#define NEW(count, type) ((type *)ez_take(reader->memory, ((count) + 1) * sizeof(type)))

static bool require(struct reader *reader, bool holds, const char *name)
{
	if (!holds && !reader->bad)
		reader->bad = name;
	return holds;
}

static bool absent(const json_t *value)
{
	return !value || json_is_null(value);
}

static const char *text(struct reader *reader, const json_t *value, const char *name)
{
	if (!require(reader, json_is_string(value), name))
		return "";
	char *decoded = NEW(json_string_length(value), char);
	char *end = decoded;
	for (const unsigned char *rest = (const unsigned char *)json_string_value(value); *rest;
	     rest++) {
		if (*rest == '%' && isxdigit(rest[1]) && isxdigit(rest[2])) {
			const char digits[] = {(char)rest[1], (char)rest[2], '\0'};
			*end++ = (char)strtol(digits, NULL, 16);
			rest += 2;
		} else {
			*end++ = (char)*rest;
		}
	}
	return decoded;
}

static const char *optional_text(struct reader *reader, const json_t *value, const char *name)
{
	return absent(value) ? NULL : text(reader, value, name);
}

static ez_wide number(struct reader *reader, const json_t *value, const char *name, ez_wide most)
{
	ez_wide result = 0;
	bool valid = json_is_integer(value) ? json_integer_value(value) >= 0
					    : json_string_length(value) > 0;
	if (json_is_integer(value))
		result = (uint64_t)json_integer_value(value);
	for (const char *digit = json_string_value(value); valid && digit && *digit; digit++)
		valid = isdigit((unsigned char)*digit) &&
			!__builtin_mul_overflow(result, 10U, &result) &&
			!__builtin_add_overflow(result, (unsigned)(*digit - '0'), &result);
	return require(reader, valid && result <= most, name) ? result : 0;
}

static uint64_t count(struct reader *reader, const json_t *value, const char *name)
{
	return (uint64_t)number(reader, value, name, UINT64_MAX);
}

static int64_t optional_number(struct reader *reader, const json_t *value, const char *name)
{
	return absent(value) ? EZ_UNKNOWN : (int64_t)number(reader, value, name, INT64_MAX / 2);
}

static double date(struct reader *reader, const json_t *value, const char *name)
{
	double seconds = json_number_value(value);
	require(reader, json_is_number(value) && seconds >= 0 && seconds < LAST_DATE, name);
	return seconds;
}

static bool flag(struct reader *reader, const json_t *value, const char *name)
{
	require(reader, json_is_boolean(value), name);
	return json_is_true(value);
}

static const json_t *list(struct reader *reader, const json_t *value, const char *name)
{
	require(reader, !value || json_is_array(value), name);
	return value;
}

/* Every table has a spare element, so 0 is harmless even in an empty one. */
static size_t place(struct reader *reader, const json_t *value, const char *name, size_t size)
{
	uint64_t index = count(reader, value, name);
	return require(reader, index < size, name) ? index : 0;
}

static const char *cause(struct reader *reader, const json_t *value, const char *name)
{
	return reader->recording
		->causes[place(reader, value, name, reader->recording->cause_count)];
}

static void read_module(struct reader *reader, const json_t *entry, struct ez_module *module)
{
	module->path = text(MEMBER(entry, "path"));
	module->build_id = optional_text(MEMBER(entry, "build_id"));
	module->size = optional_number(MEMBER(entry, "size"));
	module->modified = optional_number(MEMBER(entry, "modified"));
}

static void read_site(struct reader *reader, const json_t *frames, struct ez_site *site)
{
	const struct ez_recording *recording = reader->recording;
	site->frame_count = json_array_size(frames);
	site->frames = NEW(site->frame_count, struct ez_frame);
	require(reader, site->frame_count > 0, "sites");
	for (size_t i = 0; i < site->frame_count; i++) {
		const json_t *entry = json_array_get(frames, i);
		const json_t *module = json_array_get(entry, 0);
		struct ez_frame *frame = &site->frames[i];
		if (!absent(module))
			frame->module = recording->modules +
					place(reader, module, "sites", recording->module_count);
		frame->address = count(reader, json_array_get(entry, 1), "sites");
		frame->function = optional_text(reader, json_array_get(entry, 2), "sites");
		if (frame->function)
			frame->offset = count(reader, json_array_get(entry, 3), "sites");
	}
}

static void read_event(struct reader *reader, const json_t *entry, struct ez_event_info *event)
{
	event->name = text(MEMBER(entry, "name"));
	event->unit = optional_text(MEMBER(entry, "unit"));
	event->meaning = optional_text(MEMBER(entry, "meaning"));
	event->node_wide = flag(MEMBER(entry, "node_wide"));
}

static void read_count(struct reader *reader, const json_t *entry, const char *name,
		       enum ez_outcome outcome, struct ez_tally *tally)
{
	struct ez_count *each = &tally->counts[tally->count_count++];
	each->outcome = outcome;
	each->event = place(reader, json_array_get(entry, 0), name, reader->recording->event_count);
	if (outcome == EZ_FAILED) {
		const char *why = cause(reader, json_array_get(entry, 1), name);
		tally->cause = tally->cause ? tally->cause : why;
		return;
	}
	each->total = number(reader, json_array_get(entry, 1), name, WIDE_MAX);
	each->minimum = count(reader, json_array_get(entry, 2), name);
	each->maximum = count(reader, json_array_get(entry, 3), name);
	/* This bound also keeps the sums of a whole job from overflowing. */
	require(reader,
		each->total >= (ez_wide)each->minimum * tally->intervals &&
			each->total <= (ez_wide)each->maximum * tally->intervals,
		name);
}

static void read_tally(struct reader *reader, const json_t *entry, struct ez_tally *tally)
{
	static const char *const names[EZ_OUTCOMES] = {"exact", "estimated", "failed"};
	tally->site = place(MEMBER(entry, "site"), reader->recording->site_count);
	tally->intervals = count(MEMBER(entry, "intervals"));
	require(reader, tally->intervals > 0, "intervals");
	reader->recording->intervals += tally->intervals;
	if (json_object_get(entry, "cause"))
		tally->cause = cause(MEMBER(entry, "cause"));

	const json_t *lists[EZ_OUTCOMES];
	size_t size = 0;
	for (enum ez_outcome outcome = 0; outcome < EZ_OUTCOMES; outcome++) {
		lists[outcome] = list(MEMBER(entry, names[outcome]));
		size += json_array_size(lists[outcome]);
	}
	tally->counts = NEW(size, struct ez_count);
	for (enum ez_outcome outcome = 0; outcome < EZ_OUTCOMES; outcome++)
		for (size_t i = 0; i < json_array_size(lists[outcome]); i++)
			read_count(reader, json_array_get(lists[outcome], i), names[outcome],
				   outcome, tally);
}

static void read_cause(struct reader *reader, const json_t *entry, const char **why)
{
	*why = text(reader, entry, "causes");
}

static void read_drop(struct reader *reader, const json_t *entry, struct ez_drop *drop)
{
	drop->name = text(MEMBER(entry, "name"));
	drop->cause = cause(MEMBER(entry, "cause"));
}

#define READ_TABLE(object, name, array, size, read_entry)                                          \
	do {                                                                                       \
		const json_t *entries = list(MEMBER(object, name));                                \
		(size) = json_array_size(entries);                                                 \
		(array) = NEW(size, __typeof__(*(array)));                                         \
		for (size_t i = 0; i < (size); i++)                                                \
			read_entry(reader, json_array_get(entries, i), &(array)[i]);               \
	} while (0)

static void read_thread(struct reader *reader, const json_t *entry,
			struct ez_recorded_thread *thread)
{
	thread->number = (uint64_t)number(MEMBER(entry, "thread"), INT32_MAX);
	thread->shared_by = count(MEMBER(entry, "shared_by"));
	READ_TABLE(entry, "tallies", thread->tallies, thread->tally_count, read_tally);
}

static int by_number(const void *first, const void *second)
{
	return EZ_COMPARE(((const struct ez_recorded_thread *)first)->number,
			  ((const struct ez_recorded_thread *)second)->number);
}

static char *verdict(struct reader *reader, struct ez_pool *document)
{
	ez_pool_free(document);
	if (!reader->bad)
		return NULL;
	ez_pool_free(reader->memory);
	return ez_format("\"%s\" is missing or not valid", reader->bad);
}

char *ez_read_recording(const char *path, struct ez_recording *recording)
{
	char *problem;
	struct ez_pool document = {0};
	json_t *file = ez_load_file(path, false, &document, &problem);
	if (!file)
		return problem;

	*recording = (struct ez_recording){0};
	struct reader *reader = &(struct reader){NULL, &recording->memory, recording};
	require(reader, json_object_get(file, "threads"), "threads");
	READ_TABLE(file, "modules", recording->modules, recording->module_count, read_module);
	READ_TABLE(file, "sites", recording->sites, recording->site_count, read_site);
	READ_TABLE(file, "events", recording->events, recording->event_count, read_event);
	READ_TABLE(file, "causes", recording->causes, recording->cause_count, read_cause);
	READ_TABLE(file, "threads", recording->threads, recording->thread_count, read_thread);
	READ_TABLE(file, "dropped", recording->drops, recording->drop_count, read_drop);
	qsort(recording->threads, recording->thread_count, sizeof(*recording->threads), by_number);
	return verdict(reader, &document);
}

char *ez_read_process(const char *path, struct ez_process *process)
{
	char *problem;
	struct ez_pool document = {0};
	json_t *head = ez_load_file(path, true, &document, &problem);
	if (!head)
		return problem;

	*process = (struct ez_process){0};
	struct reader *reader = &(struct reader){NULL, &process->memory, NULL};
	process->path = memcpy(NEW(strlen(path), char), path, strlen(path));
	process->id = optional_text(MEMBER(head, "id"));
	process->job = text(MEMBER(head, "job"));
	process->job_certain = flag(MEMBER(head, "job_certain"));
	process->launch = text(MEMBER(head, "launch"));
	process->rank = optional_number(MEMBER(head, "rank"));
	process->ranks = optional_number(MEMBER(head, "ranks"));
	process->host = text(MEMBER(head, "host"));
	process->pid = (int64_t)number(MEMBER(head, "pid"), INT32_MAX);
	process->program = text(MEMBER(head, "program"));
	process->started = date(MEMBER(head, "started"));
	process->written = date(MEMBER(head, "written"));
	process->finished = flag(MEMBER(head, "finished"));
	process->caller_depth = count(MEMBER(head, "caller_depth"));
	process->unrecorded = count(MEMBER(head, "unrecorded"));
	return verdict(reader, &document);
}
