#include "cli/explain/explain.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/chooser.h"
#include "cli/list/model.h"
#include "lib/lock.h"
#include "lib/names/libpfm.h"
#include "lib/names/resolve.h"
#include "lib/plugins/plugin.h"

#include <linux/hw_breakpoint.h>

static bool is_type(const struct ez_event *event, uint32_t type)
{
	return event->term_count > 0 && event->terms[0].native.type == type;
}

/* A core PMU answers to its own type and to the raw one. */
static uint32_t plain_type(const struct ez_event *event, const struct ez_native *native)
{
	return event->family == EZ_FAMILY_CORE && native->type >= PERF_TYPE_MAX ? PERF_TYPE_RAW
										: native->type;
}

/* In whichever modes. */
static bool same_event(const struct ez_event *one, const struct ez_event *other)
{
	if (one->family != other->family || one->term_count != other->term_count)
		return false;
	if (one->family == EZ_FAMILY_ACCOUNT)
		return one->account == other->account;
	for (unsigned i = 0; i < one->term_count; i++) {
		const struct ez_native *a = &one->terms[i].native, *b = &other->terms[i].native;
		if (plain_type(one, a) != plain_type(other, b) || a->config != b->config ||
		    a->config1 != b->config1 || a->config2 != b->config2)
			return false;
	}
	return true;
}

/* A short form, a raw code or a name with modifiers means what the listed event means. */
static const struct ez_entry *find_twin(const struct ez_catalog *catalog,
					const struct ez_event *event,
					const struct ez_machine *made_up)
{
	const struct ez_entry *twin = NULL;
	for (size_t i = 0; i < catalog->count; i++) {
		const struct ez_entry *entry = &catalog->entries[i];
		if (entry->needs_mask)
			continue;
		struct ez_event *other;
		struct ez_failure failure;
		const bool same = ez_choose_resolve(entry->name, made_up, &other, &failure) == 0 &&
				  other->quantity == event->quantity && same_event(event, other);
		free(other);
		if (same && (!twin || strcasestr(event->name, entry->name)))
			twin = entry;
	}
	return twin;
}

static void set_identity(json_t *facts, const char *kind, enum ez_category category,
			 const char *description)
{
	json_object_set_new(facts, "kind", json_string(kind));
	json_object_set_new(facts, "category", json_string(ez_category_names[category]));
	json_object_set_new(facts, "description", ez_json_text(description));
}

static void identify_entry(json_t *facts, const struct ez_entry *entry)
{
	const struct ez_entry *event = entry;
	while (event->stem)
		event--;
	char *description = ez_format("%s%s%s", event->description, entry->stem ? " / " : "",
				      entry->stem ? entry->description : "");
	set_identity(facts, entry->kind, entry->category, description);
	json_object_set_new(facts, "listed_as", ez_json_text(entry->name));
	free(description);
}

static void identify_unlisted(json_t *facts, const struct ez_event *event)
{
	pfm_event_info_t info = {.size = sizeof(info)};
	if (is_type(event, PERF_TYPE_BREAKPOINT)) {
		const struct ez_native *native = &event->terms[0].native;
		char *description =
			ez_format("%s at address 0x%" PRIx64 ", caught by a breakpoint",
				  native->bp_type == HW_BREAKPOINT_X   ? "Runs of the instruction"
				  : native->bp_type == HW_BREAKPOINT_W ? "Writes"
				  : native->bp_type == HW_BREAKPOINT_R ? "Reads"
								       : "Reads and writes",
				  native->config1);
		set_identity(facts, "breakpoint", EZ_CATEGORY_MEMORY, description);
		free(description);
	} else if (is_type(event, PERF_TYPE_TRACEPOINT)) {
		set_identity(facts, "tracepoint", EZ_CATEGORY_TRACEPOINTS,
			     "Times that the thread passes this point in the kernel");
	} else if (pfm_get_event_info(pfm_find_event(event->name), PFM_OS_NONE, &info) == 0 &&
		   info.pmu != PFM_PMU_PERF_EVENT_RAW) {
		set_identity(facts, "native", ez_categorize(info.name), info.desc);
	} else {
		set_identity(facts, "raw", EZ_CATEGORY_OTHER,
			     "A raw code; the manual of the CPU or PMU tells what it counts");
	}
}

static void identify(json_t *facts, const char *name, const struct ez_event *event,
		     const struct ez_catalog *catalog, const struct ez_machine *made_up)
{
	const struct ez_entry *entry = ez_catalog_find(catalog, name);
	if (event && event->family == EZ_FAMILY_PLUGIN) {
		set_identity(facts, "plug-in", EZ_CATEGORY_PLUGINS,
			     event->plugin->info.description);
		json_object_set_new(facts, "listed_as", ez_json_text(event->plugin->name));
		return;
	}
	if (!entry && event)
		entry = find_twin(catalog, event, made_up);
	if (entry)
		identify_entry(facts, entry);
	else if (event)
		identify_unlisted(facts, event);
}

static json_t *hexadecimal(uint64_t number)
{
	return json_sprintf("0x%" PRIx64, number);
}

/* The formula that the tables have for the core type, if the event comes from there. */
static const struct ez_formula *formula_of(const struct ez_event *event,
					   const struct ez_core_pmu *pmu)
{
	static struct ez_formula formula;
	const struct ez_cpu *cpu = ez_cpu_find(&pmu->cpu);
	const bool from_tables = event->family == EZ_FAMILY_CORE && event->quantity < EZ_QUANTITIES;
	if (!cpu || !from_tables)
		return NULL;
	formula = ez_cpu_formula(cpu, event->quantity);
	return &formula;
}

