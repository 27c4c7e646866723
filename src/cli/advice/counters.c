/*
 * No interface tells how many counters a PMU has, or which events have a fixed one or take two.
 * So this finds out how many copies of a plain event the kernel accepts beside each.
 */
#include "cli/advice/advice.h"

#define MOST_COUNTERS 32

/* In general counters. */
struct amount {
	unsigned idle; /* on a PMU that nobody else uses */
	unsigned now;
};

struct demand {
	struct amount available, needed;
	unsigned restricted, sound; /* what events with bad counters need, and what is left them */
	unsigned watchdog;	    /* what a cycle event takes of an idle PMU */
};

/* An event that any general counter takes, and no fixed one. Its config is 0 if none is known. */
static struct ez_term filler_for(const struct ez_core_pmu *pmu)
{
	static const uint64_t codes[EZ_VENDORS] = {
		[EZ_VENDOR_INTEL] = 0xc5, [EZ_VENDOR_AMD] = 0xc3, [EZ_VENDOR_ARM] = 0x10};

	return (struct ez_term){.native = {.type = pmu->type,
					   .config = codes[pmu->cpu.vendor],
					   .exclude_kernel = true}};
}

/* How many fillers fit beside the term, which may be null. */
static struct amount room_beside(const struct ez_core_pmu *pmu, const struct ez_term *term)
{
	const struct ez_term filler = filler_for(pmu), *terms[MOST_COUNTERS + 1] = {term};
	unsigned size = term != NULL;
	struct amount room = {0};
	struct ez_failure failure;

	while (room.idle < MOST_COUNTERS) {
		terms[size++] = &filler;
		const int result = ez_try_group(pmu, terms, size, &failure);
		if (result < 0 && failure.error != EZ_COUNTERS_TAKEN &&
		    failure.error != EZ_ON_BAD_COUNTER)
			break;
		room.idle++;
		room.now += result == 0 || failure.error == EZ_ON_BAD_COUNTER;
	}
	return room;
}

static bool is_first_use(const struct ez_event *const *events, unsigned position,
			 const struct ez_term *term)
{
	for (unsigned i = 0; i <= position; i++)
		for (unsigned t = 0; t < events[i]->term_count; t++) {
			const struct ez_term *other = &events[i]->terms[t];

			if (other->core == term->core &&
			    ez_same_native(&other->native, &term->native))
				return i == position && other == term;
		}
	return true;
}

static unsigned taken(unsigned available, unsigned left)
{
	return left < available ? available - left : 0;
}

static struct demand measure(const struct ez_core_pmu *pmu, unsigned core,
			     const struct ez_event *const *events, unsigned count)
{
	struct demand demand = {.available = room_beside(pmu, NULL),
				.watchdog = pmu->cpu.vendor == EZ_VENDOR_AMD};
	uint32_t bad = 0;

	for (unsigned i = 0; i < count; i++)
		for (unsigned t = 0;
		     events[i]->family == EZ_FAMILY_CORE && t < events[i]->term_count; t++) {
			const struct ez_term *term = &events[i]->terms[t];

			if (term->core != core || !is_first_use(events, i, term))
				continue;
			struct amount left = room_beside(pmu, term);
			unsigned idle = taken(demand.available.idle, left.idle);
			unsigned now = taken(demand.available.now, left.now);

			demand.needed.idle += idle;
			demand.needed.now += now > idle ? now : idle;
			demand.restricted += ez_bad_counters_of(pmu, term) ? idle : 0;
			bad |= ez_bad_counters_of(pmu, term);
		}
	for (unsigned counter = 0; counter < demand.available.idle; counter++)
		demand.sound += !(bad >> counter & 1);
	return demand;
}

static enum ez_counter_holder explain(const struct demand *demand, struct ez_failure *failure)
{
	const struct amount *needed = &demand->needed, *available = &demand->available;
	unsigned in_use = available->idle - available->now;

	if (demand->restricted > demand->sound && demand->sound < available->idle) {
		ez_cause(
			failure,
			"the set needs %u general counters of a kind that this CPU has only %u of; "
			"its other %u would miscount, and the kernel does not know",
			demand->restricted, demand->sound, available->idle - demand->sound);
		return EZ_NO_HOLDER;
	}
	if (failure->error != EZ_COUNTERS_TAKEN && failure->error != EZ_ON_BAD_COUNTER) {
		ez_cause(failure, "%s: the set needs %u general counters, and this CPU has %u",
			 failure->cause, needed->idle, available->idle);
		return EZ_NO_HOLDER;
	}

	bool is_pushed_off_fixed = needed->now > needed->idle;
	unsigned usable = failure->error == EZ_ON_BAD_COUNTER ? demand->sound : available->idle;
	failure->error = EZ_COUNTERS_TAKEN; /* the shortage may pass */
	if (ez_watchdog_is_on() && (is_pushed_off_fixed || demand->watchdog) &&
	    needed->idle + in_use <= available->idle + demand->watchdog &&
	    (usable == available->idle || demand->restricted + in_use <= usable)) {
		ez_cause(failure,
			 "the NMI watchdog holds a counter, so the set needs %u general "
			 "counters, and this CPU has %u that it can use",
			 needed->now + demand->watchdog, usable);
		return EZ_WATCHDOG;
	}
	ez_cause(failure,
		 "counters are taken by other pinned events (a system-wide perf or monitoring "
		 "agent): the set needs %u general counters, and %u of this CPU's %u are free",
		 needed->now ? needed->now : 1, taken(usable, in_use), usable);
	return EZ_OTHER_USERS;
}

enum ez_counter_holder ez_find_counter_holder(const struct ez_event *const *events, unsigned count,
					      struct ez_failure *failure)
{
	const struct ez_machine *machine;
	struct ez_failure ignored;
	struct demand tightest = {0};

	/* Without an errno, the conflict is not about room. Nothing shows the host's room. */
	if (!failure->error || failure->error == EZ_NO_HOST_COUNTER ||
	    ez_machine_get(&machine, &ignored) < 0)
		return EZ_NO_HOLDER;
	for (unsigned core = 0; core < machine->pmu_count; core++) {
		if (!filler_for(&machine->pmus[core]).native.config)
			continue;
		struct demand demand = measure(&machine->pmus[core], core, events, count);

		if (demand.available.idle == MOST_COUNTERS)
			continue; /* the kernel answered EBUSY before it looked at the groups */
		if (!tightest.available.idle || demand.needed.now + tightest.available.now >
							tightest.needed.now + demand.available.now)
			tightest = demand;
	}
	if (tightest.available.idle)
		return explain(&tightest, failure);
	return failure->error == EZ_COUNTERS_TAKEN ? EZ_OTHER_USERS : EZ_NO_HOLDER;
}
