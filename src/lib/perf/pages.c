/* The mapped pages: where the fast path is anchored, and what is left when the anchor is gone. */
#include "lib/perf/perf.h"

struct page_times {
	uint64_t enabled, running;
};

void ez_perf_drop_anchor(struct ez_perf *perf)
{
	static const uint32_t never_one;

	perf->home = NULL;
	perf->direct->counters[0] = (struct ez_direct_counter){.lock = &never_one, .anchor = 1};
}

static bool counters_are_the_events(const struct ez_perf *perf)
{
	for (unsigned i = 0; i < perf->link_count; i++)
		if (perf->links[i].weight != 1 || perf->links[i].member != perf->links[i].event)
			return false;
	return true;
}

int ez_perf_prepare_direct(struct ez_perf *perf, struct ez_failure *failure)
{
	size_t room = 0;

	for (unsigned g = 0; g < perf->group_count; g++) {
		const struct ez_group *group = perf->groups[g];

		for (unsigned i = 0; i < group->size; i++)
			if (!group->members[i].page)
				return 0;
		room = group->size > room ? group->size : room;
	}
	perf->direct = ez_sys_allocate(sizeof(struct ez_direct) +
				       room * (sizeof(struct ez_direct_counter) + sizeof(long)));
	if (!perf->direct)
		return ez_fail_memory(failure);
	perf->direct_counts = (unsigned long *)&perf->direct->counters[room];
	ez_perf_drop_anchor(perf);
	if (counters_are_the_events(perf))
		perf->reader.direct = perf->direct;
	return 0;
}

bool ez_perf_may_be_off(struct ez_perf *perf)
{
	uint32_t earlier = perf->leader_locks;
	bool running = false;

	perf->leader_locks = 0;
	for (unsigned g = 0; g < perf->group_count; g++) {
		const volatile struct perf_event_mmap_page *page = perf->groups[g]->members[0].page;

		if (!page)
			return true;
		perf->leader_locks += page->lock;
		running |= page->index != 0;
	}
	return !running && perf->leader_locks != earlier;
}

/* Fails if the counter is off the PMU or hidden from user space, or if the page is changing. */
static bool copy_page(const volatile struct perf_event_mmap_page *page,
		      struct ez_direct_counter *counter, struct page_times *times)
{
	counter->lock = &page->lock;
	counter->anchor = page->lock;

	uint32_t index = page->index;
	unsigned width = page->pmc_width;
	if (!page->cap_user_rdpmc || index == 0 || !ez_arch_can_read(index - 1) || width < 1 ||
	    width > 64)
		return false;
	counter->number = index - 1;
	counter->mask = UINT64_MAX >> (64 - width);
	counter->offset = (uint64_t)page->offset;
	*times = (struct page_times){page->time_enabled, page->time_running};
	return ez_direct_holds(counter);
}

static uint64_t total_at(const struct ez_direct_counter *counter, uint64_t raw)
{
	uint64_t sign = counter->mask ^ counter->mask >> 1;

	return counter->offset + ((raw & counter->mask) ^ sign) - sign;
}

/* A thread that moves to another core type just before a read could fault on the counter. */
static bool is_confined_to(const struct ez_core_pmu *pmu)
{
	struct ez_cpu_mask allowed;

	if (ez_sys_affinity(&allowed) < 0)
		return false;
	for (size_t i = 0; i < sizeof(allowed.words) / sizeof(allowed.words[0]); i++)
		if (allowed.words[i] & ~pmu->cpus.words[i])
			return false;
	return true;
}

static bool anchor_on(struct ez_perf *perf, struct ez_group *group)
{
	struct ez_direct *direct = perf->direct;
	struct page_times times = {0};

	if (!(perf->complete_cores >> group->core & 1))
		return false;
	/* The leader comes first, so that its lock also vouches for the affinity. */
	for (unsigned i = 0; i < group->size; i++)
		if (!copy_page(group->members[i].page, &direct->counters[i], &times))
			return false;
	if (ez_perf_is_hybrid(perf) && !is_confined_to(&perf->machine->pmus[group->core]))
		return false;
	direct->end = direct->counters + group->size;
	group->start->enabled = times.enabled;
	group->start->running = times.running;
	perf->home = group;
	return true;
}

bool ez_perf_anchor(struct ez_perf *perf)
{
	for (unsigned g = 0; g < perf->group_count; g++)
		if (anchor_on(perf, perf->groups[g]))
			return true;
	ez_perf_drop_anchor(perf);
	return false;
}

bool ez_perf_read_pages(struct ez_perf *perf)
{
	struct ez_group *group = perf->home;
	struct page_times times = {0};
	bool readable = !ez_perf_is_hybrid(perf); /* other core types have no counter here */

	for (unsigned i = 0; i < group->size; i++) {
		const struct ez_direct_counter *anchored = &perf->direct->counters[i];
		struct ez_direct_counter now;

		readable = readable && copy_page(group->members[i].page, &now, &times);
		if (readable) {
			ez_arch_fence();
			group->stop->counters[i].value = total_at(&now, ez_arch_read(now.number));
			readable = ez_direct_holds(&now);
		}
		group->start->counters[i].value = total_at(anchored, anchored->start);
	}
	/* The times date from the page's last update, and both have run on since. */
	group->stop->enabled = times.enabled + 1;
	group->stop->running = times.running + 1;
	return readable;
}
