/* The output of ezpm list: a tree, bare names, or JSON. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/list/list.h"
#include "cli/list/model.h"

#define SET_INDENT 12

static bool is_mask(const struct ez_entry *entry)
{
	return entry->heading != entry;
}

static void print_set_part(const json_t *set, const char *key)
{
	EZ_AUTO char *text = NULL;
	const json_t *each;
	for (size_t i = 0; (each = json_array_get(json_object_get(set, key), i)); i++)
		ez_append_item(&text, "%s", json_string_value(each));
	if (text)
		ez_paragraph("", SET_INDENT, "%s: %s", key, text);
}

static void print_sets(const json_t *sets)
{
	printf("%sready-made sets, for -e%s\n", ez_colour_code(EZ_BOLD), ez_colour_code(EZ_PLAIN));
	const json_t *set;
	for (size_t i = 0; (set = json_array_get(sets, i)); i++) {
		ez_term_paragraph(ez_json_text_at(set, "name"), SET_INDENT,
				  ez_json_text_at(set, "description"));
		print_set_part(set, "events");
		print_set_part(set, "ratios");
	}
	putchar('\n');
}

static void print_json(const struct ez_listing *listing)
{
	json_t *events = json_array();
	for (size_t i = 0; i < listing->count; i++) {
		const struct ez_entry *entry = listing->rows[i];
		json_array_append_new(
			events,
			json_pack("{s:o, s:s, s:s, s:s?, s:o, s:O?}", "name",
				  ez_json_text(entry->name), "kind", ez_kind_names[entry->kind],
				  "category", ez_category_names[entry->category], "mask_of",
				  is_mask(entry) ? entry->heading->name : NULL, "description",
				  ez_json_text(entry->description), "error", entry->error));
	}
	ez_print_json(json_pack("{s:o, s:O, s:o}", "events", events, "sets", listing->sets,
				"problems", ez_names_json(&ez_catalog.problems)));
}

/* Many of libpfm4's descriptions would spend half of their room on these words. */
static const char *gist(const char *description)
{
	static const char *const openings[] = {"counts ", "the ", "number of "};
	for (size_t i = 0; i < sizeof(openings) / sizeof(*openings); i++) {
		const char *rest = ez_after(description, openings[i]);
		description = rest ? rest : description;
	}
	return description;
}

/* A terminal has no room to repeat the event's name before each unit mask, but grep needs it. */
static const char *shown_name(const struct ez_entry *entry)
{
	return entry->name +
	       (is_mask(entry) && isatty(STDOUT_FILENO) ? strlen(entry->heading->name) : 0);
}

static struct libscols_line *add_line(struct libscols_table *table, struct libscols_line *parent,
				      const char *name, const char *meaning)
{
	/* A long name pushes its own description aside, and nobody else's. */
	const struct ez_cell cells[] = {{"EVENT", name, SCOLS_FL_TREE | SCOLS_FL_NOEXTREMES},
					{"MEANING", meaning, SCOLS_FL_TRUNC}};
	return ez_add_cells(table, parent, cells, 2);
}

/* Hundreds of events share a few long reasons, so each is printed once, under a number. */
static struct libscols_line *add_entry(struct libscols_table *table, struct libscols_line *parent,
				       const struct ez_entry *entry, json_t *reasons)
{
	const char *reason = ez_json_text_at(entry->error, "message");
	if (!reason)
		return add_line(table, parent, shown_name(entry), gist(entry->description));

	EZ_AUTO char *meaning = ez_format("[no: %zu] %s", ez_number_of(reasons, reason) + 1,
					  gist(entry->description));
	struct libscols_line *line = add_line(table, parent, shown_name(entry), meaning);
	ez_colour_cell(line, 0, EZ_RED);
	return line;
}

