#include "record/extras.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/names/resolve.h"
#include "lib/sys.h"
#include "lib/trial.h"
#include "record/settings.h"

/* Looking up and opening an event take over half of this. */
#define NEEDED_STACK ((uintptr_t)48 * 1024)

/* They have no ids: the program's own ids stay what they would have been. */
static struct wish {
	const char *name;
	struct ez_event *event; /* null if the name did not resolve */
	const struct rec_cause *cause;
	bool proven;
} wishes[EZPM_MAX_EVENTS];
static unsigned wish_count;

static void read_wishes(void)
{
	if (wish_count > 0 || !rec_settings.extras)
		return;
	char *rest = (char *)rec_settings.extras;
	for (const char *name; wish_count < EZPM_MAX_EVENTS && (name = strsep(&rest, "\n"));)
		wishes[wish_count++].name = name;
}

static void resolve_wishes(void)
{
	static unsigned resolved;

	for (; resolved < wish_count; resolved++) {
		struct wish *wish = &wishes[resolved];
		struct ez_failure failure;
		if (ez_resolve(wish->name, NULL, &wish->event, &failure) != 0) {
			wish->event = NULL;
			wish->cause = rec_cause_of(ez_sentence(&failure).text);
		}
	}
}

/* The main thread's stack grows, and a coroutine's is not known. */
static bool stack_is_short(void)
{
	pthread_attr_t attributes;
	void *lowest = NULL;
	size_t size;

	if (syscall(SYS_gettid) == getpid() || pthread_getattr_np(pthread_self(), &attributes) != 0)
		return false;
	pthread_attr_getstack(&attributes, &lowest, &size);
	pthread_attr_destroy(&attributes);
	return (uintptr_t)__builtin_frame_address(0) - (uintptr_t)lowest < NEEDED_STACK;
}

static bool same_term(const struct ez_term *first, const struct ez_term *second)
{
	return first->weight == second->weight && first->core == second->core &&
	       ez_same_native(&first->native, &second->native);
}

static bool same_count(const struct ez_event *first, const struct ez_event *second)
{
	if (first->family != second->family)
		return false;
	if (first->family == EZ_FAMILY_ACCOUNT)
		return first->account == second->account;
	if (first->family == EZ_FAMILY_PLUGIN)
		return first->plugin == second->plugin;

	bool same = first->term_count == second->term_count;
	for (unsigned i = 0; same && i < first->term_count; i++)
		same = same_term(&first->terms[i], &second->terms[i]);
	return same;
}

static const struct rec_named_slot *
counted_already(const struct ez_event *event, const struct rec_named_slot *names, unsigned count)
{
	for (unsigned i = 0; i < count; i++)
		if (same_count(names[i].event, event))
			return &names[i];
	return NULL;
}

/* The upper half of the descriptors is left to the program. */
static bool descriptors_to_spare(void)
{
	int lowest_free = open("/", O_PATH | O_CLOEXEC);

	if (lowest_free < 0)
		return false;
	close(lowest_free);
	return (uint64_t)lowest_free < ez_sys_descriptor_limit() / 2;
}

static const char *objection(const struct ez_event *event, const struct ez_set *program)
{
	if (event->family == EZ_FAMILY_CORE && program->multiplexed)
		return "the program's own events already take turns on the counters";
	if (event->family != EZ_FAMILY_ACCOUNT && !descriptors_to_spare())
		return "the program is short of descriptors; raise the limit with ulimit -n";
	return NULL;
}

static void drop(const struct ez_event *event, const struct ez_failure *failure)
{
	rec_note_drop(rec_name_of(event), failure->code == EZPM_ERR_CONFLICT
						  ? "no counter is left beside the program's "
						    "events and the extra events before it"
						  : ez_sentence(failure).text);
}

/* A formula may open and yet read a false 0, which a lookup would have found out. */
static bool prove(struct wish *wish, struct ez_options options)
{
	struct ez_failure failure;

	if (wish->proven || wish->event->quantity == EZ_QUANTITIES)
		return true;
	wish->proven = ez_trial_event(wish->event, options, &failure) == 0;
	if (!wish->proven)
		drop(wish->event, &failure);
	return wish->proven;
}

/* Keeps each event that runs beside those before it. */
static unsigned keep_those_that_fit(const struct ez_event **events, unsigned count,
				    struct ez_options options)
{
	unsigned kept = 0;

	for (unsigned i = 0; i < count; i++) {
		struct ez_set *trial = NULL;
		struct ez_failure failure;
		events[kept] = events[i];
		if (ez_set_open(events, kept + 1, options, &trial, &failure) == 0) {
			ez_set_close(trial, false);
			kept++;
		} else {
			drop(events[i], &failure);
		}
	}
	return kept;
}

static unsigned open_set(struct rec_extras *extras, const struct ez_event **events, unsigned count,
			 struct ez_options options)
{
	if (count == 0 || ez_set_open(events, count, options, &extras->set, &extras->failure) == 0)
		return count;
	count = keep_those_that_fit(events, count, options);
	if (count > 0 && ez_set_open(events, count, options, &extras->set, &extras->failure) == 0)
		return count;
	for (unsigned i = 0; i < count; i++)
		rec_note_drop(rec_name_of(events[i]), ez_sentence(&extras->failure).text);
	extras->set = NULL;
	return 0;
}

__attribute__((noinline)) static unsigned
open_wishes(struct rec_extras *extras, const struct ez_thread *thread, struct rec_named_slot *names)
{
	struct ez_options options = {.multiplex = false, .user_read = thread->options.user_read};
	const struct ez_event *events[EZPM_MAX_EVENTS];
	unsigned own = thread->id_count, name_count = own, count = 0;

	resolve_wishes();
	for (struct wish *wish = wishes; wish < wishes + wish_count; wish++) {
		const struct rec_named_slot *same;
		const char *cause;
		if (!wish->event)
			rec_note_drop(wish->name,
				      wish->cause ? wish->cause->text : "out of memory");
		else if ((same = counted_already(wish->event, names, own)))
			names[name_count++] = (struct rec_named_slot){wish->event, same->slot};
		else if ((cause = objection(wish->event, thread->set)))
			rec_note_drop(rec_name_of(wish->event), cause);
		else if (prove(wish, options))
			events[count++] = wish->event;
	}
	extras->count = open_set(extras, events, count, options);
	/* A rehearsal takes the first touch of each page that reading them needs. */
	if (extras->set && ez_set_begin(extras->set, &extras->failure) == 0)
		ez_set_end(extras->set, extras->counts, &extras->failure);
	for (unsigned i = 0; i < extras->count; i++)
		names[name_count++] = (struct rec_named_slot){events[i], own + i};
	return name_count;
}

unsigned rec_extras_open(struct rec_extras *extras, const struct ez_thread *thread,
			 struct rec_named_slot *names)
{
	read_wishes();
	if (wish_count > 0 && !stack_is_short())
		return open_wishes(extras, thread, names);
	for (const struct wish *wish = wishes; wish < wishes + wish_count; wish++)
		rec_note_drop(wish->event ? rec_name_of(wish->event) : wish->name,
			      "a thread has too little stack left to open it; give threads 64 kB");
	return thread->id_count;
}

void rec_extras_close(struct rec_extras *extras, bool inherited)
{
	ez_set_close(extras->set, inherited);
	extras->set = NULL;
	extras->count = 0;
	extras->code = 0;
}
