/* Every name that there is to list or to suggest. */
#include "lib/names/catalog.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/lock.h"
#include "lib/names/event_files.h"
#include "lib/names/pfm.h"
#include "lib/names/query.h"
#include "lib/names/tables.h"
#include "lib/path.h"
#include "lib/plugins/plugin.h"
#include "lib/sys.h"

#define NAME_SIZE (2 * NAME_MAX + 3)

static void visit(const struct ez_walk *walk, struct ez_listed listed)
{
	walk->visit(&listed, walk->context);
}

static void report(const struct ez_walk *walk, enum ez_name_kind kind,
		   const struct ez_failure *failure)
{
	if (walk->problem)
		walk->problem(kind, failure, walk->context);
}

static void walk_portable(const struct ez_walk *walk)
{
	for (const struct ez_portable_name *each = ez_portable_names; each->name; each++)
		visit(walk, (struct ez_listed){.kind = EZ_KIND_PORTABLE,
					       .name = each->name,
					       .description = each->description,
					       .alias_of = each->alias_of});
}

static void walk_accounts(const struct ez_walk *walk)
{
	for (const struct ez_account_name *each = ez_account_names; each->name; each++)
		visit(walk, (struct ez_listed){.kind = EZ_KIND_ACCOUNT,
					       .name = each->name,
					       .short_name = each->short_name,
					       .software = true});
}

static void walk_generic(const struct ez_walk *walk)
{
	char name[NAME_SIZE];

	for (const struct ez_generic_name *each = ez_generic_names; each->name; each++) {
		bool software = each->type == PERF_TYPE_SOFTWARE;

		visit(walk, (struct ez_listed){.kind = EZ_KIND_PERF,
					       .name = each->name,
					       .short_name = each->short_name,
					       .pmu = "perf",
					       .software = software});
		if (each->short_name && !software)
			visit(walk, (struct ez_listed){.kind = EZ_KIND_PERF,
						       .name = each->short_name,
						       .alias_of = each->name});
	}
	for (const struct ez_cache_name *cache = ez_cache_names; cache->name; cache++)
		for (const char *const *operation = ez_cache_operations; *operation; operation++) {
			snprintf(name, sizeof(name), "%s-%s", cache->name, *operation);
			visit(walk, (struct ez_listed){.kind = EZ_KIND_PERF, .name = name});
		}
	for (const struct ez_fixed_name *each = ez_intel_fixed_names; each->name; each++)
		if (walk->machine->pmus[0].cpu.vendor == EZ_VENDOR_INTEL)
			visit(walk, (struct ez_listed){.kind = EZ_KIND_PERF,
						       .name = each->name,
						       .short_name = each->likwid_name,
						       .alias_of = each->generic});
}

static void walk_files(const struct ez_walk *walk)
{
	const struct ez_definitions *definitions = ez_event_files_loaded();
	struct ez_failure failure;
	int error = ez_event_files_load(walk->machine, !walk->names_only);

	if (error < 0) {
		ez_fail_errno(&failure, error, "read the event files");
		report(walk, EZ_KIND_FILE, &failure);
		return;
	}
	for (size_t i = 0; i < definitions->count; i++) {
		const struct ez_definition *each = &definitions->all[i];

		if (each->flaw) {
			ez_event_files_fail(each, each->flaw, &failure);
			report(walk, EZ_KIND_FILE, &failure);
		} else if (each->section.cores) {
			visit(walk, (struct ez_listed){.kind = EZ_KIND_FILE,
						       .name = each->name,
						       .description = each->description});
		}
	}
}

