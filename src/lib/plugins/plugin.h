/*
 * Finding, loading and calling plug-ins. Those that run the loader or a plug-in's code pause the
 * library's lock for it, if the caller holds it.
 */
#ifndef EZ_PLUGIN_H
#define EZ_PLUGIN_H

#include <limits.h>
#include <pthread.h>

#include "lib/name_table.h"
#include "lib/tool.h"

/* Once loaded, a plug-in and its events last as long as the process. */
struct ez_plugin {
	char prefix[NAME_MAX + 1]; /* in lower case */
	char file[PATH_MAX];
	const struct ezpm_source *source;
	struct ez_name_table events; /* by their names without the prefix */
	unsigned round;
	pthread_mutex_t mutex;	  /* keeps describe, open and close from overlapping */
	_Atomic unsigned entries; /* how often a thread has got that */
	unsigned loaders;	  /* the threads that are waiting for its first description */
	bool is_described;
	uint32_t domain;
	struct ez_plugin *next;
};

/* For a plug-in that is given up. */
void ez_plugin_free_events(struct ez_plugin *plugin);

/* In the child of a fork, where a thread that was inside a plug-in will never come out. */
void ez_plugins_forget_other_threads(void);

#endif
