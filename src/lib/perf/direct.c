#include "lib/perf/direct.h"

#include <stdlib.h>

struct ez_direct *ez_direct_new(unsigned counters, unsigned terms, uint64_t *sequence_slot)
{
	struct ez_direct *direct =
		ez_sys_allocate(sizeof(*direct) + counters * sizeof(*direct->counters));

	if (!direct)
		return NULL;
	direct->end = direct->counters + counters;
	direct->sequence_slot = sequence_slot;
	if (terms > 0 && !(direct->terms = ez_sys_allocate(terms * sizeof(*direct->terms)))) {
		free(direct);
		return NULL;
	}
	direct->terms_end = direct->terms;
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
	counter->anchor = page->lock;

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

bool ez_direct_anchor(struct ez_direct *direct, const struct ez_group *group,
		      struct ez_times *times)
{
	direct->anchor_sum = 0;
	for (unsigned i = 0; i < group->size; i++) {
		if (!copy_page(&group->members[i], &direct->counters[i], times))
			return false;
		direct->anchor_sum += direct->counters[i].anchor;
	}
	return ez_direct_holds(direct);
}

uint64_t ez_direct_total(const struct ez_direct_counter *counter, uint64_t raw)
{
	uint64_t sign = counter->mask ^ counter->mask >> 1;

	return counter->offset + ((raw & counter->mask) ^ sign) - sign;
}
