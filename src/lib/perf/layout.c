#include "lib/perf/layout.h"

#include <stdlib.h>

#include "lib/cpus/errata.h"
#include "lib/perf/arch/arch.h"
#include "lib/perf/stand_ins.h"

struct plan {
	struct ez_layout *layout;
	const struct ez_request *request;
	struct ez_failure *failure;
	unsigned group_count, slot_count;
	struct slot {
		const struct ez_term *term;
		unsigned group;
	} * slots;			/* a counter each */
	const struct ez_term **members; /* room for one group's terms */
};

/* Returns the term's place in the group, which gains a counter unless it has the same one. */
static unsigned join(struct plan *plan, unsigned group, const struct ez_term *term)
{
	unsigned member = 0;

	for (unsigned i = 0; i < plan->slot_count; i++) {
		if (plan->slots[i].group != group)
			continue;
		if (ez_same_native(&plan->slots[i].term->native, &term->native))
			return member;
		member++;
	}
	plan->slots[plan->slot_count++] = (struct slot){term, group};
	return member;
}

static unsigned core_of(const struct plan *plan, unsigned group)
{
	const struct slot *slot = plan->slots;

	while (slot->group != group)
		slot++;
	return slot->term->core;
}

/* A conflict is no one event's fault; ez_explain_conflict finds the first misfit. */
static int blame_owner(const struct plan *plan, const struct ez_term *term)
{
	for (unsigned i = 0; plan->failure->code != EZPM_ERR_CONFLICT && i < plan->request->count;
	     i++) {
		const struct ez_event *event = plan->request->events[i];

		for (unsigned t = 0; t < event->term_count; t++)
			if (&event->terms[t] == term)
				return ez_subject(plan->failure, event->name);
	}
	return plan->failure->code;
}

/* A multiplexed group has passed these as a pinned one. */
static int check_group(const struct plan *plan, const struct ez_group_request *request)
{
	if (!request->pmu || request->multiplexed)
		return 0;
	if ((request->thread || ez_layout_is_hybrid(plan->layout)) &&
	    ez_check_low_counters(request, plan->failure) < 0)
		return plan->failure->code;
	if (request->pmu->is_virtual && (!request->thread || request->thread == ez_sys_thread_id()))
		return ez_check_host_counters(request, plan->failure);
	return 0;
}

/* Groups that the guest has room for run together, so multiplexing cannot help the host. */
static bool may_fit_apart(int result, const struct ez_failure *failure)
{
	return result == EZPM_ERR_CONFLICT && failure->error != EZ_NO_HOST_COUNTER;
}

/* Without a place to keep it, the group is only tried: pinned, and closed again. */
static int open_group(const struct plan *plan, unsigned group, struct ez_group **kept)
{
	const struct ez_machine *machine = plan->layout->machine;
	struct ez_group_request request = {
		.core = core_of(plan, group),
		.terms = plan->members,
		.thread = plan->request->options.thread,
		.multiplexed = kept && plan->layout->multiplexed,
		.user_read = kept && plan->layout->user_read,
	};
	struct ez_group *opened;

	request.pmu = machine ? &machine->pmus[request.core] : NULL;
	for (unsigned i = 0; i < plan->slot_count; i++)
		if (plan->slots[i].group == group)
			plan->members[request.size++] = plan->slots[i].term;
	if (check_group(plan, &request) < 0 || ez_group_open(&request, &opened, plan->failure) < 0)
		return blame_owner(plan, request.refused);
	if (kept)
		*kept = opened;
	else
		ez_group_close(opened, false);
	return 0;
}

/* Whether the group would run with these terms. only_if_there: and without another counter. */
static int try_in(struct plan *plan, unsigned group, const struct ez_term *terms, unsigned count,
		  bool only_if_there)
{
	unsigned slot_count = plan->slot_count;
	int result = 0;

	for (unsigned i = 0; i < count; i++)
		join(plan, group, &terms[i]);
	if (plan->slot_count > slot_count)
		result = only_if_there ? EZPM_ERR_CONFLICT : open_group(plan, group, NULL);
	plan->slot_count = slot_count;
	return result;
}

