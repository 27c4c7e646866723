/* What the library does for a plug-in: it takes its failures, and keeps its events. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "lib/plugins/plugin.h"
#include "lib/sys.h"
#include "lib/text.h"

#define MAX_EVENTS 65536
#define MAX_EVENT_NAME 128

struct description {
	struct ez_plugin_call call;
	struct ez_plugin *plugin;
	unsigned count;
};

__attribute__((format(printf, 3, 4))) static int host_fail(struct ezpm_host *host, int code,
							   const char *format, ...)
{
	struct ez_plugin_call *call = (struct ez_plugin_call *)host;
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
	struct ez_plugin_call *call = (struct ez_plugin_call *)host;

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

struct ez_plugin_call ez_plugin_call(const struct ez_plugin *plugin, struct ez_failure *failure)
{
	return (struct ez_plugin_call){
		{refuse_event, host_fail, host_fail_errno, ez_sys_read_text, ez_sys_bytes_read},
		plugin,
		failure,
		0};
}

int ez_plugin_outcome(struct ez_plugin_call *call, const char *function, int returned)
{
	if (returned)
		host_fail(&call->host, EZPM_ERR_SYSTEM, "its %s returned %d and gave no reason",
			  function, returned);
	if (!call->code)
		return 0;

	/* ez_blame would cut off the end of a long path, which is the part that matters. */
	return ez_cause(call->failure, "%s: %s", call->plugin->file, call->failure->cause);
}

struct ez_plugin_event *ez_plugin_find(const struct ez_plugin *plugin, const char *name)
{
	struct ez_plugin_event *event = plugin->buckets[ez_hash(name) % EZ_PLUGIN_BUCKETS];

	while (event && !ez_same_name(event->info.name, name))
		event = event->next_in_bucket;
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

static struct ez_plugin_event *keep_event(struct ez_plugin *plugin,
					  const struct ezpm_source_event *info)
{
	const char *about = info->description ? info->description : "";
	const char *unit = info->unit ? info->unit : "";
	struct ez_plugin_event *event =
		ez_sys_allocate(sizeof(*event) + strlen(plugin->prefix) + strlen(info->name) +
				strlen(about) + strlen(unit) + sizeof("::\0\0"));
	if (!event)
		return NULL;

	char *name = stpcpy(stpcpy(event->strings, plugin->prefix), "::");
	char *about_copy = stpcpy(name, info->name) + 1;
	char *unit_copy = stpcpy(about_copy, about) + 1;
	stpcpy(unit_copy, unit);
	event->info = *info;
	event->info.name = name;
	event->info.description = about_copy;
	event->info.unit = *unit ? unit_copy : NULL;
	event->name = event->strings;
	event->owner = plugin;

	struct ez_plugin_event **bucket = &plugin->buckets[ez_hash(name) % EZ_PLUGIN_BUCKETS];
	event->next_in_bucket = *bucket;
	*bucket = *plugin->events_end = event;
	plugin->events_end = &event->next;
	return event;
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

	struct ez_plugin_event *event = ez_plugin_find(plugin, info->name);
	const char *flaw = event && event->round == plugin->round ? "is repeated" : flaw_of(info);
	if (flaw)
		return host->fail(host, EZPM_ERR_SYSTEM, "event \"%.128s\" %s", info->name, flaw);
	if (!event)
		event = keep_event(plugin, info);
	if (!event)
		return host->fail_errno(host, ENOMEM, "keep its events");
	event->round = plugin->round;
	return 0;
}

int ez_plugin_describe(struct ez_plugin *plugin, struct ez_failure *failure)
{
	struct description description = {ez_plugin_call(plugin, failure), plugin, 0};
	struct ezpm_host *host = &description.call.host;

	host->add_event = add_event;
	plugin->round++;
	int returned = plugin->source->describe(host);
	if (!returned && !description.count)
		host->fail(host, EZPM_ERR_UNSUPPORTED, "it describes no events on this machine");
	return ez_plugin_outcome(&description.call, "describe", returned);
}
