/* ezpm report: adds up the files that ezpm record left. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/cli.h"
#include "report/print.h"

/* So many fit a screen. */
#define USUAL_REGIONS 20
#define USUAL_FUNCTIONS 10

enum form {
	TABLES,
	JSON,
	CSV,
	SVG,
	ROOFLINE,
	MARKDOWN
};

struct request {
	enum form form;
	enum ez_view view;
	const char *job, *sort;
	uint64_t top; /* 0 for all */
	int lists_jobs, all_jobs, strict, details, flat;
};

static const char help[] =
	"Usage: ezpm report [OPTION]... [FOLDER]...\n"
	"Show what 'ezpm record' or 'ezpm measure' left in FOLDER: an overview of the\n"
	"costliest regions, and what limits them. The default FOLDER is " EZ_DEFAULT_FOLDER ".\n\n"
	"Options:\n"
	"      --details      also print a table for each region, with all its events\n"
	"      --flat         add up each name over all the paths that lead to it\n"
	"      --by WHAT      a row for each region (the default), rank or thread\n"
	"      --sort EVENT   order the regions by this event or ratio\n"
	"      --top N        show the N costliest regions (20) and functions (10)\n"
	"      --ratio [NAME=]EVENT/EVENT\n"
	"                     add a ratio of two recorded events; may be repeated\n"
	"      --jobs         list the jobs in FOLDER\n"
	"      --job JOB      report the job with this number or id, not the latest\n"
	"      --all-jobs     give the median and spread over all runs of its program\n"
	"      --json         print JSON\n"
	"      --csv          print CSV\n"
	"      --markdown     print Markdown\n"
	"      --roofline     print the roofline of 'measure -e @roofline', as SVG\n"
	"      --svg          print a heat map of ranks against regions, as SVG\n"
	"      --strict       exit with 1 if any row is marked\n"
	"  -h, --help         show this help\n\n"
	"TOTAL includes the regions inside, and SELF does not. MEAN, MIN and MAX are over\n"
	"the threads' totals, or over intervals where the table has an INTERVALS column.\n"
	"AT names the rank (r), process (p) and thread (t). IMBALANCE is how far MAX lies\n"
	"above MEAN.\n\n"
	"Exit status: 0, or 1 if a file was skipped or there is nothing to report.";

static enum ez_view choose_view(const char *name)
{
	static const char *const names[] = {
		[EZ_BY_REGION] = "regions", [EZ_BY_RANK] = "ranks", [EZ_BY_THREAD] = "threads"};
	for (enum ez_view view = EZ_BY_REGION; view <= EZ_BY_THREAD; view++)
		if (strlen(name) + 1 >= strlen(names[view]) &&
		    strncasecmp(name, names[view], strlen(name)) == 0)
			return view;
	ez_usage_error("--by takes region, rank or thread, not '%s'", name);
}

