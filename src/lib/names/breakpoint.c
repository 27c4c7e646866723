/* mem:ADDRESS[/LENGTH][:rwx] */
#include <linux/hw_breakpoint.h>
#include <string.h>

#include "lib/names/query.h"
#include "lib/text.h"

static bool parse(struct ez_query *query, const char *text, struct ez_native *native)
{
	if (!ez_take_number(&text, 0, &native->config1))
		return false;
	if (*text == '/') {
		text++;
		if (!ez_take_number(&text, 0, &native->config2) || native->config2 == 0)
			return false;
	}
	if (*text == '\0') {
		native->bp_type = HW_BREAKPOINT_RW;
		return true;
	}
	if (*text++ != ':' || *text == '\0' || text[strspn(text, "rwxuk")] != '\0')
		return false;
	query->user |= strchr(text, 'u') != NULL;
	query->kernel |= strchr(text, 'k') != NULL;
	native->bp_type = (strchr(text, 'r') ? HW_BREAKPOINT_R : 0U) |
			  (strchr(text, 'w') ? HW_BREAKPOINT_W : 0U) |
			  (strchr(text, 'x') ? HW_BREAKPOINT_X : 0U);
	return native->bp_type != 0;
}

int ez_resolve_breakpoint(struct ez_query *query)
{
	struct ez_native native = {.type = PERF_TYPE_BREAKPOINT};

	if (strncmp(query->base, "mem:", 4) != 0 || query->base[4] == ':')
		return EZ_NOT_MINE;
	if (!parse(query, query->base + 4, &native)) {
		ez_query_unknown(query, "it is no well-formed breakpoint");
		return ez_remedy(query->failure,
				 "Write mem:ADDRESS[/LENGTH][:rwx], as in mem:0x4040a0/8:w");
	}
	if (native.config2 == 0) /* as perf has it */
		native.config2 = native.bp_type == HW_BREAKPOINT_X ? sizeof(long) : 4;
	return ez_query_add_kernel(query, native, 1);
}
