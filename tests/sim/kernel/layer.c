#include "sim/kernel/layer.h"

#include <errno.h>

#include "sim/kernel/model.h"

#define WRAP(name) __typeof__(name) __real_##name, __wrap_##name

WRAP(free);
WRAP(ez_sys_allocate);
WRAP(ez_sys_perf_open);
WRAP(ez_sys_perf_enable);
WRAP(ez_sys_perf_id);
WRAP(ez_sys_perf_map);
WRAP(ez_sys_perf_unmap);
WRAP(ez_sys_perf_read);
WRAP(ez_sys_close);
WRAP(ez_sys_read_text);
WRAP(ez_sys_read_file);
WRAP(ez_sys_list);
WRAP(ez_sys_clock);
WRAP(ez_sys_thread_usage);
WRAP(ez_sys_prctl);
WRAP(ez_sys_sequence_slot);
WRAP(ez_sys_cpuid);

struct sim_layer sim_layer;

/* Inverted, so that a leak checker does not take them for references. */
static uintptr_t blocks[4096];

/* Returns the negated errno with which this call is to fail, or 0. */
static int fault(int at_a_limit, int broken)
{
	const int errors[SIM_FAULTS] = {ENOMEM, at_a_limit, broken};
	int error = errors[sim_layer.fault];

	if (!error || ++sim_layer.calls < sim_layer.first_failing ||
	    sim_layer.calls > sim_layer.last_failing)
		return 0;
	errno = sim_layer.error = error;
	return -error;
}

static int enter(int at_a_limit, int broken)
{
	if (sim_booted)
		sim_enter_kernel();
	return fault(at_a_limit, broken);
}

#define DISPATCH(name, ...)                                                                        \
	(sim_booted ? sim_##name(__VA_ARGS__) : __real_ez_sys_##name(__VA_ARGS__))

void *__wrap_ez_sys_allocate(size_t size)
{
	if (fault(0, 0))
		return NULL;
	void *block = __real_ez_sys_allocate(size);

	CHECK(sim_layer.blocks < LENGTH(blocks));
	blocks[sim_layer.blocks++] = ~(uintptr_t)block;
	return block;
}

void __wrap_free(void *block)
{
	for (unsigned i = sim_layer.blocks; i-- > 0;)
		if (blocks[i] == ~(uintptr_t)block)
			blocks[i] = blocks[--sim_layer.blocks];
	__real_free(block);
}

int __wrap_ez_sys_perf_open(struct perf_event_attr *attr, pid_t thread, int group_fd)
{
	int error = enter(EMFILE, EIO);

	if (error)
		return error;
	return sim_booted ? sim_perf_open(attr, group_fd)
			  : __real_ez_sys_perf_open(attr, thread, group_fd);
}

int __wrap_ez_sys_perf_enable(int fd)
{
	int error = enter(0, EIO);

	return error ? error : DISPATCH(perf_enable, fd);
}

/* It fails only for a descriptor that is not a counter's. */
int __wrap_ez_sys_perf_id(int fd, uint64_t *id)
{
	if (sim_booted)
		sim_enter_kernel();
	return DISPATCH(perf_id, fd, id);
}

int __wrap_ez_sys_perf_map(int fd, const volatile struct perf_event_mmap_page **page)
{
	int error = enter(EPERM, EIO);

	return error ? error : DISPATCH(perf_map, fd, page);
}

void __wrap_ez_sys_perf_unmap(const volatile struct perf_event_mmap_page *page)
{
	DISPATCH(perf_unmap, page);
}

long __wrap_ez_sys_perf_read(int fd, void *buffer, size_t size)
{
	int error = enter(0, EIO);

	return error ? error : DISPATCH(perf_read, fd, buffer, size);
}

void __wrap_ez_sys_close(int fd)
{
	if (sim_booted && fd >= SIM_FIRST_FD)
		sim_close(fd);
	else
		__real_ez_sys_close(fd);
}

long __wrap_ez_sys_read_text(int fd, char *text, size_t size)
{
	int error = enter(0, EIO);

	return error ? error : __real_ez_sys_read_text(fd, text, size);
}

long __wrap_ez_sys_read_file(const char *path, char *text, size_t size)
{
	int error = enter(EMFILE, ENFILE);

	return error ? error : DISPATCH(read_file, path, text, size);
}

int __wrap_ez_sys_list(const char *path, int (*visit)(const char *entry, void *context),
		       void *context)
{
	int error = enter(EMFILE, ENFILE);

	return error ? error : DISPATCH(list, path, visit, context);
}

/* The vDSO serves all but the thread's own clock. */
int __wrap_ez_sys_clock(clockid_t clock, uint64_t *nanoseconds)
{
	int error = clock == CLOCK_THREAD_CPUTIME_ID ? enter(0, EIO) : fault(0, EIO);

	return error ? error : DISPATCH(clock, clock, nanoseconds);
}

int __wrap_ez_sys_thread_usage(struct rusage *usage)
{
	int error = enter(0, EIO);

	return error ? error : DISPATCH(thread_usage, usage);
}

/* The signals that stand in for counter reads would abort every restartable sequence. */
uint64_t *__wrap_ez_sys_sequence_slot(void)
{
	return NULL;
}

/* Its questions fail only where the answer is no. */
int __wrap_ez_sys_prctl(int option)
{
	return DISPATCH(prctl, option);
}

struct ez_cpuid __wrap_ez_sys_cpuid(unsigned leaf)
{
	return DISPATCH(cpuid, leaf);
}
