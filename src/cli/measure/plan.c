#include "cli/measure/plan.h"

#include <stdlib.h>
#include <string.h>

#include "cli/sets.h"
#include "common/top_down.h"
#include "record/usage_events.h"

static bool any_has_event(const struct ez_selection *selections, size_t count,
			  const struct ez_event *event)
{
	for (size_t i = 0; i < count; i++)
		if (ez_selection_has(&selections[i], event))
			return true;
	return false;
}

static void include(struct ez_selection *selection, const struct ez_event *event)
{
	if (!ez_selection_has(selection, event))
		selection->events[selection->count++] = event;
}

/* Every event needs a pass, also if no ratio asks for it. */
static void add_lone_events(struct ez_plan *plan, const struct ez_event *const *events,
			    size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (!any_has_event(plan->groups, plan->group_count, events[i]) &&
		    !any_has_event(plan->native, plan->tried_count, events[i]))
			*EZ_APPEND(plan->groups, plan->group_count) =
				(struct ez_selection){1, {events[i]}};
}

static void add_ratio(struct ez_plan *plan, const struct ez_ratio *ratio)
{
	const char *const names[] = {ratio->dividend, ratio->divisor, ratio->second_divisor, NULL};
	struct ez_selection group = {0}, trial = {0};
	struct ez_failure failure;

	for (const char *const *name = names; *name; name++) {
		const size_t at = ez_find_event(&plan->names, *name);
		if (at == plan->names.count)
			return;
		include(&group, plan->events[at]);
	}
	if (ez_selection_extend(&trial, &group, &failure) == 0)
		*EZ_APPEND(plan->groups, plan->group_count) = group;
	else
		ez_error("there will be no %s, since its events do not count together here",
			 ratio->name);
}

/* The shares add up only if their events have seen the same work. */
static void add_top_down_group(struct ez_plan *plan, size_t first, size_t end)
{
	struct ez_selection group = {0}, trial = {0};
	struct ez_failure failure;

	for (size_t i = first; i < end; i++) {
		const size_t at = ez_find_event(&plan->names, ez_top_down_events[i]);
		if (at < plan->names.count)
			include(&group, plan->events[at]);
	}
	if (group.count > 0 && ez_selection_extend(&trial, &group, &failure) == 0)
		*EZ_APPEND(plan->groups, plan->group_count) = group;
	else if (group.count > 0)
		ez_error("the top-down events do not count together here: %s",
			 ez_explanation(&failure).text);
}

/* Returns an exit status. */
static int add_braced(struct ez_plan *plan, const struct ez_names *names)
{
	struct ez_selection group = {0};
	struct ez_failure failure;

	for (size_t i = 0; i < names->count; i++) {
		const size_t at = ez_find_event(&plan->names, names->names[i]);
		if (at < plan->names.count &&
		    ez_selection_extend(&group, &(struct ez_selection){1, {plan->events[at]}},
					&failure) < 0)
			return ez_error("%s does not count beside the others in its braces: %s",
					names->names[i], ez_explanation(&failure).text);
	}
	if (group.count > 0)
		*EZ_APPEND(plan->groups, plan->group_count) = group;
	return 0;
}

static bool can_be_simulated(const char *name, struct ez_failure *failure)
{
	struct ez_event *event = NULL;
	const int code = ez_resolve_simulated(name, &event, failure);

	free(event);
	return code == 0;
}

static bool needs_no_pmu(const char *name)
{
	struct ez_failure failure;
	struct ez_event *event;
	const bool found = ez_choose_resolve(name, NULL, &event, &failure) == 0 &&
			   event->family != EZ_FAMILY_CORE;

	free(event);
	return found;
}

/* A misspelt name would cost a whole measurement. Returns an exit status. */
static int add_native_event(struct ez_plan *plan, const char *name)
{
	struct ez_failure failure, unused;
	struct ez_event *event = ez_choose_event(name, &failure);

	/* A lookup lets a passing shortage of counters go by, and a run would not. */
	if (event && ez_selection_extend(&(struct ez_selection){0},
					 &(struct ez_selection){1, {event}}, &failure) == 0) {
		plan->events = ez_grow(plan->events, plan->names.count, sizeof(struct ez_event *));
		plan->events[plan->names.count] = event;
		ez_names_add(&plan->names, name);
		return 0;
	}
	free(event);
	ez_error("%s: %s", name, ez_explanation(&failure).text);
	ez_names_add(&plan->uncountable, name);
	if (can_be_simulated(name, &unused))
		plan->simulation_helps = true;
	const bool misspelt =
		failure.code == EZPM_ERR_UNKNOWN_EVENT || failure.code == EZPM_ERR_ARGUMENT;
	return misspelt ? EZ_EXIT_USAGE : 0;
}

