#include "cli/import_events/write.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/import_events/cpu_names.h"
#include "common/folders.h"
#include "common/messages.h"

#define FIRST_LINE                                                                                 \
	"# Written by 'ezpm import-events', which replaces this file when it runs again.\n"
#define LONGEST_TEXT 1000
#define NAMES_SHOWN 4

/* No text of a list may start a line of its own, or make one too long. */
static void put_text(FILE *out, const char *text)
{
	size_t length = strnlen(text, LONGEST_TEXT);
	while ((text[length] & 0xc0) == 0x80 && length > 0)
		length--;
	for (size_t i = 0; i < length; i++)
		putc((unsigned char)text[i] < ' ' || text[i] == 0x7f ? ' ' : text[i], out);
}

static void put_heading(FILE *out, const struct ez_cpu_group *group, const char *core)
{
	const struct ez_cpu_id *cpu = &group->cpu;
	const unsigned *models = group->models;
	fprintf(out, "[%s ", ez_vendor_word(cpu->vendor));
	if (cpu->vendor == EZ_VENDOR_POWER)
		fputs("model=", out);
	else
		fprintf(out, ez_is_x86(cpu) ? "family=%u model=" : "implementer=0x%x part=",
			cpu->family);
	for (size_t i = 0; i < group->model_count; i++) {
		if (i == 0 || models[i - 1] + 1 != models[i])
			fprintf(out, "%s0x%x", i ? "," : "", models[i]);
		else if (i + 1 == group->model_count || models[i] + 1 != models[i + 1])
			fprintf(out, "-0x%x", models[i]);
	}
	if (ez_steppings_differ(cpu))
		fputs(cpu->stepping < EZ_CASCADE_LAKE ? " stepping=0-4" : " stepping=5-15", out);
	fprintf(out, "%s]", core);
}

static void put_events(FILE *out, const struct ez_cpu_group *group, const char *part,
		       const char *core)
{
	const char *name;
	json_t *events = json_object_get(group->events, part), *event;
	if (json_object_size(events) == 0)
		return;
	putc('\n', out);
	put_heading(out, group, core);
	putc('\n', out);
	json_object_foreach(events, name, event)
	{
		fprintf(out, "%s = config=0x%llx", name, ez_json_number_at(event, "config"));
		if (ez_json_number_at(event, "config1"))
			fprintf(out, ",config1=0x%llx", ez_json_number_at(event, "config1"));
		if (ez_json_number_at(event, "counters"))
			fprintf(out, ",counters=0x%llx", ez_json_number_at(event, "counters"));
		if (ez_json_text_at(event, "description")) {
			fputs(" ; ", out);
			put_text(out, ez_json_text_at(event, "description"));
		}
		putc('\n', out);
	}
}

static void put_file(FILE *out, const struct ez_import *import)
{
	fputs(FIRST_LINE "# The events and their descriptions are from ", out);
	put_text(out, import->origin);
	fputs(".\n", out);
	for (size_t i = 0; i < import->group_count; i++) {
		const struct ez_cpu_group *group = &import->groups[i];
		const char *reason;
		json_t *names;
		put_events(out, group, "performance", "");
		put_events(out, group, "efficiency", " core=efficiency");
		json_object_foreach(json_object_get(group->events, "skipped"), reason, names)
		{
			fprintf(out, "\n# Skipped, %s:\n", reason);
			for (void *each = json_object_iter(names); each;
			     each = json_object_iter_next(names, each)) {
				fputs("#   ", out);
				put_text(out, json_object_iter_key(each));
				putc('\n', out);
			}
		}
	}
}

static void put_account(FILE *out, const struct ez_cpu_group *group)
{
	const size_t small = json_object_size(json_object_get(group->events, "efficiency"));
	const char *reason;
	json_t *names;

	put_heading(out, group, "");
	fprintf(out, ": %zu events",
		json_object_size(json_object_get(group->events, "performance")));
	fprintf(out, small ? " for P-cores, and %zu for E-cores\n" : "\n", small);
	json_object_foreach(json_object_get(group->events, "skipped"), reason, names)
	{
		const size_t count = json_object_size(names);
		void *each = json_object_iter(names);
		fprintf(out, "  Skipped, %s:", reason);
		for (size_t i = 0; each && i < NAMES_SHOWN; i++) {
			EZ_AUTO char *name = ez_terminal_safe(json_object_iter_key(each));
			fprintf(out, "%s %s", i ? "," : "", name);
			each = json_object_iter_next(names, each);
		}
		fprintf(out, each ? " and %zu more, named in the file\n" : "\n",
			count - NAMES_SHOWN);
	}
}

/* Makes the folders. Null after an error. */
static char *usual_path(const char *stem)
{
	const char *config = getenv("XDG_CONFIG_HOME"), *home = getenv("HOME");
	char *path;
	if (config && *config == '/') {
		path = ez_format("%s/ezpm", config);
	} else if (home && *home) {
		path = ez_format("%s/.config/ezpm", home);
	} else {
		ez_error("HOME is not set, so name the file with -o");
		return NULL;
	}
	ez_make_folder(path, 0777); /* a failure shows when the file is opened */
	ez_append(&path, "/%s.events", stem);
	return path;
}

static bool holds_other_text(const char *path)
{
	char line[sizeof(FIRST_LINE)];
	FILE *file = fopen(path, "r");
	const bool other = file && fgets(line, sizeof(line), file) && strcmp(line, FIRST_LINE) != 0;
	if (file)
		fclose(file);
	return other;
}

/* Programs may be reading the old file, so the new one takes its place in one step. */
static int replace(const char *path, const struct ez_import *import)
{
	struct stat old;
	if (stat(path, &old) == 0 && !S_ISREG(old.st_mode))
		return ez_error("%s is not a regular file; '-o -' writes to standard output", path);
	if (holds_other_text(path))
		return ez_error(
			"%s was not written by this command, and stays as it is. Remove it, "
			"or name another file with -o",
			path);

	EZ_AUTO char *draft = ez_format("%s.%ld", path, (long)getpid());
	FILE *out = fopen(draft, "wx");
	bool written = out;
	if (out) {
		put_file(out, import);
		written = !ferror(out);
		written = fclose(out) == 0 && written && rename(draft, path) == 0;
	}
	if (!written)
		ez_error("cannot write %s: %s", path, strerror(errno));
	if (!written && out)
		unlink(draft);
	return written ? EZ_EXIT_YES : EZ_EXIT_NO;
}

int ez_write_event_file(const struct ez_import *import, const char *path)
{
	const bool to_stdout = path && strcmp(path, "-") == 0;
	EZ_AUTO char *chosen = path ? ez_copy(path) : usual_path(import->stem);
	int status = EZ_EXIT_YES;
	if (to_stdout)
		put_file(stdout, import);
	else
		status = chosen ? replace(chosen, import) : EZ_EXIT_NO;

	for (size_t i = 0; status == EZ_EXIT_YES && i < import->group_count; i++)
		put_account(to_stdout ? stderr : stdout, &import->groups[i]);
	if (status == EZ_EXIT_YES && !to_stdout) {
		EZ_AUTO char *shown = ez_terminal_safe(chosen);
		printf("Wrote %s\n", shown);
		if (path)
			puts("libezpm reads it if its name ends in .events and its folder is in "
			     "EZPM_EVENT_PATH.");
	}
	return status;
}
