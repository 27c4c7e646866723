/* Whether this machine can count an event, which only trying can tell. */
#include <errno.h>
#include <stdlib.h>

#include "lib/lock.h"
#include "lib/perf/arch/arch.h"
#include "lib/sys.h"
#include "lib/tool.h"

#define FEWEST_TURNS 16
#define MOST_TURNS 4096

/* malloc maps so large a block anew, so no TLB holds its pages. Few of them are ever touched. */
#define FRESH_BYTES ((size_t)40 << 20)

/*
 * Scalar and vector arithmetic of both precisions, loads and stores that miss, and branches that
 * are hard to predict. Unless pages is null, also misses in the TLB.
 */
static void provoke(unsigned turns, const volatile char *pages)
{
	volatile double wide = 1;
	volatile float narrow = 1;
	volatile double doubles __attribute__((vector_size(16))) = {1, 1};
	volatile float singles __attribute__((vector_size(16))) = {1, 1, 1, 1};
	_Alignas(128) volatile char only_stored[128];
	uint32_t random = 1;

	for (unsigned i = 0; i < turns; i++) {
		ez_arch_flush(&wide);
		ez_arch_flush(only_stored);
		only_stored[0] = 1;
		wide = wide * 0.5 + 1;
		doubles = doubles + 1;
		singles = singles + 1;
		random = random * 1664525 + 1013904223;
		if (random >> 31)
			narrow = narrow * 0.5F + 1;
		if (pages)
			(void)pages[i * (FRESH_BYTES / MOST_TURNS)];
	}
}

/* A virtual PMU may open an event, give it running time, and never count it. */
static int see_counting(const struct ez_event *event, struct ez_options options,
			struct ez_failure *failure)
{
	struct ez_set *set = NULL;
	unsigned long count = 0;
	int result = ez_set_open(&event, 1, options, &set, failure);

	if (result < 0)
		return result;
	const bool needs_pages =
		event->quantity == EZ_DTLB_MISSES || event->quantity == EZ_TLB_MISSES;
	char *pages = needs_pages ? ez_sys_allocate(FRESH_BYTES) : NULL;
	result = needs_pages && !pages ? ez_fail_memory(failure) : ez_set_begin(set, failure);
	for (unsigned turns = FEWEST_TURNS; result == 0 && count == 0 && turns <= MOST_TURNS;
	     turns *= 16) {
		provoke(turns, pages);
		result = ez_set_lap(set, &count, failure);
	}
	free(pages);
	ez_set_close(set);
	if (result == EZPM_ERR_INCOMPLETE || (result == 0 && count > 0))
		return 0; /* the first: on a core type that lacks it, or not its turn yet */
	if (result == 0) {
		ez_fail(failure, EZPM_ERR_UNSUPPORTED,
			"this PMU opens the event but counted 0 for a test loop, as virtual and "
			"emulated PMUs do");
		ez_remedy(failure,
			  "Run on real hardware, or have the hypervisor pass the event through");
	}
	return ez_subject(failure, event->name);
}

static bool is_passing(int error)
{
	return error == -EMFILE || error == -ENFILE || error == -ENOSPC ||
	       error == EZ_COUNTERS_TAKEN;
}

enum ez_verdict ez_trial_event(const struct ez_event *event, struct ez_options options,
			       struct ez_failure *failure)
{
	if (event->family == EZ_FAMILY_ACCOUNT)
		return EZ_COUNTS;
	ez_lock();
	int result = EZ_ARCH_FLUSHES_LINES && event->must_count && !options.thread &&
				     !event->terms[0].native.exclude_user
			     ? see_counting(event, options, failure)
			     : ez_set_try(&event, 1, options, NULL, failure);
	if (result == EZPM_ERR_CONFLICT)
		ez_trial_explain_conflict(&event, 1, options, failure);
	ez_unlock();
	if (result == 0)
		return EZ_COUNTS;
	return is_passing(failure->error) ? EZ_UNDECIDED : EZ_REFUSED;
}
