/* The output of ezpm list: a tree, bare names, or JSON. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/list/list.h"
#include "cli/list/model.h"
#include "cli/sets.h"

/* A longer name pushes its own description aside, and nobody else's. */
#define WIDEST_NAME 32
#define TREE_STEP 2
#define SET_INDENT 11

/* Within a category, the catalog's order stands. */
static int by_category(const void *first, const void *second)
{
	const struct ez_entry *one = ((const struct ez_list_row *)first)->entry;
	const struct ez_entry *other = ((const struct ez_list_row *)second)->entry;
	if (one->category != other->category)
		return one->category < other->category ? -1 : 1;
	return (one > other) - (one < other);
}

static json_t *set_json(const struct ez_ready_set *set)
{
	json_t *events = json_array(), *ratios = json_array();
	for (const char *const *each = set->events; *each; each++)
		json_array_append_new(events, json_string(*each));
	for (size_t i = 0; i < ez_ratio_count(); i++) {
		if (ez_ready_set_gives(set, ez_ratio_at(i)))
			json_array_append_new(ratios, json_string(ez_ratio_at(i)->name));
	}
	return json_pack("{s:s, s:s, s:o, s:o}", "name", set->name, "description", set->summary,
			 "events", events, "ratios", ratios);
}

static void print_set_part(const json_t *set, const char *key)
{
	char *text = NULL;
	const json_t *each;
	for (size_t i = 0; (each = json_array_get(json_object_get(set, key), i)); i++)
		ez_append(&text, "%s%s", text ? ", " : "", json_string_value(each));
	if (text)
		ez_paragraph("", SET_INDENT, "%s: %s", key, text);
	free(text);
}

static void print_sets(const struct ez_names *names)
{
	printf("%sready-made sets, for -e%s\n", ez_colour_code(EZ_BOLD), ez_colour_code(EZ_PLAIN));
	for (size_t i = 0; i < names->count; i++) {
		json_t *set = set_json(ez_find_ready_set(names->names[i]));
		char *label = ez_format("  %s ", names->names[i]);
		ez_paragraph(label, SET_INDENT, "%s", ez_json_text_at(set, "description"));
		print_set_part(set, "events");
		print_set_part(set, "ratios");
		free(label);
		json_decref(set);
	}
	putchar('\n');
}

static void print_json(const struct ez_listing *listing)
{
	json_t *events = json_array();
	for (size_t i = 0; i < listing->count; i++) {
		const struct ez_list_row *row = &listing->rows[i];
		const struct ez_entry *entry = row->entry;
		json_array_append_new(
			events,
			json_pack("{s:o, s:s, s:s, s:s?, s:o, s:O?}", "name",
				  ez_json_text(entry->name), "kind", ez_kind_names[entry->kind],
				  "category", ez_category_names[entry->category], "mask_of",
				  entry->stem ? row->event->name : NULL, "description",
				  ez_json_text(entry->description), "error", row->error));
	}
	json_t *document = ez_json_document();
	json_object_set_new(document, "events", events);
	json_t *sets = json_array();
	for (size_t i = 0; i < listing->sets.count; i++)
		json_array_append_new(sets, set_json(ez_find_ready_set(listing->sets.names[i])));
	json_object_set_new(document, "sets", sets);
	json_object_set_new(document, "problems", ez_names_json(&listing->catalog.problems));
	ez_print_json(document);
}

/* Hundreds of events share a few long reasons, so each is printed once, under a number. */
static size_t footnote(json_t *reasons, const json_t *error)
{
	const char *message = json_string_value(json_object_get(error, "message"));
	if (!json_object_get(reasons, message))
		json_object_set_new(reasons, message,
				    json_integer((json_int_t)json_object_size(reasons) + 1));
	return (size_t)json_integer_value(json_object_get(reasons, message));
}

/* Many of libpfm4's descriptions would spend half of their room on these words. */
static const char *gist(const char *description)
{
	static const char *const openings[] = {"counts ", "the ", "number of "};
	const char *rest = description;
	for (size_t i = 0; i < sizeof(openings) / sizeof(*openings); i++) {
		if (strncasecmp(rest, openings[i], strlen(openings[i])) == 0)
			rest += strlen(openings[i]);
	}
	return rest;
}

/* A terminal has no room to repeat the event's name before each unit mask, but grep needs it. */
static const char *shown_name(const struct ez_entry *entry)
{
	return entry->name + (entry->stem && isatty(STDOUT_FILENO) ? entry->stem : 0);
}

static int name_width(const struct ez_list_row *rows, size_t count)
{
	size_t widest = 0;
	for (size_t i = 0; i < count; i++) {
		const size_t mask = strlen(shown_name(rows[i].entry)) + TREE_STEP;
		const size_t event =
			strlen(rows[i].event->name) + (rows[i].entry->stem ? strlen(":*") : 0);
		const size_t width = rows[i].entry->stem && mask > event ? mask : event;
		widest = width > widest ? width : widest;
	}
	return widest < WIDEST_NAME ? (int)widest : WIDEST_NAME;
}