static void walk_native_event(const struct ez_walk *walk, const pfm_pmu_info_t *pmu,
			      const pfm_event_info_t *event)
{
	pfm_pmu_encode_arg_t encoded = {.size = sizeof(encoded)};
	struct ez_listed listed = {.kind = EZ_KIND_NATIVE,
				   .name = event->name,
				   .description = event->desc,
				   .pmu = pmu->name,
				   .uncore = pmu->type == PFM_PMU_TYPE_UNCORE};
	pfm_event_attr_info_t mask;
	char name[NAME_SIZE];

	snprintf(name, sizeof(name), "%s::%s", pmu->name, event->name);
	listed.needs_mask =
		pfm_get_os_event_encoding(name, PFM_PLM3, PFM_OS_NONE, &encoded) == PFM_ERR_UMASK;
	free(encoded.codes);
	visit(walk, listed);

	listed.name = name;
	listed.needs_mask = false;
	for (int i = 0; ez_pfm_attribute(event, i, &mask); i++) {
		if (mask.type != PFM_ATTR_UMASK)
			continue;
		snprintf(name, sizeof(name), "%s:%s", event->name, mask.name);
		listed.mask = mask.name;
		listed.description = mask.desc;
		visit(walk, listed);
	}
}

static bool is_walked(const struct ez_walk *walk, const pfm_pmu_info_t *pmu)
{
	/* The one event of perf_raw is a placeholder. */
	if (!ez_pfm_is_here(walk->machine, pmu) || pmu->pmu == PFM_PMU_PERF_EVENT_RAW)
		return false;
	if (walk->prefix)
		return strcmp(walk->prefix, pmu->name) == 0;
	return pmu->type == PFM_PMU_TYPE_CORE || (walk->uncore && pmu->type == PFM_PMU_TYPE_UNCORE);
}

static void walk_native(const struct ez_walk *walk)
{
	struct ez_failure failure;
	pfm_event_info_t event;

	if (ez_pfm_enter(&failure) < 0) {
		report(walk, EZ_KIND_NATIVE, &failure);
		return;
	}
	for (const pfm_pmu_info_t *pmu = ez_pfm_pmus; pmu->name; pmu++) {
		if (!is_walked(walk, pmu))
			continue;
		for (int i = pmu->first_event; ez_pfm_event(i, &event); i = pfm_get_event_next(i))
			walk_native_event(walk, pmu, &event);
	}
	ez_pfm_leave();
}

static void visit_alias(const struct ez_walk *walk, const char *pmu, const char *alias,
			const char *terms, bool uncore)
{
	char name[NAME_SIZE];

	snprintf(name, sizeof(name), "%s/%s/", pmu, alias);
	visit(walk, (struct ez_listed){.kind = EZ_KIND_SYSFS,
				       .name = name,
				       .short_name = alias,
				       .description = terms,
				       .pmu = pmu,
				       .uncore = uncore});
}

static void walk_pmu(const struct ez_walk *walk, const char *pmu)
{
	char path[EZ_SYSFS_PATH], text[256];
	struct ez_folder aliases;

	snprintf(path, sizeof(path), EZ_PMU_ROOT "/%s/cpumask", pmu);
	bool uncore = ez_sys_read_file(path, text, sizeof(text)) >= 0;
	snprintf(path, sizeof(path), EZ_PMU_ROOT "/%s/events", pmu);
	ez_folder_read(path, "", &aliases);
	for (size_t i = 0; i < aliases.count; i++) {
		if (strchr(aliases.names[i], '.')) /* its unit or scale */
			continue;
		snprintf(path, sizeof(path), EZ_PMU_ROOT "/%s/events/%s", pmu, aliases.names[i]);
		visit_alias(walk, pmu, aliases.names[i],
			    ez_sys_read_file(path, text, sizeof(text)) >= 0 ? text : NULL, uncore);
	}
	free(aliases.names);
}

static void walk_made_up_pmu(const struct ez_walk *walk, const struct ez_core_pmu *pmu)
{
	struct ez_alias aliases[EZ_CPU_ALIASES];
	size_t count = ez_cpu_aliases(&pmu->cpu, aliases);
	char terms[32];

	for (size_t i = 0; i < count; i++) {
		snprintf(terms, sizeof(terms), "config=%#" PRIx64, aliases[i].config);
		visit_alias(walk, pmu->name, aliases[i].name, terms, false);
	}
}

