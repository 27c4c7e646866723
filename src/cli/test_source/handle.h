/* Calls of a plug-in for ezpm test-source. Each is watched, and a flaw ends the process. */
#ifndef EZ_SOURCE_HANDLE_H
#define EZ_SOURCE_HANDLE_H

#include "cli/cli.h"
#include "cli/test_source/checks.h"
#include "lib/tool.h"

/* Set once in each check's process, before anything below is called. */
extern struct ez_source_subject {
	struct ez_plugin *plugin;
	struct ez_source_verdict *verdict;
	unsigned timeout;
} ez_tested;

/* Events that are opened together. */
struct ez_batch {
	const struct ezpm_source_event *const *events;
	unsigned count;
};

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
