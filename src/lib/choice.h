/* What a thread has asked ezpm_set_events for, and the set that counts it. */
#ifndef EZ_CHOICE_H
#define EZ_CHOICE_H

#include "lib/tool.h"

struct ez_choice {
	struct ez_set *set; /* null if there is none; the rest then means nothing */
	struct ez_options options;
	unsigned count;
	int ids[EZPM_MAX_EVENTS];
};

/* Whether these ids are open already, with the options that the environment now asks for. */
bool ez_choice_is(const struct ez_choice *choice, const int *ids, int count);

/* Checks the caller's arguments, and puts their set in place of the old one. */
int ez_choose(struct ez_choice *choice, const int *ids, int count, struct ez_failure *failure);

void ez_choice_drop(struct ez_choice *choice);

#endif