static void print_category(const struct ez_list_row *rows, size_t count, json_t *reasons)
{
	struct libscols_table *table = ez_new_table();
	scols_table_enable_noheadings(table, true);
	ez_add_column(table, "EVENT", SCOLS_FL_TREE | SCOLS_FL_TRUNC);
	struct libscols_line *root = ez_add_row(table, NULL);
	ez_fill_cell(root, 0, "%s", ez_category_names[rows->entry->category]);
	ez_colour_cell(root, 0, EZ_BOLD);

	const int width = name_width(rows, count);
	struct libscols_line *heading = NULL;
	for (const struct ez_list_row *row = rows; row < rows + count; row++) {
		if (row == rows || row->event != row[-1].event) {
			char *all_masks = ez_format("%s:*", row->event->name);
			heading = ez_add_row(table, root);
			ez_fill_cell(heading, 0, "%-*s  %s", width, all_masks,
				     gist(row->event->description));
			free(all_masks);
		}
		const struct ez_entry *entry = row->entry;
		struct libscols_line *line = entry->stem ? ez_add_row(table, heading) : heading;
		char mark[32] = "";
		if (row->error) {
			snprintf(mark, sizeof(mark), "[no: %zu] ", footnote(reasons, row->error));
			ez_colour_cell(line, 0, EZ_RED);
		}
		ez_fill_cell(line, 0, "%-*s  %s%s", entry->stem ? width - TREE_STEP : width,
			     shown_name(entry), mark, gist(entry->description));
	}
	ez_print_table(table);
	putchar('\n');
}

static void print_summary(const struct ez_list_request *request, const struct ez_listing *listing)
{
	const char *verb = request->with.count > 0 ? "added" : "counted";
	const char *place = request->cpu ? "on that CPU" : "here";
	if (listing->count + listing->hidden + listing->sets.count == 0)
		ez_paragraph("", 0, "No event matches.%s",
			     request->tracepoints || request->cpu
				     ? ""
				     : " Add --tracepoints to search those too.");
	else if (listing->count == 0 && listing->hidden > 0)
		ez_paragraph("", 0, "%zu found, but none can be %s %s. Add --all to see why.",
			     listing->hidden, verb, place);
	else if (listing->hidden > 0)
		ez_paragraph("", 0, "%zu shown; %zu more cannot be %s %s. Add --all to see why.",
			     listing->count, listing->hidden, verb, place);
	if (request->cpu && !ez_libpfm_model())
		ez_paragraph("", 0,
			     "The libpfm4 installed here has no native events for that CPU; 'ezpm "
			     "import-events' adds the vendor's.");
	if (listing->count > 0)
		ez_paragraph("", 0, "'ezpm explain EVENT' tells more about one event.");
}

static void print_tree(const struct ez_list_request *request, const struct ez_listing *listing)
{
	json_t *reasons = json_object();
	for (size_t first = 0, end = 1; first < listing->count; end++) {
		if (end < listing->count &&
		    listing->rows[end].entry->category == listing->rows[first].entry->category)
			continue;
		print_category(listing->rows + first, end - first, reasons);
		first = end;
	}

	if (listing->sets.count > 0)
		print_sets(&listing->sets);
	for (void *each = json_object_iter(reasons); each;
	     each = json_object_iter_next(reasons, each)) {
		char *label =
			ez_format("[no: %lld] ", json_integer_value(json_object_iter_value(each)));
		ez_paragraph(label, 9, "%s", json_object_iter_key(each));
		free(label);
	}
	if (json_object_size(reasons) > 0)
		putchar('\n');
	json_decref(reasons);
	print_summary(request, listing);
}

void ez_list_print(const struct ez_list_request *request, struct ez_listing *listing)
{
	qsort(listing->rows, listing->count, sizeof(*listing->rows), by_category);
	if (request->json) {
		print_json(listing);
		return;
	}
	if (request->names) {
		for (size_t i = 0; i < listing->count; i++) {
			char *name = ez_terminal_safe(listing->rows[i].entry->name);
			puts(name);
			free(name);
		}
	} else {
		print_tree(request, listing);
	}
	for (size_t i = 0; i < listing->catalog.problems.count; i++)
		ez_error("%s", listing->catalog.problems.names[i]);
}

void ez_list_print_models(const struct ez_list_request *request)
{
	json_t *document = ez_json_document();
	json_t *models = ez_models();
	json_object_set_new(document, "cpus", models);
	if (request->json) {
		ez_print_json(document);
		return;
	}

	struct libscols_table *table = ez_new_table();
	scols_table_enable_noheadings(table, request->names);
	ez_add_column(table, "MODEL", 0);
	ez_add_column(table, "NAMES", request->names ? SCOLS_FL_HIDDEN : 0);
	ez_add_column(table, "CPU", request->names ? SCOLS_FL_HIDDEN : SCOLS_FL_TRUNC);
	for (size_t i = 0; i < json_array_size(models); i++) {
		const char *name, *title;
		int portable, native;
		json_unpack(json_array_get(models, i), "{s:s, s:s, s:b, s:b}", "name", &name,
			    "title", &title, "portable", &portable, "native", &native);
		struct libscols_line *row = ez_add_row(table, NULL);
		ez_fill_cell(row, 0, "%s", name);
		ez_fill_cell(row, 1, "%s%s%s", portable ? "portable" : "",
			     portable && native ? ", " : "", native ? "native" : "");
		ez_fill_cell(row, 2, "%s", title);
	}
	ez_print_table(table);
	json_decref(document);
}
