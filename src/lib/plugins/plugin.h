/* Finding, loading and calling plug-ins. The caller holds the library's lock, but for read. */
#ifndef EZ_PLUGIN_H
#define EZ_PLUGIN_H

#include <limits.h>
#include <stdbool.h>

#include "ezpm_source.h"
#include "lib/failure.h"

#define EZ_PLUGIN_BUCKETS 1024

struct ez_plugin_event {
	struct ezpm_source_event info;
	const char *name; /* PREFIX::name, to look it up by */
	const struct ez_plugin *owner;
	struct ez_plugin_event *next; /* in the order of description */
	struct ez_plugin_event *next_in_bucket;
	unsigned round; /* the latest call of describe that gave it */
	char strings[];
};

/* Once loaded, a plug-in and its events last as long as the process. */
struct ez_plugin {
	char prefix[NAME_MAX + 1]; /* in lower case */
	char file[PATH_MAX];
	const struct ezpm_source *source;
	struct ez_plugin_event *events, **events_end, *buckets[EZ_PLUGIN_BUCKETS];
	unsigned round;
	uint32_t domain;
	struct ez_plugin *next;
};

/* Visits the folders in the order of search, until a visit returns other than 0; returns that. */
int ez_plugin_folders(int (*visit)(const char *folder, void *context), void *context);

/* The plug-in that is loaded under this prefix, or else the first PREFIX.so of those folders. */
int ez_plugin_load(const char *prefix, struct ez_plugin **plugin, struct ez_failure *failure);

/* From now on this file serves the prefix that its name gives. The path has a slash in it. */
int ez_plugin_load_file(const char *file, struct ez_plugin **result, struct ez_failure *failure);

/* Asks a loaded plug-in again, and adds the events that are new. */
int ez_plugin_describe(struct ez_plugin *plugin, struct ez_failure *failure);

/* By its name without the prefix, in any case; or null. */
struct ez_plugin_event *ez_plugin_find(const struct ez_plugin *plugin, const char *name);

/* One call into a plug-in, which gets &host. */
struct ez_plugin_call {
	struct ezpm_host host;
	const struct ez_plugin *plugin;
	struct ez_failure *failure;
	int code; /* of the first failure that was reported */
};

struct ez_plugin_call ez_plugin_call(const struct ez_plugin *plugin, struct ez_failure *failure);

/* Turns what the function returned into 0, or an error whose message names the file. */
int ez_plugin_outcome(struct ez_plugin_call *call, const char *function, int returned);

#endif
