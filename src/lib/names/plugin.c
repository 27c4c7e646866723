/* PREFIX::name, from a plug-in. */
#include "lib/plugins/plugin.h"

#include <string.h>

#include "lib/names/query.h"
#include "lib/text.h"

static int suggest_file(const char *file, void *context)
{
	struct ez_query *query = context;
	size_t length = strcspn(file, ".");

	if (ez_same_name(file + length, ".so"))
		ez_query_suggest(query, "%.*s%s", (int)length, file, strstr(query->base, "::"));
	return 0;
}

static int suggest_folder(const char *folder, void *query)
{
	ez_sys_list(folder, suggest_file, query);
	return 0;
}

void ez_suggest_plugins(struct ez_query *query)
{
	ez_plugin_folders(suggest_folder, query);
}

int ez_resolve_plugin(struct ez_query *query, const char *prefix, const char *name)
{
	struct ez_plugin *plugin = NULL;
	int code = ez_plugin_load(prefix, &plugin, query->failure);

	if (!plugin)
		return code;
	if (!query->suggesting && !ez_plugin_find(plugin, name))
		code = ez_plugin_describe(plugin, query->failure);
	if (code)
		return code;

	const struct ez_plugin_event *event = ez_plugin_find(plugin, name);
	if (!event) {
		for (event = plugin->events; event && query->suggesting; event = event->next)
			ez_query_suggest(query, "%s", event->name);
		return EZ_NOT_MINE;
	}
	if (query->user || query->kernel)
		return ez_query_refuse(query,
				       "a plug-in cannot tell user mode from kernel mode; use %s",
				       event->name);
	query->event.family = EZ_FAMILY_PLUGIN;
	query->event.domain = plugin->domain;
	query->event.unit = event->info.unit;
	query->event.node_wide = event->info.scope == EZPM_SCOPE_NODE;
	query->event.plugin = event;
	return 0;
}
