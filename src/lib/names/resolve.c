#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "ezpm.h"
#include "lib/names/query.h"
#include "lib/text.h"

const struct ez_account_name ez_account_names[EZ_ACCOUNTS + 1] = {
	[EZ_WALL_CLOCK] = {"wall-clock", "duration_time"},
	[EZ_TASK_CLOCK] = {"task-clock", NULL},
	[EZ_PAGE_FAULTS] = {"page-faults", "faults"},
	[EZ_MINOR_FAULTS] = {"minor-faults", NULL},
	[EZ_MAJOR_FAULTS] = {"major-faults", NULL},
	[EZ_CONTEXT_SWITCHES] = {"context-switches", "cs"},
};

static int resolve_account(struct ez_query *query)
{
	for (enum ez_account account = 0; account < EZ_ACCOUNTS; account++) {
		const struct ez_account_name *known = &ez_account_names[account];

		if (!ez_query_matches(query, query->base, known->name) &&
		    !ez_query_matches(query, query->base, known->short_name))
			continue;
		/* A modifier asks for perf's counter of the same name. */
		if (account != EZ_WALL_CLOCK && (query->user || query->kernel))
			break;
		query->event.family = EZ_FAMILY_ACCOUNT;
		query->event.account = account;
		query->event.unit = account <= EZ_TASK_CLOCK ? "ns" : NULL;
		return ez_query_refuse_modes(query);
	}
	return EZ_NOT_MINE;
}

/* Takes :u, :k, :uk and :u:k off the end, and the same after the slash of pmu/terms/. */
static void strip_modifiers(struct ez_query *query)
{
	char *base = query->base;

	for (size_t length = strlen(base), start;; length = start - 1) {
		for (start = length; start > 0 && strchr("uk", base[start - 1]);)
			start--;
		if (start == length || start < 2 || length - start > 2)
			return;
		bool after_terms = base[start - 1] == '/' && strchr(base, '/') < base + start - 1;
		if (!after_terms && (base[start - 1] != ':' || base[start - 2] == ':'))
			return;
		query->user |= strchr(base + start, 'u') != NULL;
		query->kernel |= strchr(base + start, 'k') != NULL;
		base[after_terms ? start : start - 1] = '\0';
		if (after_terms)
			return;
	}
}

static int try_resolvers(struct ez_query *query)
{
	static int (*const resolvers[])(struct ez_query *) = {
		ez_resolve_portable, ez_resolve_generic,    ez_resolve_breakpoint,
		ez_resolve_sysfs,    ez_resolve_tracepoint, ez_resolve_libpfm,
	};
	/* The accounts need no look at the machine, and share no name with the portable ones. */
	int result = resolve_account(query);

	if (result == EZ_NOT_MINE && !query->machine &&
	    ez_machine_get(&query->machine, query->failure) < 0)
		return query->failure->code;
	for (size_t i = 0; result == EZ_NOT_MINE && i < sizeof(resolvers) / sizeof(*resolvers);
	     i++) {
		result = resolvers[i](query);
		if (query->file_error == -ENOTUNIQ)
			return ez_query_refuse(
				query,
				"the kernel has two events of this name that differ only in letter "
				"case: rename one, or give its code, as in tracepoint/config=ID/");
		if (query->file_error)
			return ez_fail_errno(query->failure, query->file_error, "read a file");
	}
	return result;
}

static const char *typing_hint(const struct ez_query *query)
{
	const char *tail = query->text + strnlen(query->text, strlen(query->nearest));
	char head[sizeof(query->nearest)];

	for (const char *next = query->text; *next && *next != '/'; next++) {
		if (strchr(",*?{", *next) || ez_is_blank(*next))
			return "A name has no commas, blanks or wildcards inside: look up each "
			       "event by itself";
		if ((unsigned char)*next < ' ' || (unsigned char)*next > '~')
			return "The name holds a character that is not plain ASCII: type it again";
	}
	ez_lower(head, query->text, (size_t)(tail - query->text));
	if (ez_same_name(head, query->nearest) && tail[0] == ':' && tail[1] &&
	    !tail[strspn(tail, ":ukhpgsdiweb")])
		return "Of perf's modifiers, only u and k work here";
	if (query->hint)
		return query->hint;
	if (query->nearest_distance > 3 && strchr(query->base, ':') && !strstr(query->base, "::"))
		return "A tracepoint needs tracefs mounted and readable, and a plug-in's prefix "
		       "takes two colons; 'ezpm list' shows all events";
	return "'ezpm list' shows all events";
}

