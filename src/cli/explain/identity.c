#include "cli/explain/identity.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <linux/hw_breakpoint.h>

/* A core PMU answers to its own type and to the raw one. */
static uint32_t plain_type(const struct ez_event *event, const struct ez_native *native)
{
	return event->family == EZ_FAMILY_CORE && native->type >= PERF_TYPE_MAX ? PERF_TYPE_RAW
										: native->type;
}

static bool has_term(const struct ez_event *event, const struct ez_term *wanted)
{
	for (unsigned i = 0; i < event->term_count; i++) {
		const struct ez_native *a = &event->terms[i].native, *b = &wanted->native;
		if (event->terms[i].core == wanted->core &&
		    plain_type(event, a) == plain_type(event, b) && a->config == b->config &&
		    a->config1 == b->config1 && a->config2 == b->config2)
			return true;
	}
	return false;
}

/* Whether the other counts all that the event does, in whichever modes. */
static bool covers(const struct ez_event *other, const struct ez_event *event)
{
	if (!other || other->family != event->family || other->quantity != event->quantity)
		return false;
	if (event->family == EZ_FAMILY_ACCOUNT)
		return other->account == event->account;
	if (event->family == EZ_FAMILY_SIMULATED)
		return other->simulated.added == event->simulated.added &&
		       other->simulated.subtracted == event->simulated.subtracted;
	for (unsigned i = 0; i < event->term_count; i++) {
		if (!has_term(other, &event->terms[i]))
			return false;
	}
	return true;
}

/* Each entry is resolved at most once. Null if it cannot be. */
static const struct ez_event *event_of(const struct ez_machine *made_up, struct ez_entry *entry)
{
	struct ez_failure ignored;
	if (!entry->resolved && !entry->needs_mask)
		ez_resolve(entry->name, made_up, &entry->event, &ignored);
	entry->resolved = true;
	return entry->event;
}

/* PREFIX::NAME and PMU/NAME/ ask for one core type's part of the listed event. */
static const char *without_prefix(const char *name)
{
	const char *separator = strstr(name, "::"), *slash = strchr(name, '/');
	return separator ? separator + 2 : slash ? slash + 1 : name;
}

/* Whether the name is the listed one with any tool's separators, and perhaps more after it. */
static bool starts_like(const char *name, const char *listed)
{
	if (!strstr(name, "::") || !strstr(listed, "::")) {
		name = without_prefix(name);
		listed = without_prefix(listed);
	}
	for (; *listed; name++, listed++) {
		if (ez_lower_character(*name) != ez_lower_character(*listed) &&
		    !(*name && strchr("._:", *name) && strchr(".:", *listed)))
			return false;
	}
	return strchr(".:/,", *name);
}

/* A short form, a raw code or a name with modifiers means what the listed event means. */
static const struct ez_entry *find_twin(const struct ez_machine *made_up,
					const struct ez_event *event)
{
	const struct ez_entry *namesake = NULL;
	for (size_t i = 0; i < ez_catalog.count; i++) {
		struct ez_entry *entry = ez_catalog.entries[i];
		if (!starts_like(event->name, entry->name))
			continue;
		if (covers(event_of(made_up, entry), event))
			return entry;
		if (entry->kind == EZ_KIND_NATIVE)
			namesake = entry;
	}
	/* Only now is it worth resolving them all. */
	for (size_t i = 0; i < ez_catalog.count; i++) {
		struct ez_entry *entry = ez_catalog.entries[i];
		if (covers(event_of(made_up, entry), event) &&
		    entry->event->term_count == event->term_count)
			return entry;
	}
	return namesake;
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
	EZ_AUTO char *description = ez_copy(entry->heading->description);
	if (entry->heading != entry)
		ez_append(&description, " / %s", entry->description);
	set_identity(facts, ez_kind_names[entry->kind], entry->category, description);
	json_object_set_new(facts, "listed_as", ez_json_text(entry->name));
}

static void identify_unlisted(json_t *facts, const struct ez_event *event)
{
	if (ez_has_type(event, PERF_TYPE_BREAKPOINT)) {
		const struct ez_native *native = &event->terms[0].native;
		EZ_AUTO char *description =
			ez_format("%s at address 0x%" PRIx64 ", caught by a breakpoint",
				  native->bp_type == HW_BREAKPOINT_X   ? "Runs of the instruction"
				  : native->bp_type == HW_BREAKPOINT_W ? "Writes"
				  : native->bp_type == HW_BREAKPOINT_R ? "Reads"
								       : "Reads and writes",
				  native->config1);
		set_identity(facts, "breakpoint", EZ_CATEGORY_MEMORY, description);
	} else if (ez_has_type(event, PERF_TYPE_TRACEPOINT)) {
		set_identity(facts, "tracepoint", EZ_CATEGORY_TRACEPOINTS,
			     "Times that the thread passes this point in the kernel");
	} else {
		set_identity(facts, "raw", EZ_CATEGORY_OTHER,
			     "A raw code; the manual of the CPU or PMU tells what it counts");
	}
}

void ez_identify(json_t *facts, const char *name, const struct ez_event *event,
		 const struct ez_machine *made_up)
{
	if (event && event->family == EZ_FAMILY_PLUGIN) {
		set_identity(facts, "plug-in", EZ_CATEGORY_PLUGINS,
			     event->plugin->info.description);
		json_object_set_new(facts, "listed_as", ez_json_text(event->plugin->name));
		return;
	}
	const struct ez_entry *entry = ez_find_entry(name);
	if (!entry && event && !ez_has_type(event, PERF_TYPE_BREAKPOINT) &&
	    !ez_has_type(event, PERF_TYPE_TRACEPOINT))
		entry = find_twin(made_up, event);
	if (entry)
		identify_entry(facts, entry);
	else if (event)
		identify_unlisted(facts, event);
}
