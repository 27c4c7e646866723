/* Whether this machine can count an event, which only trying can tell. */
#include <errno.h>

#include "lib/lock.h"
#include "lib/perf/arch/arch.h"
#include "lib/perf/stand_ins.h"
#include "lib/perf/test_loop.h"
#include "lib/tool.h"

#define MOST_ITERATIONS 4096

static void refuse_idle(const struct ez_event *event, const struct ez_term *term,
			struct ez_failure *failure)
{
	ez_fail(failure, EZPM_ERR_UNSUPPORTED,
		"this PMU opens the event but counted 0 for a test loop, as virtual and emulated "
		"PMUs do");
	if (term)
		ez_cause(failure, "for its term r%04llx, %s",
			 (unsigned long long)term->native.config, failure->cause);
	ez_remedy(failure, "Run on real hardware, or have the hypervisor pass the event through");
	ez_subject(failure, event->name);
}

/* Each of the parts must count. They are the event itself, or one event for each of its terms. */
static int see_counting(const struct ez_core_pmu *pmu, const struct ez_event *const *parts,
			unsigned count, struct ez_options options, struct ez_failure *failure)
{
	const bool needs_pages =
		parts[0]->quantity == EZ_DTLB_MISSES || parts[0]->quantity == EZ_TLB_MISSES;
	unsigned long counts[EZ_FORMULA_TERMS] = {0};
	uint32_t idle = (1U << count) - 1;
	struct ez_set *set = NULL;
	int result = ez_set_open(parts, count, options, &set, failure);

	if (result < 0)
		return result;
	result = ez_set_begin(set, failure);
	for (unsigned iterations = EZ_FEWEST_ITERATIONS;
	     result == 0 && idle && iterations <= MOST_ITERATIONS; iterations *= 16) {
		const bool ran = (!needs_pages && iterations == EZ_FEWEST_ITERATIONS) ||
				 ez_test_memory(iterations);

		ez_test_loop(pmu, iterations);
		result = ran ? ez_set_end_and_begin(set, counts, failure) : ez_fail_memory(failure);
		for (unsigned i = 0; result == 0 && i < count; i++)
			if (counts[i] > 0 ||
			    (count > 1 && ez_cannot_occur(pmu, &parts[i]->terms->native)))
				idle &= ~(1U << i);
	}
	ez_set_close(set);
	if (result == EZPM_ERR_INCOMPLETE || (result == 0 && !idle))
		return 0; /* the first: on a core type that lacks it, or not its turn yet */
	if (result < 0)
		return ez_subject(failure, parts[0]->name);
	refuse_idle(parts[0], count > 1 ? parts[__builtin_ctz(idle)]->terms : NULL, failure);
	if (ez_host_is_short_of_counters(pmu))
		failure->error = EZ_NO_HOST_COUNTER;
	return failure->code;
}

/* A hypervisor filters by event and mask, so a sum can count though one of its terms does not. */
static int see_terms_counting(const struct ez_core_pmu *pmu, const struct ez_event *event,
			      struct ez_options options, struct ez_failure *failure)
{
	const struct ez_event *parts[EZ_FORMULA_TERMS] = {event};
	struct ez_event events[EZ_FORMULA_TERMS];
	struct ez_term terms[EZ_FORMULA_TERMS];

	if (!event->terms->native.exclude_kernel &&
	    ez_set_try(&event, 1, options, NULL, failure) < 0)
		return failure->code;
	for (unsigned i = 0; i < event->term_count; i++) {
		terms[i] = event->terms[i];
		terms[i].weight = 1;
		terms[i].native.exclude_user = false;
		terms[i].native.exclude_kernel = true;
		events[i] = *event;
		events[i].term_count = 1;
		events[i].terms = &terms[i];
		parts[i] = &events[i];
	}
	return see_counting(pmu, parts, event->term_count, options, failure);
}

/* Whether a 0 for the test loop is grounds for a refusal, where a hypervisor may be its cause. */
static bool must_count_if_virtual(const struct ez_core_pmu *pmu, const struct ez_event *event)
{
	const struct ez_native *native = &event->terms->native;

	if (event->must_count || event->quantity != EZ_QUANTITIES ||
	    native->type == PERF_TYPE_HARDWARE)
		return true;
	if (native->type == PERF_TYPE_HW_CACHE)
		return (uint8_t)native->config != PERF_COUNT_HW_CACHE_NODE &&
		       (uint8_t)(native->config >> 8) != PERF_COUNT_HW_CACHE_OP_PREFETCH;
	return event->term_count == 1 && !ez_cannot_occur(pmu, native) &&
	       ez_cpu_quantity_of(&pmu->cpu, native->config) < EZ_ROW_FORMULAS;
}

/* A virtual PMU may open an event, give it running time, and never count it. */
static int try_event(const struct ez_event *event, struct ez_options options,
		     struct ez_failure *failure)
{
	const struct ez_machine *machine;

	if (!EZ_ARCH_FLUSHES_LINES || event->family != EZ_FAMILY_CORE || options.thread)
		return ez_set_try(&event, 1, options, NULL, failure);
	if (ez_machine_get(&machine, failure) < 0)
		return failure->code;

	const struct ez_core_pmu *pmu = machine->pmus;
	const bool must_count =
		event->must_count || (pmu->is_virtual && must_count_if_virtual(pmu, event));
	/* The loop has every kind of branch, so this costs nothing where a hypervisor is hidden. */
	const bool by_term = pmu->is_virtual ||
			     (event->quantity >= EZ_CONDITIONAL && event->quantity <= EZ_PREDICTED);

	if (must_count && by_term && machine->pmu_count == 1 &&
	    (!event->file || event->term_count == 1))
		return see_terms_counting(pmu, event, options, failure);
	if (must_count && !event->terms->native.exclude_user)
		return see_counting(pmu, &event, 1, options, failure);
	return ez_set_try(&event, 1, options, NULL, failure);
}

static bool is_passing(int error)
{
	return error == -EMFILE || error == -ENFILE || error == -ENOSPC ||
	       error == EZ_COUNTERS_TAKEN || error == EZ_NO_HOST_COUNTER;
}

enum ez_verdict ez_trial_event(const struct ez_event *event, struct ez_options options,
			       struct ez_failure *failure)
{
	if (event->family == EZ_FAMILY_ACCOUNT)
		return EZ_COUNTS;
	ez_lock();
	int result = try_event(event, options, failure);
	if (result == EZPM_ERR_CONFLICT)
		ez_explain_conflict(&event, 1, options, NULL, failure);
	ez_unlock();
	if (result == 0)
		return EZ_COUNTS;
	return is_passing(failure->error) ? EZ_UNDECIDED : EZ_REFUSED;
}
