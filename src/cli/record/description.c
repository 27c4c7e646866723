/* What every file of a launch says of it. */
#include "cli/record/record.h"

#include <stdlib.h>
#include <string.h>

#include "lib/tool.h"
#include "record/collector/values.h"

/* The text passes through the environment, where it must not crowd out a long command line. */
#define LONGEST_COMMAND 1024

static void put_list(FILE *out, const char *member, char *const *texts, size_t count)
{
	fprintf(out, "\"%s\":[", member);
	for (size_t i = 0; i < count; i++)
		rec_put_string(out, i ? "," : "", texts[i]);
	fputs("],", out);
}

static size_t words_that_fit(char *const *command)
{
	size_t count = 1, length = 0;

	while (command[count] && (length += strlen(command[count]) + 1) <= LONGEST_COMMAND)
		count++;
	return count;
}

static void put_labels(FILE *out, const struct ez_names *labels)
{
	fputs("\"labels\":{", out);
	for (size_t i = 0; i < labels->count; i++) {
		const char *equals = strchr(labels->names[i], '=');
		char *key = ez_format("%.*s", (int)(equals - labels->names[i]), labels->names[i]);
		rec_put_string(out, i ? "," : "", key);
		rec_put_string(out, ":", equals + 1);
		free(key);
	}
	fputs("},", out);
}

/* The kernel's name for it on x86 and POWER. Arm has none. */
static char *brand(void)
{
	FILE *file = fopen("/proc/cpuinfo", "re");
	char line[256], name[128];
	bool found = false;

	while (file && !found && fgets(line, sizeof(line), file) && *line != '\n')
		found = sscanf(line, "model name : %127[^\n]", name) == 1 ||
			sscanf(line, "cpu : %127[^\n]", name) == 1;
	if (file)
		fclose(file);
	return found ? ez_copy(name) : NULL;
}

/* A virtual machine may give many models one name, so the numbers are added. */
static char *cpu_model(void)
{
	const struct ez_machine *machine;
	struct ez_failure failure;
	char *text = brand();

	if (ez_machine_get(&machine, &failure) != 0)
		return text;
	for (unsigned i = 0; i < machine->pmu_count; i++) {
		const struct ez_cpu_id *id = &machine->pmus[i].cpu;
		const struct ez_cpu *known = ez_cpu_find(id);
		ez_append(&text, "%s%s%s%#x/%#x", text ? ", " : "", known ? known->title : "",
			  known ? " " : "model ", id->family, id->model);
	}
	return text;
}

char *rec_describe_launch(const struct rec_request *request)
{
	char *text, *cpu = cpu_model();
	size_t size;
	FILE *out = ez_need(open_memstream(&text, &size));

	put_list(out, "command", request->command, words_that_fit(request->command));
	put_labels(out, &request->labels);
	put_list(out, "sets", request->sets.names, request->sets.count);
	put_list(out, "ratios", request->ratios.names, request->ratios.count);
	rec_put_string(out, "\"cpu\":", cpu);
	free(cpu);
	return ez_need(fclose(out) == 0 ? text : NULL);
}
