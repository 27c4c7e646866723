#include "lib/names/nearest.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/names/event_files.h"
#include "lib/names/pfm.h"
#include "lib/plugins/plugin.h"
#include "lib/sys.h"
#include "lib/text.h"

#define MOST_SLIPS 3
#define LETTERS_PER_SLIP 4

struct search {
	const char *name;
	int slips; /* the most that a name may have, to be better than the best so far */
	char *nearest;
};

static bool is_separator(char character)
{
	return character == '-' || character == '_' || character == '.' || character == ':' ||
	       character == ' ';
}

static bool alike(char one, char other)
{
	return ez_lower_character(one) == ez_lower_character(other) ||
	       (is_separator(one) && is_separator(other));
}

/* With another digit, as in l2_miss and l3_miss, a name is rather another event than a slip. */
static bool may_slip(char character)
{
	return character && (character < '0' || character > '9');
}

/*
 * Whether that many slips of typing explain the difference. surplus: by how much typed is longer.
 * Most names are ruled out within a few letters, which a table of distances would not exploit.
 */
static bool is_within(const char *typed, const char *real, int surplus, int slips)
{
	if (abs(surplus) > slips)
		return false;
	while (*typed && (*typed == *real || alike(*typed, *real)))
		typed++, real++;
	if (!*typed && !*real)
		return true;
	if (slips-- == 0)
		return false;

	bool added = may_slip(*typed), dropped = may_slip(*real);
	bool swapped = *typed && *real && typed[1] && real[1] && alike(typed[0], real[1]) &&
		       alike(typed[1], real[0]);
	return (added && dropped && is_within(typed + 1, real + 1, surplus, slips)) ||
	       (added && is_within(typed + 1, real, surplus - 1, slips)) ||
	       (dropped && is_within(typed, real + 1, surplus + 1, slips)) ||
	       (swapped && is_within(typed + 2, real + 2, surplus, slips));
}

/* Whole words that both names start with earn no slips, or remote_pmm would be near remote_dram. */
static int most_slips(const char *typed, const char *real)
{
	size_t start = 0;

	for (size_t i = 0; typed[i] && alike(typed[i], real[i]); i++)
		if (is_separator(typed[i]) || is_separator(typed[i + 1]))
			start = i + 1;
	size_t rest = strlen(typed + start);
	return rest < 2 ? 1 : (int)(rest / 2);
}

/* By how many slips the real name is off, or -1 if it is no better than the best so far. */
static int slips_to(const struct search *search, const char *real)
{
	const int surplus = (int)strlen(search->name) - (int)strlen(real);
	int slips = 0;

	if (strlen(real) >= EZ_NEAREST_SIZE ||
	    !is_within(search->name, real, surplus, search->slips))
		return -1;
	while (!is_within(search->name, real, surplus, slips))
		slips++;
	return slips <= most_slips(search->name, real) ? slips : -1;
}

/* Takes a null name too. */
static void offer(struct search *search, const char *real)
{
	const int slips = real ? slips_to(search, real) : -1;

	if (slips >= 0) {
		memcpy(search->nearest, real, strlen(real) + 1);
		search->slips = slips - 1;
	}
}

static void offer_joined(struct search *search, const char *start, const char *joint,
			 const char *end)
{
	char name[EZ_NEAREST_SIZE];

	if (snprintf(name, sizeof(name), "%s%s%s", start, joint, end) < (int)sizeof(name))
		offer(search, name);
}

static void offer_built_in(struct search *search, enum ez_vendor vendor)
{
	for (const struct ez_portable_name *each = ez_portable_names; each->name; each++)
		offer(search, each->name);
	for (const struct ez_account_name *each = ez_account_names; each->name; each++) {
		offer(search, each->name);
		offer(search, each->short_name);
	}
	for (const struct ez_generic_name *each = ez_generic_names; each->name; each++) {
		offer(search, each->name);
		offer(search, each->short_name);
	}
	for (const struct ez_cache_name *cache = ez_cache_names; cache->name; cache++)
		for (const char *const *operation = ez_cache_operations; *operation; operation++)
			offer_joined(search, cache->name, "-", *operation);
	for (const struct ez_fixed_name *each = ez_intel_fixed_names;
	     vendor == EZ_VENDOR_INTEL && each->name; each++) {
		offer(search, each->name);
		offer(search, each->likwid_name);
	}
}

static void offer_native_events(struct search *search, const pfm_pmu_info_t *pmu, bool with_prefix)
{
	char name[EZ_NEAREST_SIZE];
	struct perf_event_attr attr;
	pfm_event_attr_info_t mask;
	pfm_event_info_t event;

	for (int i = pmu->first_event; ez_pfm_event(i, &event); i = pfm_get_event_next(i)) {
		snprintf(name, sizeof(name), "%s%s%s", with_prefix ? pmu->name : "",
			 with_prefix ? "::" : "", event.name);
		if (slips_to(search, name) >= 0 &&
		    ez_pfm_encode(pmu, event.name, "", &attr, NULL) != PFM_ERR_UMASK)
			offer(search, name);
		for (int j = 0; ez_pfm_attribute(&event, j, &mask); j++)
			if (mask.type == PFM_ATTR_UMASK)
				offer_joined(search, name, ":", mask.name);
	}
}