static int unknown(struct ez_query *query)
{
	const char *name = query->base;

	query->suggesting = true;
	query->nearest_distance = SIZE_MAX;
	int result = try_resolvers(query);
	if (result == EZ_NOT_MINE)
		result = ez_resolve_elsewhere(query);
	if (result != EZ_NOT_MINE)
		return result;

	/* 'perf list' has these too. */
	if (strcmp(name, "user_time") == 0 || strcmp(name, "system_time") == 0)
		return ez_query_refuse(query,
				       "the kernel splits CPU time between the modes only by "
				       "estimate: count task-clock, or cycles:u and cycles:k");
	if (strcmp(name, "dummy") == 0 || strcmp(name, "bpf-output") == 0)
		return ez_query_add_kernel(query,
					   (struct ez_native){.type = PERF_TYPE_SOFTWARE,
							      .config = PERF_COUNT_SW_DUMMY},
					   1);
	return ez_fail(query->failure, EZPM_ERR_UNKNOWN_EVENT, "no such event%s%s. %s",
		       query->nearest[0] ? "; the nearest name is " : "", query->nearest,
		       typing_hint(query));
}

/* Kernels leave some events out of sysfs, so a code that no core type lists is taken on trust. */
static bool is_trusted(const struct ez_query *query)
{
	for (unsigned i = 0; i < query->event.term_count; i++)
		if (!ez_pmu_disowns(&query->machine->pmus[query->terms[i].core],
				    query->terms[i].native.config))
			return false;
	return query->by_code;
}

/* However an event was spelled, the kernel may open it and never give a true count. */
static int check_core_terms(struct ez_query *query)
{
	unsigned kept = 0;

	if (is_trusted(query))
		return 0;
	for (unsigned i = 0; i < query->event.term_count; i++) {
		const struct ez_native *native = &query->terms[i].native;
		const struct ez_core_pmu *pmu = &query->machine->pmus[query->terms[i].core];
		bool cache = native->type == PERF_TYPE_HW_CACHE;
		bool raw = !cache && native->type != PERF_TYPE_HARDWARE;
		uint64_t intel =
			raw && pmu->cpu.vendor == EZ_VENDOR_INTEL ? native->config & 0xffff : 0;

		if ((query->only_pmu && pmu != query->only_pmu) ||
		    ((raw || cache) &&
		     ez_pmu_disowns(pmu, raw ? native->config : EZ_ARM_L1D_CACHE)))
			continue;
		if ((intel & 0xf8ff) == 0x8000)
			return ez_query_refuse(
				query, "Intel's top-down metrics are rounded shares of 'slots', "
				       "and not counts. Use 'perf stat --topdown', or count "
				       "'slots' and the events behind them");
		if (native->config1 && (intel == 0x01cd || intel == 0x05d0))
			return ez_query_refuse(query,
					       "Intel's load-latency event only samples, and would "
					       "count 0: use 'perf mem', or count LOADS_RETIRED");
		query->terms[kept++] = query->terms[i];
	}
	query->event.term_count = kept;
	return kept > 0 ? 0 : ez_query_refuse_absent(query);
}

static int keep(const struct ez_query *query, const char *name, struct ez_event **kept)
{
	size_t terms_size = query->event.term_count * sizeof(struct ez_term);
	struct ez_event *event = ez_sys_allocate(sizeof(*event) + terms_size + strlen(name) + 1);

	if (!event)
		return ez_fail_memory(query->failure);
	*event = query->event;
	event->terms = memcpy(event + 1, query->terms, terms_size);
	event->name = memcpy((char *)(event + 1) + terms_size, name, strlen(name) + 1);
	*kept = event;
	return 0;
}

int ez_resolve(const char *name, const struct ez_machine *machine, struct ez_event **event,
	       struct ez_failure *failure)
{
	/* Too large for the small stacks that some threads have. */
	struct ez_query *query = ez_sys_allocate(sizeof(*query));

	if (!query)
		return ez_fail_memory(failure);
	query->machine = machine;
	query->failure = failure;
	query->event.quantity = EZ_QUANTITIES;
	ez_lower(query->text, name, strnlen(name, EZ_MAX_NAME));
	memcpy(query->base, query->text, sizeof(query->base));
	strip_modifiers(query);

	int result = try_resolvers(query);
	if (result == EZ_NOT_MINE)
		result = unknown(query);
	if (result == 0 && query->event.family == EZ_FAMILY_CORE)
		result = check_core_terms(query);
	if (result == 0)
		result = keep(query, name, event);
	free(query);
	return result < 0 ? ez_subject(failure, name) : 0;
}
