/* What the command adds to the library's failures. These need nothing but the library. */
#ifndef EZ_ADVICE_H
#define EZ_ADVICE_H

#include "lib/tool.h"

/* ez_resolve, with advice on other tools' syntax in place of a referral to ezpm explain. */
int ez_resolve_with_advice(const char *name, const struct ez_machine *machine,
			   struct ez_event **event, struct ez_failure *failure);

/* For ez_explain_conflict. It puts into the cause how many counters are needed, and are there. */
ez_holder_finder ez_find_counter_holder;

#endif