static void offer_native(struct search *search, const struct ez_machine *machine)
{
	struct ez_failure ignored;

	if (ez_pfm_enter(&ignored) < 0)
		return;
	const pfm_pmu_info_t *named = ez_pfm_prefix(search->name);
	/* The one event of perf_raw is a placeholder. */
	for (const pfm_pmu_info_t *pmu = ez_pfm_pmus; pmu->name; pmu++)
		if (ez_pfm_is_here(machine, pmu) && pmu->pmu != PFM_PMU_PERF_EVENT_RAW &&
		    (named ? pmu == named : pmu->type == PFM_PMU_TYPE_CORE))
			offer_native_events(search, pmu, named);
	ez_pfm_leave();
}

static void offer_plugin_events(struct search *search, const char *prefix)
{
	const struct ez_plugin_event *each;
	struct ez_plugin *plugin;
	struct ez_failure ignored;

	if (ez_plugin_load(prefix, &plugin, &ignored) == 0)
		for (size_t i = 0; (each = ez_plugin_event(plugin, i)); i++)
			offer(search, each->name);
}

/* A walk through the folders of all PMUs, or of all tracepoints' systems. */
struct folder_search {
	struct search *search;
	const struct ez_machine *machine;
	const char *tracefs; /* null for sysfs */
	const char *folder;
};

static int offer_file(const char *file, void *context)
{
	const struct folder_search *walk = context;
	char between_slashes[NAME_MAX + sizeof("//")];

	if (walk->tracefs && !ez_is_among(file, "enable filter"))
		offer_joined(walk->search, walk->folder, ":", file);
	if (!walk->tracefs && !strchr(file, '.')) { /* not a unit or a scale */
		snprintf(between_slashes, sizeof(between_slashes), "/%s/", file);
		offer_joined(walk->search, walk->folder, "", between_slashes);
		offer(walk->search, file);
	}
	return 0;
}

static int offer_folder(const char *folder, void *context)
{
	struct folder_search *walk = context;
	char path[EZ_SYSFS_PATH];

	walk->folder = folder;
	snprintf(path, sizeof(path), "%s/%s%s", walk->tracefs ? walk->tracefs : EZ_PMU_ROOT, folder,
		 walk->tracefs ? "" : "/events");
	if (walk->tracefs ? strcmp(folder, "ftrace") != 0 : ez_may_use_pmu(walk->machine, folder))
		ez_sys_list(path, offer_file, walk);
	return 0;
}

static void offer_kernel_names(struct search *search, const struct ez_machine *machine)
{
	struct folder_search walk = {.search = search, .machine = machine};
	struct ez_failure ignored;

	for (const struct ez_core_pmu *pmu = machine->pmus;
	     pmu < machine->pmus + machine->pmu_count; pmu++) {
		walk.folder = pmu->name;
		for (const struct ez_alias *each = pmu->made_up_aliases; each && each->name; each++)
			offer_file(each->name, &walk);
	}
	ez_sys_list(EZ_PMU_ROOT, offer_folder, &walk);
	if (strchr(search->name, ':') && ez_tracepoint_root(&walk.tracefs, &ignored) == 0)
		ez_sys_list(walk.tracefs, offer_folder, &walk);
}

static struct search search_for(const char *name, char *nearest)
{
	int slips = (int)strlen(name) / LETTERS_PER_SLIP;

	nearest[0] = '\0';
	return (struct search){
		.name = name, .slips = slips < MOST_SLIPS ? slips : MOST_SLIPS, .nearest = nearest};
}

bool ez_nearest_name(const struct ez_query *query, const char *name, char nearest[EZ_NEAREST_SIZE])
{
	struct search search = search_for(name, nearest);
	const struct ez_definitions *defined = ez_event_files_loaded();
	const char *separator = strstr(name, "::");
	char prefix[EZ_MAX_NAME + 1];

	if (separator) {
		ez_lower(prefix, name, (size_t)(separator - name));
		search.slips = search_for(separator + 2, nearest).slips;
		if (ez_pfm_has_prefix(name))
			offer_native(&search, query->machine);
		else
			offer_plugin_events(&search, prefix);
		return nearest[0];
	}
	offer_built_in(&search, query->machine->pmus[0].cpu.vendor);
	for (size_t i = 0; i < defined->count; i++)
		if (defined->all[i].section.cores && !defined->all[i].flaw)
			offer(&search, defined->all[i].name);
	offer_native(&search, query->machine);
	offer_kernel_names(&search, query->machine);
	return nearest[0];
}

static int offer_plugin(const char *file, void *search)
{
	char prefix[NAME_MAX + 1];
	size_t length = strcspn(file, ".");

	ez_lower(prefix, file, length);
	if (ez_same_name(file + length, ".so"))
		offer(search, prefix);
	return 0;
}

static int offer_plugins(const char *folder, void *search)
{
	ez_sys_list(folder, offer_plugin, search);
	return 0;
}

bool ez_nearest_prefix(const struct ez_query *query, const char *prefix,
		       char nearest[EZ_NEAREST_SIZE])
{
	struct search search = search_for(prefix, nearest);
	struct ez_failure ignored;

	search.slips += search.slips == 0; /* prefixes are short, and there are few */
	if (ez_pfm_enter(&ignored) == 0) {
		for (const pfm_pmu_info_t *pmu = ez_pfm_pmus; pmu->name; pmu++)
			if (ez_pfm_is_here(query->machine, pmu))
				offer(&search, pmu->name);
		ez_pfm_leave();
	}
	ez_plugin_folders(offer_plugins, &search);
	return nearest[0];
}
