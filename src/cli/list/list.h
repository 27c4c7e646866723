/* What ezpm list was asked and what it found, on the way to being printed. */
#ifndef EZ_LIST_H
#define EZ_LIST_H

#include "cli/chooser.h"
#include "cli/list/catalog.h"

struct ez_listing {
	struct ez_names patterns, with;
	const char *cpu; /* null for this machine, and so is made_up */
	const struct ez_machine *made_up;
	bool all, tracepoints, names, json, models;

	struct ez_selection selection; /* the events of with */
	size_t count;
	const struct ez_entry **rows; /* by category */
	size_t hidden;		      /* those that only --all shows */
	json_t *sets;		      /* the ready-made ones to show, as in the JSON */
};

void ez_list_print(const struct ez_listing *listing);
void ez_list_print_models(const struct ez_listing *listing);

#endif
