/* ezpm check: whether events count together, and how to split them if not. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/chooser.h"
#include "cli/sets.h"

/* The trials for a split grow with the square of this. */
#define MOST_EVENTS 256

static const char help[] =
	"Usage: ezpm check [OPTION]... EVENT...\n"
	"Tell whether the events count together, by trying them. If they do not, say why\n"
	"and split them into passes. Events may also be joined by commas; those in\n"
	"'{a,b}' stay in one pass if they fit there.\n\n"
	"      --json  print JSON\n"
	"  -h, --help  show this help\n\n"
	"Exit status: 0 if they count together, 1 if not, 2 for bad usage.\n"
	"Example: ezpm check CPU_CYCLES,FP_OPS_RETIRED,LOADS_RETIRED";

struct verdict {
	struct ez_names names;
	struct ez_groups groups;
	struct ez_failure alone[MOST_EVENTS]; /* for each name */

	/* The rest is about those that count alone. */
	size_t count;
	const struct ez_event *events[MOST_EVENTS];
	struct ez_failure together;
	bool estimated;
	size_t pass_count, pass_of[MOST_EVENTS];
};

/* Gives the group's events one unit, if they count together. An event may be in several groups. */
static bool join_group(const struct verdict *verdict, const struct ez_names *group,
		       struct ez_selection *unit, const struct ez_selection **unit_of)
{
	for (size_t member = 0; member < group->count && unit->count < EZPM_MAX_EVENTS; member++) {
		size_t i = 0;
		while (i < verdict->count &&
		       (unit_of[i] || strcmp(verdict->events[i]->name, group->names[member]) != 0))
			i++;
		if (i < verdict->count) {
			unit_of[i] = unit;
			unit->events[unit->count++] = verdict->events[i];
		}
	}
	struct ez_failure ignored;
	bool estimated;
	if (unit->count > 0 &&
	    ez_choose_together(unit->events, unit->count, &estimated, &ignored) == 0 && !estimated)
		return true;
	for (size_t i = 0; i < verdict->count; i++)
		unit_of[i] = unit_of[i] == unit ? NULL : unit_of[i];
	unit->count = 0;
	return false;
}

/* A unit is a group, or an event in none. */
static int split(struct verdict *verdict, struct ez_failure *failure)
{
	EZ_AUTO struct ez_selection *units = EZ_ZEROED(verdict->count, struct ez_selection);
	const struct ez_selection *unit_of[MOST_EVENTS] = {0};
	size_t count = 0, pass_of_unit[MOST_EVENTS];
	for (size_t i = 0; i < verdict->groups.count; i++)
		count += join_group(verdict, &verdict->groups.all[i], &units[count], unit_of);
	for (size_t i = 0; i < verdict->count; i++) {
		if (unit_of[i])
			continue;
		units[count] = (struct ez_selection){1, {verdict->events[i]}};
		unit_of[i] = &units[count++];
	}
	const int code =
		ez_choose_group_passes(units, count, pass_of_unit, &verdict->pass_count, failure);
	for (size_t i = 0; code == 0 && i < verdict->count; i++)
		verdict->pass_of[i] = pass_of_unit[unit_of[i] - units];
	return code;
}

static void judge(struct verdict *verdict)
{
	struct ez_failure failure;
	for (size_t i = 0; i < verdict->names.count; i++) {
		const struct ez_event *event = ez_choose_event(verdict->names.names[i], &failure);
		if (event)
			verdict->events[verdict->count++] = event;
		else
			verdict->alone[i] = failure;
	}
	if (verdict->count == 0)
		return;

	const int code =
		ez_choose_together(verdict->events, verdict->count, &verdict->estimated, &failure);
	if (code == 0) {
		verdict->pass_count = 1;
		return;
	}
	verdict->together = failure;
	if (code == EZPM_ERR_CONFLICT && split(verdict, &failure) < 0) {
		verdict->together = failure;
		verdict->pass_count = 0;
	}
}

