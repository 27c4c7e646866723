/* Why no resolver knows a name. Advice on the syntax of other tools is left to ezpm explain. */
#include <fnmatch.h>
#include <string.h>

#include "lib/names/event_files.h"
#include "lib/names/nearest.h"
#include "lib/names/pfm.h"
#include "lib/text.h"

#define IMPORT "'ezpm import-events --from-perf'"

static int refuse_perf_only(struct ez_query *query)
{
	const char *name = query->base;

	if (strcmp(name, "dummy") == 0 || strcmp(name, "bpf-output") == 0)
		return ez_query_add_kernel(query,
					   (struct ez_native){.type = PERF_TYPE_SOFTWARE,
							      .config = PERF_COUNT_SW_DUMMY},
					   1);
	if (strcmp(name, "user_time") != 0 && strcmp(name, "system_time") != 0)
		return EZ_NOT_MINE;
	ez_query_unsupported(query,
			     "the kernel splits CPU time between the modes only by estimate");
	return ez_remedy(query->failure, "Count task-clock, or cycles:u and cycles:k");
}

static int refuse_other_cpus_definition(struct ez_query *query)
{
	const struct ez_definition *definition = ez_event_files_find(query->vendor_name, NULL);
	const struct ez_cpu_id *cpu = &query->machine->pmus[0].cpu;

	if (!definition)
		return EZ_NOT_MINE;
	ez_query_unsupported(
		query,
		"%s:%u defines it, but not for this CPU (family %#x, model %#x) or core type",
		definition->file, definition->line, cpu->family, cpu->model);
	return ez_remedy(query->failure, "Add a section for it, or run " IMPORT " on this machine");
}

/* The PMU that has the event: one of this machine's, or else the newest CPU's. Null if none. */
static const pfm_pmu_info_t *find_owner(const struct ez_machine *machine, const char *name,
					pfm_event_info_t *event)
{
	const pfm_pmu_info_t *named = ez_pfm_prefix(name), *owner = NULL;
	char head[EZ_MAX_NAME + 1];

	if (named)
		name = ez_after_prefix(name, named->name);
	ez_lower(head, name, strcspn(name, ":."));
	for (const pfm_pmu_info_t *pmu = ez_pfm_pmus; pmu->name; pmu++) {
		if ((named && pmu != named) || pmu->type == PFM_PMU_TYPE_OS_GENERIC)
			continue;
		/* Other CPUs have thousands of uncore events, nearly all with this start. */
		if (!named && pmu->type == PFM_PMU_TYPE_UNCORE && !pmu->is_present &&
		    !ez_starts_with(head, "unc_") && !ez_starts_with(head, "rapl_"))
			continue;
		for (int i = pmu->first_event; i >= 0; i = pfm_get_event_next(i)) {
			if (!ez_pfm_is_named(i, head) || !ez_pfm_event(i, event))
				continue;
			if (pmu->type == PFM_PMU_TYPE_CORE && ez_pfm_is_here(machine, pmu))
				return pmu;
			if (!owner || pmu->type == PFM_PMU_TYPE_CORE)
				owner = pmu;
		}
	}
	return named && named->type == PFM_PMU_TYPE_CORE && !ez_pfm_is_here(machine, named) ? named
											    : owner;
}

static int refuse_unknown_cpu(struct ez_query *query)
{
	ez_query_unsupported(query,
			     "the libpfm4 installed here does not know this CPU, and so has no "
			     "native events for it");
	return ez_remedy(query->failure,
			 IMPORT " adds the names that perf has, and a newer libpfm4 "
				"may know it");
}

static void describe_masks(struct ez_query *query, const pfm_event_info_t *event)
{
	char masks[400];

	ez_pfm_list_masks(event, masks, sizeof(masks));
	ez_query_unknown(query, "libpfm4 has no such unit mask or modifier for %s%s%s", event->name,
			 masks[0] ? "; its unit masks are " : "", masks);
	ez_remedy(query->failure, EZ_OR_IMPORT);
}

/* EZ_NOT_MINE leaves words in the failure, for the case that no name is near. */
static int refuse_by_libpfm(struct ez_query *query)
{
	const struct ez_machine *machine = query->machine;
	const char *name = query->vendor_name;
	pfm_event_info_t event = {0};

	if (strstr(name, "::") && !ez_pfm_prefix(name)) {
		if (!ez_has_cpu_prefix(name))
			return EZ_NOT_MINE;
		ez_query_unsupported(query,
				     "the libpfm4 installed here has no events for that CPU model");
		return ez_remedy(query->failure,
				 "On that CPU, " IMPORT " adds the names that perf has");
	}
	const pfm_pmu_info_t *owner = find_owner(machine, name, &event);
	if (!owner && !ez_pfm_knows_cpu(machine) && ez_machine_has_pmu(machine))
		ez_query_unknown(query, "no such event, but the libpfm4 installed here has no "
					"native events for this CPU");
	if (!owner)
		return EZ_NOT_MINE;
	if (owner->type == PFM_PMU_TYPE_UNCORE)
		return ez_query_refuse_uncore(query);
	if (ez_pfm_is_here(machine, owner)) {
		describe_masks(query, &event);
		return EZ_NOT_MINE;
	}
	if (!ez_pfm_knows_cpu(machine))
		return refuse_unknown_cpu(query);
	ez_query_unsupported(query, "libpfm4 has it for %s (%s), but not for this CPU", owner->desc,
			     owner->name);
	return ez_remedy(query->failure,
			 "'ezpm list' shows the events here, and " IMPORT " adds perf's");
}

