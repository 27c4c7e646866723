/* What to write in place of a name in the syntax of LIKWID, PAPI, perf or Intel's tools. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/advice/advice.h"

/* A name that no resolver knows. Advice changes its failure's words, and never the code. */
struct unknown {
	const char *typed;
	char base[EZ_MAX_NAME + 1]; /* in lower case, and without perf's u and k modifiers */
	const struct ez_machine *machine;
	struct ez_failure *failure;
};

static bool reword(const struct unknown *name, const char *cause, const char *remedy)
{
	ez_cause(name->failure, "%s", cause);
	ez_remedy(name->failure, "%s", remedy);
	return true;
}

/* Advice must work, so if the name that it gives fails here, that failure takes its place. */
static void check_advice(const struct unknown *name, const char *text, size_t length)
{
	char advised[EZ_MAX_NAME + 1];
	struct ez_failure failure;
	struct ez_event *event;

	snprintf(advised, sizeof(advised), "%.*s", (int)length, text);
	if (ez_resolve_with_advice(advised, name->machine, &event, &failure) < 0) {
		ez_cause(name->failure, "%s; %.200s fails too: %s", name->failure->cause, advised,
			 failure.cause);
		ez_remedy(name->failure, "%s", failure.remedy);
	}
	free(event);
}

static bool advise_on_likwid_group(const struct unknown *name)
{
	static const struct {
		const char *groups;
		const char *remedy; /* "Write " is followed by a list of names */
	} rows[] = {
		{"flops_dp", "Write FP_OPS_DOUBLE"},
		{"flops_sp", "Write FP_OPS_SINGLE"},
		{"flops flops_avx flops_fma flops_hp flops_vsx flops_x87",
		 "Write FP_OPS_RETIRED; 'ezpm list floating' has more"},
		{"mem_dp", "Write FP_OPS_DOUBLE,LLC_MISSES; no thread has its own memory traffic"},
		{"mem_sp", "Write FP_OPS_SINGLE,LLC_MISSES; no thread has its own memory traffic"},
		{"mem mem1 mem2 mem3 mem4 mem_hp memread memwrite mem_read mem_write mem_freerun "
		 "numa hbm hbm_cache pmm cbox sbox qpi upi",
		 "Write LLC_MISSES; no thread has its own memory traffic"},
		{"data", "Write LOADS_RETIRED,STORES_RETIRED"},
		{"branch", "Write branches,branch-misses"},
		{"cache l1 l2", "Write L1D_MISSES"},
		{"l2cache l3", "Write L2_MISSES"},
		{"l3cache", "Write LLC_MISSES"},
		{"caches", "Write L1D_MISSES,L2_MISSES,LLC_MISSES"},
		{"icache", "Write L1-icache-load-misses"},
		{"tlb tlb_data tlb_l1 tlb_l2", "Write dTLB-load-misses"},
		{"tlb_instr", "Write iTLB-load-misses"},
		{"clock", "Write CPU_CYCLES,task-clock"},
		{"cpi", "Write CPU_CYCLES,INSTRUCTIONS_RETIRED"},
		{"energy", "'ezpm list energy::' shows the energy plug-in's events"},
		{"false_share", "'ezpm list hitm' shows the events behind it"},
		{"cycle_stalls tma uops uops_issue uops_exec uops_retire uops_stalls "
		 "frontend_stalls recovery port_usage divide",
		 "'ezpm list pipeline' shows the events behind it"},
	};

	for (size_t i = 0; i < sizeof(rows) / sizeof(*rows); i++) {
		if (!ez_is_among(name->base, rows[i].groups))
			continue;
		reword(name, "it is one of LIKWID's groups, and no event", rows[i].remedy);
		for (const char *advised = ez_after(rows[i].remedy, "Write "); advised;) {
			const size_t length = strcspn(advised, ",;");

			check_advice(name, advised, length);
			advised = ez_after(advised + length, ",");
		}
		return true;
	}
	return false;
}

/* LIKWID wants each event's counter, as in :PMC0 and :FIXC1, and then its options. */
static bool advise_on_likwid_counter(const struct unknown *name)
{
	const char *colon = name->base + strcspn(name->base, ":");
	const char *number = ez_after(colon, ez_starts_with(colon, ":pmc") ? ":pmc" : ":fixc");
	const char *end = number ? number + strspn(number, "0123456789") : NULL;

	if (end == number || (*end && *end != ':'))
		return false;

	const int stem = (int)(colon - name->base);
	ez_cause(name->failure, "%.*s is LIKWID's choice of a counter, and here the kernel chooses",
		 end - colon < 40 ? (int)(end - colon) : 40, name->typed + stem);
	ez_remedy(name->failure, "Write %.*s%s", stem < 200 ? stem : 200, name->typed,
		  *end ? ", with :c=N, :e and :i for THRESHOLD, EDGEDETECT and INVERT" : "");
	check_advice(name, name->typed, (size_t)stem);
	return true;
}

