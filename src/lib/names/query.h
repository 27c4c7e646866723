/* A name on its way through the resolvers, one for each kind of name. */
#ifndef EZ_QUERY_H
#define EZ_QUERY_H

#include "lib/names/catalog.h"

/* Newer than some kernels' headers. */
#define EZ_SW_CGROUP_SWITCHES 11

/* Every real Arm core has this event, so a PMU without it has only what its sysfs folder lists. */
#define EZ_ARM_L1D_CACHE 4

#define EZ_CACHE_EVENT(cache, operation, result)                                                   \
	(PERF_COUNT_HW_CACHE_##cache | PERF_COUNT_HW_CACHE_OP_##operation << 8 |                   \
	 PERF_COUNT_HW_CACHE_RESULT_##result << 16)

/* A resolver returns one of these, or else the code of the query's failure. */
enum {
	EZ_RESOLVED,
	EZ_NOT_MINE, /* the next resolver gets the name */
};

struct ez_query {
	const char *typed;
	char *base;	   /* in lower case, and without perf's u and k modifiers */
	bool user, kernel; /* those modifiers */
	const struct ez_machine *machine;
	struct ez_failure *failure;
	int file_error; /* see ez_query_found */

	/* The same as base, except that for CORE-PMU/NAME,TERMS/ it becomes NAME. */
	char *vendor_name;
	struct ez_native added;		    /* the bits of those terms */
	const struct ez_core_pmu *only_pmu; /* if the name asks for one core type */

	struct ez_event event;
	struct ez_term *terms; /* room for the longest sum on each core type */
	bool by_code;	       /* the name is a number, and not a word for one */
	bool same_on_hybrid;   /* the terms are known to mean the same on large and small cores */

	char room[]; /* for base and vendor_name, neither of which is longer than typed */
};

/* The resolvers. resolve.c has their order. */
int ez_resolve_account(struct ez_query *query);
int ez_resolve_portable(struct ez_query *query);
int ez_resolve_generic(struct ez_query *query);
int ez_resolve_breakpoint(struct ez_query *query);
int ez_resolve_sysfs(struct ez_query *query);
int ez_resolve_tracepoint(struct ez_query *query);
int ez_resolve_defined(struct ez_query *query); /* skips core types that have terms */
int ez_resolve_libpfm(struct ez_query *query);
int ez_resolve_plugin(struct ez_query *query);
int ez_resolve_other_alias(struct ez_query *query);

/* In a simulation this comes before them all, and the next explains what it does not take. */
int ez_resolve_in_simulator(struct ez_query *query);
int ez_refuse_in_simulator(struct ez_query *query, int natively);

/* These two follow ez_resolve_defined, which has read the files. */

/* Fails for a name whose line in an event file is too flawed to say which CPUs it is for. */
int ez_refuse_unassigned(struct ez_query *query);

/* Makes it the remedy if an event file has a flaw that may hide any name. */
void ez_mention_unread_lines(struct ez_query *query);

/* Fails for a name that no resolver knows. */
int ez_refuse_unknown(struct ez_query *query);

/* Drops the terms that a core type would not count, and fails if no true count is left. */
int ez_check_core_terms(struct ez_query *query);

/* These need no facts about the machine. The second takes a name in lower case. */
const struct ez_portable_name *ez_find_portable(const char *name);
bool ez_parse_generic(const char *name, struct ez_native *native);

/* A raw code, or a generic hardware or cache event, on each core type. */
int ez_query_add_everywhere(struct ez_query *query, struct ez_native native);

/* One of perf's generic names, in lower case. */
int ez_query_add_generic(struct ez_query *query, const char *name);

/* Sets must_count if this alias from sysfs is a generic event that would have it. */
void ez_query_note_alias(struct ez_query *query, const char *alias);

/* The rest is in query.c. */

/* These add a term, counted in the modes that the modifiers ask for. */
void ez_query_add_core(struct ez_query *query, unsigned core, struct ez_native native, int weight);
int ez_query_add_kernel(struct ez_query *query, struct ez_native native, int weight);

/*
 * Whether a look at a file succeeded. An error that proves nothing about the file's absence fails
 * the query in the end, whatever the resolver goes on to make of it.
 */
bool ez_query_found(struct ez_query *query, long result);

/* These set the cause, with EZPM_ERR_UNSUPPORTED and EZPM_ERR_UNKNOWN_EVENT. */
int ez_query_unsupported(struct ez_query *query, const char *format, ...)
	__attribute__((format(printf, 2, 3)));
int ez_query_unknown(struct ez_query *query, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

int ez_query_refuse_uncore(struct ez_query *query);
int ez_query_refuse_absent(struct ez_query *query);

/* For an event that counts both modes: fails for :u or :k, and is resolved otherwise. */
int ez_query_check_both_modes(struct ez_query *query);

bool ez_is_raw_code(const char *text, uint64_t *code);

/* Whether it has a separator or a wildcard, outside the slashes of perf's terms. */
bool ez_looks_like_several(const char *name);

/* What follows PREFIX:: in the name, if it starts so in any case; otherwise null. */
const char *ez_after_prefix(const char *name, const char *prefix);
bool ez_has_cpu_prefix(const char *name); /* that of a row in the CPU tables */

/* In any case. For perf's dot, libpfm4 writes a colon and LIKWID an underscore. */
bool ez_is_spelling_of(const char *name, const char *dotted);

#endif
