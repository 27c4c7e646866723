/* The public names, but for begin and end. Under ezpm record they hand each call to the recorder.
 */
#include "ezpm_diag.h"

#include "lib/tool.h"

#define PUBLIC EZ_EXPORT __attribute__((weak))
#define CALL(name) (ez_recorder_calls ? ez_recorder_calls->name : ez_##name)

PUBLIC int ezpm_initialize(void)
{
	return CALL(initialize)();
}

PUBLIC int ezpm_lookup(const char *name)
{
	return CALL(lookup)(name);
}

PUBLIC int ezpm_set_events(const int *event_id, int num_events)
{
	return CALL(set_events)(event_id, num_events);
}

PUBLIC int ezpm_finalize(void)
{
	return CALL(finalize)();
}

PUBLIC const char *ezpm_last_error(void)
{
	return CALL(last_error)();
}

PUBLIC int ezpm_coverage(double *fraction, int num_events)
{
	return CALL(coverage)(fraction, num_events);
}

PUBLIC const char *ezpm_strerror(int code)
{
	static const char *const phrases[] = {
		[0] = "success",
		[-EZPM_ERR_ARGUMENT] = "invalid argument",
		[-EZPM_ERR_NOT_INITIALIZED] = "this thread has not called ezpm_initialize",
		[-EZPM_ERR_UNKNOWN_EVENT] = "no event has that name",
		[-EZPM_ERR_UNSUPPORTED] = "this machine cannot count the event for a thread",
		[-EZPM_ERR_PERMISSION] = "permission to count is denied",
		[-EZPM_ERR_CONFLICT] = "the events do not fit together",
		[-EZPM_ERR_NO_EVENTS] = "no events are set",
		[-EZPM_ERR_COUNTING] = "an interval is open",
		[-EZPM_ERR_NOT_COUNTING] = "no interval is open",
		[-EZPM_ERR_INCOMPLETE] = "part of the interval went uncounted",
		[-EZPM_ERR_RESOURCES] = "out of descriptors or memory",
		[-EZPM_ERR_SYSTEM] = "system error",
	};

	if (code < EZPM_ERR_SYSTEM)
		return "unknown error code";
	return phrases[code < 0 ? -code : 0]; /* an id is a success too */
}
