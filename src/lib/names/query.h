/* A name on its way through the resolvers, one for each kind of name. */
#ifndef EZ_QUERY_H
#define EZ_QUERY_H

#include <limits.h>

#include "lib/names/resolve.h"
#include "lib/path.h"

/* A resolver returns 0, an error, or this to pass the name on. */
#define EZ_NOT_MINE 1

/* Newer than some kernels' headers. */
#define EZ_SW_CGROUP_SWITCHES 11

/* Every real Arm core has this event, so a PMU without it has only what its sysfs folder lists. */
#define EZ_ARM_L1D_CACHE 4

struct ez_query {
	char text[EZ_MAX_NAME + 1]; /* the whole name, in lower case */
	char base[EZ_MAX_NAME + 1]; /* the same without perf's u and k modifiers */
	bool user, kernel;	    /* those modifiers */
	const struct ez_machine *machine;
	struct ez_failure *failure;
	int file_error; /* see ez_query_found */

	struct ez_event event;
	struct ez_term terms[EZ_MAX_CORE_PMUS * EZ_FORMULA_TERMS];
	const struct ez_core_pmu *only_pmu; /* if the name asks for one core type */
	bool by_code;			    /* the name is a number, and not a word for one */

	bool suggesting; /* the second pass, made for an unknown name only */
	size_t nearest_distance;
	char nearest[256];
	const char *hint; /* for the message about an unknown name, or null */
};

int ez_resolve_portable(struct ez_query *query);
int ez_resolve_generic(struct ez_query *query);
int ez_resolve_breakpoint(struct ez_query *query);
int ez_resolve_sysfs(struct ez_query *query);
int ez_resolve_libpfm(struct ez_query *query);
int ez_resolve_tracepoint(struct ez_query *query);
int ez_resolve_elsewhere(struct ez_query *query); /* fails for other CPUs' events */

/* For PREFIX::name, where libpfm4 has no PMU of that prefix. */
int ez_resolve_plugin(struct ez_query *query, const char *prefix, const char *name);

/* Offers the name under each plug-in's prefix in place of its own, and loads none. */
void ez_suggest_plugins(struct ez_query *query);

/* Whether name is the known one, in any case. known is null, or a candidate for the nearest. */
bool ez_query_matches(struct ez_query *query, const char *name, const char *known);

/* Offers a real name as the one that the user may have meant. It counts while suggesting. */
void ez_query_suggest(struct ez_query *query, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

/* Offers each file in root/FOLDER/below, as FOLDER, mark, file, end; alone if mark is null. */
void ez_query_suggest_files(struct ez_query *query, const char *root, const char *below,
			    const char *mark, const char *end);

/*
 * Whether a look at a file succeeded. An error that proves nothing about the file's absence fails
 * the query in the end, whatever the resolver goes on to make of it.
 */
bool ez_query_found(struct ez_query *query, long result);

/* Fails with EZPM_ERR_UNSUPPORTED. */
int ez_query_refuse(struct ez_query *query, const char *format, ...)
	__attribute__((format(printf, 2, 3)));
int ez_query_refuse_uncore(struct ez_query *query);
int ez_query_refuse_absent(struct ez_query *query);

/* Fails for :u or :k, on behalf of an event that counts both modes. */
int ez_query_refuse_modes(struct ez_query *query);

/* These add a term, counted in the modes that the modifiers ask for. */
void ez_query_add_core(struct ez_query *query, unsigned core, struct ez_native native, int weight);
int ez_query_add_kernel(struct ez_query *query, struct ez_native native, int weight);

/* A raw code, or a generic hardware or cache event, on each core type. */
int ez_query_add_everywhere(struct ez_query *query, struct ez_native native);

/* One of perf's generic names, in lower case. */
int ez_query_add_generic(struct ez_query *query, const char *name);

bool ez_is_raw_code(const char *text, uint64_t *code);

/* Adds an alias from a core PMU's sysfs folder. EZ_NOT_MINE if it has none of that name. */
int ez_query_add_alias(struct ez_query *query, unsigned core, const char *alias);

#endif
