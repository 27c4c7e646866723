/* Descriptions and categories, which the library has no use for. */
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "cli/list/catalog.h"

const char *const ez_kind_names[EZ_KINDS] = {
	[EZ_KIND_PORTABLE] = "portable", [EZ_KIND_ACCOUNT] = "account",
	[EZ_KIND_PERF] = "perf",	 [EZ_KIND_FILE] = "file",
	[EZ_KIND_NATIVE] = "native",	 [EZ_KIND_SYSFS] = "sysfs",
	[EZ_KIND_PLUGIN] = "plug-in",	 [EZ_KIND_TRACEPOINT] = "tracepoint",
};

const char *const ez_category_names[EZ_CATEGORIES] = {
	[EZ_CATEGORY_CYCLES] = "cycles",
	[EZ_CATEGORY_INSTRUCTIONS] = "instructions",
	[EZ_CATEGORY_FLOATING_POINT] = "floating point",
	[EZ_CATEGORY_MEMORY] = "memory",
	[EZ_CATEGORY_BRANCHES] = "branches",
	[EZ_CATEGORY_PIPELINE] = "pipeline",
	[EZ_CATEGORY_OTHER] = "other",
	[EZ_CATEGORY_UNCORE] = "uncore",
	[EZ_CATEGORY_OS] = "operating system",
	[EZ_CATEGORY_PLUGINS] = "plug-ins",
	[EZ_CATEGORY_TRACEPOINTS] = "tracepoints",
};

struct phrase {
	const char *name, *words;
};

static const struct phrase meanings[] = {
	{"wall-clock", "Elapsed time, in ns"},
	{"task-clock", "CPU time of the thread, in ns"},
	{"page-faults", "Page faults, minor and major"},
	{"minor-faults", "Page faults that needed no I/O"},
	{"major-faults", "Page faults that waited for I/O"},
	{"context-switches", "Times that the thread left its CPU"},

	{"cpu-cycles", "Core cycles while the thread runs"},
	{"ref-cycles", "Cycles at a fixed reference rate"},
	{"bus-cycles", "Cycles of the bus clock"},
	{"instructions", "Instructions completed"},
	{"cache-references", "Cache accesses; the CPU picks the level"},
	{"cache-misses", "Cache misses; the CPU picks the level"},
	{"branch-instructions", "Branch instructions"},
	{"branch-misses", "Mispredicted branches"},
	{"stalled-cycles-frontend", "Cycles with no instruction to issue"},
	{"stalled-cycles-backend", "Cycles in which execution is held up"},
	{"cpu-clock", "CPU time by the per-CPU timer, in ns"},
	{"cpu-migrations", "Moves of the thread to another CPU"},
	{"alignment-faults", "Unaligned accesses fixed by the kernel"},
	{"emulation-faults", "Instructions emulated by the kernel"},
	{"cgroup-switches", "Switches to a task of another cgroup"},
	{"msr/tsc/", "Time-stamp ticks while the thread runs"},
	{"msr/aperf/", "Cycles at the actual clock rate"},
	{"msr/mperf/", "Cycles at the nominal clock rate"},
	{"msr/smi/", "System management interrupts"},
	{NULL, NULL},
};

static const struct phrase caches[] = {
	{"L1-dcache", "Level 1 data cache"}, {"L1-icache", "Level 1 instruction cache"},
	{"LLC", "Last-level cache"},	     {"dTLB", "Data TLB"},
	{"iTLB", "Instruction TLB"},	     {"branch", "Branch predictor"},
	{"node", "Local NUMA memory"},	     {NULL, NULL},
};

const char *ez_describe(const char *name)
{
	const struct phrase *meaning = meanings;
	while (meaning->name && !ez_same_name(meaning->name, name))
		meaning++;
	return meaning->words;
}

char *ez_describe_cache(const char *name)
{
	const struct phrase *cache = caches;
	while (cache->name && !ez_starts_with(name, cache->name))
		cache++;
	if (!cache->name)
		return ez_copy(name);
	char *text = ez_format("%s: %s", cache->words, name + strlen(cache->name) + 1);
	char *hyphen = strchr(strchr(text, ':'), '-');
	if (hyphen)
		*hyphen = ' ';
	return text;
}

/* The first rule that matches wins, so the more telling words come first. */
static const struct {
	enum ez_category category;
	const char *pattern;
} rules[] = {
	{EZ_CATEGORY_PIPELINE, "papi_@(*_idl|stl_*|ful_*|*_st@(l|al)|mem_?cy|tot_iis)"},
	{EZ_CATEGORY_FLOATING_POINT, "papi_@(f*|vec_*|[sd]p_ops)"},
	{EZ_CATEGORY_BRANCHES, "papi_@(br*|btac_m)"},
	{EZ_CATEGORY_MEMORY, "papi_@(l[123]_*|ca_*|prf_*|tlb_*|csr_*|ld_ins|sr_ins|lst_ins)"},
	{EZ_CATEGORY_INSTRUCTIONS, "papi_*_ins"},
	{EZ_CATEGORY_OS, "papi_hw_int"},
	{EZ_CATEGORY_FLOATING_POINT, "@(fp[_u]*|*_fp|*_fp[_u]*|*flop*|sse*|*_sse*|*avx*|*simd*|"
				     "*x87*|*mmx*|vfp*|ase_*|sve_*|*fma*|amx_*)"},
	{EZ_CATEGORY_BRANCHES, "@(*branch*|br_*|*_br_*|*baclear*|*btb*|*bpu*|*pred*|pc_write*|"
			       "*_return?(s)|*returns_*|*far_control*|*_pc)"},
	{EZ_CATEGORY_MEMORY,
	 "@(*cache*|*tlb*|*mem*|*load*|*store*|l[123]*|*_l[123]*|ll[c_]*|*llc*|ld_*|*_ld_*|st_*|"
	 "*_st_*|*ldst*|ls_*|[id]c_*|*offcore*|ocr*|*prefetch*|*lock_*|*locks|*page*|*snoop*|*mab*|"
	 "*fill*|node-*|bus_acc*|*misalign*|*unalign*|*_data_*|sq_*|ept*|*walk*|*_lat_*|*dram*)"},
	{EZ_CATEGORY_PIPELINE,
	 "@(*stall*|*uop*|*dispatch*|*decode*|idq*|dsb*|lsd*|ild*|*frontend*|*backend*|*topdown*|"
	 "*slots*|rs?(_*)|ops_*|rob_*|*_clears|*_activity*|*div*|arith*|*assist*|*_ops|op_*|"
	 "int_misc)"},
	{EZ_CATEGORY_CYCLES, "@(*cycle*|*clk*|*_cyc|tsc|[amp]perf)"},
	{EZ_CATEGORY_INSTRUCTIONS, "@(*inst*|*_spec)"},
};

enum ez_category ez_categorize(const char *name)
{
	char event[NAME_MAX + 1];

	/* As with libpfm4's names, the unit mask has no say. */
	snprintf(event, sizeof(event), "%.*s", (int)strcspn(name, "."), name);
	for (size_t i = 0; i < sizeof(rules) / sizeof(*rules); i++) {
		if (fnmatch(rules[i].pattern, event, FNM_EXTMATCH | FNM_CASEFOLD) == 0)
			return rules[i].category;
	}
	return EZ_CATEGORY_OTHER;
}
