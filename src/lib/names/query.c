/* What the resolvers share. */
#include "lib/names/query.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "ezpm.h"
#include "lib/text.h"

bool ez_query_matches(struct ez_query *query, const char *name, const char *known)
{
	if (known)
		ez_query_suggest(query, "%s", known);
	return known && ez_same_name(name, known);
}

void ez_query_suggest(struct ez_query *query, const char *format, ...)
{
	char name[sizeof(query->nearest)];
	va_list arguments;

	if (!query->suggesting)
		return;
	va_start(arguments, format);
	int length = vsnprintf(name, sizeof(name), format, arguments);
	va_end(arguments);

	size_t distance = ez_distance(query->base, name);
	if (length < (int)sizeof(name) && distance > 0 && distance < query->nearest_distance) {
		query->nearest_distance = distance;
		memcpy(query->nearest, name, (size_t)length + 1);
	}
}

static void add_term(struct ez_query *query, unsigned core, struct ez_native native, int weight)
{
	query->terms[query->event.term_count++] = (struct ez_term){native, weight, core};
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

int ez_query_refuse_modes(struct ez_query *query)
{
	if (query->user == query->kernel)
		return 0;
	return ez_query_refuse(query,
			       "it cannot tell user mode from kernel mode: leave out the :%c",
			       query->user ? 'u' : 'k');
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
	    (native.config == PERF_COUNT_SW_DUMMY || native.config == PERF_COUNT_SW_BPF_OUTPUT))
		return ez_query_refuse(
			query, "it only carries samples for 'perf record', and would count 0");
	if (own_pmu || clock) {
		if (ez_query_refuse_modes(query) < 0)
			return query->failure->code;
		/* A clock runs in both modes whatever this says, and this needs no privilege. */
		native.exclude_kernel = clock;
	} else if (happens_only_in_kernel(native)) {
		if (query->user && !query->kernel)
			return ez_query_refuse(query, "it happens in the kernel, so user mode "
						      "would count 0: leave out the :u");
	} else {
		native.exclude_user = query->kernel && !query->user;
		native.exclude_kernel = !query->kernel;
	}
	query->event.family = EZ_FAMILY_KERNEL;
	query->event.domain = own_pmu ? native.type : 0;
	query->event.unit = clock ? "ns" : NULL;
	add_term(query, 0, native, weight);
	return 0;
}

bool ez_query_found(struct ez_query *query, long result)
{
	if (ez_is_shortage(result) || result == -ENOTUNIQ)
		query->file_error = (int)result;
	return result >= 0;
}

struct listing {
	struct ez_query *query;
	const char *root, *below, *mark, *end, *folder;
};

static int suggest_file(const char *file, void *context)
{
	const struct listing *in = context;

	/* An alias's .scale and .unit, and tracefs's switches, are no events. */
	if (!strchr(file, '.') && strcmp(file, "enable") != 0 && strcmp(file, "filter") != 0)
		ez_query_suggest(in->query, "%s%s%s%s", in->mark ? in->folder : "",
				 in->mark ? in->mark : "", file, in->end);
	return 0;
}

static int suggest_folder(const char *folder, void *context)
{
	struct listing *listing = context;
	char path[EZ_SYSFS_PATH];

	snprintf(path, sizeof(path), "%s/%s%s", listing->root, folder, listing->below);
	listing->folder = folder;
	ez_sys_list(path, suggest_file, listing);
	return 0;
}

void ez_query_suggest_files(struct ez_query *query, const char *root, const char *below,
			    const char *mark, const char *end)
{
	struct listing listing = {query, root, below, mark, end, NULL};

	if (query->suggesting)
		ez_sys_list(root, suggest_folder, &listing);
}

int ez_query_refuse(struct ez_query *query, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	int code = ez_vfail(query->failure, EZPM_ERR_UNSUPPORTED, format, arguments);
	va_end(arguments);
	return code;
}

int ez_query_refuse_uncore(struct ez_query *query)
{
	return ez_query_refuse(query, "an uncore event belongs to a whole core or socket, and "
				      "cannot be counted per thread. Use 'perf stat -a' for it");
}

int ez_query_refuse_absent(struct ez_query *query)
{
	return ez_query_refuse(query, "this CPU's PMU does not have the event, and would count 0; "
				      "'ezpm list' shows those that it has");
}
