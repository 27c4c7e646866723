/* ezpm list: picks the events to show, by name and by trial. */
#include "cli/list/list.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/chooser.h"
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

struct search {
	struct ez_list_request request;
	const struct ez_machine *machine; /* null for this one */
	struct ez_selection selection;
};

static bool contains(const char *text, const char *pattern)
{
	if (!strpbrk(pattern, "*?["))
		return strcasestr(text, pattern);
	char *anywhere = ez_format("*%s*", pattern);
	const bool found = fnmatch(anywhere, text, FNM_CASEFOLD) == 0 || strcasestr(text, pattern);
	free(anywhere);
	return found;
}

/* A unit mask's description seldom repeats its event's, so that is searched too. */
static bool matches(const struct ez_names *patterns, const struct ez_entry *entry,
		    const struct ez_entry *event)
{
	for (size_t i = 0; i < patterns->count; i++) {
		const char *pattern = patterns->names[i];
		if (!contains(entry->name, pattern) && !contains(entry->description, pattern) &&
		    !contains(event->description, pattern) &&
		    !contains(ez_category_names[entry->category], pattern))
			return false;
	}
	return true;
}

/* fits: another trial has shown that the selection can take it. */
static int try_event(const struct search *search, const struct ez_event *event, bool fits,
		     struct ez_failure *failure)
{
	if (search->selection.count == 0)
		return ez_choose_alone(event, failure);

	/* An event may open and yet not count, which only its trial alone finds out. */
	const int code = fits ? 0 : ez_choose_beside(&search->selection, event, failure);
	if (code == 0 && event->must_count)
		return ez_choose_alone(event, failure);
	if (code != EZPM_ERR_CONFLICT || !search->request.all)
		return code;
	if (ez_choose_alone(event, failure) < 0)
		return failure->code;
	return ez_fail(failure, code, "does not fit beside the events given to --with");
}

static bool is_selected(const struct search *search, const char *name)
{
	for (size_t i = 0; i < search->request.with.count; i++) {
		if (strcasecmp(search->request.with.names[i], name) == 0)
			return true;
	}
	return false;
}

static json_t *verdict(int code, const struct ez_failure *failure)
{
	if (code == EZPM_ERR_RESOURCES)
		exit(ez_error("%s", ez_sentence(failure).text));
	return code < 0 ? ez_failure_json(failure) : NULL;
}

/* Makes a row of each entry that was asked for, with its event unless the row has an error. */
static void resolve_rows(const struct search *search, struct ez_listing *listing,
			 struct ez_event **events)
{
	struct ez_catalog *catalog = &listing->catalog;
	const struct ez_entry *heading = catalog->entries;
	for (size_t i = 0; i < catalog->count; i++) {
		const struct ez_entry *entry = &catalog->entries[i];
		if (!entry->stem)
			heading = entry;
		if (entry->needs_mask || !matches(&search->request.patterns, entry, heading) ||
		    is_selected(search, entry->name))
			continue;
		struct ez_failure failure;
		const int code = ez_choose_resolve(entry->name, search->machine,
						   &events[listing->count], &failure);
		if (code == EZPM_ERR_SYSTEM && entry->kind == EZ_KIND_FILE)
			ez_catalog_add_problem(catalog, failure.cause);
		listing->rows[listing->count++] =
			(struct ez_list_row){entry, heading, verdict(code, &failure)};
	}
}

static void try_rows(const struct search *search, struct ez_listing *listing,
		     const struct ez_event *const *events)
{
	const struct ez_list_row *first_tracepoint = NULL;
	struct ez_stride stride = {0};
	size_t fitting_until = 0;
	for (size_t i = 0; i < listing->count; i++) {
		struct ez_list_row *row = &listing->rows[i];
		if (!events[i])
			continue;
		if (row->entry->category == EZ_CATEGORY_TRACEPOINTS && first_tracepoint) {
			row->error = json_incref(first_tracepoint->error);
			continue;
		}
		if (row->entry->category == EZ_CATEGORY_TRACEPOINTS)
			first_tracepoint = row;
		else if (i >= fitting_until)
			fitting_until =
				i + ez_choose_several(&search->selection, events + i, &stride);
		struct ez_failure failure;
		row->error = verdict(try_event(search, events[i], i < fitting_until, &failure),
				     &failure);
	}
}

static void fill(const struct search *search, struct ez_listing *listing)
{
	const size_t most = listing->catalog.count;
	struct ez_event **events = ez_need(calloc(most + 1, sizeof(void *)));
	listing->rows = ez_need(calloc(most, sizeof(*listing->rows)));
	resolve_rows(search, listing, events);
	if (!search->machine)
		try_rows(search, listing, (const struct ez_event *const *)events);

	for (size_t i = 0; i < listing->count; i++) {
		free(events[i]);
		if (listing->rows[i].error && !search->request.all) {
			json_decref(listing->rows[i].error);
			listing->hidden++;
		} else {
			listing->rows[i - listing->hidden] = listing->rows[i];
		}
	}
	listing->count -= listing->hidden;
	free(events);
}

