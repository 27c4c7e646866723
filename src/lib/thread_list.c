/* The threads that hold something, so that it can be taken back when they do not finalize. */
#include <search.h>
#include <stdlib.h>

#include "lib/sys.h"
#include "lib/thread_state.h"

static struct {
	struct thread *next, *previous;
} threads; /* the head of the list */
static unsigned thread_count, count_after_search;

static void release(struct thread *thread)
{
	ez_drop_set(thread);
	free(thread);
}

/* Releasing may pause the lock, so the list is in order before it starts. */
void ez_discard_other_threads(bool only_if_gone)
{
	struct thread *thread, *next, *taken = NULL;

	for (thread = threads.next; thread; thread = next) {
		next = thread->next;
		if (thread == ez_self.thread || (only_if_gone && ez_sys_thread_exists(thread->id)))
			continue;
		remque(thread);
		thread->next = taken;
		taken = thread;
		thread_count--;
	}
	count_after_search = thread_count;
	for (thread = taken; thread; thread = next) {
		next = thread->next;
		release(thread);
	}
}

void ez_list_thread(struct thread *thread)
{
	/* A thread that initialized in a late destructor is gone without a word. */
	if (thread_count > 2 * count_after_search)
		ez_discard_other_threads(true);
	thread->id = ez_sys_thread_id();
	insque(thread, &threads);
	thread_count++;
}

void ez_discard_thread(struct thread *thread)
{
	remque(thread);
	thread_count--;
	if (count_after_search > thread_count)
		count_after_search = thread_count;
	release(thread);
}
