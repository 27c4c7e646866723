/* libpfm4's names. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ezpm.h"
#include "lib/cpus/errata.h"
#include "lib/names/pfm.h"
#include "lib/names/query.h"
#include "lib/text.h"

/* libpfm4 has room for 64 unit masks and modifiers, its own included, and writes past that. */
#define MAX_ATTRIBUTES 48

#define INTEL_CODE_BITS UINT64_C(0xffff)
#define INTEL_COUNTER_MASK_BITS UINT64_C(0xff000000)

/* A name, split for one of libpfm4's PMUs. */
struct match {
	const pfm_pmu_info_t *pmu;
	pfm_event_info_t info;
	char event[EZ_MAX_NAME + 1];
	char rest[EZ_MAX_NAME + 1]; /* the unit masks and modifiers */
};

/* What follows an event's name. */
struct attributes {
	unsigned count; /* with each shorthand, such as ANY_REQUEST, written out */
	bool mode, guest_or_hypervisor;
};

static void survey(const pfm_event_info_t *event, const char *text, struct attributes *found)
{
	while (*(text += strspn(text, ":.")) && ++found->count <= MAX_ATTRIBUTES) {
		size_t length = strcspn(text, ":.=");
		bool on = text[length] != '=' || !strchr("0nf", text[length + 1]);
		pfm_event_attr_info_t known;

		for (int i = 0; ez_pfm_attribute(event, i, &known); i++) {
			if (strncasecmp(known.name, text, length) != 0 || known.name[length])
				continue;
			if (known.equiv)
				survey(event, known.equiv, found);
			if (known.type == PFM_ATTR_UMASK)
				continue;
			found->mode |= length == 1 && strchr("uk", *text);
			found->guest_or_hypervisor |=
				on && (!strcmp(known.name, "h") || !strcmp(known.name, "g") ||
				       !strcmp(known.name, "mg"));
		}
		text += strcspn(text, ":.");
	}
}

static bool has_mask(const pfm_event_info_t *event, const char *name)
{
	size_t length = strcspn(name, ":.");
	pfm_event_attr_info_t mask;

	for (int i = 0; ez_pfm_attribute(event, i, &mask); i++)
		if (mask.type == PFM_ATTR_UMASK && strncasecmp(mask.name, name, length) == 0 &&
		    !mask.name[length])
			return true;
	return false;
}

/* LIKWID joins an event and its unit mask with an underscore. */
static bool split(const pfm_pmu_info_t *pmu, const char *name, struct match *match)
{
	size_t length = strcspn(name, ":.");
	uint64_t code;

	match->pmu = pmu;
	bool whole = ez_pfm_find(pmu, name, length, &match->info);
	while (!whole && length > 0 &&
	       !(name[length] == '_' && ez_pfm_find(pmu, name, length, &match->info) &&
		 has_mask(&match->info, name + length + 1)))
		length--;
	ez_lower(match->event, name, length);
	snprintf(match->rest, sizeof(match->rest), "%s", name + length);
	if (!whole)
		match->rest[0] = ':';
	/* libpfm4 takes any hexadecimal word for a raw code. */
	return length > 0 &&
	       (pmu->pmu != PFM_PMU_PERF_EVENT_RAW || ez_is_raw_code(match->event, &code));
}

/* Keeps what the modifiers have changed in libpfm4's own encoding of the bare unit mask. */
static int apply_erratum(struct ez_query *query, const struct match *match, bool alone,
			 const struct ez_libpfm_erratum *right, struct perf_event_attr *attr)
{
	struct perf_event_attr bare;
	char rest[EZ_MAX_NAME + 1];

	snprintf(rest, sizeof(rest), ":%s", right->umask);
	if (right->config == 0) {
		ez_query_unsupported(
			query, "libpfm4 has %s:%s, but the vendor lists no such event for this CPU",
			right->event, right->umask);
		return ez_remedy(query->failure, "'ezpm list' shows the others");
	}
	int error = ez_pfm_encode(match->pmu, match->event, rest, &bare, NULL);
	if (!error && bare.config == right->config && bare.config1 == right->config1)
		return EZ_RESOLVED; /* a newer libpfm4 */
	uint64_t changed = attr->config ^ bare.config;
	if (error || !alone || (changed & INTEL_CODE_BITS)) {
		ez_query_unsupported(
			query, "libpfm4 encodes %s:%s wrongly, and libezpm corrects it only alone",
			right->event, right->umask);
		return ez_remedy(query->failure, "Count each unit mask by itself");
	}
	if (changed & INTEL_COUNTER_MASK_BITS)
		changed |= INTEL_COUNTER_MASK_BITS;
	attr->config = (right->config & ~changed) | (attr->config & changed);
	if (attr->config1 == bare.config1)
		attr->config1 = right->config1;
	return EZ_RESOLVED;
}

