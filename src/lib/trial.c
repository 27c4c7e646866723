#include "lib/trial.h"

#include <errno.h>

static bool must_be_seen_counting(const struct ez_event *event)
{
	return event->quantity <= EZ_STORES && !event->terms[0].native.exclude_user;
}

static void load_compute_and_store(void)
{
	volatile double wide = 1;
	volatile float narrow = 1;

	for (int i = 0; i < 256; i++) {
		wide = wide * 0.5 + 1;
		narrow = narrow * 0.5F + 1;
	}
}

/* A virtual PMU may open an event, give it running time, and never count it. */
static int see_counting(struct ez_set *set, struct ez_failure *failure)
{
	unsigned long count = 0;
	int result = ez_set_begin(set, failure);

	if (result < 0)
		return result;
	load_compute_and_store();
	result = ez_set_end(set, &count, failure);
	if (result == EZPM_ERR_INCOMPLETE)
		return 0; /* on a core type that lacks it, or not its turn yet */
	if (result == 0 && count == 0)
		return ez_fail(failure, EZPM_ERR_UNSUPPORTED,
			       "this PMU opens the event but counted 0 for a test loop, as virtual "
			       "and emulated PMUs do. Run on real hardware, or have the hypervisor "
			       "pass the event through");
	return result;
}

static bool is_passing(const struct ez_failure *failure)
{
	int error = failure->error;

	return error == -EMFILE || error == -ENFILE || error == -ENOSPC || error == -EBUSY;
}

int ez_trial_event(const struct ez_event *event, struct ez_options options,
		   struct ez_failure *failure)
{
	struct ez_set *set = NULL;

	if (event->family == EZ_FAMILY_ACCOUNT)
		return 0;
	int result = ez_set_open(&event, 1, options, &set, failure);
	if (result == 0 && must_be_seen_counting(event) &&
	    (result = see_counting(set, failure)) < 0)
		ez_subject(failure, event->name);
	ez_set_close(set, false);
	if (result == 0)
		return 0;

	if (result == EZPM_ERR_CONFLICT)
		ez_trial_explain_conflict(&event, 1, options, failure);
	return is_passing(failure) ? 1 : result;
}

/* Taking turns helps only where the kernel refused for want of a PMU's counters. */
static const char *remedy(const struct ez_event *misfit, struct ez_options options, int error)
{
	if (misfit->family != EZ_FAMILY_CORE || !error)
		return "Count them in several passes ('ezpm check' prints a split)";
	return options.multiplex ? "Free some counters, or count fewer events"
				 : "Count in several passes ('ezpm check' prints a split), or set "
				   "EZPM_MULTIPLEX=1 for estimates";
}

int ez_trial_explain_conflict(const struct ez_event *const *events, unsigned count,
			      struct ez_options options, struct ez_failure *failure)
{
	unsigned fitting = 0;

	for (unsigned failing = count; failing - fitting > 1;) {
		unsigned half = (fitting + failing) / 2;
		struct ez_failure shorter;
		struct ez_set *set = NULL;

		if (ez_set_open(events, half, options, &set, &shorter) == 0) {
			ez_set_close(set, false);
			fitting = half;
		} else {
			*failure = shorter;
			failing = half;
		}
	}
	if (failure->code != EZPM_ERR_CONFLICT)
		return failure->code;

	const struct ez_event *misfit = events[fitting];
	if (fitting == 0)
		ez_cause(failure, "it does not fit even alone, since %s%s", failure->cause,
			 misfit->quantity < EZ_QUANTITIES && !options.multiplex
				 ? ". Set EZPM_MULTIPLEX=1 for an estimate"
				 : "");
	else
		ez_cause(failure,
			 "it does not fit; only the first %u of the %u events do, since %s. %s",
			 fitting, count, failure->cause, remedy(misfit, options, failure->error));
	return ez_subject(failure, misfit->name);
}
