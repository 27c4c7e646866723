#include "lib/names/terms.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "lib/path.h"
#include "lib/sys.h"
#include "lib/text.h"

/* As the kernel's drivers have them in their format folders. */
static const struct {
	enum ez_vendor vendor;
	const char *name, *format;
} vendor_fields[] = {
	{EZ_VENDOR_INTEL, "event", "config:0-7"},
	{EZ_VENDOR_INTEL, "umask", "config:8-15,40-47"},
	{EZ_VENDOR_INTEL, "edge", "config:18"},
	{EZ_VENDOR_INTEL, "pc", "config:19"},
	{EZ_VENDOR_INTEL, "any", "config:21"},
	{EZ_VENDOR_INTEL, "inv", "config:23"},
	{EZ_VENDOR_INTEL, "cmask", "config:24-31"},
	{EZ_VENDOR_INTEL, "in_tx", "config:32"},
	{EZ_VENDOR_INTEL, "in_tx_cp", "config:33"},
	{EZ_VENDOR_INTEL, "eq", "config:36"},
	{EZ_VENDOR_INTEL, "offcore_rsp", "config1:0-63"},
	{EZ_VENDOR_INTEL, "frontend", "config1:0-23"},
	{EZ_VENDOR_INTEL, "ldlat", "config1:0-15"},
	{EZ_VENDOR_AMD, "event", "config:0-7,32-35"},
	{EZ_VENDOR_AMD, "umask", "config:8-15"},
	{EZ_VENDOR_AMD, "edge", "config:18"},
	{EZ_VENDOR_AMD, "inv", "config:23"},
	{EZ_VENDOR_AMD, "cmask", "config:24-31"},
	{EZ_VENDOR_ARM, "event", "config:0-15"},
	{EZ_VENDOR_ARM, "long", "config1:0"},
	{EZ_VENDOR_POWER, "event", "config:0-59"},
};

bool ez_read_pmu_file(struct ez_query *query, const char *pmu, const char *folder, const char *name,
		      char text[EZ_PMU_FILE_SIZE])
{
	char path[EZ_SYSFS_PATH];

	snprintf(path, sizeof(path), EZ_PMU_ROOT "/%s%s", pmu, folder);
	return ez_query_found(query, ez_path_descend(path, sizeof(path), name)) &&
	       ez_query_found(query, ez_sys_read_file(path, text, EZ_PMU_FILE_SIZE));
}

struct ez_encoding ez_core_encoding(struct ez_query *query, unsigned core)
{
	const struct ez_core_pmu *pmu = &query->machine->pmus[core];

	return (struct ez_encoding){.query = query,
				    .pmu = pmu->made_up_as ? NULL : pmu->name,
				    .core = core,
				    .native.type = pmu->type,
				    .weight = 1};
}

static bool find_format(const struct ez_encoding *encoding, const char *term,
			char format[EZ_PMU_FILE_SIZE])
{
	if (!strcmp(term, "config") || !strcmp(term, "config1") || !strcmp(term, "config2"))
		return snprintf(format, EZ_PMU_FILE_SIZE, "%.7s:0-63", term) > 0;
	if (encoding->pmu)
		return ez_read_pmu_file(encoding->query, encoding->pmu, "/format", term, format);

	enum ez_vendor vendor = encoding->query->machine->pmus[encoding->core].cpu.vendor;
	for (size_t i = 0; i < sizeof(vendor_fields) / sizeof(*vendor_fields); i++)
		if (vendor_fields[i].vendor == vendor && strcmp(vendor_fields[i].name, term) == 0)
			return snprintf(format, EZ_PMU_FILE_SIZE, "%s", vendor_fields[i].format) >
			       0;
	return false;
}

static int bad_term(const struct ez_encoding *encoding, const char *term, const char *flaw)
{
	ez_query_unknown(encoding->query, "the term '%.60s' %s", term, flaw);
	if (!encoding->pmu)
		return ez_remedy(encoding->query->failure,
				 "Write terms such as event=0xc4,umask=1");
	return ez_remedy(encoding->query->failure, "See " EZ_PMU_ROOT "/%s/format", encoding->pmu);
}

/* A format such as config:0-7,32-35 lists the bits that take the value, from its lowest up. */
static int fill_bits(struct ez_encoding *encoding, const char *term, const char *format,
		     uint64_t value)
{
	struct ez_native *native = &encoding->native;
	uint64_t *words[] = {&native->config, &native->config1, &native->config2};
	const char *bits = format + strspn(format, "config");
	uint64_t word = 0, field = 0, wanted = 0, first, last;

	ez_take_number(&bits, 10, &word);
	if (word > 2 || *bits++ != ':')
		return bad_term(encoding, term, "sets a field that libezpm does not pass on");
	while (ez_take_range(&bits, &first, &last))
		for (uint64_t bit = first; bit <= last && bit < 64; bit++, value >>= 1) {
			field |= UINT64_C(1) << bit;
			wanted |= (value & 1) << bit;
		}
	if (value)
		return bad_term(encoding, term, "has too few bits for its value");
	/* Versions of perf differ on whether the later value replaces the earlier or joins it. */
	if (*words[word] & field & ~wanted)
		return bad_term(encoding, term, "contradicts an earlier term or alias");
	*words[word] |= wanted;
	encoding->filled = true;
	return EZ_RESOLVED;
}

