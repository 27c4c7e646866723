/* The names that event files define. */
#include <string.h>

#include "lib/names/event_files.h"
#include "lib/names/terms.h"
#include "lib/text.h"

#define HEAVIEST_WEIGHT 1000000

/* Takes "N *" off the front of *text, if it is there. Returns 0 for a bad weight. */
static int take_weight(char **text)
{
	if (!strchr(*text, '*'))
		return 1;

	const char *digits = ez_trimmed(strsep(text, "*"));
	uint64_t weight;
	return ez_take_number(&digits, 0, &weight) && !*digits && weight <= HEAVIEST_WEIGHT
		       ? (int)weight
		       : 0;
}

/* Takes counters=MASK, which no PMU knows. */
static int apply_counters(struct ez_query *query, char *field, uint32_t *counters)
{
	uint64_t mask;

	if (!ez_starts_with(field, "counters"))
		return EZ_NOT_MINE;
	const char *key = ez_trimmed(strsep(&field, "="));
	const char *digits = field ? ez_trimmed(field) : "";
	if (strcmp(key, "counters") != 0 || !ez_take_number(&digits, 0, &mask) || *digits ||
	    mask == 0 || mask > UINT32_MAX)
		return ez_query_unknown(query, "counters takes a bit mask, as in counters=0xf");
	*counters = (uint32_t)mask;
	return EZ_RESOLVED;
}

static int add_term(struct ez_query *query, unsigned core, char *text, int sign)
{
	struct ez_encoding encoding = {.query = query, .core = core, .native.type = PERF_TYPE_RAW};
	int weight = take_weight(&text);
	uint32_t counters = 0;

	if (weight == 0)
		return ez_query_unknown(query,
					"a weight is a whole number from 1 to 1000000 before "
					"its encoding, as in 2 * r01c7");
	while (text) {
		char *field = ez_trimmed(strsep(&text, ","));

		if (!*field && encoding.filled)
			return ez_query_unknown(query, "a field is missing after a comma");
		if (!*field)
			break;
		int outcome = apply_counters(query, field, &counters);
		if (outcome == EZ_NOT_MINE)
			outcome = ez_apply_field(&encoding, field);
		if (outcome < 0)
			return outcome;
	}
	if (!encoding.filled)
		return ez_query_unknown(query,
					"an encoding is missing, such as event=0xc4 or r01c4");
	ez_query_add_core(query, core, encoding.native, sign * weight);
	query->terms[query->event.term_count - 1].counters = counters;
	return EZ_RESOLVED;
}

static int add_sum(struct ez_query *query, unsigned core, const char *sum)
{
	char text[EZ_MAX_NAME + 1];
	bool positive = false;

	for (unsigned count = 0; count == 0 || *sum; count++) {
		int sign = *sum == '-' ? -1 : 1;

		sum += *sum == '-' || *sum == '+';
		size_t length = strcspn(sum, "+-");
		ez_lower(text, sum, length);
		sum += length;
		if (count == EZ_FORMULA_TERMS)
			return ez_query_unknown(query, "a sum has at most %d terms",
						EZ_FORMULA_TERMS);
		if (add_term(query, core, text, sign) < 0)
			return query->failure->code;
		positive |= sign > 0;
	}
	return positive ? EZ_RESOLVED : ez_query_unknown(query, "a sum needs a term that is added");
}

static int fail_at(struct ez_query *query, const struct ez_definition *definition, const char *flaw)
{
	ez_event_files_fail(definition, flaw, query->failure);
	return ez_remedy(query->failure,
			 "Correct that line; extending.md in libezpm's docs has the format");
}

static int add_definition(struct ez_query *query, unsigned core,
			  const struct ez_definition *definition)
{
	if (definition->flaw)
		return fail_at(query, definition, definition->flaw);
	if (add_sum(query, core, definition->sum) < 0)
		return fail_at(query, definition, query->failure->cause);
	if (!query->event.file) {
		query->event.file = definition->file;
		query->event.line = definition->line;
	}
	return EZ_RESOLVED;
}

