#include "cli/list/catalog.h"

#include <glob.h>
#include <inttypes.h>
#include <perfmon/pfmlib.h>
#include <search.h>
#include <stdio.h>
#include <unistd.h>

#include "common/folders.h"

struct ez_catalog ez_catalog;

static void *by_name; /* the entries, for tsearch */
static const struct ez_machine *machine;
static bool wants_uncountable;

static int compare_names(const void *first, const void *second)
{
	return strcasecmp(((const struct ez_entry *)first)->name,
			  ((const struct ez_entry *)second)->name);
}

struct ez_entry *ez_find_entry(const char *name)
{
	struct ez_entry **found = tfind(&(struct ez_entry){.name = name}, &by_name, compare_names);
	return found ? *found : NULL;
}

/* Copies the texts. Null if the name is taken, since a lookup finds only the first. */
static struct ez_entry *add(enum ez_name_kind kind, enum ez_category category, const char *name,
			    const char *description)
{
	if (ez_find_entry(name))
		return NULL;
	struct ez_entry *entry = ez_need(malloc(sizeof(*entry)));
	description = description ? description : ez_describe(name);
	*entry = (struct ez_entry){.name = ez_copy(name),
				   .description = ez_copy(description ? description : ""),
				   .kind = kind,
				   .category = category,
				   .heading = entry};
	ez_need(tsearch(entry, &by_name, compare_names));
	return *EZ_APPEND(ez_catalog.entries, ez_catalog.count) = entry;
}

static void add_alias(enum ez_name_kind kind, const char *name, const char *original)
{
	const struct ez_entry *entry = ez_find_entry(original);
	EZ_AUTO char *description =
		ez_format("= %s: %s", original, entry ? entry->description : ez_describe(original));
	add(kind, ez_categorize(original), name, description);
}

void ez_add_catalog_problem(const char *sentence)
{
	/* Each definition under a flawed section has the same one. */
	struct ez_names *problems = &ez_catalog.problems;
	if (problems->count == 0 || strcmp(problems->names[problems->count - 1], sentence) != 0)
		ez_names_add(problems, sentence);
}

static void add_portable_names(void)
{
	for (const struct ez_portable_name *each = ez_portable_names; each->name; each++) {
		if (each->alias_of)
			add_alias(EZ_KIND_PORTABLE, each->name, each->alias_of);
		else
			add(EZ_KIND_PORTABLE, ez_categorize(each->name), each->name,
			    each->description);
	}
}

static void add_accounts(void)
{
	for (const struct ez_account_name *each = ez_account_names; each->name; each++)
		add(EZ_KIND_ACCOUNT, EZ_CATEGORY_OS, each->name, NULL);
}

/* A name that an earlier kind has taken needs its prefix. */
static void add_generic_name(const struct ez_generic_name *generic)
{
	const bool software = generic->type == PERF_TYPE_SOFTWARE;
	const enum ez_category category = software ? EZ_CATEGORY_OS : ez_categorize(generic->name);

	if (!add(EZ_KIND_PERF, category, generic->name, NULL)) {
		EZ_AUTO char *name = ez_format("perf::%s", generic->name);
		EZ_AUTO char *description =
			ez_format("perf's count: %s", ez_describe(generic->name));
		add(EZ_KIND_PERF, category, name, description);
	}
	if (generic->short_name && !software)
		add_alias(EZ_KIND_PERF, generic->short_name, generic->name);
}

static void add_perf_names(void)
{
	for (const struct ez_generic_name *each = ez_generic_names; each->name; each++)
		add_generic_name(each);
	for (const struct ez_cache_name *cache = ez_cache_names; cache->name; cache++)
		for (const char *const *operation = ez_cache_operations; *operation; operation++) {
			EZ_AUTO char *name = ez_format("%s-%s", cache->name, *operation);
			EZ_AUTO char *description = ez_describe_cache(name);
			add(EZ_KIND_PERF, ez_categorize(name), name, description);
		}
	for (const struct ez_fixed_name *each = ez_intel_fixed_names; each->name; each++)
		if (machine->pmus[0].cpu.vendor == EZ_VENDOR_INTEL)
			add_alias(EZ_KIND_PERF, each->name, each->generic);
}

