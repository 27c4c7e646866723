/* What ezpm list was asked and what it found, on the way to being printed. */
#ifndef EZ_LIST_H
#define EZ_LIST_H

#include "cli/list/catalog.h"

struct ez_list_request {
	struct ez_names patterns, with;
	const char *cpu; /* null for this machine */
	bool all, tracepoints, names, json;
};

struct ez_listing {
	struct ez_catalog catalog;
	size_t count;
	struct ez_list_row {
		const struct ez_entry *entry;
		const struct ez_entry *event; /* of a unit mask; otherwise the entry again */
		json_t *error;		      /* null if it can be counted */
	} * rows;
	size_t hidden;	      /* those that only --all shows */
	struct ez_names sets; /* the ready-made ones to show */
};

void ez_list_print(const struct ez_list_request *request, struct ez_listing *listing);
void ez_list_print_models(const struct ez_list_request *request);

#endif