static void walk_sysfs(const struct ez_walk *walk)
{
	const struct ez_machine *machine = walk->machine;
	struct ez_folder pmus;

	for (unsigned core = 0; ez_is_made_up(machine) && core < machine->pmu_count; core++)
		walk_made_up_pmu(walk, &machine->pmus[core]);
	ez_folder_read(EZ_PMU_ROOT, "", &pmus);
	for (size_t i = 0; i < pmus.count; i++)
		if (ez_may_use_pmu(machine, pmus.names[i]))
			walk_pmu(walk, pmus.names[i]);
	free(pmus.names);
}

static void walk_plugin(const struct ez_walk *walk, const char *prefix)
{
	struct ez_plugin *plugin;
	struct ez_failure failure;

	if (ez_plugin_load(prefix, &plugin, &failure) < 0) {
		report(walk, EZ_KIND_PLUGIN, &failure);
		return;
	}
	const struct ez_plugin_event *each;
	for (size_t i = 0; (each = ez_plugin_event(plugin, i)); i++)
		visit(walk, (struct ez_listed){.kind = EZ_KIND_PLUGIN,
					       .name = each->name,
					       .description = each->info.description});
}

static int walk_plugin_folder(const char *path, void *walk)
{
	struct ez_folder files;

	ez_folder_read(path, ".so", &files);
	for (size_t i = 0; i < files.count; i++) {
		*strrchr(files.names[i], '.') = '\0';
		walk_plugin(walk, files.names[i]);
	}
	free(files.names);
	return 0;
}

static void walk_plugins(const struct ez_walk *walk)
{
	if (walk->prefix)
		walk_plugin(walk, walk->prefix);
	else
		ez_plugin_folders(walk_plugin_folder, (void *)walk);
}

static void walk_tracepoints(const struct ez_walk *walk)
{
	char path[EZ_SYSFS_PATH], name[NAME_SIZE];
	struct ez_folder systems, events;
	struct ez_failure failure;
	const char *root;

	if (ez_tracepoint_root(&root, &failure) < 0) {
		report(walk, EZ_KIND_TRACEPOINT, &failure);
		return;
	}
	ez_folder_read(root, "", &systems);
	for (size_t i = 0; i < systems.count; i++) {
		/* These are the tracer's own records, and open by rules of their own. */
		if (strcmp(systems.names[i], "ftrace") == 0)
			continue;
		snprintf(path, sizeof(path), "%s/%s", root, systems.names[i]);
		ez_folder_read(path, "", &events);
		for (size_t j = 0; j < events.count; j++) {
			snprintf(name, sizeof(name), "%s:%s", systems.names[i], events.names[j]);
			if (strcmp(events.names[j], "enable") != 0 &&
			    strcmp(events.names[j], "filter") != 0)
				visit(walk,
				      (struct ez_listed){.kind = EZ_KIND_TRACEPOINT, .name = name});
		}
		free(events.names);
	}
	free(systems.names);
}

void ez_catalog_walk(const struct ez_walk *walk)
{
	static void (*const walkers[EZ_KINDS])(const struct ez_walk *) = {
		walk_portable, walk_accounts, walk_generic, walk_files,
		walk_native,   walk_sysfs,    walk_plugins, walk_tracepoints,
	};
	struct ez_walk own = *walk;
	struct ez_failure failure;

	ez_lock();
	if (!own.machine && ez_machine_get(&own.machine, &failure) < 0) {
		report(walk, EZ_KIND_PORTABLE, &failure);
		own.kinds = 0;
	}
	for (enum ez_name_kind kind = 0; kind < EZ_KINDS; kind++)
		if (own.kinds >> kind & 1)
			walkers[kind](&own);
	ez_unlock();
}
