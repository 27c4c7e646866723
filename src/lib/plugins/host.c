/* Calls into a plug-in, and what the library does for it: it takes its failures and its events. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "lib/lock.h"
#include "lib/plugins/plugin.h"
#include "lib/sys.h"
#include "lib/text.h"

#define MAX_EVENTS 65536
#define MAX_EVENT_NAME 128

/* One call into a plug-in, which gets &host. */
struct call {
	struct ezpm_host host;
	const struct ez_plugin *plugin;
	struct ez_failure *failure;
	int code; /* of the first failure that was reported */
};

struct description {
	struct call call;
	struct ez_plugin *plugin;
	struct ez_lock_holder holder;
	unsigned count;
};

__attribute__((format(printf, 3, 4))) static int host_fail(struct ezpm_host *host, int code,
							   const char *format, ...)
{
	struct call *call = (struct call *)host;
	va_list arguments;

	/* The other codes would tell the user that the program made a mistake. */
	if (code != EZPM_ERR_UNSUPPORTED && code != EZPM_ERR_PERMISSION &&
	    code != EZPM_ERR_CONFLICT && code != EZPM_ERR_INCOMPLETE && code != EZPM_ERR_RESOURCES)
		code = EZPM_ERR_SYSTEM;
	va_start(arguments, format);
	if (!call->code)
		call->code = ez_vfail(call->failure, code, format, arguments);
	va_end(arguments);
	return call->code;
}

static int host_fail_errno(struct ezpm_host *host, int error, const char *what)
{
	struct call *call = (struct call *)host;

	if (call->code)
		return call->code;
	ez_fail_errno(call->failure, -abs(error), what);
	if (abs(error) == EACCES || abs(error) == EPERM)
		call->failure->code = EZPM_ERR_PERMISSION;
	return call->code = call->failure->code;
}

static int refuse_event(struct ezpm_host *host, const struct ezpm_source_event *event)
{
	(void)event;
	return host_fail(host, EZPM_ERR_SYSTEM, "it called add_event outside describe");
}

static struct call new_call(const struct ez_plugin *plugin, struct ez_failure *failure)
{
	return (struct call){
		{refuse_event, host_fail, host_fail_errno, ez_sys_read_text, ez_sys_bytes_read},
		plugin,
		failure,
		0};
}

/* Turns what the function returned into 0, or an error that names the file. */
static int outcome(struct call *call, const char *function, int returned)
{
	if (returned)
		host_fail(&call->host, EZPM_ERR_SYSTEM, "its %s returned %d and gave no reason",
			  function, returned);
	if (!call->code)
		return 0;

	/* As the subject, a long path would lose its end, which is the part that matters. */
	return ez_cause(call->failure, "%s: %s", call->plugin->file, call->failure->cause);
}

/* Pauses the library's lock, and waits for the plug-in's own. lock.h says why the wait ends. */
static int enter_plugin(struct ez_plugin *plugin, struct ez_lock_holder *holder,
			struct ez_failure *failure)
{
	struct timespec deadline;
	unsigned seen;
	int error;

	ez_lock();
	*holder = ez_pause_lock();
	do {
		seen = plugin->entries;
		clock_gettime(CLOCK_REALTIME, &deadline);
		deadline.tv_sec += EZ_PLUGIN_WAIT_SECONDS;
		error = pthread_mutex_timedlock(&plugin->mutex, &deadline);
	} while (error && plugin->entries != seen);
	if (!error) {
		plugin->entries++;
		return 0;
	}
	ez_resume_lock(*holder);
	ez_unlock();
	ez_fail(failure, EZPM_ERR_RESOURCES, "%s: another thread has been inside it for %d seconds",
		plugin->file, EZ_PLUGIN_WAIT_SECONDS);
	return ez_remedy(failure, "Try again. If this is a constructor that dlopen runs, move the "
				  "call out of it: the plug-in may be waiting to load a library");
}

static void leave_plugin(struct ez_plugin *plugin, struct ez_lock_holder holder)
{
	pthread_mutex_unlock(&plugin->mutex);
	ez_resume_lock(holder);
	ez_unlock();
}

int ez_plugin_open(struct ez_plugin *plugin, const struct ezpm_source_event *const *events,
		   unsigned count, void **state, struct ez_failure *failure)
{
	struct call call = new_call(plugin, failure);
	struct ez_lock_holder holder;

	if (enter_plugin(plugin, &holder, failure) < 0)
		return failure->code;
	int returned = plugin->source->open(&call.host, events, count, state);
	if (!returned && call.code) /* it reported a failure, and went on */
		plugin->source->close(*state);
	leave_plugin(plugin, holder);
	return outcome(&call, "open", returned);
}

int ez_plugin_read(const struct ez_plugin *plugin, void *state, uint64_t *values,
		   struct ez_failure *failure)
{
	struct call call = new_call(plugin, failure);
	int cancel_state;

