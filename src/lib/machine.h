/* The machine's core PMUs and the CPUs behind them, as sysfs and procfs describe them. */
#ifndef EZ_MACHINE_H
#define EZ_MACHINE_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "lib/failure.h"

#define EZ_PMU_ROOT "/sys/bus/event_source/devices"

/* Holds a folder in sysfs or tracefs and three names below it. Some threads have small stacks. */
#define EZ_SYSFS_PATH 896

/* Time on a core type beyond these shows as uncounted, so the limit cannot falsify a count. */
#define EZ_MAX_CORE_PMUS 16

#define EZ_MAX_CPUS 8192

struct ez_cpu_mask {
	uint64_t words[EZ_MAX_CPUS / 64];
};

enum ez_vendor {
	EZ_VENDOR_UNKNOWN,
	EZ_VENDOR_INTEL,
	EZ_VENDOR_AMD,
	EZ_VENDOR_ARM,
	EZ_VENDOR_POWER,
	EZ_VENDORS
};

struct ez_cpu_id {
	enum ez_vendor vendor;
	unsigned family; /* x86: the family; Arm: the implementer; POWER: 0 */
	unsigned model;	 /* x86: the model; Arm: the part number; POWER: the generation */
	bool efficiency_core;
	unsigned stepping; /* Arm: the variant and the revision, as in 0x12 for r1p2 */
};

/* A name in the events folder of a PMU in sysfs. */
struct ez_alias {
	const char *name; /* null ends a list */
	uint64_t config, config1;
};

struct ez_core_pmu {
	char name[64]; /* empty where sysfs shows no core PMU */
	uint32_t type;
	struct ez_cpu_id cpu;
	struct ez_cpu_mask cpus;    /* empty where the PMU serves every CPU */
	uint64_t user_read_config1; /* asks the kernel for access from user space */
	uint64_t absent_events;	    /* Arm: the common events below 64 that the PMU disowns */
	bool is_virtual;	    /* x86: there is a hypervisor */
	bool has_unlike_cores;	    /* Arm: the firmware describes them all as this one PMU */

	/* Null, unless --cpu has made up the machine. Then it is libpfm4's name for the core. */
	const char *made_up_as;
	const struct ez_alias *made_up_aliases; /* what its folder in sysfs would have */

	/* Intel only. */
	unsigned general_counters; /* as the CPU reports them; a hybrid's P-cores may have more */
	uint64_t dropped_bits;	   /* of config, which the kernel would silently leave out */
	bool unknown_to_kernel;	   /* it knows no constraints, and ignores config1 */
	bool hidden_hybrid;	   /* it is unknown, and its two core types show as this one */
};

/* A machine without a PMU has one nameless entry, and the kernel has the last word on it. */
struct ez_machine {
	unsigned pmu_count;
	unsigned sve_granules; /* the SVE vector length in units of 128 bits, or 0 */
	struct ez_core_pmu pmus[EZ_MAX_CORE_PMUS];
};

/* This machine, examined on first success. */
int ez_machine_get(const struct ez_machine **machine, struct ez_failure *failure);

/* The calling thread's, which may have changed since. */
unsigned ez_sve_granules(void);

static inline bool ez_machine_has_pmu(const struct ez_machine *machine)
{
	return machine->pmus[0].name[0] != '\0';
}

static inline bool ez_is_made_up(const struct ez_machine *machine)
{
	return machine->pmus[0].made_up_as != NULL;
}

/* False for a PMU that serves every CPU, and for one whose CPUs are all offline. */
static inline bool ez_pmu_lists_cpus(const struct ez_core_pmu *pmu)
{
	static const struct ez_cpu_mask none;

	return memcmp(&pmu->cpus, &none, sizeof(none)) != 0;
}

static inline bool ez_pmu_disowns(const struct ez_core_pmu *pmu, uint64_t config)
{
	return config < 64 ? pmu->absent_events >> config & 1 : (config & pmu->dropped_bits) != 0;
}

#endif
