#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "ezpm.h"
#include "lib/lock.h"
#include "lib/names/query.h"
#include "lib/simulator.h"
#include "lib/sys.h"
#include "lib/text.h"
#include "lib/tool.h"

/* The first that knows a name decides. */
static const struct resolver {
	int (*resolve)(struct ez_query *query);
	bool is_replaceable; /* an event file may define its names for core types that lack them */
} resolvers[] = {
	{ez_resolve_portable, true},	 /* FP_OPS_RETIRED, PAPI_TOT_INS */
	{ez_resolve_generic, true},	 /* cycles, L1-dcache-loads, r01c0 */
	{ez_resolve_breakpoint, false},	 /* mem:0x4040a0/8:w */
	{ez_resolve_sysfs, false},	 /* cpu/event=0xc0/, slots */
	{ez_resolve_tracepoint, false},	 /* sched:sched_switch */
	{ez_resolve_defined, false},	 /* the names in event files */
	{ez_resolve_libpfm, false},	 /* skx::INST_RETIRED:ANY_P */
	{ez_resolve_plugin, false},	 /* io::bytes-written */
	{ez_resolve_other_alias, false}, /* tsc; late, since a server has 100 PMUs */
};

void ez_split_modifiers(const char *name, char *base, bool *user, bool *kernel)
{
	ez_lower(base, name, strnlen(name, EZ_MAX_NAME));
	*user = *kernel = false;
	for (size_t length = strlen(base), start;; length = start - 1) {
		for (start = length; start > 0 && strchr("uk", base[start - 1]);)
			start--;
		if (start == length || start < 2 || length - start > 2)
			return;
		bool after_terms = base[start - 1] == '/' && strchr(base, '/') < base + start - 1;
		if (!after_terms && (base[start - 1] != ':' || base[start - 2] == ':'))
			return;
		*user |= strchr(base + start, 'u') != NULL;
		*kernel |= strchr(base + start, 'k') != NULL;
		base[after_terms ? start : start - 1] = '\0';
		if (after_terms)
			return;
	}
}

static int run(struct ez_query *query, int (*resolve)(struct ez_query *))
{
	int outcome = resolve(query);

	if (query->file_error == -ENOTUNIQ) {
		ez_query_unsupported(query,
				     "the kernel has two events of this name that differ only in "
				     "letter case");
		return ez_remedy(query->failure,
				 "Rename one, or give its code, as in tracepoint/config=ID/");
	}
	if (query->file_error)
		return ez_fail_errno(query->failure, query->file_error, "read a file");
	if (outcome == EZ_RESOLVED && query->event.family == EZ_FAMILY_CORE)
		return ez_check_core_terms(query);
	return outcome;
}

static bool lacks_a_core_type(const struct ez_query *query)
{
	unsigned cores = 0;

	for (unsigned i = 0; i < query->event.term_count; i++)
		cores |= 1U << query->terms[i].core;
	return query->event.family == EZ_FAMILY_CORE && !query->by_code &&
	       cores != (1U << query->machine->pmu_count) - 1;
}

/* Only the kernel knows which of its rarer generic events it has for this CPU. */
static bool kernel_lacks(const struct ez_query *query)
{
	const struct ez_native *native = &query->terms[0].native;
	struct perf_event_attr attr = {.size = sizeof(attr),
				       .type = native->type,
				       .config = native->config,
				       .disabled = true,
				       .exclude_kernel = true};

	if (ez_is_made_up(query->machine) || query->event.must_count ||
	    !ez_machine_has_pmu(query->machine) ||
	    (native->type != PERF_TYPE_HARDWARE && native->type != PERF_TYPE_HW_CACHE))
		return false;
	int fd = ez_sys_perf_open(&attr, 0, -1);
	if (fd >= 0)
		ez_sys_close(fd);
	return fd == -ENOENT || fd == -EINVAL;
}

