#include "record/event_record.h"

#include <linux/perf_event.h>
#include <stdio.h>

const char *rec_event_name(const struct ez_event *event)
{
	return event->family == EZ_FAMILY_ACCOUNT ? ez_account_names[event->account].name
						  : event->name;
}

static const struct generic_meaning {
	const char *meaning;
	uint64_t config, arm_code;
	uint32_t simulated;
} generic_meanings[] = {
	{"cycles", PERF_COUNT_HW_CPU_CYCLES, 0x11, 1U << EZ_SIM_CYCLES},
	{"instructions", PERF_COUNT_HW_INSTRUCTIONS, 0x08, 1U << EZ_SIM_INSTRUCTIONS},
	{"branches", PERF_COUNT_HW_BRANCH_INSTRUCTIONS, 0x21,
	 1U << EZ_SIM_CONDITIONAL | 1U << EZ_SIM_UNCONDITIONAL},
	{"branch-misses", PERF_COUNT_HW_BRANCH_MISSES, 0x22, 1U << EZ_SIM_BRANCH_MISSES},
};

static bool is_generic(const struct ez_event *event, const struct generic_meaning *generic)
{
	if (event->family == EZ_FAMILY_SIMULATED)
		return event->simulated.added == generic->simulated && !event->simulated.subtracted;
	for (unsigned i = 0; i < event->term_count; i++) {
		const struct ez_native *native = &event->terms[i].native;
		bool same = native->type == PERF_TYPE_HARDWARE &&
			    (uint32_t)native->config == generic->config; /* the rest is a PMU */
#ifdef __aarch64__
		same |= native->type >= PERF_TYPE_RAW && native->config == generic->arm_code;
#endif
		if (!same || event->terms[i].weight != 1)
			return false;
	}
	return true;
}

static const char *meaning_of(const struct ez_event *event)
{
	static const char *const quantities[EZ_QUANTITIES + 1] = {
		[EZ_FLOPS] = "flops",
		[EZ_FLOPS_SINGLE] = "flops-single",
		[EZ_FLOPS_DOUBLE] = "flops-double",
		[EZ_LOADS] = "loads",
		[EZ_STORES] = "stores",
		[EZ_L1D_MISSES] = "l1d-misses",
		[EZ_LLC_MISSES] = "llc-misses",
	};

	if (event->family == EZ_FAMILY_ACCOUNT)
		return rec_event_name(event);
	if (event->family != EZ_FAMILY_CORE && event->family != EZ_FAMILY_SIMULATED)
		return "";
	for (unsigned i = 0; i < event->term_count; i++)
		if (event->terms[i].native.exclude_user || !event->terms[i].native.exclude_kernel)
			return "";
	for (size_t i = 0; i < sizeof(generic_meanings) / sizeof(*generic_meanings); i++)
		if (is_generic(event, &generic_meanings[i]))
			return generic_meanings[i].meaning;
	return quantities[event->quantity] ? quantities[event->quantity] : "";
}

struct rec_event rec_describe_event(const struct ez_event *event)
{
	struct rec_event record = {.node_wide = event->node_wide,
				   .modelled = ez_is_modelled(event)};

	snprintf(record.unit, sizeof(record.unit), "%s", event->unit ? event->unit : "");
	snprintf(record.meaning, sizeof(record.meaning), "%s", meaning_of(event));
	return record;
}