	/* A plug-in may use cancellation points, which begin and end are not. */
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
	int returned = plugin->source->read(&call.host, state, values);
	pthread_setcancelstate(cancel_state, NULL);
	return outcome(&call, "read", returned);
}

void ez_plugin_close(struct ez_plugin *plugin, void *state)
{
	struct ez_lock_holder holder;
	struct ez_failure failure;

	if (enter_plugin(plugin, &holder, &failure) < 0)
		return;
	plugin->source->close(state);
	leave_plugin(plugin, holder);
}

const struct ez_plugin_event *ez_plugin_event(const struct ez_plugin *plugin, size_t index)
{
	ez_lock();
	const struct ez_plugin_event *event =
		index < plugin->events.count ? plugin->events.entries[index] : NULL;
	ez_unlock();
	return event;
}

static bool is_one_line(const char *text)
{
	for (; text && *text; text++)
		if ((unsigned char)*text < ' ' || *text == 0x7f)
			return false;
	return true;
}

static const char *flaw_of(const struct ezpm_source_event *info)
{
	if (strlen(info->name) > MAX_EVENT_NAME)
		return "has a name of over 128 characters";
	for (const unsigned char *at = (const unsigned char *)info->name; *at; at++)
		if (*at <= ' ' || *at > '~' || strchr(":,/", *at))
			return "has a blank, colon, comma, slash or other than ASCII in its name";
	if (!is_one_line(info->description) || !is_one_line(info->unit))
		return "has a control character in its description or unit";
	if (info->scope != EZPM_SCOPE_THREAD && info->scope != EZPM_SCOPE_NODE)
		return "needs a scope of EZPM_SCOPE_THREAD or EZPM_SCOPE_NODE";
	if (info->wraps_after && !info->safe_ns)
		return "has wraps_after but no safe_ns";
	return NULL;
}

static void free_event(struct ez_plugin_event *event)
{
	free((char *)event->info.unit);
	free((char *)event->info.description);
	free(event->name);
	free(event);
}

void ez_plugin_free_events(struct ez_plugin *plugin)
{
	for (size_t i = 0; i < plugin->events.count; i++)
		free_event(plugin->events.entries[i]);
	ez_name_table_free(&plugin->events);
}

static struct ez_plugin_event *keep_event(struct ez_plugin *plugin,
					  const struct ezpm_source_event *info)
{
	struct ez_plugin_event *event = ez_sys_allocate(sizeof(*event));
	char name[NAME_MAX + sizeof("::") + MAX_EVENT_NAME];
	bool has_unit = info->unit && *info->unit;

	if (!event)
		return NULL;
	snprintf(name, sizeof(name), "%s::%s", plugin->prefix, info->name);
	*event = (struct ez_plugin_event){*info, ez_copy_text(name), plugin, 0};
	event->info.description = ez_copy_text(info->description ? info->description : "");
	event->info.unit = has_unit ? ez_copy_text(info->unit) : NULL;
	if (event->name && event->info.description && (event->info.unit || !has_unit)) {
		event->info.name = strstr(event->name, "::") + strlen("::");
		if (ez_name_table_add(&plugin->events, event))
			return event;
	}
	free_event(event);
	return NULL;
}

static int add_event(struct ezpm_host *host, const struct ezpm_source_event *info)
{
	struct description *description = (struct description *)host;
	struct ez_plugin *plugin = description->plugin;

	if (++description->count > MAX_EVENTS)
		return host->fail(host, EZPM_ERR_SYSTEM, "it has over %d events", MAX_EVENTS);
	if (!info || !info->name || !*info->name)
		return host->fail(host, EZPM_ERR_SYSTEM, "event number %u has no name",
				  description->count);

	struct ez_plugin_event *event = ez_name_table_find(&plugin->events, info->name);
	const char *flaw = event && event->round == plugin->round ? "is repeated" : flaw_of(info);
	if (flaw)
		return host->fail(host, EZPM_ERR_SYSTEM, "event \"%.128s\" %s", info->name, flaw);
	if (!event) {
		/* Other threads look up its events meanwhile. A fork waits for this call. */
		ez_resume_lock(description->holder);
		event = keep_event(plugin, info);
		ez_pause_lock();
	}
	if (!event)
		return host->fail_errno(host, ENOMEM, "keep its events");
	event->round = plugin->round;
	return 0;
}

int ez_plugin_describe(struct ez_plugin *plugin, struct ez_failure *failure)
{
	struct description description = {.call = new_call(plugin, failure), .plugin = plugin};
	struct ezpm_host *host = &description.call.host;

	host->add_event = add_event;
	if (enter_plugin(plugin, &description.holder, failure) < 0)
		return failure->code;
	plugin->round++;
	int returned = plugin->source->describe(host);
	leave_plugin(plugin, description.holder);
	if (!returned && !description.count)
		host->fail(host, EZPM_ERR_UNSUPPORTED, "it describes no events on this machine");
	return outcome(&description.call, "describe", returned);
}
