/* SYSTEM:EVENT, from tracefs. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "ezpm.h"
#include "lib/names/query.h"
#include "lib/path.h"
#include "lib/sys.h"
#include "lib/text.h"

static int stop_at_once(const char *entry, void *context)
{
	(void)entry;
	(void)context;
	return 1;
}

static int unreadable(struct ez_failure *failure)
{
	ez_fail(failure, EZPM_ERR_PERMISSION,
		"tracefs, which lists the tracepoints, is closed to this user");
	return ez_remedy(failure, "Run as root, or ask for 'mount -o remount,mode=755 "
				  "/sys/kernel/tracing' and read access to its events");
}

int ez_tracepoint_root(const char **path, struct ez_failure *failure)
{
	static const char *const roots[] = {"/sys/kernel/tracing/events",
					    "/sys/kernel/debug/tracing/events"};
	int results[2];

	for (size_t i = 0; i < 2; i++) {
		*path = roots[i];
		results[i] = ez_sys_list(*path, stop_at_once, NULL);
		if (results[i] >= 0)
			return 0;
		if (ez_is_shortage(results[i]))
			return ez_fail_errno(failure, results[i], "read tracefs");
	}
	if (results[0] == -EACCES || results[1] == -EACCES)
		return unreadable(failure);
	ez_fail(failure, EZPM_ERR_UNSUPPORTED,
		"tracefs, which lists the tracepoints, is not mounted");
	return ez_remedy(failure, "As root, run 'mount -t tracefs nodev /sys/kernel/tracing'");
}

/* Without tracefs, only these tell a tracepoint from a mistyped EVENT:UMASK. */
static const char common_systems[] =
	"block exceptions ext4 filemap irq irq_vectors kmem lock migrate net power raw_syscalls "
	"sched signal skb sock syscalls task tcp timer tlb vmscan workqueue writeback";

static long read_id(const char *root, const char *system, const char *event, char id[32])
{
	char path[EZ_SYSFS_PATH];
	const char *const steps[] = {system, event, "id"};
	int error = 0;

	snprintf(path, sizeof(path), "%s", root);
	for (size_t i = 0; i < 3 && !error; i++)
		error = ez_path_descend(path, sizeof(path), steps[i]);
	return error ? error : ez_sys_read_file(path, id, 32);
}

int ez_resolve_tracepoint(struct ez_query *query)
{
	struct ez_native native = {.type = PERF_TYPE_TRACEPOINT};
	char system[EZ_MAX_NAME + 1], id[32];
	const char *root, *digits = id;

	memcpy(system, query->base, strlen(query->base) + 1);
	char *event = strchr(system, ':');
	if (!event || event[1] == ':' || strchr(system, '/'))
		return EZ_NOT_MINE;
	*event++ = '\0';

	if (strcmp(system, "ftrace") == 0) {
		ez_query_unsupported(query,
				     "the ftrace folder describes the tracer's own records, most "
				     "of which would count 0");
		return ez_remedy(query->failure, "'ezpm list -t' shows the tracepoints");
	}
	int code = ez_tracepoint_root(&root, query->failure);
	if (code < 0)
		return code == EZPM_ERR_RESOURCES || ez_is_among(system, common_systems)
			       ? code
			       : EZ_NOT_MINE;
	long length = read_id(root, system, event, id);
	if (length == -EACCES)
		return unreadable(query->failure);
	if (!ez_query_found(query, length) || !ez_take_number(&digits, 10, &native.config))
		return EZ_NOT_MINE;
	return ez_query_add_kernel(query, native, 1);
}
