/* The life of events, and the system calls that reach them. */
#include <errno.h>
#include <limits.h>
#include <sys/prctl.h>

#include "sim/kernel/model.h"

#define SYSTEM_CALL_NANOSECONDS 300
#define SVE_GET_LENGTH 51 /* older headers lack PR_SVE_GET_VL */
#define SVE_INHERIT_FLAG (1 << 17)
#define ARM_USER_READ_FLAG 2

struct sim sim;
struct sim_event *sim_events[SIM_MAX_EVENTS + 1];
bool sim_booted;

static struct sim_event slots[SIM_MAX_EVENTS];
static uint64_t random_state;

void sim_seed(uint64_t seed)
{
	random_state = seed;
}

uint64_t sim_random(uint64_t bound)
{
	random_state = random_state * 6364136223846793005U + 1442695040888963407U;
	return (random_state ^ random_state >> 33) % bound;
}

void sim_boot(const struct sim_machine *machine)
{
	sim = (struct sim){.machine = *machine, .mappings_left = UINT_MAX};
	if (!machine->width)
		sim.machine.width = 48;
	for (unsigned core = 0; core < SIM_CORE_TYPES; core++)
		if (core == 0 || (machine->cores[core].pmu && !machine->cores[core].offline))
			sim.allowed_cores |= 1U << core;
	sim_make_files();
	sim_set_traps();
	sim_booted = true;
	unsetenv("EZPM_MULTIPLEX");
	unsetenv("EZPM_USER_READ");
	unsetenv("EZPM_QUIET");
}

void sim_look(void)
{
	if (sim.before_look)
		sim.before_look();
}

void sim_enter_kernel(void)
{
	sim_look();
	sim.system_calls++;
	sim_pass_time(SYSTEM_CALL_NANOSECONDS);
}

struct sim_census sim_census(void)
{
	struct sim_census census = {0};

	for (struct sim_event **event = sim_events; *event; event++) {
		census.events++;
		census.groups += (*event)->leader == *event;
		census.descriptors += (*event)->has_descriptor;
		census.mappings += (*event)->mapped;
	}
	return census;
}

static struct sim_event *event_of(int fd)
{
	if (fd < SIM_FIRST_FD || !slots[fd - SIM_FIRST_FD].has_descriptor)
		FAIL("descriptor %d is not open", fd);
	return &slots[fd - SIM_FIRST_FD];
}

/* An event lives as long as its descriptor or its mapping. Its siblings then stand alone. */
static void release(struct sim_event *event)
{
	struct sim_event **kept = sim_events;

	if (event->has_descriptor || event->mapped)
		return;
	for (struct sim_event **each = sim_events; *each; each++) {
		if ((*each)->leader == event)
			(*each)->leader = *each;
		if (*each != event)
			*kept++ = *each;
	}
	*kept = NULL;
	event->id = 0;
}

static int find_core(const struct perf_event_attr *attr)
{
	bool generic = attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_HW_CACHE;
	uint64_t type = generic ? attr->config >> 32 : attr->type;

	if (generic && type && sim.machine.before_5_13)
		return attr->type == PERF_TYPE_HW_CACHE ? 0 : -EINVAL;
	/* As in Linux 6.1, Arm's driver takes no PMU in config. */
	if (!sim.machine.cores[0].pmu ||
	    (generic && type && sim_is_arm(sim.machine.cores[0].design)))
		return -ENOENT;
	if (type == 0 || type == PERF_TYPE_RAW)
		return 0;
	for (unsigned core = 0; core < SIM_CORE_TYPES && sim.machine.cores[core].pmu; core++)
		if (type == sim_pmu_type(core))
			return (int)core;
	return -ENOENT;
}

static int bind_to_pmu(struct sim_event *event)
{
	int index = find_core(&event->attr);

	if (index < 0)
		return index;
	const struct sim_core *core = &sim.machine.cores[index];
	int error = sim_decode(core, &event->attr, &event->meaning);

	event->on_pmu = true;
	event->core = (unsigned)index;
	event->user_readable =
		!sim_is_arm(core->design) || event->attr.config1 & ARM_USER_READ_FLAG;
	if (error)
		return error;
	/* allocate_fake_cpuc's answer for a core type that has no CPU online. */
	if (core->offline)
		return -ENOMEM;
	if (event->meaning.counters == 1U << SIM_TOP_DOWN_RATIOS &&
	    event->leader->meaning.counters != 1U << SIM_FIXED_SLOTS)
		return -EINVAL;
	return event->leader->core == event->core && sim_fits_empty_pmu(event->leader) ? 0
										       : -EINVAL;
}