static void add_definition(const char *name, const char *text, void *unused)
{
	struct ez_failure flaw;

	(void)unused;
	if (name) {
		add(EZ_KIND_FILE, ez_categorize(name), name, text);
	} else {
		ez_fail(&flaw, EZPM_ERR_SYSTEM, "%s", text);
		ez_add_catalog_problem(ez_sentence(&flaw).text);
	}
}

static void add_event_files(void)
{
	struct ez_failure failure;

	if (ez_visit_event_files(machine, add_definition, NULL, &failure) < 0)
		ez_add_catalog_problem(ez_sentence(&failure).text);
}

static void add_unit_masks(const struct ez_entry *heading, const pfm_event_info_t *event)
{
	pfm_event_attr_info_t mask = {.size = sizeof(mask)};

	for (int i = 0; i < event->nattrs; i++) {
		if (pfm_get_event_attr_info(event->idx, i, PFM_OS_PERF_EVENT, &mask) !=
			    PFM_SUCCESS ||
		    mask.type != PFM_ATTR_UMASK)
			continue;
		EZ_AUTO char *name = ez_format("%s:%s", heading->name, mask.name);
		struct ez_entry *entry = add(EZ_KIND_NATIVE, heading->category, name, mask.desc);
		if (entry)
			entry->heading = heading;
	}
}

/* A name that an earlier kind, or another core type, has taken needs its prefix. */
static void add_native_event(const pfm_pmu_info_t *pmu, const pfm_event_info_t *event)
{
	const bool uncore = pmu->type == PFM_PMU_TYPE_UNCORE;
	pfm_pmu_encode_arg_t encoded = {.size = sizeof(encoded)};
	EZ_AUTO char *prefixed = ez_format("%s::%s", pmu->name, event->name);
	struct ez_entry *entry =
		add(EZ_KIND_NATIVE, uncore ? EZ_CATEGORY_UNCORE : ez_categorize(event->name),
		    uncore || ez_find_entry(event->name) ? prefixed : event->name, event->desc);

	if (entry) {
		entry->needs_mask = pfm_get_os_event_encoding(prefixed, PFM_PLM3, PFM_OS_NONE,
							      &encoded) == PFM_ERR_UMASK;
		add_unit_masks(entry, event);
	}
	free(encoded.codes);
}

static void add_native_pmu(pfm_pmu_t number)
{
	pfm_pmu_info_t pmu = {.size = sizeof(pmu)};
	pfm_event_info_t event = {.size = sizeof(event)};

	if (pfm_get_pmu_info(number, &pmu) != PFM_SUCCESS ||
	    (pmu.type != PFM_PMU_TYPE_CORE &&
	     !(wants_uncountable && pmu.type == PFM_PMU_TYPE_UNCORE)))
		return;
	for (int i = pmu.first_event;
	     pfm_get_event_info(i, PFM_OS_PERF_EVENT, &event) == PFM_SUCCESS;
	     i = pfm_get_event_next(i))
		add_native_event(&pmu, &event);
}

static void add_native_events(void)
{
	struct ez_failure failure;
	struct ez_libpfm_pmu pmu;

	for (size_t i = 0; ez_libpfm_pmu(machine, i, &pmu, &failure) == 0; i++) {
		if (!pmu.name)
			return;
		if (pmu.here)
			add_native_pmu((pfm_pmu_t)pmu.number);
	}
	ez_add_catalog_problem(ez_sentence(&failure).text);
}

/* Its terms describe it only if there are no better words. */
static void add_sysfs_event(const char *pmu, const char *event, const char *terms, bool uncore)
{
	EZ_AUTO char *name = ez_format("%s/%s/", pmu, event);
	const struct ez_entry *namesake = uncore ? NULL : ez_find_entry(event);
	const char *words = namesake ? namesake->description : ez_describe(name);

	add(EZ_KIND_SYSFS, uncore ? EZ_CATEGORY_UNCORE : ez_categorize(event), name,
	    words ? words : terms);
}

