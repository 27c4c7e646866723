#include "cli/record/inherited.h"

#include <sys/syscall.h>
#include <unistd.h>

#include "common/lists.h"

struct rec_inherited {
	const struct ez_event *event;
	int descriptors[]; /* by term; -1 where a core type lacks it */
};

/* Events that have a term in common share its counter, as they do in the library's sets. */
static struct counter {
	const struct ez_term *term;
	bool is_core;
	int descriptor;
} * counters;
static size_t counter_count;

/* Each core type's counters are one group. Intel's top-down events open only in that way. */
static int open_term(const struct ez_term *term, bool is_core, pid_t child)
{
	const struct ez_native *native = &term->native;
	const struct ez_machine *machine;
	struct ez_failure failure;
	int leader = -1;

	for (size_t i = counter_count; i-- > 0;) {
		if (counters[i].is_core != is_core || counters[i].term->core != term->core)
			continue;
		if (ez_same_native(&counters[i].term->native, native))
			return counters[i].descriptor;
		leader = is_core ? counters[i].descriptor : -1;
	}
	const bool has_pmu = is_core && ez_machine_get(&machine, &failure) == 0;
	struct perf_event_attr attributes =
		ez_attributes_of(native, has_pmu ? &machine->pmus[term->core] : NULL);
	attributes.inherit = 1;
	attributes.disabled = leader < 0;
	attributes.enable_on_exec = leader < 0;
	const int descriptor = (int)syscall(SYS_perf_event_open, &attributes, child, -1, leader,
					    PERF_FLAG_FD_CLOEXEC);
	if (descriptor >= 0)
		*EZ_APPEND(counters, counter_count) = (struct counter){term, is_core, descriptor};
	return descriptor;
}

bool rec_open_restricted(const struct ez_event *event, pid_t child)
{
	const struct ez_machine *machine;
	struct ez_failure failure;
	bool is_restricted = false;

	if (event->family != EZ_FAMILY_CORE || ez_machine_get(&machine, &failure) != 0)
		return false;
	for (const struct ez_term *term = event->terms; term < event->terms + event->term_count;
	     term++) {
		if (!ez_bad_counters_of(&machine->pmus[term->core], term))
			continue;
		is_restricted = true;
		open_term(term, true, child);
	}
	return is_restricted;
}

struct rec_inherited *rec_open_inherited(const struct ez_event *event, pid_t child,
					 struct ez_failure *failure)
{
	struct rec_inherited *self =
		ez_need(malloc(sizeof(*self) + event->term_count * sizeof(*self->descriptors)));
	const bool is_core = event->family == EZ_FAMILY_CORE;
	bool has_counter = false;

	self->event = event;
	for (unsigned i = 0; i < event->term_count; i++) {
		self->descriptors[i] = open_term(&event->terms[i], is_core, child);
		const int error = self->descriptors[i] < 0 ? errno : 0;
		has_counter |= !error;
		if (error)
			ez_fail_errno(failure, -error, "open a counter for the whole run");
		if (error && error != ENOENT) {
			has_counter = false;
			break;
		}
	}
	if (has_counter)
		return self;
	free(self);
	return NULL;
}

bool rec_close_inherited(struct rec_inherited *self, uint64_t *count)
{
	const struct ez_event *event = self->event;
	uint64_t running[EZ_MAX_CORE_PMUS] = {0}, enabled = UINT64_MAX, covered = 0;
	uint32_t cores = 0;
	int64_t sum = 0;

	for (unsigned i = 0; i < event->term_count; i++) {
		const struct ez_term *term = &event->terms[i];
		struct {
			uint64_t value, enabled, running;
		} reading;
		if (read(self->descriptors[i], &reading, sizeof(reading)) != sizeof(reading))
			reading = (__typeof__(reading)){.enabled = UINT64_MAX};
		sum += term->weight * (int64_t)reading.value;
		enabled = reading.enabled < enabled ? reading.enabled : enabled;
		if (!(cores >> term->core & 1) || reading.running < running[term->core])
			running[term->core] = reading.running;
		cores |= 1U << term->core;
	}
	for (unsigned core = 0; core < EZ_MAX_CORE_PMUS; core++)
		covered += running[core];
	*count = sum < 0 ? 0 : (uint64_t)sum;
	free(self);
	/* The groups of a hybrid CPU start one after the other, so their clocks differ a little. */
	return enabled > 0 && covered + (cores & (cores - 1) ? enabled / 1000 : 0) >= enabled;
}
