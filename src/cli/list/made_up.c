#include "cli/list/made_up.h"

/* Arm's common events by code, four to a line. The kernel hides two that count nothing alone. */
/* clang-format off */
static const char arm_names[64][sizeof("unaligned_ldst_retired")] = {
	"", "l1i_cache_refill", "l1i_tlb_refill", "l1d_cache_refill",
	"l1d_cache", "l1d_tlb_refill", "ld_retired", "st_retired",
	"inst_retired", "exc_taken", "exc_return", "cid_write_retired",
	"pc_write_retired", "br_immed_retired", "br_return_retired", "unaligned_ldst_retired",
	"br_mis_pred", "cpu_cycles", "br_pred", "mem_access",
	"l1i_cache", "l1d_cache_wb", "l2d_cache", "l2d_cache_refill",
	"l2d_cache_wb", "bus_access", "memory_error", "inst_spec",
	"ttbr_write_retired", "bus_cycles", "", "l1d_cache_allocate",
	"l2d_cache_allocate", "br_retired", "br_mis_pred_retired", "stall_frontend",
	"stall_backend", "l1d_tlb", "l1i_tlb", "l2i_cache",
	"l2i_cache_refill", "l3d_cache_allocate", "l3d_cache_refill", "l3d_cache",
	"l3d_cache_wb", "l2d_tlb_refill", "l2i_tlb_refill", "l2d_tlb",
	"l2i_tlb", "remote_access", "ll_cache", "ll_cache_miss",
	"dtlb_walk", "itlb_walk", "ll_cache_rd", "ll_cache_miss_rd",
	"remote_access_rd", "l1d_cache_lmiss_rd", "op_retired", "op_spec",
	"stall", "stall_slot_backend", "stall_slot_frontend", "stall_slot",
};

#define MEM_LOADS {"mem-loads", 0x1cd, 3}
#define MEM_STORES {"mem-stores", 0x82d0, 0}
#define SLOTS {"slots", 0x400, 0}, {"topdown-retiring", 0x8000, 0}, \
	{"topdown-bad-spec", 0x8100, 0}, {"topdown-fe-bound", 0x8200, 0}, \
	{"topdown-be-bound", 0x8300, 0}
#define E_TOPDOWN(retiring) {"topdown-retiring", retiring, 0}, {"topdown-bad-spec", 0x73, 0}, \
	{"topdown-fe-bound", 0x71, 0}, {"topdown-be-bound", 0x74, 0}

static const struct ez_alias
	snb_sysfs[] = {MEM_LOADS, {0}},
	hsw_sysfs[] = {MEM_STORES, MEM_LOADS, {0}},
	icl_sysfs[] = {SLOTS, MEM_STORES, MEM_LOADS, {0}},
	glc_sysfs[] = {SLOTS, MEM_LOADS, {0}},
	grt_sysfs[] = {E_TOPDOWN(0xc2), {0}},
	cmt_sysfs[] = {E_TOPDOWN(0x72), {0}},
	v8_4_sysfs[] = {{"cnt_cycles", 0x4004, 0}, {0}};

/* clang-format on */

/* For a core without a list: those that all the Cortex and Neoverse cores since A76 have. */
#define USUAL_ARM_EVENTS UINT64_C(0x00f0a07e3bff0f3e)

static const struct sysfs {
	const char *cpus;		/* the names of rows in the CPU tables */
	const struct ez_alias *aliases; /* but for those that only repeat a generic name */
	uint64_t arm_events;		/* a bit for each common event that the vendor lists */
} folders[] = {
	{"snb snb_ep ivb ivb_ep", snb_sysfs, 0},
	{"hsw hsw_ep bdw bdw_ep skl skx", hsw_sysfs, 0},
	{"icl icx", icl_sysfs, 0},
	{"spr emr gnr adl_glc mtl_rwc lnl_lnc ptl_cgc", glc_sysfs, 0},
	{"adl_grt adl_n", grt_sysfs, 0},
	{"mtl_cmt srf", cmt_sysfs, 0},
	{"arm_ac34 arm_ac53", NULL, 0x27ffffff},
	{"arm_ac35", NULL, 0x2fffffff},
	{"arm_ac55", NULL, 0x01f0ae7f3fffffff},
	{"arm_ac65", NULL, 0x01f0ae7f3fff7fff},
	{"arm_ac510", NULL, 0xfff0a87f3fff7ffe},
	{"arm_ac57 arm_ac72", NULL, 0x3fff0f3f},
	{"arm_ac73", NULL, 0x3bff7f3f},
	{"arm_ac76 arm_ac77 arm_n1", NULL, 0x00f2ae7f3fff0f3f},
	{"arm_ac78 arm_ac710 arm_x1 arm_x2 arm_n2 arm_v1 arm_v2", v8_4_sysfs, 0xfef2ae7f3fff0f3f},
	{"arm_n3", v8_4_sysfs, 0xfefeafff3bff7f3f},
	{"arm_v3", v8_4_sysfs, 0xfef2a07e3fff6f3f},
	{"arm_a64fx", NULL, 0x0001e01809f70f3f},
};

const struct ez_alias *ez_made_up_aliases(enum ez_vendor vendor, const struct ez_cpu *row,
					  struct ez_alias aliases[EZ_MOST_ALIASES])
{
	struct sysfs folder = {.arm_events = vendor == EZ_VENDOR_ARM ? USUAL_ARM_EVENTS : 0};
	size_t count = 0;

	for (size_t i = 0; row && i < sizeof(folders) / sizeof(*folders); i++)
		if (ez_is_among(row->name, folders[i].cpus))
			folder = folders[i];
	for (const struct ez_alias *each = folder.aliases; each && each->name; each++)
		aliases[count++] = *each;
	for (unsigned code = 0; code < 64; code++)
		if (arm_names[code][0] && (folder.arm_events >> code & 1))
			aliases[count++] = (struct ez_alias){arm_names[code], code, 0};
	aliases[count] = (struct ez_alias){0};
	return aliases;
}

unsigned ez_made_up_sve_granules(const struct ez_cpu *row)
{
	if (strcmp(row->name, "arm_a64fx") == 0)
		return 4;
	return strcmp(row->name, "arm_v1") == 0 ? 2 : 1;
}
