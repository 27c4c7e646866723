/* Adding up the files that simulated processes leave, which simulator/protocol.h describes. */
#include <stdio.h>

#include "cli/simulate/simulation.h"
#include "common/folders.h"
#include "common/lists.h"
#include "lib/tool.h"

#define BUSY_SHARE 20

struct adding {
	struct ez_simulated_totals totals;
	json_t *function_numbers;
	json_t *instructions; /* by thread id, which lasts through an exec */
};

/* Returns the rest of the line, or null if it lacks a count. */
static const char *take_counts(const char *text, uint64_t counts[EZ_SIM_COUNTERS])
{
	for (int i = 0; i < EZ_SIM_COUNTERS; i++)
		if (*text++ != ' ' || !ez_take_number(&text, 10, &counts[i]))
			return NULL;
	return text;
}

static void add_counts(struct ez_simulated_counts *sum, const uint64_t counts[EZ_SIM_COUNTERS])
{
	for (int i = 0; i < EZ_SIM_COUNTERS; i++)
		sum->counts[i] += counts[i];
}

static bool add_thread(struct adding *adding, const char *text)
{
	uint64_t counts[EZ_SIM_COUNTERS];
	const size_t id_length = strcspn(text, " ");

	if (!take_counts(text + id_length, counts))
		return false;
	add_counts(&adding->totals.whole_run, counts);

	EZ_AUTO char *id = ez_copy_trimmed(text, id_length);
	json_object_set_new(adding->instructions, id,
			    json_integer(ez_json_number_at(adding->instructions, id) +
					 (json_int_t)counts[EZ_SIM_INSTRUCTIONS]));
	return true;
}

static bool add_function(struct adding *adding, const char *text)
{
	struct ez_simulated_totals *totals = &adding->totals;
	uint64_t counts[EZ_SIM_COUNTERS];
	const char *name = take_counts(text, counts);

	if (!name || *name++ != ' ')
		return false;
	const size_t number = ez_number_of(adding->function_numbers, name);
	if (number == totals->function_count)
		EZ_APPEND(totals->functions, totals->function_count)->name = ez_copy(name);
	add_counts(&totals->functions[number], counts);
	return true;
}

static bool add_line(struct adding *adding, const char *line)
{
	const char *thread = ez_after(line, "thread "), *function = ez_after(line, "function");

	return thread ? add_thread(adding, thread) : function && add_function(adding, function);
}

/* Whether the file was whole. */
static bool add_file(struct adding *adding, const char *path)
{
	FILE *file = fopen(path, "re");
	EZ_AUTO char *line = NULL;
	bool ended = false;

	for (size_t size = 0; file && getline(&line, &size, file) > 0;) {
		line[strcspn(line, "\n")] = '\0';
		ended = strcmp(line, "end") == 0;
		if (!add_line(adding, line))
			break;
	}
	if (file)
		fclose(file);
	return ended;
}

static size_t count_busy_threads(json_t *instructions)
{
	const char *id;
	json_t *each;
	json_int_t most = 0;
	size_t busy = 0;

	json_object_foreach(instructions, id, each)
	{
		most = json_integer_value(each) > most ? json_integer_value(each) : most;
	}
	json_object_foreach(instructions, id, each)
	{
		busy += json_integer_value(each) >= most / BUSY_SHARE;
	}
	return busy;
}

struct ez_simulated_totals ez_read_simulated_totals(const char *folder)
{
	struct adding adding = {.function_numbers = json_object(), .instructions = json_object()};
	EZ_AUTO_NAMES files = {0};

	ez_list_folder(folder, "*", &files);
	adding.totals.unfinished = files.count == 0;
	for (size_t i = 0; i < files.count; i++) {
		EZ_AUTO char *path = ez_format("%s/%s", folder, files.names[i]);
		adding.totals.unfinished += !add_file(&adding, path);
	}
	adding.totals.busy_threads = count_busy_threads(adding.instructions);
	json_decref(adding.function_numbers);
	json_decref(adding.instructions);
	return adding.totals;
}

void ez_simulated_totals_free(struct ez_simulated_totals *totals)
{
	for (size_t i = 0; i < totals->function_count; i++)
		free(totals->functions[i].name);
	free(totals->functions);
}
