#include "cli/import_events/encode.h"

#include <stdlib.h>
#include <string.h>

#define LONGEST_NAME 255
#define LATENCY_REGISTER 0x3f6
#define ARROW_LAKE_H 0xc5 /* the one model with two kinds of small core */

struct reading {
	const json_t *entry;
	bool bad;
};

/* Of several values, such as the two event codes of an offcore event, the first serves. */
static uint64_t field(struct reading *in, const char *key, uint64_t most)
{
	const json_t *value = json_object_get(in->entry, key);
	const char *text = json_string_value(value);
	uint64_t number = (uint64_t)json_integer_value(value);
	if (text) {
		text += strspn(text, " ");
		if (*text && strcmp(text, "null") != 0)
			in->bad |= !ez_take_number(&text, 0, &number) || !strchr(", ", *text);
	}
	in->bad |= number > most ||
		   (value && !text && !json_is_integer(value) && !json_is_null(value));
	return number;
}

static uint64_t x86_config(struct reading *in, bool intel)
{
	const uint64_t event = field(in, "EventCode", intel ? 0xff : 0xfff);
	const uint64_t umask =
		field(in, "UMask", intel ? 0xffff : 0xff) | field(in, "UMaskExt", 0xff) << 8;
	uint64_t config =
		(event & 0xff) | event >> 8 << 32 | (umask & 0xff) << 8 | umask >> 8 << 40;

	config |= field(in, "EdgeDetect", 1) << 18;
	config |= field(in, "AnyThread", 1) << 21;
	config |= field(in, "Invert", 1) << 23;
	config |= field(in, "CounterMask", 0xff) << 24;
	return config | field(in, "Equal", 1) << 36;
}

static uint64_t corrected_intel_config(const char *name, uint64_t config)
{
	static const struct {
		const char *name;
		uint64_t config;
	} corrections[] = {
		/* The lists number the fixed counters in a way that most kernels do not take. */
		{"inst_retired.any", 0xc0},
		{"inst_retired.any_p", 0xc0},
		{"cpu_clk_unhalted.thread", 0x3c},
		{"cpu_clk_unhalted.core", 0x3c},
		{"cpu_clk_unhalted.thread_any", 0x20003c},
		{"cpu_clk_unhalted.ref", 0x300},
		/* Skylake-SP's list repeats the mask of 4_flops, against its own description. */
		{"fp_arith_inst_retired.8_flops", 0x60c7},
	};

	for (size_t i = 0; i < sizeof(corrections) / sizeof(*corrections); i++)
		if (strcmp(name, corrections[i].name) == 0)
			return corrections[i].config;
	return config;
}

/* 0 for a fixed counter, or where the list does not say. */
static uint32_t counters_of(const json_t *entry)
{
	const char *text = ez_json_text_at(entry, "Counter");
	uint32_t mask = 0;
	for (uint64_t first, last; text && ez_take_range(&text, &first, &last) && last < 32;)
		for (text += strspn(text, " "); first <= last; first++)
			mask |= 1U << first;
	return mask;
}

static bool is_valid_name(const char *name)
{
	return *name >= 'a' && *name <= 'z' && strlen(name) <= LONGEST_NAME &&
	       !name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_.-")];
}

/* Some of Linux 7.3's lists lack the masks that lie in the second byte alone. */
static bool has_lost_mask(const char *name, uint64_t config)
{
	return (config == 0xc4 || config == 0xc5) &&
	       (strstr(name, ".cond") || strstr(name, ".far"));
}

