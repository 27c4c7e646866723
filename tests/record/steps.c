/* A plug-in whose counts are known: each event rises by a fixed step with each reading. */
#include <stdlib.h>

#include "ezpm_source.h"

#define HOUR_NS 3600000000000

static const struct ezpm_source_event events[] = {
	{.name = "seven", .code = 7},
	{.name = "a.b", .code = 2, .unit = "bytes"},
	{.name = "a-b", .code = 3},
	{.name = "\"%\\", .code = 4},
	{.name = "node", .code = 5, .scope = EZPM_SCOPE_NODE},
	{.name = "huge", .code = (1UL << 63) + 1, .wraps_after = UINT64_MAX, .safe_ns = HOUR_NS},
	{.name = "brief", .code = 8, .scope = EZPM_SCOPE_NODE, .safe_ns = 2000000000},
	{.name = "frail", .code = 1}, /* fails while STEPS_FAIL is set */
};

struct state {
	const struct ezpm_source_event *const *events;
	unsigned count;
	uint64_t readings;
};

static int describe(struct ezpm_host *host)
{
	int code = 0;

	for (size_t i = 0; !code && i < sizeof(events) / sizeof(*events); i++) {
		struct ezpm_source_event event = events[i];
		event.scope = event.scope ? event.scope : EZPM_SCOPE_THREAD;
		code = host->add_event(host, &event);
	}
	return code;
}

static int open_steps(struct ezpm_host *host, const struct ezpm_source_event *const *chosen,
		      unsigned count, void **result)
{
	struct state *state = malloc(sizeof(*state));

	if (!state)
		return host->fail(host, EZPM_ERR_RESOURCES, "out of memory");
	*state = (struct state){chosen, count, 0};
	*result = state;
	return 0;
}

static int read_steps(struct ezpm_host *host, void *opened, uint64_t *values)
{
	struct state *state = opened;

	state->readings++;
	for (unsigned i = 0; i < state->count; i++) {
		if (state->events[i]->code == 1 && getenv("STEPS_FAIL"))
			return host->fail(host, EZPM_ERR_INCOMPLETE, "told to fail");
		values[i] = state->readings * state->events[i]->code;
	}
	return 0;
}

const struct ezpm_source ezpm_source = {EZPM_SOURCE_VERSION, describe, open_steps, read_steps,
					free};
