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

static char *copy(const char *text)
{
	return ez_copy(text ? text : "");
}

static const struct ez_entry *find(const struct ez_catalog *catalog, const char *name)
{
	return ez_name_table_find(&catalog->table, name);
}

static char *describe(const struct ez_catalog *catalog, const struct ez_listed *listed)
{
	const char *fixed = ez_describe(listed->name);
	if (listed->alias_of) {
		const struct ez_entry *original = find(catalog, listed->alias_of);
		return ez_format("= %s: %s", listed->alias_of,
				 original ? original->description : ez_describe(listed->alias_of));
	}
	if (listed->kind == EZ_KIND_PERF && !fixed)
		return ez_describe_cache(listed->name);
	if (listed->kind == EZ_KIND_PERF && find(catalog, listed->name))
		return ez_format("perf's count: %s", fixed);
	if (listed->kind != EZ_KIND_SYSFS)
		return copy(listed->description ? listed->description : fixed);

	const struct ez_entry *namesake = listed->uncore ? NULL : find(catalog, listed->short_name);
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
	if (listed->mask)
		return ez_format("%s:%s", catalog->heading->name, listed->mask);
	const bool prefixed = listed->pmu && listed->kind != EZ_KIND_SYSFS &&
			      (listed->uncore || find(catalog, listed->name));
	return prefixed ? ez_format("%s::%s", listed->pmu, listed->name) : copy(listed->name);
}

static void add(const struct ez_listed *listed, void *context)
{
	struct ez_catalog *catalog = context;
	if (!listed->mask)
		catalog->heading = NULL;
	else if (!catalog->heading) /* its event was a repeat */
		return;
	char *name = full_name(catalog, listed);
	if (find(catalog, name)) {
		free(name);
		return;
	}
	struct ez_entry *entry = ez_need(malloc(sizeof(*entry)));
	if (!listed->mask)
		catalog->heading = entry;
	*entry = (struct ez_entry){.name = name,
				   .description = describe(catalog, listed),
				   .kind = listed->kind,
				   .category = listed->mask ? catalog->heading->category
							    : categorize(listed),
				   .heading = catalog->heading,
				   .needs_mask = listed->needs_mask};
	if (!ez_name_table_add(&catalog->table, entry))
		ez_need(NULL);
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
	struct ez_catalog *catalog = context;
	if (kind != EZ_KIND_PLUGIN || catalog->with_uncountable || failure->code == EZPM_ERR_SYSTEM)
		ez_catalog_add_problem(catalog, ez_sentence(failure).text);
}

void ez_catalog_gather(struct ez_catalog *catalog, unsigned kinds)
{
	ez_catalog_walk(&(struct ez_walk){.machine = catalog->made_up,
					  .kinds = kinds,
					  .uncore = catalog->with_uncountable,
					  .visit = add,
					  .problem = add_problem,
					  .context = catalog});
}

void ez_catalog_free(struct ez_catalog *catalog)
{
	for (size_t i = 0; i < catalog->table.count; i++) {
		struct ez_entry *entry = catalog->table.entries[i];
		free(entry->name);
		free(entry->description);
		free(entry->event);
		json_decref(entry->error);
		free(entry);
	}
	ez_name_table_free(&catalog->table);
	ez_names_free(&catalog->problems);
}