/* full_name is PMU::EVENT:MASK:...:MODIFIER=VALUE:..., with defaults and main spellings. */
static int correct(struct ez_query *query, const struct match *match, char *full_name,
		   struct perf_event_attr *attr)
{
	const struct ez_libpfm_erratum *erratum = NULL;
	char *rest = strstr(full_name, "::") + 2;
	const char *event = strsep(&rest, ":");
	unsigned masks = 0;

	for (const char *mask; (mask = strsep(&rest, ":")) && !strchr(mask, '='); masks++)
		if (!erratum)
			erratum = ez_libpfm_erratum(match->pmu->name, event, mask);
	return erratum ? apply_erratum(query, match, masks == 1, erratum, attr) : EZ_RESOLVED;
}

static int refuse_encoding(struct ez_query *query, const struct match *match, int error)
{
	char masks[400];

	if (error == PFM_ERR_ATTR || error == PFM_ERR_INVAL)
		return EZ_NOT_MINE;
	if (error == PFM_ERR_NOMEM)
		return ez_fail_memory(query->failure);
	if (error == PFM_ERR_UMASK) {
		ez_pfm_list_masks(&match->info, masks, sizeof(masks));
		ez_query_unknown(query, "it needs a unit mask; its unit masks are %s", masks);
		return ez_remedy(query->failure,
				 "Add one after a colon; 'ezpm list %s' describes them",
				 match->info.name);
	}
	ez_fail(query->failure,
		error == PFM_ERR_NOTSUPP ? EZPM_ERR_UNSUPPORTED : EZPM_ERR_UNKNOWN_EVENT,
		"libpfm4 refuses it (%s)", pfm_strerror(error));
	return ez_remedy(query->failure,
			 "'ezpm list' shows the events and unit masks that work here");
}

static int encode(struct ez_query *query, const struct match *match, struct ez_native *native)
{
	struct attributes attributes = {0};
	struct perf_event_attr attr;
	char *full_name = NULL;

	survey(&match->info, match->rest, &attributes);
	int error =
		attributes.count > MAX_ATTRIBUTES
			? PFM_ERR_TOOMANY
			: ez_pfm_encode(match->pmu, match->event, match->rest, &attr, &full_name);
	if (error != PFM_SUCCESS)
		return refuse_encoding(query, match, error);
	/* Newer versions give no full name for Intel's top-down metrics. */
	int outcome = full_name ? correct(query, match, full_name, &attr) : EZ_RESOLVED;
	free(full_name);
	if (outcome < 0)
		return outcome;

	query->user |= attributes.mode && !attr.exclude_user;
	query->kernel |= attributes.mode && !attr.exclude_kernel;
	if (attributes.guest_or_hypervisor || (attributes.mode && !query->user && !query->kernel)) {
		ez_query_unsupported(
			query,
			attributes.guest_or_hypervisor
				? "libezpm counts no guest and no hypervisor"
				: "it leaves out both user and kernel mode, and would count 0");
		return ez_remedy(query->failure, "Ask for :u, :k or both");
	}
	*native = (struct ez_native){.type = attr.type,
				     .config = attr.config,
				     .config1 = attr.config1,
				     .config2 = attr.config2};
	return EZ_RESOLVED;
}

static bool has_row(const struct ez_core_pmu *core, const pfm_pmu_info_t *pmu)
{
	const struct ez_cpu *row = ez_cpu_find(&core->cpu);

	return row && strcmp(row->name, pmu->name) == 0;
}

