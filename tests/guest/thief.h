/* The emulated PMUs' counters, and other users who take them as a watchdog or a profiler does. */
#ifndef THIEF_H
#define THIEF_H

#include "hardware/user_reads.h"

#define MOST_COUNTERS 8

static inline bool on_intel(void)
{
#if defined(__x86_64__)
	return __builtin_cpu_is("intel");
#else
	return false;
#endif
}

/* On a hybrid CPU, those of the core type that has fewer. */
static inline int general_counters(void)
{
	CHECK(getenv("EZPM_TEST_GUEST"));
	if (!on_intel() || on_cpu("alderlake") || on_cpu("meteorlake"))
		return 6;
	if (on_cpu("knightslanding"))
		return 2;
	return on_cpu("haswell") || on_cpu("skylake") ? 4 : 8;
}

/* From 1 up, these are distinct events that all count instructions on a general counter. */
static inline unsigned instruction_code(int number)
{
#if defined(__x86_64__)
	return (unsigned)number << 12 | 0xc0;
#else
	return (unsigned)number << 16 | 0x08;
#endif
}

/* The name lasts until the next call. */
static inline const char *instruction_event(int number)
{
	static char name[16];

	snprintf(name, sizeof(name), "r%x", instruction_code(number));
	return name;
}

static inline int set_instruction_events(int count)
{
	int ids[EZPM_MAX_EVENTS] = {0};

	for (int event = 0; event < count; event++)
		ids[event] = ezpm_lookup(instruction_event(event + 1));
	return ezpm_set_events(ids, count);
}

struct thief {
	int events[2 * MOST_COUNTERS];
	int count;
};

/* On arm64 the kernel tries each PMU for a raw event; on x86 that type means the P-cores. */
static inline unsigned raw_type_on(int cpu)
{
	FILE *file = fopen("/sys/bus/event_source/devices/cpu_atom/type", "r");
	unsigned type = PERF_TYPE_RAW;

	if (!file)
		return type;
	CHECK(cpu == 0 || fscanf(file, "%u", &type) == 1);
	fclose(file);
	return type;
}

static inline void steal_with(struct thief *thief, struct perf_event_attr attr, int cpu,
			      int counters)
{
	CHECK(getenv("EZPM_TEST_GUEST"));
	attr.type = raw_type_on(cpu);
	while (counters-- > 0) {
		thief->events[thief->count] = open_event(attr, -1, cpu);
		CHECK(thief->events[thief->count++] >= 0);
	}
}

static inline void steal_on_cpu(struct thief *thief, int cpu, int counters)
{
	steal_with(thief, (struct perf_event_attr){.config = instruction_code(1), .pinned = 1}, cpu,
		   counters);
}

static inline struct thief steal_counters(int counters)
{
	struct thief thief = {.count = 0};

	steal_on_cpu(&thief, 0, counters);
	if (in_guest("hybrid"))
		steal_on_cpu(&thief, 1, counters);
	return thief;
}

static inline void return_counters(struct thief *thief)
{
	while (thief->count > 0)
		CHECK_OK(close(thief->events[--thief->count]));
}

#endif