static void print_category(const struct ez_entry *const *rows, size_t count, json_t *reasons)
{
	struct libscols_table *table = ez_new_table();
	scols_table_enable_noheadings(table, true);
	struct libscols_line *root =
		add_line(table, NULL, ez_category_names[rows[0]->category], "");
	ez_colour_cell(root, 0, EZ_BOLD);

	struct libscols_line *heading = NULL;
	for (size_t i = 0; i < count; i++) {
		const struct ez_entry *entry = rows[i];
		if (!is_mask(entry)) {
			heading = add_entry(table, root, entry, reasons);
			continue;
		}
		if (i == 0 || entry->heading != rows[i - 1]->heading) {
			EZ_AUTO char *all_masks = ez_format("%s:*", entry->heading->name);
			heading =
				add_line(table, root, all_masks, gist(entry->heading->description));
		}
		add_entry(table, heading, entry, reasons);
	}
	ez_print_table(table);
	putchar('\n');
}

static void print_summary(const struct ez_listing *listing)
{
	const char *verb = listing->with.count > 0 ? "added" : "counted";
	const char *place = listing->cpu ? "on that CPU" : "here";
	if (listing->count + listing->hidden + json_array_size(listing->sets) == 0)
		ez_paragraph("", 0, "No event matches.%s",
			     listing->tracepoints || listing->cpu
				     ? ""
				     : " Add --tracepoints to search those too.");
	else if (listing->count == 0 && listing->hidden > 0)
		ez_paragraph("", 0, "%zu found, but none can be %s %s. Add --all to see why.",
			     listing->hidden, verb, place);
	else if (listing->hidden > 0)
		ez_paragraph("", 0, "%zu shown; %zu more cannot be %s %s. Add --all to see why.",
			     listing->count, listing->hidden, verb, place);
	if (listing->cpu && !ez_libpfm_model())
		ez_paragraph("", 0,
			     "The libpfm4 installed here has no native events for that CPU; 'ezpm "
			     "import-events' adds the vendor's.");
	if (listing->count > 0)
		ez_paragraph("", 0, "'ezpm explain EVENT' tells more about one event.");
}

static void print_tree(const struct ez_listing *listing)
{
	json_auto_t *reasons = json_object();
	for (size_t first = 0, end = 1; first < listing->count; end++) {
		if (end < listing->count &&
		    listing->rows[end]->category == listing->rows[first]->category)
			continue;
		print_category(listing->rows + first, end - first, reasons);
		first = end;
	}

	if (json_array_size(listing->sets) > 0)
		print_sets(listing->sets);
	for (void *each = json_object_iter(reasons); each;
	     each = json_object_iter_next(reasons, each)) {
		EZ_AUTO char *label = ez_format(
			"[no: %lld] ", json_integer_value(json_object_iter_value(each)) + 1);
		ez_paragraph(label, 9, "%s", json_object_iter_key(each));
	}
	if (json_object_size(reasons) > 0)
		putchar('\n');
	print_summary(listing);
}

void ez_list_print(const struct ez_listing *listing)
{
	if (listing->json) {
		print_json(listing);
		return;
	}
	if (listing->names) {
		for (size_t i = 0; i < listing->count; i++) {
			EZ_AUTO char *name = ez_terminal_safe(listing->rows[i]->name);
			puts(name);
		}
	} else {
		print_tree(listing);
	}
	for (size_t i = 0; i < ez_catalog.problems.count; i++)
		ez_error("%s", ez_catalog.problems.names[i]);
}

static void print_models_json(const struct ez_model *models, size_t count)
{
	json_t *cpus = json_array();
	for (const struct ez_model *model = models; model < models + count; model++)
		json_array_append_new(cpus, json_pack("{s:s, s:s, s:b, s:b}", "name", model->name,
						      "title", model->title, "portable",
						      model->row != NULL, "native", model->native));
	ez_print_json(json_pack("{s:o}", "cpus", cpus));
}

void ez_list_print_models(const struct ez_listing *listing)
{
	size_t count;
	const struct ez_model *models = ez_models(&count);
	if (listing->json) {
		print_models_json(models, count);
		return;
	}

	struct libscols_table *table = ez_new_table();
	scols_table_enable_noheadings(table, listing->names);
	for (const struct ez_model *model = models; model < models + count; model++) {
		const char *names = !model->row	    ? "native"
				    : model->native ? "portable, native"
						    : "portable";
		EZ_ADD_CELLS(table, {"MODEL", model->name, 0},
			     {listing->names ? NULL : "NAMES", names, 0},
			     {listing->names ? NULL : "CPU", model->title, SCOLS_FL_TRUNC});
	}
	ez_print_table(table);
}