static const char *term_name(const struct ez_formula *formula, const struct ez_term *term)
{
	for (int i = 0; formula && i < EZ_FORMULA_TERMS && formula->terms[i].weight; i++) {
		if (formula->terms[i].config == term->native.config)
			return formula->terms[i].name;
	}
	return NULL;
}

static json_t *encodings(const struct ez_event *event, const struct ez_machine *machine)
{
	json_t *list = json_array();
	for (unsigned i = 0; i < event->term_count; i++) {
		const struct ez_term *term = &event->terms[i];
		const struct ez_native *native = &term->native;
		const struct ez_core_pmu *pmu = &machine->pmus[term->core];
		const bool named_pmu = event->family == EZ_FAMILY_CORE && pmu->name[0];
		json_array_append_new(
			list, json_pack("{s:s?, s:s?, s:i, s:o, s:o, s:o, s:o, s:b, s:b}", "pmu",
					named_pmu ? pmu->name : NULL, "name",
					term_name(formula_of(event, pmu), term), "weight",
					term->weight, "type", hexadecimal(native->type), "config",
					hexadecimal(native->config), "config1",
					hexadecimal(native->config1), "config2",
					hexadecimal(native->config2), "user", !native->exclude_user,
					"kernel", !native->exclude_kernel));
	}
	return list;
}

static json_t *sum(const struct ez_event *event, unsigned core, const struct ez_formula *formula)
{
	char *text = NULL;
	for (unsigned i = 0; i < event->term_count; i++) {
		const struct ez_term *term = &event->terms[i];
		if (term->core != core)
			continue;
		ez_append(&text, "%s", term->weight < 0 ? " - " : text ? " + " : "");
		if (abs(term->weight) != 1)
			ez_append(&text, "%d*", abs(term->weight));
		ez_append(&text, "%s", term_name(formula, term));
	}
	json_t *string = ez_json_text(text);
	free(text);
	return string;
}

static json_t *formulas(const struct ez_event *event, const struct ez_machine *machine)
{
	json_t *list = json_array();
	for (unsigned core = 0; core < machine->pmu_count; core++) {
		const struct ez_core_pmu *pmu = &machine->pmus[core];
		const struct ez_formula *formula = formula_of(event, pmu);
		if (formula)
			json_array_append_new(list, json_pack("{s:s, s:o, s:s?, s:s?}", "cpu",
							      ez_cpu_find(&pmu->cpu)->title,
							      "formula", sum(event, core, formula),
							      "caveat", formula->caveat, "checked",
							      formula->checked));
	}
	return list;
}

static const char *verification(const struct ez_event *event)
{
	if (event->family == EZ_FAMILY_PLUGIN)
		return "By the plug-in's author; 'ezpm test-source' checks how a plug-in behaves.";
	if (event->family == EZ_FAMILY_ACCOUNT)
		return "It is the kernel's own account of the thread, and needs no encoding.";
	if (event->family == EZ_FAMILY_KERNEL)
		return "The kernel defines this event; libezpm passes its count on unchanged.";
	if (event->quantity < EZ_QUANTITIES)
		return event->quantity <= EZ_STORES
			       ? "Its counts have not been checked on real hardware; 'ezpm doctor' "
				 "does that on yours."
			       : "Its counts have not been checked on real hardware.";
	if (is_type(event, PERF_TYPE_HARDWARE) || is_type(event, PERF_TYPE_HW_CACHE))
		return "The kernel picks the native event; libezpm passes its count on unchanged.";
	return "The encoding is as libpfm4, sysfs or the name gives it; libezpm does not check "
	       "what it counts.";
}

static json_t *caveats(const struct ez_event *event)
{
	json_t *list = json_array();
	if (event->node_wide)
		json_array_append_new(list, json_string("other threads and processes add to it, so "
							"never sum it within a node"));
	if (is_type(event, PERF_TYPE_HW_CACHE))
		json_array_append_new(list,
				      json_string("what it includes differs from CPU to CPU"));
	if (event->family == EZ_FAMILY_PLUGIN && event->plugin->info.safe_ns)
		json_array_append_new(list,
				      json_sprintf("an interval of over %g s fails",
						   (double)event->plugin->info.safe_ns / 1e9));
	return list;
}

json_t *ez_explain(const char *name, const struct ez_catalog *catalog,
		   const struct ez_machine *made_up, bool *resolved)
{
	json_t *facts =
		json_pack("{s:o, s:n, s:n, s:n, s:n, s:n, s:n, s:[], s:[], s:n, s:[]}", "name",
			  ez_json_text(name), "listed_as", "kind", "category", "description",
			  "unit", "scope", "formulas", "caveats", "verified", "encodings");
	struct ez_failure failure;
	struct ez_event *event = NULL;
	const struct ez_machine *machine = made_up;
	ez_lock();
	int code = made_up ? 0 : ez_machine_get(&machine, &failure);
	ez_unlock();
	if (code == 0)
		code = ez_choose_resolve(name, made_up, &event, &failure);
	identify(facts, name, event, catalog, made_up);

	*resolved = event != NULL;
	if (event) {
		json_object_update_new(facts,
				       json_pack("{s:o, s:s, s:o, s:o, s:s, s:o}", "unit",
						 ez_json_text(event->unit), "scope",
						 event->node_wide ? "node" : "thread", "formulas",
						 formulas(event, machine), "caveats",
						 caveats(event), "verified", verification(event),
						 "encodings", encodings(event, machine)));
		if (!made_up)
			code = ez_choose_alone(event, &failure);
	}
	json_object_set_new(facts, "error", code < 0 ? ez_failure_json(&failure) : json_null());
	free(event);
	return facts;
}
