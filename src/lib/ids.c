#include "lib/ids.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "ezpm.h"
#include "lib/failed_lookups.h"
#include "lib/lock.h"
#include "lib/names/resolve.h"
#include "lib/set.h"
#include "lib/sys.h"
#include "lib/text.h"
#include "lib/trial.h"

/* Far from 0, so that an index or an unset variable is not taken for an id. */
#define FIRST_ID 100001
#define MAX_NAMES (1 << 24)

struct entry {
	int id;
	bool proven;		/* false while a shortage keeps it from being tried */
	struct ez_event *event; /* null while one keeps it from being described */
	char name[];
};

/* by_name has twice the capacity, and is probed linearly. */
static struct entry **by_id, **by_name;
static size_t entry_count, capacity;

static struct entry **slot_of(const char *name)
{
	size_t mask = 2 * capacity - 1;
	size_t slot = ez_hash(name) & mask;

	while (by_name[slot] && !ez_same_name(by_name[slot]->name, name))
		slot = (slot + 1) & mask;
	return &by_name[slot];
}

static struct entry *find(const char *name)
{
	return capacity ? *slot_of(name) : NULL;
}

static bool grow(void)
{
	size_t larger = capacity ? 2 * capacity : 32;

	if (larger > MAX_NAMES)
		return false;
	struct entry **ids = ez_sys_allocate(larger * sizeof(struct entry *));
	struct entry **names = ez_sys_allocate(2 * larger * sizeof(struct entry *));
	if (!ids || !names) {
		free(names);
		free(ids);
		return false;
	}
	free(by_name);
	by_name = names;
	capacity = larger;
	for (size_t i = 0; i < entry_count; i++) {
		ids[i] = by_id[i];
		*slot_of(ids[i]->name) = ids[i];
	}
	free(by_id);
	by_id = ids;
	return true;
}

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
	size_t size = strlen(name) + 1;
	struct entry *entry = ez_sys_allocate(sizeof(*entry) + size);
	int id;

	if (!entry)
		return ez_fail_memory(failure);
	memcpy(entry->name, name, size);
	if (prove(entry, failure) == EZ_REFUSED) {
		id = failure->code;
	} else if (find(name)) {
		id = find(name)->id;
	} else if (entry_count == capacity && !grow()) {
		id = ez_fail_memory(failure);
	} else {
		entry->id = FIRST_ID + (int)entry_count;
		by_id[entry_count++] = entry;
		*slot_of(name) = entry;
		return entry->id;
	}
	free(entry->event);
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

	struct entry *known = find(trimmed);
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
	} else if (id < FIRST_ID || (size_t)(id - FIRST_ID) >= entry_count) {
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
	struct entry *entry = by_id[id - FIRST_ID];
	enum ez_verdict verdict = prove(entry, failure);
	*event = entry->event;
	ez_unlock();
	return verdict == EZ_COUNTS ? 0 : failure->code;
}