/* path: PMU/events/EVENT, under the folder of all PMUs. */
static void add_sysfs_file(const char *path)
{
	const char *start = path + sizeof(EZ_PMU_ROOT), *event = strrchr(path, '/') + 1;
	EZ_AUTO char *pmu = ez_format("%.*s", (int)strcspn(start, "/"), start);
	EZ_AUTO char *cpumask = ez_format(EZ_PMU_ROOT "/%s/cpumask", pmu);
	char terms[256];
	FILE *file = fopen(path, "r");

	/* A name with a dot is another's unit or scale. */
	if (file && !strchr(event, '.') && ez_may_use_pmu(machine, pmu))
		add_sysfs_event(pmu, event,
				fgets(terms, sizeof(terms), file) ? ez_trimmed(terms) : NULL,
				access(cpumask, F_OK) == 0);
	if (file)
		fclose(file);
}

static void add_sysfs_events(void)
{
	char terms[32];
	glob_t paths = {0};

	for (unsigned core = 0; core < machine->pmu_count; core++) {
		const struct ez_core_pmu *pmu = &machine->pmus[core];

		for (const struct ez_alias *each = pmu->made_up_aliases; each && each->name;
		     each++) {
			snprintf(terms, sizeof(terms), "config=%#" PRIx64, each->config);
			add_sysfs_event(pmu->name, each->name, terms, false);
		}
	}
	glob(EZ_PMU_ROOT "/*/events/*", 0, NULL, &paths);
	for (size_t i = 0; i < paths.gl_pathc; i++)
		add_sysfs_file(paths.gl_pathv[i]);
	globfree(&paths);
}

static void add_plugin(const char *prefix)
{
	struct ez_plugin *plugin;
	struct ez_failure failure;
	const struct ez_plugin_event *each;
	const int code = ez_plugin_load(prefix, &plugin, &failure);

	for (size_t i = 0; code == 0 && (each = ez_plugin_event(plugin, i)); i++)
		add(EZ_KIND_PLUGIN, EZ_CATEGORY_PLUGINS, each->name, each->info.description);
	if (code == EZPM_ERR_SYSTEM || (code < 0 && wants_uncountable))
		ez_add_catalog_problem(ez_sentence(&failure).text);
}

static int add_plugin_folder(const char *path, void *unused)
{
	EZ_AUTO_NAMES files = {0};

	(void)unused;
	ez_list_folder(path, "*.[sS][oO]", &files);
	for (size_t i = 0; i < files.count; i++) {
		*strrchr(files.names[i], '.') = '\0';
		add_plugin(files.names[i]);
	}
	return 0;
}

static void add_plugins(void)
{
	ez_plugin_folders(add_plugin_folder, NULL);
}

static void add_tracepoints(void)
{
	struct ez_failure failure;
	const char *root;
	glob_t paths = {0};

	if (ez_tracepoint_root(&root, &failure) < 0) {
		ez_add_catalog_problem(ez_sentence(&failure).text);
		return;
	}
	EZ_AUTO char *pattern = ez_format("%s/*/*", root);
	glob(pattern, 0, NULL, &paths);
	for (size_t i = 0; i < paths.gl_pathc; i++) {
		char *name = paths.gl_pathv[i] + strlen(root) + 1, *slash = strchr(name, '/');

		*slash = ':';
		/* ftrace has the tracer's own records, which open by rules of their own. */
		if (!ez_starts_with(name, "ftrace:") && !ez_is_among(slash + 1, "enable filter"))
			add(EZ_KIND_TRACEPOINT, EZ_CATEGORY_TRACEPOINTS, name, NULL);
	}
	globfree(&paths);
}

void ez_gather_catalog(const struct ez_machine *made_up, unsigned kinds, bool with_uncountable)
{
	static void (*const sources[EZ_KINDS])(void) = {
		add_portable_names, add_accounts,     add_perf_names, add_event_files,
		add_native_events,  add_sysfs_events, add_plugins,    add_tracepoints,
	};
	struct ez_failure failure;

	machine = made_up;
	wants_uncountable = with_uncountable;
	if (!machine && ez_machine_get(&machine, &failure) < 0) {
		ez_add_catalog_problem(ez_sentence(&failure).text);
		return;
	}
	for (enum ez_name_kind kind = 0; kind < EZ_KINDS; kind++)
		if (kinds >> kind & 1)
			sources[kind]();
}
