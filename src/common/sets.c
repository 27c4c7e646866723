#include "common/sets.h"

#include <stdlib.h>

#include "common/messages.h"
#include "lib/tool.h"

/* An event that finds no counter is dropped from a recording, so the most telling come first. */
const struct ez_ready_set ez_ready_sets[] = {
	{"@flops",
	 "floating-point operations, for each second, cycle and load or store",
	 {"wall-clock", "FP_OPS_RETIRED", "CPU_CYCLES", "LOADS_RETIRED", "STORES_RETIRED"}},
	{"@cache",
	 "cache misses, for each thousand instructions",
	 {"wall-clock", "INSTRUCTIONS_RETIRED", "L1D_MISSES", "L2_MISSES", "LLC_MISSES"}},
	{"@branch",
	 "branches, and how many were mispredicted",
	 {"wall-clock", "INSTRUCTIONS_RETIRED", "BRANCH_MISSES", "BRANCHES_RETIRED"}},
	{"@os",
	 "CPU time, page faults and context switches",
	 {"wall-clock", "task-clock", "page-faults", "major-faults", "context-switches"}},
	{0},
};

const struct ez_ready_set *ez_find_ready_set(const char *name)
{
	for (const struct ez_ready_set *set = ez_ready_sets; set->name; set++)
		if (ez_same_name(set->name, name))
			return set;
	return NULL;
}

static bool set_has(const struct ez_ready_set *set, const char *event)
{
	for (const char *const *each = set->events; *each; each++)
		if (ez_is_event(event, *each, NULL))
			return true;
	return false;
}

bool ez_ready_set_gives(const struct ez_ready_set *set, const struct ez_ratio *ratio)
{
	return set_has(set, ratio->dividend) && set_has(set, ratio->divisor) &&
	       (!ratio->second_divisor || set_has(set, ratio->second_divisor));
}

size_t ez_find_event(const struct ez_names *events, const char *name)
{
	size_t at = 0;
	while (at < events->count && !ez_is_event(name, events->names[at], NULL))
		at++;
	return at;
}

static bool has(const struct ez_names *events, const char *name)
{
	return ez_find_event(events, name) < events->count;
}

void ez_add_event_once(struct ez_names *events, const char *name)
{
	if (!has(events, name))
		ez_names_add(events, name);
}

int ez_add_ratio_events(struct ez_names *events, const struct ez_names *ratios)
{
	for (size_t i = 0; i < ratios->count; i++) {
		const struct ez_ratio *ratio;
		if (ez_define_ratio(ratios->names[i], &ratio) != 0)
			return EZ_EXIT_USAGE;
		ez_add_event_once(events, ratio->dividend);
		ez_add_event_once(events, ratio->divisor);
	}
	return 0;
}

static bool counts_here(const char *name, struct ez_failure *failure)
{
	struct ez_event *event;
	const bool counts =
		ez_resolve(name, NULL, &event, failure) == 0 &&
		ez_trial_event(event, ez_options_from_environment(), failure) != EZ_REFUSED;
	free(event);
	return counts;
}

/* Many events may have one cause, such as a missing PMU, which is then said once. */
struct omissions {
	struct ez_names events, causes;
	char **lists; /* of events, for each cause */
};

static void omit(struct omissions *omitted, const char *event, const struct ez_failure *failure)
{
	const struct ez_sentence cause = ez_explanation(failure);
	const size_t at = ez_find_event(&omitted->causes, cause.text);

	ez_names_add(&omitted->events, event);
	if (at < omitted->causes.count) {
		ez_append(&omitted->lists[at], ", %s", event);
		return;
	}
	omitted->lists = ez_grow(omitted->lists, at, sizeof(char *));
	omitted->lists[at] = ez_copy(event);
	ez_names_add(&omitted->causes, cause.text);
}

static void expand(const struct ez_ready_set *set, const struct ez_names *given,
		   struct ez_names *expanded, struct omissions *omitted)
{
	for (const char *const *each = set->events; *each; each++) {
		struct ez_failure failure;
		if (has(given, *each) || has(expanded, *each) || has(&omitted->events, *each))
			continue;
		if (counts_here(*each, &failure))
			ez_names_add(expanded, *each);
		else
			omit(omitted, *each, &failure);
	}
}

static int refuse_unknown(const char *name)
{
	char *known = NULL;
	for (const struct ez_ready_set *set = ez_ready_sets; set->name; set++)
		ez_append(&known, "%s%s", known ? ", " : "", set->name);
	const int status = ez_usage_error("there is no set '%s'; the sets are %s", name, known);
	free(known);
	return status;
}

int ez_expand_sets(struct ez_names *events, bool quiet)
{
	for (size_t i = 0; i < events->count; i++)
		if (events->names[i][0] == '@' && !ez_find_ready_set(events->names[i]))
			return refuse_unknown(events->names[i]);

	struct ez_names expanded = {0};
	struct omissions omitted = {0};
	for (size_t i = 0; i < events->count; i++) {
		const struct ez_ready_set *set = ez_find_ready_set(events->names[i]);
		if (set)
			expand(set, events, &expanded, &omitted);
		else
			ez_names_add(&expanded, events->names[i]);
	}
	for (size_t i = 0; i < omitted.causes.count; i++) {
		if (!quiet)
			ez_error("left out %s: %s", omitted.lists[i], omitted.causes.names[i]);
		free(omitted.lists[i]);
	}
	free(omitted.lists);
	ez_names_free(&omitted.events);
	ez_names_free(&omitted.causes);
	ez_names_free(events);
	*events = expanded;
	return 0;
}