/* Returns the first group that the terms fit in, which may be a new one; or an error. */
static int find_group(struct plan *plan, const struct ez_term *terms, unsigned count)
{
	for (int pass = 0; pass < 2; pass++)
		for (unsigned group = 0; group < plan->group_count; group++) {
			if (core_of(plan, group) != terms->core)
				continue;
			int result = plan->layout->multiplexed
					     ? try_in(plan, group, terms, count, pass == 0)
					     : 0;
			if (pass == 0 ? result == 0 : !may_fit_apart(result, plan->failure))
				return result < 0 ? result : (int)group;
		}
	int result = plan->layout->multiplexed
			     ? try_in(plan, plan->group_count, terms, count, false)
			     : 0;
	return result < 0 ? result : (int)plan->group_count++;
}

/* A formula that subtracts makes sense only over one and the same time. */
static unsigned subtotal_size(const struct ez_term *terms, const struct ez_term *end)
{
	unsigned size = 0;
	bool subtracts = false;

	for (; terms + size < end && terms[size].core == terms->core; size++)
		subtracts |= terms[size].weight < 0;
	return subtracts ? size : 1;
}

static int core_lacks(const struct plan *plan, const struct ez_term *term, const char *cause,
		      const char *remedy)
{
	ez_fail(plan->failure, EZPM_ERR_UNSUPPORTED, "%s", cause);
	ez_remedy(plan->failure, "%s", remedy);
	return blame_owner(plan, term);
}

/* Before Linux 5.13 a cache event goes to the first PMU, even if it names one with no caches. */
static int check_pmu_is_heeded(struct plan *plan, const struct ez_term *term)
{
	struct ez_term decoy = *term;

	decoy.native.config = (uint32_t)term->native.config | (uint64_t)PERF_TYPE_BREAKPOINT << 32;
	int result = try_in(plan, plan->group_count, &decoy, 1, false);
	if (result == 0 || result == EZPM_ERR_CONFLICT)
		return core_lacks(plan, term,
				  "this kernel cannot tell core types apart for a generic cache "
				  "event",
				  "Use the PMU's own name for it from 'ezpm list'");
	return result == EZPM_ERR_UNSUPPORTED ? 0 : result;
}

/* Returns 0, EZPM_ERR_UNSUPPORTED if the term's core type cannot count it, or another error. */
static int check_core_type(struct plan *plan, const struct ez_term *term)
{
	uint32_t type = term->native.type;

	if (!ez_layout_is_hybrid(plan->layout))
		return 0;
	/* Intel's driver would answer ENOMEM. */
	if (!ez_pmu_lists_cpus(&plan->layout->machine->pmus[term->core]))
		return core_lacks(plan, term, "every CPU that has this event is offline",
				  "Bring one back ('chcpu -e'), and start the program again");
	if (type != PERF_TYPE_HARDWARE && type != PERF_TYPE_HW_CACHE)
		return 0;

	/* Only the kernel knows which core types have a generic event. */
	int result = try_in(plan, plan->group_count, term, 1, false);
	if (result < 0 && result != EZPM_ERR_CONFLICT)
		return result;
	return type == PERF_TYPE_HW_CACHE ? check_pmu_is_heeded(plan, term) : 0;
}

/* The weights of SVE's FLOP events were fixed by the first lookup. */
static bool has_stale_weights(const struct ez_machine *machine, const struct ez_event *event)
{
	return machine && machine->sve_granules && event->quantity <= EZ_FLOPS_DOUBLE &&
	       machine->sve_granules != ez_sve_granules();
}

