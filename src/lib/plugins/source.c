/* Counts from a plug-in's running totals. */
#include "lib/plugins/plugin.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "lib/lock.h"
#include "lib/source.h"
#include "lib/sys.h"

struct plugin_reader {
	struct ez_reader reader;
	struct ez_plugin *plugin;
	void *state;
	bool timed; /* some event has a longest safe interval */
	uint64_t began_ns, ended_ns;

	unsigned count; /* as requested; the plug-in sees a repeated event once */
	unsigned char slots[EZPM_MAX_EVENTS], positions[EZPM_MAX_EVENTS];
	const struct ezpm_source_event *events[EZPM_MAX_EVENTS];
	uint64_t first[EZPM_MAX_EVENTS], last[EZPM_MAX_EVENTS];
};

/* A counter may go on while the machine is suspended, and so does this clock. */
static int read_clock(const struct plugin_reader *self, uint64_t *now, struct ez_failure *failure)
{
	int error = self->timed ? ez_sys_clock(CLOCK_BOOTTIME, now) : 0;

	return error ? ez_fail_errno(failure, error, "read the clock") : 0;
}

static int plugin_begin(struct ez_reader *reader, struct ez_failure *failure)
{
	struct plugin_reader *self = (struct plugin_reader *)reader;
	int code = read_clock(self, &self->began_ns, failure);

	return code ? code : ez_plugin_read(self->plugin, self->state, self->first, failure);
}

static int plugin_end(struct ez_reader *reader, struct ez_failure *failure)
{
	struct plugin_reader *self = (struct plugin_reader *)reader;
	int code = ez_plugin_read(self->plugin, self->state, self->last, failure);

	return code ? code : read_clock(self, &self->ended_ns, failure);
}

static int difference(const struct plugin_reader *self, unsigned slot, unsigned long *count,
		      struct ez_failure *failure)
{
	const struct ezpm_source_event *event = self->events[slot];
	const char *prefix = self->plugin->prefix;
	uint64_t first = self->first[slot], last = self->last[slot];

	if (event->safe_ns && self->ended_ns - self->began_ns > event->safe_ns) {
		ez_fail(failure, EZPM_ERR_INCOMPLETE,
			"%s::%s may wrap around unseen in an interval of over %" PRIu64 " ms",
			prefix, event->name, event->safe_ns / 1000000);
		return ez_remedy(failure, "Measure shorter intervals and add them up");
	}
	if (event->wraps_after && (first > event->wraps_after || last > event->wraps_after))
		return ez_fail(failure, EZPM_ERR_SYSTEM,
			       "%s: %s read more than its wraps_after of %" PRIu64,
			       self->plugin->file, event->name, event->wraps_after);
	if (last < first && !event->wraps_after)
		return ez_fail(failure, EZPM_ERR_INCOMPLETE,
			       "%s::%s went back during the interval: its counter was reset, or "
			       "wraps without the plug-in saying so",
			       prefix, event->name);
	*count = last - first + (last < first ? event->wraps_after + 1 : 0);
	return 0;
}

static int plugin_collect(struct ez_reader *reader, unsigned long *counts, double *coverage,
			  struct ez_failure *failure)
{
	const struct plugin_reader *self = (struct plugin_reader *)reader;
	int result = 0;

	/* Backwards, so that the message is about the first event that failed. */
	for (unsigned index = self->count; index--;) {
		unsigned position = self->positions[index];
		int code = difference(self, self->slots[index], &counts[position], failure);

		if (code) {
			coverage[position] = 0;
			result = code;
		}
	}
	return result;
}

static bool plugin_begin_at_end(struct ez_reader *reader)
{
	struct plugin_reader *self = (struct plugin_reader *)reader;

	memcpy(self->first, self->last, self->count * sizeof(*self->first));
	self->began_ns = self->ended_ns;
	return true;
}

static void plugin_close(struct ez_reader *reader, bool inherited)
{
	struct plugin_reader *self = (struct plugin_reader *)reader;

	(void)inherited;
	ez_plugin_close(self->plugin, self->state);
}

static int plugin_open(const struct ez_request *request, struct ez_reader **reader,
		       struct ez_failure *failure)
{
	unsigned distinct = 0;

	if (request->options.thread) {
		ez_fail(failure, EZPM_ERR_UNSUPPORTED,
			"a plug-in can be read only by the thread that it counts");
		return ez_subject(failure, request->events[0]->name);
	}
	struct plugin_reader *self = ez_sys_allocate(sizeof(*self));
	if (!self)
		return ez_fail_memory(failure);
	self->plugin = request->events[0]->plugin->owner;
	self->count = request->count;
	for (unsigned index = 0; index < request->count; index++) {
		const struct ezpm_source_event *event = &request->events[index]->plugin->info;
		unsigned char slot = 0;

		while (slot < distinct && self->events[slot] != event)
			slot++;
		distinct += slot == distinct;
		self->events[slot] = event;
		self->slots[index] = slot;
		self->positions[index] = request->positions[index];
		self->timed |= event->safe_ns != 0;
	}

	if (ez_plugin_open(self->plugin, self->events, distinct, &self->state, failure) < 0) {
		free(self);
		return failure->code;
	}

	/* Proves that it reads. */
	struct ez_lock_holder holder = ez_pause_lock();
	int code = plugin_begin(&self->reader, failure);
	ez_resume_lock(holder);
	if (code) {
		ez_plugin_close(self->plugin, self->state);
		free(self);
	} else {
		*reader = &self->reader;
	}
	return code;
}

const struct ez_source ez_plugin_source = {plugin_open,	   plugin_begin,	plugin_end,
					   plugin_collect, plugin_begin_at_end, plugin_close};