int sim_perf_open(const struct perf_event_attr *attr, int group_fd)
{
	static uint64_t last_id;
	int paranoid = 2 + sim.machine.paranoid_above_2;
	unsigned slot = 0;

	if (sim.machine.open_error)
		return -sim.machine.open_error;
	if (paranoid > 2 || (paranoid > 1 && !attr->exclude_kernel))
		return -EACCES;
	if (group_fd >= 0 && attr->pinned)
		return -EINVAL;
	while (slots[slot].id)
		CHECK(++slot < SIM_MAX_EVENTS);

	struct sim_event *event = &slots[slot];
	*event = (struct sim_event){
		.id = ++last_id,
		.slot = slot,
		.attr = *attr,
		.leader = group_fd < 0 ? event : event_of(group_fd),
		.state = attr->disabled ? SIM_OFF : SIM_INACTIVE,
	};
	event->turn = event->id << 32;
	unsigned place = sim_census().events;
	sim_events[place] = event;
	sim_events[place + 1] = NULL;

	int error = attr->type == PERF_TYPE_SOFTWARE ? 0 : bind_to_pmu(event);
	if (error) {
		release(event);
		return error;
	}
	event->has_descriptor = true;
	if (event->leader == event && event->state > SIM_OFF)
		sim_schedule();
	return SIM_FIRST_FD + (int)slot;
}

int sim_perf_enable(int fd)
{
	const struct sim_event *leader = event_of(fd)->leader;

	for (struct sim_event **event = sim_events; *event; event++)
		if ((*event)->leader == leader && (*event)->state < SIM_INACTIVE)
			(*event)->state = SIM_INACTIVE;
	if (leader->state != SIM_ACTIVE)
		sim_schedule();
	return 0;
}

int sim_perf_id(int fd, uint64_t *id)
{
	*id = event_of(fd)->id;
	return 0;
}

int sim_perf_map(int fd, const volatile struct perf_event_mmap_page **page)
{
	struct sim_event *event = event_of(fd);

	if (sim.mappings_left == 0)
		return -EPERM;
	sim.mappings_left--;
	event->mapped = true;
	sim_kernel_pages[event->slot].lock = 0;
	sim_update_page(event);
	*page = &sim_user_pages[event->slot];
	return 0;
}

void sim_perf_unmap(const volatile struct perf_event_mmap_page *page)
{
	struct sim_event *event = &slots[page - sim_user_pages];

	CHECK(event->mapped);
	sim.mappings_left++;
	event->mapped = false;
	release(event);
}

long sim_perf_read(int fd, uint64_t *buffer, size_t size)
{
	const struct sim_event *leader = event_of(fd)->leader;
	size_t words = 3;

	CHECK_EQUAL(leader->attr.read_format, PERF_FORMAT_GROUP | PERF_FORMAT_ID |
						      PERF_FORMAT_TOTAL_TIME_ENABLED |
						      PERF_FORMAT_TOTAL_TIME_RUNNING);
	if (leader->state == SIM_ERROR)
		return 0;
	for (struct sim_event **event = sim_events; *event; event++) {
		if ((*event)->leader != leader)
			continue;
		if ((words + 2) * sizeof(*buffer) > size)
			return -ENOSPC;
		sim_update_count(*event);
		buffer[words++] = (*event)->on_pmu ? (*event)->count : (*event)->running;
		buffer[words++] = (*event)->id;
	}
	buffer[0] = (words - 3) / 2;
	buffer[1] = leader->enabled;
	buffer[2] = leader->running;
	return (long)(words * sizeof(*buffer));
}

void sim_close(int fd)
{
	struct sim_event *event = event_of(fd);

	event->has_descriptor = false;
	release(event);
}

int sim_clock(clockid_t clock, uint64_t *nanoseconds)
{
	*nanoseconds = clock == CLOCK_THREAD_CPUTIME_ID ? sim.cpu_time : sim.now;
	return 0;
}

int sim_thread_usage(struct rusage *usage)
{
	*usage = (struct rusage){.ru_nvcsw = (long)sim.switches};
	return 0;
}

int sim_prctl(int option)
{
	if (option == PR_GET_SECCOMP)
		return sim.machine.seccomp ? 2 : 0;
	if (option == SVE_GET_LENGTH && sim.machine.sve_bits)
		return (int)sim.machine.sve_bits / 8 | SVE_INHERIT_FLAG;
	return -EINVAL;
}

struct ez_cpuid sim_cpuid(unsigned leaf)
{
	return (struct ez_cpuid){.eax = leaf == 0xa ? sim.machine.cores[0].counters << 8 : 0};
}
