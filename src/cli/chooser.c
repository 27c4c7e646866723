#include "cli/chooser.h"

#include "cli/advice/advice.h"

#define LONGEST_STRIDE 16
#define SUCCESSES_TO_GROW 8

static int without_subject(int code, struct ez_failure *failure)
{
	return code < 0 ? ez_subject(failure, "") : 0;
}

int ez_choose_resolve(const char *name, const struct ez_machine *machine, struct ez_event **event,
		      struct ez_failure *failure)
{
	return without_subject(ez_resolve_with_advice(name, machine, event, failure), failure);
}

int ez_choose_alone(const struct ez_event *event, struct ez_failure *failure)
{
	if (ez_trial_event(event, ez_options_from_environment(), failure) != EZ_REFUSED)
		return 0;
	/* Once more, to count the counters. */
	struct ez_failure counted;
	if (failure->code == EZPM_ERR_CONFLICT &&
	    ez_choose_together(&event, 1, &(bool){false}, &counted) < 0)
		*failure = counted;
	return without_subject(failure->code, failure);
}

struct ez_event *ez_choose_event(const char *name, struct ez_failure *failure)
{
	struct ez_event *event;
	if (ez_choose_resolve(name, NULL, &event, failure) == 0 &&
	    ez_choose_alone(event, failure) == 0)
		return event;
	free(event);
	return NULL;
}

bool ez_counts_here(const char *name, struct ez_failure *failure)
{
	EZ_AUTO struct ez_event *event = ez_choose_event(name, failure);
	return event;
}

/* With a null estimated, only exact counts will do. */
static int try_set(const struct ez_event *const *events, size_t count, bool *estimated,
		   struct ez_failure *failure)
{
	if (count > EZPM_MAX_EVENTS)
		return ez_fail(failure, EZPM_ERR_CONFLICT, "a set holds at most %d events",
			       EZPM_MAX_EVENTS);
	struct ez_options options = ez_options_from_environment();
	options.multiplex = options.multiplex && estimated;
	return ez_set_try(events, (unsigned)count, options, estimated, failure);
}

int ez_choose_together(const struct ez_event *const *events, size_t count, bool *estimated,
		       struct ez_failure *failure)
{
	int code = try_set(events, count, estimated, failure);
	if (code == EZPM_ERR_CONFLICT && count <= EZPM_MAX_EVENTS) {
		code = ez_explain_conflict(events, (unsigned)count, ez_options_from_environment(),
					   ez_find_counter_holder, failure);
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

static int try_beside(const struct ez_selection *selection, const struct ez_event *event,
		      bool *estimated, struct ez_failure *failure)
{
	const struct ez_event *trial[EZPM_MAX_EVENTS + 1];
	const size_t rivals = find_rivals(selection, event, trial);
	trial[rivals] = event;
	return without_subject(try_set(trial, rivals + 1, estimated, failure), failure);
}

int ez_choose_beside(const struct ez_selection *selection, const struct ez_event *event,
		     struct ez_failure *failure)
{
	return try_beside(selection, event, &(bool){false}, failure);
}

bool ez_selection_has(const struct ez_selection *selection, const struct ez_event *event)
{
	for (unsigned i = 0; i < selection->count; i++)
		if (selection->events[i] == event)
			return true;
	return false;
}

bool ez_selection_has_all(const struct ez_selection *selection, const struct ez_selection *more)
{
	for (unsigned i = 0; i < more->count; i++)
		if (!ez_selection_has(selection, more->events[i]))
			return false;
	return true;
}

int ez_selection_extend(struct ez_selection *selection, const struct ez_selection *more,
			struct ez_failure *failure)
{
	struct ez_selection extended = *selection;
	for (unsigned i = 0; i < more->count; i++) {
		if (ez_selection_has(&extended, more->events[i]))
			continue;
		if (try_beside(&extended, more->events[i], NULL, failure) < 0)
			return failure->code;
		extended.events[extended.count++] = more->events[i];
	}
	*selection = extended;
	return 0;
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
		stride->successes++;
		if (stride->successes % SUCCESSES_TO_GROW == 0 &&
		    stride->extra < LONGEST_STRIDE - 2)
			stride->extra++;
		return count;
	}
	/* Where not even two fit, these trials are wasted, so they become rare. */
	if (stride->extra > 0)
		stride->extra--;
	else
		stride->pause = ++stride->failures;
	return 0;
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
