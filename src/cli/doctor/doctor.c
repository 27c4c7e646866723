/* ezpm doctor: its options, and the findings as text. */
#include "cli/doctor/doctor.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TOPIC_WIDTH 17
#define INDENT (8 + TOPIC_WIDTH)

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
	char *label =
		ez_format("%s%-8s%s%s", ez_colour_code(colour), ez_json_text_at(finding, "status"),
			  ez_colour_code(EZ_PLAIN), ez_json_text_at(finding, "topic"));
	ez_paragraph(label, INDENT, "%s", ez_json_text_at(finding, "text"));
	free(label);
	if (ez_json_text_at(finding, "cure"))
		ez_paragraph("          cure:", INDENT, "%s", ez_json_text_at(finding, "cure"));
}

static void fill_cell(struct libscols_line *row, size_t column, const json_t *result)
{
	const json_int_t turns = ez_json_number_at(result, "turns");
	const json_int_t expected = ez_json_number_at(result, "expected") / turns;
	const double counted = (double)ez_json_number_at(result, "counted") / (double)turns;
	const bool right = json_is_true(json_object_get(result, "ok"));
	if (json_is_null(json_object_get(result, "counted")))
		ez_fill_cell(row, column, "!%lld/failed", expected);
	else if (right)
		ez_fill_cell(row, column, "%.2f", counted);
	else
		ez_fill_cell(row, column, "!%lld/%.2f", expected, counted);
	if (!right)
		ez_colour_cell(row, column, EZ_RED);
}

/* A row for each kernel, and a column for each event that the CPU has. */
static void print_known_work(const json_t *core, const char *if_nameless)
{
	const json_t *results = json_object_get(core, "known_work");
	if (json_array_size(results) == 0)
		return;
	const char *pmu = ez_json_text_at(core, "pmu");
	printf("\nKnown work on %s, for each turn of a loop (! is expected/counted):\n",
	       pmu ? pmu : if_nameless);

	struct libscols_table *table = ez_new_table();
	ez_add_column(table, "KERNEL", 0);
	json_t *rows = json_object();
	for (const struct ez_known_work_event *event = ez_known_work_events; event->name; event++) {
		const size_t column = scols_table_get_ncols(table);
		const json_t *result;
		for (size_t i = 0; (result = json_array_get(results, i)); i++) {
			if (strcmp(ez_json_text_at(result, "event"), event->name) != 0)
				continue;
			if (column == scols_table_get_ncols(table))
				ez_add_column(table, event->heading, SCOLS_FL_RIGHT);
			const char *kernel = ez_json_text_at(result, "kernel");
			const size_t row = ez_number_of(rows, kernel);
			if (row == scols_table_get_nlines(table))
				ez_fill_cell(ez_add_row(table, NULL), 0, "%s", kernel);
			fill_cell(scols_table_get_line(table, row), column, result);
		}
	}
	ez_print_table(table);
	json_decref(rows);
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
