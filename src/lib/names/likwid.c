/* What to write in place of LIKWID's groups and counters. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/names/query.h"
#include "lib/tool.h"

/* Advice must work, so if the name that it gives fails here, that failure takes its place. */
static enum ez_outcome check_advice(struct ez_query *query, const char *name, size_t length)
{
	char advised[EZ_MAX_NAME + 1];
	struct ez_failure failure;
	struct ez_event *event;

	snprintf(advised, sizeof(advised), "%.*s", (int)length, name);
	if (ez_resolve(advised, query->machine, &event, &failure) < 0) {
		ez_cause(query->failure, "%s; %.200s fails too: %s", query->failure->cause, advised,
			 failure.cause);
		ez_remedy(query->failure, "%s", failure.remedy);
	}
	free(event);
	return EZ_FAILED;
}

static enum ez_outcome refuse_group(struct ez_query *query)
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
		if (!ez_is_among(query->base, rows[i].groups))
			continue;
		ez_query_unknown(query, "it is one of LIKWID's groups, and no event");
		ez_query_advise(query, "%s", rows[i].remedy);
		for (const char *name = ez_after(rows[i].remedy, "Write "); name;) {
			const size_t length = strcspn(name, ",;");

			check_advice(query, name, length);
			name = ez_after(name + length, ",");
		}
		return EZ_FAILED;
	}
	return EZ_NOT_MINE;
}

/* LIKWID wants each event's counter, as in :PMC0, :FIXC1 and :MBOX0C1, and then its options. */
static enum ez_outcome refuse_counter(struct ez_query *query)
{
	const char *colon = strchr(query->base, ':');
	char counter[EZ_MAX_NAME + 1];

	if (!colon)
		return EZ_NOT_MINE;
	size_t length = strspn(colon + 1, "abcdefghijklmnopqrstuvwxyz");
	const char *number = colon + 1 + length, *end = number + strspn(number, "0123456789cfix");
	ez_lower(counter, colon + 1, length);
	if ((*end && *end != ':') || (end == number && strcmp(counter, "uboxfix") != 0))
		return EZ_NOT_MINE;
	if (ez_is_among(counter, "pwr cpmc upmc dfc uboxfix") ||
	    (length == 4 && strcmp(counter + 1, "box") == 0))
		return ez_query_refuse_uncore(query);
	if (!ez_is_among(counter, "pmc fixc"))
		return EZ_NOT_MINE;

	int stem = (int)(colon - query->base);
	ez_query_unknown(query, "%.*s is LIKWID's choice of a counter, and here the kernel chooses",
			 end - colon < 40 ? (int)(end - colon) : 40, query->typed + stem);
	ez_query_advise(query, "Write %.*s%s", stem < 200 ? stem : 200, query->typed,
			*end ? ", with :c=N, :e and :i for THRESHOLD, EDGEDETECT and INVERT" : "");
	return check_advice(query, query->typed, (size_t)stem);
}

enum ez_outcome ez_refuse_likwid(struct ez_query *query)
{
	return refuse_group(query) == EZ_FAILED ? EZ_FAILED : refuse_counter(query);
}