/* Adds the event to events, or returns why not. */
static const char *encode(const json_t *entry, const char *name, enum ez_vendor vendor,
			  json_t *events)
{
	const bool intel = vendor == EZ_VENDOR_INTEL;
	struct reading in = {entry, false};
	uint64_t config = field(&in, "ConfigCode", UINT64_MAX);
	config |= intel || vendor == EZ_VENDOR_AMD ? x86_config(&in, intel)
						   : field(&in, "EventCode", UINT64_MAX);
	if (intel)
		config = corrected_intel_config(name, config);
	const uint64_t extra_register = field(&in, "MSRIndex", UINT32_MAX);
	const uint64_t config1 = extra_register ? field(&in, "MSRValue", UINT64_MAX) : 0;
	const char *words = ez_json_text_at(entry, "BriefDescription");

	if (!is_valid_name(name))
		return "an event file cannot hold the name";
	if (in.bad || json_object_get(entry, "Filter") ||
	    (!config && !json_object_get(entry, "EventCode")))
		return "the encoding is missing or not understood";
	if (extra_register == LATENCY_REGISTER)
		return "they count only while sampling";
	if (intel && !config1 &&
	    (!strcmp(name, "offcore_response") || ez_starts_with(name, "ocr.")))
		return "they count nothing without an offcore value";
	if (intel && has_lost_mask(name, config))
		return "the list gives them the code of all branches";
	if (!json_object_get(events, name))
		json_object_set_new(
			events, name,
			json_pack("{s:I, s:I, s:I, s:s?}", "config", (json_int_t)config, "config1",
				  (json_int_t)config1, "counters", (json_int_t)counters_of(entry),
				  "description",
				  words ? words : ez_json_text_at(entry, "PublicDescription")));
	return NULL;
}

static void skip(json_t *skipped, const char *reason, const char *what)
{
	if (!json_object_get(skipped, reason))
		json_object_set_new(skipped, reason, json_object());
	json_object_set_new(json_object_get(skipped, reason), what, json_true());
}

/* An old list names all that a thread has with SMT on, which is no limit where SMT is off. */
static void clear_needless_counters(json_t *events)
{
	json_int_t all = 0;
	const char *name;
	json_t *event;
	json_object_foreach(events, name, event)
	{
		all |= ez_json_number_at(event, "counters");
	}
	json_object_foreach(events, name, event)
	{
		if (ez_json_number_at(event, "counters") == all)
			json_object_set_new(event, "counters", json_integer(0));
	}
}

/* One section serves both kinds of small core, so it can hold only what they agree on. */
static void keep_common(json_t *small, const json_t *smallest, json_t *skipped)
{
	const char *name;
	json_t *event;
	void *next;
	json_object_foreach_safe(small, next, name, event)
	{
		const json_t *other = json_object_get(smallest, name);
		if (json_equal(json_object_get(event, "config"),
			       json_object_get(other, "config")) &&
		    json_equal(json_object_get(event, "config1"),
			       json_object_get(other, "config1")))
			continue;
		skip(skipped, "on E-cores, since the two kinds of E-core differ in them", name);
		json_object_del(small, name);
	}
}

json_t *ez_encode_list(const json_t *list, const struct ez_cpu_id *id)
{
	json_auto_t *by_unit =
		json_pack("{s:{}, s:{}, s:{}}", "cpu_core", "cpu_atom", "cpu_lowpower");
	json_t *large = json_object_get(by_unit, "cpu_core"), *skipped = json_object();
	json_t *small = json_object_get(by_unit, "cpu_atom");

	for (size_t i = 0; i < json_array_size(list); i++) {
		const json_t *entry = json_array_get(list, i);
		const char *listed = ez_json_text_at(entry, "EventName");
		const char *unit = ez_json_text_at(entry, "Unit");
		json_t *events =
			!unit || !strcmp(unit, "cpu") ? large : json_object_get(by_unit, unit);
		if (!listed)
			continue; /* a metric */
		if (!events) {
			skip(skipped, "the events of these uncore units cannot follow a thread",
			     unit);
			continue;
		}
		EZ_AUTO char *name = ez_copy(listed);
		ez_lower(name, listed, strlen(listed));
		const char *reason = encode(entry, name, id->vendor, events);
		if (reason)
			skip(skipped, reason, name);
	}

	if (id->model == ARROW_LAKE_H)
		keep_common(small, json_object_get(by_unit, "cpu_lowpower"), skipped);
	/* Older lists give Alder Lake-N, which has only small cores, the events of a hybrid. */
	if (json_object_size(small) > 0 && ez_cpu_find(id) && !ez_cpu_find_efficiency_core(id)) {
		json_object_clear(large);
		json_object_update(large, small);
		json_object_clear(small);
	}
	clear_needless_counters(large);
	clear_needless_counters(small);
	return json_pack("{s:O, s:O, s:o}", "performance", large, "efficiency", small, "skipped",
			 skipped);
}
