/* ezpm doctor: its options, and the findings as text. */
#include "cli/doctor/doctor.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
	"Usage: ezpm doctor [OPTION]...\n"
	"Show what this machine lets libezpm count, check the counts against work of a\n"
	"known size, and give a cure for each problem. It changes no setting.\n\n"
	"      --json  print JSON\n"
	"  -h, --help  show this help\n\n"
	"Exit status: 0 if it finds no problem, 1 if it does, 2 for bad usage.";

static bool has_status(const json_t *finding, const char *status)
{
	return strcmp(ez_json_text_at(finding, "status"), status) == 0;
}

static void print_finding(const json_t *finding)
{
	const enum ez_colour colour = has_status(finding, "ok")	    ? EZ_GREEN
				      : has_status(finding, "note") ? EZ_YELLOW
								    : EZ_RED;
	ez_status_paragraph(colour, ez_json_text_at(finding, "status"),
			    ez_json_text_at(finding, "topic"), ez_json_text_at(finding, "text"));
	if (ez_json_text_at(finding, "cure"))
		ez_status_paragraph(EZ_PLAIN, "", "  cure:", ez_json_text_at(finding, "cure"));
}

/* A null kernel stands for any. */
static const json_t *find_result(const json_t *results, const char *kernel, const char *event)
{
	const json_t *result;
	for (size_t i = 0; (result = json_array_get(results, i)); i++)
		if (strcmp(ez_json_text_at(result, "event"), event) == 0 &&
		    (!kernel || strcmp(ez_json_text_at(result, "kernel"), kernel) == 0))
			break;
	return result;
}

static char *describe_result(const json_t *result)
{
	if (!result)
		return ez_copy("");
	const json_int_t turns = ez_json_number_at(result, "turns");
	const json_int_t expected = ez_json_number_at(result, "expected") / turns;
	const double counted = (double)ez_json_number_at(result, "counted") / (double)turns;
	if (json_is_null(json_object_get(result, "counted")))
		return ez_format("!%lld/failed", expected);
	if (json_is_true(json_object_get(result, "ok")))
		return ez_format("%.2f", counted);
	return ez_format("!%lld/%.2f", expected, counted);
}

/* It has a column for each event that the CPU has. */
static void add_kernel_row(struct libscols_table *table, const json_t *results, const char *kernel)
{
	EZ_AUTO struct ez_cell *cells = NULL;
	EZ_AUTO_NAMES texts = {0};
	size_t count = 0;

	*EZ_APPEND(cells, count) = (struct ez_cell){"KERNEL", kernel, 0};
	for (const struct ez_known_work_event *event = ez_known_work_events; event->name; event++) {
		if (!find_result(results, NULL, event->name))
			continue;
		char *text = describe_result(find_result(results, kernel, event->name));
		*EZ_APPEND(texts.names, texts.count) = text;
		*EZ_APPEND(cells, count) = (struct ez_cell){event->heading, text, SCOLS_FL_RIGHT};
	}
	struct libscols_line *row = ez_add_cells(table, NULL, cells, count);
	for (size_t i = 0; i < count; i++)
		if (cells[i].text[0] == '!')
			ez_colour_cell(row, i, EZ_RED);
}

static void print_known_work(const json_t *core, const char *if_nameless)
{
	const json_t *results = json_object_get(core, "known_work");
	if (json_array_size(results) == 0)
		return;
	const char *pmu = ez_json_text_at(core, "pmu");
	printf("\nKnown work on %s, for each turn of a loop (! is expected/counted):\n",
	       pmu ? pmu : if_nameless);

	struct libscols_table *table = ez_new_table();
	EZ_AUTO_NAMES kernels = {0};
	for (size_t i = 0; i < json_array_size(results); i++)
		ez_names_add_once(&kernels, ez_json_text_at(json_array_get(results, i), "kernel"));
	for (size_t i = 0; i < kernels.count; i++)
		add_kernel_row(table, results, kernels.names[i]);
	ez_print_table(table);
}

int ez_doctor_main(int argc, char **argv)
{
	const bool json = ez_plain_options(argc, argv, help, NULL);
	if (optind < argc)
		ez_usage_error("unexpected argument '%s'", argv[optind]);

	/* An estimate proves nothing about the tables; a failed interval shows in the output. */
	unsetenv("EZPM_MULTIPLEX");
	setenv("EZPM_QUIET", "1", 1);
	json_t *facts = ez_examine();
	json_t *findings = ez_diagnose(facts);
	json_object_set_new(facts, "findings", findings);

	size_t i, problems = 0;
	const json_t *each;
	for (i = 0; (each = json_array_get(findings, i)); i++)
		problems += has_status(each, "problem");
	if (json) {
		ez_print_json(facts);
	} else {
		for (i = 0; (each = json_array_get(findings, i)); i++)
			print_finding(each);
		for (i = 0; (each = json_array_get(json_object_get(facts, "core_types"), i)); i++)
			print_known_work(each, "the PMU");
		print_known_work(json_object_get(facts, "simulator"), "the simulator");
		json_decref(facts);
	}
	return problems > 0 ? EZ_EXIT_NO : EZ_EXIT_YES;
}
