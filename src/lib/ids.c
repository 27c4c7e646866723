#include "lib/ids.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "lib/failed_lookups.h"
#include "lib/lock.h"
#include "lib/name_table.h"
#include "lib/sys.h"
#include "lib/tool.h"

/* Far from 0, so that an index or an unset variable is not taken for an id. */
#define FIRST_ID 100001

struct entry {
	char *name;
	int id;
	bool proven;		/* false while a shortage keeps it from being tried */
	struct ez_event *event; /* null while one keeps it from being described */
};

static struct ez_name_table table;

/* A plug-in pauses the lock, so another thread may be doing the same meanwhile. */
static enum ez_verdict prove(struct entry *entry, struct ez_failure *failure)
{
	struct ez_event *event = NULL;

	if (entry->proven)
		return EZ_COUNTS;
	if (!entry->event && ez_resolve(entry->name, NULL, &event, failure) < 0)
		return failure->error == -EMFILE || failure->error == -ENFILE ? EZ_UNDECIDED
									      : EZ_REFUSED;
	if (entry->event)
		free(event);
	else
		entry->event = event;

	enum ez_verdict verdict =
		ez_trial_event(entry->event, ez_options_from_environment(), failure);
	entry->proven |= verdict == EZ_COUNTS;
	return verdict;
}

static int issue(const char *name, struct ez_failure *failure)
{
	struct entry *entry = ez_sys_allocate(sizeof(*entry));
	const struct entry *issued_meanwhile;
	int id;

	if (!entry || !(entry->name = ez_copy_text(name))) {
		free(entry);
		return ez_fail_memory(failure);
	}
	if (prove(entry, failure) == EZ_REFUSED) {
		id = failure->code;
	} else if ((issued_meanwhile = ez_name_table_find(&table, name))) {
		id = issued_meanwhile->id;
	} else {
		entry->id = FIRST_ID + (int)table.count;
		if (ez_name_table_add(&table, entry))
			return entry->id;
		id = ez_fail_memory(failure);
	}
	free(entry->event);
	free(entry->name);
	free(entry);
	return id;
}

static int find_or_issue(const char *name, struct ez_failure *failure)
{
	char trimmed[EZ_MAX_NAME + 1];

	if (!name)
		return ez_fail(failure, EZPM_ERR_ARGUMENT,
			       "ezpm_lookup was given a null pointer in place of a name");
	size_t length = strlen(name);
	name = ez_trim(name, &length);
	if (length == 0 || length > EZ_MAX_NAME)
		return ez_fail(failure, EZPM_ERR_ARGUMENT,
			       "ezpm_lookup needs a name of 1 to %d bytes, and this one is %s",
			       EZ_MAX_NAME, length ? "longer" : "empty");
	memcpy(trimmed, name, length);
	trimmed[length] = '\0';

	struct entry *known = ez_name_table_find(&table, trimmed);
	if (!known)
		return issue(trimmed, failure);
	return prove(known, failure) == EZ_REFUSED ? failure->code : known->id;
}

int ez_id_lookup(const char *name, struct ez_failure *failure)
{
	ez_lock();
	int id = find_or_issue(name, failure);
	if (id < 0)
		ez_note_failed_lookup(name ? name : "", failure);
	ez_unlock();
	return id;
}

int ez_id_check(int id, struct ez_failure *failure)
{
	int result = 0;

	ez_lock();
	if (id < 0 && id >= EZPM_ERR_SYSTEM) {
		result = ez_recall_failed_lookups(id, failure);
	} else if (id < FIRST_ID || (size_t)(id - FIRST_ID) >= table.count) {
		ez_fail(failure, EZPM_ERR_ARGUMENT,
			"ezpm_set_events was given the id %d, which ezpm_lookup never issued in "
			"this process",
			id);
		result = ez_remedy(failure, "In Fortran, the ids and the ezpm functions must be "
					    "INTEGER*4: add 'use ezpm'");
	}
	ez_unlock();
	return result;
}

int ez_id_event(int id, const struct ez_event **event, struct ez_failure *failure)
{
	ez_lock();
	struct entry *entry = table.entries[id - FIRST_ID];
	enum ez_verdict verdict = prove(entry, failure);
	*event = entry->event;
	ez_unlock();
	return verdict == EZ_COUNTS ? 0 : failure->code;
}

const struct ez_event *ez_event_with_id(int id)
{
	const struct ez_event *event = NULL;
	struct ez_failure ignored;

	if (ez_id_check(id, &ignored) == 0)
		ez_id_event(id, &event, &ignored);
	return event;
}
