/* What the parts of the simulated kernel share. */
#ifndef SIM_MODEL_H
#define SIM_MODEL_H

#include "lib/sys.h"
#include "sim/kernel/sim.h"

#define SIM_MAX_EVENTS 256
#define SIM_FIRST_FD 100000 /* above any real one */
#define SIM_FIRST_CPU 60
#define SIM_CPUS_PER_TYPE 4

/* The general counters are 0 to 7. */
enum sim_counter {
	SIM_FIXED_INSTRUCTIONS = 8,
	SIM_FIXED_CYCLES,
	SIM_FIXED_REF_CYCLES,
	SIM_FIXED_SLOTS,
	SIM_TOP_DOWN_RATIOS,
	SIM_COUNTERS
};

struct sim_meaning {
	unsigned counters; /* those that it may use, a bit each */
	bool takes_pair;
	uint8_t counts_per[SIM_KINDS];
};

/* In the kernel's order. */
enum sim_state {
	SIM_ERROR,
	SIM_OFF,
	SIM_INACTIVE,
	SIM_ACTIVE
};

struct sim_event {
	uint64_t id;   /* 0 if the slot is free */
	uint64_t turn; /* groups with a lower one get counters first */
	unsigned slot; /* gives its descriptor and its page */
	bool has_descriptor, mapped, on_pmu, user_readable;
	struct perf_event_attr attr;
	struct sim_event *leader;
	unsigned core, counter;
	struct sim_meaning meaning;
	enum sim_state state;
	uint64_t enabled, running;
	uint64_t count, raw, previous_raw;
};

/* The live events, in the order of their opening. Null ends the list. */
extern struct sim_event *sim_events[SIM_MAX_EVENTS + 1];
extern bool sim_booted;

static inline bool sim_is_arm(enum sim_design design)
{
	return design >= SIM_ARM_IN_ORDER && design <= SIM_A64FX;
}

static inline bool sim_is_intel(enum sim_design design)
{
	return design >= SIM_INTEL_OLD && design <= SIM_INTEL_AVX512;
}

/* events.c. Returns 0 or a negated errno. */
int sim_decode(const struct sim_core *core, const struct perf_event_attr *attr,
	       struct sim_meaning *meaning);

/* files.c */
void sim_make_files(void);
uint32_t sim_pmu_type(unsigned core);
long sim_read_file(const char *path, char *text, size_t size);
int sim_list(const char *path, int (*visit)(const char *entry, void *context), void *context);

/* pmu.c */
void sim_pass_time(uint64_t nanoseconds);
void sim_schedule(void);
bool sim_fits_empty_pmu(const struct sim_event *leader);
void sim_update_count(struct sim_event *event);
void sim_update_page(const struct sim_event *event);
uint64_t sim_read_counter(uint32_t number);

/* syscalls.c: as their namesakes in lib/sys.h. */
void sim_look(void);
void sim_enter_kernel(void);
int sim_perf_open(const struct perf_event_attr *attr, int group_fd);
int sim_perf_enable(int fd);
int sim_perf_id(int fd, uint64_t *id);
int sim_perf_map(int fd, const volatile struct perf_event_mmap_page **page);
void sim_perf_unmap(const volatile struct perf_event_mmap_page *page);
long sim_perf_read(int fd, uint64_t *buffer, size_t size);
void sim_close(int fd);
int sim_clock(clockid_t clock, uint64_t *nanoseconds);
int sim_thread_usage(struct rusage *usage);
int sim_prctl(int option);
struct ez_cpuid sim_cpuid(unsigned leaf);

/* traps.c. Two views of one array, with a page for each slot. */
extern struct perf_event_mmap_page *sim_kernel_pages, *sim_user_pages;
void sim_set_traps(void);
/* What the host's instruction must name to be sure of trapping. */
uint32_t sim_counter_number(unsigned counter);

#endif