/* If no event file has the name, the built-in outcome stands. */
static int complete_from_files(struct ez_query *query, int built_in)
{
	const unsigned term_count = query->event.term_count;

	if (built_in < 0 && built_in != EZPM_ERR_UNSUPPORTED)
		return built_in;
	if (built_in < 0 || kernel_lacks(query))
		query->event.term_count = 0;
	else if (!lacks_a_core_type(query))
		return built_in;

	int outcome = run(query, ez_resolve_defined);
	if (outcome == EZ_NOT_MINE && built_in < 0)
		outcome = ez_refuse_unassigned(query);
	if (outcome != EZ_NOT_MINE)
		return outcome;
	if (built_in < 0)
		ez_mention_unread_lines(query);
	query->event.term_count = term_count;
	return built_in;
}

/* Accounts come first, so that a program which counts only these needs neither sysfs nor terms. */
static int ask_resolvers(struct ez_query *query)
{
	int outcome = ez_resolve_account(query);

	if (outcome != EZ_NOT_MINE)
		return outcome;
	if (!query->machine && ez_machine_get(&query->machine, query->failure) < 0)
		return query->failure->code;
	query->terms = ez_sys_allocate(sizeof(*query->terms) * EZ_MAX_CORE_PMUS * EZ_FORMULA_TERMS);
	if (!query->terms)
		return ez_fail_memory(query->failure);
	for (size_t i = 0; i < sizeof(resolvers) / sizeof(*resolvers); i++) {
		outcome = run(query, resolvers[i].resolve);
		if (outcome != EZ_NOT_MINE)
			return resolvers[i].is_replaceable ? complete_from_files(query, outcome)
							   : outcome;
	}
	return ez_refuse_unknown(query);
}

static int ask_simulator(struct ez_query *query)
{
	const int outcome = ez_resolve_in_simulator(query);

	return outcome == EZ_NOT_MINE ? ez_refuse_in_simulator(query, ask_resolvers(query))
				      : outcome;
}

/* The event, its terms and its name are one block. */
static int keep(const struct ez_query *query, struct ez_event **event)
{
	const unsigned count = query->event.term_count;
	const size_t length = strnlen(query->typed, EZ_MAX_NAME);
	struct {
		struct ez_event event;
		struct ez_term terms[];
	} *kept = ez_sys_allocate(sizeof(*kept) + count * sizeof(*kept->terms) + length + 1);

	if (!kept)
		return ez_fail_memory(query->failure);
	for (unsigned i = 0; i < count; i++)
		kept->terms[i] = query->terms[i];
	kept->event = query->event;
	kept->event.terms = kept->terms;
	kept->event.name = memcpy(kept->terms + count, query->typed, length);
	*event = &kept->event;
	return 0;
}

static int resolve(const char *name, const struct ez_machine *machine, bool simulated,
		   struct ez_event **event, struct ez_failure *failure)
{
	*event = NULL;
	const size_t size = strnlen(name, EZ_MAX_NAME) + 1;
	struct ez_query *query = ez_sys_allocate(sizeof(*query) + 2 * size);

	if (!query)
		return ez_fail_memory(failure);
	query->typed = name;
	query->base = query->room;
	query->machine = machine;
	query->failure = failure;
	query->event.quantity = EZ_QUANTITIES;
	ez_split_modifiers(name, query->base, &query->user, &query->kernel);
	query->vendor_name = memcpy(query->room + size, query->base, size);

	int code = simulated ? ask_simulator(query) : ask_resolvers(query);
	query->event.must_count &= query->user || !query->kernel; /* the loop is in user mode */
	if (code == EZ_RESOLVED)
		code = keep(query, event);
	free(query->terms);
	free(query);
	return code < 0 ? ez_subject(failure, name) : 0;
}

int ez_resolve(const char *name, const struct ez_machine *machine, struct ez_event **event,
	       struct ez_failure *failure)
{
	ez_lock();
	int result = resolve(name, machine, !machine && ez_is_simulated(), event, failure);
	ez_unlock();
	return result;
}

int ez_resolve_simulated(const char *name, struct ez_event **event, struct ez_failure *failure)
{
	ez_lock();
	int result = resolve(name, NULL, true, event, failure);
	ez_unlock();
	return result;
}
