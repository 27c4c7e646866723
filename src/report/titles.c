#include "report/titles.h"

#include <inttypes.h>
#include <string.h>

#include "common/output.h"

#define MOST_PROGRAMS 3
#define SHORT_NAME 32
#define LONGEST_NAME 60

static void add_to_name(struct ez_word *name, char letter, int64_t number)
{
	char *end = strchr(name->text, '\0');
	if (end > name->text)
		*end++ = '.';
	*end++ = letter;
	stpcpy(end, ez_digits((uint64_t)number).text);
}

struct ez_word ez_group_name(const struct ez_run *run, const struct ez_group *group)
{
	const struct ez_process *process = group->process;
	const bool ranked = process->rank != EZ_UNKNOWN, whole = group->thread == EZ_UNKNOWN;
	struct ez_word name = {""};
	if (ranked)
		add_to_name(&name, 'r', process->rank);
	if (whole ? !ranked : run->needs_pids)
		add_to_name(&name, 'p', process->pid);
	if (!whole && (run->needs_threads || !*name.text))
		add_to_name(&name, 't', group->thread);
	return name;
}

/* Makes "sort<int>(int*, int*)" into "sort<>()". The brackets of an operator's name stay. */
static void empty_brackets(char *name)
{
	char *end = name;
	size_t depth = 0;
	for (const char *at = name; *at;) {
		size_t length = 1;
		if (strncmp(at, "operator", strlen("operator")) == 0)
			length = strlen("operator") + strspn(at + strlen("operator"), "<=>-");
		depth -= depth > 0 && strchr(">)", *at);
		const bool kept = depth == 0;
		depth += strchr("<(", *at) != NULL;
		if (kept)
			end = (char *)memmove(end, at, length) + length;
		at += length;
	}
	*end = '\0';
}

char *ez_short_name(const struct ez_region *region)
{
	if (region->kind != EZ_FUNCTION && region->kind != EZ_SOURCE_LINE)
		return ez_copy(region->title);
	EZ_AUTO char *name = ez_copy(region->title);
	if (strlen(name) > SHORT_NAME)
		empty_brackets(name);
	/* The end names the function itself. */
	return ez_shorten(name, LONGEST_NAME, LONGEST_NAME / 2 - strlen("..."), LONGEST_NAME / 2);
}

const char *ez_command_text(const struct ez_process *process)
{
	if (ez_is_markdown())
		return basename(process->program);
	return *process->command ? process->command : process->program;
}

/* Such as "ocean, ice", as one job may run several. */
static char *list_programs(const struct ez_job *job)
{
	EZ_AUTO_NAMES programs = {0};
	ez_names_add(&programs, basename(job->processes->program));
	for (size_t i = 1; i < job->process_count && programs.count <= MOST_PROGRAMS; i++)
		ez_names_add_once(&programs, basename(job->processes[i].program));
	char *list = ez_names_join(&programs, MOST_PROGRAMS);
	if (programs.count > MOST_PROGRAMS)
		ez_append_item(&list, "and more");
	return list;
}

/* A count from outside does not tell how many processes and threads ran. */
static bool knows_threads(const struct ez_run *run)
{
	return run->outside_count == 0 || run->thread_count > run->outside_count;
}

static struct ez_word members_of(const struct ez_run *run)
{
	if (run->missing_count)
		return ez_word_of("%zu of %" PRId64 " ranks", run->rank_count, run->size);
	if (run->rank_count)
		return ez_counted(run->rank_count, "rank");
	return knows_threads(run) ? ez_counted(run->process_count, "process")
				  : (struct ez_word){""};
}

static void describe_job(char **title, const struct ez_run *run)
{
	const struct ez_word members = members_of(run);
	if (run->job->process_count == 0) {
		ez_append(title, ": nothing recorded");
		return;
	}
	ez_append(title, ": %s%s", members.text, *members.text ? ", " : "");
	if (knows_threads(run))
		ez_append(title, "%s, ", ez_counted(ez_threads_found(run), "thread").text);
	ez_append(title, "%s", ez_counted(json_object_size(run->hosts), "host").text);
}

static void describe_runs(char **title, const struct ez_report *report)
{
	const struct ez_run *run = report->runs[0];
	ez_append(title, ": %s", ez_counted(report->repetitions, "run").text);
	if (report->run_count > report->repetitions)
		ez_append(title, " (%zu passes%s)", report->run_count,
			  report->repetitions > 1 ? " in all" : "");
	if (!report->runs_differ && *members_of(run).text)
		ez_append(title, " of %s", members_of(run).text);
	if (!report->runs_differ && knows_threads(run))
		ez_append(title, " and %s", ez_counted(ez_threads_found(run), "thread").text);
}

char *ez_report_title(const struct ez_report *report)
{
	const struct ez_run *run = report->run_count ? report->runs[0] : report->single;
	if (!run)
		return ez_copy("Nothing was recorded");
	char *title = list_programs(run->job);
	if (report->single)
		describe_job(&title, run);
	else
		describe_runs(&title, report);
	if (*run->job->simulation)
		ez_append(&title, run->simulated || !report->single
					  ? ", simulated"
					  : ", native pass of a simulation");
	ez_append(&title, ", started %s", ez_date(run->job->started).text);
	return title;
}
