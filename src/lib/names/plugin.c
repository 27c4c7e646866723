/* PREFIX::name, from a plug-in. */
#include "lib/plugins/plugin.h"

#include <string.h>

#include "lib/names/nearest.h"
#include "lib/names/pfm.h"
#include "lib/names/query.h"
#include "lib/text.h"

static int refuse_prefix(struct ez_query *query, const char *prefix)
{
	char nearest[EZ_NEAREST_SIZE];

	if (query->failure->code != EZPM_ERR_UNKNOWN_EVENT)
		return query->failure->code;
	/* Not for want of a plug-in: an older libpfm4 may not know the CPU. */
	if (ez_has_cpu_prefix(query->base) || ez_looks_like_several(query->base))
		return EZ_NOT_MINE;
	if (!ez_nearest_prefix(query, prefix, nearest))
		return query->failure->code;
	query->failure->is_typo = true;
	return ez_remedy(query->failure, "Did you mean %s%s?", nearest,
			 query->base + strlen(prefix));
}

int ez_resolve_plugin(struct ez_query *query)
{
	const char *separator = strstr(query->base, "::");
	char prefix[EZ_MAX_NAME + 1];
	struct ez_plugin *plugin = NULL;

	if (!separator || ez_pfm_has_prefix(query->base))
		return EZ_NOT_MINE;
	const char *name = separator + strlen("::");
	if (*name == ':') /* one of PAPI's components */
		return EZ_NOT_MINE;
	ez_lower(prefix, query->base, (size_t)(separator - query->base));
	if (ez_plugin_load(prefix, &plugin, query->failure) < 0)
		return refuse_prefix(query, prefix);
	if (!ez_name_table_find(&plugin->events, name) &&
	    ez_plugin_describe(plugin, query->failure) < 0)
		return query->failure->code;

	const struct ez_plugin_event *event = ez_name_table_find(&plugin->events, name);
	if (!event)
		return EZ_NOT_MINE;
	if (query->user || query->kernel) {
		ez_query_unsupported(query, "a plug-in cannot tell user mode from kernel mode");
		return ez_remedy(query->failure, "Use %s", event->name);
	}
	query->event.family = EZ_FAMILY_PLUGIN;
	query->event.domain = plugin->domain;
	query->event.unit = event->info.unit;
	query->event.node_wide = event->info.scope == EZPM_SCOPE_NODE;
	query->event.plugin = event;
	return EZ_RESOLVED;
}
