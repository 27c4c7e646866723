#include "cli/chooser.h"

#include <stdlib.h>
#include <string.h>

#include "lib/lock.h"
#include "lib/names/resolve.h"
#include "lib/trial.h"

/* The search for fewer passes starts no round beyond either of these. */
#define MOST_ROUNDS 32
#define MOST_TRIALS 3000

#define LONGEST_STRIDE 16
#define SUCCESSES_TO_GROW 8

static int without_subject(int code, struct ez_failure *failure)
{
	return code < 0 ? ez_subject(failure, "") : 0;
}

int ez_choose_resolve(const char *name, const struct ez_machine *machine, struct ez_event **event,
		      struct ez_failure *failure)
{
	ez_lock();
	const int code = ez_resolve(name, machine, event, failure);
	ez_unlock();
	if (code < 0)
		*event = NULL;
	return without_subject(code, failure);
}

int ez_choose_alone(const struct ez_event *event, struct ez_failure *failure)
{
	ez_lock();
	const int code = ez_trial_event(event, ez_options_from_environment(), failure);
	ez_unlock();
	return without_subject(code, failure);
}

static int try_set(const struct ez_event *const *events, size_t count, bool *estimated,
		   struct ez_failure *failure)
{
	if (count > EZPM_MAX_EVENTS)
		return ez_fail(failure, EZPM_ERR_CONFLICT, "a set holds at most %d events",
			       EZPM_MAX_EVENTS);
	struct ez_set *set = NULL;
	ez_lock();
	const int code =
		ez_set_open(events, (unsigned)count, ez_options_from_environment(), &set, failure);
	if (code == 0) {
		*estimated = set->multiplexed;
		ez_set_close(set, false);
	}
	ez_unlock();
	return code;
}

int ez_choose_together(const struct ez_event *const *events, size_t count, bool *estimated,
		       struct ez_failure *failure)
{
	int code = try_set(events, count, estimated, failure);
	if (code == EZPM_ERR_CONFLICT && count <= EZPM_MAX_EVENTS) {
		ez_lock();
		code = ez_trial_explain_conflict(events, (unsigned)count,
						 ez_options_from_environment(), failure);
		ez_unlock();
	}
	return code;
}

/* Only events on one PMU, or of one plug-in, compete. Leaving out the others saves opening them. */
static bool compete(const struct ez_event *first, const struct ez_event *second)
{
	if (first->family != second->family)
		return false;
	return first->family == EZ_FAMILY_CORE || first->domain == second->domain;
}

static size_t find_rivals(const struct ez_selection *selection, const struct ez_event *event,
			  const struct ez_event **rivals)
{
	size_t count = 0;
	for (unsigned i = 0; i < selection->count; i++) {
		if (selection->count == EZPM_MAX_EVENTS || compete(selection->events[i], event))
			rivals[count++] = selection->events[i];
	}
	return count;
}

int ez_choose_beside(const struct ez_selection *selection, const struct ez_event *event,
		     struct ez_failure *failure)
{
	const struct ez_event *trial[EZPM_MAX_EVENTS + 1];
	size_t count = find_rivals(selection, event, trial);
	trial[count++] = event;
	bool estimated;
	return without_subject(try_set(trial, count, &estimated, failure), failure);
}

size_t ez_choose_several(const struct ez_selection *selection, const struct ez_event *const *events,
			 struct ez_stride *stride)
{
	if (stride->pause > 0) {
		stride->pause--;
		return 0;
	}
	/* A plug-in may have rules that are not about room, such as one event needing another. */
	if (!events[0] || events[0]->family == EZ_FAMILY_PLUGIN)
		return 0;
	const struct ez_event *trial[EZPM_MAX_EVENTS];
	const size_t rivals = find_rivals(selection, events[0], trial);
	size_t count = 0;
	for (; count < 2 + stride->extra && rivals + count < EZPM_MAX_EVENTS && events[count] &&
	       compete(events[0], events[count]);
	     count++)
		trial[rivals + count] = events[count];
	if (rivals == 0 || count < 2)
		return 0;