static void parse(int argc, char **argv, struct request *request)
{
	const struct option options[] = {{"by", required_argument, NULL, 'b'},
					 {"sort", required_argument, NULL, 's'},
					 {"top", required_argument, NULL, 't'},
					 {"ratio", required_argument, NULL, 'r'},
					 {"job", required_argument, NULL, 'j'},
					 {"jobs", no_argument, &request->lists_jobs, true},
					 {"all-jobs", no_argument, &request->all_jobs, true},
					 {"json", no_argument, NULL, JSON},
					 {"csv", no_argument, NULL, CSV},
					 {"svg", no_argument, NULL, SVG},
					 {"roofline", no_argument, NULL, ROOFLINE},
					 {"markdown", no_argument, NULL, MARKDOWN},
					 {"details", no_argument, &request->details, true},
					 {"flat", no_argument, &request->flat, true},
					 {"strict", no_argument, &request->strict, true},
					 {"help", no_argument, NULL, 'h'},
					 {0}};
	for (int option; (option = ez_next_option(argc, argv, ":h", options, help));) {
		if (option == 'b')
			request->view = choose_view(optarg);
		else if (option == 's')
			request->sort = optarg;
		else if (option == 't')
			request->top = ez_number_option("--top", 1, EZ_MOST_TOP);
		else if (option == 'r')
			ez_ratio_option(optarg);
		else if (option == 'j')
			request->job = optarg;
		else if (request->form == TABLES || request->form == (enum form)option)
			request->form = (enum form)option;
		else
			ez_usage_error(
				"choose one of --json, --csv, --markdown, --svg and --roofline");
	}
	if (request->lists_jobs && (request->form == SVG || request->all_jobs))
		ez_usage_error("--jobs goes with neither --svg nor --all-jobs");
	if (request->all_jobs && (request->form == SVG || request->view != EZ_BY_REGION))
		ez_usage_error("--by and --svg show one job: give --job NUMBER in place of "
			       "--all-jobs");
	if (request->form == ROOFLINE && (request->lists_jobs || request->view != EZ_BY_REGION))
		ez_usage_error("--roofline goes with neither --jobs nor --by");
	if (request->form == MARKDOWN) {
		ez_use_markdown();
		request->form = TABLES;
	}
	request->details |= request->view != EZ_BY_REGION;
	if (optind == argc && access(EZ_DEFAULT_FOLDER, F_OK) != 0)
		ez_usage_error("name the folder that was given to 'ezpm record -o'");
}

/* A simulated pass stands for its whole run, whichever pass came last. */
static const struct ez_job *latest_job(const struct ez_jobs *jobs)
{
	const struct ez_job *latest = &jobs->jobs[jobs->count - 1];
	for (size_t i = jobs->count; i-- > 0;)
		if (jobs->jobs[i].processes->simulated && ez_are_passes(&jobs->jobs[i], latest))
			return &jobs->jobs[i];
	return latest;
}

static const struct ez_job *choose_job(const struct ez_jobs *jobs, const char *name)
{
	if (!name)
		return latest_job(jobs);
	char *end;
	const unsigned long number = strtoul(name, &end, 10);
	if (!*end && number >= 1 && number <= jobs->count)
		return &jobs->jobs[number - 1];
	for (size_t i = jobs->count; i-- > 0;)
		if (strcmp(name, jobs->jobs[i].processes->job) == 0)
			return &jobs->jobs[i];
	return NULL;
}

/* People are shown all that ezpm measure counted, and not just its last pass. */
static bool shows_series(const struct ez_jobs *jobs, const struct ez_job *job,
			 const struct request *request)
{
	size_t count = 0;
	for (size_t i = 0; i < jobs->count; i++)
		count += ez_are_one_series(job, &jobs->jobs[i]);
	return count > 1 &&
	       (request->form == ROOFLINE ||
		(request->form == TABLES && request->view == EZ_BY_REGION && !request->job));
}

static void report_one_job(struct ez_report *report, const struct ez_job *job,
			   const struct request *request)
{
	bool has_others = false;
	for (const struct ez_job *each = report->jobs.jobs;
	     each < report->jobs.jobs + report->jobs.count; each++)
		has_others |=
			each != job && !(job->processes->simulated && ez_are_passes(job, each));
	if (has_others && !request->job)
		ez_names_format(&report->notes,
				"This is the latest of %zu jobs. --jobs lists them, --job NUMBER "
				"picks one, and --all-jobs combines them.",
				report->jobs.count);
	enum ez_view view = request->view;
	if (request->form == SVG && view == EZ_BY_REGION)
		view = ez_processes_found(job) > 1 ? EZ_BY_RANK : EZ_BY_THREAD;
	ez_report_job(report, job, view);
}

/* Returns null after saying that no region has it. */
static const struct ez_measure *choose_key(const struct ez_measures *measures, const char *typed)
{
	EZ_AUTO char *name = ez_copy_trimmed(typed, strlen(typed));
	const struct ez_measure *key = ez_find_measure(measures, name);
	if (key && key->region_count > 0)
		return key;

	EZ_AUTO char *choices = NULL;
	for (size_t i = 0; i < measures->count; i++)
		if (measures->all[i]->region_count > 0)
			ez_append(&choices, "%s%s", choices ? ", " : "; there are ",
				  measures->all[i]->name);
	ez_error("no region has a count of '%s' to sort by%s", typed, choices ? choices : "");
	return NULL;
}

