/* ezpm list: picks the events to show, by name and by trial. */
#include "cli/list/list.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/list/model.h"
#include "cli/sets.h"

static const char help[] =
	"Usage: ezpm list [OPTION]... [PATTERN]... [--with EVENT...]\n"
	"Show the events that this machine can count, by category. Each PATTERN must be\n"
	"part of an event's name, description or category, in any case; * and ? work.\n\n"
	"  -a, --all            add the events that it cannot count, and say why\n"
	"  -w, --with EVENT...  only those that can still be added to these events\n"
	"  -t, --tracepoints    add the kernel's tracepoints\n"
	"      --cpu MODEL      show another CPU's events, without trying them\n"
	"      --cpus           show the models that --cpu takes\n"
	"      --names          print only the names, one to a line\n"
	"      --json           print JSON\n"
	"  -h, --help           show this help\n\n"
	"Raw codes (r01c0, cpu/event=0xc0/) and breakpoints (mem:0x4040a0/8:w) are events\n"
	"too, but have no names to list.\n\n"
	"Exit status: 0 if it shows an event, 1 if not, 2 for bad usage.\n"
	"Example: ezpm list cache miss --with CPU_CYCLES,FP_OPS_RETIRED";

static bool contains(const char *text, const char *pattern)
{
	if (!strpbrk(pattern, "*?["))
		return strcasestr(text, pattern);
	EZ_AUTO char *anywhere = ez_format("*%s*", pattern);
	return fnmatch(anywhere, text, FNM_CASEFOLD) == 0 || strcasestr(text, pattern);
}

/* A unit mask's description seldom repeats its event's, so that is searched too. */
static bool is_asked_for(const struct ez_listing *listing, const struct ez_entry *entry)
{
	for (size_t i = 0; i < listing->patterns.count; i++) {
		const char *pattern = listing->patterns.names[i];
		if (!contains(entry->name, pattern) && !contains(entry->description, pattern) &&
		    !contains(entry->heading->description, pattern) &&
		    !contains(ez_category_names[entry->category], pattern))
			return false;
	}
	for (size_t i = 0; i < listing->with.count; i++) {
		if (ez_same_name(listing->with.names[i], entry->name))
			return false;
	}
	return !entry->needs_mask;
}

static bool is_virtual(void)
{
	const struct ez_machine *machine;
	struct ez_failure ignored;

	return ez_machine_get(&machine, &ignored) == 0 && machine->pmus[0].is_virtual;
}

/* fits: another trial has shown that the selection can take it. */
static int try_event(const struct ez_listing *listing, const struct ez_event *event, bool fits,
		     struct ez_failure *failure)
{
	if (listing->selection.count == 0)
		return ez_choose_alone(event, failure);

	/* An event may open and yet not count, which only its trial alone finds out. */
	const int code = fits ? 0 : ez_choose_beside(&listing->selection, event, failure);
	if (code == 0 && (event->must_count || is_virtual()))
		return ez_choose_alone(event, failure);
	if (code != EZPM_ERR_CONFLICT || !listing->all)
		return code;
	if (ez_choose_alone(event, failure) < 0)
		return failure->code;
	return ez_fail(failure, code, "does not fit beside the events given to --with");
}

static json_t *verdict(int code, const struct ez_failure *failure)
{
	if (code == EZPM_ERR_RESOURCES)
		exit(ez_error("%s", ez_sentence(failure).text));
	return code < 0 ? ez_failure_json(failure) : NULL;
}

/* Those that have no event have their error already. */
static void try_entries(const struct ez_listing *listing, struct ez_entry **entries, size_t count)
{
	EZ_AUTO const struct ez_event **events =
		EZ_ZEROED(count + 1, const struct ez_event *); /* a null ends it */
	for (size_t i = 0; i < count; i++)
		events[i] = entries[i]->event;

	const struct ez_entry *first_tracepoint = NULL;
	struct ez_stride stride = {0};
	size_t fitting_until = 0;
	for (size_t i = 0; i < count; i++) {
		const bool tracepoint = entries[i]->kind == EZ_KIND_TRACEPOINT;
		if (!events[i])
			continue;
		if (tracepoint && first_tracepoint) {
			entries[i]->error = json_incref(first_tracepoint->error);
			continue;
		}
		if (tracepoint)
			first_tracepoint = entries[i];
		else if (i >= fitting_until)
			fitting_until =
				i + ez_choose_several(&listing->selection, events + i, &stride);
		struct ez_failure failure;
		const int code = try_event(listing, events[i], i < fitting_until, &failure);
		entries[i]->error = verdict(code, &failure);
	}
}

static void find_rows(struct ez_listing *listing)
{
	EZ_AUTO struct ez_entry **asked = NULL;
	size_t count = 0;
	for (size_t i = 0; i < ez_catalog.count; i++) {
		struct ez_entry *entry = ez_catalog.entries[i];
		if (!is_asked_for(listing, entry))
			continue;
		struct ez_failure failure;
		const int code =
			ez_choose_resolve(entry->name, listing->made_up, &entry->event, &failure);
		if (code == EZPM_ERR_SYSTEM && entry->kind == EZ_KIND_FILE)
			ez_add_catalog_problem(failure.cause);
		entry->error = verdict(code, &failure);
		*EZ_APPEND(asked, count) = entry;
	}
	if (!listing->made_up)
		try_entries(listing, asked, count);

	for (enum ez_category category = 0; category < EZ_CATEGORIES; category++) {
		for (size_t i = 0; i < count; i++) {
			if (asked[i]->category == category && (listing->all || !asked[i]->error))
				*EZ_APPEND(listing->rows, listing->count) = asked[i];
		}
	}
	listing->hidden = count - listing->count;
}

