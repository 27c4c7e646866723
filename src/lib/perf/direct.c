#include "lib/perf/direct.h"

#include <stdlib.h>

/* Whether counter n of the group is the set's event n, and nothing else. */
static bool is_plain(const struct ez_layout *layout, unsigned group)
{
	unsigned n = 0;

	for (unsigned i = 0; i < layout->link_count; i++) {
		const struct ez_link *link = &layout->links[i];

		if (link->group != group)
			continue;
		if (link->weight != 1 || link->member != n || link->position != n)
			return false;
		n++;
	}
	return true;
}

static bool add_terms(struct ez_direct *direct, const struct ez_layout *layout, unsigned group)
{
	struct ez_direct_term *term = ez_sys_allocate(layout->link_count * sizeof(*term));

	if (!term)
		return false;
	direct->terms = term;
	for (unsigned i = 0; i < layout->link_count; i++) {
		const struct ez_link *link = &layout->links[i];

		if (link->group != group)
			continue;
		if (term > direct->terms && term[-1].position == link->position)
			term[-1].ends_event = false;
		*term++ = (struct ez_direct_term){&direct->counters[link->member], link->weight,
						  link->position, true};
	}
	direct->terms_end = term;
	return true;
}

struct ez_direct *ez_direct_new(const struct ez_layout *layout, unsigned group)
{
	unsigned size = layout->groups[group]->size;
	struct ez_direct *direct =
		ez_sys_allocate(sizeof(*direct) + size * sizeof(*direct->counters));

	if (!direct || (!is_plain(layout, group) && !add_terms(direct, layout, group))) {
		free(direct);
		return NULL;
	}
	direct->end = direct->counters + size;
	if (ez_layout_is_hybrid(layout))
		direct->sequence_slot = ez_sys_sequence_slot();
	return direct;
}

void ez_direct_free(struct ez_direct *direct)
{
	if (direct)
		free(direct->terms);
	free(direct);
}

static bool copy_page(const struct ez_member *member, struct ez_direct_counter *counter,
		      struct ez_times *times)
{
	const volatile struct perf_event_mmap_page *page = member->page;

	counter->lock = (const uint32_t *)&page->lock;
	counter->saved_lock = page->lock;

	uint32_t index = page->index;
	unsigned width = page->pmc_width;
	if (!page->cap_user_rdpmc || index == 0 || !ez_arch_can_read(index - 1) || width < 1 ||
	    width > 64 || ez_is_bad_counter(member, index - 1))
		return false;
	counter->number = index - 1;
	counter->mask = UINT64_MAX >> (64 - width);
	counter->offset = (uint64_t)page->offset;
	*times = (struct ez_times){page->time_enabled, page->time_running};
	return true;
}

bool ez_direct_save_locks(struct ez_direct *direct, const struct ez_group *group,
			  struct ez_times *times)
{
	direct->saved_lock_sum = 0;
	for (unsigned i = 0; i < group->size; i++) {
		if (!copy_page(&group->members[i], &direct->counters[i], times))
			return false;
		direct->saved_lock_sum += direct->counters[i].saved_lock;
	}
	return ez_direct_holds(direct);
}

uint64_t ez_direct_total(const struct ez_direct_counter *counter, uint64_t raw)
{
	uint64_t sign = counter->mask ^ counter->mask >> 1;

	return counter->offset + ((raw & counter->mask) ^ sign) - sign;
}
