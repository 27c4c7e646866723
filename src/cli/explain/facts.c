#include "cli/explain/facts.h"

#include <inttypes.h>
#include <stdlib.h>

#include "cli/chooser.h"
#include "cli/explain/identity.h"

static json_t *hexadecimal(uint64_t number)
{
	return json_sprintf("0x%" PRIx64, number);
}

/* What the tables have for the core type. It is all zero unless the event comes from there. */
static struct ez_formula formula_of(const struct ez_event *event, const struct ez_core_pmu *pmu)
{
	const struct ez_cpu *cpu = ez_cpu_find(&pmu->cpu);
	const bool from_tables = event->family == EZ_FAMILY_CORE && event->quantity < EZ_QUANTITIES;
	return cpu && from_tables ? ez_pmu_formula(pmu, cpu, event->quantity)
				  : (struct ez_formula){0};
}

static const char *term_name(struct ez_formula formula, const struct ez_term *term)
{
	for (int i = 0; i < EZ_FORMULA_TERMS && formula.terms[i].weight; i++) {
		if (formula.terms[i].config == term->native.config)
			return formula.terms[i].name;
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

static json_t *sum(const struct ez_event *event, unsigned core, struct ez_formula formula)
{
	EZ_AUTO char *text = NULL;
	for (unsigned i = 0; i < event->term_count; i++) {
		const struct ez_term *term = &event->terms[i];
		if (term->core != core)
			continue;
		ez_append(&text, "%s", term->weight < 0 ? " - " : text ? " + " : "");
		if (abs(term->weight) != 1)
			ez_append(&text, "%d*", abs(term->weight));
		if (term_name(formula, term))
			ez_append(&text, "%s", term_name(formula, term));
		else
			ez_append(&text, "r%04" PRIx64, term->native.config);
	}
	return ez_json_text(text);
}

static json_t *formulas(const struct ez_event *event, const struct ez_machine *machine)
{
	json_t *list = json_array();
	for (unsigned core = 0; core < machine->pmu_count; core++) {
		const struct ez_core_pmu *pmu = &machine->pmus[core];
		const struct ez_cpu *cpu = ez_cpu_find(&pmu->cpu);
		const struct ez_formula formula = formula_of(event, pmu);
		if (!event->file && !formula.checked)
			continue;
		json_t *terms = sum(event, core, formula);
		/* The tables' reason for having no formula is void if a file has one. */
		const bool from_file = json_is_string(terms) && !formula.terms[0].weight;
		json_array_append_new(list,
				      json_pack("{s:s, s:o, s:s?, s:s?}", "cpu",
						cpu ? cpu->title : "this CPU", "formula", terms,
						"caveat", from_file ? NULL : formula.caveat,
						"checked", from_file ? NULL : formula.checked));
	}
	return list;
}

static const char *verification(const struct ez_event *event)
{
	if (event->family == EZ_FAMILY_SIMULATED)
		return ez_is_modelled(event)
			       ? "It comes from the simulator's model, and describes no real CPU."
			       : "The simulator counts it exactly, as it runs each instruction.";
	if (event->family == EZ_FAMILY_PLUGIN)
		return "By the plug-in's author; 'ezpm test-source' checks how a plug-in behaves.";
	if (event->family == EZ_FAMILY_ACCOUNT)
		return "It is the kernel's own account of the thread, and needs no encoding.";
	if (event->family == EZ_FAMILY_KERNEL)
		return "The kernel defines this event; libezpm passes its count on unchanged.";
	if (event->file)
		return event->quantity <= EZ_STORES
			       ? "By the author of the event file; 'ezpm doctor' checks its counts."
			       : "By the author of the event file; libezpm does not check what it "
				 "counts.";
	if (event->quantity < EZ_QUANTITIES)
		return event->quantity <= EZ_STORES
			       ? "Its counts have not been checked on real hardware; 'ezpm doctor' "
				 "does that on yours."
			       : "Its counts have not been checked on real hardware.";
	if (ez_has_type(event, PERF_TYPE_HARDWARE) || ez_has_type(event, PERF_TYPE_HW_CACHE))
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
	if (ez_has_type(event, PERF_TYPE_HW_CACHE))
		json_array_append_new(list,
				      json_string("what it includes differs from CPU to CPU"));
	if (event->family == EZ_FAMILY_PLUGIN && event->plugin->info.safe_ns)
		json_array_append_new(list,
				      json_sprintf("an interval of over %g s fails",
						   (double)event->plugin->info.safe_ns / 1e9));
	return list;
}

json_t *ez_explain(const char *name, const struct ez_machine *made_up)
{
	json_t *facts = json_pack(
		"{s:o, s:n, s:n, s:n, s:n, s:n, s:n, s:[], s:[], s:n, s:[], s:n, s:n}", "name",
		ez_json_text(name), "listed_as", "kind", "category", "description", "unit", "scope",
		"formulas", "caveats", "verified", "encodings", "file", "line");
	struct ez_failure failure;
	EZ_AUTO struct ez_event *event = NULL;
	const struct ez_machine *machine = made_up;
	int code = made_up ? 0 : ez_machine_get(&machine, &failure);
	if (code == 0)
		code = ez_choose_resolve(name, made_up, &event, &failure);
	ez_identify(facts, name, event, made_up);

	if (event) {
		json_object_update_new(facts,
				       json_pack("{s:o, s:s, s:o, s:o, s:s, s:o}", "unit",
						 ez_json_text(event->unit), "scope",
						 event->node_wide ? "node" : "thread", "formulas",
						 formulas(event, machine), "caveats",
						 caveats(event), "verified", verification(event),
						 "encodings", encodings(event, machine)));
		if (event->file)
			json_object_update_new(facts, json_pack("{s:o, s:I}", "file",
								ez_json_text(event->file), "line",
								(json_int_t)event->line));
		if (!made_up)
			code = ez_choose_alone(event, &failure);
	}
	json_object_set_new(facts, "error", code < 0 ? ez_failure_json(&failure) : json_null());
	return facts;
}
