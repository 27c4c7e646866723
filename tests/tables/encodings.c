/*
 * The CPU tables agree with the vendors' lists, in every model of every row: each term's code is
 * what its name means there, and Intel's events may use just the counters that are listed.
 */
#include <inttypes.h>

#include "cli/import_events/cpu_names.h"
#include "cli/import_events/encode.h"
#include "cli/import_events/vendor_list.h"
#include "cli/list/made_up.h"
#include "lib/cpus/errata.h"
#include "support/check.h"
#include "tables/rows.h"

#define UMASK_BITS UINT64_C(0xff000000ff00)

static const char *folder;
static unsigned faults, terms_checked, rules_checked;

#define FAULT(id, format, ...)                                                                     \
	(faults++, (void)printf("%s, model %#x: " format "\n", ez_cpu_find(id)->name, (id)->model, \
				__VA_ARGS__))

static bool is_one_of(unsigned model, const char *models)
{
	char word[16];

	snprintf(word, sizeof(word), " %x ", model);
	return strstr(models, word) != NULL;
}

/* The lists give these models none, or by a catch-all pattern that of another generation. */
static bool has_no_list(const struct ez_cpu_id *id)
{
	if (id->vendor == EZ_VENDOR_AMD)
		return id->model >> 4 == (id->family == 0x17 ? 5U : id->family == 0x19 ? 3U : 13U);
	/* The list of Cortex-A53 has only the events of its own. */
	return id->vendor == EZ_VENDOR_ARM &&
	       is_one_of(id->model, " d03 d0e d42 d4d d4e d80 d81 d82 d84 d85 d87 ");
}

/* Where the tables have libpfm4's name, or the one that Intel used before. */
static const char *listed_name(const char *event, const json_t *events)
{
	static const char *const names[][2] = {
		{"retired_sse_avx_operations", "fp_ret_sse_avx_ops"},
		{"retired_sse_avx_flops", "fp_ret_sse_avx_ops"},
		{"requests_to_l2_group1", "l2_request_g1"},
	};

	for (size_t i = 0; i < LENGTH(names); i++)
		if (strcmp(event, names[i][0]) == 0)
			return names[i][1];
	if (strcmp(event, "fp_arith_inst_retired") == 0 &&
	    json_object_get(events, "fp_arith_ops_retired.scalar"))
		return "fp_arith_ops_retired";
	return event;
}

/* All the bits that the event has with any of its listed masks; 0 if it is not listed. */
static uint64_t all_masks(json_t *events, const char *event)
{
	const char *name;
	json_t *each;
	uint64_t bits = 0;

	json_object_foreach(events, name, each)
	{
		if (strncmp(name, event, strlen(event)) == 0 && name[strlen(event)] == '.')
			bits |= (uint64_t)ez_json_number_at(each, "config");
	}
	return bits & (UMASK_BITS | 0xff);
}

/* EVENT, or EVENT:PART:..., where a part is a mask's name or number, c=1 or i=1. 0 if unlisted. */
static uint64_t encode(json_t *events, const char *term)
{
	char text[128], name[256], *rest = text;
	uint64_t config = 0;

	ez_lower(text, term, strlen(term));
	const char *event = listed_name(strsep(&rest, ":"), events);
	config = (uint64_t)ez_json_number_at(json_object_get(events, event), "config");
	for (const char *part; (part = strsep(&rest, ":"));) {
		const uint64_t listed = all_masks(events, event);
		const uint64_t mask = strtoull(part, NULL, 16) << 8;

		snprintf(name, sizeof(name), "%s.%s", event, part);
		if (strcmp(part, "c=1") == 0 || strcmp(part, "i=1") == 0)
			config |= UINT64_C(1) << (*part == 'c' ? 24 : 23);
		else if (strncmp(part, "0x", 2) == 0 && listed && !(mask & ~listed))
			config = (listed & 0xff) | mask;
		else if (json_object_get(events, name))
			config |= (uint64_t)ez_json_number_at(json_object_get(events, name),
							      "config");
		else if (strcmp(name, "fp_ret_sse_avx_ops.any") ==
			 0) /* Zen 2 and 3 list spare bits */
			config = listed &
				 (json_object_get(events, "ex_no_retire.all") ? 0x1fff : 0xfff);
		else
			return 0;
	}
	return config;
}

static void check_terms(const struct ez_cpu_id *id, json_t *events)
{
	for (int quantity = 0; quantity < EZ_QUANTITIES; quantity++) {
		const struct ez_formula formula =
			ez_cpu_formula(ez_cpu_find(id), (enum ez_quantity)quantity);

		for (unsigned i = 0; i < term_count(&formula); i++, terms_checked++) {
			const struct ez_formula_term *term = &formula.terms[i];
			const uint64_t listed = encode(events, term->name);

			if (listed != term->config)
				FAULT(id, "%s is listed as %#" PRIx64 ", not %#" PRIx64, term->name,
				      listed, term->config);
		}
	}
}

