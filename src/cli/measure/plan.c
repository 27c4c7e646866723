#include "cli/measure/plan.h"

#include <stdlib.h>
#include <string.h>

#include "cli/sets.h"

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
		    !any_has_event(plan->passes, plan->tried_count, events[i]))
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

/* A misspelt name would cost a whole measurement. Returns an exit status. */
static int add_event(struct ez_plan *plan, const char *name)
{
	struct ez_failure failure;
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
	const bool misspelt =
		failure.code == EZPM_ERR_UNKNOWN_EVENT || failure.code == EZPM_ERR_ARGUMENT;
	return misspelt ? EZ_EXIT_USAGE : 0;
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
	plan->pass_count = plan->tried_count;
	while (plan->pass_count < plan->tried_count + count || plan->pass_count == 0)
		EZ_APPEND(plan->passes, plan->pass_count);
	for (size_t i = 0; i < plan->group_count; i++)
		for (unsigned j = 0; j < plan->groups[i].count; j++)
			include(&plan->passes[plan->tried_count + pass_of[i]],
				plan->groups[i].events[j]);
	free(pass_of);
	return 0;
}

int ez_plan_events(struct ez_plan *plan, const struct ez_names *names,
		   const struct ez_groups *braced)
{
	for (size_t i = 0; i < names->count; i++) {
		const bool known = ez_has_event(&plan->names, names->names[i]);
		const int status = known ? 0 : add_event(plan, names->names[i]);
		if (status != 0)
			return status;
	}
	for (size_t i = 0; i < braced->count; i++)
		if (add_braced(plan, &braced->all[i]) != 0)
			return EZ_EXIT_NO;
	for (size_t i = 0; i < ez_ratio_count(); i++)
		add_ratio(plan, ez_ratio_at(i));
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

int ez_plan_after_pass(struct ez_plan *plan, const struct ez_names *dropped)
{
	struct ez_selection *pass = &plan->passes[plan->tried_count], counted = {0};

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

struct ez_names ez_pass_events(const struct ez_plan *plan, size_t pass)
{
	const struct ez_selection *selection = &plan->passes[pass];
	struct ez_names names = {0};

	/* The order is the user's, unless it decides which events get the counters. */
	for (unsigned i = 0; plan->crowded && i < selection->count; i++)
		ez_names_add(&names, selection->events[i]->name);
	for (size_t i = 0; !plan->crowded && i < plan->names.count; i++)
		if (ez_selection_has(selection, plan->events[i]))
			ez_names_add(&names, plan->names.names[i]);
	for (size_t i = 0;
	     pass == 0 && i < plan->uncountable.count && names.count < EZPM_MAX_EVENTS; i++)
		ez_names_add(&names, plan->uncountable.names[i]);
	return names;
}
