#include "lib/thread_list.h"

#include <limits.h>
#include <pthread.h>
#include <search.h>

#include "lib/sys.h"

/*
 * The program's own key destructors may still call the library, so ours puts itself off. It keeps
 * out of the very last round, in which sanitizers take the thread apart.
 */
#define EXIT_ROUNDS (PTHREAD_DESTRUCTOR_ITERATIONS - 1)

static struct ez_listed_thread threads; /* the head of the list, and no thread itself */
static unsigned thread_count, count_after_search;
static const struct ez_thread_cleanup *thread_cleanup; /* null until there is a key */
static pthread_key_t exit_key;

static void at_thread_exit(void *listed)
{
	struct ez_listed_thread *thread = listed;

	if (++thread->exit_rounds < EXIT_ROUNDS && pthread_setspecific(exit_key, thread) == 0)
		thread_cleanup->exit_begins();
	else
		thread_cleanup->exit_ends();
}

/* Discarding may pause the lock, so the list is in order before it starts. */
static void discard_threads(const struct ez_listed_thread *own, bool only_if_gone)
{
	struct ez_listed_thread *thread, *next, taken = {0};

	for (thread = threads.next; thread; thread = next) {
		next = thread->next;
		if (thread == own || (only_if_gone && ez_sys_thread_exists(thread->id)))
			continue;
		remque(thread);
		insque(thread, &taken);
		thread_count--;
	}
	count_after_search = thread_count;
	for (thread = taken.next; thread; thread = next) {
		next = thread->next;
		thread_cleanup->discard(thread);
	}
}

bool ez_list_thread(struct ez_listed_thread *thread, const struct ez_thread_cleanup *cleanup)
{
	if (!thread_cleanup) {
		if (pthread_key_create(&exit_key, at_thread_exit) != 0)
			return false;
		thread_cleanup = cleanup;
	}
	/* A thread that initialized in a late destructor is gone without a word. */
	if (thread_count > 2 * count_after_search)
		discard_threads(NULL, true);
	if (pthread_setspecific(exit_key, thread) != 0)
		return false;
	thread->id = ez_sys_thread_id();
	insque(thread, &threads);
	thread_count++;
	return true;
}

void ez_unlist_thread(struct ez_listed_thread *thread)
{
	pthread_setspecific(exit_key, NULL);
	remque(thread);
	thread_count--;
	if (count_after_search > thread_count)
		count_after_search = thread_count;
}

void ez_discard_other_threads(struct ez_listed_thread *own)
{
	if (own)
		own->id = ez_sys_thread_id();
	discard_threads(own, false);
}