static void check_counter_rules(const struct ez_cpu_id *id, json_t *events)
{
	const struct ez_core_pmu pmu = {
		.cpu = *id, .unknown_to_kernel = true, .general_counters = 8};
	const char *name;
	json_t *event;

	json_object_foreach(events, name, event)
	{
		const struct ez_native native = {
			.type = PERF_TYPE_RAW,
			.config = (uint64_t)ez_json_number_at(event, "config")};
		const uint32_t listed = (uint32_t)ez_json_number_at(event, "counters");
		const uint32_t bad = ez_bad_counters_of(&pmu, &(struct ez_term){.native = native});

		/* Samples of stores, which count nothing here, have a counter of their own. */
		if (bad != (listed ? ~listed & 0xff : 0) && !strstr(name, "store_sample") &&
		    !strstr(name, "store_latency"))
			FAULT(id, "%s may use the counters %#x, but %#x are ruled out", name,
			      listed, bad);
		rules_checked++;
	}
}

/* A made-up Arm core has only events that its list has, under the same names. */
static void check_arm_aliases(const struct ez_cpu_id *id, json_t *events)
{
	struct ez_alias aliases[EZ_MOST_ALIASES];

	ez_made_up_aliases(id->vendor, ez_cpu_find(id), aliases);
	for (size_t i = 0; aliases[i].name; i++)
		if (encode(events, aliases[i].name) != aliases[i].config)
			FAULT(id, "%s is not listed as %#" PRIx64, aliases[i].name,
			      aliases[i].config);
}

static json_t *list_of(const struct ez_cpu_id *id)
{
	json_t *list = ez_list_from_folder(folder, id);

	CHECK(list);
	return list;
}

static void check_model(const struct ez_cpu_id *id)
{
	struct ez_cpu_id large = *id;

	large.efficiency_core = false;
	json_t *encoded = ez_encode_list(list_of(&large), &large);
	json_t *events =
		json_object_get(encoded, id->efficiency_core ? "efficiency" : "performance");

	check_terms(id, events);
	if (ez_cpu_find(id)->design->counter_rules)
		check_counter_rules(id, events);
	if (id->vendor == EZ_VENDOR_ARM)
		check_arm_aliases(id, events);
	json_decref(encoded);
}

/* A row must not miss a model that shares its list. */
static void check_intel_models(void)
{
	json_t *lists[256];

	for (unsigned model = 0; model < LENGTH(lists); model++) {
		const struct ez_cpu_id id = {EZ_VENDOR_INTEL, 6, model, false, 0};

		lists[model] = list_of(&id);
		for (struct ez_cpu_id other = id; other.model-- > 0;)
			if (lists[other.model] == lists[model] &&
			    json_array_size(lists[model]) > 0 &&
			    !ez_cpu_find(&id) != !ez_cpu_find(&other))
				FAIL("only one of the models %#x and %#x has a row", model,
				     other.model);
	}
}

/* Linux 6.12, which has no list for Panther Lake, also lacks some events or models of these. */
static bool is_newer_than_lists(const struct ez_cpu *cpu)
{
	const struct ez_cpu_id panther_lake = {EZ_VENDOR_INTEL, 6, 0xcc, false, 0};

	return json_array_size(list_of(&panther_lake)) == 0 &&
	       ez_is_among(cpu->name, "adl_grt adl_n mtl_rwc mtl_cmt lnl_lnc lnl_skt ptl_cgc "
				      "ptl_dkt srf cwf arm_n3 arm_v3");
}

static void check_row(enum ez_vendor vendor, const struct ez_cpu *cpu)
{
	struct ez_cpu_id id = {vendor, cpu->family, 0, cpu->efficiency_core, 0};

	if (is_newer_than_lists(cpu)) {
		printf("%s is newer than these lists, and is left out\n", cpu->name);
		return;
	}
	for (unsigned i = 0; i < range_count(cpu); i++) {
		for (id.model = cpu->models[i].first; id.model <= cpu->models[i].last; id.model++) {
			/* AMD's lists change only with the first digit. */
			if (has_no_list(&id) || (vendor == EZ_VENDOR_AMD && id.model % 16))
				continue;
			check_model(&id);
		}
	}
}

int main(int argc, char **argv)
{
	CHECK_EQUAL(argc, 2);
	folder = argv[1];
	EACH_CPU(cpu)
	{
		check_row((enum ez_vendor)vendor, cpu);
	}
	check_model(&(struct ez_cpu_id){EZ_VENDOR_INTEL, 6, 0x55, false, EZ_CASCADE_LAKE});
	check_intel_models();

	printf("%u terms and %u counter masks compared\n", terms_checked, rules_checked);
	CHECK(terms_checked > 0 && rules_checked > 0);
	CHECK_EQUAL(faults, 0);
	return 0;
}