/* The variable is a fair way to give a libpfm4 that is older than the CPU the right table. */
static bool is_forced_wrongly(const struct ez_machine *machine, const pfm_pmu_info_t *pmu)
{
	if (!getenv("LIBPFM_FORCE_PMU") || pmu->type != PFM_PMU_TYPE_CORE || ez_is_made_up(machine))
		return false;
	for (unsigned core = 0; core < machine->pmu_count; core++) {
		const struct ez_cpu *row = ez_cpu_find(&machine->pmus[core].cpu);

		if (has_row(&machine->pmus[core], pmu) ||
		    (row && strcmp(row->name, "skx") == 0 && strcmp(pmu->name, "clx") == 0) ||
		    (row && strcmp(row->name, "emr") == 0 && strcmp(pmu->name, "spr") == 0))
			return false;
	}
	return machine->pmus[0].cpu.vendor != EZ_VENDOR_INTEL || strcmp(pmu->name, "ix86arch") != 0;
}

/*
 * Whether the PMU is for one core type of a hybrid Intel model, as adl_glc is. libpfm4 goes by the
 * model's number, so it offers both even where the small cores are switched off.
 */
static bool is_one_core_type(const struct ez_query *query, const pfm_pmu_info_t *pmu)
{
	struct ez_core_pmu large = query->machine->pmus[0], small = large;

	large.cpu.efficiency_core = false;
	small.cpu.efficiency_core = true;
	return ez_cpu_find_efficiency_core(&large.cpu) &&
	       (has_row(&large, pmu) || has_row(&small, pmu));
}

static int add_on_own_cores(struct ez_query *query, const pfm_pmu_info_t *pmu,
			    struct ez_native native)
{
	int outcome = EZ_NOT_MINE;

	for (unsigned core = 0; core < query->machine->pmu_count; core++) {
		if (has_row(&query->machine->pmus[core], pmu)) {
			ez_query_add_core(query, core, native, 1);
			outcome = EZ_RESOLVED;
		}
	}
	if (outcome == EZ_RESOLVED)
		return outcome;
	if (query->event.term_count == 0) {
		ez_query_unsupported(
			query,
			"it is for the cores that libpfm4 calls %s, and the kernel shows "
			"no PMU for them",
			pmu->name);
		return ez_remedy(query->failure,
				 "They may be switched off, or need a newer kernel");
	}
	/* The large cores came first. Small ones that the kernel hides get their code. */
	query->same_on_hybrid = query->terms[0].native.config == native.config &&
				query->terms[0].native.config1 == native.config1;
	return EZ_NOT_MINE;
}

/* Otherwise libpfm4 sees one core type, so on a hybrid CPU only what all types share is safe. */
static int add_on_all_cores(struct ez_query *query, const pfm_pmu_info_t *pmu,
			    struct ez_native native)
{
	const struct ez_core_pmu *first = &query->machine->pmus[0];
	bool shared = pmu->type == PFM_PMU_TYPE_OS_GENERIC ||
		      (first->cpu.vendor == EZ_VENDOR_ARM ? native.config < 64
							  : strcmp(pmu->name, "ix86arch") == 0);

	if (!shared && first->cpu.vendor == EZ_VENDOR_ARM &&
	    ez_pmu_disowns(first, EZ_ARM_L1D_CACHE))
		return ez_query_refuse_absent(query);
	if (shared || query->machine->pmu_count == 1)
		return ez_query_add_everywhere(query, native);
	ez_query_unsupported(query,
			     "on a hybrid CPU its code may mean another event on each core type");
	return ez_remedy(query->failure,
			 "Write PMU/config=%#llx,config1=%#llx/ with the PMU of the %s cores; "
			 "'ezpm doctor' lists the PMUs",
			 (unsigned long long)native.config, (unsigned long long)native.config1,
			 pmu->desc);
}

