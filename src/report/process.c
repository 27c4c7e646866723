#include "report/process.h"

#include "common/json.h"
#include "common/lists.h"

#define LAST_DATE 1e11

static double ez_read_date(struct ez_reader *reader, const json_t *value, const char *name)
{
	const double seconds = json_number_value(value);
	ez_require(reader, json_is_number(value) && seconds >= 0 && seconds < LAST_DATE, name);
	return seconds;
}

static int64_t ez_read_pid(struct ez_reader *reader, const json_t *value, const char *name)
{
	return (int64_t)ez_read_below(reader, INT32_MAX, value, name);
}

static const char *ez_read_text_or_empty(struct ez_reader *reader, const json_t *value,
					 const char *name)
{
	return ez_is_absent(value) ? "" : ez_read_text(reader, value, name);
}

/* Joins its words. */
static const char *ez_read_command(struct ez_reader *reader, const json_t *value, const char *name)
{
	const struct ez_names words = ez_read_texts(reader, value, name);
	size_t size = 0;
	for (size_t i = 0; i < words.count; i++)
		size += strlen(words.names[i]) + 1;
	char *command = EZ_OWNED(reader, size, char), *end = command;
	for (size_t i = 0; i < words.count; i++)
		end = stpcpy(stpcpy(end, i ? " " : ""), words.names[i]);
	return command;
}

static void read_labels(struct ez_reader *reader, json_t *labels, struct ez_process *process)
{
	static const char *const ours[] = {"series", "run", "runs", "pass", "passes", "compare"};
	process->series = ez_read_text_or_empty(reader, EZ_MEMBER(labels, "series"));
	process->repetition = ez_read_text_or_empty(reader, EZ_MEMBER(labels, "run"));
	process->pass = ez_read_text_or_empty(reader, EZ_MEMBER(labels, "pass"));
	process->of_compare = json_object_get(labels, "compare");
	for (size_t i = 0; *process->series && i < sizeof(ours) / sizeof(*ours); i++)
		json_object_del(labels, ours[i]);

	json_auto_t *pairs = json_array();
	const char *key;
	json_t *value;
	json_object_foreach(labels, key, value) json_array_append_new(
		pairs,
		json_sprintf("%s=%s", key, json_is_string(value) ? json_string_value(value) : ""));
	process->labels = ez_read_texts(reader, pairs, "labels");
}

void ez_read_head(struct ez_process *process)
{
	json_auto_t *entry = ez_load_file(process, EZ_HEAD);
	if (!entry)
		return;

	struct ez_process *record = process;
	struct ez_reader *reader = &process->reader;
	EZ_HEAD_MEMBERS(EZ_READ_MEMBER)
	ez_require(reader, process->thread_count <= INT32_MAX, "thread_count");
	ez_require(reader, process->status <= UINT8_MAX, "status");
	read_labels(reader, json_object_get(entry, "labels"), process);
	process->executable = (struct ez_module){
		process->program, ez_read_optional_text(reader, EZ_MEMBER(entry, "build_id")),
		ez_read_optional_number(reader, EZ_MEMBER(entry, "program_size")),
		ez_read_optional_number(reader, EZ_MEMBER(entry, "program_modified"))};
	process->roofs = json_incref(json_object_get(entry, "roofs"));
	process->programs_started = (uint32_t)ez_json_number_at(entry, "programs_started");
	process->has_children |= process->programs_started > 0;
	process->problem = ez_problem_of(reader);
}

void ez_process_free(struct ez_process *process)
{
	free(process->path);
	free(process->problem);
	json_decref(process->roofs);
	ez_reader_free(&process->reader);
}
