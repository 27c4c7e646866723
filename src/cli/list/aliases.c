#include "cli/list/aliases.h"

/* Arm's common events, by their codes. The kernel hides the two that count nothing by themselves.
 */
static const char *const arm_events[64] = {
	NULL,
	"l1i_cache_refill",
	"l1i_tlb_refill",
	"l1d_cache_refill",
	"l1d_cache",
	"l1d_tlb_refill",
	"ld_retired",
	"st_retired",
	"inst_retired",
	"exc_taken",
	"exc_return",
	"cid_write_retired",
	"pc_write_retired",
	"br_immed_retired",
	"br_return_retired",
	"unaligned_ldst_retired",
	"br_mis_pred",
	"cpu_cycles",
	"br_pred",
	"mem_access",
	"l1i_cache",
	"l1d_cache_wb",
	"l2d_cache",
	"l2d_cache_refill",
	"l2d_cache_wb",
	"bus_access",
	"memory_error",
	"inst_spec",
	"ttbr_write_retired",
	"bus_cycles",
	NULL,
	"l1d_cache_allocate",
	"l2d_cache_allocate",
	"br_retired",
	"br_mis_pred_retired",
	"stall_frontend",
	"stall_backend",
	"l1d_tlb",
	"l1i_tlb",
	"l2i_cache",
	"l2i_cache_refill",
	"l3d_cache_allocate",
	"l3d_cache_refill",
	"l3d_cache",
	"l3d_cache_wb",
	"l2d_tlb_refill",
	"l2i_tlb_refill",
	"l2d_tlb",
	"l2i_tlb",
	"remote_access",
	"ll_cache",
	"ll_cache_miss",
	"dtlb_walk",
	"itlb_walk",
	"ll_cache_rd",
	"ll_cache_miss_rd",
	"remote_access_rd",
	"l1d_cache_lmiss_rd",
	"op_retired",
	"op_spec",
	"stall",
	"stall_slot_backend",
	"stall_slot_frontend",
	"stall_slot",
};

/* A bit for each of those that the vendor lists for a core. */
static const struct {
	const char *models;
	uint64_t events;
} arm_cores[] = {
	{"arm_ac34 arm_ac53", 0x27ffffff},
	{"arm_ac35", 0x2fffffff},
	{"arm_ac55", 0x01f0ae7f3fffffff},
	{"arm_ac57 arm_ac72", 0x3fff0f3f},
	{"arm_ac65", 0x01f0ae7f3fff7fff},
	{"arm_ac73", 0x3bff7f3f},
	{"arm_ac510", 0xfff0a87f3fff7ffe},
	{"arm_ac76 arm_ac77 arm_n1", 0x00f2ae7f3fff0f3f},
	{"arm_ac78 arm_ac710 arm_x1 arm_x2 arm_n2 arm_v1 arm_v2", 0xfef2ae7f3fff0f3f},
	{"arm_n3", 0xfefeafff3bff7f3f},
	{"arm_v3", 0xfef2a07e3fff6f3f},
	{"arm_a64fx", 0x0001e01809f70f3f},
};

/* Of a core without such a list: those that all the Cortex and Neoverse cores since A76 have. */
#define USUAL_ARM_EVENTS UINT64_C(0x00f0a07e3bff0f3e)

#define SLOTS_CORES "icl icx spr emr gnr adl_glc mtl_rwc lnl_lnc ptl_cgc"
#define ATOM_CORES "adl_grt adl_n mtl_cmt srf"

static const struct {
	const char *models;
	struct ez_alias alias;
} intel_aliases[] = {
	{SLOTS_CORES, {"slots", 0x400, 0}},
	{SLOTS_CORES, {"topdown-retiring", 0x8000, 0}},
	{SLOTS_CORES, {"topdown-bad-spec", 0x8100, 0}},
	{SLOTS_CORES, {"topdown-fe-bound", 0x8200, 0}},
	{SLOTS_CORES, {"topdown-be-bound", 0x8300, 0}},
	{"hsw hsw_ep bdw bdw_ep skl skx clx icl icx", {"mem-stores", 0x82d0, 0}},
	{SLOTS_CORES " snb snb_ep ivb ivb_ep hsw hsw_ep bdw bdw_ep skl skx clx",
	 {"mem-loads", 0x1cd, 3}},
	{"adl_grt adl_n", {"topdown-retiring", 0xc2, 0}},
	{"mtl_cmt srf", {"topdown-retiring", 0x72, 0}},
	{ATOM_CORES, {"topdown-bad-spec", 0x73, 0}},
	{ATOM_CORES, {"topdown-fe-bound", 0x71, 0}},
	{ATOM_CORES, {"topdown-be-bound", 0x74, 0}},
};

void ez_add_aliases(const struct ez_cpu_id *cpu, struct ez_model_core *core)
{
	for (size_t i = 0; i < sizeof(intel_aliases) / sizeof(*intel_aliases); i++) {
		if (ez_is_among(core->libpfm_name, intel_aliases[i].models))
			core->aliases[core->alias_count++] = intel_aliases[i].alias;
	}
	uint64_t events = cpu->vendor == EZ_VENDOR_ARM ? USUAL_ARM_EVENTS : 0;
	for (size_t i = 0; i < sizeof(arm_cores) / sizeof(*arm_cores); i++) {
		if (ez_is_among(core->libpfm_name, arm_cores[i].models))
			events = arm_cores[i].events;
	}
	for (unsigned code = 0; code < 64; code++) {
		if (arm_events[code] && (events >> code & 1))
			core->aliases[core->alias_count++] =
				(struct ez_alias){arm_events[code], code, 0};
	}
}
