#include "lib/tool.h"

#include "lib/ids.h"
#include "lib/lock.h"
#include "lib/names/resolve.h"

int ez_tool_machine(const struct ez_machine **machine, struct ez_failure *failure)
{
	ez_lock();
	int result = ez_machine_get(machine, failure);
	ez_unlock();
	return result;
}

int ez_tool_resolve(const char *name, const struct ez_machine *machine, struct ez_event **event,
		    struct ez_failure *failure)
{
	*event = NULL;
	ez_lock();
	int result = ez_resolve(name, machine, event, failure);
	ez_unlock();
	return result;
}

const struct ez_event *ez_event_with_id(int id)
{
	const struct ez_event *event = NULL;
	struct ez_failure ignored;

	if (ez_id_check(id, &ignored) == 0)
		ez_id_event(id, &event, &ignored);
	return event;
}
