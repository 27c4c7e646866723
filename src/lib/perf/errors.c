#include "lib/perf/errors.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/prctl.h>

#include "ezpm.h"
#include "lib/sys.h"
#include "lib/tool.h"

#define STILL_COUNTED "task-clock, page-faults and the thread's other accounts still count"
#define BAD_COUNTERS                                                                               \
	"some of this CPU's counters miscount such an event, and the kernel does not know"

static long kernel_setting(const char *path)
{
	char text[32];

	return ez_sys_read_file(path, text, sizeof(text)) > 0 ? strtol(text, NULL, 10) : 0;
}

bool ez_watchdog_is_on(void)
{
	return kernel_setting("/proc/sys/kernel/nmi_watchdog") > 0;
}

/* Whether even the most harmless event is refused, which tells a ban from one event's needs. */
static bool is_banned(void)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_TASK_CLOCK,
		.exclude_kernel = 1,
	};
	int fd = ez_sys_perf_open(&attr, 0, -1);

	if (fd >= 0)
		ez_sys_close(fd);
	return fd == -EACCES || fd == -EPERM || fd == -ENOSYS;
}

static void deny(int error, const struct ez_native *native, struct ez_failure *failure)
{
	long paranoid = kernel_setting("/proc/sys/kernel/perf_event_paranoid");
	long needed = native->exclude_kernel ? 2 : 1;
	bool banned = is_banned();

	if (error == -EACCES && paranoid > needed) {
		ez_fail(failure, EZPM_ERR_PERMISSION,
			"perf_event_paranoid is %ld, which forbids %s", paranoid,
			banned ? "all counters" : "counting in kernel mode");
		/* The ban above level 2 is Debian's and Ubuntu's, and it ignores CAP_PERFMON. */
		ez_remedy(failure,
			  "Ask for 'sysctl kernel.perf_event_paranoid=%ld', or run with %s", needed,
			  banned && paranoid > 2 ? "CAP_SYS_ADMIN" : "CAP_PERFMON");
	} else if (banned && ez_sys_prctl(PR_GET_SECCOMP) > 0) {
		ez_fail(failure, EZPM_ERR_PERMISSION,
			"a seccomp filter, as containers have, blocks perf_event_open");
		ez_remedy(failure, "Start the container with '--cap-add PERFMON' or "
				   "'--security-opt seccomp=unconfined'; " STILL_COUNTED);
	} else if (error == -ENOSYS) {
		ez_fail(failure, EZPM_ERR_UNSUPPORTED, "this kernel has no perf_event_open");
		ez_remedy(failure, "Use one built with CONFIG_PERF_EVENTS; " STILL_COUNTED);
	} else {
		ez_fail(failure, EZPM_ERR_PERMISSION, "the kernel denies %s",
			banned ? "all counters" : "this event");
		ez_remedy(failure, "Run with CAP_PERFMON, and look in the audit log for a security "
				   "module such as SELinux");
	}
}

static void refuse(const struct ez_native *native, const struct ez_core_pmu *pmu,
		   struct ez_failure *failure)
{
	const char *cause = "the kernel cannot count this event for a thread";
	const char *remedy = "'ezpm list' shows what it can";

	if (pmu && !pmu->name[0]) {
		cause = "no hardware counters here, as in a VM without a PMU";
		remedy = "Common events count under 'ezpm simulate' or 'ezpm measure --simulate'. "
			 "For real counts, have the hypervisor pass the PMU through "
			 "(QEMU: '-cpu host,pmu=on'); " STILL_COUNTED;
	} else if (pmu && strcmp(pmu->name, "cpum_cf") == 0 && native->type != PERF_TYPE_HARDWARE &&
		   (native->exclude_kernel || native->exclude_user)) {
		cause = "s390 counts such an event in both modes or not at all";
		remedy = "Add :uk to its name, which needs 'sysctl kernel.perf_event_paranoid=1'";
	} else if (pmu) {
		cause = "this CPU's PMU does not have the event";
		remedy = "'ezpm list' shows those that it has";
	} else if (native->type == PERF_TYPE_BREAKPOINT) {
		cause = "the CPU cannot set this breakpoint";
		remedy = "Its length must be 1, 2, 4 or 8 and divide an address of the program's, "
			 "and x86 cannot watch reads alone (use :rw)";
	}
	ez_fail(failure, EZPM_ERR_UNSUPPORTED, "%s", cause);
	ez_remedy(failure, "%s", remedy);
}

int ez_perf_refusal(int error, const struct ez_native *native, const struct ez_core_pmu *pmu,
		    bool in_company, struct ez_failure *failure)
{
	switch (-error) {
	case EACCES:
	case EPERM:
	case ENOSYS:
		deny(error, native, failure);
		/* The kernel checks permission first, which would hide that the cure is useless. */
		if (pmu && !pmu->name[0] && failure->code == EZPM_ERR_PERMISSION)
			ez_remedy(failure,
				  "%s. This machine shows no hardware counters either, but "
				  "'ezpm simulate' needs none",
				  failure->remedy);
		break;
	case ENOSPC:
		if (native->type != PERF_TYPE_BREAKPOINT)
			return ez_perf_no_room(failure);
		ez_fail(failure, EZPM_ERR_CONFLICT,
			"the CPU's breakpoint registers are all in use (a debugger takes some "
			"too)");
		break;
	case EBUSY:
		ez_fail(failure, EZPM_ERR_CONFLICT, "another program has exclusive use of the PMU");
		break;
	case EINVAL:
	case E2BIG:
		if (in_company && pmu)
			ez_fail(failure, EZPM_ERR_CONFLICT,
				"the PMU has too few counters of the kind needed");
		else
			refuse(native, pmu, failure);
		break;
	case ENOENT:
	case ENODEV:
	case ENXIO:
	case EOPNOTSUPP:
		refuse(native, pmu, failure);
		break;
	default:
		ez_fail_errno(failure, error, "open a counter");
	}
	failure->error = error;
	return failure->code;
}

int ez_perf_no_room(struct ez_failure *failure)
{
	ez_fail(failure, EZPM_ERR_CONFLICT,
		"counters are taken by other pinned events (a system-wide perf or monitoring "
		"agent)%s",
		ez_watchdog_is_on() ? " or the NMI watchdog" : "");
	failure->error = EZ_COUNTERS_TAKEN;
	return failure->code;
}

int ez_perf_misplaced(int code, struct ez_failure *failure)
{
	ez_fail(failure, code, "an event was put on a counter that cannot count it: " BAD_COUNTERS);
	failure->error = EZ_ON_BAD_COUNTER;
	return ez_remedy(failure, "Count fewer events, or stop other users of the PMU");
}

int ez_perf_counters_unknown(bool multiplexed, struct ez_failure *failure)
{
	if (multiplexed)
		return ez_fail(failure, EZPM_ERR_CONFLICT,
			       "events cannot be multiplexed here: " BAD_COUNTERS);
	ez_fail(failure, EZPM_ERR_UNSUPPORTED,
		BAD_COUNTERS "; nor does it show which counter the event has");
	return ez_remedy(failure, "Ask for 1 in " EZ_PMU_ROOT "/cpu/rdpmc, and for enough "
				  "locked memory ('ulimit -l') to map a page for each event");
}
