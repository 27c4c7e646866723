/* The parts of ezpm test-source. Each check needs a process of its own, which it ends. */
#ifndef EZ_TEST_SOURCE_H
#define EZ_TEST_SOURCE_H

#include "cli/cli.h"
#include "lib/tool.h"

/* Lives in memory that the parent shares, so that it outlasts a crash. */
struct ez_source_verdict {
	bool reached, passed;
	char doing[192]; /* the plug-in's function that was called last */
	char detail[1024];
};

/* Events that are opened together. */
struct ez_batch {
	const struct ezpm_source_event *const *events;
	unsigned count;
};

struct ez_source_check {
	const char *name; /* null ends the table */
	const char *claim;
	bool basic;	     /* if it fails, the later ones cannot run */
	void (*first)(void); /* either may be null */
	void (*on_batch)(struct ez_batch batch);
};

extern const struct ez_source_check ez_source_checks[];

/* A call into the plug-in that takes over timeout seconds ends the process with SIGALRM. */
_Noreturn void ez_source_check_run(const struct ez_source_check *check, const char *file,
				   unsigned timeout, struct ez_source_verdict *verdict);

/* Calls of the plug-in. Each is watched, and a flaw ends the process. */

/* Set once in each check's process, before anything below is called. */
extern struct ez_source_subject {
	struct ez_plugin *plugin;
	struct ez_source_verdict *verdict;
	unsigned timeout;
} ez_tested;

struct ez_handle {
	struct ez_batch batch;
	void *state;
	uint64_t totals[EZPM_MAX_EVENTS + 1], read_ns; /* the spare shows a write past the end */
};

/* Leaves the verdict, and ends the process. */
_Noreturn EZ_PRINTF(2) void ez_conclude(bool passed, const char *format, ...);

/* Notes what a crash would be blamed on, and starts the timeout afresh. batch may be null. */
void ez_announce(const char *function, const struct ez_batch *batch);

/* Opens and reads once, as ezpm_set_events does. */
int ez_handle_try(struct ez_handle *handle, struct ez_batch batch, struct ez_failure *failure);

/* These conclude on a failure. when is put before its message. */
void ez_handle_open(struct ez_handle *handle, struct ez_batch batch);
void ez_handle_read(struct ez_handle *handle, unsigned reads, const char *when);

void ez_handle_close(struct ez_handle *handle);

#endif
