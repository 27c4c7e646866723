#include "cli/measure/outcome.h"

#include <inttypes.h>

#include "cli/sets.h"
#include "common/lists.h"
#include "report/jobs.h"
#include "report/recording.h"

static void read_tables(struct ez_process *process, struct ez_pass_outcome *outcome)
{
	ez_read_recording(process);
	const struct ez_recording *recording = process->recording;

	/* The report names a bad file. */
	if (!process->problem && ez_has_marked_regions(recording))
		outcome->has_regions = true;
	for (size_t i = 0; !process->problem && i < recording->drop_count; i++)
		if (recording->drops[i].conflict)
			ez_add_event_once(&outcome->dropped, recording->drops[i].name);
	for (size_t i = 0; !process->problem && i < recording->refused.count; i++)
		ez_add_event_once(&outcome->refused, recording->refused.names[i]);
	ez_recording_free(process->recording);
}

/* Each rank has one outside file, unless the launcher is one that tells no ranks. */
static char *find_gap(const struct ez_jobs *jobs)
{
	int64_t size = 0, ranked = 0, unranked = 0;

	for (size_t i = 0; i < jobs->process_count; i++) {
		const struct ez_process *process = &jobs->processes[i];
		if (!process->outside)
			continue;
		if (process->status == EZ_UNKNOWN)
			return ez_copy(
				"the launcher returned before the program had ended; make it wait");
		++*(process->rank == EZ_UNKNOWN ? &unranked : &ranked);
		if (process->rank >= size)
			size = process->rank + 1;
		if (process->ranks > size)
			size = process->ranks;
	}
	if (jobs->count > 1 || (ranked > 0 && unranked > 0))
		return ez_copy("the launcher started the program in several steps; measure each "
			       "step by itself, or the whole script without --launcher");
	if (ranked < size)
		return ez_format("only %" PRId64 " of the %" PRId64 " ranks left a recording; all "
				 "nodes must see the folder, and --launcher takes no ':' between "
				 "programs (start those from a script that chooses by rank)",
				 ranked, size);
	return NULL;
}

bool ez_read_outcome(const char *folder, bool with_tables, struct ez_pass_outcome *outcome)
{
	struct ez_jobs jobs = {0};
	const bool readable =
		ez_find_jobs(&jobs, (char *[]){(char *)folder}, 1) && jobs.skipped.count == 0;

	for (size_t i = 0; readable && i < jobs.process_count; i++) {
		struct ez_process *process = &jobs.processes[i];
		ez_names_add(&outcome->files, process->path);
		if (process->status > outcome->status)
			outcome->status = (int)process->status;
		outcome->crowded |= process->crowded;
		if (process->busy_threads > 0 && strcmp(process->host, jobs.processes->host) == 0)
			outcome->busy_threads += (unsigned)process->busy_threads;
		if (with_tables)
			read_tables(process, outcome);
	}
	if (readable)
		outcome->gap = find_gap(&jobs);
	ez_jobs_free(&jobs);
	return readable;
}

void ez_outcome_free(struct ez_pass_outcome *outcome)
{
	free(outcome->gap);
	ez_names_free(&outcome->files);
	ez_names_free(&outcome->dropped);
	ez_names_free(&outcome->refused);
}