static int select_events(struct ez_listing *listing)
{
	const struct ez_names *names = &listing->with;
	struct ez_selection *selection = &listing->selection;
	struct ez_failure failure;
	for (size_t i = 0; i < names->count; i++) {
		const struct ez_event *event = ez_choose_event(names->names[i], &failure);
		if (!event)
			return ez_error("%s: %s", names->names[i], ez_explanation(&failure).text);
		selection->events[selection->count++] = event;
	}
	bool estimated;
	if (names->count == 0 ||
	    ez_choose_together(selection->events, selection->count, &estimated, &failure) == 0)
		return 0;
	return ez_error("%s", ez_sentence(&failure).text);
}

static json_t *set_json(const struct ez_ready_set *set, const struct ez_machine *machine)
{
	EZ_AUTO_NAMES names = ez_ready_set_events(set, machine);
	json_t *events = ez_names_json(&names), *ratios = json_array();
	for (size_t i = 0; i < ez_ratio_count(); i++) {
		if (ez_ready_set_gives(set, ez_ratio_at(i)))
			json_array_append_new(ratios, json_string(ez_ratio_at(i)->name));
	}
	return json_pack("{s:s, s:s, s:o, s:o}", "name", set->name, "description", set->summary,
			 "events", events, "ratios", ratios);
}

/* A set is worth showing with the whole list, and to a pattern that its name or summary has. */
static void find_sets(struct ez_listing *listing)
{
	listing->sets = json_array();
	for (const struct ez_ready_set *set = ez_ready_sets; set->name; set++) {
		bool wanted = listing->with.count == 0 && !listing->names;
		for (size_t i = 0; i < listing->patterns.count; i++)
			wanted &= contains(set->name, listing->patterns.names[i]) ||
				  contains(set->summary, listing->patterns.names[i]);
		if (wanted)
			json_array_append_new(listing->sets, set_json(set, listing->made_up));
	}
}

static int list(struct ez_listing *listing)
{
	unsigned left_out = listing->tracepoints ? 0 : 1U << EZ_KIND_TRACEPOINT;
	if (listing->cpu) {
		listing->made_up = ez_model_pretend(listing->cpu);
		/* Which generic names another machine counts, only its kernel can tell. */
		left_out |= 1U << EZ_KIND_ACCOUNT | 1U << EZ_KIND_PERF | 1U << EZ_KIND_PLUGIN;
	} else if (select_events(listing) != 0) {
		return EZ_EXIT_NO;
	}
	ez_gather_catalog(listing->made_up, ~left_out, listing->all);
	find_sets(listing);
	find_rows(listing);
	ez_list_print(listing);
	/* A set that is found by its summary may hold nothing that counts here. */
	const bool found =
		listing->count > 0 || (json_array_size(listing->sets) > 0 && listing->hidden == 0);
	return found ? EZ_EXIT_YES : EZ_EXIT_NO;
}

/* Arguments are patterns up to --with, and events after it. */
static void take_argument(struct ez_listing *listing, const char *argument)
{
	if (listing->with.count > 0)
		ez_split_events(argument, &listing->with, NULL);
	else
		*EZ_APPEND(listing->patterns.names, listing->patterns.count) =
			ez_copy_trimmed(argument, strlen(argument));
}

static void take_options(struct ez_listing *listing, int argc, char **argv)
{
	static const struct option options[] = {{"all", no_argument, NULL, 'a'},
						{"with", required_argument, NULL, 'w'},
						{"tracepoints", no_argument, NULL, 't'},
						{"cpu", required_argument, NULL, 'c'},
						{"cpus", no_argument, NULL, 'C'},
						{"names", no_argument, NULL, 'n'},
						{"json", no_argument, NULL, 'j'},
						{"help", no_argument, NULL, 'h'},
						{0}};
	for (int option; (option = ez_next_option(argc, argv, "-:aw:th", options, help));) {
		if (option == 'w' && optarg[0] == '-')
			ez_usage_error("option '--with' needs an event");
		else if (option == 'w')
			ez_split_events(optarg, &listing->with, NULL);
		else if (option == 'c')
			listing->cpu = optarg;
		else if (option == 1)
			take_argument(listing, optarg);
		listing->all |= option == 'a';
		listing->tracepoints |= option == 't';
		listing->names |= option == 'n';
		listing->json |= option == 'j';
		listing->models |= option == 'C';
	}
	while (optind < argc)
		take_argument(listing, argv[optind++]);
	ez_expand_sets(&listing->with, EZ_BY_MACHINE, false);
	if (listing->names && listing->json)
		ez_usage_error("choose either --names or --json");
	if (listing->models &&
	    (listing->patterns.count > 0 || listing->with.count > 0 || listing->cpu))
		ez_usage_error("--cpus goes only with --names or --json");
	if (listing->cpu && (listing->with.count > 0 || listing->tracepoints))
		ez_usage_error("--%s tries events on this machine, so it cannot go with --cpu",
			       listing->tracepoints ? "tracepoints" : "with");
	if (listing->with.count > EZPM_MAX_EVENTS)
		ez_usage_error("--with takes at most %d events, as a set does", EZPM_MAX_EVENTS);
}

int ez_list_main(int argc, char **argv)
{
	static struct ez_listing listing;

	take_options(&listing, argc, argv);
	if (!listing.models)
		return list(&listing);
	ez_list_print_models(&listing);
	return EZ_EXIT_YES;
}
