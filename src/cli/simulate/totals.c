/* Adding up the files that simulated processes leave, which simulator/protocol.h describes. */
#include <dirent.h>
#include <stdio.h>

#include "cli/simulate/simulation.h"
#include "common/lists.h"
#include "lib/tool.h"

/* Returns the rest of the line, or null if it lacks a count. */
static const char *take_counts(const char *text, uint64_t counts[EZ_SIM_COUNTERS])
{
	for (int i = 0; i < EZ_SIM_COUNTERS; i++) {
		if (*text != ' ')
			return NULL;
		text++;
		if (!ez_take_number(&text, 10, &counts[i]))
			return NULL;
	}
	return text;
}

static struct ez_simulated_counts *function_named(struct ez_simulated_totals *totals,
						  json_t *numbers, const char *name)
{
	const size_t number = ez_number_of(numbers, name);

	if (number == totals->function_count)
		EZ_APPEND(totals->functions, totals->function_count)->name = ez_copy(name);
	return &totals->functions[number];
}

static bool add_line(struct ez_simulated_totals *totals, json_t *numbers, const char *line)
{
	const char *thread = ez_after(line, "thread "), *function = ez_after(line, "function");
	const char *rest = thread ? strchr(thread, ' ') : function;
	uint64_t counts[EZ_SIM_COUNTERS];

	if (!rest || !(rest = take_counts(rest, counts)) || *rest != (thread ? '\0' : ' '))
		return false;
	struct ez_simulated_counts *sum =
		thread ? &totals->whole_run : function_named(totals, numbers, rest + 1);
	for (int i = 0; i < EZ_SIM_COUNTERS; i++)
		sum->counts[i] += counts[i];
	return true;
}

/* Whether the file was whole. */
static bool add_file(struct ez_simulated_totals *totals, json_t *numbers, const char *path)
{
	FILE *file = fopen(path, "re");
	char *line = NULL;
	bool ended = false;

	for (size_t size = 0; file && getline(&line, &size, file) > 0;) {
		line[strcspn(line, "\n")] = '\0';
		ended = strcmp(line, "end") == 0;
		if (!add_line(totals, numbers, line))
			break;
	}
	free(line);
	if (file)
		fclose(file);
	return ended;
}

struct ez_simulated_totals ez_read_simulated_totals(const char *folder)
{
	struct ez_simulated_totals totals = {0};
	json_t *numbers = json_object();
	DIR *listing = opendir(folder);
	size_t files = 0;

	for (const struct dirent *entry; listing && (entry = readdir(listing));) {
		if (entry->d_name[0] == '.')
			continue;
		char *path = ez_format("%s/%s", folder, entry->d_name);
		totals.unfinished += !add_file(&totals, numbers, path);
		files++;
		free(path);
	}
	totals.unfinished += files == 0;
	if (listing)
		closedir(listing);
	json_decref(numbers);
	return totals;
}

void ez_simulated_totals_free(struct ez_simulated_totals *totals)
{
	for (size_t i = 0; i < totals->function_count; i++)
		free(totals->functions[i].name);
	free(totals->functions);
}