static bool advise_on_papi_component(const struct unknown *name)
{
	return strstr(name->base, ":::") &&
	       reword(name, "three colons name one of PAPI's components, which libezpm lacks",
		      "Leave out perf_event::: before a name. For the others, 'ezpm list plug-in' "
		      "shows the I/O, network and energy events");
}

/* As in Intel's metrics and VTune's command lines. */
static bool advise_on_intel_modifier(const struct unknown *name)
{
	const char *colon = strrchr(name->base, ':');

	if (!colon || !colon[1])
		return false;
	const bool numbered =
		strchr("cei", colon[1]) && colon[2] && !colon[2 + strspn(colon + 2, "0123456789")];
	return (numbered || ez_is_among(colon, ":sup :user") || ez_starts_with(colon, ":sa=")) &&
	       reword(name, "it has a modifier of Intel's tools",
		      "Write :k for :SUP, :u for :USER, and cpu/EVENT,cmask=1,inv,edge/ for "
		      ":c1:i1:e1. Leave out :sa");
}

static bool starts_with_core_pmu(const struct unknown *name)
{
	for (unsigned core = 0; core < name->machine->pmu_count; core++) {
		const char *rest = ez_after(name->base, name->machine->pmus[core].name);

		if (rest && *rest == '/')
			return true;
	}
	return ez_starts_with(name->base, "armv");
}

/* The remedy that the form of the name calls for, or null. */
static const char *remedy_for_form(const struct unknown *name)
{
	const char *base = name->base, *slash = strchr(base, '/');
	const char *end = slash ? strchr(slash + 1, '/') : NULL;

	if (slash && (!end || end[1] || end == slash + 1))
		return "Write perf's form as PMU/TERMS/, followed by u, k or nothing";
	if (name->failure->is_typo || starts_with_core_pmu(name))
		return NULL;
	if (slash)
		return "The PMUs are the folders in " EZ_PMU_ROOT
		       ". For perf's EVENT/TERMS/, write cpu/EVENT,TERMS/";
	if (base[0] == 'r' && !base[1 + strspn(base + 1, "abcdef")])
		return "A raw code needs a decimal digit: write r0ff for rff";
	if (ez_starts_with(base, "0x"))
		return "Write a raw code with r in place of 0x, as in r01c7";
	if (ez_starts_with(base, "tma_"))
		return "It is one of perf's metrics, and 'perf list --details' shows its events";
	return NULL;
}

/* For a name about which the library can only point to the list. */
static const char *usual_remedy(const struct unknown *name)
{
	const char *base = name->base;
	const bool is_typo = name->failure->is_typo;

	if (strstr(base, "::") || ez_starts_with(base, "papi_"))
		return EZ_SEE_LIST;
	/* libpfm4's names have colons too, but are written in capitals. */
	if (!is_typo && strchr(base, ':') && name->typed[0] == base[0])
		return "A tracepoint needs tracefs mounted and readable, and a plug-in's prefix "
		       "takes two colons; " EZ_SEE_LIST;
	/* A vendor's name may be near another, as l2_rqsts.hwpf_miss is to l2_rqsts.swpf_miss. */
	return !is_typo || strpbrk(base, "._") ? EZ_SEE_LIST ". " EZ_OR_IMPORT : EZ_SEE_LIST;
}

static void advise(const struct unknown *name)
{
	if (advise_on_papi_component(name) || advise_on_likwid_group(name) ||
	    advise_on_likwid_counter(name) || advise_on_intel_modifier(name) ||
	    name->failure->code != EZPM_ERR_UNKNOWN_EVENT)
		return;
	const char *remedy = remedy_for_form(name);
	if (remedy)
		ez_remedy(name->failure, "%s", remedy);
	else if (strcmp(name->failure->remedy, EZ_SEE_LIST) == 0)
		ez_remedy(name->failure, "%s", usual_remedy(name));
}

int ez_resolve_with_advice(const char *name, const struct ez_machine *machine,
			   struct ez_event **event, struct ez_failure *failure)
{
	const int code = ez_resolve(name, machine, event, failure);
	struct unknown unknown = {.typed = name, .machine = machine, .failure = failure};
	char *referral = code < 0 ? strstr(failure->remedy, ". " EZ_FOR_MORE) : NULL;
	bool user, kernel;

	if (!referral || (!machine && ez_machine_get(&unknown.machine, failure) < 0))
		return code;
	*referral = '\0';
	ez_split_modifiers(name, unknown.base, &user, &kernel);
	advise(&unknown);
	return code;
}
