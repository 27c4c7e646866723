/* The report as JSON. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "report/fields.h"

static char *quote(const char *text)
{
	json_t *string = ez_json_text(text);
	char *quoted = ez_need(json_dumps(string, JSON_ENCODE_ANY | JSON_ENSURE_ASCII));
	json_decref(string);
	return quoted;
}

static json_t *describe_job(const struct ez_report *report)
{
	const struct ez_job *job = report->job;
	json_t *missing = json_array();
	for (size_t i = 0; i < report->missing_count; i++)
		json_array_append_new(missing,
				      json_pack("[II]", (json_int_t)report->missing[i].first,
						(json_int_t)report->missing[i].last));
	/* clang-format off */
	return json_pack("{sI so so sf sI sI sI sI sI so}",
			 "number", (json_int_t)(job - report->jobs->jobs) + 1,
			 "id", ez_json_text(job->processes->job),
			 "program", ez_json_text(job->processes->program),
			 "started", job->started,
			 "ranks", (json_int_t)report->rank_count,
			 "processes", (json_int_t)report->process_count,
			 "threads", (json_int_t)report->thread_count,
			 "hosts", (json_int_t)report->host_count,
			 "unfinished", (json_int_t)report->unfinished_count,
			 "missing_ranks", missing);
	/* clang-format on */
}

static json_t *list_troubles(const struct ez_trouble *troubles, size_t count, const char *counted)
{
	json_t *list = json_array();
	for (const struct ez_trouble *each = troubles; count > 0; each++, count--)
		json_array_append_new(list,
				      json_pack("{so* so sI}", "event",
						each->event ? ez_json_text(each->event) : NULL,
						"cause", ez_json_text(each->cause), counted,
						(json_int_t)each->count));
	return list;
}

void ez_print_report_json(const struct ez_report *report)
{
	const struct ez_jobs *jobs = report->jobs;
	json_t *skipped = json_array();
	for (size_t i = 0; i < jobs->skipped.count; i++)
		json_array_append_new(
			skipped, json_pack("{so so}", "file", ez_json_text(jobs->skipped.names[i]),
					   "cause", ez_json_text(jobs->problems.names[i])));

	json_t *head = ez_json_document();
	json_object_set_new(head, "jobs", json_integer((json_int_t)jobs->count));
	json_object_set_new(head, "job", describe_job(report));
	json_object_set_new(head, "skipped", skipped);
	json_object_set_new(head, "failures",
			    list_troubles(report->failures, report->failure_count, "intervals"));
	json_object_set_new(head, "dropped",
			    list_troubles(report->drops, report->drop_count, "processes"));
	json_object_set_new(head, "notes", ez_names_json(&report->notes));
	char *text = ez_need(json_dumps(head, JSON_INDENT(2) | JSON_ENSURE_ASCII));
	json_decref(head);

	/* The rows go in before the head's closing brace. */
	*strrchr(text, '\n') = '\0';
	printf("%s,\n  \"rows\": [", text);
	free(text);
	ez_print_rows(report,
		      &(struct ez_row_format){"\n    {", ",", "}", true, "null", "\"", quote});
	puts("\n  ]\n}");
}
