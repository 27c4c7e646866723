/* The aliases that Linux would put into the sysfs folder of a CPU's PMU. */
#include "lib/cpus/cpu.h"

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
/* clang-format on */

/* For a core without a list: those that all the Cortex and Neoverse cores since A76 have. */
#define USUAL_ARM_EVENTS UINT64_C(0x00f0a07e3bff0f3e)

size_t ez_cpu_aliases(const struct ez_cpu_id *id, struct ez_alias aliases[EZ_CPU_ALIASES])
{
	const struct ez_cpu *cpu = ez_cpu_find(id);
	const struct ez_alias *listed = cpu ? cpu->design->aliases : NULL;
	uint64_t arm_events = cpu ? cpu->design->arm_events : 0;
	size_t count = 0;

	for (; listed && listed->name; listed++)
		aliases[count++] = *listed;
	if (id->vendor == EZ_VENDOR_ARM && !arm_events)
		arm_events = USUAL_ARM_EVENTS;
	for (unsigned code = 0; code < 64; code++)
		if (arm_names[code][0] && (arm_events >> code & 1))
			aliases[count++] = (struct ez_alias){arm_names[code], code, 0};
	return count;
}