/* Returns an exit status. */
static int add_event(struct ez_plan *plan, const char *name)
{
	struct ez_failure failure;

	if (rec_is_usage_event(name)) {
		ez_add_event_once(&plan->usage, name);
	} else if (!plan->simulate || needs_no_pmu(name)) {
		return ez_has_event(&plan->names, name) ? 0 : add_native_event(plan, name);
	} else if (can_be_simulated(name, &failure)) {
		ez_add_event_once(&plan->simulated, name);
	} else {
		ez_error("%s", ez_sentence(&failure).text);
		return EZ_EXIT_USAGE;
	}
	return 0;
}

/* Replaces the passes that have not run yet. */
static int split(struct ez_plan *plan)
{
	struct ez_failure failure;
	size_t count, *pass_of = EZ_ZEROED(plan->group_count, size_t);

	if (ez_choose_group_passes(plan->groups, plan->group_count, pass_of, &count, &failure) <
	    0) {
		free(pass_of);
		return ez_error("%s", ez_sentence(&failure).text);
	}
	plan->native_count = plan->tried_count;
	const bool needs_one = plan->simulated.count == 0 || plan->usage.count > 0;
	while (plan->native_count < plan->tried_count + count ||
	       (plan->native_count == 0 && needs_one))
		EZ_APPEND(plan->native, plan->native_count);
	for (size_t i = 0; i < plan->group_count; i++)
		for (unsigned j = 0; j < plan->groups[i].count; j++)
			include(&plan->native[plan->tried_count + pass_of[i]],
				plan->groups[i].events[j]);
	free(pass_of);
	return 0;
}

int ez_plan_events(struct ez_plan *plan, const struct ez_names *names,
		   const struct ez_groups *braced)
{
	for (size_t i = 0; i < names->count; i++) {
		const int status = add_event(plan, names->names[i]);
		if (status != 0)
			return status;
	}
	if (plan->simulate &&
	    plan->simulated.count == 0) /* the program may have events of its own */
		ez_names_add(&plan->simulated, "instructions");
	for (size_t i = 0; i < braced->count; i++)
		if (add_braced(plan, &braced->all[i]) != 0)
			return EZ_EXIT_NO;
	for (size_t i = 0; i < ez_ratio_count(); i++)
		add_ratio(plan, ez_ratio_at(i));
	add_top_down_group(plan, 0, EZ_TOP_DOWN_SECOND_PASS);
	add_top_down_group(plan, EZ_TOP_DOWN_SECOND_PASS, EZ_TOP_DOWN_EVENTS);
	add_lone_events(plan, plan->events, plan->names.count);
	return split(plan);
}

/* Returns how many there were. */
static size_t remove_counted_groups(struct ez_plan *plan, const struct ez_selection *counted)
{
	const size_t before = plan->group_count;

	plan->group_count = 0;
	for (size_t i = 0; i < before; i++)
		if (!ez_selection_has_all(counted, &plan->groups[i]))
			plan->groups[plan->group_count++] = plan->groups[i];
	return before - plan->group_count;
}

/* The first group had the first choice of counters, so it will never fit beside the program's. */
static void break_up_first_group(struct ez_plan *plan, struct ez_selection *counted)
{
	const struct ez_selection group = plan->groups[0];

	/* A lone event stays in its pass, for any regions where the program holds fewer. */
	if (group.count == 1) {
		include(counted, group.events[0]);
		return;
	}
	ez_error("%s and %s do not count together beside the program's own events",
		 group.events[0]->name, group.events[1]->name);
	plan->group_count--;
	memmove(plan->groups, plan->groups + 1, plan->group_count * sizeof(group));
	add_lone_events(plan, group.events, group.count);
}

static int move_dropped_events(struct ez_plan *plan, const struct ez_names *dropped)
{
	struct ez_selection *pass = &plan->native[plan->tried_count], counted = {0};

	for (unsigned i = 0; i < pass->count; i++)
		if (!ez_has_event(dropped, pass->events[i]->name))
			include(&counted, pass->events[i]);
	if (counted.count == pass->count) {
		remove_counted_groups(plan, pass);
		plan->tried_count++;
		return 0;
	}
	if ((plan->crowded || plan->group_count == 1) &&
	    !ez_selection_has_all(&counted, &plan->groups[0]))
		break_up_first_group(plan, &counted);
	plan->crowded = true;
	*pass = counted;
	plan->tried_count += remove_counted_groups(plan, pass) > 0;
	return split(plan);
}