/* The remedy for a name that ezpm explain would take for something else, or null. */
static const char *remedy_for_form(const char *name)
{
	if (ez_looks_like_several(name))
		return "A name has no commas, blanks or wildcards inside: look up each event by "
		       "itself";
	for (const char *next = name; *next && *next != '/'; next++)
		if ((unsigned char)*next < ' ' || (unsigned char)*next > '~')
			return "The name holds a character that is not plain ASCII: type it again";
	return name[0] == '@' ? "'ezpm list' shows the sets, which only the command takes" : NULL;
}

/* LIKWID names an event's counter after a colon, as in :PWR0 and :MBOX0C1. */
static int refuse_uncore_counter(struct ez_query *query)
{
	static const char *const counters[] = {"pwr[0-9]*", "[cu]pmc[0-9]*", "dfc[0-9]*",
					       "[a-z]box[0-9]*", "uboxfix*"};
	const char *colon = strchr(query->base, ':');

	for (size_t i = 0; colon && i < sizeof(counters) / sizeof(*counters); i++)
		if (fnmatch(counters[i], colon + 1, 0) == 0)
			return ez_query_refuse_uncore(query);
	return EZ_NOT_MINE;
}

static int refuse_other_modifiers(struct ez_query *query)
{
	const char *colon = strrchr(query->base, ':');
	char name[EZ_MAX_NAME + 1], nearest[EZ_NEAREST_SIZE];
	uint64_t code;

	if (!colon || !colon[1] || colon[1 + strspn(colon + 1, "ukhpgsdiweb")])
		return EZ_NOT_MINE;
	ez_lower(name, query->base, (size_t)(colon - query->base));
	if (!ez_is_raw_code(name, &code) &&
	    !(ez_nearest_name(query, name, nearest) && ez_is_spelling_of(nearest, name)))
		return EZ_NOT_MINE;
	ez_query_unknown(query, "of perf's modifiers, only u and k work here");
	ez_remedy(query->failure, "Leave out the others");
	return ez_refer_to(query->failure, "explain", &query->typed, 1);
}

static bool is_defined_here(const char *name)
{
	const struct ez_definition *each = ez_event_files_find(name, NULL);

	while (each && !each->section.cores)
		each = ez_event_files_find(name, each);
	return each != NULL;
}

/* libpfm4's modifiers, as in :c=1, after a name that it lacks. */
static int refuse_modified_definition(struct ez_query *query)
{
	char name[EZ_MAX_NAME + 1];

	memcpy(name, query->vendor_name, strlen(query->vendor_name) + 1);
	for (char *colon; (colon = strrchr(name, ':'));) {
		*colon = '\0';
		if (!is_defined_here(name))
			continue;
		ez_query_unknown(query, "a name from an event file takes only :u and :k");
		ez_remedy(query->failure, "Add terms as in %s/%.255s,cmask=1,inv,edge/",
			  query->machine->pmus[0].name, name);
		return ez_refer_to(query->failure, "explain", &query->typed, 1);
	}
	return EZ_NOT_MINE;
}

static int refuse_defined_without_mask(struct ez_query *query)
{
	const struct ez_definitions *definitions = ez_event_files_loaded();

	for (size_t i = 0; i < definitions->count; i++) {
		const struct ez_definition *each = &definitions->all[i];
		const char *rest = ez_after(each->name, query->vendor_name);

		if (!each->section.cores || !rest || *rest != '.')
			continue;
		ez_query_unknown(query, "it needs a unit mask, as in %s", each->name);
		return ez_remedy(query->failure, "'ezpm list %.255s' shows them all",
				 query->vendor_name);
	}
	return EZ_NOT_MINE;
}

static int refuse_by_spelling(struct ez_query *query)
{
	char nearest[EZ_NEAREST_SIZE];
	int outcome = EZ_NOT_MINE;
	struct ez_failure ignored;

	ez_query_unknown(query, "no such event");
	if (ez_pfm_enter(&ignored) == 0) {
		outcome = refuse_by_libpfm(query);
		ez_pfm_leave();
	}
	bool near =
		ez_nearest_name(query, query->base, nearest) && !ez_same_name(query->base, nearest);
	/* What libpfm4 lacks is beside the point for a slip in a name that an event file has. */
	if (near && (outcome >= 0 || is_defined_here(nearest))) {
		ez_query_unknown(query, "no such event; the nearest name is %s", nearest);
		query->failure->is_typo = true;
	} else if (outcome >= 0) {
		ez_mention_unread_lines(query);
	}
	const char *remedy = remedy_for_form(query->base);
	if (remedy && query->failure->code == EZPM_ERR_UNKNOWN_EVENT)
		return ez_remedy(query->failure, "%s", remedy);
	if (!*query->failure->remedy)
		ez_remedy(query->failure, EZ_SEE_LIST);
	return ez_refer_to(query->failure, "explain", &query->typed, 1);
}

int ez_refuse_unknown(struct ez_query *query)
{
	static int (*const reasons[])(struct ez_query *) = {
		ez_refuse_unassigned,	      refuse_perf_only,	      refuse_uncore_counter,
		refuse_other_cpus_definition, refuse_other_modifiers, refuse_modified_definition,
		refuse_defined_without_mask,  refuse_by_spelling,
	};
	int outcome = EZ_NOT_MINE;

	for (size_t i = 0; outcome == EZ_NOT_MINE && i < sizeof(reasons) / sizeof(*reasons); i++)
		outcome = reasons[i](query);
	return outcome;
}