/* EZ_NOT_MINE for a term without a value that the PMU does not have. */
static int apply_term(struct ez_encoding *encoding, char *text)
{
	const char *name = ez_trimmed(strsep(&text, "="));
	const char *digits = text ? ez_trimmed(text) : "1";
	char format[EZ_PMU_FILE_SIZE];
	uint64_t value;

	if (text && (strcmp(name, "name") == 0 || strcmp(name, "period") == 0))
		return EZ_RESOLVED; /* they change no count */
	if (!ez_take_number(&digits, 0, &value) || *digits)
		return bad_term(encoding, name, "needs a number, in decimal or after 0x");
	if (find_format(encoding, name, format))
		return fill_bits(encoding, name, format, value);
	if (text)
		return bad_term(encoding, name, "is not one of this PMU's");
	if (ez_is_raw_code(name, &value))
		return fill_bits(encoding, name, "config:0-63", value);
	return EZ_NOT_MINE;
}

int ez_apply_field(struct ez_encoding *encoding, char *term)
{
	int outcome = apply_term(encoding, term);

	return outcome == EZ_NOT_MINE
		       ? bad_term(encoding, ez_trimmed(term), "is not one of this PMU's")
		       : outcome;
}

static int apply_made_up_alias(struct ez_encoding *encoding, const char *alias)
{
	const struct ez_alias *each =
		encoding->query->machine->pmus[encoding->core].made_up_aliases;

	while (each->name && strcmp(each->name, alias) != 0)
		each++;
	if (!each->name)
		return EZ_NOT_MINE;
	if (!encoding->native.config1)
		encoding->native.config1 = each->config1;
	return fill_bits(encoding, alias, "config:0-15", each->config);
}

static int apply_alias(struct ez_encoding *encoding, const char *alias)
{
	struct ez_query *query = encoding->query;
	char terms[EZ_PMU_FILE_SIZE], scale[EZ_PMU_FILE_SIZE];
	char name[EZ_MAX_NAME + sizeof(".snapshot")];
	const char *digits = scale;
	uint64_t factor = 1;

	if (!encoding->pmu)
		return apply_made_up_alias(encoding, alias);
	if (strchr(alias, '.') || !ez_read_pmu_file(query, encoding->pmu, "/events", alias, terms))
		return EZ_NOT_MINE;
	snprintf(name, sizeof(name), "%s.snapshot", alias);
	if (ez_read_pmu_file(query, encoding->pmu, "/events", name, scale)) {
		ez_query_unsupported(query,
				     "it is a level, such as a temperature, and not a count");
		return ez_remedy(query->failure, "Read it with 'perf stat -I'");
	}
	snprintf(name, sizeof(name), "%s.scale", alias);
	if (ez_read_pmu_file(query, encoding->pmu, "/events", name, scale) &&
	    (!ez_take_number(&digits, 10, &factor) || *digits || factor == 0 || factor > INT_MAX)) {
		ez_query_unsupported(query,
				     "its count must be scaled by %s, and counts are whole numbers",
				     scale);
		return ez_remedy(query->failure, "Write %s/%s/ for the unscaled count",
				 encoding->pmu, terms);
	}
	encoding->weight = (int)factor;

	int outcome = EZ_RESOLVED;
	for (char *rest = terms; outcome == EZ_RESOLVED && rest;)
		outcome = ez_apply_field(encoding, strsep(&rest, ","));
	return outcome;
}

int ez_apply_terms(struct ez_encoding *encoding, char *terms)
{
	int outcome = EZ_RESOLVED;

	while (outcome == EZ_RESOLVED && terms) {
		char *term = ez_trimmed(strsep(&terms, ","));

		outcome = apply_term(encoding, term);
		if (outcome == EZ_NOT_MINE)
			outcome = apply_alias(encoding, term);
	}
	if (outcome != EZ_RESOLVED || encoding->filled)
		return outcome;
	ez_query_unknown(encoding->query, "it names no event");
	return ez_remedy(encoding->query->failure, "Add a term such as event=0xc0");
}

int ez_query_add_alias(struct ez_query *query, unsigned core, const char *alias)
{
	struct ez_encoding encoding = ez_core_encoding(query, core);
	int outcome = apply_alias(&encoding, alias);

	if (outcome == EZ_RESOLVED)
		ez_query_add_core(query, core, encoding.native, encoding.weight);
	return outcome;
}