static int resolve_in(struct ez_query *query, const pfm_pmu_info_t *pmu, const char *name)
{
	struct match match;
	struct ez_native native = {0};

	if (!split(pmu, name, &match))
		return EZ_NOT_MINE;
	if (pmu->type == PFM_PMU_TYPE_UNCORE)
		return ez_query_refuse_uncore(query);
	/* LIKWID's groups for Skylake have this name. */
	if (strcmp(name, "cycle_activity_cycles_ldm_pending") == 0 &&
	    ez_is_among(pmu->name, "skl skx clx")) {
		ez_query_unknown(query,
				 "LIKWID means any load by it, and libpfm4 one that misses L3");
		return ez_remedy(query->failure,
				 "Write CYCLE_ACTIVITY:CYCLES_MEM_ANY for the first, "
				 "or CYCLE_ACTIVITY:CYCLES_L3_MISS");
	}
	int outcome = encode(query, &match, &native);
	if (outcome != EZ_RESOLVED)
		return outcome;
	if (native.type == PERF_TYPE_HARDWARE || native.type == PERF_TYPE_HW_CACHE)
		return ez_query_add_everywhere(query, native);
	if (native.type == PERF_TYPE_SOFTWARE || native.type == PERF_TYPE_TRACEPOINT)
		return query->only_pmu ? EZ_NOT_MINE : ez_query_add_kernel(query, native, 1);
	if (is_forced_wrongly(query->machine, pmu)) {
		ez_query_unsupported(
			query,
			"LIBPFM_FORCE_PMU makes libpfm4 encode it for %s, and the code "
			"may mean something else on this CPU",
			pmu->desc);
		return ez_remedy(query->failure, "Unset the variable");
	}
	native.type = PERF_TYPE_RAW;
	return is_one_core_type(query, pmu) ? add_on_own_cores(query, pmu, native)
					    : add_on_all_cores(query, pmu, native);
}

/* Each core type that has the name counts its own encoding. */
static int resolve_on_core_types(struct ez_query *query)
{
	int outcome = EZ_NOT_MINE;

	for (const pfm_pmu_info_t *pmu = ez_pfm_pmus; outcome >= 0 && pmu->name; pmu++) {
		if (!ez_pfm_is_here(query->machine, pmu) || !is_one_core_type(query, pmu) ||
		    (query->machine->pmu_count > 1 && query->only_pmu &&
		     !has_row(query->only_pmu, pmu)))
			continue;
		int own = resolve_in(query, pmu, query->vendor_name);
		if (own != EZ_NOT_MINE)
			outcome = own;
	}
	return outcome;
}

static int resolve_unprefixed(struct ez_query *query)
{
	int outcome = EZ_NOT_MINE;

	for (const pfm_pmu_info_t *pmu = ez_pfm_pmus; outcome == EZ_NOT_MINE && pmu->name; pmu++) {
		if (ez_pfm_is_here(query->machine, pmu) && pmu->type != PFM_PMU_TYPE_UNCORE &&
		    !is_one_core_type(query, pmu))
			outcome = resolve_in(query, pmu, query->vendor_name);
	}
	return outcome == EZ_NOT_MINE ? resolve_on_core_types(query) : outcome;
}

static int resolve_prefixed(struct ez_query *query, const pfm_pmu_info_t *pmu)
{
	const char *name = ez_after_prefix(query->vendor_name, pmu->name);

	if (pmu->type == PFM_PMU_TYPE_UNCORE)
		return ez_query_refuse_uncore(query);
	/* With LIBPFM_ENCODE_INACTIVE, libpfm4 encodes other CPUs' events too. */
	if (pmu->type != PFM_PMU_TYPE_OS_GENERIC && !ez_pfm_is_here(query->machine, pmu))
		return EZ_NOT_MINE;
	int outcome = resolve_in(query, pmu, name);
	/* Its list of perf's events has gaps. */
	return outcome == EZ_NOT_MINE && pmu->pmu == PFM_PMU_PERF_EVENT
		       ? ez_query_add_generic(query, name)
		       : outcome;
}

int ez_resolve_libpfm(struct ez_query *query)
{
	const char *name = query->vendor_name;
	int outcome = EZ_NOT_MINE;

	if (strchr(name, ',')) /* some versions stop reading there */
		return EZ_NOT_MINE;
	int code = ez_pfm_enter(query->failure);
	if (code < 0)
		return code == EZPM_ERR_RESOURCES || ez_starts_with(name, "perf::") ? code
										    : EZ_NOT_MINE;
	const pfm_pmu_info_t *pmu = ez_pfm_prefix(name);
	if (pmu)
		outcome = resolve_prefixed(query, pmu);
	else if (!strstr(name, "::"))
		outcome = resolve_unprefixed(query);
	ez_pfm_leave();
	return outcome;
}
