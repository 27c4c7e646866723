/* The calls that set a thread up and take it down: initialize, lookup, set_events and finalize. */
#include <stdlib.h>
#include <string.h>

#include "lib/ids.h"
#include "lib/sys.h"
#include "lib/thread_state.h"

static void discard(struct ez_listed_thread *listed)
{
	struct thread *thread = (struct thread *)listed;

	ez_choice_drop(&thread->choice);
	free(thread);
}

static void stop_thread(void)
{
	ez_lock();
	struct thread *thread = ez_self.thread;
	uint8_t counts_to_mark = ez_self.counts_to_mark;

	memset(&ez_self, 0, sizeof(ez_self));
	ez_self.counts_to_mark = counts_to_mark;
	ez_unlist_thread(&thread->listed);
	discard(&thread->listed);
	ez_unlock();
}

/* This may be the last that is heard of the thread. A later begin opens the set again. */
static void release_idle_set(void)
{
	if (!ez_has_idle_set())
		return;
	ez_read_through(NULL);
	ez_set_release(ez_self.thread->choice.set);
}

int ez_initialize(void)
{
	static const struct ez_thread_cleanup cleanup = {release_idle_set, stop_thread, discard};

	if (ez_self.thread)
		return 0;
	bool sees_forks = ez_handle_forks();
	ez_lock();
	struct thread *thread = ez_sys_allocate(sizeof(*thread));
	if (thread && sees_forks && ez_list_thread(&thread->listed, &cleanup)) {
		ez_self.thread = thread;
		ez_self.state = NO_SET;
	} else {
		free(thread);
		ez_self.last_error = "ezpm_initialize ran out of memory or of pthread "
				     "keys: free some, and call it again";
	}
	ez_unlock();
	return ez_self.thread ? 0 : EZPM_ERR_RESOURCES;
}

int ez_finalize(void)
{
	if (!ez_self.thread)
		return ez_refuse_uninitialized();
	stop_thread();
	return 0;
}

int ez_lookup(const char *name)
{
	struct ez_failure failure;

	if (!ez_self.thread)
		return ez_refuse_uninitialized();
	int id = ez_id_lookup(name, &failure);
	return id < 0 ? ez_report_failure(&failure) : id;
}

bool ez_set_is_open_already(const int *event_id, int num_events)
{
	ez_reset_after_fork();
	return ez_has_idle_set() && ez_choice_is(&ez_self.thread->choice, event_id, num_events);
}

int ez_set_events(const int *event_id, int num_events)
{
	uint8_t asked = num_events >= 1 && num_events <= EZPM_MAX_EVENTS ? (uint8_t)num_events : 0;
	struct thread *thread = ez_self.thread;

	ez_reset_after_fork();
	/* Inside an interval, either caller's array may come to the next ezpm_end. */
	if (!ez_is_interval_open() || asked < ez_self.counts_to_mark)
		ez_self.counts_to_mark = asked;
	if (!thread) {
		int code = ez_refuse_uninitialized();

		if (event_id && asked && event_id[0] < 0)
			ez_warn(ez_self.last_error);
		return code;
	}

	bool was_counting = ez_is_interval_open();
	ez_self.state = SET_REFUSED;
	ez_read_through(NULL);
	if (was_counting) {
		ez_choice_drop(&thread->choice);
		return ez_refuse_call(
			EZPM_ERR_COUNTING,
			"ezpm_set_events inside an open interval: the interval and its events "
			"are dropped",
			"Call ezpm_end first", &thread->failure);
	}
	if (ez_choose(&thread->choice, event_id, num_events, &thread->failure) < 0)
		return ez_report_failure(&thread->failure);
	ez_touch_interval_code();
	ez_self.state = READY;
	return 0;
}

void ez_thread_reopen(void)
{
	struct ez_failure ignored; /* the next begin tries again, and reports it */

	ez_reset_after_fork();
	if (ez_has_idle_set() && !ez_set_is_open(ez_self.thread->choice.set))
		ez_set_reopen(ez_self.thread->choice.set, &ignored);
}
