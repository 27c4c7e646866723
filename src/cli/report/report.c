/* ezpm report: one table for the files that ezpm record left. */
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/cli.h"
#include "report/report.h"

enum form {
	TABLES,
	JSON,
	CSV,
	SVG,
	JOBS
};

struct request {
	enum form form;
	enum ez_view view;
	const char *job;
	bool wants_help;
};

static int help(void)
{
	puts("Usage: ezpm report [OPTION]... [FOLDER]...\n"
	     "Add up what 'ezpm record' left in FOLDER, for each place that calls ezpm_begin.\n"
	     "The default is " EZ_DEFAULT_FOLDER ", as for 'ezpm record'.\n\n"
	     "Options:\n"
	     "      --by WHAT  a row for each region (the default), rank or thread\n"
	     "      --json     print JSON\n"
	     "      --csv      print CSV\n"
	     "      --svg      print a heat map of ranks against regions\n"
	     "      --jobs     list the jobs in FOLDER\n"
	     "      --job JOB  report the job with this number or id, not the latest\n"
	     "  -h, --help     show this help\n\n"
	     "MEAN, MIN and MAX are over the threads' totals, or over intervals where the\n"
	     "table has an INTERVALS column. AT names the rank (r), process (p) and thread\n"
	     "(t). IMBALANCE is how far MAX lies above MEAN.\n\n"
	     "Exit status: 0, or 1 if a file was skipped or there is nothing to report.");
	return EZ_EXIT_YES;
}

static int choose_view(const char *name, enum ez_view *view)
{
	static const char *const names[] = {
		[EZ_BY_REGION] = "regions", [EZ_BY_RANK] = "ranks", [EZ_BY_THREAD] = "threads"};
	for (*view = EZ_BY_REGION; *view <= EZ_BY_THREAD; ++*view)
		if (strlen(name) + 1 >= strlen(names[*view]) &&
		    strncasecmp(name, names[*view], strlen(name)) == 0)
			return 0;
	return ez_usage_error("--by takes region, rank or thread, not '%s'", name);
}

static int parse(int argc, char **argv, struct request *request)
{
	static const struct option options[] = {
		{"by", required_argument, NULL, 'b'}, {"job", required_argument, NULL, 'j'},
		{"json", no_argument, NULL, JSON},    {"csv", no_argument, NULL, CSV},
		{"svg", no_argument, NULL, SVG},      {"jobs", no_argument, NULL, JOBS},
		{"help", no_argument, NULL, 'h'},     {0}};
	for (int option; (option = getopt_long(argc, argv, ":h", options, NULL)) != -1;) {
		if (option == 'h') {
			request->wants_help = true;
			return 0;
		}
		if (option == 'b') {
			if (choose_view(optarg, &request->view) != 0)
				return EZ_EXIT_USAGE;
		} else if (option == 'j') {
			request->job = optarg;
		} else if (option > JOBS) {
			return ez_bad_option(option, argv);
		} else if (request->form != TABLES && request->form != (enum form)option) {
			return ez_usage_error("choose one of --json, --csv, --svg and --jobs");
		} else {
			request->form = (enum form)option;
		}
	}
	if (optind == argc && access(EZ_DEFAULT_FOLDER, F_OK) != 0)
		return ez_usage_error("name the folder that was given to 'ezpm record -o'");
	return 0;
}

static const struct ez_job *choose_job(const struct ez_jobs *jobs, const char *name)
{
	if (!name)
		return &jobs->jobs[jobs->count - 1];
	char *end;
	const unsigned long number = strtoul(name, &end, 10);
	if (!*end && number >= 1 && number <= jobs->count)
		return &jobs->jobs[number - 1];
	for (size_t i = jobs->count; i-- > 0;)
		if (strcmp(name, jobs->jobs[i].processes->job) == 0)
			return &jobs->jobs[i];
	return NULL;
}

static int report_job(struct ez_jobs *jobs, const struct request *request)
{
	static void (*const printers[])(const struct ez_report *) = {[TABLES] = ez_print_tables,
								     [JSON] = ez_print_report_json,
								     [CSV] = ez_print_csv,
								     [SVG] = ez_print_svg};
	struct ez_report report = {
		.jobs = jobs, .job = choose_job(jobs, request->job), .view = request->view};
	if (!report.job)
		return ez_error("there is no job '%s'; --jobs lists them", request->job);
	if (request->form == SVG && report.view == EZ_BY_REGION)
		report.view = report.job->process_count > 1 ? EZ_BY_RANK : EZ_BY_THREAD;

	ez_add_up(&report);
	ez_write_notes(&report, request->job);
	printers[request->form](&report);
	for (size_t i = 0; request->form != TABLES && i < report.notes.count; i++)
		ez_error("%s", report.notes.names[i]);
	const bool empty = report.total_count == 0;
	ez_report_free(&report);
	return empty ? EZ_EXIT_NO : EZ_EXIT_YES;
}

int ez_report_main(int argc, char **argv)
{
	struct request request = {0};
	int status = parse(argc, argv, &request);
	if (status != 0)
		return status;
	if (request.wants_help)
		return help();

	struct ez_jobs jobs = {0};
	char *const *paths = optind < argc ? argv + optind : (char *[]){EZ_DEFAULT_FOLDER};
	if (!ez_find_jobs(&jobs, paths, optind < argc ? (size_t)(argc - optind) : 1))
		status = EZ_EXIT_NO;
	else if (jobs.count == 0 && jobs.skipped.count == 0)
		status = ez_error("there is no *.ezpm file in %s; 'ezpm record' writes one for "
				  "each process that calls ezpm_initialize",
				  paths[0]);
	else if (jobs.count > 0 && request.form == JOBS)
		ez_print_jobs(&jobs);
	else if (jobs.count > 0)
		status = report_job(&jobs, &request);
	if (jobs.skipped.count > 0)
		status = EZ_EXIT_NO;
	ez_jobs_free(&jobs);
	return status;
}
