#include "lib/set.h"

#include "lib/warning.h"
#include <errno.h>
#include <stdlib.h>

static const struct ez_source *const sources[EZ_FAMILIES] = {
	[EZ_FAMILY_PLUGIN] = &ez_plugin_source,
	[EZ_FAMILY_KERNEL] = &ez_perf_source,
	[EZ_FAMILY_ACCOUNT] = &ez_account_source,
	[EZ_FAMILY_CORE] = &ez_perf_source,
};

struct ez_options ez_options_from_environment(void)
{
	return (struct ez_options){
		.multiplex = ez_setting("EZPM_MULTIPLEX", false),
		.user_read = ez_setting("EZPM_USER_READ", true),
	};
}

static bool read_together(const struct ez_event *first, const struct ez_event *second)
{
	return first->family == second->family && first->domain == second->domain;
}

static bool leads_a_part(const struct ez_event *const *events, unsigned position)
{
	for (unsigned i = 0; i < position; i++)
		if (read_together(events[i], events[position]))
			return false;
	return true;
}

static struct ez_set *allocate(const struct ez_event *const *events, unsigned count)
{
	size_t head = sizeof(struct ez_set);

	for (unsigned i = 0; i < count; i++)
		head += leads_a_part(events, i) * sizeof(struct ez_set_part);

	struct ez_set *set = ez_sys_allocate(head + count * (sizeof(double) + 1));
	if (set) {
		set->size = count;
		set->coverage = (double *)((char *)set + head);
	}
	return set;
}

static int open_part(struct ez_set *set, const struct ez_event *const *events, unsigned leader,
		     struct ez_options options, struct ez_failure *failure)
{
	struct ez_set_part *part = &set->parts[set->part_count];
	unsigned char *positions = (unsigned char *)(set->coverage + set->size);
	struct ez_request request = {.options = options};

	for (unsigned i = 0; i < set->part_count; i++)
		positions += set->parts[i].size;
	for (unsigned i = leader; i < set->size; i++)
		if (read_together(events[i], events[leader])) {
			positions[request.count] = (unsigned char)i;
			request.events[request.count++] = events[i];
		}
	*part = (struct ez_set_part){sources[events[leader]->family], NULL, request.count,
				     positions};

	int result = part->source->open(&request, &part->reader, failure);
	if (result < 0)
		return result;
	set->part_count++;
	set->multiplexed |= part->reader->multiplexed;
	set->direct = request.count == set->size ? part->reader->direct : NULL;
	return 0;
}

static unsigned most_descriptors(const struct ez_event *const *events, unsigned count)
{
	unsigned descriptors = 1;

	for (unsigned i = 0; i < count; i++)
		descriptors += events[i]->term_count + (events[i]->family == EZ_FAMILY_PLUGIN);
	return descriptors;
}

int ez_set_open(const struct ez_event *const *events, unsigned count, struct ez_options options,
		struct ez_set **opened, struct ez_failure *failure)
{
	struct ez_set *set = allocate(events, count);

	if (!set)
		return ez_fail_memory(failure);
	for (enum ez_family family = 0; family < EZ_FAMILIES; family++)
		for (unsigned i = 0; i < count; i++) {
			if (events[i]->family != family || !leads_a_part(events, i) ||
			    open_part(set, events, i, options, failure) == 0)
				continue;
			ez_set_close(set, false);
			if (failure->error == -EMFILE)
				ez_fail_descriptors(failure, most_descriptors(events, count));
			return failure->code;
		}
	*opened = set;
	return 0;
}

void ez_set_close(struct ez_set *set, bool inherited)
{
	if (!set)
		return;
	for (unsigned i = set->part_count; i-- > 0;)
		set->parts[i].source->close(set->parts[i].reader, inherited);
	free(set);
}

int ez_set_begin(struct ez_set *set, struct ez_failure *failure)
{
	const struct ez_set_part *part = set->parts;

	/* The last is a tail call, so that less of the way back is counted. */
	for (const struct ez_set_part *last = part + set->part_count - 1; part < last; part++)
		if (part->source->begin(part->reader, failure) < 0)
			return failure->code;
	return part->source->begin(part->reader, failure);
}

/* Not inlined, so that its arrays are no part of the stack while counters still run. */
__attribute__((noinline)) static int collect(struct ez_set *set, uint64_t unread_parts,
					     unsigned long *counts, struct ez_failure *failure)
{
	bool failed = unread_parts != 0;

	for (unsigned p = 0; p < set->part_count; p++) {
		const struct ez_set_part *part = &set->parts[p];
		bool was_read = !(unread_parts >> p & 1);
		unsigned long part_counts[EZPM_MAX_EVENTS];
		double coverage[EZPM_MAX_EVENTS];

		for (unsigned i = 0; i < part->size; i++) {
			part_counts[i] = 0;
			coverage[i] = was_read;
		}
		if (was_read)
			failed |= part->source->collect(part->reader, part_counts, coverage,
							failure) < 0;
		for (unsigned i = 0; i < part->size; i++) {
			counts[part->positions[i]] = part_counts[i];
			set->coverage[part->positions[i]] = coverage[i];
		}
	}
	return failed ? failure->code : 0;
}

int ez_set_end(struct ez_set *set, unsigned long *counts, struct ez_failure *failure)
{
	uint64_t unread_parts = 0;

	for (unsigned p = set->part_count; p-- > 0;)
		if (set->parts[p].source->end(set->parts[p].reader, failure) < 0)
			unread_parts |= UINT64_C(1) << p;
	return collect(set, unread_parts, counts, failure);
}
