/* The four calls around an interval. */
#include "lib/calls.h"

#include "lib/warning.h"
#include <string.h>

#include "lib/ids.h"
#include "lib/interval.h"
#include "lib/lock.h"

int ez_initialize(void)
{
	return ez_self.thread ? 0 : ez_thread_start();
}

int ez_finalize(void)
{
	if (!ez_self.thread)
		return ez_thread_uninitialized();
	ez_thread_stop();
	return 0;
}

int ez_lookup(const char *name)
{
	struct ez_failure failure;

	if (!ez_self.thread)
		return ez_thread_uninitialized();
	ez_lock();
	int id = ez_id_lookup(name, &failure);
	ez_unlock();
	return id < 0 ? ez_thread_failed(&failure) : id;
}

/* A failed lookup is the better explanation, wherever it stands among ids that are merely wrong. */
static int check_ids(const int *ids, unsigned count, struct ez_failure *failure)
{
	int result = 0;

	ez_lock();
	for (unsigned i = 0; result == 0 && i < count; i++)
		if (ids[i] < 0 && (result = ez_id_check(ids[i], failure)) < 0)
			ez_warn(ez_sentence(failure).text);
	for (unsigned i = 0; result == 0 && i < count; i++)
		result = ez_id_check(ids[i], failure);
	ez_unlock();
	return result;
}

bool ez_set_is_open_already(const int *event_id, int num_events)
{
	const struct ez_thread *thread = ez_self.thread;
	struct ez_options options = ez_options_from_environment();

	return ez_self.state == EZ_READY && event_id && num_events == (int)thread->id_count &&
	       memcmp(event_id, thread->ids, thread->id_count * sizeof(*event_id)) == 0 &&
	       options.multiplex == thread->options.multiplex &&
	       options.user_read == thread->options.user_read;
}

static int choose(struct ez_thread *thread, const int *ids, int count, struct ez_failure *failure)
{
	if (ez_self.state >= EZ_COUNTING)
		return ez_fail(failure, EZPM_ERR_COUNTING,
			       "ezpm_set_events inside an open interval: the interval and its "
			       "events are dropped. Call ezpm_end first");
	if (!ids)
		return ez_fail(failure, EZPM_ERR_ARGUMENT,
			       "ezpm_set_events was given a null pointer in place of the ids");
	if (count < 1 || count > EZPM_MAX_EVENTS)
		return ez_fail(failure, EZPM_ERR_ARGUMENT,
			       "ezpm_set_events takes 1 to %d events, not %d%s", EZPM_MAX_EVENTS,
			       count,
			       count < -4096 || count > 4096
				       ? ". Is this Fortran, compiled with -fno-underscoring?"
				       : "");

	if (ez_set_is_open_already(ids, count))
		return 0;
	if (check_ids(ids, (unsigned)count, failure) < 0)
		return failure->code;

	ez_thread_close_set(thread, EZ_NO_SET);
	thread->options = ez_options_from_environment();
	thread->id_count = (unsigned)count;
	memcpy(thread->ids, ids, thread->id_count * sizeof(*ids));
	return ez_interval_prepare(thread, failure);
}

int ez_set_events(const int *event_id, int num_events)
{
	unsigned asked =
		num_events >= 1 && num_events <= EZPM_MAX_EVENTS ? (unsigned)num_events : 0;
	struct ez_thread *thread = ez_self.thread;
	struct ez_failure failure;

	/* Inside an interval, either caller's array may come to the next ezpm_end. */
	if (ez_self.state < EZ_COUNTING || asked < ez_self.fill)
		ez_self.fill = asked;
	if (!thread) {
		int code = ez_thread_uninitialized();

		if (event_id && asked && event_id[0] < 0)
			ez_warn(ez_self.last_error);
		return code;
	}
	if (choose(thread, event_id, num_events, &failure) == 0) {
		thread->cause.code = 0;
		return 0;
	}
	ez_thread_close_set(thread, EZ_SET_REFUSED);
	thread->cause = failure;
	return ez_thread_failed(&failure);
}

EZ_EXPORT_AS(ezpm_initialize, ez_initialize);
EZ_EXPORT_AS(ezpm_lookup, ez_lookup);
EZ_EXPORT_AS(ezpm_set_events, ez_set_events);
EZ_EXPORT_AS(ezpm_finalize, ez_finalize);
