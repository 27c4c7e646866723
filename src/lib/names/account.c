/* The thread's own accounts. */
#include "lib/names/query.h"
#include "lib/text.h"

const struct ez_account_name ez_account_names[EZ_ACCOUNTS + 1] = {
	[EZ_WALL_CLOCK] = {"wall-clock", "duration_time"},
	[EZ_TASK_CLOCK] = {"task-clock", NULL},
	[EZ_PAGE_FAULTS] = {"page-faults", "faults"},
	[EZ_MINOR_FAULTS] = {"minor-faults", NULL},
	[EZ_MAJOR_FAULTS] = {"major-faults", NULL},
	[EZ_CONTEXT_SWITCHES] = {"context-switches", "cs"},
};

int ez_resolve_account(struct ez_query *query)
{
	for (enum ez_account account = 0; account < EZ_ACCOUNTS; account++) {
		const struct ez_account_name *known = &ez_account_names[account];

		if (!ez_same_name(query->base, known->name) &&
		    !(known->short_name && ez_same_name(query->base, known->short_name)))
			continue;
		/* A modifier asks for perf's counter of the same name. */
		if (account != EZ_WALL_CLOCK && (query->user || query->kernel))
			break;
		query->event.family = EZ_FAMILY_ACCOUNT;
		query->event.account = account;
		query->event.unit = account <= EZ_TASK_CLOCK ? "ns" : NULL;
		return ez_query_check_both_modes(query);
	}
	return EZ_NOT_MINE;
}
