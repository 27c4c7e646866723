/* ezpm explain: its options, and the facts as text. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/explain/facts.h"
#include "cli/list/model.h"
#include "cli/sets.h"

#define INDENT 13

static const char help[] =
	"Usage: ezpm explain [OPTION]... EVENT...\n"
	"Show each event's meaning, formula, caveats and encodings, how it was verified,\n"
	"and whether this machine counts it. Events may also be joined by commas, and a\n"
	"set such as @topdown stands for its events.\n\n"
	"      --cpu MODEL  for another CPU; 'ezpm list --cpus' shows the models\n"
	"      --json       print JSON\n"
	"  -h, --help       show this help\n\n"
	"Exit status: 0 if every name leads to an event, 1 if not, 2 for bad usage.\n"
	"Example: ezpm explain --cpu skx FP_OPS_RETIRED";

static void print_field(const char *label, const char *text)
{
	if (text && *text)
		ez_paragraph(label, INDENT, "%s", text);
}

static void print_formula(const json_t *formula)
{
	const char *sum = ez_json_text_at(formula, "formula");
	ez_paragraph("  Formula", INDENT, "on %s: %s", ez_json_text_at(formula, "cpu"),
		     sum ? sum : "none");
	print_field("  Caveat", ez_json_text_at(formula, "caveat"));
	print_field("  Checked", ez_json_text_at(formula, "checked"));
}

static void print_encoding(const char *label, const json_t *encoding, bool name_pmu)
{
	const char *name = ez_json_text_at(encoding, "name");
	const char *pmu = ez_json_text_at(encoding, "pmu");
	if (pmu && !name_pmu && !ez_starts_with(pmu, "cpu_"))
		pmu = NULL;
	const bool third = strcmp(ez_json_text_at(encoding, "config2"), "0x0") != 0;
	ez_paragraph(label, INDENT, "%s%stype=%s config=%s config1=%s%s%s %s", pmu ? pmu : "",
		     pmu ? ": " : "", ez_json_text_at(encoding, "type"),
		     ez_json_text_at(encoding, "config"), ez_json_text_at(encoding, "config1"),
		     third ? " config2=" : "", third ? ez_json_text_at(encoding, "config2") : "",
		     name ? name : "");
}

static const char *modes(const json_t *facts)
{
	const json_t *encoding = json_array_get(json_object_get(facts, "encodings"), 0);
	const bool user = json_is_true(json_object_get(encoding, "user"));
	const bool kernel = json_is_true(json_object_get(encoding, "kernel"));
	if (!encoding && strcmp(ez_json_text_at(facts, "kind"), "account") != 0)
		return "";
	if (user == kernel)
		return ", in user and kernel mode";
	return user ? ", in user mode" : ", in kernel mode";
}

static void print_facts(const json_t *facts, bool tried)
{
	EZ_AUTO char *name = ez_terminal_safe(ez_json_text_at(facts, "name"));
	printf("%s%s%s\n", ez_colour_code(EZ_BOLD), name, ez_colour_code(EZ_PLAIN));
	print_field("  Meaning", ez_json_text_at(facts, "description"));
	if (ez_json_text_at(facts, "listed_as") &&
	    strcasecmp(ez_json_text_at(facts, "listed_as"), name) != 0)
		print_field("  Listed as", ez_json_text_at(facts, "listed_as"));
	if (ez_json_text_at(facts, "kind"))
		ez_paragraph("  Kind", INDENT, "%s (%s)", ez_json_text_at(facts, "kind"),
			     ez_json_text_at(facts, "category"));
	if (ez_json_text_at(facts, "file"))
		ez_paragraph("  Defined in", INDENT, "%s:%lld", ez_json_text_at(facts, "file"),
			     ez_json_number_at(facts, "line"));
	if (ez_json_text_at(facts, "scope"))
		ez_paragraph("  Counts", INDENT, "%s for the %s%s",
			     ez_json_text_at(facts, "unit") ? ez_json_text_at(facts, "unit")
							    : "events",
			     ez_json_text_at(facts, "scope"), modes(facts));

	size_t i;
	const json_t *each;
	for (i = 0; (each = json_array_get(json_object_get(facts, "formulas"), i)); i++)
		print_formula(each);
	for (i = 0; (each = json_array_get(json_object_get(facts, "caveats"), i)); i++)
		print_field("  Caveat", json_string_value(each));
	print_field("  Verified", ez_json_text_at(facts, "verified"));

	const json_t *encodings = json_object_get(facts, "encodings");
	const bool hybrid = !json_equal(
		json_object_get(json_array_get(encodings, 0), "pmu"),
		json_object_get(json_array_get(encodings, json_array_size(encodings) - 1), "pmu"));
	for (i = 0; (each = json_array_get(encodings, i)); i++)
		print_encoding(i == 0 ? "  Encoding" : "", each, hybrid);

	const char *problem = ez_json_text_at(json_object_get(facts, "error"), "message");
	if (problem)
		ez_paragraph("  Countable", INDENT, "no: %s", problem);
	else if (tried)
		print_field("  Countable", "yes");
}

/* All of a set's events are worth explaining, also those that this machine lacks. */
static struct ez_names event_arguments(char **arguments, const struct ez_machine *machine)
{
	EZ_AUTO_NAMES given = {0};
	struct ez_names events = {0};
	ez_event_arguments(arguments, &given, NULL);
	for (size_t i = 0; i < given.count; i++) {
		const struct ez_ready_set *set = ez_find_ready_set(given.names[i]);
		if (!set) {
			ez_names_add(&events, given.names[i]);
			continue;
		}
		EZ_AUTO_NAMES members = ez_ready_set_events(set, machine);
		for (size_t j = 0; j < members.count; j++)
			ez_names_add(&events, members.names[j]);
	}
	return events;
}

int ez_explain_main(int argc, char **argv)
{
	const char *cpu = NULL;
	const bool json = ez_plain_options(argc, argv, help, &cpu);
	const struct ez_machine *made_up = cpu ? ez_model_pretend(cpu) : NULL;
	EZ_AUTO_NAMES names = event_arguments(argv + optind, made_up);
	ez_gather_catalog(made_up, ~(1U << EZ_KIND_PLUGIN | 1U << EZ_KIND_TRACEPOINT), false);

	json_auto_t *events = json_array();
	int status = EZ_EXIT_YES;
	for (size_t i = 0; i < names.count; i++) {
		json_t *facts = ez_explain(names.names[i], made_up);
		json_array_append_new(events, facts);
		if (!ez_json_text_at(facts, "scope")) /* the name led to no event */
			status = EZ_EXIT_NO;
		if (!json && i > 0)
			putchar('\n');
		if (!json)
			print_facts(facts, !cpu);
	}
	if (json)
		ez_print_json(json_pack("{s:O}", "events", events));
	return status;
}