	bool estimated;
	struct ez_failure failure;
	if (try_set(trial, rivals + count, &estimated, &failure) == 0) {
		stride->failures = 0;
		stride->extra += ++stride->successes % SUCCESSES_TO_GROW == 0 &&
				 stride->extra < LONGEST_STRIDE - 2;
		return count;
	}
	/* Where not even two fit, these trials are wasted, so they become rare. */
	if (stride->extra > 0)
		stride->extra--;
	else
		stride->pause = ++stride->failures;
	return 0;
}

struct packing {
	const struct ez_event *const *events;
	size_t count;
	size_t *order, *pass_of;
	struct ez_selection *passes;
	size_t pass_count, trials;
};

/* Puts each event, in the packing's order, into the first pass that takes it. */
static int first_fit(struct packing *packing, struct ez_failure *failure)
{
	packing->pass_count = 0;
	for (size_t i = 0; i < packing->count; i++) {
		const struct ez_event *event = packing->events[packing->order[i]];
		size_t pass = 0;
		for (; pass < packing->pass_count; pass++) {
			packing->trials++;
			const int code = ez_choose_beside(&packing->passes[pass], event, failure);
			if (code == 0)
				break;
			if (code != EZPM_ERR_CONFLICT)
				return code;
		}
		struct ez_selection *selection = &packing->passes[pass];
		if (pass == packing->pass_count)
			packing->passes[packing->pass_count++].count = 0;
		selection->events[selection->count++] = event;
		packing->pass_of[packing->order[i]] = pass;
	}
	return 0;
}

/* Whatever needed the last pass was hard to place, so it gets an earlier turn next time. */
static void promote_last_pass(struct packing *packing, unsigned *seed)
{
	for (size_t i = 1; i < packing->count; i++) {
		const size_t moved = packing->order[i];
		if (packing->pass_of[moved] != packing->pass_count - 1)
			continue;
		const size_t place = (size_t)rand_r(seed) % i;
		memmove(&packing->order[place + 1], &packing->order[place],
			(i - place) * sizeof(moved));
		packing->order[place] = moved;
	}
}

static void keep(const struct packing *packing, size_t *pass_of)
{
	size_t *numbers = ez_need(calloc(packing->count, sizeof(*numbers)));
	size_t used = 0;
	for (size_t i = 0; i < packing->count; i++) {
		size_t *number = &numbers[packing->pass_of[i]];
		if (*number == 0)
			*number = ++used;
		pass_of[i] = *number - 1;
	}
	free(numbers);
}

int ez_choose_passes(const struct ez_event *const *events, size_t count, size_t *pass_of,
		     size_t *pass_count, struct ez_failure *failure)
{
	struct packing packing = {.events = events,
				  .count = count,
				  .order = ez_need(calloc(count, sizeof(size_t))),
				  .pass_of = ez_need(calloc(count, sizeof(size_t))),
				  .passes = ez_need(calloc(count, sizeof(struct ez_selection)))};
	for (size_t i = 0; i < count; i++)
		packing.order[i] = i;

	int code = 0;
	unsigned seed = 1;
	*pass_count = SIZE_MAX;
	for (int round = 0; round < MOST_ROUNDS && packing.trials<MOST_TRIALS && * pass_count> 2;
	     round++) {
		code = first_fit(&packing, failure);
		if (code < 0)
			break;
		if (packing.pass_count < *pass_count) {
			*pass_count = packing.pass_count;
			keep(&packing, pass_of);
		}
		promote_last_pass(&packing, &seed);
	}
	free(packing.order);
	free(packing.pass_of);
	free(packing.passes);
	return code;
}

json_t *ez_failure_json(const struct ez_failure *failure)
{
#define NAMED(code) [-(code)] = #code
	static const char *const names[] = {
		NAMED(EZPM_ERR_ARGUMENT),    NAMED(EZPM_ERR_UNKNOWN_EVENT),
		NAMED(EZPM_ERR_UNSUPPORTED), NAMED(EZPM_ERR_PERMISSION),
		NAMED(EZPM_ERR_CONFLICT),    NAMED(EZPM_ERR_INCOMPLETE),
		NAMED(EZPM_ERR_RESOURCES),   NAMED(EZPM_ERR_SYSTEM),
	};
	if (failure->code == 0)
		return json_null();
	return json_pack("{s:s?, s:o}", "code", names[-failure->code], "message",
			 ez_json_text(ez_sentence(failure).text));
}