static void rank(struct ez_report *report, const struct ez_measure *key,
		 const struct request *request)
{
	const bool for_programs = request->form == JSON || request->form == CSV;
	ez_work_out_shares(report);
	if (request->top)
		ez_rank(report, key, request->top, request->top);
	else if (!for_programs)
		ez_rank(report, key,
			request->details || request->form == SVG ? SIZE_MAX : USUAL_REGIONS,
			USUAL_FUNCTIONS);
	else if (request->sort) /* otherwise they get all rows, in source order */
		ez_rank(report, key, SIZE_MAX, SIZE_MAX);
}

/* Returns false if there is nothing to draw. */
static bool print(const struct ez_report *report, const struct request *request)
{
	bool printed = true;
	if (request->form == TABLES)
		ez_print_tables(report, request->details);
	else if (request->form == SVG)
		ez_print_heat_map(report);
	else if (request->form == ROOFLINE)
		printed = ez_print_roofline(report);
	else
		ez_export(report, request->form == JSON);
	for (size_t i = 0; request->form != TABLES && i < report->notes.count; i++)
		ez_error("%s", report->notes.names[i]);
	return printed;
}

static int check_strictly(const struct ez_report *report)
{
	/* A misuse may concern no row, as when a region was refused. */
	const unsigned flags =
		report->flags | (report->has_misuses ? EZ_FLAG_MISUSED : 0U) |
		(report->run_count < report->tried_count ? EZ_FLAG_JOB_INCOMPLETE : 0U);
	if (flags)
		return ez_error("--strict: the report is marked: %s", ez_flag_list(flags).text);
	return EZ_EXIT_YES;
}

static int report_jobs(struct ez_report *report, const struct request *request)
{
	const struct ez_job *job = choose_job(&report->jobs, request->job);
	if (!job)
		return ez_error("there is no job '%s'; --jobs lists them", request->job);
	report->flat = request->flat;
	if (request->all_jobs)
		ez_report_runs(report, job, EZ_ITS_PROGRAM);
	else if (shows_series(&report->jobs, job, request))
		ez_report_runs(report, job, EZ_ITS_SERIES);
	else
		report_one_job(report, job, request);
	EZ_AUTO char *cache_note = *job->simulation && report->flags & EZ_FLAG_MODELLED
					   ? ez_roofline_cache_note(report->roofs, job->simulation)
					   : NULL;
	if (cache_note)
		ez_names_add(&report->notes, cache_note);

	const struct ez_measure *key = NULL;
	if (request->sort && report->count > 0) {
		key = choose_key(&report->measures, request->sort);
		if (!key)
			return EZ_EXIT_NO;
	}
	rank(report, key, request);
	if (!print(report, request) || report->ends_empty)
		return EZ_EXIT_NO;
	return request->strict ? check_strictly(report) : EZ_EXIT_YES;
}

int ez_report_main(int argc, char **argv)
{
	struct request request = {0};
	parse(argc, argv, &request);

	struct ez_report report = {0};
	char *const *paths = optind < argc ? argv + optind : (char *[]){EZ_DEFAULT_FOLDER};
	int status = EZ_EXIT_YES;
	if (!ez_find_jobs(&report.jobs, paths, optind < argc ? (size_t)(argc - optind) : 1))
		status = EZ_EXIT_NO;
	else if (!request.lists_jobs)
		status = report_jobs(&report, &request);
	else if (request.form == TABLES)
		ez_print_job_list(&report.jobs);
	else
		ez_export_job_list(&report.jobs, request.form == JSON);
	if (report.jobs.skipped.count > 0)
		status = EZ_EXIT_NO;
	ez_report_free(&report);
	return status;
}
