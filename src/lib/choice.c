#include "lib/choice.h"

#include <string.h>

#include "lib/ids.h"
#include "lib/lock.h"
#include "lib/set.h"

bool ez_choice_is(const struct ez_choice *choice, const int *ids, int count)
{
	struct ez_options options = ez_options_from_environment();

	return choice->set && ez_set_is_open(choice->set) && ids && count == (int)choice->count &&
	       memcmp(ids, choice->ids, choice->count * sizeof(*ids)) == 0 &&
	       options.multiplex == choice->options.multiplex &&
	       options.user_read == choice->options.user_read;
}

void ez_choice_drop(struct ez_choice *choice)
{
	ez_lock(); /* so that the child of a fork does not close it again */
	struct ez_set *set = choice->set;
	choice->set = NULL;
	ez_set_close(set);
	ez_unlock();
}

static int check_arguments(const int *ids, int count, struct ez_failure *failure)
{
	if (!ids)
		return ez_fail(failure, EZPM_ERR_ARGUMENT,
			       "ezpm_set_events was given a null pointer in place of the ids");
	if (count < 1 || count > EZPM_MAX_EVENTS) {
		ez_fail(failure, EZPM_ERR_ARGUMENT, "ezpm_set_events takes 1 to %d events, not %d",
			EZPM_MAX_EVENTS, count);
		if (count < -4096 || count > 4096)
			ez_remedy(failure, "Is this Fortran, compiled with -fno-underscoring?");
		return failure->code;
	}
	/* A failed lookup is the better explanation, wherever it stands among other wrong ids. */
	for (int i = 0; i < count; i++)
		if (ids[i] < 0 && ez_id_check(ids[i], failure) < 0) {
			ez_warn(ez_sentence(failure).text);
			return failure->code;
		}
	for (int i = 0; i < count; i++)
		if (ez_id_check(ids[i], failure) < 0)
			return failure->code;
	return 0;
}

int ez_choose(struct ez_choice *choice, const int *ids, int count, struct ez_failure *failure)
{
	const struct ez_event *events[EZPM_MAX_EVENTS];

	if (ez_choice_is(choice, ids, count))
		return 0;
	ez_choice_drop(choice);
	if (check_arguments(ids, count, failure) < 0)
		return failure->code;
	choice->options = ez_options_from_environment();
	choice->count = (unsigned)count;
	memcpy(choice->ids, ids, choice->count * sizeof(*ids));
	for (int i = 0; i < count; i++)
		if (ez_id_event(ids[i], &events[i], failure) < 0)
			return failure->code;

	int result = ez_set_open(events, choice->count, choice->options, &choice->set, failure);
	if (result == EZPM_ERR_CONFLICT)
		return ez_explain_conflict(events, choice->count, choice->options, NULL, failure);
	return result;
}
