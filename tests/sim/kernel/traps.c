/* Catches the library's own instructions where they read a counter or a mapped page. */
#include <signal.h>
#include <sys/syscall.h>
#include <ucontext.h>

#include "lib/perf/arch/arch.h"
#include "sim/kernel/model.h"

#define PAGES_SIZE (SIM_MAX_EVENTS * sizeof(struct perf_event_mmap_page))

struct perf_event_mmap_page *sim_kernel_pages, *sim_user_pages;

void sim_require_user_reads(void)
{
	if (!EZ_ARCH_READS_COUNTERS)
		skip("the library reads no counters from user space on this kind of CPU");
}

#if defined(__x86_64__) || defined(__aarch64__)
static uint64_t look_at_counter(uint32_t number)
{
	sim_look();
	uint64_t value = sim_read_counter(number);
	sim_look();
	return value;
}
#endif

#if defined(__x86_64__)
#define COUNTER_SIGNAL SIGSEGV
#define TRAP_FLAG 0x100

/* No CPU has 4,096 counters, so these fault even where the host allows rdpmc. */
uint32_t sim_counter_number(unsigned counter)
{
	const uint32_t fixed = 1U << 30;

	if (counter == SIM_FIXED_SLOTS)
		return fixed | 3;
	if (counter == SIM_TOP_DOWN_RATIOS)
		return 1U << 29;
	return (counter >= SIM_FIXED_INSTRUCTIONS ? fixed : 0) | 0x1000 | counter;
}

void sim_watch_pages(bool watch)
{
	CHECK_OK(mprotect(sim_user_pages, PAGES_SIZE, watch ? PROT_NONE : PROT_READ));
}

/* A load from a watched page is let through for one step. */
static bool emulate(const siginfo_t *info, mcontext_t *cpu)
{
	const unsigned char *code = (const unsigned char *)cpu->gregs[REG_RIP];

	if (info->si_signo == SIGTRAP) {
		sim_watch_pages(true);
		cpu->gregs[REG_EFL] &= ~TRAP_FLAG;
	} else if ((uintptr_t)info->si_addr - (uintptr_t)sim_user_pages < PAGES_SIZE) {
		sim_look();
		sim_watch_pages(false);
		cpu->gregs[REG_EFL] |= TRAP_FLAG;
	} else if (code[0] == 0x0f && code[1] == 0x33) {
		uint64_t value = look_at_counter((uint32_t)cpu->gregs[REG_RCX]);

		cpu->gregs[REG_RAX] = (uint32_t)value;
		cpu->gregs[REG_RDX] = (uint32_t)(value >> 32);
		cpu->gregs[REG_RIP] += 2;
	} else {
		return false;
	}
	return true;
}
#else
#define COUNTER_SIGNAL SIGILL

/* With access withdrawn, every number traps. */
uint32_t sim_counter_number(unsigned counter)
{
	if (counter >= SIM_FIXED_SLOTS)
		return 32 + counter;
	return counter == SIM_FIXED_CYCLES ? 31 : 3 * counter;
}

void sim_watch_pages(bool watch)
{
	(void)watch;
}

static bool emulate(const siginfo_t *info, mcontext_t *cpu)
{
#if defined(__aarch64__)
	const uint32_t mrs_pmevcntr0 = 0xd53be800, mrs_pmccntr = 0xd53b9d00;
	uint32_t code = *(const uint32_t *)cpu->pc;
	uint32_t number = (code & ~31U) == mrs_pmccntr ? 31 : (code - mrs_pmevcntr0) >> 5;

	if (info->si_signo != SIGILL || number > 31)
		return false;
	cpu->regs[code & 31] = look_at_counter(number);
	cpu->pc += 4;
	return true;
#else
	(void)info;
	(void)cpu;
	return false;
#endif
}
#endif

/* A real crash happens again, with no handler. */
static void on_trap(int number, siginfo_t *info, void *context)
{
	if (!emulate(info, &((ucontext_t *)context)->uc_mcontext))
		signal(number, SIG_DFL);
}

/* Arm's kernel leaves an earlier program's access on, until it starts an event that wants none. */
static void withdraw_user_access(void)
{
#if defined(__aarch64__)
	struct perf_event_attr cycles = {.size = sizeof(cycles), .exclude_kernel = 1, .inherit = 1};

	syscall(SYS_perf_event_open, &cycles, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
#endif
}

void sim_set_traps(void)
{
	const struct sigaction action = {.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO};
	int fd = memfd_create("pages", 0);

	CHECK_OK(ftruncate(fd, PAGES_SIZE));
	sim_kernel_pages = mmap(NULL, PAGES_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	sim_user_pages = mmap(NULL, PAGES_SIZE, PROT_READ, MAP_SHARED, fd, 0);
	CHECK(sim_kernel_pages != MAP_FAILED && sim_user_pages != MAP_FAILED);
	CHECK_OK(close(fd));
	withdraw_user_access();
	CHECK_OK(sigaction(COUNTER_SIGNAL, &action, NULL));
	CHECK_OK(sigaction(SIGTRAP, &action, NULL));
}
