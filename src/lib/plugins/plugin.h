/*
 * Finding, loading and calling plug-ins. Those that run the loader or a plug-in's code pause the
 * library's lock for it, if the caller holds it.
 */
#ifndef EZ_PLUGIN_H
#define EZ_PLUGIN_H

#include <limits.h>
#include <pthread.h>
#include <stdbool.h>

#include "ezpm_source.h"
#include "lib/failure.h"

#define EZ_PLUGIN_BUCKETS 1024

struct ez_plugin_event {
	struct ezpm_source_event info;
	const char *name; /* PREFIX::name, to look it up by */
	struct ez_plugin *owner;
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
	pthread_mutex_t turn; /* keeps describe, open and close from overlapping */
	_Atomic unsigned turns_taken;
	unsigned loaders; /* the threads that are waiting for its first description */
	bool is_described;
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

/* In the child of a fork, where a thread that was inside a plug-in will never come out. */
void ez_plugins_forget_other_threads(void);

/* The plug-in's own functions. A failure's cause names the file. */
int ez_plugin_open(struct ez_plugin *plugin, const struct ezpm_source_event *const *events,
		   unsigned count, void **state, struct ez_failure *failure);
int ez_plugin_read(const struct ez_plugin *plugin, void *state, uint64_t *values,
		   struct ez_failure *failure);
void ez_plugin_close(struct ez_plugin *plugin, void *state);

#endif
