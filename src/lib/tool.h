/*
 * All that the command and the recorder may call, here and in the headers below. Every function
 * does its own locking. Those that take a failure return 0, or an EZPM_ERR_ code and fill it in.
 */
#ifndef EZ_TOOL_H
#define EZ_TOOL_H

#include "ezpm.h"
#include "lib/cpus/cpu.h"
#include "lib/cpus/errata.h"
#include "lib/event.h"
#include "lib/failure.h"
#include "lib/machine.h"
#include "lib/names/catalog.h"
#include "lib/simulator.h"
#include "lib/text.h"

/* Resolving a name */

/*
 * name: trimmed, 1 to EZ_MAX_NAME bytes. machine: null for this one. No id is issued.
 * *event is released with free, and is null after a failure.
 */
int ez_resolve(const char *name, const struct ez_machine *machine, struct ez_event **event,
	       struct ez_failure *failure);

/* Copies the name in lower case, without :u, :k, :uk or :u:k, or the same after pmu/terms/. */
void ez_split_modifiers(const char *name, char *base, bool *user, bool *kernel);

/* What an id stands for; null if it was never issued, or could not be described yet. */
const struct ez_event *ez_event_with_id(int id);

/* Trying events */

struct ez_options ez_options_from_environment(void);

enum ez_verdict {
	EZ_COUNTS,
	EZ_UNDECIDED, /* a passing shortage of descriptors or counters, which failure describes */
	EZ_REFUSED,
};

/* Whether this machine can count the event alone. */
enum ez_verdict ez_trial_event(const struct ez_event *event, struct ez_options options,
			       struct ez_failure *failure);

/* Whether ez_set_open would succeed. multiplexed may be null. */
int ez_set_try(const struct ez_event *const *events, unsigned count, struct ez_options options,
	       bool *multiplexed, struct ez_failure *failure);

/* Whether the terms open and run as one pinned group. A term may come several times. */
int ez_try_group(const struct ez_core_pmu *pmu, const struct ez_term *const *terms, unsigned size,
		 struct ez_failure *failure);

bool ez_watchdog_is_on(void);

/* Who holds the counters that a set lacks. */
enum ez_counter_holder {
	EZ_NO_HOLDER, /* the set would not fit an idle PMU either */
	EZ_WATCHDOG,
	EZ_OTHER_USERS,
	EZ_WATCHDOG_OR_OTHERS,
};

/* It may also make the failure's cause more exact. */
typedef enum ez_counter_holder ez_holder_finder(const struct ez_event *const *events,
						unsigned count, struct ez_failure *failure);

/*
 * Adds to an EZPM_ERR_CONFLICT the first event that does not fit, and the cures that will work.
 * With a null find_holder, it refers to ezpm check, which has one.
 */
int ez_explain_conflict(const struct ez_event *const *events, unsigned count,
			struct ez_options options, ez_holder_finder *find_holder,
			struct ez_failure *failure);

/* A set of one's own: events of any mix of sources, open for one thread */

struct ez_set;

/* Opens 1 to EZPM_MAX_EVENTS events, and proves that they run. The events must outlive the set. */
int ez_set_open(const struct ez_event *const *events, unsigned count, struct ez_options options,
		struct ez_set **opened, struct ez_failure *failure);

/* Takes a null set too. */
void ez_set_close(struct ez_set *set);

/* This may change errno. */
int ez_set_begin(struct ez_set *set, struct ez_failure *failure);

/*
 * Ends the interval, and begins the next at the same reading. Only where a thread reads several
 * groups of its own through the kernel are those reads in neither interval. After a failure, counts
 * holds nothing of use, and no interval is open. It keeps errno.
 */
int ez_set_end_and_begin(struct ez_set *set, unsigned long *counts, struct ez_failure *failure);

/* The same, for a caller that is not the thread which the set counts. */
int ez_set_end_and_begin_other(struct ez_set *set, unsigned long *counts,
			       struct ez_failure *failure);

/* The library's calls. These always reach this copy of it, whoever has the public names. */

int ez_initialize(void);
int ez_lookup(const char *name);
int ez_set_events(const int *event_id, int num_events);
int ez_begin(void);
int ez_end(unsigned long *count);
int ez_finalize(void);
const char *ez_last_error(void);
int ez_coverage(double *fraction, int num_events);

#define EZ_EXPORT __attribute__((visibility("default")))

/* Under ezpm record, the public names call these, which use the recorder's copy of the library. */
struct ez_recorder_calls {
	int (*initialize)(void);
	int (*lookup)(const char *name);
	int (*set_events)(const int *event_id, int num_events);
	int (*begin)(void *return_address);
	int (*end)(unsigned long *count);
	int (*finalize)(void);
	const char *(*last_error)(void);
	int (*coverage)(double *fraction, int num_events);
};
extern __attribute__((visibility("hidden"))) const struct ez_recorder_calls *ez_recorder_calls;

/* Writes the message to stderr, unless this process has done so before or is told to be quiet. */
void ez_warn(const char *message);

/* The calling thread's status */

struct ez_status {
	bool initialized, counting;
	bool estimated; /* the last interval's counts were scaled */
};
struct ez_status ez_thread_status(void);

/* Whether ez_set_events would have nothing to do. */
bool ez_set_is_open_already(const int *event_id, int num_events);

/* Stores the set's events, and returns how many there are. */
unsigned ez_thread_events(const struct ez_event *events[EZPM_MAX_EVENTS]);
bool ez_thread_is_multiplexed(void);

/* Why the latest begin or end failed; if that followed from an earlier failure, then that one. */
struct ez_sentence ez_thread_cause(void);

/* Opens the set now, if a fork or a lost descriptor has left that to the next begin. */
void ez_thread_reopen(void);

/* Calling a plug-in directly. A failure's cause names the file. */

/* Visits the folders in the order of search, until a visit returns other than 0; returns that. */
int ez_plugin_folders(int (*visit)(const char *folder, void *context), void *context);

/* The plug-in that is loaded under this prefix, or else the first PREFIX.so of those folders. */
int ez_plugin_load(const char *prefix, struct ez_plugin **plugin, struct ez_failure *failure);

/* From now on this file serves the prefix that its name gives. The path has a slash in it. */
int ez_plugin_load_file(const char *file, struct ez_plugin **result, struct ez_failure *failure);

/* Asks a loaded plug-in again, and adds the events that are new. */
int ez_plugin_describe(struct ez_plugin *plugin, struct ez_failure *failure);

/* In the order of their description; null past the last. */
const struct ez_plugin_event *ez_plugin_event(const struct ez_plugin *plugin, size_t index);

int ez_plugin_open(struct ez_plugin *plugin, const struct ezpm_source_event *const *events,
		   unsigned count, void **state, struct ez_failure *failure);
int ez_plugin_read(const struct ez_plugin *plugin, void *state, uint64_t *values,
		   struct ez_failure *failure);
void ez_plugin_close(struct ez_plugin *plugin, void *state);

#endif
