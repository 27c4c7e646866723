/* A thread's state, its last error, and the questions that change neither. */
#include "lib/thread_state.h"

#include <stdio.h>
#include <string.h>

#include "lib/ids.h"

_Thread_local struct ez_thread_state ez_self __attribute__((tls_model("initial-exec")));

static bool has_set(void)
{
	return ez_has_idle_set() || ez_is_interval_open();
}

int ez_report_failure(const struct ez_failure *failure)
{
	ez_self.thread->last_error = ez_sentence(failure);
	ez_self.last_error = ez_self.thread->last_error.text;
	return failure->code;
}

int ez_report_consequence(int code, const char *consequence)
{
	char *text = ez_self.thread->last_error.text;

	snprintf(text, EZ_MESSAGE_SIZE, "%s%.*s", consequence,
		 (int)(EZ_MESSAGE_SIZE - 1 - strlen(consequence)),
		 ez_sentence(&ez_self.thread->failure).text);
	ez_self.last_error = text;
	return code;
}

int ez_refuse_call(int code, const char *cause, const char *remedy, struct ez_failure *kept)
{
	struct ez_failure own, *failure = kept ? kept : &own;

	ez_fail(failure, code, "%s", cause);
	ez_remedy(failure, "%s", remedy);
	return ez_report_failure(failure);
}

#define NOT_INITIALIZED                                                                            \
	"this thread has not called ezpm_initialize, or has finalized since. OpenMP brings new "   \
	"threads when a team shrinks and grows again, so call ezpm_initialize and "                \
	"ezpm_set_events at the start of every parallel region; both are cheap to repeat"

int ez_refuse_uninitialized(void)
{
	ez_self.last_error = NOT_INITIALIZED;
	return EZPM_ERR_NOT_INITIALIZED;
}

const char *ez_last_error(void)
{
	return ez_self.last_error ? ez_self.last_error : "";
}

struct ez_sentence ez_thread_cause(void)
{
	return ez_self.thread ? ez_sentence(&ez_self.thread->failure)
			      : (struct ez_sentence){NOT_INITIALIZED};
}

int ez_coverage(double *fraction, int num_events)
{
	if (!ez_self.thread)
		return EZPM_ERR_NOT_INITIALIZED;
	if (!fraction || num_events < 1 || num_events > EZPM_MAX_EVENTS)
		return EZPM_ERR_ARGUMENT;
	if (ez_self.last_size == 0)
		return EZPM_ERR_NOT_COUNTING;
	if (num_events > ez_self.last_size)
		return EZPM_ERR_ARGUMENT;
	memcpy(fraction, ez_self.thread->coverage, (size_t)num_events * sizeof(*fraction));
	return 0;
}

struct ez_status ez_thread_status(void)
{
	return (struct ez_status){ez_self.state != UNINITIALIZED, ez_is_interval_open(),
				  ez_self.last_was_partial};
}

unsigned ez_thread_events(const struct ez_event *events[EZPM_MAX_EVENTS])
{
	struct ez_failure never; /* the ids have been opened */
	unsigned count = has_set() ? ez_self.thread->choice.count : 0;

	for (unsigned i = 0; i < count; i++)
		ez_id_event(ez_self.thread->choice.ids[i], &events[i], &never);
	return count;
}

bool ez_thread_is_multiplexed(void)
{
	return has_set() && ez_set_is_multiplexed(ez_self.thread->choice.set);
}
