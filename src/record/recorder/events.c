#include "record/recorder/events.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "record/settings.h"

/* Looking up and opening an event take over half of this. */
#define NEEDED_STACK ((uintptr_t)48 * 1024)

struct rec_chosen rec_chosen[EZPM_MAX_EVENTS];
unsigned rec_chosen_count;

bool rec_read_chosen(void)
{
	static char *list;

	if (!rec_settings.text[REC_EVENTS] || !(list = strdup(rec_settings.text[REC_EVENTS])))
		return false;
	char *rest = list;
	for (char *line; rec_chosen_count < EZPM_MAX_EVENTS && (line = strsep(&rest, "\n"));) {
		struct rec_chosen *chosen = &rec_chosen[rec_chosen_count++];
		chosen->name = strsep(&line, "\t");
		chosen->refusal = line;
	}
	return true;
}

/* Threads may race here. The first to finish wins, and the others throw their work away. */
__attribute__((noinline)) static void resolve(struct rec_chosen *chosen)
{
	struct ez_event *event, *no_event = NULL;
	struct ez_failure failure;

	if (ez_resolve(chosen->name, NULL, &event, &failure) == 0) {
		if (!atomic_compare_exchange_strong(&chosen->event, &no_event, event))
			free(event);
		return;
	}
	const char *no_refusal = NULL;
	char *refusal = strdup(ez_sentence(&failure).text);
	if (!atomic_compare_exchange_strong(&chosen->refusal, &no_refusal, refusal))
		free(refusal);
}

void rec_resolve_chosen(void)
{
	static atomic_bool done;

	if (done || rec_stack_is_short())
		return;
	for (unsigned i = 0; i < rec_chosen_count; i++)
		if (!rec_chosen[i].event && !rec_chosen[i].refusal)
			resolve(&rec_chosen[i]);
	done = true;
}

/* The main thread's stack grows, and a coroutine's is not known. */
bool rec_stack_is_short(void)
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

bool rec_same_count(const struct ez_event *first, const struct ez_event *second)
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
