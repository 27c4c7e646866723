/* Gathers the names of every kind, in the order in which the library tries them. */
#include "cli/list/catalog.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "cli/list/model.h"
#include "lib/lock.h"
#include "lib/names/libpfm.h"
#include "lib/names/resolve.h"
#include "lib/plugins/plugin.h"
#include "lib/text.h"

static char *key_of(const char *name)
{
	char *key = ez_need(strdup(name));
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

/* Takes over the name and the description. Returns null if the name is there already. */
static struct ez_entry *add(struct ez_catalog *catalog, char *name, char *description,
			    const char *kind, enum ez_category category)
{
	if (ez_catalog_find(catalog, name)) {
		free(name);
		free(description);
		return NULL;
	}
	char *key = key_of(name);
	json_object_set_new_nocheck(catalog->index, key, json_integer((json_int_t)catalog->count));
	free(key);
	catalog->entries = ez_grow(catalog->entries, catalog->count, sizeof(*catalog->entries));
	struct ez_entry *entry = &catalog->entries[catalog->count++];
	*entry = (struct ez_entry){
		.name = name, .description = description, .kind = kind, .category = category};
	return entry;
}

static char *copy(const char *text)
{
	return ez_need(strdup(text ? text : ""));
}

/* A name that an earlier kind has taken needs its prefix. */
static char *free_name(const struct ez_catalog *catalog, const char *prefix, const char *name)
{
	return ez_catalog_find(catalog, name) ? ez_format("%s::%s", prefix, name) : copy(name);
}

static char *describe_alias(const char *main_spelling)
{
	return ez_format("= %s: %s", main_spelling, ez_describe(main_spelling));
}

static void gather_portable(struct ez_catalog *catalog)
{
	for (const struct ez_portable_name *each = ez_portable_names; each->name; each++) {
		char *description = each->alias_of ? describe_alias(each->alias_of)
						   : copy(each->description);
		add(catalog, copy(each->name), description, "portable",
		    ez_categorize(each->alias_of ? each->alias_of : each->name));
	}
}

static void gather_accounts(struct ez_catalog *catalog)
{
	for (const struct ez_account_name *each = ez_account_names; each->name; each++)
		add(catalog, copy(each->name), copy(ez_describe(each->name)), "account",
		    EZ_CATEGORY_OS);
}

static void gather_generic(struct ez_catalog *catalog)
{
	for (const struct ez_generic_name *each = ez_generic_names; each->name; each++) {
		const char *meaning = ez_describe(each->name);
		char *description = ez_catalog_find(catalog, each->name)
					    ? ez_format("perf's count: %s", meaning)
					    : copy(meaning);
		enum ez_category category = each->type == PERF_TYPE_SOFTWARE
						    ? EZ_CATEGORY_OS
						    : ez_categorize(each->name);
		add(catalog, free_name(catalog, "perf", each->name), description, "perf", category);
		if (each->short_name && each->type == PERF_TYPE_HARDWARE)
			add(catalog, copy(each->short_name), describe_alias(each->name), "perf",
			    category);
	}
	for (const char *const *cache = ez_cache_names; *cache; cache++) {
		for (const char *const *operation = ez_cache_operations; *operation; operation++) {
			char *name = ez_format("%s-%s", *cache, *operation);
			add(catalog, name, ez_describe_cache(*cache, *operation), "perf",
			    ez_categorize(name));
		}
	}
}

/* For each match of root/FOLDER/tail, visits the folder's name and the rest of the path. */
static void each_file(struct ez_catalog *catalog, const char *root, const char *tail,
		      void (*visit)(struct ez_catalog *catalog, const char *folder,
				    const char *rest))
{
	char *pattern = ez_format("%s/*/%s", root, tail);
	glob_t found = {0};
	glob(pattern, 0, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		char *rest = found.gl_pathv[i] + strlen(root) + 1;
		const char *folder = strsep(&rest, "/");
		visit(catalog, folder, rest);
	}
	globfree(&found);
	free(pattern);
}

static void add_alias(struct ez_catalog *catalog, const char *pmu, const char *file)
{
	const char *alias = strchr(file, '/') + 1;
	if (strchr(alias, '.')) /* its unit or scale */
		return;

	char text[256];
	char *path = ez_format(EZ_PMU_ROOT "/%s/cpumask", pmu);
	const bool uncore = ez_sys_read_file(path, text, sizeof(text)) >= 0;
	free(path);
	path = ez_format(EZ_PMU_ROOT "/%s/%s", pmu, file);
	const bool readable = ez_sys_read_file(path, text, sizeof(text)) >= 0;
	free(path);

	char *name = ez_format("%s/%s/", pmu, alias);
	const struct ez_entry *namesake = uncore ? NULL : ez_catalog_find(catalog, alias);
	const char *meaning = namesake ? namesake->description : ez_describe(name);
	add(catalog, name, copy(meaning || !readable ? meaning : text), "sysfs",
	    uncore ? EZ_CATEGORY_UNCORE : ez_categorize(alias));
}

static void add_tracepoint(struct ez_catalog *catalog, const char *system, const char *file)
{
	/* These are the tracer's own records, and open by rules of their own. */
	if (strcmp(system, "ftrace") == 0)
		return;
	add(catalog, ez_format("%s:%.*s", system, (int)strcspn(file, "/"), file), copy(NULL),
	    "tracepoint", EZ_CATEGORY_TRACEPOINTS);
}

static bool needs_mask(const pfm_pmu_info_t *pmu, const pfm_event_info_t *event)
{
	pfm_pmu_encode_arg_t encoded = {.size = sizeof(encoded)};
	char *name = ez_format("%s::%s", pmu->name, event->name);
	const int error = pfm_get_os_event_encoding(name, PFM_PLM3, PFM_OS_NONE, &encoded);
	free(encoded.codes);
	free(name);
	return error == PFM_ERR_UMASK;
}

static void add_native(struct ez_catalog *catalog, const pfm_pmu_info_t *pmu, int index)
{
	pfm_event_info_t info = {.size = sizeof(info)};
	if (pfm_get_event_info(index, PFM_OS_NONE, &info) != PFM_SUCCESS)
		return;
	const bool core = pmu->type == PFM_PMU_TYPE_CORE;
	char *stem = core ? free_name(catalog, pmu->name, info.name)
			  : ez_format("%s::%s", pmu->name, info.name);
	const enum ez_category category = core ? ez_categorize(info.name) : EZ_CATEGORY_UNCORE;
	struct ez_entry *event = add(catalog, copy(stem), copy(info.desc), "native", category);
	if (event)
		event->needs_mask = needs_mask(pmu, &info);

	for (int i = 0; event && i < info.nattrs; i++) {
		pfm_event_attr_info_t mask = {.size = sizeof(mask)};
		if (pfm_get_event_attr_info(index, i, PFM_OS_NONE, &mask) != PFM_SUCCESS ||
		    mask.type != PFM_ATTR_UMASK)
			continue;
		struct ez_entry *entry = add(catalog, ez_format("%s:%s", stem, mask.name),
					     copy(mask.desc), "native", category);
		if (entry)
			entry->stem = strlen(stem);
	}
	free(stem);
}

static void gather_native(struct ez_catalog *catalog, bool uncore)
{
	for (pfm_pmu_info_t pmu = {0}; ez_next_libpfm_pmu(&pmu);) {
		if (!pmu.is_present ||
		    !(pmu.type == PFM_PMU_TYPE_CORE || (uncore && pmu.type == PFM_PMU_TYPE_UNCORE)))
			continue;
		for (int index = pmu.first_event; index >= 0; index = pfm_get_event_next(index))
			add_native(catalog, &pmu, index);
	}
}

static int note_plugin(const char *file, void *prefixes)
{
	const char *suffix = strrchr(file, '.');
	if (suffix && strcmp(suffix, ".so") == 0) {
		char *prefix = ez_format("%.*s", (int)(suffix - file), file);
		ez_names_add(prefixes, prefix);
		free(prefix);
	}
	return 0;
}

static int note_plugins(const char *folder, void *prefixes)
{
	ez_sys_list(folder, note_plugin, prefixes);
	return 0;
}

static int by_name(const void *first, const void *second)
{
	return strcmp(*(char *const *)first, *(char *const *)second);
}

static void gather_plugins(struct ez_catalog *catalog, bool hopeless)
{
	struct ez_names prefixes = {0};
	ez_plugin_folders(note_plugins, &prefixes);
	if (prefixes.count > 0)
		qsort(prefixes.names, prefixes.count, sizeof(*prefixes.names), by_name);

	for (size_t i = 0; i < prefixes.count; i++) {
		if (i > 0 && strcmp(prefixes.names[i - 1], prefixes.names[i]) == 0)
			continue;
		struct ez_plugin *plugin;
		struct ez_failure failure;
		if (ez_plugin_load(prefixes.names[i], &plugin, &failure) < 0) {
			if (hopeless || failure.code == EZPM_ERR_SYSTEM)
				ez_names_add(&catalog->problems, ez_sentence(&failure).text);
			continue;
		}
		for (const struct ez_plugin_event *each = plugin->events; each; each = each->next)
			add(catalog, copy(each->name), copy(each->info.description), "plug-in",
			    EZ_CATEGORY_PLUGINS);
	}
	ez_names_free(&prefixes);
}

struct ez_catalog ez_catalog_gather(unsigned what)
{
	struct ez_catalog catalog = {.index = json_object()};
	struct ez_failure failure;

	ez_lock();
	gather_portable(&catalog);
	if (what & EZ_GATHER_KERNEL) {
		gather_accounts(&catalog);
		gather_generic(&catalog);
	}
	if (ez_libpfm_start(&failure) < 0)
		ez_names_add(&catalog.problems, ez_sentence(&failure).text);
	else
		gather_native(&catalog, what & EZ_GATHER_HOPELESS);
	if (what & EZ_GATHER_KERNEL)
		each_file(&catalog, EZ_PMU_ROOT, "events/*", add_alias);
	if (what & EZ_GATHER_PLUGINS)
		gather_plugins(&catalog, what & EZ_GATHER_HOPELESS);
	if (what & EZ_GATHER_TRACEPOINTS) {
		const char *root;
		if (ez_tracepoint_root(&root, &failure) < 0)
			ez_names_add(&catalog.problems, ez_sentence(&failure).text);
		else
			each_file(&catalog, root, "*/id", add_tracepoint);
	}
	ez_unlock();
	return catalog;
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
