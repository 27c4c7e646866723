/* Keeps the library's names, and gives each a description and a category. */
#include "cli/list/catalog.h"

#include <stdlib.h>
#include <string.h>

const char *const ez_kind_names[EZ_KINDS] = {
	[EZ_KIND_PORTABLE] = "portable", [EZ_KIND_ACCOUNT] = "account",
	[EZ_KIND_PERF] = "perf",	 [EZ_KIND_FILE] = "file",
	[EZ_KIND_NATIVE] = "native",	 [EZ_KIND_SYSFS] = "sysfs",
	[EZ_KIND_PLUGIN] = "plug-in",	 [EZ_KIND_TRACEPOINT] = "tracepoint",
};

struct gathering {
	struct ez_catalog catalog;
	bool hopeless;
	bool event_added; /* the latest that unit masks may follow */
	size_t event;	  /* its position */
};

static char *copy(const char *text)
{
	return ez_need(strdup(text ? text : ""));
}

static char *key_of(const char *name)
{
	char *key = copy(name);
	ez_lower(key, name, strlen(name));
	return key;
}

const struct ez_entry *ez_catalog_find(const struct ez_catalog *catalog, const char *name)
{
	char *key = key_of(name);
	const json_t *position = json_object_get(catalog->index, key);
	free(key);
	return position ? &catalog->entries[json_integer_value(position)] : NULL;
}

static char *describe(const struct ez_catalog *catalog, const struct ez_listed *listed)
{
	const char *fixed = ez_describe(listed->name);
	if (listed->alias_of) {
		const struct ez_entry *original = ez_catalog_find(catalog, listed->alias_of);
		return ez_format("= %s: %s", listed->alias_of,
				 original ? original->description : ez_describe(listed->alias_of));
	}
	if (listed->kind == EZ_KIND_PERF && !fixed)
		return ez_describe_cache(listed->name);
	if (listed->kind == EZ_KIND_PERF && ez_catalog_find(catalog, listed->name))
		return ez_format("perf's count: %s", fixed);
	if (listed->kind != EZ_KIND_SYSFS)
		return copy(listed->description ? listed->description : fixed);

	const struct ez_entry *namesake =
		listed->uncore ? NULL : ez_catalog_find(catalog, listed->short_name);
	return copy(namesake ? namesake->description : fixed ? fixed : listed->description);
}

static enum ez_category categorize(const struct ez_listed *listed)
{
	if (listed->kind == EZ_KIND_PLUGIN)
		return EZ_CATEGORY_PLUGINS;
	if (listed->kind == EZ_KIND_TRACEPOINT)
		return EZ_CATEGORY_TRACEPOINTS;
	if (listed->software || listed->uncore)
		return listed->software ? EZ_CATEGORY_OS : EZ_CATEGORY_UNCORE;
	if (listed->kind == EZ_KIND_SYSFS)
		return ez_categorize(listed->short_name);

	/* As with libpfm4's names, the unit mask has no say. */
	const char *name = listed->alias_of ? listed->alias_of : listed->name;
	char *event = ez_format("%.*s", (int)strcspn(name, "."), name);
	const enum ez_category category = ez_categorize(event);
	free(event);
	return category;
}

/* A name that an earlier kind, or another core type, has taken needs its prefix. */
static char *full_name(const struct ez_catalog *catalog, const struct ez_listed *listed)
{
	const bool prefixed = listed->pmu && listed->kind != EZ_KIND_SYSFS &&
			      (listed->uncore || ez_catalog_find(catalog, listed->name));
	return prefixed ? ez_format("%s::%s", listed->pmu, listed->name) : copy(listed->name);
}

static void add(const struct ez_listed *listed, void *context)
{
	struct gathering *gathering = context;
	struct ez_catalog *catalog = &gathering->catalog;
	struct ez_entry entry = {.kind = listed->kind, .needs_mask = listed->needs_mask};
	if (listed->stem && !gathering->event_added)
		return;
	if (listed->stem) {
		const struct ez_entry *event = &catalog->entries[gathering->event];
		entry.name = ez_format("%s%s", event->name, listed->name + listed->stem);
		entry.stem = strlen(event->name);
		entry.category = event->category;
	} else {
		entry.name = full_name(catalog, listed);
		entry.category = categorize(listed);
		gathering->event_added = !ez_catalog_find(catalog, entry.name);
		gathering->event = catalog->count;
	}
	if (ez_catalog_find(catalog, entry.name)) {
		free(entry.name);
		return;
	}
	entry.description = describe(catalog, listed);

	char *key = key_of(entry.name);
	json_object_set_new_nocheck(catalog->index, key, json_integer((json_int_t)catalog->count));
	free(key);
	catalog->entries = ez_grow(catalog->entries, catalog->count, sizeof(*catalog->entries));
	catalog->entries[catalog->count++] = entry;
}

void ez_catalog_add_problem(struct ez_catalog *catalog, const char *sentence)
{
	/* Each definition under a flawed section has the same one. */
	const struct ez_names *problems = &catalog->problems;
	if (problems->count == 0 || strcmp(problems->names[problems->count - 1], sentence) != 0)
		ez_names_add(&catalog->problems, sentence);
}

static void add_problem(enum ez_name_kind kind, const struct ez_failure *failure, void *context)
{
	struct gathering *gathering = context;
	if (kind != EZ_KIND_PLUGIN || gathering->hopeless || failure->code == EZPM_ERR_SYSTEM)
		ez_catalog_add_problem(&gathering->catalog, ez_sentence(failure).text);
}

struct ez_catalog ez_catalog_gather(const struct ez_machine *machine, unsigned kinds, bool hopeless)
{
	struct gathering gathering = {.catalog.index = json_object(), .hopeless = hopeless};
	ez_catalog_walk(&(struct ez_walk){.machine = machine,
					  .kinds = kinds,
					  .uncore = hopeless,
					  .visit = add,
					  .problem = add_problem,
					  .context = &gathering});
	return gathering.catalog;
}

void ez_catalog_free(struct ez_catalog *catalog)
{
	for (size_t i = 0; i < catalog->count; i++) {
		free(catalog->entries[i].name);
		free(catalog->entries[i].description);
	}
	free(catalog->entries);
	json_decref(catalog->index);
	ez_names_free(&catalog->problems);
}
