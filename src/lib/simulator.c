/* The source that asks the simulator for a thread's totals. */
#include "lib/simulator.h"

#include <string.h>

#include "lib/source.h"
#include "lib/sys.h"
#include "lib/tool.h"

struct simulated {
	struct ez_reader reader;
	struct ez_request request;
	uint64_t start[EZ_SIM_COUNTERS], stop[EZ_SIM_COUNTERS];
};

/*
 * Valgrind takes four rotations that cancel out, and a move that does nothing, for a request. They
 * are written out here so that a library built without Valgrind can be simulated too.
 */
static inline uint64_t ask(enum ez_sim_request request, pid_t thread, uint64_t *totals)
{
	const uint64_t words[6] = {request, (uint64_t)thread, (uintptr_t)totals};
#if defined(__x86_64__)
	uint64_t answer = 0;

	__asm__ volatile("rolq $3, %%rdi; rolq $13, %%rdi; rolq $61, %%rdi; rolq $51, %%rdi\n"
			 "xchgq %%rbx, %%rbx"
			 : "+d"(answer)
			 : "a"(words)
			 : "cc", "memory");
#elif defined(__aarch64__)
	register uint64_t answer __asm__("x3") = 0;
	register const uint64_t *arguments __asm__("x4") = words;

	__asm__ volatile(
		"ror x12, x12, #3; ror x12, x12, #13; ror x12, x12, #51; ror x12, x12, #61\n"
		"orr x10, x10, x10"
		: "+r"(answer)
		: "r"(arguments)
		: "memory");
#else
	const uint64_t answer = 0;

	(void)words;
#endif
	return answer;
}

bool ez_is_simulated(void)
{
	return ask(EZ_SIM_IDENTIFY, 0, NULL) != 0;
}

static uint64_t sum(uint32_t counters, const uint64_t *counts)
{
	uint64_t total = 0;

	for (; counters; counters &= counters - 1)
		total += counts[__builtin_ctz(counters)];
	return total;
}

uint64_t ez_simulated_count(const struct ez_event *event, const uint64_t counts[EZ_SIM_COUNTERS])
{
	return sum(event->simulated.added, counts) - sum(event->simulated.subtracted, counts);
}

static int open_simulated(const struct ez_request *request, struct ez_reader **reader,
			  struct ez_failure *failure)
{
	if (ask(EZ_SIM_IDENTIFY, 0, NULL) != EZ_SIM_VERSION) {
		ez_fail(failure, EZPM_ERR_UNSUPPORTED,
			"this program's libezpm and the simulator are of different releases");
		return ez_remedy(failure,
				 "Link the program with the libezpm that came with 'ezpm'");
	}
	struct simulated *source = ez_sys_allocate(sizeof(*source));
	if (!source)
		return ez_fail_memory(failure);

	source->request = *request;
	for (unsigned i = 0; i < request->count; i++)
		if (ez_is_modelled(request->events[i]) && ask(EZ_SIM_START_MODELS, 0, NULL))
			ez_warn("simulated cycles, misses and MEMORY_BYTES are modelled, and a "
				"real CPU's will differ");
	*reader = &source->reader;
	return 0;
}

static int read_totals(pid_t thread, uint64_t *totals, struct ez_failure *failure)
{
	if (ask(EZ_SIM_READ, thread, totals))
		return 0;
	return ez_fail_errno(failure, -ESRCH, "read a simulated thread");
}

static int begin_simulated(struct ez_reader *reader, struct ez_failure *failure)
{
	struct simulated *source = (struct simulated *)reader;

	return read_totals(source->request.options.thread, source->start, failure);
}

static int end_simulated(struct ez_reader *reader, struct ez_failure *failure)
{
	struct simulated *source = (struct simulated *)reader;

	return read_totals(source->request.options.thread, source->stop, failure);
}

static int collect_simulated(struct ez_reader *reader, unsigned long *counts, double *coverage,
			     struct ez_failure *failure)
{
	const struct simulated *source = (const struct simulated *)reader;
	const struct ez_request *request = &source->request;

	(void)coverage;
	(void)failure;
	for (unsigned i = 0; i < request->count; i++)
		counts[request->positions[i]] =
			ez_simulated_count(request->events[i], source->stop) -
			ez_simulated_count(request->events[i], source->start);
	return 0;
}

static bool begin_at_end_simulated(struct ez_reader *reader)
{
	struct simulated *source = (struct simulated *)reader;

	memcpy(source->start, source->stop, sizeof(source->start));
	return true;
}

const struct ez_source ez_simulated_source = {open_simulated,	      begin_simulated,
					      end_simulated,	      collect_simulated,
					      begin_at_end_simulated, NULL};
