#include "report/process.h"

#include <stdio.h>

#include "common/json.h"
#include "common/lists.h"
#include "report/file.h"

#define LAST_DATE 1e11

static double read_date(struct ez_reader *reader, const json_t *value, const char *name)
{
	const double seconds = json_number_value(value);
	ez_require(reader, json_is_number(value) && seconds >= 0 && seconds < LAST_DATE, name);
	return seconds;
}

static const char *text_or_empty(struct ez_reader *reader, const json_t *value, const char *name)
{
	return ez_is_absent(value) ? "" : ez_read_text(reader, value, name);
}

static bool is_set(const json_t *head, const char *name)
{
	return json_is_true(json_object_get(head, name));
}

static void read_texts(struct ez_reader *reader, const json_t *list, const char *name,
		       struct ez_names *texts)
{
	for (size_t i = 0; i < json_array_size(ez_read_list(reader, list, name)); i++)
		ez_names_add(texts, ez_read_text(reader, json_array_get(list, i), name));
}

static const char *read_command(struct ez_reader *reader, const json_t *words)
{
	char *command;
	size_t size;
	FILE *out = ez_need(open_memstream(&command, &size));
	for (size_t i = 0; i < json_array_size(words); i++) {
		ez_require(reader, json_is_string(json_array_get(words, i)), "command");
		char *word = ez_decode(json_array_get(words, i));
		fprintf(out, "%s%s", i ? " " : "", word);
		free(word);
	}
	fclose(out);
	return ez_own(reader, ez_need(command));
}

static bool is_users_label(const char *key)
{
	static const char *const ours[] = {"series", "run", "runs", "pass", "passes", "compare"};
	for (size_t i = 0; i < sizeof(ours) / sizeof(*ours); i++)
		if (strcmp(key, ours[i]) == 0)
			return false;
	return true;
}

static void read_labels(struct ez_reader *reader, json_t *labels, struct ez_process *process)
{
	process->series = text_or_empty(reader, EZ_MEMBER(labels, "series"));
	process->repetition = text_or_empty(reader, EZ_MEMBER(labels, "run"));
	process->pass = text_or_empty(reader, EZ_MEMBER(labels, "pass"));
	process->of_compare = json_object_get(labels, "compare");

	const char *key;
	json_t *value;
	json_object_foreach(labels, key, value)
	{
		if (*process->series && !is_users_label(key))
			continue;
		json_t *label = json_sprintf("%s=%s", key,
					     json_is_string(value) ? json_string_value(value) : "");
		ez_names_add(&process->labels, ez_read_text(reader, label, "labels"));
		json_decref(label);
	}
}

static void read_settings(struct ez_reader *reader, const json_t *head, struct ez_process *process)
{
	process->command = read_command(reader, ez_read_list(reader, EZ_MEMBER(head, "command")));
	process->caller_depth = ez_read_number(reader, UINT64_MAX, EZ_MEMBER(head, "caller_depth"));
	process->simulated = ez_read_optional_text(reader, EZ_MEMBER(head, "simulated"));
	process->build = text_or_empty(reader, EZ_MEMBER(head, "build"));
	process->status = ez_read_optional_number(reader, EZ_MEMBER(head, "status"));
	ez_require(reader, process->status <= UINT8_MAX, "status");
	process->roofs = json_incref(json_object_get(head, "roofs"));
	read_labels(reader, json_object_get(head, "labels"), process);
	read_texts(reader, EZ_MEMBER(head, "ratios"), &process->ratios);
	process->outside = is_set(head, "outside");
	process->all_threads = is_set(head, "all_threads");
	process->no_regions = is_set(head, "no_regions");
}

void ez_read_head(struct ez_process *process)
{
	json_t *head = ez_load_file(process, EZ_HEAD);
	if (!head)
		return;

	struct ez_reader *reader = &process->reader;
	process->id = text_or_empty(reader, EZ_MEMBER(head, "id"));
	process->job = ez_read_text(reader, EZ_MEMBER(head, "job"));
	process->job_certain = ez_read_flag(reader, EZ_MEMBER(head, "job_certain"));
	process->launch = ez_read_text(reader, EZ_MEMBER(head, "launch"));
	process->rank = ez_read_optional_number(reader, EZ_MEMBER(head, "rank"));
	process->ranks = ez_read_optional_number(reader, EZ_MEMBER(head, "ranks"));
	process->host = ez_read_text(reader, EZ_MEMBER(head, "host"));
	process->cpu = text_or_empty(reader, EZ_MEMBER(head, "cpu"));
	process->pid = (int64_t)ez_read_number(reader, INT32_MAX, EZ_MEMBER(head, "pid"));
	process->program = ez_read_text(reader, EZ_MEMBER(head, "program"));
	process->executable = (struct ez_module){
		process->program, ez_read_optional_text(reader, EZ_MEMBER(head, "build_id")),
		ez_read_optional_number(reader, EZ_MEMBER(head, "program_size")),
		ez_read_optional_number(reader, EZ_MEMBER(head, "program_modified"))};
	process->started = read_date(reader, EZ_MEMBER(head, "started"));
	process->written = read_date(reader, EZ_MEMBER(head, "written"));
	process->finished = ez_read_flag(reader, EZ_MEMBER(head, "finished"));
	process->ended = is_set(head, "ended");
	process->placeholder = is_set(head, "placeholder");
	process->openmp_spins = is_set(head, "openmp_spins");
	process->mpi_spins = is_set(head, "mpi_spins");
	process->has_reset = is_set(head, "has_reset");
	process->crowded = is_set(head, "crowded");
	process->busy_threads = ez_read_optional_number(reader, EZ_MEMBER(head, "busy_threads"));
	read_texts(reader, EZ_MEMBER(head, "incomplete"), &process->incomplete);
	process->forked = is_set(head, "forked");
	process->programs_started = (uint32_t)ez_json_number_at(head, "programs_started");
	process->has_children = is_set(head, "has_children") || process->programs_started > 0;
	process->thread_count = ez_read_optional_number(reader, EZ_MEMBER(head, "thread_count"));
	ez_require(reader, process->thread_count <= INT32_MAX, "thread_count");
	process->unrecorded = ez_read_number(reader, UINT64_MAX, EZ_MEMBER(head, "unrecorded"));
	read_settings(reader, head, process);
	json_decref(head);
	process->problem = ez_problem_of(reader);
}

void ez_process_free(struct ez_process *process)
{
	free(process->path);
	free(process->problem);
	ez_names_free(&process->labels);
	json_decref(process->roofs);
	ez_names_free(&process->incomplete);
	ez_names_free(&process->ratios);
	ez_reader_free(&process->reader);
}
