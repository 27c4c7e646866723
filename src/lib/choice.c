/* How a thread chooses its events: lookup and set_events. */
#include <string.h>

#include "lib/ids.h"
#include "lib/thread_state.h"

/* Whether these ids are open already, with the options that the environment now asks for. */
static bool is_open(const struct ez_choice *choice, const int *ids, int count)
{
	struct ez_options options = ez_options_from_environment();

	return choice->set && ez_set_is_open(choice->set) && ids && count == (int)choice->count &&
	       memcmp(ids, choice->ids, choice->count * sizeof(*ids)) == 0 &&
	       options.multiplex == choice->options.multiplex &&
	       options.user_read == choice->options.user_read;
}

void ez_drop_set(struct thread *thread)
{
	ez_lock(); /* so that the child of a fork does not close it again */
	struct ez_set *set = thread->choice.set;

	thread->choice.set = NULL;
	ez_set_close(set);
	ez_unlock();
}

static int check_arguments(const int *ids, int count, struct ez_failure *failure)
{
	if (!ids)
		return ez_fail(failure, EZPM_ERR_ARGUMENT,
			       "ezpm_set_events was given a null pointer in place of the ids");
	if (count < 1 || count > EZPM_MAX_EVENTS) {
		ez_fail(failure, EZPM_ERR_ARGUMENT, "ezpm_set_events takes 1 to %d events, not %d",
			EZPM_MAX_EVENTS, count);
		if (count < -4096 || count > 4096)
			ez_remedy(failure, "Is this Fortran, compiled with -fno-underscoring?");
		return failure->code;
	}
	/* A failed lookup is the better explanation, wherever it stands among other wrong ids. */
	for (int i = 0; i < count; i++)
		if (ids[i] < 0 && ez_id_check(ids[i], failure) < 0) {
			ez_warn(ez_sentence(failure).text);
			return failure->code;
		}
	for (int i = 0; i < count; i++)
		if (ez_id_check(ids[i], failure) < 0)
			return failure->code;
	return 0;
}

static int choose(struct thread *thread, const int *ids, int count)
{
	const struct ez_event *events[EZPM_MAX_EVENTS];
	struct ez_choice *choice = &thread->choice;
	struct ez_failure *failure = &thread->failure;

	if (is_open(choice, ids, count))
		return 0;
	ez_drop_set(thread);
	if (check_arguments(ids, count, failure) < 0)
		return failure->code;
	choice->options = ez_options_from_environment();
	choice->count = (unsigned)count;
	memcpy(choice->ids, ids, choice->count * sizeof(*ids));
	for (int i = 0; i < count; i++)
		if (ez_id_event(ids[i], &events[i], failure) < 0)
			return failure->code;

	int result = ez_set_open(events, choice->count, choice->options, &choice->set, failure);
	if (result == EZPM_ERR_CONFLICT)
		return ez_explain_conflict(events, choice->count, choice->options, NULL, failure);
	return result;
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
	return ez_has_idle_set() && is_open(&ez_self.thread->choice, event_id, num_events);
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
		ez_drop_set(thread);
		return ez_refuse_call(
			EZPM_ERR_COUNTING,
			"ezpm_set_events inside an open interval: the interval and its events "
			"are dropped",
			"Call ezpm_end first", &thread->failure);
	}
	if (choose(thread, event_id, num_events) < 0)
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
