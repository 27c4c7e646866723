/*
 * All that the command and the recorder may call. Every function here and in the headers below
 * does its own locking. Those that take a failure return 0, or an EZPM_ERR_ code and fill it in.
 */
#ifndef EZ_TOOL_H
#define EZ_TOOL_H

#include "ezpm_source.h"
#include "lib/calls.h"
#include "lib/cpus/cpu.h"
#include "lib/event.h"
#include "lib/failure.h"
#include "lib/machine.h"
#include "lib/names/catalog.h"
#include "lib/plugins/plugin.h"
#include "lib/set.h"
#include "lib/text.h"
#include "lib/trial.h"
#include "lib/warning.h"

/* This machine. */
int ez_tool_machine(const struct ez_machine **machine, struct ez_failure *failure);

/*
 * name: trimmed, 1 to EZ_MAX_NAME bytes. machine: null for this one. No id is issued.
 * *event is released with free, and is null after a failure.
 */
int ez_tool_resolve(const char *name, const struct ez_machine *machine, struct ez_event **event,
		    struct ez_failure *failure);

/* What an id stands for; null if it was never issued, or could not be described yet. */
const struct ez_event *ez_event_with_id(int id);

#endif
