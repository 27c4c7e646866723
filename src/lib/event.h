/* The description of an event: all that a source needs to count it. */
#ifndef EZ_EVENT_H
#define EZ_EVENT_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "ezpm_source.h"
#include "lib/cpus/cpu.h"

#define EZ_MAX_NAME 1024

/* In the order in which ezpm_begin reads them: the dearest first. */
enum ez_family {
	EZ_FAMILY_PLUGIN,
	EZ_FAMILY_KERNEL, /* perf events that need no core PMU */
	EZ_FAMILY_ACCOUNT,
	EZ_FAMILY_CORE,
	EZ_FAMILY_SIMULATED, /* never beside another */
	EZ_FAMILIES
};

enum ez_account {
	EZ_WALL_CLOCK,
	EZ_TASK_CLOCK,
	EZ_PAGE_FAULTS,
	EZ_MINOR_FAULTS,
	EZ_MAJOR_FAULTS,
	EZ_CONTEXT_SWITCHES,
	EZ_ACCOUNTS
};

/* What sets one perf counter apart from another; the fields are perf_event_attr's. */
struct ez_native {
	uint32_t type, bp_type;
	uint64_t config, config1, config2;
	bool exclude_user, exclude_kernel;
};

static inline bool ez_same_native(const struct ez_native *a, const struct ez_native *b)
{
	return a->type == b->type && a->config == b->config && a->config1 == b->config1 &&
	       a->config2 == b->config2 && a->bp_type == b->bp_type &&
	       a->exclude_user == b->exclude_user && a->exclude_kernel == b->exclude_kernel;
}

/* What every way of opening a counter asks of the kernel. pmu is null outside the core family. */
static inline struct perf_event_attr ez_attributes_of(const struct ez_native *native,
						      const struct ez_core_pmu *pmu)
{
	/* s390's driver refuses an event that leaves anything out, other than the kernel. */
	const bool host_only = pmu && strcmp(pmu->name, "cpum_cf") != 0;

	return (struct perf_event_attr){
		.size = sizeof(struct perf_event_attr),
		.type = native->type,
		.bp_type = native->bp_type,
		.config = native->config,
		.config1 = native->config1,
		.config2 = native->config2,
		.exclude_user = native->exclude_user,
		.exclude_kernel = native->exclude_kernel,
		.exclude_hv = host_only,
		.exclude_guest = host_only,
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
	};
}

struct ez_term {
	struct ez_native native;
	int weight;
	unsigned core;	   /* an index into the machine's PMUs; 0 outside the core family */
	uint32_t counters; /* the general counters that count it, as an event file says; or 0 */
};

/* Each has a bit for each enum ez_sim_counter. */
struct ez_simulated_sum {
	uint32_t added, subtracted;
};

/* How events are to be counted. */
struct ez_options {
	bool multiplex; /* estimates are welcome */
	bool user_read; /* mapped pages may be used to avoid system calls */
	/*
	 * 0 for the calling thread, or else the id of the thread to count. Any thread may then
	 * read the set, one at a time. Plug-ins are refused, and the accounts end with the thread.
	 */
	pid_t thread;
};

struct ez_plugin;

struct ez_plugin_event {
	struct ezpm_source_event info;
	char *name; /* PREFIX::name, to look it up by */
	struct ez_plugin *owner;
	unsigned round; /* the latest call of describe that gave it */
};

struct ez_event {
	const char *name; /* as first typed, without surrounding blanks */
	enum ez_family family;
	uint32_t domain;  /* events of one family and domain are read together */
	const char *unit; /* null for a plain count */
	bool node_wide;	  /* counts the whole node's doings, not the thread's */

	enum ez_account account;	      /* EZ_FAMILY_ACCOUNT */
	const struct ez_plugin_event *plugin; /* EZ_FAMILY_PLUGIN */
	struct ez_simulated_sum simulated;    /* EZ_FAMILY_SIMULATED */

	/* The perf families: a weighted sum. A core type without terms lacks the event. */
	unsigned term_count;
	const struct ez_term *terms;
	enum ez_quantity quantity; /* of a name from the CPU tables; EZ_QUANTITIES otherwise */
	bool must_count;	   /* the test loop of a lookup is sure to provoke it */
	const char *file;	   /* the event file that defines it, or null */
	unsigned line;
};

#endif