static int select_events(struct search *search)
{
	const struct ez_names *names = &search->request.with;
	struct ez_selection *selection = &search->selection;
	struct ez_failure failure;
	for (size_t i = 0; i < names->count; i++) {
		struct ez_event *event;
		if (ez_choose_resolve(names->names[i], NULL, &event, &failure) < 0)
			return ez_error("%s: %s", names->names[i], ez_explanation(&failure).text);
		selection->events[selection->count++] = event;
		if (ez_choose_alone(event, &failure) < 0)
			return ez_error("%s: %s", names->names[i], ez_explanation(&failure).text);
	}
	bool estimated;
	if (names->count == 0 ||
	    ez_choose_together(selection->events, selection->count, &estimated, &failure) == 0)
		return 0;
	return ez_error("%s", ez_sentence(&failure).text);
}

/* A set is worth showing with the whole list, and to a pattern that its name or summary has. */
static void find_sets(const struct ez_list_request *request, struct ez_listing *listing)
{
	for (const struct ez_ready_set *set = ez_ready_sets; set->name; set++) {
		bool wanted = request->with.count == 0 && !request->names;
		for (size_t i = 0; i < request->patterns.count; i++)
			wanted &= contains(set->name, request->patterns.names[i]) ||
				  contains(set->summary, request->patterns.names[i]);
		if (wanted)
			ez_names_add(&listing->sets, set->name);
	}
}

static int list(struct search *search)
{
	const struct ez_list_request *request = &search->request;
	if (request->cpu && (request->with.count > 0 || request->tracepoints))
		ez_usage_error("--%s tries events on this machine, so it cannot go with --cpu",
			       request->tracepoints ? "tracepoints" : "with");
	if (request->with.count > EZPM_MAX_EVENTS)
		ez_usage_error("--with takes at most %d events, as a set does", EZPM_MAX_EVENTS);
	if (request->cpu)
		search->machine = ez_model_pretend(request->cpu);
	else if (select_events(search) != 0)
		return EZ_EXIT_NO;

	/* Which generic names another machine counts, only its kernel can tell. */
	const unsigned left_out =
		(request->tracepoints ? 0 : 1U << EZ_KIND_TRACEPOINT) |
		(request->cpu ? 1U << EZ_KIND_ACCOUNT | 1U << EZ_KIND_PERF | 1U << EZ_KIND_PLUGIN
			      : 0);
	struct ez_listing listing = {
		.catalog = ez_catalog_gather(search->machine, ~left_out, request->all)};
	find_sets(request, &listing);
	fill(search, &listing);
	ez_list_print(request, &listing);
	for (size_t i = 0; i < listing.count; i++)
		json_decref(listing.rows[i].error);
	free(listing.rows);
	ez_catalog_free(&listing.catalog);
	/* A set that is found by its summary may hold nothing that counts here. */
	const bool found = listing.count > 0 || (listing.sets.count > 0 && listing.hidden == 0);
	ez_names_free(&listing.sets);
	return found ? EZ_EXIT_YES : EZ_EXIT_NO;
}

/* Arguments are patterns up to --with, and events after it. */
static void take_argument(struct ez_list_request *request, const char *argument)
{
	if (request->with.count > 0)
		ez_split_events(argument, &request->with, NULL);
	else
		*EZ_APPEND(request->patterns.names, request->patterns.count) =
			ez_copy_trimmed(argument, strlen(argument));
}

static int run(struct search *search, int argc, char **argv)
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
	struct ez_list_request *request = &search->request;
	bool models = false;
	for (int option; (option = ez_next_option(argc, argv, "-:aw:th", options, help));) {
		if (option == 'w' && optarg[0] == '-')
			ez_usage_error("option '--with' needs an event");
		else if (option == 'w')
			ez_split_events(optarg, &request->with, NULL);
		else if (option == 'c')
			request->cpu = optarg;
		else if (option == 1)
			take_argument(request, optarg);
		request->all |= option == 'a';
		request->tracepoints |= option == 't';
		request->names |= option == 'n';
		request->json |= option == 'j';
		models |= option == 'C';
	}
	while (optind < argc)
		take_argument(request, argv[optind++]);
	ez_expand_sets(&request->with, false);
	if (request->names && request->json)
		ez_usage_error("choose either --names or --json");
	if (!models)
		return list(search);
	if (request->patterns.count > 0 || request->with.count > 0 || request->cpu)
		ez_usage_error("--cpus goes only with --names or --json");
	ez_list_print_models(request);
	return EZ_EXIT_YES;
}

int ez_list_main(int argc, char **argv)
{
	struct search search = {0};
	const int status = run(&search, argc, argv);
	for (unsigned i = 0; i < search.selection.count; i++)
		free((void *)search.selection.events[i]);
	ez_names_free(&search.request.patterns);
	ez_names_free(&search.request.with);
	return status;
}
