/* What the resolvers share. */
#include "lib/names/query.h"

#include <errno.h>
#include <string.h>

#include "ezpm.h"
#include "lib/text.h"

bool ez_may_use_pmu(const struct ez_machine *machine, const char *pmu)
{
	enum ez_vendor vendor = machine->pmus[0].cpu.vendor;

	if (!ez_is_made_up(machine) || ez_is_among(pmu, "software tracepoint"))
		return true;
	return strcmp(pmu, "msr") == 0 && (vendor == EZ_VENDOR_INTEL || vendor == EZ_VENDOR_AMD);
}

static void add_term(struct ez_query *query, unsigned core, struct ez_native native, int weight)
{
	query->terms[query->event.term_count++] =
		(struct ez_term){.native = native, .weight = weight, .core = core};
}

void ez_query_add_core(struct ez_query *query, unsigned core, struct ez_native native, int weight)
{
	/* With several PMUs, the kernel would give a plain raw code to just one of them. */
	if (native.type == PERF_TYPE_RAW && query->machine->pmu_count > 1)
		native.type = query->machine->pmus[core].type;
	native.exclude_user = query->kernel && !query->user;
	native.exclude_kernel = !query->kernel;
	query->event.family = EZ_FAMILY_CORE;
	add_term(query, core, native, weight);
}

int ez_query_check_both_modes(struct ez_query *query)
{
	if (query->user == query->kernel)
		return EZ_RESOLVED;
	ez_query_unsupported(query, "it cannot tell user mode from kernel mode");
	return ez_remedy(query->failure, "Leave out the :%c", query->user ? 'u' : 'k');
}

static bool happens_only_in_kernel(struct ez_native native)
{
	return native.type == PERF_TYPE_TRACEPOINT ||
	       (native.type == PERF_TYPE_SOFTWARE &&
		(native.config == PERF_COUNT_SW_CONTEXT_SWITCHES ||
		 native.config == PERF_COUNT_SW_CPU_MIGRATIONS ||
		 native.config == EZ_SW_CGROUP_SWITCHES));
}

int ez_query_add_kernel(struct ez_query *query, struct ez_native native, int weight)
{
	bool own_pmu = native.type >= PERF_TYPE_MAX;
	bool clock = native.type == PERF_TYPE_SOFTWARE && native.config <= PERF_COUNT_SW_TASK_CLOCK;

	if (native.type == PERF_TYPE_SOFTWARE &&
	    (native.config == PERF_COUNT_SW_DUMMY || native.config == PERF_COUNT_SW_BPF_OUTPUT)) {
		ez_query_unsupported(query, "it only carries samples, and would count 0");
		return ez_remedy(query->failure, "Use it with 'perf record'");
	}
	if (own_pmu || clock) {
		if (ez_query_check_both_modes(query) < 0)
			return query->failure->code;
		/* A clock runs in both modes whatever this says, and this needs no privilege. */
		native.exclude_kernel = clock;
	} else if (!happens_only_in_kernel(native)) {
		native.exclude_user = query->kernel && !query->user;
		native.exclude_kernel = !query->kernel;
	} else if (query->user && !query->kernel) {
		ez_query_unsupported(query, "it happens in the kernel, so user mode would count 0");
		return ez_remedy(query->failure, "Leave out the :u");
	}
	query->event.family = EZ_FAMILY_KERNEL;
	query->event.domain = own_pmu ? native.type : 0;
	query->event.unit = clock ? "ns" : NULL;
	add_term(query, 0, native, weight);
	return EZ_RESOLVED;
}

bool ez_query_found(struct ez_query *query, long result)
{
	if (ez_is_shortage(result) || result == -ENOTUNIQ)
		query->file_error = (int)result;
	return result >= 0;
}

int ez_query_unsupported(struct ez_query *query, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	ez_vfail(query->failure, EZPM_ERR_UNSUPPORTED, format, arguments);
	va_end(arguments);
	return query->failure->code;
}

int ez_query_unknown(struct ez_query *query, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	ez_vfail(query->failure, EZPM_ERR_UNKNOWN_EVENT, format, arguments);
	va_end(arguments);
	return query->failure->code;
}

int ez_query_refuse_uncore(struct ez_query *query)
{
	ez_query_unsupported(query,
			     "an uncore event belongs to a whole core or socket, and cannot be "
			     "counted per thread");
	return ez_remedy(query->failure, "Use 'perf stat -a' for it");
}

int ez_query_refuse_absent(struct ez_query *query)
{
	ez_query_unsupported(query, "this CPU's PMU does not have the event, and would count 0");
	return ez_remedy(query->failure, "'ezpm list' shows those that it has");
}

/* Unlike perf, this wants a decimal digit, or words such as "read" and "ref" would be codes. */
bool ez_is_raw_code(const char *text, uint64_t *code)
{
	const char *next = text + 1;

	return text[0] == 'r' && ez_take_number(&next, 16, code) && !*next &&
	       strpbrk(text, "0123456789");
}

bool ez_looks_like_several(const char *name)
{
	for (; *name && *name != '/'; name++)
		if (strchr(",;*?{", *name) || ez_is_blank(*name))
			return true;
	return false;
}

const char *ez_after_prefix(const char *name, const char *prefix)
{
	const char *rest = ez_after(name, prefix);

	return rest ? ez_after(rest, "::") : NULL;
}

bool ez_has_cpu_prefix(const char *name)
{
	for (enum ez_vendor vendor = EZ_VENDOR_UNKNOWN; vendor < EZ_VENDORS; vendor++)
		for (const struct ez_cpu *row = ez_cpu_tables[vendor]; row && row->name; row++)
			if (ez_after_prefix(name, row->name))
				return true;
	return false;
}

bool ez_is_spelling_of(const char *name, const char *dotted)
{
	for (; *name && *dotted; name++, dotted++)
		if (ez_lower_character(*name) != ez_lower_character(*dotted) &&
		    !(*dotted == '.' && (*name == ':' || *name == '_')))
			return false;
	return *name == *dotted;
}