/* The first for these core types, unless a later one has the very spelling. */
static const struct ez_definition *find_spelling(const char *name, struct ez_section wanted)
{
	const struct ez_definition *each = NULL, *first = NULL;

	while ((each = ez_event_files_find(name, each))) {
		if (!(each->section.cores & wanted.cores) &&
		    !(each->section.hidden_cores & wanted.hidden_cores))
			continue;
		if (ez_same_name(name, each->name))
			return each;
		if (!first)
			first = each;
	}
	return first;
}

/* A site that defines FP_OPS_RETIRED has defined PAPI_FP_OPS too. */
static const struct ez_definition *find(const char *name, struct ez_section wanted)
{
	const struct ez_definition *definition = find_spelling(name, wanted);

	const struct ez_portable_name *known = definition ? NULL : ez_find_portable(name);

	return known && known->alias_of ? find_spelling(known->alias_of, wanted) : definition;
}

/* What the name asks of this core type, or null. libpfm4's prefix, as in adl_glc::, picks one. */
static const char *name_for(const struct ez_query *query, unsigned core)
{
	const struct ez_core_pmu *pmu = &query->machine->pmus[core];
	const struct ez_cpu *row = ez_cpu_find(&pmu->cpu);
	const char *name = query->vendor_name;

	for (unsigned i = 0; i < query->event.term_count; i++)
		if (query->terms[i].core == core)
			return NULL;
	if (query->only_pmu && query->only_pmu != pmu)
		return NULL;
	if (!strstr(name, "::"))
		return name;
	return row ? ez_after_prefix(name, row->name) : NULL;
}

/* Where the kernel hides a hybrid CPU's small cores, they get the large cores' codes. */
static int compare_hidden_core(struct ez_query *query, unsigned core, const char *name,
			       unsigned first)
{
	const struct ez_definition *other =
		find(name, (struct ez_section){.hidden_cores = 1U << core});
	unsigned end = query->event.term_count;

	query->same_on_hybrid = false;
	if (!other)
		return EZ_RESOLVED;
	if (add_definition(query, core, other) < 0)
		return query->failure->code;
	bool same = query->event.term_count - end == end - first;
	for (unsigned i = 0; same && first + i < end; i++) {
		struct ez_term *large = &query->terms[first + i], *small = &query->terms[end + i];

		same = large->weight == small->weight &&
		       ez_same_native(&large->native, &small->native);
		if (small->counters)
			large->counters =
				small->counters & (large->counters ? large->counters : UINT32_MAX);
	}
	query->event.term_count = end;
	query->same_on_hybrid = same;
	return EZ_RESOLVED;
}

int ez_resolve_defined(struct ez_query *query)
{
	int outcome = EZ_NOT_MINE;

	if (!ez_query_found(query, ez_event_files_load(query->machine, false)) ||
	    ez_event_files_loaded()->count == 0)
		return EZ_NOT_MINE;
	for (unsigned core = 0; core < query->machine->pmu_count && outcome >= 0; core++) {
		const char *name = name_for(query, core);
		const struct ez_definition *definition =
			name ? find(name, (struct ez_section){.cores = 1U << core}) : NULL;
		unsigned first = query->event.term_count;

		if (!definition)
			continue;
		outcome = add_definition(query, core, definition);
		if (outcome == EZ_RESOLVED && query->machine->pmus[core].hidden_hybrid)
			outcome = compare_hidden_core(query, core, name, first);
	}
	return outcome;
}

int ez_refuse_unassigned(struct ez_query *query)
{
	const struct ez_definition *each = NULL;

	while ((each = ez_event_files_find(query->vendor_name, each)))
		if (each->unassigned)
			return fail_at(query, each, each->flaw);
	return EZ_NOT_MINE;
}

void ez_mention_unread_lines(struct ez_query *query)
{
	const struct ez_definitions *definitions = ez_event_files_loaded();
	struct ez_failure flaw;

	for (size_t i = 0; i < definitions->count; i++) {
		const struct ez_definition *each = &definitions->all[i];

		if (!each->name[0]) {
			ez_event_files_fail(each, each->flaw, &flaw);
			ez_remedy(query->failure, "An event file has a flaw: %s", flaw.cause);
			return;
		}
	}
}
