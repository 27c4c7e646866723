/* PMU/TERM=VALUE,.../ and PMU/ALIAS/, as the PMU's folder in sysfs defines them. */
#include <stdio.h>
#include <string.h>

#include "lib/names/terms.h"
#include "lib/path.h"
#include "lib/sys.h"
#include "lib/text.h"

/* As in cpu_atom/cycles/ and cpu/uops_issued.any,cmask=1/. Later resolvers may know the name. */
static int add_named_event(struct ez_query *query, unsigned core)
{
	struct ez_encoding encoding = ez_core_encoding(query, core);
	char *terms = query->vendor_name;
	const char *name = ez_trimmed(strsep(&terms, ","));

	while (terms)
		if (ez_apply_field(&encoding, strsep(&terms, ",")) < 0)
			return query->failure->code;
	query->added = encoding.native;
	memmove(query->vendor_name, name, strlen(name) + 1);
	return ez_query_add_generic(query, query->vendor_name);
}

static int add_core_terms(struct ez_query *query, unsigned core, char *terms)
{
	struct ez_encoding encoding = ez_core_encoding(query, core);

	query->only_pmu = &query->machine->pmus[core];
	memcpy(query->vendor_name, terms, strlen(terms) + 1);
	int outcome = ez_apply_terms(&encoding, terms);
	if (outcome == EZ_NOT_MINE)
		return add_named_event(query, core);
	if (outcome == EZ_RESOLVED) {
		query->by_code = true;
		ez_query_note_alias(query, query->vendor_name);
		ez_query_add_core(query, core, encoding.native, encoding.weight);
	}
	return outcome;
}

/* pmu: the name of a folder that exists. */
static int add_other_terms(struct ez_query *query, const char *pmu, char *terms)
{
	struct ez_encoding encoding = {.query = query, .pmu = pmu, .weight = 1};
	char text[EZ_PMU_FILE_SIZE];
	const char *digits = text;
	uint64_t type = 0;

	if (ez_read_pmu_file(query, pmu, "", "cpumask", text))
		return ez_query_refuse_uncore(query);
	if (!ez_read_pmu_file(query, pmu, "", "type", text) || !ez_take_number(&digits, 10, &type))
		return EZ_NOT_MINE;
	encoding.native.type = (uint32_t)type;

	int outcome = ez_apply_terms(&encoding, terms);
	if (outcome != EZ_RESOLVED)
		return outcome;
	if (type == PERF_TYPE_SOFTWARE || type == PERF_TYPE_TRACEPOINT || strcmp(pmu, "msr") == 0)
		return ez_query_add_kernel(query, encoding.native, encoding.weight);
	ez_query_unsupported(query,
			     "libezpm counts on the core PMUs and on msr, but this PMU is for "
			     "tracing or sampling");
	return ez_remedy(query->failure, "Use 'perf record'");
}

struct alias_search {
	struct ez_query *query;
	int outcome;
};

static int try_alias_of(const char *pmu, void *context)
{
	struct alias_search *search = context;
	struct ez_query *query = search->query;
	char text[EZ_PMU_FILE_SIZE];

	if (!ez_may_use_pmu(query->machine, pmu) ||
	    !ez_read_pmu_file(query, pmu, "/events", query->base, text))
		return 0;
	snprintf(text, sizeof(text), "%.255s", query->base);
	search->outcome = add_other_terms(query, pmu, text);
	return search->outcome != EZ_NOT_MINE;
}

int ez_resolve_other_alias(struct ez_query *query)
{
	struct alias_search search = {query, EZ_NOT_MINE};

	if (!strpbrk(query->base, ":/"))
		ez_query_found(query, ez_sys_list(EZ_PMU_ROOT, try_alias_of, &search));
	return search.outcome;
}

/* As in perf, an alias needs no PMU before it. */
static int resolve_core_alias(struct ez_query *query)
{
	const struct ez_machine *machine = query->machine;

	for (unsigned core = 0; ez_machine_has_pmu(machine) && core < machine->pmu_count; core++)
		if (ez_query_add_alias(query, core, query->base) < 0)
			return query->failure->code;
	if (query->event.term_count == 0)
		return EZ_NOT_MINE;
	ez_query_note_alias(query, query->base);
	return EZ_RESOLVED;
}

/* What an Arm PMU is called depends on the firmware, so a made-up one answers to any such name. */
static bool is_called(const struct ez_query *query, unsigned core, const char *name)
{
	const struct ez_core_pmu *pmu = &query->machine->pmus[core];

	if (pmu->made_up_as && pmu->cpu.vendor == EZ_VENDOR_ARM)
		return ez_starts_with(name, "armv");
	return pmu->name[0] && ez_same_name(pmu->name, name);
}

static int refuse_missing_pmu(struct ez_query *query, const char *pmu)
{
	if (ez_starts_with(pmu, "uncore_") || ez_starts_with(pmu, "amd_") ||
	    ez_starts_with(pmu, "cstate_") || strcmp(pmu, "power") == 0)
		return ez_query_refuse_uncore(query);
	if (strcmp(pmu, "cpu") != 0 && !ez_starts_with(pmu, "cpu_") && !ez_starts_with(pmu, "armv"))
		return EZ_NOT_MINE;
	if (!ez_machine_has_pmu(query->machine)) {
		ez_query_unsupported(
			query, "this machine has no PMU %.60s, as in a VM without a PMU", pmu);
		return ez_remedy(query->failure,
				 "Use a portable name under 'ezpm simulate', or see 'ezpm doctor'");
	}
	ez_query_unsupported(query, "this machine has no PMU %.60s", pmu);
	return ez_remedy(query->failure, "'ezpm doctor' lists those that it has, such as %s",
			 query->machine->pmus[0].name);
}

int ez_resolve_sysfs(struct ez_query *query)
{
	char pmu[EZ_MAX_NAME + 1], path[EZ_SYSFS_PATH] = EZ_PMU_ROOT;

	memcpy(pmu, query->base, strlen(query->base) + 1);
	char *terms = strchr(pmu, '/');
	if (!terms)
		return strchr(pmu, ':') ? EZ_NOT_MINE : resolve_core_alias(query);
	char *end = strchr(terms + 1, '/');
	if (!end || end[1] || end == terms + 1)
		return EZ_NOT_MINE;
	*terms++ = '\0';
	*end = '\0';

	for (unsigned core = 0; core < query->machine->pmu_count; core++)
		if (is_called(query, core, pmu))
			return add_core_terms(query, core, terms);
	if (ez_may_use_pmu(query->machine, pmu) &&
	    ez_query_found(query, ez_path_descend(path, sizeof(path), pmu)))
		return add_other_terms(query, path + sizeof(EZ_PMU_ROOT), terms);
	return refuse_missing_pmu(query, pmu);
}
