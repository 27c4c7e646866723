#include "lib/failed_lookups.h"

#include <string.h>

#include "ezpm.h"
#include "lib/text.h"

#define MOST_NAMES 8
#define SHOWN_LENGTH 40

static struct lookups {
	struct ez_failure likeliest; /* the latest typo, or else the latest failure */
	bool has_more;
	unsigned count;
	struct name {
		uint64_t hash;
		bool is_typo;
		char text[SHOWN_LENGTH + 1];
	} names[MOST_NAMES];
} by_code[1 - EZPM_ERR_SYSTEM];

/* Typos stay longest, and then the first few names and the latest. */
static void make_room(struct lookups *lookups)
{
	unsigned dropped = MOST_NAMES / 2;

	for (unsigned tries = 0; tries < MOST_NAMES && lookups->names[dropped].is_typo; tries++)
		dropped = (dropped + 1) % MOST_NAMES;
	lookups->count--;
	lookups->has_more = true;
	memmove(&lookups->names[dropped], &lookups->names[dropped + 1],
		(lookups->count - dropped) * sizeof(*lookups->names));
}

void ez_note_failed_lookup(const char *name, const struct ez_failure *failure)
{
	struct lookups *lookups = &by_code[-failure->code];
	size_t length = strlen(name);
	struct name noted = {ez_hash(name), failure->is_typo, ""};

	if (failure->is_typo || !lookups->likeliest.is_typo)
		lookups->likeliest = *failure;
	for (unsigned i = 0; i < lookups->count; i++)
		if (lookups->names[i].hash == noted.hash)
			return;
	name = ez_trim(name, &length);
	if (length == 0)
		return;
	if (lookups->count == MOST_NAMES)
		make_room(lookups);
	memcpy(noted.text, name, length < SHOWN_LENGTH ? length : SHOWN_LENGTH);
	lookups->names[lookups->count++] = noted;
}

int ez_recall_failed_lookups(int code, struct ez_failure *failure)
{
	const struct lookups *lookups = &by_code[-code];
	char list[MOST_NAMES * (SHOWN_LENGTH + 2) + 1] = "", *end = list;

	if (lookups->likeliest.code == 0) {
		ez_fail(failure, code, "ezpm_set_events was given the error code %d as an id",
			code);
		return ez_remedy(
			failure, "%s",
			code == EZPM_ERR_NOT_INITIALIZED
				? "Call ezpm_initialize before ezpm_lookup"
				: "Pass only what ezpm_lookup returned, and no unused entries");
	}
	*failure = lookups->likeliest;
	if (lookups->count < 2)
		return code;
	for (unsigned i = 0; i < lookups->count; i++)
		end = stpcpy(stpcpy(end, i ? ", " : ""), lookups->names[i].text);
	ez_cause(failure,
		 "ezpm_set_events was given the result of a failed lookup, one of %s%s. %s%s%s",
		 list, lookups->has_more ? ", and others" : "", failure->subject,
		 *failure->subject ? ": " : "", failure->cause);
	return ez_subject(failure, "");
}