static bool is_yes(const struct verdict *verdict)
{
	return verdict->count == verdict->names.count && verdict->together.code == 0;
}

static void print_json(const struct verdict *verdict)
{
	json_t *events = json_array();
	for (size_t i = 0; i < verdict->names.count; i++)
		json_array_append_new(events,
				      json_pack("{s:o, s:o}", "name",
						ez_json_text(verdict->names.names[i]), "error",
						ez_failure_json(&verdict->alone[i])));
	json_t *passes = json_array();
	for (size_t pass = 0; pass < verdict->pass_count; pass++)
		json_array_append_new(passes, json_array());
	for (size_t i = 0; i < verdict->count && verdict->pass_count > 0; i++)
		json_array_append_new(json_array_get(passes, verdict->pass_of[i]),
				      ez_json_text(verdict->events[i]->name));

	ez_print_json(json_pack("{s:b, s:b, s:o, s:o, s:o}", "together", is_yes(verdict),
				"estimated", verdict->estimated, "events", events, "error",
				ez_failure_json(&verdict->together), "passes", passes));
}

/* Each pass is one word, to hand to a command that takes a list of events. */
static void print_passes(const struct verdict *verdict)
{
	for (size_t pass = 0; pass < verdict->pass_count; pass++) {
		printf("  pass %zu:", pass + 1);
		char separator = ' ';
		for (size_t i = 0; i < verdict->count; i++) {
			if (verdict->pass_of[i] != pass)
				continue;
			EZ_AUTO char *name = ez_terminal_safe(verdict->events[i]->name);
			printf("%c%s", separator, name);
			separator = ',';
		}
		putchar('\n');
	}
}

static void print_text(const struct verdict *verdict)
{
	const size_t total = verdict->names.count;
	if (is_yes(verdict)) {
		printf("%sYes%s: ", ez_colour_code(verdict->estimated ? EZ_YELLOW : EZ_GREEN),
		       ez_colour_code(EZ_PLAIN));
		if (total == 1)
			printf("this event counts");
		else
			printf("these %zu events count together", total);
		puts(verdict->estimated ? ", but only as estimates (EZPM_MULTIPLEX)." : ".");
		return;
	}

	printf("%sNo%s: ", ez_colour_code(EZ_RED), ez_colour_code(EZ_PLAIN));
	if (total == 1)
		puts("this event cannot be counted.");
	else if (verdict->count < total)
		printf("%zu of these %zu events cannot be counted even alone.\n",
		       total - verdict->count, total);
	else
		printf("these %zu events do not count together.\n", total);
	for (size_t i = 0; i < total; i++) {
		if (verdict->alone[i].code < 0)
			ez_paragraph("  -", 4, "%s: %s", verdict->names.names[i],
				     ez_sentence(&verdict->alone[i]).text);
	}
	if (verdict->together.code < 0)
		ez_paragraph("  -", 4, "%s", ez_sentence(&verdict->together).text);
	if (verdict->pass_count > 0) {
		printf("\n%s in %zu pass%s:\n",
		       verdict->count < total ? "Count the rest" : "Count them",
		       verdict->pass_count, verdict->pass_count == 1 ? "" : "es");
		print_passes(verdict);
	}
}

int ez_check_main(int argc, char **argv)
{
	static struct verdict verdict;
	const bool json = ez_plain_options(argc, argv, help, NULL);

	ez_event_arguments(argv + optind, &verdict.names, &verdict.groups);
	ez_expand_sets(&verdict.names, EZ_BY_MACHINE, false);
	if (verdict.names.count > MOST_EVENTS)
		ez_usage_error("%zu events are too many; give at most %d", verdict.names.count,
			       MOST_EVENTS);
	judge(&verdict);
	(json ? print_json : print_text)(&verdict);
	return is_yes(&verdict) ? EZ_EXIT_YES : EZ_EXIT_NO;
}
