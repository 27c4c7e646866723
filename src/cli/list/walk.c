#include "cli/list/walk.h"

#include <glob.h>
#include <inttypes.h>
#include <perfmon/pfmlib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/strings.h"

#define NAME_SIZE (2 * NAME_MAX + 3)

static void visit(const struct ez_walk *walk, struct ez_listed listed)
{
	walk->visit(&listed, walk->context);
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

static void visit_definition(const char *name, const char *text, void *context)
{
	const struct ez_walk *walk = context;
	struct ez_failure flaw;

	if (name) {
		visit(walk,
		      (struct ez_listed){.kind = EZ_KIND_FILE, .name = name, .description = text});
	} else {
		ez_fail(&flaw, EZPM_ERR_SYSTEM, "%s", text);
		walk->problem(EZ_KIND_FILE, &flaw, walk->context);
	}
}

static void walk_files(const struct ez_walk *walk)
{
	struct ez_failure failure;

	if (ez_visit_event_files(walk->machine, visit_definition, (void *)walk, &failure) < 0)
		walk->problem(EZ_KIND_FILE, &failure, walk->context);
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
	pfm_event_attr_info_t mask = {.size = sizeof(mask)};
	char name[NAME_SIZE];

	snprintf(name, sizeof(name), "%s::%s", pmu->name, event->name);
	listed.needs_mask =
		pfm_get_os_event_encoding(name, PFM_PLM3, PFM_OS_NONE, &encoded) == PFM_ERR_UMASK;
	free(encoded.codes);
	visit(walk, listed);

	listed.name = name;
	listed.needs_mask = false;
	for (int i = 0; i < event->nattrs; i++) {
		if (pfm_get_event_attr_info(event->idx, i, PFM_OS_PERF_EVENT, &mask) !=
			    PFM_SUCCESS ||
		    mask.type != PFM_ATTR_UMASK)
			continue;
		snprintf(name, sizeof(name), "%s:%s", event->name, mask.name);
		listed.mask = mask.name;
		listed.description = mask.desc;
		visit(walk, listed);
	}
}

static void walk_native_pmu(const struct ez_walk *walk, pfm_pmu_t number)
{
	pfm_pmu_info_t pmu = {.size = sizeof(pmu)};
	pfm_event_info_t event = {.size = sizeof(event)};

	if (pfm_get_pmu_info(number, &pmu) != PFM_SUCCESS ||
	    (pmu.type != PFM_PMU_TYPE_CORE && !(walk->uncore && pmu.type == PFM_PMU_TYPE_UNCORE)))
		return;
	for (int i = pmu.first_event;
	     pfm_get_event_info(i, PFM_OS_PERF_EVENT, &event) == PFM_SUCCESS;
	     i = pfm_get_event_next(i))
		walk_native_event(walk, &pmu, &event);
}

static void walk_native(const struct ez_walk *walk)
{
	struct ez_failure failure;
	struct ez_libpfm_pmu pmu;

	for (size_t i = 0; ez_libpfm_pmu(walk->machine, i, &pmu, &failure) == 0; i++) {
		if (!pmu.name)
			return;
		if (pmu.here)
			walk_native_pmu(walk, (pfm_pmu_t)pmu.number);
	}
	walk->problem(EZ_KIND_NATIVE, &failure, walk->context);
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

/* path: PMU/events/ALIAS, under the folder of all PMUs. */
static void visit_alias_file(const struct ez_walk *walk, const char *path)
{
	const char *start = path + sizeof(EZ_PMU_ROOT), *alias = strrchr(path, '/') + 1;
	char *pmu = ez_format("%.*s", (int)strcspn(start, "/"), start);
	char *cpumask = ez_format(EZ_PMU_ROOT "/%s/cpumask", pmu);
	char terms[256];
	FILE *file = fopen(path, "r");

	/* A name with a dot is another's unit or scale. */
	if (file && !strchr(alias, '.') && ez_may_use_pmu(walk->machine, pmu))
		visit_alias(walk, pmu, alias,
			    fgets(terms, sizeof(terms), file) ? ez_trimmed(terms) : NULL,
			    access(cpumask, F_OK) == 0);
	if (file)
		fclose(file);
	free(cpumask);
	free(pmu);
}

static void walk_sysfs(const struct ez_walk *walk)
{
	char terms[32];
	glob_t paths = {0};

	for (unsigned core = 0; core < walk->machine->pmu_count; core++) {
		const struct ez_core_pmu *pmu = &walk->machine->pmus[core];

		for (const struct ez_alias *each = pmu->made_up_aliases; each && each->name;
		     each++) {
			snprintf(terms, sizeof(terms), "config=%#" PRIx64, each->config);
			visit_alias(walk, pmu->name, each->name, terms, false);
		}
	}
	glob(EZ_PMU_ROOT "/*/events/*", 0, NULL, &paths);
	for (size_t i = 0; i < paths.gl_pathc; i++)
		visit_alias_file(walk, paths.gl_pathv[i]);
	globfree(&paths);
}

static void walk_plugin(const struct ez_walk *walk, const char *prefix)
{
	struct ez_plugin *plugin;
	struct ez_failure failure;

	if (ez_plugin_load(prefix, &plugin, &failure) < 0) {
		walk->problem(EZ_KIND_PLUGIN, &failure, walk->context);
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
	ez_plugin_folders(walk_plugin_folder, (void *)walk);
}

static void walk_tracepoints(const struct ez_walk *walk)
{
	struct ez_failure failure;
	const char *root;
	glob_t paths = {0};

	if (ez_tracepoint_root(&root, &failure) < 0) {
		walk->problem(EZ_KIND_TRACEPOINT, &failure, walk->context);
		return;
	}
	char *pattern = ez_format("%s/*/*", root);
	glob(pattern, 0, NULL, &paths);
	for (size_t i = 0; i < paths.gl_pathc; i++) {
		char *name = paths.gl_pathv[i] + strlen(root) + 1, *slash = strchr(name, '/');

		*slash = ':';
		/* ftrace has the tracer's own records, which open by rules of their own. */
		if (!ez_starts_with(name, "ftrace:") && !ez_is_among(slash + 1, "enable filter"))
			visit(walk, (struct ez_listed){.kind = EZ_KIND_TRACEPOINT, .name = name});
	}
	globfree(&paths);
	free(pattern);
}

void ez_catalog_walk(const struct ez_walk *walk)
{
	static void (*const walkers[EZ_KINDS])(const struct ez_walk *) = {
		walk_portable, walk_accounts, walk_generic, walk_files,
		walk_native,   walk_sysfs,    walk_plugins, walk_tracepoints,
	};
	struct ez_walk own = *walk;
	struct ez_failure failure;

	if (!own.machine && ez_machine_get(&own.machine, &failure) < 0) {
		walk->problem(EZ_KIND_PORTABLE, &failure, walk->context);
		own.kinds = 0;
	}
	for (enum ez_name_kind kind = 0; kind < EZ_KINDS; kind++)
		if (own.kinds >> kind & 1)
			walkers[kind](&own);
}
