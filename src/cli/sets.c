#include "cli/sets.h"

#include "cli/chooser.h"
#include "common/top_down.h"

/* An event that finds no counter is dropped from a recording, so the most telling come first. */
const struct ez_ready_set ez_ready_sets[] = {
	{"@flops",
	 "floating-point operations, for each second and cycle",
	 {"wall-clock", "FP_OPS_RETIRED", "CPU_CYCLES", "LOADS_RETIRED", "STORES_RETIRED"}},
	{"@roofline",
	 "FLOPs for each byte, bandwidth and vector share; needs --simulate",
	 {"wall-clock", "FP_OPS_RETIRED", "FP_OPS_SINGLE", "FP_OPS_VECTOR", "BYTES_LOADED",
	  "BYTES_STORED", "MEMORY_BYTES"}},
	{"@topdown",
	 "the shares of the core's slots that retire, are wasted or wait",
	 {"wall-clock", "TOPDOWN_SLOTS"}},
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

struct ez_names ez_ready_set_events(const struct ez_ready_set *set,
				    const struct ez_machine *machine)
{
	struct ez_names events = {0};
	for (const char *const *each = set->events; *each; each++) {
		if (strcmp(*each, ez_top_down_events[EZ_TOP_DOWN_SLOTS]) == 0)
			ez_add_top_down_events(&events, machine);
		else
			ez_names_add(&events, *each);
	}
	return events;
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

bool ez_has_event(const struct ez_names *events, const char *name)
{
	return ez_find_event(events, name) < events->count;
}

void ez_add_event_once(struct ez_names *events, const char *name)
{
	if (!ez_has_event(events, name))
		ez_names_add(events, name);
}

void ez_add_ratio_events(struct ez_names *events, const struct ez_names *ratios)
{
	for (size_t i = 0; i < ratios->count; i++) {
		const struct ez_ratio *ratio = ez_ratio_option(ratios->names[i]);
		ez_add_event_once(events, ratio->dividend);
		ez_add_event_once(events, ratio->divisor);
	}
}

static bool can_count(const char *name, enum ez_counted_by by, struct ez_failure *failure)
{
	if (by == EZ_BY_MACHINE)
		return ez_counts_here(name, failure);
	EZ_AUTO struct ez_event *event = NULL;
	bool counts = ez_resolve_simulated(name, &event, failure) == 0;
	ez_subject(failure, "");
	if (!counts && by == EZ_BY_BOTH) {
		event = ez_choose_event(name, &(struct ez_failure){0});
		counts = event && event->family != EZ_FAMILY_CORE;
	}
	return counts;
}

/* seen: the events that were given or tried. omitted: a list of events for each cause. */
static void expand(const struct ez_ready_set *set, enum ez_counted_by by, struct ez_names *seen,
		   struct ez_names *expanded, json_t *omitted)
{
	EZ_AUTO_NAMES events = ez_ready_set_events(set, NULL);
	for (char **each = events.names; each < events.names + events.count; each++) {
		struct ez_failure failure = {0};
		if (ez_has_event(seen, *each))
			continue;
		ez_names_add(seen, *each);
		if (can_count(*each, by, &failure)) {
			ez_names_add(expanded, *each);
			continue;
		}
		const struct ez_sentence cause = ez_explanation(&failure);
		const char *others = ez_json_text_at(omitted, cause.text);
		json_object_set_new(omitted, cause.text,
				    others ? json_sprintf("%s, %s", others, *each)
					   : json_string(*each));
	}
}

static _Noreturn void refuse_unknown(const char *name)
{
	char *known = NULL;
	for (const struct ez_ready_set *set = ez_ready_sets; set->name; set++)
		ez_append_item(&known, "%s", set->name);
	ez_usage_error("there is no set '%s'; the sets are %s", name, known);
}

void ez_expand_sets(struct ez_names *events, enum ez_counted_by by, bool quiet)
{
	for (size_t i = 0; i < events->count; i++)
		if (events->names[i][0] == '@' && !ez_find_ready_set(events->names[i]))
			refuse_unknown(events->names[i]);

	struct ez_names expanded = {0};
	json_t *omitted = json_object(), *names;
	for (size_t i = 0, given = events->count; i < given; i++) {
		const struct ez_ready_set *set = ez_find_ready_set(events->names[i]);
		if (set)
			expand(set, by, events, &expanded, omitted);
		else
			ez_names_add(&expanded, events->names[i]);
	}
	/* Many events may have one cause, such as a missing PMU, which is then said once. */
	const char *cause;
	json_object_foreach(quiet ? NULL : omitted, cause, names)
		ez_error("left out %s: %s", json_string_value(names), cause);
	json_decref(omitted);
	ez_names_free(events);
	*events = expanded;
}