static int place_event(struct plan *plan, unsigned index)
{
	struct ez_layout *layout = plan->layout;
	const struct ez_event *event = plan->request->events[index];
	const struct ez_term *end = event->terms + event->term_count;
	uint32_t cores = 0;
	unsigned size;

	if (has_stale_weights(layout->machine, event))
		return core_lacks(plan, event->terms,
				  "this thread's SVE vector length differs from that at the first "
				  "lookup",
				  "Set the length before any call of libezpm");
	for (const struct ez_term *terms = event->terms; terms < end; terms += size) {
		size = subtotal_size(terms, end);
		int result = check_core_type(plan, terms);
		if (result == EZPM_ERR_UNSUPPORTED)
			continue;
		int group = result < 0 ? result : find_group(plan, terms, size);
		if (group < 0)
			return group;
		for (unsigned i = 0; i < size; i++)
			layout->links[layout->link_count++] = (struct ez_link){
				.name = event->name,
				.weight = terms[i].weight,
				.group = (uint16_t)group,
				.member = (uint16_t)join(plan, (unsigned)group, &terms[i]),
				.position = plan->request->positions[index],
				.ends_subtotal = i == size - 1,
			};
		cores |= 1U << terms->core;
	}
	if (!cores)
		return plan->failure->code;
	layout->covered_cores |= cores;
	layout->complete_cores &= cores;
	if (!layout->complete_cores)
		return ez_fail(plan->failure, EZPM_ERR_CONFLICT,
			       "no one core type has all of these events");
	return 0;
}

/* The kernel gives the lowest counters to the first members, and those are the sound ones. */
static void place_restricted_terms(struct plan *plan)
{
	const struct ez_machine *machine = plan->layout->machine;

	if (!machine || plan->layout->multiplexed)
		return;
	for (unsigned i = 0; i < plan->request->count; i++) {
		const struct ez_event *event = plan->request->events[i];

		for (const struct ez_term *term = event->terms;
		     term < event->terms + event->term_count; term++)
			if (ez_bad_counters_of(&machine->pmus[term->core], term) &&
			    check_core_type(plan, term) == 0)
				join(plan, (unsigned)find_group(plan, term, 1), term);
	}
}

static void close_groups(struct ez_layout *layout, bool inherited)
{
	while (layout->group_count > 0)
		ez_group_close(layout->groups[--layout->group_count], inherited);
}

static int follow_plan(struct plan *plan, bool multiplexed)
{
	struct ez_layout *layout = plan->layout;
	struct ez_options options = plan->request->options;
	int result = 0;

	close_groups(layout, false);
	plan->group_count = plan->slot_count = layout->link_count = 0;
	layout->complete_cores = UINT32_MAX;
	layout->multiplexed = multiplexed;
	layout->read_from_outside = options.thread != 0;
	layout->user_read = EZ_ARCH_READS_COUNTERS && layout->machine && options.user_read &&
			    (!options.thread || options.thread == ez_sys_thread_id()) &&
			    !multiplexed;

	place_restricted_terms(plan);
	for (unsigned i = 0; result == 0 && i < plan->request->count; i++)
		result = place_event(plan, i);
	while (result == 0 && layout->group_count < plan->group_count) {
		result =
			open_group(plan, layout->group_count, &layout->groups[layout->group_count]);
		layout->group_count += result == 0;
	}
	return result;
}

int ez_layout_open(struct ez_layout *layout, const struct ez_request *request,
		   struct ez_failure *failure)
{
	struct plan plan = {.layout = layout, .request = request, .failure = failure};
	size_t terms = 0;
	int result;

	if (request->events[0]->family == EZ_FAMILY_CORE &&
	    ez_machine_get(&layout->machine, failure) < 0)
		return failure->code;
	for (unsigned i = 0; i < request->count; i++)
		terms += request->events[i]->term_count;
	layout->links = ez_sys_allocate(terms * sizeof(*layout->links));
	layout->groups = ez_sys_allocate(terms * sizeof(struct ez_group *));
	plan.slots = ez_sys_allocate(terms * sizeof(*plan.slots));
	plan.members = ez_sys_allocate(terms * sizeof(struct ez_term *));

	if (layout->links && layout->groups && plan.slots && plan.members)
		result = follow_plan(&plan, false);
	else
		result = ez_fail_memory(failure);
	if (may_fit_apart(result, failure) && request->options.multiplex && layout->machine)
		result = follow_plan(&plan, true);
	free(plan.members);
	free(plan.slots);
	return result;
}

void ez_layout_close(struct ez_layout *layout, bool inherited)
{
	close_groups(layout, inherited);
	free(layout->groups);
	free(layout->links);
}
