#include "cli/measure/outcome.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/sets.h"
#include "common/messages.h"
#include "report/file.h"
#include "report/jobs.h"

static void add_once(struct ez_names *names, const json_t *value)
{
	char *name = ez_decode(value);

	ez_add_event_once(names, name);
	free(name);
}

static void read_outcome(struct ez_process *process, struct ez_pass_outcome *outcome)
{
	json_t *file = ez_load_file(process, EZ_WHOLE_FILE), *each; /* the report names a bad one */
	size_t i;

	json_array_foreach(json_object_get(file, "dropped"), i, each)
		add_once(&outcome->dropped, json_object_get(each, "name"));
	json_array_foreach(json_object_get(file, "refused"), i, each)
		add_once(&outcome->refused, each);
	json_decref(file);
}

int ez_collect_pass(const char *from, const char *to, struct ez_names *paths,
		    struct ez_pass_outcome *outcome)
{
	struct ez_jobs jobs = {0};
	const bool whole = ez_find_jobs(&jobs, (char *[]){(char *)from}, 1) && !jobs.skipped.count;
	int status = whole ? 0 : EZ_EXIT_NO;

	for (size_t i = 0; status == 0 && i < jobs.process_count; i++) {
		const char *path = jobs.processes[i].path;
		if (outcome)
			read_outcome(&jobs.processes[i], outcome);
		char *moved = ez_format("%s/%s", to, basename(path));
		if (rename(path, moved) == 0)
			ez_names_add(paths, moved);
		else
			status =
				ez_error("cannot move '%s' to '%s': %s", path, to, strerror(errno));
		free(moved);
	}
	ez_jobs_free(&jobs);
	rmdir(from);
	return status;
}

bool ez_mark_unfinished(const char *folder)
{
	struct ez_jobs jobs = {0};
	const bool has_files = rmdir(folder) != 0 && errno != ENOENT;
	const bool counted = has_files && ez_find_jobs(&jobs, (char *[]){(char *)folder}, 1) &&
			     jobs.jobs[0].process_count > 0;

	ez_jobs_free(&jobs);
	mkdir(folder, 0777);
	return counted;
}