static unsigned count_hardware_events(const struct ez_selection *selection)
{
	unsigned count = 0;

	for (unsigned i = 0; i < selection->count; i++)
		count += selection->events[i]->family == EZ_FAMILY_CORE;
	return count;
}

static void add_whole_run_pass(struct ez_plan *plan, const struct ez_selection *pass)
{
	*EZ_APPEND(plan->whole_run, plan->whole_run_count) = *pass;
}

/* For a pass in which only the program's own events can have held the counters. */
static void halve(struct ez_plan *plan, struct ez_selection pass)
{
	const unsigned hardware = count_hardware_events(&pass);
	struct ez_selection halves[2] = {0};

	plan->program_competes = true;
	if (hardware < 2)
		return;
	/* Both keep the times, for their rates. */
	for (unsigned i = 0, seen = 0; i < pass.count; i++) {
		const bool is_hardware = pass.events[i]->family == EZ_FAMILY_CORE;
		for (unsigned half = 0; half < 2; half++)
			if (!is_hardware || half == 2 * seen / hardware)
				include(&halves[half], pass.events[i]);
		seen += is_hardware;
	}
	add_whole_run_pass(plan, &halves[0]);
	add_whole_run_pass(plan, &halves[1]);
}

static size_t first_native(const struct ez_plan *plan)
{
	return plan->simulated.count > 0;
}

static size_t first_whole_run(const struct ez_plan *plan)
{
	return first_native(plan) + plan->native_count;
}

size_t ez_pass_count(const struct ez_plan *plan)
{
	return first_whole_run(plan) + plan->whole_run_count;
}

static int revise_native(struct ez_plan *plan, const struct ez_pass_outcome *outcome)
{
	const size_t tried = plan->tried_count;
	const int status = move_dropped_events(plan, &outcome->dropped);

	if (status != 0 || !outcome->crowded || plan->tried_count == tried)
		return status;
	/* What is left of the pass fits beside the program's own events, at least in a region. */
	const struct ez_selection *pass = &plan->native[tried];
	if (!outcome->has_regions)
		halve(plan, *pass);
	else if (count_hardware_events(pass) > 0 || pass->count == 0)
		add_whole_run_pass(plan, pass);
	return 0;
}

int ez_revise_plan(struct ez_plan *plan, size_t *index, const struct ez_pass_outcome *outcome)
{
	if (*index >= first_native(plan) && *index < first_whole_run(plan)) {
		const int status = revise_native(plan, outcome);
		*index = first_native(plan) + plan->tried_count;
		return status;
	}
	if (*index >= first_whole_run(plan) && outcome->crowded) {
		/* It counted nothing, so later runs leave it out. */
		const size_t at = *index - first_whole_run(plan);
		const struct ez_selection pass = plan->whole_run[at];
		memmove(&plan->whole_run[at], &plan->whole_run[at + 1],
			(--plan->whole_run_count - at) * sizeof(pass));
		halve(plan, pass);
	} else {
		++*index;
	}
	return 0;
}

static void add_names(struct ez_names *names, const struct ez_names *more)
{
	for (size_t i = 0; i < more->count && names->count < EZPM_MAX_EVENTS; i++)
		ez_names_add(names, more->names[i]);
}

struct ez_pass ez_pass_at(const struct ez_plan *plan, size_t index)
{
	struct ez_pass pass = {.kind = index < first_native(plan)      ? EZ_PASS_SIMULATED
				       : index < first_whole_run(plan) ? EZ_PASS_NATIVE
								       : EZ_PASS_WHOLE_RUN};
	if (pass.kind == EZ_PASS_SIMULATED) {
		add_names(&pass.events, &plan->simulated);
		return pass;
	}
	const struct ez_selection *selection =
		pass.kind == EZ_PASS_NATIVE ? &plan->native[index - first_native(plan)]
					    : &plan->whole_run[index - first_whole_run(plan)];

	/* The order is the user's, unless it decides which events get the counters. */
	for (unsigned i = 0; plan->crowded && i < selection->count; i++)
		ez_names_add(&pass.events, selection->events[i]->name);
	for (size_t i = 0; !plan->crowded && i < plan->names.count; i++)
		if (ez_selection_has(selection, plan->events[i]))
			ez_names_add(&pass.events, plan->names.names[i]);
	if (index == first_native(plan)) {
		add_names(&pass.events, &plan->usage);
		add_names(&pass.events, &plan->uncountable);
	}
	pass.has_hardware = count_hardware_events(selection) > 0 || pass.events.count == 0;
	return pass;
}
