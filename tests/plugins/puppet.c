#include "puppet.h"

#include <errno.h>

#include <ezpm_source.h>

#define HOUR_NS UINT64_C(3600000000000)

struct puppet puppet;

static const struct ezpm_source_event table[PUPPET_EVENTS] = {
	{"Plain", "Its name has a capital", NULL, EZPM_SCOPE_THREAD, PLAIN, 0, 0},
	{"byte", NULL, "bytes", EZPM_SCOPE_NODE, BYTE, 255, HOUR_NS},
	{"wide", NULL, NULL, EZPM_SCOPE_NODE, WIDE, UINT64_MAX, HOUR_NS},
	{"brief", NULL, NULL, EZPM_SCOPE_NODE, BRIEF, 255, PUPPET_SAFE_NS},
	{"late", NULL, NULL, EZPM_SCOPE_THREAD, LATE, 0, 0},
};

static void call_back(void)
{
	if (puppet.during_call)
		puppet.during_call();
}

static int describe(struct ezpm_host *host)
{
	call_back();
	for (int index = 0; index < LATE + puppet.has_late; index++)
		host->add_event(host, &table[index]);
	return 0;
}

static int open_events(struct ezpm_host *host, const struct ezpm_source_event *const *events,
		       unsigned count, void **state)
{
	call_back();
	if (puppet.open_error)
		return host->fail(host, puppet.open_error, "the puppet will not open");
	puppet.open_states++;
	puppet.last_open_count = count;
	*state = (void *)events;
	return 0;
}

static int read_events(struct ezpm_host *host, void *state, uint64_t *values)
{
	const struct ezpm_source_event *const *events = state;

	errno = EDOM;
	if (puppet.during_read)
		puppet.during_read();
	if (puppet.read_error)
		return host->fail(host, puppet.read_error, "the puppet's string number %d broke",
				  7);
	for (unsigned index = 0; index < puppet.last_open_count; index++)
		values[index] = puppet.totals[events[index]->code];
	return puppet.read_returns;
}

static void close_events(void *state)
{
	(void)state;
	call_back();
	puppet.open_states--;
}

const struct ezpm_source ezpm_source = {EZPM_SOURCE_VERSION, describe, open_events, read_events,
					close_events};
